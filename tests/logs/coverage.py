"""What the golden logs must show between them, and what one log shows."""

from typing import get_args

from duckhall.lab.replay import replay
from duckhall.protocol import Played
from duckhall.protocol.duckgeon import actions as duckgeon_actions
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.content import Kind
from duckhall.protocol.duckgeon.view import DUCK_IDS
from duckhall.protocol.sitting_ducks import actions as ducks_actions
from duckhall.protocol.sitting_ducks import events as ducks_events


def someone(view, who):
    return next((one for one in (*view.ducks, *view.beasties) if one.id == who), None)


def is_down(view, who):
    return who in DUCK_IDS and someone(view, who).down > 0


def in_contact(view, at):
    spaces = [space for beastie in view.beasties if beastie.standing for space in beastie.spaces]
    return any(max(abs(x - at[0]), abs(y - at[1])) == 1 for x, y in spaces)


def by_duck(attack):
    return attack.attacker in DUCK_IDS


# Each rule is shown by one event, given the view from before its step.
COMBAT = {
    "C1 goose dice join the attack": (e.Attack, lambda view, it: len(it.dice) > 1),
    "C1 a modifier joins the attack": (e.Attack, lambda view, it: it.modifier),
    "C2 a duck's die explodes": (e.Attack, lambda view, it: by_duck(it) and len(it.dice[0]) > 1),
    "C2 a Beastie's die explodes": (
        e.Attack,
        lambda view, it: not by_duck(it) and someone(view, it.attacker) and len(it.dice[0]) > 1,
    ),
    **{
        f"C3 a {kind} attack is resisted": (
            e.Attack,
            lambda view, it, kind=kind: it.kind == kind and it.resist.die,
        )
        for kind in get_args(Kind.__value__)
    },
    "C3 a wounded target resists with less Fatty": (
        e.Attack,
        lambda view, it: (
            it.resist.against == "fatty"
            and (hit := someone(view, it.hit))
            and 0 < it.resist.stat < hit.max_fatty
        ),
    ),
    "C4 a tie does no damage": (e.Attack, lambda view, it: it.total == it.resist.total),
    "C4 armour comes off the damage": (e.Attack, lambda view, it: it.reduction and it.damage),
    "C5 a Funkard denies the Resist Roll": (
        e.Attack,
        lambda view, it: by_duck(it) and someone(view, it.hit).standing and it.resist.die is None,
    ),
    "C5 a sleeper gets no Resist Roll": (
        e.Attack,
        lambda view, it: by_duck(it) and someone(view, it.hit).asleep and it.resist.die is None,
    ),
    "C6 a duck chops in base contact": (
        e.Attack,
        lambda view, it: (
            by_duck(it) and it.kind == "choppy" and in_contact(view, someone(view, it.attacker).at)
        ),
    ),
    "C7 a duck leaves base contact": (
        e.Moved,
        lambda view, it: (
            it.who in DUCK_IDS and in_contact(view, it.path[0]) and not in_contact(view, it.path[-1])
        ),
    ),
    "C8 a duck shoots from afar": (
        e.Attack,
        lambda view, it: (
            by_duck(it) and it.kind == "shooty" and not in_contact(view, someone(view, it.attacker).at)
        ),
    ),
    "C9 a shot into a melee hits a friend": (
        e.Attack,
        lambda view, it: by_duck(it) and it.kind == "shooty" and not it.also and it.hit in DUCK_IDS,
    ),
    "C10 a slain Beastie is removed": (e.Slain, lambda view, it: not it.lingers),
    "C10 an Undead rises": (e.Rose, lambda view, it: it.die),
    "C11 a Down Duck dies": (e.Died, lambda view, it: True),
    "C11 healing stands a Down Duck up": (e.Healed, lambda view, it: it.revived and it.amount > 1),
    "C12 a Down Duck resists with nothing": (
        e.Attack,
        lambda view, it: is_down(view, it.hit) and it.resist.total == 0,
    ),
    "C13 a Down Duck is fed a potion": (
        Played,
        lambda view, it: (
            it.action.type == "use"
            and it.action.card == "pondwater_potion"
            and is_down(view, it.action.target)
        ),
    ),
    "C14 a kill is looted": (e.Looted, lambda view, it: True),
    "C14 a duck fights on after a kill": (Played, lambda view, it: it.action.type == "fight" and view.kills),
}
PASSIVE = {id for id, card in COMPENDIUM.funkards.items() if not (card.strike or card.heal or card.dice)}


def tags(*unions):
    return {kind.__struct_config__.tag for union in unions for kind in get_args(union)}


WANTED = {
    "sitting-ducks": {
        *tags(ducks_actions.Action, ducks_events.Event),
        *(f"shot {hit}" for hit in get_args(ducks_events.Shot.__annotations__["hit"])),
        *("double_barrel by the rulebook", "double_barrel by default"),
    },
    "duckgeon": {
        *tags(duckgeon_actions.Action, e.Event),
        *(f"class {id}" for id in COMPENDIUM.classes),
        *(f"funkard {id}" for id in COMPENDIUM.funkards),
        *COMBAT,
        *("won", "lost"),
    },
}


def steps(log):
    """Each step's public events, with the views before and after it."""
    heard = []
    replay(log, lambda events, view: heard.append((heard[-1][2] if heard else view, events, view)))
    return heard


def shown(log):
    found = set()
    for before, events, after in steps(log):
        for event in events:
            found.update(_shown_by(event, before, after, log.options))
    return found & WANTED[log.game.id]


def _shown_by(event, before, after, options):
    yield event.type
    match event:
        case Played(_, ducks_actions.DoubleBarrel()):
            yield f"double_barrel by {'the rulebook' if options.rulebook else 'default'}"
        case Played(_, duckgeon_actions.Fight(card) | duckgeon_actions.Use(card)):
            yield f"funkard {card}"
        case Played(_, duckgeon_actions.PickClass(duck_class)):
            yield f"class {duck_class}"
        case ducks_events.Shot(_, hit):
            yield f"shot {hit}"
    if isinstance(event, Played):
        yield event.action.type
    if after.type == "duckgeon":
        yield after.phase
        yield from (
            rule for rule, (kind, test) in COMBAT.items() if isinstance(event, kind) and test(before, event)
        )
        yield from (f"funkard {id}" for id in PASSIVE if _is_at_work(id, event, before))


def _is_at_work(id, event, view):
    card = COMPENDIUM.funkards[id]
    match event:
        case e.Attack() if card.attack or card.armour or card.resist:
            who = event.attacker if card.attack else event.hit
        case e.MoveRolled(who) if card.stride:
            pass
        case _:
            return False
    return who in DUCK_IDS and id in someone(view, who).cards
