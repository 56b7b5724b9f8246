"""Heavy clients, for `neighbours`. Each runs in a process of its own, from one address, until it is killed.

python -m tests.bench.heavy NAME PORT ROOM
"""

import asyncio
import json
import sys
from contextlib import suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.logs.edits import edited
from tests.logs.golden import play

ADDRESS = "203.0.113.1"
WATCHERS = 250


class Player:
    """A socket that reads everything, and keeps only the answers that are waited for."""

    def __init__(self, socket):
        self.socket = socket
        self.on_update = None
        self._ids = count()
        self._waiting = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, port, address=ADDRESS):
        headers = {"X-Forwarded-For": address}
        url = f"ws://127.0.0.1:{port}/ws"
        socket = await connect(
            url, additional_headers=headers, proxy=None, ping_interval=None, compression=None
        )
        await socket.send('{"type":"hello","protocol":1}')
        await socket.recv()
        return cls(socket)

    async def send(self, kind, id="-", **fields):
        await self.socket.send(json.dumps({"type": kind, "id": id, **fields}))

    async def ask(self, kind, **fields):
        id = str(next(self._ids))
        answer = self._waiting[id] = asyncio.get_running_loop().create_future()
        await self.send(kind, id, **fields)
        return await answer

    async def _read(self):
        with suppress(WebSocketException):
            async for text in self.socket:
                if self._waiting or self.on_update:
                    message = json.loads(text)
                    if self.on_update and message["type"] == "update":
                        self.on_update(message)
                    answer = self._waiting.pop(message.get("id") or message.get("ack"), None)
                    if answer and not answer.done():
                        answer.set_result(message)


def ready():
    print("ready", flush=True)


async def watchers(port, room, number):
    crowd = [await Player.connect(port) for _ in range(number)]
    for one in crowd:
        await one.ask("watch", room=room)
    return crowd


async def wrong_acts(port, room):
    """A spectator sends acts for an unknown prompt, with Redis 3 ms away"""
    [spectator] = await watchers(port, room, 1)
    ready()
    while True:
        for _ in range(100):
            await spectator.send("act", room=room, prompt=10**6, action={"type": "quack"})
        await spectator.ask("ping")


async def keep_rooms(port, **table):
    """Keep 95 rooms going, answering every prompt at once if the room has no clock."""
    player, todo = await Player.connect(port), asyncio.Queue()
    player.on_update = lambda update: (
        todo.put_nowait(update) if {"prompt", "outcome"} & update.keys() else None
    )
    for _ in range(95):
        await player.ask("create", game="sitting-ducks", seats=6, **table)
    ready()
    while update := await todo.get():
        if "outcome" in update:
            await player.send("create", game="sitting-ducks", seats=6, **table)
        elif not table["turn_seconds"]:
            prompt = update["prompt"]
            await player.send("act", room=update["room"], prompt=prompt["id"], action=prompt["actions"][0])


async def search_bots(port, room):
    """One player has 95 rooms of `search` bots"""
    await keep_rooms(port, bots=["search"] * 5, turn_seconds=0)


async def self_play(port, room):
    """95 rooms with a clock of 1 ms play themselves"""
    await keep_rooms(port, bots=["greedy"] * 5, turn_seconds=0.001)


async def come_and_go(port, room):
    """Strangers join and leave a public lobby"""
    host, *strangers = [await Player.connect(port) for _ in range(11)]
    lobby = (await host.ask("create", game="sitting-ducks", seats=3, public=True))["room"]
    ready()
    while True:
        for stranger in strangers:
            await stranger.ask("join", room=lobby)
            await stranger.ask("leave", room=lobby)


async def chat(port, room):
    """100 identities chat in one of the rooms"""
    crowd = await watchers(port, room, 100)
    ready()
    while True:
        for one in crowd * 10:
            await one.send("chat", room=room, text="🦆" * 500)
        await asyncio.sleep(1)


async def long_game(port, steps=500):
    """The code of a game that has at least this many steps."""
    player, updates = await Player.connect(port, "203.0.113.2"), asyncio.Queue()
    player.on_update = updates.put_nowait
    table = {"game": "duckgeon", "options": {"quest": "long-waddle"}, "bots": ["greedy"] * 5}
    for seed in range(30):
        await player.ask("create", **table, turn_seconds=0, seed=str(seed))
        while "outcome" not in (update := await updates.get()):
            if prompt := update.get("prompt"):
                if update["seq"] >= steps:
                    return update["room"], update["seq"]
                await player.send(
                    "act", room=update["room"], prompt=prompt["id"], action=prompt["actions"][-1]
                )
    raise RuntimeError("no game was long enough")


async def catch_up(crowd, room, seq):
    async def watch(one):
        await one.socket.send(json.dumps({"type": "watch", "id": "-", "room": room, "after": 0}))
        while b'"seq":%d,"mark"' % seq not in (text := await one.socket.recv(decode=False))[:80]:
            if text.startswith(b'{"type":"error"'):
                assert b"rate_limited" in text, text
                return

    await asyncio.gather(*map(watch, crowd))


async def late_crowd(port):
    room, seq = await long_game(port)
    crowd = [await Player.connect(port) for _ in range(WATCHERS)]
    for one in crowd:
        one._reader.cancel()
    await asyncio.sleep(0)
    return crowd, room, seq


async def backlogs(port, room):
    """250 watchers ask for a 500-step game from its start"""
    late = await late_crowd(port)
    ready()
    while True:
        await catch_up(*late)
        await asyncio.sleep(1)


async def backlogs_once(port, room):
    late = await late_crowd(port)
    ready()
    await catch_up(*late)
    ready()


async def post(port, body, size):
    _, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"POST /replay HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: {ADDRESS}\r\nContent-Length: {size}\r\n\r\n"
    writer.write(head.encode() + body)
    return writer


async def hold(writers):
    ready()
    await asyncio.Future()


async def unread_replies(port, room):
    """Ten large logs are posted to `/replay`, and no reply is read"""

    def inflate(header, steps):
        next(one for one in steps[1]["events"] if one["type"] == "entered")["room"]["title"] = "x" * 2**19
        steps += [
            {"step": number, "events": [{"type": "round_began", "round": 1}]} for number in range(2, 86)
        ]

    log = edited(play("duckgeon", 1, "opening", limit=2), inflate)
    await hold([await post(port, log, len(log)) for _ in range(10)])


async def stalled_uploads(port, room):
    """16 uploads to `/replay` stall after 15 MiB each"""
    await hold([await post(port, bytes(15 * 2**20), 16 * 2**20) for _ in range(16)])


async def idle_connections(port, room):
    """5,000 TCP connections send half a request"""
    writers = []
    ready()
    for _ in range(5000):
        writers.append((await asyncio.open_connection("127.0.0.1", port))[1])
        writers[-1].write(b"GET / HTTP/1.1\r\nHo")
    await asyncio.Future()


CLIENTS = {
    client.__name__: client
    for client in (
        wrong_acts,
        search_bots,
        self_play,
        come_and_go,
        chat,
        backlogs,
        unread_replies,
        stalled_uploads,
        idle_connections,
    )
}


async def delay(port, redis_port):
    """Not a client: a relay to Redis that holds each request for 3 ms."""

    async def pump(reader, writer, seconds):
        while data := await reader.read(65536):
            asyncio.get_running_loop().call_later(seconds, writer.write, data)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(redis_port))
        await asyncio.gather(pump(reader, far_writer, 0.003), pump(far_reader, writer, 0))

    await (await asyncio.start_server(relay, "127.0.0.1", port)).serve_forever()


if __name__ == "__main__":
    name, port, room = sys.argv[1:]
    asyncio.run({**CLIENTS, "backlogs_once": backlogs_once, "delay": delay}[name](int(port), room))
