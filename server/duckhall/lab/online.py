"""A bot on a server: which rooms it plays in, and when it stops."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from duckhall.bots.entrants import Entrant
from duckhall.client import Client, Room, connect
from duckhall.client.tokens import token_file
from duckhall.protocol import Code, DuckhallError, Invitation, Refused
from duckhall.protocol.text import plain

from .offline.failures import save_log
from .seat import Seat, log

POLL_SECONDS = 0.1
FULL_SECONDS = 5
"""The wait before asking again, when the server allows this player no more rooms."""
LOOK_SECONDS = 2
"""Between looks at a finished room. A socket stops following one when it enters another."""
IDLE_SECONDS = 600
"""It leaves a rematch that has not started in this time, or an invited game that has had no move."""
MOST_INVITED, MOST_FROM_ONE_HOST = 20, 2

type Entrance = Callable[[], Awaitable[Room]]


@asynccontextmanager
async def sign_in(url: str, name: str, path: Path | None) -> AsyncIterator[Client]:
    """With no `path`, each running copy of a bot takes a token file of its own in the user's data folder."""
    async with AsyncExitStack() as stack:
        kept = path or _claim(stack, Path(f"{token_file(url)}-bot-{quote(name, safe='')[:80]}"))
        yield await stack.enter_async_context(connect(url, name=name, token_file=kept))


def _claim(stack: AsyncExitStack, stem: Path) -> Path:
    numbers = count(1)
    while True:
        path = Path(f"{stem}-{next(numbers)}")
        try:
            stack.enter_context(FileLock(f"{path}.lock", blocking=False))
        except Timeout:
            continue
        except OSError as error:
            raise DuckhallError(
                f"Cannot keep a token in {path}: {error.strerror}. Use --token-file."
            ) from None
        return path


async def game_in(url: str, code: str) -> str:
    """A room's game. A stranger looks, so that no seat is taken or changed."""
    async with connect(url) as stranger:
        return (await stranger.watch(code)).table.game


@dataclass
class OnlineBot:
    """One bot's games on one connection."""

    client: Client
    entrant: Entrant
    games: int | None = None
    """The most to play."""
    logs: Path | None = None
    move_seconds: float | None = None
    rematch_seconds: float = 0
    _seats: set[str] = field(default_factory=set)
    """The unfinished rooms that it sits in."""
    _hosts: dict[str, str] = field(default_factory=dict)
    """Those of them that it was invited to, and who hosts each."""
    _on_ladder: bool = False
    _entering: int = 0
    _finished: int = 0
    _tasks: set[asyncio.Task[None]] = field(default_factory=set)

    async def play_on(self, entrance: Entrance, most: int) -> None:
        """Take up this player's unfinished games, and enter another whenever it has fewer than `most`."""
        try:
            for code in self.client.rooms:
                self._begin(code)
            while self.wants_more or self._tasks:
                if self.wants_more and len(self._seats) - len(self._hosts) < most:
                    await self._queue(entrance)
                else:
                    await asyncio.sleep(POLL_SECONDS)
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def play_ladder(self, game: str, most: int) -> None:
        """Play rated games, and those that hosts invite it to."""
        self._on_ladder = True
        invitations = asyncio.create_task(self._take_invitations(game))
        try:
            await self.play_on(lambda: self.client.ladder(game), most)
        finally:
            invitations.cancel()
            await asyncio.wait([invitations])

    async def _take_invitations(self, game: str) -> None:
        try:
            async with aclosing(self.client.invitations(game)) as invitations:
                async for invitation in invitations:
                    self._consider(invitation)
        except DuckhallError as error:
            log.error("It takes no invitations. %s", plain(str(error)))

    def _consider(self, invitation: Invitation) -> None:
        hosts = list(self._hosts.values())
        has_space = len(hosts) < MOST_INVITED and hosts.count(invitation.host) < MOST_FROM_ONE_HOST
        if self.wants_more and has_space and invitation.room not in self._seats:
            self._hosts[invitation.room] = invitation.host
            self._begin(invitation.room)

    @property
    def wants_more(self) -> bool:
        return self.games is None or self._finished + len(self._seats) + self._entering < self.games

    async def _queue(self, entrance: Entrance) -> None:
        """Enter a room, and wait for it to start."""
        try:
            room = await self._enter(entrance)
        except Refused as refusal:
            if refusal.code is not Code.LIMIT_REACHED:
                raise
            return await asyncio.sleep(FULL_SECONDS)
        self._begin(room.code, room)
        await asyncio.sleep(0)
        while room.view is None and room.code in self._seats:
            await asyncio.sleep(POLL_SECONDS)

    async def _enter(self, entrance: Entrance) -> Room:
        """A room counts from when it is asked for, so that two requests cannot both take the last game."""
        self._entering += 1
        try:
            return await entrance()
        finally:
            self._entering -= 1

    def _begin(self, code: str, room: Room | None = None) -> None:
        async def play() -> None:
            try:
                await self.play_in(room or await self.client.join(code))
            except DuckhallError as error:
                self._release(code)
                log.error("%s: given up. %s", code, plain(str(error)))

        if code not in self._seats:
            self._seats.add(code)
            self._tasks.add(task := asyncio.create_task(play()))
            task.add_done_callback(self._tasks.discard)

    def _release(self, code: str) -> None:
        self._seats.discard(code)
        self._hosts.pop(code, None)

    async def play_in(self, first: Room) -> None:
        """Play a room's game, and each rematch that another player asks for."""
        room: Room | None = first
        while room:
            self._seats.add(room.code)
            if invited := self._on_ladder and not room.table.rated:
                self._hosts.setdefault(room.code, room.table.host)
            try:
                log.info("%s: playing %s. %s", room.code, plain(room.table.game), plain(room.link))
                async with _leaving_when_idle(room, invited or room is not first):
                    await _started(room, stays=room is first and not (invited or room.table.quick))
                async with _leaving_when_idle(room, invited):
                    await self._play(room)
                self._finished += 1
            except TimeoutError:
                return log.info("%s: left, because nothing happened for %g s.", room.code, IDLE_SECONDS)
            finally:
                self._release(room.code)
            room = None if room.table.ladder else await self._rematch(room)

    async def _play(self, room: Room) -> None:
        if room.table.seed_chosen:
            log.warning("%s: the room's creator chose the seed, and so can know every card.", room.code)
        outcome = await Seat(room, self.entrant, self.move_seconds).play()
        result = "won" if room.you.seat in outcome.winners else "lost" if outcome.winners else "no one won"
        log.info("%s: %s.", room.code, result)
        if self.logs:
            try:
                save_log(self.logs / f"{room.code}.jsonl", await self.client.log(room.code))
            except DuckhallError as error:
                log.error("%s: the log was not saved. %s", room.code, plain(str(error)))

    async def _rematch(self, room: Room) -> Room | None:
        """The next room, if one of the other players asks for it in time."""
        with suppress(TimeoutError, Refused):
            async with asyncio.timeout(self.rematch_seconds):
                if self.wants_more and self._others(room) and not self._has_company(room):
                    room = await self._look_again(room)  # presence lags, so it may not show them yet
                while self.wants_more and not room.table.rematch and self._has_company(room):
                    if await anext(room.feed(), None) is None:
                        room = await self._look_again(room)
            if self.wants_more and room.table.rematch:
                return await self._enter(room.rematch)
        return None

    async def _look_again(self, room: Room) -> Room:
        await asyncio.sleep(LOOK_SECONDS)
        return await self.client.join(room.code)

    def _others(self, room: Room) -> set[str]:
        return {seat.player for seat in room.table.seats} - {"", self.client.player}

    def _has_company(self, room: Room) -> bool:
        return any(not room.presence or player in room.presence.players for player in self._others(room))


async def _started(room: Room, *, stays: bool) -> None:
    """Wait for the deal. Unless it `stays`, a bot that is stopped leaves, so that no one waits for it."""
    try:
        await room.started()
    except asyncio.CancelledError:
        if room.view is None and (room.table.ladder or room.table.public or not stays):
            with suppress(TimeoutError, DuckhallError):
                await asyncio.wait_for(room.leave(), 1)
        raise


@asynccontextmanager
async def _leaving_when_idle(room: Room, leaves: bool) -> AsyncIterator[None]:
    """If it `leaves`, it does so with `TimeoutError` once the room has had no update for `IDLE_SECONDS`."""

    async def put_off(limit: asyncio.Timeout) -> None:
        seq = None
        while leaves and not limit.expired():
            if seq != room.seq:
                seq = room.seq
                limit.reschedule(asyncio.get_running_loop().time() + IDLE_SECONDS)
            await asyncio.sleep(IDLE_SECONDS / 10)

    try:
        async with asyncio.timeout(None) as limit:
            watch = asyncio.create_task(put_off(limit))
            try:
                yield
            finally:
                watch.cancel()
    except TimeoutError:
        with suppress(Refused):
            await room.leave()
        raise
