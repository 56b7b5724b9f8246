"""This server's channel, on which other servers hint that a room has changed."""

import asyncio
from collections.abc import Callable

from redis.exceptions import RedisError

from .store import Store

QUIET_SECONDS = 2


async def listen(store: Store, on_notice: Callable[[bytes, str], None], on_gap: Callable[[], None]) -> None:
    """Run for ever. `on_gap` is called whenever notices may have been missed and now flow again."""
    while True:
        connection = store.redis.connection()
        try:
            async with asyncio.timeout(QUIET_SECONDS):
                await connection.send_command("SUBSCRIBE", store.channel)
                await connection.read_response()
            on_gap()
            pinged = False
            while (reply := await connection.read_response(timeout=QUIET_SECONDS)) or not pinged:
                pinged = not reply
                if pinged:
                    await connection.send_command("PING")
                elif reply[0] == b"message":
                    on_notice(reply[2][:1], reply[2][1:].decode())
        except RedisError, OSError:
            await asyncio.sleep(0.2)
        finally:
            await connection.disconnect(nowait=True)
