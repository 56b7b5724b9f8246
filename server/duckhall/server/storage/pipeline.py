"""Commands to Redis, sent in groups on one connection for each node.

A command may be sent twice, so every command must be safe to repeat. A cluster needs no set-up:
its redirections teach the pipeline which node has which slot.
"""

import asyncio
from collections.abc import Callable
from hashlib import sha1
from itertools import chain
from time import time
from typing import Any

import structlog
from hiredis import pack_command
from msgspec import Struct
from redis.asyncio.connection import AbstractConnection, ConnectionPool
from redis.crc import key_slot
from redis.exceptions import AskError, MovedError, NoScriptError, ReadOnlyError, RedisError, ResponseError

from duckhall.protocol import Code, Refused

GATHER_SECONDS = 0.005
TIMEOUT_SECONDS = 2
MOST_TRIES = 6

type Word = bytes | str | int
type Address = tuple[str, int] | None
"""None is the node in the URL."""
type Then = Callable[[Any], None]
"""Takes the reply, or `Unavailable`."""

log = structlog.get_logger()


class Unavailable(Refused):
    """Redis failed or did not answer. The command may have been carried out all the same."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(Code.UNAVAILABLE, "The server cannot use its storage just now. Try again shortly.")
        self.cause = cause


_scripts: dict[bytes, str] = {}


def script(source: str) -> bytes:
    """The hash by which to run this Lua. Each node is sent the source when it first needs it."""
    digest = sha1(source.encode()).hexdigest().encode()
    _scripts[digest] = source
    return digest


def ignore(reply: Any) -> None:
    pass


class _Command(Struct, gc=False):
    key: bytes
    words: tuple[Word, ...]
    then: Then
    tries: int = 1
    lost: bool = False


class Pipeline:
    def __init__(self, url: str) -> None:
        self._pool = ConnectionPool.from_url(url, protocol=2, socket_timeout=None)
        self._nodes: dict[Address, _Node] = {}
        self._owners: dict[int, Address] = {}
        self._home: Address = None
        self._failing = False
        self.troubled_at = 0.0
        """When a command last failed, or first worked again."""

    def connection(self, address: Address = None) -> AbstractConnection:
        """A new connection, by default to a node that is thought to be up."""
        address = address or self._home
        place = {"host": address[0], "port": address[1]} if address else {}
        settings: dict[str, Any] = self._pool.connection_kwargs | place
        return self._pool.connection_class(**settings)

    def send(self, key: bytes, words: tuple[Word, ...], then: Then = ignore) -> None:
        self._route(_Command(key, words, then))

    async def call(self, key: bytes, *words: Word) -> Any:
        future = asyncio.get_running_loop().create_future()
        self.send(key, words, lambda reply: None if future.done() else future.set_result(reply))
        reply = await future
        if isinstance(reply, Unavailable):
            raise reply
        return reply

    async def survey(self) -> list[Address]:
        """Learn a cluster's nodes, to turn to when the one in the URL fails. It returns the primaries."""
        connection = self.connection()
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await connection.send_command("CLUSTER", "SLOTS")
                shards = [
                    [(host.decode(), port) if host else None for host, port, *_ in nodes]
                    for _, _, *nodes in await connection.read_response()
                ]
        except ResponseError:  # not a cluster
            return [None]
        except (RedisError, OSError) as error:
            raise Unavailable(error) from None
        finally:
            await connection.disconnect(nowait=True)
        for address in chain(*shards):
            self._node(address)
        return list({shard[0] for shard in shards})

    async def close(self) -> None:
        """Give what has been sent a moment to land."""
        nodes = list(self._nodes.values())
        if tasks := [node.task for node in nodes if node.task]:
            await asyncio.wait(tasks, timeout=TIMEOUT_SECONDS)
        for node in nodes:
            if node.task:
                node.task.cancel()
            await node.connection.disconnect(nowait=True)

    def _route(self, command: _Command) -> None:
        address = self._owners.get(key_slot(command.key), self._home) if self._owners else self._home
        self._node(address).add(command)

    def _node(self, address: Address) -> _Node:
        node = self._nodes.get(address)
        if node is None:
            node = self._nodes[address] = _Node(self.connection(address), address, self._answer)
        return node

    def _answer(self, node: _Node, batch: list[_Command], replies: list[Any]) -> None:
        failure = replies[-1]
        if isinstance(failure, Exception) and _is_lost(failure):
            self._avoid(node.address)
        elif self._failing:
            self._failing, self.troubled_at = False, time()
        for command, reply in zip(batch, replies, strict=True):
            if isinstance(reply, Exception):
                if self._retry(node, command, reply):
                    continue
                reply = self._give_up(reply)
            try:
                command.then(reply)
            except Exception:
                log.exception("reply_failed")

    def _avoid(self, address: Address) -> None:
        """Ask another node next time, which knows who has taken over."""
        self._owners = {slot: owner for slot, owner in self._owners.items() if owner != address}
        if self._home == address:
            known = list(self._nodes)
            self._home = known[(known.index(address) + 1) % len(known)]

    def _retry(self, node: _Node, command: _Command, error: Exception) -> bool:
        command.tries += 1
        if command.tries > MOST_TRIES or command.then is _preamble:
            return False
        if isinstance(error, MovedError):
            self._owners[error.slot_id] = error.node_addr
            self._route(command)
        elif isinstance(error, AskError):
            target = self._node(error.node_addr)
            target.prepare(command)
            target.add(_Command(b"", ("ASKING",), _preamble))
            target.add(command)
        elif isinstance(error, NoScriptError):
            node.prepare(command)
            node.add(command)
        elif command.lost or not _is_lost(error):
            return False
        else:
            command.lost = True
            self._route(command)
        return True

    def _give_up(self, error: Exception) -> Unavailable:
        if time() - self.troubled_at > 5:
            log.warning("redis_unavailable", cause=type(error).__name__, detail=str(error)[:100])
        self._failing, self.troubled_at = True, time()
        return Unavailable(error)


def _is_lost(error: Exception) -> bool:
    """Whether this ended the connection, rather than answering one command."""
    return isinstance(error, ReadOnlyError) or not isinstance(error, ResponseError)


def _preamble(reply: Any) -> None:
    """Marks a command that only serves the one behind it, and so is never sent again alone."""


class _Node:
    def __init__(
        self,
        connection: AbstractConnection,
        address: Address,
        answer: Callable[[_Node, list[_Command], list[Any]], None],
    ) -> None:
        self.connection = connection
        self.address = address
        self.task: asyncio.Task[None] | None = None
        self._answer = answer
        self._queue: list[_Command] = []

    def add(self, command: _Command) -> None:
        self._queue.append(command)
        if self.task is None:
            self.task = asyncio.create_task(self._run())

    def prepare(self, command: _Command) -> None:
        if command.words[0] == b"EVALSHA":
            source = _scripts[command.words[1]]  # type: ignore[index]
            self.add(_Command(b"", ("SCRIPT", "LOAD", source), _preamble))

    async def _run(self) -> None:
        while self._queue:
            batch, self._queue = self._queue, []
            self._answer(self, batch, await self._exchange(batch))
            if len(batch) > 1:  # a lone game waits for nothing, and a busy server shares each round trip
                await asyncio.sleep(GATHER_SECONDS)
        self.task = None

    async def _exchange(self, batch: list[_Command]) -> list[Any]:
        connection = self.connection
        replies: list[Any] = []
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                packed = b"".join([pack_command(command.words) for command in batch])  # type: ignore[arg-type]
                await connection.send_packed_command(packed, check_health=False)
                for _ in batch:
                    try:
                        replies.append(await connection.read_response())
                    except ReadOnlyError:
                        raise  # the primary has changed, and a new connection may reach the new one
                    except ResponseError as error:
                        replies.append(error)
        except (RedisError, OSError) as error:
            await connection.disconnect(nowait=True)
            replies += [error] * (len(batch) - len(replies))
        return replies
