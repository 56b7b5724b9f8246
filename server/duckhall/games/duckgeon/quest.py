"""All that one game draws on. It is stored with the game, which never looks at a file again.

A log carries one too, and may have been edited, so every number and list here has a limit.
"""

from typing import Annotated, Literal

from msgspec import Meta

from duckhall.protocol.duckgeon.content import Breed, DuckClass, Funkard, Health, Id, Score, Text, Trap
from duckhall.protocol.duckgeon.view import DUCK_IDS, Booster, Chamber
from duckhall.protocol.wire import Sparse

from .grid import MAX_HEIGHT, MAX_WIDTH

BOSS = "duckthulhu"
MAX_COUNT = 99
MAX_ROOMS = 20
MAX_BEASTIES = 20
MAX_SNARES = 4
MAX_FIRINGS = 20

type Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
BY_PARTY = Meta(min_length=len(DUCK_IDS), max_length=len(DUCK_IDS))
type _Span = Annotated[int, Meta(ge=1, le=2)]
type _Space = tuple[Annotated[int, Meta(ge=0, lt=MAX_WIDTH)], Annotated[int, Meta(ge=0, lt=MAX_HEIGHT)]]


class Spawn(Sparse, frozen=True):
    """Where a Beastie starts."""

    breed: Id
    at: _Space
    width: _Span = 1
    height: _Span = 1
    ducks: Annotated[int, Meta(ge=1, le=len(DUCK_IDS))] = 1
    """The smallest party that meets it."""


class Plan(Sparse, frozen=True):
    """A Room, before anyone has entered it."""

    room: Chamber
    text: Text
    starts: Annotated[tuple[_Space, ...], BY_PARTY]
    """By seat."""
    spawns: Annotated[tuple[Spawn, ...], Meta(max_length=MAX_BEASTIES)]
    traps: Annotated[tuple[Trap, ...], Meta(max_length=MAX_SNARES)]

    def __post_init__(self) -> None:
        room = self.room
        _check("the Room's number", room.number, 1, MAX_ROOMS)
        _check("the map's height", len(room.map), 1, MAX_HEIGHT)
        _check("the map's width", max(map(len, room.map)), 1, MAX_WIDTH)
        _check("the number of notes", len(room.notes), 0, MAX_BEASTIES)
        _check("the number of Snares", len(room.snares), 0, MAX_SNARES)
        for snare in room.snares:
            _check("a Snare's number of rounds", len(snare.rounds), 1, MAX_FIRINGS)
            for round in snare.rounds:
                _check("a Snare's round", round, 1, MAX_COUNT)


class Strength(Sparse, frozen=True):
    """Duckthulhu's, against a party of one size."""

    quack: Score
    fatty: Health
    lives: Count


class Quest(Sparse, frozen=True):
    """A quest, with every Class, Funkard and breed that it can bring into play."""

    format: Literal[1]
    title: Text
    blurb: Text
    price: Count
    booster: Booster
    duckthulhu: Annotated[tuple[Strength, ...], BY_PARTY]
    """For one duck, for two, and so on."""
    plans: Annotated[tuple[Plan, ...], Meta(min_length=1, max_length=MAX_ROOMS)]
    breeds: Annotated[dict[Id, Breed], Meta(max_length=MAX_COUNT)]
    classes: Annotated[dict[Id, DuckClass], Meta(max_length=MAX_COUNT)]
    funkards: Annotated[dict[Id, Funkard], Meta(max_length=MAX_COUNT)]

    def __post_init__(self) -> None:
        _check("booster.end", self.booster.end, 1, MAX_COUNT)
        _check("booster.every", self.booster.every, 1, MAX_COUNT)
        _check("booster.at", self.booster.at, 0, self.booster.end)


def _check(what: str, number: int, least: int, most: int) -> None:
    """For the parts that are also wire types, whose schema is not tied to one server's limits."""
    if not least <= number <= most:
        raise ValueError(f"{what} must be from {least} to {most}")
