"""The base classes of what crosses the wire, and the few events that every game shares."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, Self

from msgspec import Meta, Struct

# The parts of a message whose types belong to the room's game. The titles name them in the schema.
type AnyAction = Annotated[Any, Meta(title="Action")]
type AnyEvent = Annotated[Any, Meta(title="Event")]
type AnyView = Annotated[Any, Meta(title="View")]
type AnyYou = Annotated[Any, Meta(title="You")]
type AnyHint = Annotated[Any, Meta(title="Hint")]
type AnyOptions = Annotated[Any, Meta(title="Options")]


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


class Value(Struct, frozen=True, repr_omit_defaults=True, gc=False):
    """An immutable record. Its collections are tuples, so it is safe to share."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Sparse(Value, frozen=True, omit_defaults=True):
    """A value whose JSON leaves out each field at its default, so a reader needs its type or the schema."""


class Tagged(Value, frozen=True, tag=_snake_case):
    """A value whose JSON names its class, in snake case, under `type`."""

    if TYPE_CHECKING:

        @property
        def type(self) -> str: ...

    else:
        type = property(attrgetter("__struct_config__.tag"))  # bots read it constantly, and this runs in C


class Frame(Tagged, frozen=True, omit_defaults=True):
    """A request or a message."""


class Action(Tagged, frozen=True, forbid_unknown_fields=True):
    """Something that a seat may decide to do."""


class SecretAction(Action, frozen=True):
    """An action that only its seat is told. The others get `PlayedSecretly`."""


class Event(Tagged, frozen=True):
    """Something that happened, and that everyone in the room is told."""


class Private(Event, frozen=True):
    """An event that only some seats are told."""

    to: int | tuple[int, ...]
    """The seat, or the seats."""


class View(Tagged, frozen=True):
    """The whole public position. Its tag is the game's id."""


class Hint(Tagged, frozen=True):
    """Advice beside a prompt's actions."""


class You(Value, frozen=True):
    """What one seat alone may know. A game with private information adds fields."""

    seat: int


class Options(Value, frozen=True, forbid_unknown_fields=True):
    """A room's choice of rules. A game with options adds fields, each with a default."""


class Played[A = AnyAction](Event, frozen=True):
    """A seat made a decision. It is the first event of every move."""

    seat: int
    action: A


class PlayedSecretly(Event, frozen=True):
    """A seat made a secret decision. Everyone else gets this in place of its `played`."""

    seat: int


class TurnBegan(Event, frozen=True):
    """A seat's turn began. A turn holds one decision or several."""

    seat: int


class Ended(Event, frozen=True, omit_defaults=True):
    """The game is over."""

    winners: tuple[int, ...]
    """Empty after a draw, or a co-operative loss."""
    places: tuple[int, ...] = ()
    """By seat, with 1 for the best. Empty in a co-operative game."""
    scores: tuple[int | float, ...] = ()
    """By seat, in a game that keeps score."""

    @classmethod
    def by_score(cls, scores: Sequence[float]) -> Self:
        """The highest score wins, and equal scores share a place. If all are equal, it is a draw."""
        places = tuple(1 + sum(other > score for other in scores) for score in scores)
        drawn = len(places) > 1 and max(places) == 1
        winners = () if drawn else tuple(seat for seat, place in enumerate(places) if place == 1)
        return cls(winners, places, tuple(scores))

    def place(self, seat: int) -> int:
        """A seat's place. Without `places`, the winners are first and everyone else is second."""
        return self.places[seat] if self.places else 1 if seat in self.winners or not self.winners else 2
