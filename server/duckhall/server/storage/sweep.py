"""Going through the stored keys, and dropping index entries whose rooms are gone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from .pipeline import Damaged, Pipeline
from .steps import now_ms
from .store import PLAYER, ROOM, SETTLE_SECONDS

SCAN_BATCH = 500
PAUSE_SECONDS = 0.05


async def scan(redis: Pipeline, prefix: bytes, *filters: str) -> AsyncIterator[list[bytes]]:
    """The keys with this prefix on every primary, in batches. A key may come twice."""
    for primary in await redis.survey():
        connection, cursor = redis.connection(primary), None
        try:
            while cursor != b"0":
                await connection.send_command(
                    "SCAN", cursor or 0, "MATCH", prefix + b"*", "COUNT", SCAN_BATCH, *filters
                )
                cursor, keys = await asyncio.wait_for(connection.read_response(), 10)
                yield keys
        finally:
            await connection.disconnect(nowait=True)


async def tidy_index(redis: Pipeline, key: bytes) -> None:
    """Drop the rooms that no longer exist from a player's index. Redis deletes the key with its last."""
    with suppress(Damaged):
        for code in await redis.call(key, b"ZRANGEBYSCORE", key, 0, now_ms() - SETTLE_SECONDS * 1000):
            if not await redis.call(ROOM + code, b"EXISTS", ROOM + code):
                await redis.call(key, b"ZREM", key, code)


async def tidy_indexes(redis: Pipeline) -> None:
    """Tidy every player's index, slowly enough to go unnoticed beside play."""
    async for keys in scan(redis, PLAYER, "TYPE", "zset"):
        for key in keys:
            await tidy_index(redis, key)
            await asyncio.sleep(PAUSE_SECONDS / 10)
        await asyncio.sleep(PAUSE_SECONDS)
