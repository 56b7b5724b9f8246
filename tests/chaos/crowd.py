"""Real clients, which play game after game and note all that they ask and are told."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, cycle
from random import Random
from time import monotonic

from duckhall.client import connect
from duckhall.protocol import Played, Update
from duckhall.protocol.codec import encode
from duckhall.protocol.requests import Entrance
from tests.rigs.games import GAMES
from tests.rigs.waiting import PATIENCE, until

HEARTBEAT = 1.5
SHORT_CLOCK = 1


def digest(update):
    return hash(encode((update.mark, update.events, update.view, update.you, update.outcome)))


@dataclass
class Testimony:
    """What one client knows of one room."""

    seat: int | None = None
    told: list = field(default_factory=list)
    """The `seq` and digest of each update, as they came, before the client could drop any."""
    asked: set = field(default_factory=set)
    """Each prompt that it answered, with the move."""
    acknowledged: set = field(default_factory=set)
    resumed: set = field(default_factory=set)
    """Each `seq` after which it asked to be told again."""


class Party:
    """Two players and a bot. Some parties have a spectator, and some a short clock and slow players."""

    def __init__(self, number, seed, think):
        self.game = list(GAMES)[number % len(GAMES)]
        self.size = 3 if number % 5 == 2 else 2
        self.dawdles = number % 9 == 8
        self.testimonies = defaultdict(lambda: [Testimony() for _ in self.clients])
        self.clients = []
        self.hurry = asyncio.Event()
        self.last_game = False
        self.moves = 0
        self._think = think
        self._random = Random(f"{seed} {number}")
        self._places = [(0, 0)] * self.size
        """How far each client has been told: the number of the game, and the `seq`."""
        self._latest_act = (0, (0, 0))

    def seat(self, client):
        index, heard, send = len(self.clients), client.heard, client.connection._send

        def note(message):
            if isinstance(message, Update):
                testimony = self.testimonies[message.room][index]
                testimony.told.append((message.seq, digest(message)))
                testimony.seat = message.you and message.you["seat"]
                self._places[index] = len(self.testimonies), message.seq
                self.moves += index == 0 and message.table is None
            heard(message)

        async def note_request(socket, request):
            if isinstance(request, Entrance):
                self.testimonies[request.room][index].resumed.add(request.after)
            await send(socket, request)

        client.heard, client.connection._send = note, note_request
        self.clients.append(client)

    async def play(self):
        host, guest, *spectators = self.clients
        for number in count():
            if number and self.last_game:
                return
            clock = SHORT_CLOCK if self.dawdles else 60
            room = await host.create(self.game, seats=3, bots=["random"], turn_seconds=clock)
            rooms = [room, *[await one.watch(room.code, after=0) for one in spectators]]
            rooms.insert(1, await guest.join(room.code))
            await asyncio.gather(*map(self._follow, count(), rooms))

    async def _follow(self, index, room):
        testimony = self.testimonies[room.code][index]
        async for update in room:
            if update.prompt:
                await self._ponder()
                action = self._random.choice(update.prompt.actions)
                testimony.asked.add(move := (update.prompt.id, Played(update.you.seat, action)))
                sent = monotonic()
                if await room.act(action):
                    testimony.acknowledged.add(move)
                    self._latest_act = sent, (len(self.testimonies), update.seq + 1)

    async def _ponder(self):
        late = self.dawdles and self._random.random() < 0.2
        with suppress(TimeoutError):
            async with asyncio.timeout(
                self._random.uniform(0.5, 1.5) * (SHORT_CLOCK if late else self._think)
            ):
                await self.hurry.wait()

    def stir(self):
        """Stop pausing for thought, until the condition that this returns has been seen to hold."""
        since, goal = monotonic(), None
        self.hurry.set()

        def moved():
            nonlocal goal
            if not goal and self._latest_act[0] > since:
                goal = self._latest_act[1]
                self.hurry.clear()
            return goal and min(self._places) >= goal

        return moved


class Crowd:
    def __init__(self, parties, playing):
        self.parties = parties
        self._playing = playing

    @property
    def testimonies(self):
        return {code: room for party in self.parties for code, room in party.testimonies.items()}

    @property
    def moves(self):
        return sum(party.moves for party in self.parties)

    @property
    def rooms(self):
        """The codes of the games in play."""
        return [next(reversed(party.testimonies)) for party in self.parties]

    async def moves_on(self, patience=PATIENCE):
        """The seconds until every party has sent a new move, and all its clients are told of it."""
        began = monotonic()
        waiting = [party.stir() for party in self.parties if not party.dawdles]

        def all_moved():
            if self._playing.done():
                self._playing.result()
            waiting[:] = [moved for moved in waiting if not moved()]
            return not waiting

        await until(all_moved, patience)
        return monotonic() - began

    async def finish(self, patience=3 * PATIENCE):
        for party in self.parties:
            party.last_game = True
            party.hurry.set()
        await asyncio.wait_for(self._playing, patience)


@asynccontextmanager
async def crowd_at(*urls, rooms=4, seed=0, think=0.1):
    """Parties in play. Clients take these addresses in turn."""
    parties, addresses = [Party(number, seed, think) for number in range(rooms)], cycle(urls)
    async with AsyncExitStack() as stack:
        for party in parties:
            for _ in range(party.size):
                party.seat(await stack.enter_async_context(connect(next(addresses), heartbeat=HEARTBEAT)))
        tasks = [asyncio.create_task(party.play()) for party in parties]
        playing = asyncio.gather(*tasks)
        try:
            crowd = Crowd(parties, playing)
            await crowd.moves_on(10 * PATIENCE if rooms > 50 else PATIENCE)
            yield crowd
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(playing, *tasks, return_exceptions=True)
