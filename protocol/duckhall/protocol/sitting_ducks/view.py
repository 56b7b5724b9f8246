"""The public position. A duck is written as the seat that owns it."""

from typing import ClassVar

from ..wire import Hint, Options, Sparse, View, You

COLOURS = ("blue", "green", "orange", "yellow", "purple", "pink")


class Space(Sparse, frozen=True):
    """One place in the line. With no duck, it is water."""

    duck: int | None = None
    hidden: int | None = None
    """The duck that hides behind this one."""
    diving: int | None = None
    """The seat that played Bottoms Up on this duck."""


class SittingDucksView(View, frozen=True, tag="sitting-ducks"):
    """The whole public position."""

    turn: int
    """The seat whose turn it is."""
    line: tuple[Space, ...]
    targets: tuple[int, ...]
    ducks: tuple[int, ...]
    """How many are alive, by seat."""


class SittingDucksYou(You, frozen=True, omit_defaults=True):
    """What one seat alone may know."""

    hand: tuple[str, ...] = ()
    """Its action cards, the newest last."""


class SittingDucksOptions(Options, frozen=True, omit_defaults=True):
    """A room's choice of rules."""

    rulebook: bool = False
    """Follow the publisher's rulebook where it differs."""
    quest: ClassVar[str] = ""  # a bot for both of our games may read either option


class Unplayable(Hint, frozen=True):
    """A hint: why a card in hand cannot be played now."""

    card: str
    why: str
