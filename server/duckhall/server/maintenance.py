"""Periodic work: refreshing and evicting rooms, pinging sockets, and updating the metrics."""

import asyncio
from dataclasses import dataclass
from itertools import count
from time import monotonic

from .ops.limits import Limits
from .ops.metrics import Metrics
from .rooms.registry import Rooms
from .storage.pipeline import Pipeline, Unavailable
from .transport.connections import Connections

TICK_SECONDS = 0.25
ROUND_TICKS = 40
"""Each room and socket is visited once in this many ticks."""
RECOVERY_SECONDS = 0.5
"""Once Redis has given no trouble for this long, every room reads what lost notices would have told."""


@dataclass(frozen=True)
class Maintenance:
    rooms: Rooms
    connections: Connections
    redis: Pipeline
    limits: Limits
    metrics: Metrics

    async def run(self) -> None:
        """Run for ever. The work is spread over a round of ticks, so that none of it stalls the loop."""
        rooms, connections = list(self.rooms), list(self.connections)
        for tick in count():
            await asyncio.sleep(TICK_SECONDS)
            turn = tick % ROUND_TICKS
            if turn == 0:
                rooms, connections = list(self.rooms), list(self.connections)
                self.limits.sweep()
            if turn % 4 == 0:
                self.measure()
                self.redis.send(b"", ("PING",))  # so that an outage is seen even while no one moves
            for connection in connections[turn::ROUND_TICKS]:
                connection.keep_alive()
            for room in rooms[turn::ROUND_TICKS]:
                self.rooms.maintain(room)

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

    def measure(self) -> None:
        self.metrics.report(sockets=len(self.connections), rooms=len(self.rooms))
