"""Periodic work: refreshing and evicting rooms, pinging sockets, and updating the metrics."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from time import monotonic

from redis.exceptions import RedisError

from .ops.metrics import Metrics
from .rooms.registry import Rooms
from .storage.pipeline import Pipeline, Unavailable
from .storage.sweep import tidy_indexes
from .transport.connections import Connections

TICK_SECONDS = 0.25
ROUND_TICKS = 40
"""Each room and socket is visited once in this many ticks."""
RECOVERY_SECONDS = 0.5
"""Once Redis has given no trouble for this long, every room reads what lost notices would have told."""
TIDY_SECONDS = 600


@dataclass(frozen=True)
class Maintenance:
    rooms: Rooms
    connections: Connections
    redis: Pipeline
    metrics: Metrics
    sweeps: Sequence[Callable[[], None]]
    """Each is called once a round, to drop what has expired."""
    queues: Mapping[str, Callable[[], int]]
    """The depth of each queue, by its name in the metrics."""

    async def run(self) -> None:
        """Run for ever. The work is spread over a round of ticks, so that none of it stalls the loop."""
        rooms, connections = list(self.rooms), list(self.connections)
        for tick in count():
            due = monotonic() + TICK_SECONDS
            await asyncio.sleep(TICK_SECONDS)
            self.metrics.loop_lag.observe(max(monotonic() - due, 0))
            turn = tick % ROUND_TICKS
            if turn == 0:
                rooms, connections = list(self.rooms), list(self.connections)
                for sweep in self.sweeps:
                    sweep()
            if turn % 4 == 0:
                self.measure()
                self.redis.send(b"", ("PING",))  # so that an outage is seen even while no one moves
            for connection in connections[turn::ROUND_TICKS]:
                connection.keep_alive()
            for room in rooms[turn::ROUND_TICKS]:
                self.rooms.maintain(room, monotonic())
            self.rooms.evict_finished(monotonic())

    async def recover(self) -> None:
        """Run for ever, refreshing every room after each spell of trouble with Redis."""
        seen, refresh_at = self.redis.troubled_at, None
        while True:
            await asyncio.sleep(TICK_SECONDS)
            if self.redis.troubled_at != seen:
                seen, refresh_at = self.redis.troubled_at, monotonic() + RECOVERY_SECONDS
            elif refresh_at and refresh_at <= monotonic():
                refresh_at = None
                self.rooms.refresh_all()

    async def survey(self) -> None:
        """Learn the nodes of a Redis cluster, as soon as one answers."""
        while True:
            try:
                await self.redis.survey()
                return
            except Unavailable:
                await asyncio.sleep(1)

    async def tidy(self) -> None:
        """Run for ever, clearing the indexes of players who never came back after their lobbies expired."""
        while True:
            with suppress(Unavailable, RedisError, OSError):
                await tidy_indexes(self.redis)
            await asyncio.sleep(TIDY_SECONDS)

    def measure(self) -> None:
        depths = {name: depth() for name, depth in self.queues.items()}
        self.metrics.report(len(self.connections), len(self.rooms), depths)
