"""The value network's inputs, from a batch of afterstates. Seats are counted from the one that acted."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from duckhall.protocol.sitting_ducks.actions import SPACES

from ..cards import CARDS, DECK
from ..pond import DUCKS_EACH
from .afterstates import COUNTED, NOBODY, layout
from .memory import RECENT_TURNS, UNSEEN

type Floats = NDArray[np.float32]

_RECENCY = np.array(
    [(bits & 1, bits >> 1 & 1, (bits >> 2).bit_count() / 2) for bits in range(2**RECENT_TURNS)], np.float32
)
_USUAL_SHARES = np.array([CARDS[card].copies / len(DECK) for card in COUNTED], np.float32)


class Inputs(NamedTuple):
    own: Floats
    """By afterstate and seat: where that seat's ducks are, when it plays, and how it has played."""
    shared: Floats
    """By afterstate: the table as a whole, and the hand of the seat that acted."""
    stakes: Floats
    """By afterstate and seat: the counts of ducks and the order of play, which set what a threat is worth."""
    prior: Floats
    """By afterstate and seat: a first guess at its log-odds, from its count of ducks."""


def features(records: bytes, seats: int) -> Inputs:
    states = np.frombuffer(records, layout(seats))
    count, order = len(states), np.arange(seats, dtype=np.uint8)
    owners = (states["seat"] + order) % seats
    by_seat = np.arange(count)[:, None], owners
    ducks = states["ducks"][by_seat]
    divisor = np.maximum(ducks, 1, dtype=np.float32)[..., None]

    places = _places(states, owners)
    totals = np.stack([place @ np.ones(place.shape[-1], np.float32) for place in places.values()], 2)
    turn_order = np.stack([order == 0, order == 1, order == 2, order == seats - 1, order / seats], 1)
    habits = np.concatenate([_RECENCY[states[name][by_seat]] for name in ("shot", "passed")], 2)
    habits[:, 0] = 0  # they hint at a hand, and this one is known
    alive = ducks[..., None] == np.arange(1, DUCKS_EACH + 1)
    standing = _joined(alive, np.broadcast_to(turn_order, (count, *turn_order.shape)))
    own = _joined(
        *places.values(),
        totals,
        totals / divisor,
        standing,
        habits,
    )

    rivals = ducks[:, 1:]
    field = _joined(
        rivals[:, [0, -1]] == 0,
        rivals.max(1, keepdims=True) > np.arange(1, DUCKS_EACH),
        (rivals > 0).sum(1, keepdims=True) == np.arange(1, 4),
    )
    counted = states["counted"].astype(np.float32)
    hand = states["hand"][..., None] == np.arange(len(CARDS))
    shared = _joined(
        own[:, 0],
        own[:, 1:].sum(1),
        places["targeted"][:, 1],
        totals[:, 1],
        habits[:, 1],
        8 * (counted[:, :-1] / counted[:, -1:] - _USUAL_SHARES),
        counted[:, -1:] / 25 - 1,
        field,
        states["targets"],
        hand.any(1),
        hand.all(1),
        np.broadcast_to(seats == np.arange(2, 7), (count, 5)),
        states["rulebook"],
    )
    table = _joined(np.ones((count, 1)), alive[:, 0], alive[:, 1:].sum(1), field)
    stakes = _joined(standing, table[:, None].repeat(seats, 1)) * (2 * divisor**-0.8)
    return Inputs(own, shared, stakes, 1.2 * np.log(ducks + np.float32(1e-9)))


def _places(states: NDArray[np.void], owners: NDArray[np.uint8]) -> dict[str, Floats]:
    """By afterstate, seat and place: the chance that the seat has a duck there, in each of these senses."""
    seats, owner = owners.shape[1], owners[..., None]
    front, hidden, diving = np.moveaxis(states["cards"], 2, 0).copy()[:, :, None]
    hidden, diving = hidden[..., :SPACES], diving[..., :SPACES]
    face_down = states["face_down"].astype(np.float32)
    odds = np.take_along_axis(face_down, owners, 1) / np.maximum(face_down.sum(1, keepdims=True), 1)
    owns = (front == owner) + (front == UNSEEN) * odds[..., None]
    # A dive counts for the share of the rivals' turns that it will last.
    turns = (diving + seats - states["seat"][..., None] - 1) % seats
    dive = (diving != NOBODY) * turns / np.float32(seats - 1)
    hides = hidden == owner
    exposed = owns[..., :SPACES] * (1 - dive) + hides * dive
    sheltered = owns[..., :SPACES] + hides - exposed
    targets = states["targets"][:, None].astype(np.float32)
    return {
        "exposed": exposed,
        "sheltered": sheltered,
        "targeted": exposed * targets,
        "sheltered and targeted": sheltered * targets,
        "behind a target": owns[..., 1 : SPACES + 1] * targets,
        "ahead of a target": exposed[..., :-1] * targets[..., 1:],
        "in the deck": owns[..., SPACES:],
    }


def _joined(*columns: NDArray[Any]) -> Floats:
    return np.concatenate(columns, axis=-1, dtype=np.float32)
