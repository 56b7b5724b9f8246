"""Which room to enter, from what the player asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import cycle, islice

from duckhall.client import Client, Code, Refused, Room
from duckhall.protocol import Listed, Seat
from duckhall.protocol.guide import Guide
from duckhall.protocol.text import plain

from .settings import find_setting, folded, read_options
from .visit import Visit

USUAL_SECONDS = 60
ALREADY_SEATED = "You already had a seat here. To be a second player, quit and add --name."
WELCOME_BACK = "Back in your unfinished game. For another, quit and add --new."


@dataclass(frozen=True)
class Setup:
    """A new room. Bots take every seat that is neither yours nor kept for a friend."""

    seats: int | None = None
    friends: int = 0
    bots: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    """The game's own, as they were typed."""
    turn_seconds: float | None = None
    public: bool = False
    seed: str | None = None

    async def create(self, client: Client, guide: Guide) -> Room:
        bots = self.bots.replace(",", " ").split()
        people = 1 + (self.friends or self.public)
        named = people + len(bots)
        seats = (named if named > 1 else guide.usual_seats) if self.seats is None else self.seats
        if not guide.min_seats <= seats <= guide.max_seats:
            raise _bad(f"{guide.title} takes {guide.min_seats} to {guide.max_seats} seats, not {seats}.")
        if named > seats:
            raise _bad(f"You, your friends and the bots need {named} seats, not {seats}.")
        usual_seconds = USUAL_SECONDS if people > 1 else 0  # nobody waits for someone alone with bots
        return await client.create(
            guide.id,
            seats=seats,
            bots=list(islice(cycle(bots or [""]), seats - people)),
            options=read_options(guide, self.options),
            turn_seconds=usual_seconds if self.turn_seconds is None else self.turn_seconds,
            seed=self.seed,
            public=self.public,
        )


@dataclass(frozen=True)
class Entrance:
    game: str | None = None
    join: str | None = None
    watch: str | None = None
    quick: bool = False
    setup: Setup | None = None
    """Without one, an unfinished game comes before a new one."""

    async def enter(self, client: Client, speed: float = 1) -> Visit:
        guides = {guide.id: guide for guide in await client.guides()}
        guide, greeting = _find(guides, self.game or _implied(guides, self.setup or Setup())), ""
        if self.join is not None:
            room = await client.join(self.join, after=0)
            greeting = ALREADY_SEATED if room.code in client.rooms and room.view is None else ""
        elif self.watch is not None:
            room = await client.watch(self.watch, after=0)
        elif self.quick:
            room = await client.quick(guide.id)
        elif not self.setup and (code := await _unfinished(client, [guide.id] if self.game else [*guides])):
            room, greeting = await client.join(code, after=0), WELCOME_BACK
        else:
            room = await (self.setup or Setup()).create(client, guide)
            return Visit(client, room, guide, speed)
        return Visit(client, room, _find(guides, room.table.game), speed, room.seq, greeting)


async def listing(client: Client) -> str:
    answer = await client.list_rooms()
    sections = {"Your unfinished rooms": answer.yours, "Open rooms": answer.open}
    return "\n".join(
        line
        for title, rooms in sections.items()
        for line in (f"{title}:", *(map(_listed, rooms) if rooms else ["  none"]))
    )


def _listed(listed: Listed) -> str:
    names = ", ".join(map(_listed_seat, listed.table.seats))
    return plain(f"  {listed.room}  {listed.table.game}  {names}{'  Your turn!' * listed.your_turn}")


def _listed_seat(seat: Seat) -> str:
    if seat.free:
        return f"(kept for {seat.name})" if seat.kept_for else "(free)"
    return f"{seat.name} (left)" if seat.away == "left" else seat.name


async def _unfinished(client: Client, games: list[str]) -> str | None:
    """A room to go back to: one that has started, and whose seat the player did not give up."""
    for listed in (await client.list_rooms()).yours:
        kept = any(seat.player == client.player and seat.away != "left" for seat in listed.table.seats)
        if listed.started and kept and listed.table.game in games:
            return listed.room
    return None


def _implied(guides: dict[str, Guide], setup: Setup) -> str:
    """The server's first game that has these options, or else its first."""
    fitting = (id for id, guide in guides.items() if all(find_setting(guide, name) for name in setup.options))
    return next(fitting, next(iter(guides)))


def _find(guides: dict[str, Guide], typed: str) -> Guide:
    if typed in guides:
        return guides[typed]
    for guide in guides.values():
        if folded(guide.id) == folded(typed):
            return guide
    raise _bad(f"There is no game {typed!r}. The games are {', '.join(guides)}.")


def _bad(message: str) -> Refused:
    return Refused(Code.BAD_OPTIONS, message)
