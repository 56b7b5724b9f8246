"""Deleting old games on purpose. It is safe while servers run: a room that has just moved is spared."""

import asyncio
import time
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from msgspec import ValidationError
from redis import Redis
from redis.exceptions import RedisError

from duckhall.games import find_game
from duckhall.protocol import DuckhallError, Ended, Refused

from ..storage.append_only import BACKUP, FILES
from ..storage.history import RECORD, tidy_history
from ..storage.ladders import COUNTED, LADDER, tidy_ladder
from ..storage.outside_redis import inspect_redis
from ..storage.pipeline import Pipeline, Unavailable, script
from ..storage.private_redis import FolderInUse, private_redis, socket_of
from ..storage.steps import decode_game_step, decode_step, now_ms, unseal
from ..storage.store import CHAT, DAY_MS, PLAYER, ROOM
from ..storage.sweep import scan, tidy_index

_ENDS = script("""
local type = redis.call('TYPE', KEYS[1]).ok
if type ~= 'list' then return {type} end
return {type, redis.call('LINDEX', KEYS[1], 0), redis.call('LINDEX', KEYS[1], -1)}
""")

_DELETE = script("""
local last = redis.call('LINDEX', KEYS[1], -1)
if last and last ~= ARGV[1] then return 0 end
redis.call('UNLINK', KEYS[1])
return 1
""")


class Kind(StrEnum):
    FINISHED = "finished"
    UNFINISHED = "unfinished"
    RECENT = "recent"
    UNREADABLE = "unreadable"
    DAMAGED = "damaged"


@dataclass
class Findings:
    counts: Counter[Kind] = field(default_factory=Counter)
    damaged: list[str] = field(default_factory=list)
    """The key of each room that has the wrong type or a corrupt entry."""


def prune(url: str, data: Path, days: float, doomed: set[Kind]) -> Findings:
    """Count the stored rooms by kind, and delete those of the doomed kinds."""
    with _redis_at(url, data) as address:
        try:
            _wait_while(address, "loading")
            found = asyncio.run(_Pruning(address, now_ms() - days * DAY_MS, doomed).run())
            if not url and any(found.counts[kind] for kind in doomed):
                _compact(address)
        except (Unavailable, RedisError, OSError) as error:
            cause = error.cause if isinstance(error, Unavailable) else error
            raise DuckhallError(f"Redis failed part-way, and it is safe to try again: {cause!r}") from None
    return found


@contextmanager
def _redis_at(url: str, data: Path) -> Iterator[str]:
    with ExitStack() as stack:
        if not url:
            if not any((data / name).exists() for name in (FILES, BACKUP)):
                raise DuckhallError(f"No server has kept games in {data}. Give --data or --redis.")
            try:
                url = stack.enter_context(private_redis(data))
            except FolderInUse:
                url = f"unix://{socket_of(data)}"
        inspect_redis(url)
        yield url


def _wait_while(url: str, *states: str) -> None:
    while any(map(inspect_redis(url).get, states)):
        time.sleep(0.05)


def _compact(url: str) -> None:
    """Deleted games stay on disk until Redis writes its file afresh."""
    rewriting = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")
    _wait_while(url, *rewriting)
    with Redis.from_url(url, protocol=2) as redis:
        redis.bgrewriteaof()
    _wait_while(url, *rewriting)


class _Pruning:
    def __init__(self, url: str, cutoff_ms: float, doomed: set[Kind]) -> None:
        self._redis = Pipeline(url)
        self._cutoff_ms = cutoff_ms
        self._doomed = doomed

    async def run(self) -> Findings:
        found = Findings()
        try:
            async for keys in self._scan(ROOM):
                for key, kind in zip(keys, await asyncio.gather(*map(self._prune_room, keys)), strict=True):
                    if kind:
                        found.counts[kind] += 1
                    if kind is Kind.DAMAGED:
                        found.damaged.append(key.decode(errors="replace"))
            if self._doomed:
                async for keys in self._scan(PLAYER, "TYPE", "zset"):
                    await asyncio.gather(*(tidy_index(self._redis, key) for key in keys))
                async for keys in self._scan(RECORD):
                    await asyncio.gather(*(tidy_history(self._redis, key, self._cutoff_ms) for key in keys))
                async for keys in self._scan(LADDER + b"*" + COUNTED):
                    await asyncio.gather(*(tidy_ladder(self._redis, key) for key in keys))
        finally:
            await self._redis.close()
        return found

    async def _scan(self, prefix: bytes, *filters: str) -> AsyncIterator[set[bytes]]:
        """The keys with this prefix, each once."""
        seen: set[bytes] = set()
        async for keys in scan(self._redis, prefix, *filters):
            yield set(keys) - seen
            seen.update(keys)

    async def _prune_room(self, key: bytes) -> Kind | None:
        key_type, *ends = await self._redis.call(key, b"EVALSHA", _ENDS, 1, key)
        if not ends:
            return None if key_type == b"none" else Kind.DAMAGED
        first, last = ends
        kind = self._kind(first, last)
        if kind in self._doomed:
            if not await self._redis.call(key, b"EVALSHA", _DELETE, 1, key, last):
                return Kind.RECENT
            chat = CHAT + key.removeprefix(ROOM)
            await self._redis.call(chat, b"UNLINK", chat)
        return kind

    def _kind(self, first: bytes, last: bytes) -> Kind:
        """The two ends of a room are enough, since only a rematch can follow the end of its game."""
        try:
            entries = unseal([first] if first == last else [first, last])
            table = decode_step(entries[0]).table
            if table is None:
                return Kind.DAMAGED
            step = decode_game_step(entries[-1], find_game(table.game))
        except Refused, KeyError, ValidationError:  # a newer format, or a game that is not installed
            return Kind.UNREADABLE
        except ValueError, IndexError, RecursionError, zlib.error:
            return Kind.DAMAGED
        if step.at > self._cutoff_ms:
            return Kind.RECENT
        ended = any(isinstance(fact, Ended) for fact in step.facts or ())
        return Kind.FINISHED if ended or (step.table and step.table.rematch) else Kind.UNFINISHED
