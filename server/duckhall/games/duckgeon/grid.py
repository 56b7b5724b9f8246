"""A Room's geometry: steps, base contact and sight. A set of spaces is an int with one bit for each."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from duckhall.protocol.duckgeon.view import FLOOR, TALL, WALL, At

type Spaces = int

MAX_WIDTH = 20
MAX_HEIGHT = 14
ROW = MAX_WIDTH + 1  # the spare column is never floor, so a shift cannot wrap to the next row


@cache
def cover(at: At, width: int = 1, height: int = 1) -> Spaces:
    """The spaces under something whose top left is `at`."""
    return sum(1 << (at[1] + y) * ROW + at[0] + x for y in range(height) for x in range(width))


def spaces_of(spaces: Iterable[At]) -> Spaces:
    return sum(map(cover, spaces))


def first(spaces: Spaces) -> At:
    """The first of them in reading order."""
    y, x = divmod((spaces & -spaces).bit_length() - 1, ROW)
    return x, y


def each(spaces: Spaces) -> Iterator[At]:
    while spaces:
        yield first(spaces)
        spaces &= spaces - 1


def overlapping(spaces: Spaces, width: int, height: int) -> Spaces:
    """Where the top left of a body may be, for some of the body to be on these spaces."""
    if width > 1:
        spaces |= spaces >> 1
    return spaces | spaces >> ROW if height > 1 else spaces


def within(spaces: Spaces, width: int, height: int) -> Spaces:
    """Where the top left of a body may be, for all of the body to be on these spaces."""
    return ~overlapping(~spaces, width, height)


def step(spaces: Spaces, open: Spaces) -> Spaces:
    """One step in any of eight directions. A diagonal needs one of the two spaces beside it to be open."""
    across = (spaces << 1 | spaces >> 1) & open
    along = (spaces << ROW | spaces >> ROW) & open
    return across | along | (across << ROW | across >> ROW | along << 1 | along >> 1) & open


def ripples(start: Spaces, open: Spaces) -> Iterator[Spaces]:
    """The spaces at no steps from the start, then at one, and so on while there are any."""
    seen = ring = start
    while ring:
        yield ring
        ring = step(ring, open) & ~seen
        seen |= ring


def retrace(rings: list[Spaces], goal: Spaces, open: Spaces) -> tuple[At, ...]:
    """A shortest path through some ripples, from their start to the nearest space of the goal."""
    path: list[At] = []
    for ring in reversed(rings[: next(n for n, ring in enumerate(rings) if ring & goal) + 1]):
        if path:
            here = cover(path[-1])
            goal = (here << 1 | here >> 1 | here << ROW | here >> ROW) & ring or step(here, open)
        path.append(first(ring & goal))
    return tuple(reversed(path))


@cache
def _line(right: int, down: int) -> tuple[Spaces, tuple[Spaces, ...]]:
    """What a line between two centres passes through, and the pairs that it passes between at a corner.

    It starts at (1, 1) of an endless map, so that no space of it has a negative bit.
    """
    side, run = (-1 if right < 0 else 1), abs(right)
    through, corners = 0, []
    bit, x, y = ROW + 1, 0, 0
    while (x, y) != (run, down):
        lean = (2 * x + 1) * down - (2 * y + 1) * run
        if lean == 0:
            corners.append(1 << bit + side | 1 << bit + ROW)
        if lean <= 0:
            bit, x = bit + side, x + 1
        if lean >= 0:
            bit, y = bit + ROW, y + 1
        through |= 1 << bit
    return through, tuple(corners)


class Grid:
    """One map. It remembers what touches each body, and what each can see."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        marks = [((x, y), mark) for y, row in enumerate(rows) for x, mark in enumerate(row)]
        self._floors = [at for at, mark in marks if mark == FLOOR]
        self.floor = spaces_of(self._floors)
        self._opaque = spaces_of(at for at, mark in marks if mark in (WALL, TALL))
        self.around = cache(lambda body: step(body, self.floor) & ~body)
        """The spaces in base contact with a body."""
        self.sight = cache(self._seen_from)
        """The floor that can be seen from any space of a body."""

    def _seen_from(self, body: Spaces) -> Spaces:
        if rest := body & body - 1:
            return self.sight(body ^ rest) | self.sight(rest)
        here = first(body)
        return spaces_of([there for there in self._floors if self._clear(here, there)])

    def _clear(self, one: At, other: At) -> bool:
        (x, y), (far_x, far_y) = (one, other) if (one[1], one[0]) < (other[1], other[0]) else (other, one)
        through, corners = _line(far_x - x, far_y - y)
        opaque = self._opaque << ROW + 1 >> y * ROW + x
        return not (opaque & through or (corners and any(opaque & pair == pair for pair in corners)))


grid_of = lru_cache(maxsize=256)(Grid)
