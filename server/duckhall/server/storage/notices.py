"""The subscriber to this server's channels, on which servers say that a room or an account has changed."""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from redis.exceptions import RedisError

from .connection import Connection
from .node import Address
from .pipeline import script
from .store import EVERY_SERVER, Store

CHECK_SECONDS = 2
RETRY_SECONDS = 0.2

# The channel is passed as a key, so that this runs on a node that really is in the cluster.
# A node that was removed would still answer a PING, but hears no notices.
_ECHO = script("redis.call('PUBLISH', KEYS[1], '')")


async def listen(store: Store, on_notice: Callable[[bytes, bytes], None], on_gap: Callable[[], None]) -> None:
    """Run for ever. `on_gap` is called whenever notices may have been missed and now flow again."""
    while True:
        address = store.redis.home
        with suppress(RedisError, OSError):
            await _Subscription(store, on_notice, on_gap).run(address)
        store.redis.avoid(address)
        await asyncio.sleep(RETRY_SECONDS)


class _Subscription:
    def __init__(
        self, store: Store, on_notice: Callable[[bytes, bytes], None], on_gap: Callable[[], None]
    ) -> None:
        self._store = store
        self._on_notice = on_notice
        self._on_gap = on_gap
        self._heard = False
        self._lost = asyncio.Event()

    async def run(self, address: Address) -> None:
        """Listen until the connection is lost, or fails to hear a message that this server sends itself."""
        redis, channel = self._store.redis, self._store.channel
        connection = await Connection.open(redis.connection(address), self._receive, self._lose)
        with closing(connection):
            connection.write([(b"SUBSCRIBE", EVERY_SERVER, channel)])
            while await self._lasts() and self._heard:
                self._heard = False
                redis.send(channel, (b"EVALSHA", _ECHO, b"1", channel))

    async def _lasts(self) -> bool:
        """Wait until the next check, and say whether the connection is still open."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._lost.wait(), CHECK_SECONDS)
        return not self._lost.is_set()

    def _receive(self, replies: list[Any]) -> None:
        self._heard = True
        for reply in replies:
            match reply:
                case [b"message", _, notice]:
                    if notice:
                        self._on_notice(notice[:1], notice[1:])
                case [b"subscribe", channel, _]:
                    if channel == self._store.channel:
                        self._on_gap()
                case _:
                    self._lost.set()

    def _lose(self, error: Exception) -> None:
        self._lost.set()
