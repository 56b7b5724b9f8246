"""What happens on the pond. Each event's spaces count along the line as the event before left it."""

from typing import Literal

from .. import wire
from .view import Space


class LineDealt(wire.Event, frozen=True):
    """A new line was dealt from a freshly shuffled duck deck."""

    line: tuple[Space, ...]


class Aimed(wire.Event, frozen=True):
    """A target was put on a space."""

    space: int


class Bumped(wire.Event, frozen=True):
    """A target moved."""

    space: int
    to: int


class Shot(wire.Event, frozen=True, omit_defaults=True):
    """A space was shot. When a card fires twice, the rear shot comes first."""

    space: int
    hit: Literal["water", "diver", "duck", "cover", "hidden"]
    """`diver` is unharmed. After `duck` the line closes up. `cover` and `hidden` are halves of a pair."""
    duck: int | None = None
    """Whose duck was hit."""
    target: int | None = None
    """The space whose target was used up."""


class SwamOff(wire.Event, frozen=True, omit_defaults=True):
    """The front card went under the duck deck, followed by any duck hidden behind it."""

    duck: int | None = None
    hidden: int | None = None


class SwamIn(wire.Event, frozen=True, omit_defaults=True):
    """The top of the duck deck joined the back of the line. With no duck, it is water."""

    duck: int | None = None


class Swam(wire.Event, frozen=True):
    """A card left `space` for `to`, and those between slid over."""

    space: int
    to: int


class Rearranged(wire.Event, frozen=True):
    """New space `i` holds what `order[i]` held."""

    order: tuple[int, ...]


class Hid(wire.Event, frozen=True):
    """The duck on `space` hid behind the one on `cover`, and the line closed up."""

    space: int
    cover: int
    duck: int


class Dived(wire.Event, frozen=True):
    """A duck dived, until the next turn of `seat`."""

    space: int
    duck: int
    seat: int


class Surfaced(wire.Event, frozen=True):
    """A dive ended, and its Bottoms Up card was discarded."""

    space: int
    duck: int


class Drew(wire.Event, frozen=True):
    """A seat drew an action card, which it finds at the end of `you.hand`."""

    seat: int


class Reshuffled(wire.Event, frozen=True):
    """The discards became the new draw pile."""


class Eliminated(wire.Event, frozen=True):
    """These seats lost their last duck. They still play cards."""

    seats: tuple[int, ...]


Event = (
    LineDealt
    | Aimed
    | Bumped
    | Shot
    | SwamOff
    | SwamIn
    | Swam
    | Rearranged
    | Hid
    | Dived
    | Surfaced
    | Drew
    | Reshuffled
    | Eliminated
)
