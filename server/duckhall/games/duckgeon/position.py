"""The figures in a Room, and the spaces that they cover. All of it is public."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from duckhall.protocol.duckgeon.content import Funkard
from duckhall.protocol.duckgeon.view import DUCK_IDS, Beastie, Duck

from .grid import Grid, Spaces, cover
from .kit import Kit, kit_of

type Figure = Duck | Beastie


class Position:
    """All that reach and odds depend on. The figures are immutable, so a copy or a view shares them."""

    __slots__ = ("__dict__", "_kits", "grid")  # caches, apart from the state, which is `vars`

    _kits: dict[tuple[tuple[str, ...], tuple[str, ...]], Kit]
    grid: Grid
    funkards: Mapping[str, Funkard]
    in_lair: bool
    """Whether this is the last Room."""
    seat: int
    ducks: dict[str, Duck]
    beasties: dict[str, Beastie]
    bodies: dict[str, Spaces]
    """The spaces under each figure."""
    duck_spaces: Spaces
    beastie_spaces: Spaces
    standing: Spaces
    """The spaces under those who stand, on either side."""

    @property
    def duck(self) -> Duck:
        """The duck in turn."""
        return self.ducks[DUCK_IDS[self.seat]]

    def figure(self, who: str) -> Figure:
        return self.ducks.get(who) or self.beasties[who]

    def kit(self, duck: Duck) -> Kit:
        key = duck.cards, duck.spent
        return self._kits.get(key) or self._kits.setdefault(key, kit_of(self.funkards, *key))

    def change(self, who: str, **fields: Any) -> None:
        """Give a figure new values."""
        side: dict[str, Any] = self.ducks if who in self.ducks else self.beasties
        before = side[who]
        after = side[who] = replace(before, **fields)
        if after.at != before.at or after.asleep != before.asleep or not (after.fatty and before.fatty):
            self._lift(who)
            self._place(after)

    def remove(self, who: str) -> None:
        del self.beasties[who]
        self._lift(who)

    def place_all(self) -> None:
        """Work out who covers which spaces, after `ducks` or `beasties` was set as a whole."""
        self.bodies = {}
        self.duck_spaces = self.beastie_spaces = self.standing = 0
        figures: list[Figure] = [*self.ducks.values(), *self.beasties.values()]
        for figure in figures:
            self._place(figure)

    def snapshot(self) -> Position:
        """This position alone, as it is now."""
        twin = Position()
        twin._kits, twin.grid, twin.funkards = self._kits, self.grid, self.funkards
        twin.in_lair, twin.seat, twin.standing = self.in_lair, self.seat, self.standing
        twin.duck_spaces, twin.beastie_spaces = self.duck_spaces, self.beastie_spaces
        twin.ducks, twin.beasties, twin.bodies = self.ducks.copy(), self.beasties.copy(), self.bodies.copy()
        return twin

    def _place(self, figure: Figure) -> None:
        body = self.bodies[figure.id] = cover(figure.at, figure.width, figure.height) if figure.at else 0
        if type(figure) is Duck:
            self.duck_spaces |= body
        else:
            self.beastie_spaces |= body
        if figure.standing:
            self.standing |= body

    def _lift(self, who: str) -> None:
        rest = ~self.bodies.pop(who)
        self.duck_spaces &= rest
        self.beastie_spaces &= rest
        self.standing &= rest
