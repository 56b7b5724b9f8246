"""Logs that someone has tampered with, and the step at which each must be caught."""

import json


def parsed(log):
    return [json.loads(line) for line in log.splitlines()]


def written(lines, **style):
    return "".join(json.dumps(line, **style) + "\n" for line in lines).encode()


def edited(log, edit):
    """`edit` is given the header and the list of steps, and changes them in place."""
    header, *steps = parsed(log)
    edit(header, steps)
    return written([header, *steps])


def renumber(steps):
    for number, step in enumerate(steps):
        step["step"] = number


def swap(header, steps):
    steps[4], steps[5] = steps[5], steps[4]


def cut(header, steps):
    header["whole"] = True
    del steps[7:]


def stack_the_deck(header, steps):
    deck = steps[0]["events"][0]
    deck.get("order", deck.get("cards")).reverse()


ILLEGAL = {"sitting-ducks": {"type": "shoot", "space": 9}, "duckgeon": {"type": "goose", "target": "no one"}}
EDITS = {
    "changed event": (lambda _, steps: steps[4]["events"][0].update(seat=5), 4, "at events[0].seat"),
    "new field": (lambda _, steps: steps[4]["events"][0].update(luck=1), 4, "at events[0].luck"),
    "lost field": (lambda _, steps: steps[4]["events"][0].pop("seat"), 4, "at events[0].seat"),
    "unknown event": (lambda _, steps: steps[4]["events"].insert(1, {"type": "nap"}), 4, "at events[1]"),
    "extra event": (lambda _, steps: steps[4]["events"].append(7), 4, "no more events"),
    "lost event": (lambda _, steps: steps[4]["events"].pop(), 4, "no more events"),
    "changed seat": (lambda _, steps: steps[4].update(seat=-1), 4, "another seat must decide"),
    "illegal action": (lambda header, steps: steps[4].update(action=ILLEGAL[header["game"]]), 4, "refused"),
    "unknown action": (lambda _, steps: steps[4].update(action={"type": "nap"}), 4, "malformed"),
    "lost action": (lambda _, steps: steps[4].pop("action"), 4, "malformed"),
    "action in the deal": (lambda _, steps: steps[0].update(seat=0), 0, "the deal"),
    "missing step": (lambda _, steps: steps.pop(4), 4, "missing"),
    "missing step, renumbered": (lambda _, steps: (steps.pop(4), renumber(steps)), 4, "differs"),
    "missing deal": (lambda _, steps: steps.pop(0), 0, "missing"),
    "no steps": (lambda _, steps: steps.clear(), 0, "stops early"),
    "repeated step": (lambda _, steps: steps.insert(4, steps[4]), 5, "out of order"),
    "swapped steps": (swap, 4, "out of order"),
    "truncated": (cut, 7, "stops early"),
    "wrong hash": (lambda header, _: header.update(seed_hash="0" * 64), None, "announced hash"),
    "wrong seed": (lambda header, _: header.update(seed="another"), None, "announced hash"),
}
