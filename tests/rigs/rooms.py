"""Rooms without sockets or Redis. A test says when each command lands, so every race has one outcome."""

import asyncio
import json
from collections import Counter, defaultdict, deque
from types import SimpleNamespace

from msgspec import Raw

from duckhall.protocol import Seat, Table
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Error
from duckhall.protocol.requests import Act
from duckhall.server.ops.fairness import Scheduler
from duckhall.server.ops.limits import Limits
from duckhall.server.ops.metrics import Metrics
from duckhall.server.ops.tasks import Tasks
from duckhall.server.rooms.backlog import BacklogCache
from duckhall.server.rooms.bot_pool import BotPool
from duckhall.server.rooms.registry import Rooms
from duckhall.server.rooms.room import Move
from duckhall.server.rooms.services import Services
from duckhall.server.rooms.state import RoomState
from duckhall.server.storage.pipeline import Unavailable
from duckhall.server.storage.steps import MARK_LENGTH, PLAYER
from duckhall.server.storage.store import Store
from tests.server.tally import Add, game

CODE = "TESTRM22"
GAMES = {game.id: game}
ADA, BO = Seat("Ada", "ada"), Seat("Bo", "bo")


def dealt(now, seats=(ADA, BO), moves=0, turn_seconds=0, **options):
    """The state of a game of Tally that began at `now`."""
    state = RoomState(CODE, GAMES)
    state.open(Table(game.id, options, seats, turn_seconds, seats[0].player), "seed", now)
    for number in range(moves):
        state.move(state.match, number % 2, Add(1), PLAYER, now)
    return state


class HeldStore(Store):
    """It keeps steps in `lists`, which servers may share, and drops every command that is not about them."""

    def __init__(self, lists):
        super().__init__(SimpleNamespace(troubled_at=0.0, send=lambda *_: None))
        self.lists = lists
        self.held = deque()
        self.sent = []

    def append(self, code, index, previous, entry, lifetime, peers, then):
        def run(steps):
            if (steps[-1][:MARK_LENGTH] if steps else b"") != previous:
                return int(steps[index : index + 1] == [entry])
            steps.append(entry)
            return 1

        self._hold("append", code, run, then)

    def read(self, code, index, then):
        self._hold("read" if index else "read all", code, lambda steps: steps[index:], then)

    def seal(self, code, sealed):
        self.lists[code][:] = [sealed]

    def announce(self, code, who, changed, then):
        asyncio.get_running_loop().call_soon(then, [0, []])

    def note_absent(self, code, players, then):
        then([0] * len(players))

    def note_unsettled(self, code, then):
        then(1)

    def _hold(self, name, code, run, then):
        self.sent.append(name)
        self.held.append((lambda: run(self.lists[code]), then))

    def deliver(self, lands=True, answers=True):
        run, then = self.held.popleft()
        reply = run() if lands else None
        then(reply if lands and answers else Unavailable(TimeoutError()))


class Client:
    def __init__(self, player="", address="192.0.2.1"):
        self.player, self.address = player, address
        self.words = self.closed = self.congested = False
        self.unanswered = 0
        self.heard = []
        self.writes = Counter()

    def write(self, payload):
        self.writes["now"] += 1
        self.heard.append(json.loads(payload))

    def write_later(self, payload):
        self.writes["later"] += 1
        self.heard.append(json.loads(payload))

    def write_all(self, payloads):
        self.heard += map(json.loads, payloads)

    def send(self, message):
        self.write(encode(message))

    def refuse(self, id, refusal):
        self.send(Error(refusal.code, refusal.message, id))

    async def drained(self):
        while self.congested:
            await asyncio.sleep(0.01)

    def unfollow(self, code):
        pass

    @property
    def updates(self):
        return [message for message in self.heard if message["type"] == "update"]

    @property
    def seqs(self):
        return [update["seq"] for update in self.updates]

    @property
    def answers(self):
        """How each act ended, in order: "ok", or the code of its refusal."""
        return [one.get("code", "ok") for one in self.heard if "act" in (one.get("id"), one.get("ack"))]


class Server:
    """The rooms layer of one server, holding the room `CODE`."""

    def __init__(self, state=None, lists=None):
        self.store = HeldStore(defaultdict(list) if lists is None else lists)
        if state:
            self.store.lists[CODE.encode()] += state.entries
        self.scheduler, self.bots, self.tasks = Scheduler(), BotPool(), Tasks()
        self.rooms = Rooms(
            Services(
                games=GAMES,
                store=self.store,
                bots=self.bots,
                backlogs=BacklogCache(),
                scheduler=self.scheduler,
                limits=Limits(enforced=True),
                tasks=self.tasks,
                metrics=Metrics(),
                quick_seconds=8,
                settle=lambda state: None,
            )
        )

    @property
    def room(self):
        return self.rooms.get(CODE)

    @property
    def stored(self):
        return self.store.lists[CODE.encode()]

    def peer(self):
        return Server(lists=self.store.lists)

    async def settle(self, until=lambda: True):
        """Let every command land, and all queued work run."""
        async with asyncio.timeout(40):
            await asyncio.sleep(0)
            while self.store.held or self.scheduler.queue or not self.room.commits.idle or not until():
                if self.store.held:
                    self.store.deliver()
                await asyncio.sleep(0 if self.store.held else 0.001)

    async def enter(self, player="", after=None, **client):
        """A player joins, or with no player, a spectator watches."""
        room, client = self.room, Client(player, **client)
        room.commits.catch_up()
        await self.settle()
        await room.commits.read(lambda _: room.admit(client, "enter", bool(player), after))
        return client

    def act(self, client, prompt, amount=1):
        self.room.commits.submit(Move(client, Act("act", CODE, prompt, Raw(encode(Add(amount))))))
