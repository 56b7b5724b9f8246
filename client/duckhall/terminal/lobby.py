"""A room before its game starts."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from duckhall.protocol.text import plain

from .ink import ACCENT, BRIGHT, DANGER, FAINT, clipped, keycaps, presses
from .notices import CHOSEN_SEED
from .qr import local_warning
from .seating import Seating
from .settings import described, values_of
from .visit import Visit

type Request = Callable[[], Awaitable[None]]


class Lobby:
    def __init__(self, visit: Visit, seating: Seating) -> None:
        self.visit = visit
        self.room = visit.room
        self.seating = seating
        self.guide = visit.guide
        self.cursor = 0
        self.question = ""
        """What the host is asked before a step that is hard to undo."""
        self._if_yes: Request | None = None

    @property
    def hosting(self) -> bool:
        return self.seating.table.host == self.seating.player

    def keys(self) -> list[tuple[str, str]]:
        hosts = [("b", "add bot"), ("+", "seat"), ("x", "remove"), ("s", "start")]
        return [("c", "copy link"), *hosts * self.hosting]

    def press(self, key: str) -> Request | None:
        """The request that a key makes, if any."""
        seats, removed = self.seating.table.seats, self.seating.table.removed
        if self.question:
            self.question = ""
            return self._if_yes if key == "y" else None
        if key == "j" and self.seating.mine is None:
            return self.room.reclaim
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
                return self._remove(self.cursor)
            case ["u"] if removed:
                return partial(self.room.readmit, removed[-1].player)
            case ["s"]:
                return self.room.start
        return None

    def _remove(self, number: int) -> Request | None:
        table = self.seating.table
        seat = table.seats[number]

        async def remove() -> None:
            if self.seating.table.seats[number:][:1] == (seat,):  # it may have changed during the question
                await (
                    self.room.configure(seats=len(table.seats) - 1) if seat.open else self.room.remove(number)
                )

        if seat.open and sum(one.free for one in table.seats) == 1 and not table.manual_start:
            self.question = "Without this seat the game starts at once. Go on?"
        elif seat.player:
            self.question = f"Remove {self.seating.name(number).plain} from the room?"
        else:
            return remove
        self.question += " y does, and any other key does not."
        self._if_yes = remove
        return None

    def draw(self) -> Text:
        table = self.seating.table
        lines = [Text(), Text(f" {plain(self.guide.blurb)}", "italic"), Text()]
        lines += [self._seat(seat) for seat in range(len(table.seats))]
        change = keycaps([("o", "options")] * self.hosting)
        lines += [Text(), *self._invitation(), Text(), Text.assemble((f" {self._terms()}  ", FAINT), change)]
        if table.seed_chosen:
            lines.append(Text(f" {CHOSEN_SEED}", DANGER))
        if table.removed and self.hosting:
            undo = keycaps([("u", "lets them back")])
            lines.append(Text.assemble(" ", clipped(table.removed[-1].name, 40), " was removed. ", undo))
        if table.quick:
            lines.append(Text(" Bots take the free seats after a short wait."))
        else:
            starter = "you start it" if self.hosting else "the host starts it"
            when_full = "" if table.manual_start and not table.previous else "every seat is taken, or when "
            lines.append(Text(f" The game begins when {when_full}{starter}."))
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
        lines[0].append("   ").append(keycaps([("i", "QR code")]))
        if warning := local_warning(self.visit.client, self.room.link):
            lines.append(Text(f" {warning}", FAINT))
        return lines

    def _seat(self, seat: int) -> Text:
        held = self.seating.table.seats[seat]
        pointer = ("▸" if self.hosting and seat == self.cursor else " ", f"bold {BRIGHT}")
        line = Text.assemble(" ", pointer, f"{seat + 1:<3}", style=presses(f"seat {seat}"))
        if held.free:
            return line.append(clipped(f"kept for {held.name}" if held.kept_for else "free seat", 60, FAINT))
        host = (" host" if held.player and held.player == self.seating.table.host else "", ACCENT)
        return line.append(Text.assemble(self.seating.name(seat, 40), " ", self.seating.status(seat), host))

    def _terms(self) -> str:
        table = self.seating.table
        terms = [f"{table.turn_seconds:g} seconds a decision" if table.turn_seconds else "No clock"]
        values = values_of(table, self.guide)
        terms += filter(None, (described(setting, values[setting.id]) for setting in self.guide.settings))
        return plain(" · ".join([*terms, "Public" if table.public else "Private"]))
