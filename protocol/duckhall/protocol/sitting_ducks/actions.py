"""One action for each card, named after it. Spaces count from 0, the front of the line."""

from functools import cache
from itertools import permutations

from .. import wire

SPACES = 6


class TakeAim(wire.Action, frozen=True):
    """Put a target on an untargeted space."""

    space: int


class Shoot(wire.Action, frozen=True):
    """Shoot a targeted space."""

    space: int


class DoubleBarrel(wire.Action, frozen=True):
    """Shoot `space` and the one behind it, both targeted. With `rulebook`, aim at them instead."""

    space: int


class TwoBirds(wire.Action, frozen=True):
    """Shoot the targeted ducks on `space` and the one behind it."""

    space: int


class QuickShot(wire.Action, frozen=True):
    """Shoot any space."""

    space: int


class Misfire(wire.Action, frozen=True):
    """Spend the target on `target` to shoot the duck next to it, on `space`."""

    target: int
    space: int


class BumpLeft(wire.Action, frozen=True):
    """Move the target on `space` one toward the front."""

    space: int


class BumpRight(wire.Action, frozen=True):
    """Move the target on `space` one toward the back."""

    space: int


class LineForward(wire.Action, frozen=True):
    """Send the front card under the duck deck."""


class MoveAhead(wire.Action, frozen=True):
    """Swap your duck on `space` with the card in front."""

    space: int


class HangingBack(wire.Action, frozen=True):
    """Swap your duck on `space` with the card behind."""

    space: int


class FastForward(wire.Action, frozen=True):
    """Take your duck on `space` to the front."""

    space: int


class DisorderlyConduct(wire.Action, frozen=True):
    """Rearrange the line: new space `i` holds what `order[i]` held. Listed once; any order is accepted."""

    order: tuple[int, ...]


class DuckShuffle(wire.Action, frozen=True):
    """Shuffle the line into the duck deck, and deal a new one."""


class DuckAndCover(wire.Action, frozen=True):
    """Hide your duck on `space` behind its neighbour on `cover`."""

    space: int
    cover: int


class BottomsUp(wire.Action, frozen=True):
    """Make the duck on `space` dive until your next turn."""

    space: int


class Discard(wire.Action, frozen=True):
    """Throw a card away, when none in hand can be played."""

    card: str


Action = (
    TakeAim
    | Shoot
    | DoubleBarrel
    | TwoBirds
    | QuickShot
    | Misfire
    | BumpLeft
    | BumpRight
    | LineForward
    | MoveAhead
    | HangingBack
    | FastForward
    | DisorderlyConduct
    | DuckShuffle
    | DuckAndCover
    | BottomsUp
    | Discard
)


@cache
def all_orders() -> tuple[DisorderlyConduct, ...]:
    """All 720 ways to play Disorderly Conduct."""
    return tuple(map(DisorderlyConduct, permutations(range(SPACES))))
