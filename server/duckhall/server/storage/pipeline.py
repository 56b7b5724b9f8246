"""Sends each command to the Redis node that has its key, and tries again when that can help.

A command may be sent twice, so every command must be safe to repeat. A cluster needs no set-up:
its redirections teach the pipeline which node has which slot.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha1
from itertools import chain
from time import time
from typing import Any

import structlog
from redis.asyncio.connection import AbstractConnection, ConnectionPool
from redis.crc import key_slot
from redis.exceptions import (
    AskError,
    ClusterDownError,
    MovedError,
    NoScriptError,
    ReadOnlyError,
    RedisError,
    ResponseError,
)

from duckhall.protocol import Code, Refused

from .connection import TIMEOUT_SECONDS, Word
from .node import Address, Command, Node

MOST_TRIES = 6
MOST_QUEUED = 50_000
"""Commands that may wait for one node. Any more fail at once."""
LOG_SECONDS = 5

type Then = Callable[[Any], None]
"""Takes the reply, or `Unavailable`."""

log = structlog.get_logger()


class Unavailable(Refused):
    """Redis failed or did not answer. The command may have been carried out all the same."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(Code.UNAVAILABLE, "The server cannot use its storage just now. Try again shortly.")
        self.cause = cause


class Damaged(Unavailable):
    """One key holds something that Duckhall did not put there. Redis is well, and a retry will not help."""

    def __init__(self, cause: Exception) -> None:
        Refused.__init__(self, Code.INTERNAL, "What the server stored for this is damaged. Tell its host.")
        self.cause = cause


_scripts: dict[Word, str] = {}


def script(source: str) -> bytes:
    """The hash by which to run this Lua. Each node is sent the source when it first needs it."""
    digest = sha1(source.encode()).hexdigest().encode()
    _scripts[digest] = source
    return digest


def ignore(reply: Any) -> None:
    pass


class Pipeline:
    def __init__(self, url: str) -> None:
        self._pool = ConnectionPool.from_url(url, protocol=2, socket_timeout=None)
        self._nodes: dict[Address, Node] = {}
        self._owners: dict[int, Node] = {}
        self._home = self._node(None)
        self._failing = False
        self._damage_logged = (0.0, set[bytes]())
        self.troubled_at = 0.0
        """When a command last failed, or first worked again."""

    @property
    def queued(self) -> int:
        """How many commands wait to be sent."""
        return sum(len(node.queue) for node in self._nodes.values())

    @property
    def home(self) -> Address:
        """A node that is thought to be up. It gets the keys whose owner is not known."""
        return self._home.address

    def connection(self, address: Address) -> AbstractConnection:
        """A new redis-py connection to this node, not yet open."""
        place = {"host": address[0], "port": address[1]} if address else {}
        settings: dict[str, Any] = self._pool.connection_kwargs | place
        return self._pool.connection_class(**settings)

    def send(self, key: bytes, words: tuple[Word, ...], then: Then = ignore) -> None:
        """Queue a command. `then` is called once, and never before this returns."""
        node = self._owner(key) if self._owners else self._home
        if len(node.queue) < MOST_QUEUED:
            node.add(Command(key, words, then))
        else:
            refusal = self._give_up(key, OverflowError(f"{MOST_QUEUED} commands are waiting for Redis."))
            asyncio.get_running_loop().call_soon(then, refusal)

    def ask(self, key: bytes, words: tuple[Word, ...]) -> asyncio.Future[Any]:
        """Queue a command now, to await its reply, or `Unavailable`, later."""
        future = asyncio.get_running_loop().create_future()
        self.send(key, words, lambda reply: None if future.done() else future.set_result(reply))
        return future

    async def call(self, key: bytes, *words: Word) -> Any:
        reply = await self.ask(key, words)
        if isinstance(reply, Unavailable):
            raise reply
        return reply

    async def survey(self) -> list[Address]:
        """Learn a cluster's nodes, to turn to when the one in the URL fails. It returns the primaries."""
        asked = self.home
        connection = self.connection(asked)
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await connection.send_command("CLUSTER", "SLOTS")
                shards = [
                    [self._address((host or b"").decode(), port, asked) for host, port, *_ in nodes]
                    for _, _, *nodes in await connection.read_response()
                ]
        except ResponseError:  # not a cluster
            return [None]
        except (RedisError, OSError) as error:
            raise Unavailable(error) from None
        finally:
            await connection.disconnect(nowait=True)
        if not shards:
            self.avoid(asked)
            raise Unavailable(ClusterDownError("This node knows of no slots."))
        for address in chain(*shards):
            self._node(address)
        return list({shard[0] for shard in shards})

    def avoid(self, address: Address) -> None:
        """Ask another node next time, which knows who has taken over."""
        node = self._nodes[address]
        self._owners = {slot: owner for slot, owner in self._owners.items() if owner is not node}
        if self._home is node:
            known = list(self._nodes.values())
            self._home = known[(known.index(node) + 1) % len(known)]

    async def close(self) -> None:
        """Give what has been sent a moment to land, then disconnect."""
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                while any(node.busy for node in self._nodes.values()):
                    await asyncio.sleep(0.005)
        for node in self._nodes.values():
            node.close()

    def _owner(self, key: bytes) -> Node:
        return self._owners.get(key_slot(key), self._home)

    def _node(self, address: Address) -> Node:
        if address not in self._nodes:
            self._nodes[address] = Node(address, self.connection, self._answer)
        return self._nodes[address]

    def _address(self, host: str, port: int, told_by: Address) -> Address:
        """The address that a node named. No host means the host by which that node was reached."""
        return host or (
            told_by[0] if told_by else self._pool.connection_kwargs.get("host", "localhost")
        ), port

    def _answer(self, node: Node, batch: list[Command], replies: list[Any]) -> None:
        if self._failing:
            self._failing, self.troubled_at = False, time()
        avoided = False
        for command, reply in zip(batch, replies, strict=True):
            if isinstance(reply, Exception):
                if not avoided and _blames_node(reply):
                    avoided = True
                    node.disconnect()  # its address may lead to a better node by now
                    self.avoid(node.address)
                if self._retry(node, command, reply):
                    continue
                reply = self._give_up(command.key, reply)
            try:
                command.then(reply)
            except Exception:
                log.exception("reply_failed")

    def _retry(self, node: Node, command: Command, error: Exception) -> bool:
        """Queue the command again, if that can help."""
        command.tries += 1
        if command.tries > MOST_TRIES or command.then is _preamble:
            return False
        match error:
            case MovedError():
                node = self._owners[error.slot_id] = self._node(self._address(*error.node_addr, node.address))
            case AskError():
                node = self._node(self._address(*error.node_addr, node.address))
                _load_script(node, command)
                node.add(Command(b"", ("ASKING",), _preamble))
            case NoScriptError():
                _load_script(node, command)
            case ClusterDownError():  # as from a node that was removed
                node = self._owner(command.key)
            case _ if _blames_node(error) and not command.lost:
                command.lost = True
                node = self._owner(command.key)
            case _:
                return False
        node.add(command)
        return True

    def _give_up(self, key: bytes, error: Exception) -> Unavailable:
        if _blames_key(error):
            self._log_damage(key, error)
            return Damaged(error)
        if time() - self.troubled_at > LOG_SECONDS:
            log.warning("redis_unavailable", cause=type(error).__name__, detail=str(error)[:100])
        self._failing, self.troubled_at = True, time()
        return Unavailable(error)

    def _log_damage(self, key: bytes, error: Exception) -> None:
        """Name each damaged key at most once in a while."""
        if time() - self._damage_logged[0] > LOG_SECONDS:
            self._damage_logged = (time(), set())
        if key not in (logged := self._damage_logged[1]):
            logged.add(key)
            log.warning("key_damaged", key=key.decode(errors="replace"), detail=str(error)[:100])


def _blames_node(error: Exception) -> bool:
    """Whether another node, or a new connection, might do better."""
    return isinstance(error, ReadOnlyError | ClusterDownError) or not isinstance(error, ResponseError)


def _blames_key(error: Exception) -> bool:
    """Whether the key has the wrong type, or holds a value on which a script failed."""
    return isinstance(error, ResponseError) and str(error).startswith(("WRONGTYPE", "user_script:"))


def _load_script(node: Node, command: Command) -> None:
    if command.words[0] == b"EVALSHA":
        node.add(Command(b"", ("SCRIPT", "LOAD", _scripts[command.words[1]]), _preamble))


def _preamble(reply: Any) -> None:
    """Marks a command that only serves the one behind it, and so is never sent again alone."""
