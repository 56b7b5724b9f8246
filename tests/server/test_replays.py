import json
from tempfile import TemporaryFile

import pytest

from duckhall.client import connect
from duckhall.engine.log import MAX_BYTES, BadLog
from duckhall.lab.replay import load_log
from duckhall.protocol import Code, Refused
from duckhall.server.transport.replay_worker import updates_of
from duckhall.server.transport.replays import replay_in_process
from tests.logs.edits import edited, parsed
from tests.logs.golden import golden, play
from tests.rigs.games import GAMES
from tests.rigs.wire import fetch

DUCKS = golden("sitting-ducks")[0].read_bytes()


def post(url, body):
    status, text = fetch(url, body)
    return status, parsed(text)


def retold(log, seat=None, hands=False):
    return [json.loads(update) for update in updates_of(load_log(log), seat, hands)]


@pytest.mark.parametrize("game", GAMES)
def test_a_log_becomes_a_seats_updates(duckhall_server, game):
    log = golden(game)[0].read_bytes()
    status, updates = post(f"{duckhall_server.http_url}/replay?seat=0&hands=all", b"\xef\xbb\xbf" + log)
    assert (status, updates) == (200, retold(log, 0, hands=True))
    assert [update["seq"] for update in updates] == list(range(1, len(parsed(log))))
    assert ["table" in update for update in updates] == [True] + [False] * (len(updates) - 1)
    assert updates[-1]["outcome"]["seed"] == parsed(log)[0]["seed"]


def test_all_hands_are_those_that_each_seat_saw():
    seats = [retold(DUCKS, seat) for seat in range(load_log(DUCKS).seats)]
    seen = [[update["you"] for update in step] for step in zip(*seats, strict=True)]
    assert [update["hands"] for update in retold(DUCKS, hands=True)] == seen
    assert not any(key in update for update in retold(DUCKS) for key in ("hands", "you", "prompt"))


def test_a_log_from_other_rules_is_still_told():
    other = edited(DUCKS, lambda _, steps: steps[1]["events"].insert(1, {"type": "aimed", "space": 5}))
    assert 5 in retold(other)[1]["view"]["targets"]


def test_the_first_update_says_whether_the_log_checks_out():
    first, *rest = retold(DUCKS)
    assert first["check"] == {"result": "passed"} and not any("check" in update for update in rest)
    forged = edited(DUCKS, lambda _, steps: steps[-1]["events"][-1].update(winners=[0, 1]))
    check = retold(forged)[0]["check"]
    assert check["result"] == "failed" and f"Step {len(rest)} " in check["why"] and "winners" in check["why"]
    older = edited(forged, lambda header, _: header.update(dealt_under=2))
    assert retold(older)[0]["check"]["result"] == "unchecked"


async def test_a_log_keeps_which_moves_a_bot_made_for_a_player(duckhall_server):
    async with connect(duckhall_server.url, name="Ada") as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"], turn_seconds=0.05, seed="late")
        live = [update async for update in room if update.events]
        log = await client.log(room.code)
    marks = [(step.get("seat"), step.get("by")) for step in parsed(log)[1:]]
    assert set(marks) == {(None, None), (0, "timeout"), (0, "stand_in"), (1, None)}
    updates = retold(log)
    assert updates[0]["check"] == {"result": "passed"}
    assert [update.get("timed_out", False) for update in updates] == [update.timed_out for update in live]
    assert updates[marks.index((0, "stand_in"))]["table"]["seats"][0]["bot"] == "greedy"


def test_a_refused_attempt_is_left_out():
    log = play("sitting-ducks", 3, "opening", limit=3)
    assert retold(log + b'{"step":3,"seat":0,"action":{"type":"shoot","space":9},"events":[]}') == retold(log)


def with_event(log, step, event):
    return edited(log, lambda _, steps: steps[step]["events"].append(event))


@pytest.mark.parametrize(
    "event",
    [
        {"type": "drew", "seat": 99},
        {"type": "turn_began", "seat": -1},
        {"type": "shot", "space": 10**30, "hit": "duck"},
        {"type": "played", "seat": 0, "action": {"type": "end_turn"}},
        {"type": "cleared"},
        None,
    ],
)
def test_facts_that_do_not_fold_are_refused_with_their_line(event):
    with pytest.raises(BadLog, match="Line 5: "):
        retold(with_event(DUCKS, 3, event))


BAD = {
    "no log": ("", b"quack", 400, "Line 1: This is not a Duckhall log"),
    "no deal": ("", DUCKS.splitlines()[0], 400, "no deal"),
    "a gap": ("", edited(DUCKS, lambda _, steps: steps.pop(3)), 400, "Line 5: Step 3 is missing"),
    "no such seat": ("seat=6", DUCKS, 400, "This game has seats 0 to"),
    "no seat at all": ("seat=-1", b"", 400, "seat=N"),
    "some hands": ("hands=some", b"", 400, "hands=all"),
    "too large": ("", b" " * (MAX_BYTES + 1), 413, "at most 16 MiB"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_request_gets_an_error_that_names_its_cause(duckhall_server, case):
    query, body, expected, cause = BAD[case]
    status, [error] = post(f"{duckhall_server.http_url}/replay?{query}", body)
    assert (status, error["type"]) == (expected, "error")
    assert cause in error["message"]


def in_the_first_room(edit):
    def change(header, steps):
        edit(next(event for event in steps[1]["events"] if event["type"] == "entered"))
        steps += [
            {"step": number, "events": [{"type": "round_began", "round": 1}]} for number in range(2, 99)
        ]

    return edited(play("duckgeon", 1, "opening", limit=2), change)


def replay_apart(log, **options):
    with TemporaryFile() as file, TemporaryFile() as reply:
        file.write(log)
        replay_in_process(file, reply, **options)


def test_a_log_whose_updates_are_huge_is_refused():
    with pytest.raises(Refused, match="updates pass 64 MiB") as refusal:
        replay_apart(in_the_first_room(lambda entered: entered["room"].update(title="x" * 10**6)))
    assert refusal.value.code is Code.LIMIT_REACHED


def test_a_beastie_of_any_size_cannot_stall_the_server():
    log = in_the_first_room(lambda entered: entered["beasties"][0].update(width=10**9, height=10**9))
    with pytest.raises(Refused, match=r"more than 1 s|cannot have happened"):
        replay_apart(log, seat="0", seconds=1)
