"""The queue of commands for one Redis node.

One batch is in flight at a time, and the next gathers only while it is out. So a lone move waits for
nothing, and a busy server shares each round trip and each `fsync` among many moves.
"""

import asyncio
from collections.abc import Callable
from operator import attrgetter
from time import monotonic
from typing import Any

from msgspec import Struct
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from .connection import TIMEOUT_SECONDS, Connection, Word

BATCH_COMMANDS = 1000
"""The most in one batch, so that neither Redis nor the callbacks hold up others for long."""

type Address = tuple[str, int] | None
"""None is the node in the URL."""


class Command(Struct, gc=False):
    key: bytes
    words: tuple[Word, ...]
    then: Callable[[Any], None]
    tries: int = 1
    lost: bool = False
    """Whether a connection has already failed under it."""


_words = attrgetter("words")


class Node:
    """`answer` gets each command back exactly once, with its reply or with the error that ended the wait."""

    def __init__(
        self,
        address: Address,
        login: Callable[[Address], AbstractConnection],
        answer: Callable[[Node, list[Command], list[Any]], None],
    ) -> None:
        self.address = address
        self.queue: list[Command] = []
        self.busy = False
        """True from when a command is added until none is left unanswered."""
        self._login = login
        self._answer = answer
        self._connection: Connection | None = None
        self._connecting: asyncio.Task[None] | None = None
        self._batch: list[Command] = []
        self._replies: list[Any] = []
        self._sent_at = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def add(self, command: Command) -> None:
        self.queue.append(command)
        if not self.busy:
            self.busy = True
            asyncio.get_running_loop().call_soon(self._flush)  # with all that this turn of the loop adds

    def disconnect(self) -> None:
        """Use a new connection for the next batch."""
        if self._connection:
            self._connection.close()
            self._connection = None

    def close(self) -> None:
        """Disconnect, and drop whatever is unanswered."""
        self.queue, self._batch = [], []
        for pending in (self._connecting, self._timer):
            if pending:
                pending.cancel()
        self.disconnect()

    def _flush(self) -> None:
        queue = self.queue
        if not queue:
            self.busy = False
        elif self._connection is None:
            self._connecting = asyncio.create_task(self._connect())
        else:
            self._batch, self.queue = queue[:BATCH_COMMANDS], queue[BATCH_COMMANDS:]
            self._sent_at = monotonic()
            if self._timer is None:
                self._check_timeout()
            self._connection.write(map(_words, self._batch))

    async def _connect(self) -> None:
        try:
            self._connection = await Connection.open(self._login(self.address), self._receive, self._lose)
        except (RedisError, OSError) as error:
            self._fail(error)
        else:
            self._flush()

    def _receive(self, replies: list[Any]) -> None:
        batch = self._batch
        self._replies += replies
        if len(self._replies) == len(batch):
            replies, self._batch, self._replies = self._replies, [], []
            self._answer(self, batch, replies)
            self._flush()
        elif len(self._replies) > len(batch):
            self._replies = []
            self._lose(ConnectionError("Redis answered more than it was asked."))

    def _check_timeout(self) -> None:
        """Fail a batch that is overdue. One timer serves many batches, since setting one for each is dear."""
        self._timer = None
        if not self._batch:
            return
        left = self._sent_at + TIMEOUT_SECONDS - monotonic()
        if left > 0:
            self._timer = asyncio.get_running_loop().call_later(left + 0.001, self._check_timeout)
        else:
            self._lose(TimeoutError(f"Redis gave no answer in {TIMEOUT_SECONDS} s."))

    def _lose(self, error: Exception) -> None:
        self.disconnect()
        if self._batch:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        """Give back all that is unanswered, the queue too, so that what is sent again stays in order."""
        commands, replies = self._batch + self.queue, self._replies
        self._batch, self.queue, self._replies = [], [], []
        self._answer(self, commands, replies + [error] * (len(commands) - len(replies)))
        self._flush()
