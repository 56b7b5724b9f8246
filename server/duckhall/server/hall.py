"""One server process: the rooms that it has open, its sockets, and the chores that keep both honest."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from itertools import count
from time import time
from typing import TYPE_CHECKING, Any

import structlog

from duckhall.games.catalogue import games_with
from duckhall.protocol import Code, Listed, Refused
from duckhall.protocol.text import room_code

from .ledger import Ledger
from .ops.limits import Limits
from .ops.metrics import Metrics
from .ops.settings import Settings
from .room import Room
from .storage.notices import listen
from .storage.pipeline import Pipeline, Unavailable
from .storage.store import ARRIVED, SETTLE_SECONDS, SPOKE, Store
from .thinkers import Thinkers

if TYPE_CHECKING:
    from .session import Session

TICK_SECONDS = 0.25
ROUND_TICKS = 40
"""Each room and socket gets its chores once in this many ticks."""
RECOVERY_SECONDS = 0.5
"""Once Redis has given no trouble for this long, every room reads what lost notices would have told."""

log = structlog.get_logger()


class Hall:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.games = games_with(settings.quests)
        self.limits = Limits(enforced=not settings.no_rate_limits)
        self.store = Store(Pipeline(settings.redis))
        self.thinkers = Thinkers()
        self.metrics = Metrics()
        self.rooms: dict[str, Room] = {}
        self.sessions: set[Session] = set()
        self.by_player: dict[str, list[Session]] = {}
        self.by_address = Counter[str]()
        self.steps = 0
        """Committed since the metrics were last brought up to date."""
        self._tasks: set[asyncio.Task[Any]] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.spawn(listen(self.store, self._on_notice, self._refresh_all))
        self.spawn(self._tick())
        self.spawn(self._survey())
        try:
            yield
        finally:
            for task in self._tasks:
                task.cancel()
            for room in self.rooms.values():
                room.company.depart()
            await self.store.redis.close()
            self.thinkers.close()

    def spawn[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def room(self, code: str) -> Room:
        """This server's copy of a room, which need not exist or be up to date."""
        room = self.rooms.get(code)
        if room is None:
            room = self.rooms[code] = Room(self, code)
        room.used = True
        return room

    async def find(self, typed: str, address: str, player: str = "") -> Room:
        """The room that someone named, up to date. Those who keep guessing find only their own."""
        self.limits.lookups.spend(address, player)

        def check(ledger: Ledger) -> None:
            if not (player and ledger.entries and ledger.table.seat_of(player) is not None):
                self.limits.guesses.check(address, player)
            ledger.must_exist()

        try:
            room = self.room(room_code(typed))
            await room.journal.run(check, lambda _: None, fresh=True)
        except Refused as refusal:
            if refusal.code is Code.NO_SUCH_ROOM:
                self.limits.guesses.spend(address, player)
            raise
        return room

    async def open_rooms(self) -> tuple[Listed, ...]:
        found = await self._summaries(await self.store.advertised(), "")
        for code, listed in found.items():
            if listed is None or listed.started:
                self.store.withdraw(code)
        return tuple(
            one for one in found.values() if one and not one.started and one.table.public and one.table.host
        )

    async def rooms_of(self, player: str) -> tuple[Listed, ...]:
        ages = await self.store.remembered(player)
        theirs = []
        for code, listed in (await self._summaries(list(ages), player)).items():
            if listed and any(seat.player == player and seat.away != "left" for seat in listed.table.seats):
                theirs.append(listed)
            elif ages[code] > SETTLE_SECONDS:
                self.store.forget(player, code)
        return tuple(theirs)

    async def _summaries(self, codes: list[str], player: str) -> dict[str, Listed | None]:
        """None for a room that is over or gone. One that cannot be opened is left out."""

        def summary(ledger: Ledger) -> Listed | None:
            if not ledger.entries or ledger.over:
                return None
            match = ledger.match
            yours = bool(player and match and ledger.table.seats[match.state.seat].player == player)
            return Listed(ledger.code, ledger.table, match is not None, yours)

        reads = [self.room(code).journal.run(lambda _: None, summary, fresh=True) for code in codes]
        found = {}
        for code, result in zip(codes, await asyncio.gather(*reads, return_exceptions=True), strict=True):
            if not isinstance(result, BaseException):
                found[code] = result
            elif not (isinstance(result, Refused) and result.code is Code.INTERNAL):
                raise result
        return found

    def measure(self) -> None:
        self.metrics.steps.inc(self.steps)
        self.steps = 0
        self.metrics.sockets.set(len(self.sessions))
        self.metrics.rooms.set(len(self.rooms))

    def _on_notice(self, notice: bytes, code: str) -> None:
        room = self.rooms.get(code)
        if room and room.audience:
            if notice == SPOKE:
                room.company.listen()
            else:
                room.journal.look()
            if notice == ARRIVED:
                room.company.announce()

    def _refresh_all(self) -> None:
        for room in self.rooms.values():
            if room.audience:
                room.refresh()

    async def _survey(self) -> None:
        while True:
            try:
                await self.store.redis.survey()
                return
            except Unavailable:
                await asyncio.sleep(1)

    async def _tick(self) -> None:
        """Chores are spread over a round of ticks, so that none of them stalls the loop."""
        rooms: list[Room] = []
        sessions: list[Session] = []
        refreshed_at = 0.0
        for tick in count():
            await asyncio.sleep(TICK_SECONDS)
            turn = tick % ROUND_TICKS
            if turn == 0:
                rooms, sessions = list(self.rooms.values()), list(self.sessions)
                self.limits.sweep()
            if turn % 4 == 0:
                self.measure()
                self.store.redis.send(b"", ("PING",))  # so that an outage is seen even while no one moves
            if refreshed_at < self.store.redis.troubled_at < time() - RECOVERY_SECONDS:
                refreshed_at = time()
                self._refresh_all()
            for session in sessions[turn::ROUND_TICKS]:
                session.check_pulse()
            for room in rooms[turn::ROUND_TICKS]:
                if room.audience:
                    room.refresh()
                elif room.idle and not room.used:
                    self.rooms.pop(room.code).close()
                room.used = False
