"""What each action does at once. What follows from it is in rules.py."""

from collections.abc import Callable
from typing import Any

from duckhall.engine import Chance, Facts
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.view import Duck

from .combat import attack, blow_of, explode, mends
from .dungeon import Dungeon
from .grid import cover
from .reach import Walk


def heal(duck: Duck, amount: int) -> e.Healed:
    return e.Healed(duck.id, mends(duck, amount), revived=duck.down > 0)


def _pick_class(dungeon: Dungeon, action: a.PickClass, chance: Chance) -> Facts:
    picked = dungeon.quest.classes[action.duck_class]
    duck = Duck(
        dungeon.duck.id,
        action.duck_class,
        quack=picked.quack,
        fatty=picked.fatty,
        max_fatty=picked.fatty,
        peanut_brain=picked.peanut_brain,
        armour=sum(dungeon.quest.funkards[card].armour for card in picked.cards),
        cards=picked.cards,
    )
    yield e.Enlisted(dungeon.seat, duck)


def _fight(dungeon: Dungeon, action: a.Fight, chance: Chance) -> Facts:
    card = dungeon.quest.funkards[action.card]
    assert card.strike
    blow = blow_of(dungeon, dungeon.duck, card.strike, card.title)
    yield from attack(dungeon, blow, dungeon.beasties[action.target], chance)


def _use(dungeon: Dungeon, action: a.Use, chance: Chance) -> Facts:
    card = dungeon.quest.funkards[action.card]
    yield heal(dungeon.ducks[action.target], card.heal) if card.heal else e.Rallied(action.target, card.dice)


def _first_aid(dungeon: Dungeon, action: a.FirstAid, chance: Chance) -> Facts:
    yield heal(dungeon.ducks[action.target], 1)


def _loot(dungeon: Dungeon, action: a.Loot, chance: Chance) -> Facts:
    yield e.Looted(dungeon.loot + 1)


def _roll_move(dungeon: Dungeon, action: a.RollMove, chance: Chance) -> Facts:
    die = explode(chance)
    yield e.MoveRolled(dungeon.duck.id, die, sum(die) + dungeon.kit(dungeon.duck).stride)


def _move(dungeon: Dungeon, action: a.Move, chance: Chance) -> Facts:
    goal = cover(action.to)
    yield e.Moved(dungeon.duck.id, Walk(dungeon, dungeon.duck, goal=goal).path(goal))


def _goose(dungeon: Dungeon, action: a.Goose, chance: Chance) -> Facts:
    yield e.Goosed(action.target, dungeon.ducks[action.target].geese + 1)


def _end_turn(dungeon: Dungeon, action: a.EndTurn, chance: Chance) -> Facts:
    yield from ()


def _pick_loot(dungeon: Dungeon, action: a.PickLoot, chance: Chance) -> Facts:
    yield e.Gained(dungeon.duck.id, action.card)


EFFECTS: dict[type, Callable[[Dungeon, Any, Chance], Facts]] = {
    a.PickClass: _pick_class,
    a.Fight: _fight,
    a.Use: _use,
    a.FirstAid: _first_aid,
    a.Loot: _loot,
    a.RollMove: _roll_move,
    a.Move: _move,
    a.Goose: _goose,
    a.EndTurn: _end_turn,
    a.PickLoot: _pick_loot,
}
