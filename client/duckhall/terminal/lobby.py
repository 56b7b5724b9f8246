"""A room before its game starts."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from duckhall.client.address import Address
from duckhall.protocol.text import plain

from .ink import ACCENT, BRIGHT, FAINT, keycaps, presses
from .seating import Seating
from .settings import described, values_of
from .visit import Visit


class Lobby:
    def __init__(self, visit: Visit, seating: Seating) -> None:
        self.visit = visit
        self.room = visit.room
        self.seating = seating
        self.guide = visit.guide
        self.cursor = 0

    @property
    def hosting(self) -> bool:
        return self.seating.table.host == self.seating.player

    def keys(self) -> list[tuple[str, str]]:
        hosts = [("b", "add bot"), ("+", "seat"), ("x", "remove"), ("s", "start")]
        return [("c", "copy link"), *hosts * self.hosting]

    def press(self, key: str) -> Callable[[], Awaitable[None]] | None:
        """The request that a key makes, if any."""
        seats = self.seating.table.seats
        if not self.hosting:
            return None
        match key.split():
            case ["up" | "down"]:
                self.cursor = (self.cursor + (1 if key == "down" else -1)) % len(seats)
            case ["seat", number]:
                self.cursor = int(number)
            case ["b"]:
                return self.room.add_bot
            case ["+"]:
                return partial(self.room.configure, seats=len(seats) + 1)
            case ["x"] if self.cursor < len(seats):
                free = seats[self.cursor].free
                return (
                    partial(self.room.configure, seats=len(seats) - 1)
                    if free
                    else partial(self.room.remove, self.cursor)
                )
            case ["s"]:
                return self.room.start
        return None

    def draw(self) -> Text:
        table = self.seating.table
        lines = [Text(), Text(f" {plain(self.guide.blurb)}", "italic"), Text()]
        lines += [self._seat(seat) for seat in range(len(table.seats))]
        change = keycaps([("o", "options")] * self.hosting)
        lines += [Text(), *self._invitation(), Text(), Text.assemble((f" {self._terms()}  ", FAINT), change)]
        if table.quick:
            lines.append(Text(" Bots take the free seats after a short wait."))
        else:
            starter = "you start it" if self.hosting else "the host starts it"
            lines.append(Text(f" The game begins when every seat is taken, or when {starter}."))
        return Text("\n").join(lines)

    def _invitation(self) -> list[Text]:
        ways = {
            "Code": self.room.code,
            "Link": self.room.link,
            "Terminal": self.visit.command(self.room.link.partition("/?")[0], "--name", "Friend"),
        }
        lines = [
            Text.assemble((f" {way:<10}", FAINT), (plain(text), f"bold {ACCENT}"))
            for way, text in ways.items()
        ]
        if Address.parse(self.room.link).local:
            closed = self.visit.client.welcome.local_only
            remedy = "make run HOST=0.0.0.0" if closed else "put in its network address"
            lines.append(Text(f" These work only on this machine. For others: {remedy}", FAINT))
        return lines

    def _seat(self, seat: int) -> Text:
        held = self.seating.table.seats[seat]
        pointer = ("▸" if self.hosting and seat == self.cursor else " ", f"bold {BRIGHT}")
        line = Text.assemble(" ", pointer, f"{seat + 1:<3}", style=presses(f"seat {seat}"))
        if held.free:
            return line.append("free seat", FAINT)
        host = (" host" if held.player and held.player == self.seating.table.host else "", ACCENT)
        return line.append(Text.assemble(self.seating.name(seat, 40), " ", self.seating.status(seat), host))

    def _terms(self) -> str:
        table = self.seating.table
        terms = [f"{table.turn_seconds:g} seconds a decision" if table.turn_seconds else "No clock"]
        values = values_of(table, self.guide)
        terms += filter(None, (described(setting, values[setting.id]) for setting in self.guide.settings))
        return plain(" · ".join([*terms, "Public" if table.public else "Private"]))
