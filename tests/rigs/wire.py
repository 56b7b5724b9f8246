"""A bare websocket that speaks JSON, to test the server with none of the client's help."""

import asyncio
import json
from contextlib import AsyncExitStack
from functools import cache
from itertools import count
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from websockets.asyncio.client import connect

from tests.rigs.waiting import PATIENCE


@cache
def _opener():
    return build_opener(ProxyHandler({}))


def fetch(url, body=None):
    """The status and the text. With a body it is a POST."""
    try:
        reply = _opener().open(url, body, timeout=PATIENCE)
    except HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.read().decode()


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.sent = []
        self.heard = []
        self._ids = count(1)

    def of_type(self, kind):
        return [message for message in self.heard if message["type"] == kind]

    @property
    def updates(self):
        return self.of_type("update")

    @property
    def last(self):
        return self.updates[-1]

    async def read(self):
        async with asyncio.timeout(PATIENCE):
            self.heard.append(json.loads(await self.socket.recv()))
        return self.heard[-1]

    async def expect(self, kind, test=lambda message: True, since=0):
        """The first such message, whether it has come already or is still to come."""
        for index in count(since):
            message = self.heard[index] if index < len(self.heard) else await self.read()
            if message["type"] == kind and test(message):
                return message

    async def reach(self, seq):
        return await self.expect("update", lambda update: update["seq"] == seq)

    async def send(self, kind, **fields):
        id = str(next(self._ids))
        await self._write({"type": kind, "id": id, **fields})
        return id

    async def _write(self, request):
        self.sent.append(request)
        await self.socket.send(json.dumps(request))

    async def answer(self, id):
        while id not in ((message := await self.read()).get("id"), message.get("ack")):
            pass
        return message

    async def ask(self, kind, **fields):
        return await self.answer(await self.send(kind, **fields))

    async def refusal(self, kind, **fields):
        return (await self.ask(kind, **fields)).get("code")

    async def hello(self, **fields):
        await self._write({"type": "hello", "protocol": 1, **fields})
        answer = await self.read()
        self.player, self.token = answer.get("player"), answer.get("token")
        return answer

    async def enter(self, kind, **fields):
        answer = await self.ask(kind, **fields)
        assert answer["type"] == "ok", answer
        self.room = answer["room"]
        if fields.get("after") != answer["seq"] or answer.get("reset"):
            wanted = (self.room, answer["seq"])
            await self.expect("update", lambda new: (new["room"], new["seq"]) == wanted, len(self.heard))
        return answer

    async def create(self, game="sitting-ducks", **fields):
        return (await self.enter("create", game=game, **{"turn_seconds": 0, **fields}))["room"]

    def move(self, index=0, update=None):
        """The fields of an act that answers the prompt of an update, by default the latest."""
        prompt = (update or self.last)["prompt"]
        return {"room": self.room, "prompt": prompt["id"], "action": prompt["actions"][index]}

    async def my_turn(self):
        """Read until this socket is prompted, or the game is over. True if prompted."""
        while not ("prompt" in self.last or "outcome" in self.last):
            await self.read()
        return "prompt" in self.last

    async def finish(self):
        while await self.my_turn():
            assert "ack" in await self.ask("act", **self.move())


class Wires(AsyncExitStack):
    """Opens wires, and closes them all at the end."""

    async def bare(self, server, **options):
        url = f"ws://127.0.0.1:{server.port}/ws"
        options = {"proxy": None, "ping_interval": None, "close_timeout": 0.2, "max_queue": None, **options}
        return Wire(await self.enter_async_context(connect(url, **options)))

    async def __call__(self, server, **hello):
        wire = await self.bare(server)
        assert (await wire.hello(**hello))["type"] == "welcome"
        return wire

    async def table(self, *servers, **fields):
        """A started game with one player on each of these servers. The one who must decide comes first."""
        players = [await self(server, name=f"Seat {seat}") for seat, server in enumerate(servers)]
        room = await players[0].create(seats=len(servers), **fields)
        for player in players[1:]:
            await player.enter("join", room=room)
        for player in players:
            await player.reach(len(servers))
        first = players[0].last["waiting"]["seat"]
        return players[first:] + players[:first]


async def step(players, index=0):
    """Whoever is prompted moves, and everyone hears of it. It returns the act."""
    mover = next(player for player in players if "prompt" in player.last)
    act = mover.move(index)
    seq = (await mover.ask("act", **act))["seq"]
    for player in players:
        await player.reach(seq)
    return act
