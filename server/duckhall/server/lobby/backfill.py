"""Settles the games that servers of release 0.1 finished, since those note nothing as unsettled.

One server at a time scans the stored rooms. The scan is repeated while such a server is running, once more
after the last has gone, and after any long spell in which no server was watching for them.
"""

import asyncio
from contextlib import suppress
from time import monotonic

import structlog
from redis.exceptions import RedisError

from ..storage.backfill import BackfillStore
from ..storage.pipeline import Damaged, Unavailable
from ..storage.results import Result, look_up
from ..storage.store import ROOM, Store
from ..storage.sweep import scan
from .settlement import Settlement

CHECK_SECONDS = 5
FEW_ROOMS = 500
"""With fewer than this, a scan costs so little that each start makes one."""
CHUNK = 10
REST = 4
"""The scan rests for this many times as long as it has worked."""

log = structlog.get_logger()


class Backfill:
    def __init__(self, store: Store, settlement: Settlement) -> None:
        self._redis = store.redis
        self._store = BackfillStore(store)
        self._settlement = settlement
        self._starting = True

    async def run(self) -> None:
        """Run for ever."""
        while True:
            with suppress(Unavailable, RedisError, OSError):
                await self.check()
            await asyncio.sleep(CHECK_SECONDS)

    async def check(self) -> None:
        """Scan, if that is needed and no other server is about it."""
        if not await self._store.take_lease():
            return
        if older := await self._store.older_server_running():
            await self._store.forget_scan()
        rooms = await self._store.last_scan()
        if rooms is None or (self._starting and rooms < FEW_ROOMS):
            await self._store.forget_scan()
            if (rooms := await self._scan()) is not None and not older:
                await self._store.note_scan(rooms)
        self._starting = False

    def close(self) -> None:
        self._store.drop_lease()

    async def _scan(self) -> int | None:
        """How many rooms there are, or None if another server took over."""
        rooms = 0
        async for keys in scan(self._redis, ROOM):
            rooms += len(keys)
            for start in range(0, max(len(keys), 1), CHUNK):
                began = monotonic()
                if not await self._store.take_lease():
                    return None
                await asyncio.gather(*map(self._settle, keys[start : start + CHUNK]))
                await asyncio.sleep(min(REST * (monotonic() - began), CHECK_SECONDS))
        log.debug("rooms_scanned", rooms=rooms)
        return rooms

    async def _settle(self, key: bytes) -> None:
        with suppress(Damaged):
            found = await look_up(self._redis, key.removeprefix(ROOM).decode(errors="replace"))
            if isinstance(found, Result):
                await self._settlement.settle(found)
