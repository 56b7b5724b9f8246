"""Afterstates: what a seat would know after each of its actions, before any card is drawn.

The game's own rules make them, and no hidden card is guessed. Each is packed as one record of `layout`.
"""

import random
from functools import cache

import numpy as np

from duckhall.engine import Chance
from duckhall.protocol import Action, Turn
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.view import SittingDucksView, Space

from ..cards import CARDS, DECK
from ..greedy import best_order, shot_worth
from ..pond import HAND_SIZE, WATER_CARDS, card_of
from ..rules import SittingDucks
from .memory import UNSEEN, Memory

HORIZON = 12
"""How many cards a record holds: the line, and then the top of the duck deck."""
NOBODY = 6
COUNTED = ("shoot", "take_aim", "line_forward")
"""The action cards that are counted."""

_CARD_NUMBERS = {card: number for number, card in enumerate(sorted(CARDS))}
_NO_CHANCE = Chance("")  # only Duck Shuffle draws on chance, and its effect is never run here


@cache
def layout(seats: int) -> np.dtype[np.void]:
    fields = {
        "cards": (HORIZON, 3),  # the seats in each `Space`, or NOBODY, or UNSEEN
        "targets": a.SPACES,
        "ducks": seats,
        "face_down": seats + 1,  # how many of the UNSEEN cards are each seat's, and how many are water
        "hand": HAND_SIZE - 1,
        "shot": seats,
        "passed": seats,
        "counted": len(COUNTED) + 1,  # the unseen copies of each, and all unseen action cards
        "seat": 1,
        "rulebook": 1,
    }
    return np.dtype([(name, np.uint8, shape) for name, shape in fields.items()])


def afterstates(turn: Turn, memory: Memory, orders: int) -> dict[bytes, Action]:
    """Each distinct afterstate, with an action that leads to it. It tries so many orders of the line."""
    view: SittingDucksView = turn.view
    pond = SittingDucks(memory.seats, turn.options)
    pond.seat, pond.line = turn.you.seat, list(view.line)
    in_line, under = pond.cards_in_line(), memory.under
    everything = [*view.ducks, WATER_CARDS]
    face_down = everything.copy()
    for duck in in_line + under:
        face_down[-1 if duck is None else duck] -= 1
    deck = _card(UNSEEN) * sum(face_down) + b"".join(map(_card, under))

    seen = [*memory.discards, *turn.you.hand]
    counted = [CARDS[card].copies - seen.count(card) for card in COUNTED]
    rest = bytes([*memory.shot, *memory.passed, *counted, len(DECK) - len(seen), pond.seat, pond.rulebook])

    found = {}
    for action in _candidates(turn, orders):
        pond.line, pond.deck, pond.targets, pond.ducks = list(view.line), [], view.targets, view.ducks
        card = card_of(action)
        if type(action) is a.DuckShuffle:
            cards, unseen = _card(UNSEEN) * sum(everything), everything
        else:
            for fact in () if type(action) is a.Discard else CARDS[card].effect(pond, action, _NO_CHANCE):
                pond.apply(fact)
            cards, unseen = b"".join([*map(_space, pond.line), deck, *map(_card, pond.deck)]), face_down
        cards = cards[: 3 * HORIZON].ljust(3 * HORIZON, bytes([NOBODY]))
        counts = bytes([*pond.ducks, *unseen])
        found[cards + _targets(pond.targets) + counts + _kept(turn.you.hand, card) + rest] = action
    return found


def _candidates(turn: Turn, orders: int) -> list[Action]:
    """The listed actions, with `greedy`'s order and some random ones for Disorderly Conduct."""
    actions = list(turn.actions)
    if a.DisorderlyConduct in map(type, actions):
        line = turn.view.line
        greedy = best_order([shot_worth(space, turn.you.seat) for space in line], turn.view.targets)
        tried = [*random.sample(a.all_orders(), orders), greedy]
        actions += {tuple([line[space] for space in one.order]): one for one in tried}.values()
    return actions


@cache
def _space(space: Space) -> bytes:
    return bytes(NOBODY if seat is None else seat for seat in (space.duck, space.hidden, space.diving))


@cache
def _card(duck: int | None) -> bytes:
    return _space(Space(duck))


@cache
def _targets(targets: tuple[int, ...]) -> bytes:
    return bytes(space in targets for space in range(a.SPACES))


def _kept(hand: tuple[str, ...], played: str) -> bytes:
    """The rest of a hand. In a position that a test describes, it may be of any size."""
    kept = [_CARD_NUMBERS[card] for card in hand]
    kept.remove(_CARD_NUMBERS[played])
    return bytes(kept)[: HAND_SIZE - 1].ljust(HAND_SIZE - 1, b"\xff")
