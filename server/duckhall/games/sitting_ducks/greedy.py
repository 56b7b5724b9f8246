"""Greedy Sitting Ducks: shoot other people's ducks, and keep its own from under the targets."""

from collections.abc import Callable, Sequence
from random import random as shared
from typing import assert_never

from duckhall.protocol import Action, Turn
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.view import SittingDucksView, Space

OWN_DUCK = -2.0
"""What it is worth to shoot a duck of one's own, where anyone else's is worth 1."""
AIMED = 0.4
"""The share of a shot that a target is worth."""


def greedy(turn: Turn, random: Callable[[], float] = shared) -> Action:
    """The play that does most for it at once. Ties go by chance."""
    view = turn.view
    assert isinstance(view, SittingDucksView)
    worth = [shot_worth(space, turn.you.seat) for space in view.line]
    best: Action = turn.actions[0]
    most = -99.0
    for action in turn.actions:
        if isinstance(action, a.DisorderlyConduct):
            action = best_order(worth, view.targets)
        gain = _gain(action, worth, view.targets, turn.options.rulebook) + random() / 100
        if gain > most:
            best, most = action, gain
    return best


def shot_worth(space: Space, seat: int) -> float:
    """What a shot at this space is worth to the seat."""
    victim = space.duck if space.diving is None else space.hidden
    return 0.0 if victim is None else OWN_DUCK if victim == seat else 1.0


def best_order(worth: list[float], targets: Sequence[int]) -> a.DisorderlyConduct:
    """Other people's ducks go under the targets, and its own to the front, where they leave soonest."""
    cards = sorted(range(a.SPACES), key=worth.__getitem__)
    order = [cards.pop(-1 if space in targets else 0) for space in range(a.SPACES)]
    return a.DisorderlyConduct(tuple(order))


def _gain(action: a.Action, worth: list[float], targets: Sequence[int], rulebook: bool) -> float:
    moved: Sequence[float]
    match action:
        case a.TakeAim(space):
            return AIMED * worth[space]
        case a.Shoot(space) | a.QuickShot(space) | a.Misfire(_, space):
            return worth[space]
        case a.DoubleBarrel(space) | a.TwoBirds(space):
            aims = rulebook and isinstance(action, a.DoubleBarrel)
            return sum(worth[space : space + 2]) * (AIMED if aims else 1)
        case a.BumpLeft(space):
            return AIMED * (worth[space - 1] - worth[space])
        case a.BumpRight(space):
            return AIMED * (worth[space + 1] - worth[space])
        case a.BottomsUp(space) | a.DuckAndCover(space):
            return -worth[space] * AIMED * (1 if space in targets else 0.2)
        case a.LineForward():
            moved = [*worth[1:], 0]
        case a.MoveAhead(space):
            moved = _swum(worth, space, space - 1)
        case a.HangingBack(space):
            moved = _swum(worth, space, space + 1)
        case a.FastForward(space):
            moved = _swum(worth, space, 0)
        case a.DisorderlyConduct(order):
            moved = [worth[space] for space in order]
        case a.DuckShuffle():
            moved = [0] * a.SPACES
        case a.Discard():
            return 0
        case _:
            assert_never(action)
    return AIMED * sum([moved[target] - worth[target] for target in targets])


def _swum(worth: list[float], space: int, to: int) -> list[float]:
    moved = worth.copy()
    moved.insert(to, moved.pop(space))
    return moved
