"""Who sits where, and how each is named on the screen."""

from dataclasses import dataclass
from itertools import chain

from rich.text import Text

from duckhall.protocol import Presence, Table
from duckhall.protocol.story import SEAT, name_suffix
from duckhall.protocol.text import plain

from .ink import DANGER, FAINT, SEAT_COLOURS, clipped

NAME_WIDTH = 16


@dataclass
class Seating:
    player: str
    """The id of whoever is at this terminal."""
    table: Table
    presence: Presence | None = None

    @property
    def mine(self) -> int | None:
        return self.table.seat_of(self.player)

    def has(self, seat: str) -> bool:
        """Whether this text is the number of a seat at the table."""
        return seat in map(str, range(len(self.table.seats)))

    def name(self, seat: int, width: int = NAME_WIDTH) -> Text:
        names = [held.name for held in self.table.seats]
        number = name_suffix(names, seat)
        return clipped(names[seat], width - len(number), f"bold {SEAT_COLOURS[seat]}").append(number)

    def status(self, seat: int) -> Text:
        """What a name does not say: that it is yours, that its player is away, or that a bot stands in."""
        held = self.table.seats[seat]
        if held.player and held.bot:
            return Text("stand-in", DANGER)
        if seat == self.mine:
            return Text("you", FAINT)
        away = held.player and self.presence and held.player not in self.presence.players
        return Text("away" if away else "", DANGER)

    def sentence(self, words: str) -> Text:
        """A sentence of the story, with each `{seat}` as a name in its colour."""
        parts = SEAT.split(plain(words))
        seats = [self.name(int(seat)) if self.has(seat) else f"{{{seat}}}" for seat in parts[1::2]]
        return Text.assemble(*chain(*zip(parts[::2], [*seats, ""], strict=True)))
