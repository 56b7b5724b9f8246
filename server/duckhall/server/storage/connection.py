"""A connection to Redis that hands its replies to a callback, with no task or await for each.

redis-py connects, with TLS and the login. This then takes the socket over, and parses with hiredis.
"""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any, Self

from hiredis import Reader, pack_command
from redis._parsers import BaseParser
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError, InvalidResponse

TIMEOUT_SECONDS = 2

type Word = bytes | str | int


class Connection(asyncio.Protocol):
    """An error reply arrives as redis-py's exception for it. Neither callback is called after `close`."""

    def __init__(
        self,
        writer: asyncio.StreamWriter,
        on_replies: Callable[[list[Any]], None],
        on_lost: Callable[[Exception], None],
    ) -> None:
        self._writer = writer  # it would close the transport if it were freed
        self._transport = writer.transport
        self._on_replies = on_replies
        self._on_lost = on_lost
        self._reader = Reader(protocolError=InvalidResponse, replyError=BaseParser.parse_error)
        self._closed = False
        self._transport.set_protocol(self)

    @classmethod
    async def open(
        cls,
        login: AbstractConnection,
        on_replies: Callable[[list[Any]], None],
        on_lost: Callable[[Exception], None],
    ) -> Self:
        """Connect as `login` says. It raises `RedisError` or `OSError`."""
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await login.connect()  # type: ignore[no-untyped-call]
        writer, login._writer = login._writer, None
        if writer is None or writer.is_closing():
            raise ConnectionError("Redis closed the connection.")
        return cls(writer, on_replies, on_lost)

    def write(self, commands: Iterable[tuple[Word, ...]]) -> None:
        if not self._transport.is_closing():  # otherwise `connection_lost` is on its way
            self._transport.write(b"".join(map(pack_command, commands)))  # type: ignore[arg-type]

    def close(self) -> None:
        self._closed = True
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        reader, replies = self._reader, []
        reader.feed(data)
        try:
            while (reply := reader.gets()) is not False:
                replies.append(reply)
        except InvalidResponse as error:
            self.connection_lost(error)
        if replies and not self._closed:
            self._on_replies(replies)

    def connection_lost(self, error: Exception | None) -> None:
        if not self._closed:
            self.close()
            self._on_lost(error or ConnectionError("Redis closed the connection."))
