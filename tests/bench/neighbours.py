"""What a heavy client does to ordinary rooms, under the default limits."""

import asyncio
import os
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from statistics import median
from subprocess import PIPE
from time import perf_counter

import psutil

from tests.rigs.redis import free_port

from . import report
from .heavy import CLIENTS, WATCHERS, Player
from .processes import LOAD_CORE, Failed, family, listening, running
from .servers import duckhall, redis

ROOMS = 50
MOVE_SECONDS = 0.5
HEAVY = [sys.executable, "-m", "tests.bench.heavy"]


class Table:
    """One person against a bot, who makes a new room whenever a game ends."""

    def __init__(self, player, bot):
        self.room = None
        self.acks = []
        """The seconds from each act to its answer."""
        self.replies = []
        """The seconds from each answer to the next prompt, which is the bot's move."""
        self._player = player
        self._bot = bot
        self._updates = asyncio.Queue()
        player.on_update = self._updates.put_nowait

    async def play(self, pause, offset):
        await asyncio.sleep(offset)
        while True:
            table = {"game": "sitting-ducks", "seats": 2, "bots": [self._bot], "turn_seconds": 0, "seed": "1"}
            self.room, acked = (await self._player.ask("create", **table))["room"], None
            while "outcome" not in (update := await self._updates.get()):
                if prompt := update.get("prompt"):
                    if acked:
                        self.replies.append(perf_counter() - acked)
                    await asyncio.sleep(pause)
                    began = perf_counter()
                    await self._player.ask(
                        "act", room=self.room, prompt=prompt["id"], action=prompt["actions"][-1]
                    )
                    self.acks.append((acked := perf_counter()) - began)


@contextmanager
def serving(far=False):
    with ExitStack() as stack:
        store = stack.enter_context(redis())
        if far:
            port = free_port()
            stack.enter_context(
                listening([*HEAVY, "delay", port, store.url.rpartition(":")[2]], port, LOAD_CORE)
            )
            store = replace(store, url=f"redis://127.0.0.1:{port}")
        yield stack.enter_context(duckhall().serve(store))


@contextmanager
def heavy_client(name, server, room):
    """It shares a core with the clients that take the times, so it is made to give way to them."""
    with running([*HEAVY, name, server.port, room], stdout=PIPE) as process:
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        yield process


async def next_line(process):
    if not await asyncio.wait_for(asyncio.to_thread(process.stdout.readline), 120):
        raise Failed("the heavy client stopped")


def memory(server):
    """Resident bytes of the server and its children, some of which come and go."""
    total = 0
    for member in family(server.process):
        with suppress(psutil.Error):
            total += member.memory_info().rss
    return total


async def beside(name, server, seconds):
    players = [await Player.connect(server.port, f"198.51.100.{number}") for number in range(ROOMS + 1)]
    *tables, searcher = [Table(one, "search" if one is players[-1] else "random") for one in players]
    playing = [
        asyncio.create_task(one.play(MOVE_SECONDS, at / ROOMS * MOVE_SECONDS))
        for at, one in enumerate(tables)
    ]
    playing.append(asyncio.create_task(searcher.play(MOVE_SECONDS / 5, 0)))

    async def sample():
        for table in (*tables, searcher):
            table.acks, table.replies = [], []
        most = 0
        for _ in range(2 * seconds):
            await asyncio.sleep(0.5)
            most = max(most, await asyncio.to_thread(memory, server))
        if not all(table.acks for table in tables) or not searcher.replies:
            raise Failed("a room made no move")
        acks = [ack for table in tables for ack in table.acks]
        return [1000 * median(times) for times in (acks, tables[0].acks, searcher.replies)], most

    try:
        while len(searcher.replies) < 3 or not all(table.room for table in tables):
            await asyncio.sleep(0.1)
        quiet, before = await sample()
        with heavy_client(name, server, tables[0].room) as process:
            await next_line(process)
            loud, after = await sample()
            if process.poll() is not None:
                raise Failed("the heavy client stopped")
    finally:
        for task in playing:
            task.cancel()
    pairs = [f"{report.figure(then)} → {report.figure(now)}" for then, now in zip(quiet, loud, strict=True)]
    return [*pairs, f"{(after - before) / 2**20:.0f}"]


def neighbours(settings):
    rows = []
    for name, client in CLIENTS.items():
        report.progress(f"neighbours: {name}")
        try:
            with serving(far=name == "wrong_acts") as server:
                rows.append([client.__doc__, *asyncio.run(beside(name, server, settings.seconds))])
        except Exception as error:
            rows.append([client.__doc__, report.failure(error)])
    head = [
        "Heavy client",
        "Median move, ms",
        "In the first room, ms",
        "`search` bot's move, ms",
        "Growth, MiB",
    ]
    return report.table(head, rows)


def late_watchers(settings):
    async def measure(server):
        probe, waits = await Player.connect(server.port, "198.51.100.1"), []
        with heavy_client("backlogs_once", server, "") as process:
            await next_line(process)
            before, began = memory(server), perf_counter()
            caught_up = asyncio.create_task(next_line(process))
            while not caught_up.done():
                await asyncio.sleep(0.002)
                sent = perf_counter()
                await probe.ask("ping")
                waits.append(perf_counter() - sent)
            await caught_up
            return perf_counter() - began, max(waits) * 1000, (memory(server) - before) / 2**20

    with serving() as server:
        seconds, wait, growth = map(report.figure, asyncio.run(measure(server)))
    yield (
        f"{WATCHERS} watchers catch up on a 500-step Duckgeon game",
        f"{seconds} s, and {growth} MiB. Another's ping waits {wait} ms at most",
    )
