"""Each game's ratings. A ladder's keys share a slot, so one script counts a result for all its players."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, msgpack

from .pipeline import Damaged, Pipeline, script
from .results import room_exists
from .steps import pack

LADDER = b"duckhall:ladder:1:"
PLAYERS = b":players"
"""A hash, from a player to their `Rated`."""
RANKS = b":ranks"
"""A sorted set of players, by rating."""
COUNTED = b":counted"
"""A hash, from the code of each room that was counted to each player's `Change`."""

_COUNT = script("""
local players, ranks, counted, code, changes = KEYS[1], KEYS[2], KEYS[3], ARGV[1], ARGV[2]
if redis.call('HEXISTS', counted, code) == 1 then return 1 end
redis.call('ZCARD', ranks) -- if the key is damaged, fail before any write
for i = 3, #ARGV, 4 do
  if (redis.call('HGET', players, ARGV[i]) or '') ~= ARGV[i + 1] then return 0 end
end
redis.call('HSET', counted, code, changes)
for i = 3, #ARGV, 4 do
  redis.call('HSET', players, ARGV[i], ARGV[i + 2])
  redis.call('ZADD', ranks, ARGV[i + 3], ARGV[i])
end
return 1
""")


class Rated(Struct, frozen=True):
    """A player on one ladder."""

    name: str
    bot: bool
    games: int
    mu: float
    sigma: float
    rating: float


class Change(NamedTuple):
    """What one game did to one player's rating."""

    points: int
    forfeited: bool


_rated = msgpack.Decoder(Rated).decode
_changes = msgpack.Decoder(dict[str, Change]).decode


class LadderStore:
    def __init__(self, redis: Pipeline, game: str) -> None:
        self._redis = redis
        self._players, self._ranks, self._counted = (
            b"%b{%b}%b" % (LADDER, game.encode(), part) for part in (PLAYERS, RANKS, COUNTED)
        )

    async def read(self, players: Sequence[str]) -> dict[str, Rated]:
        """Those of the players who are on the ladder."""
        if not players:
            return {}
        found = await self._redis.call(self._players, b"HMGET", self._players, *players)
        return {player: _rated(one) for player, one in zip(players, found, strict=True) if one}

    async def count(
        self, code: str, old: Mapping[str, Rated], new: Mapping[str, Rated], changes: Mapping[str, Change]
    ) -> bool:
        """Store a game's effect, unless it is stored already. False if `old` is out of date."""
        rows = (
            (player.encode(), pack(old[player]) if player in old else b"", pack(rated), b"%r" % rated.rating)
            for player, rated in new.items()
        )
        keys = self._players, self._ranks, self._counted
        words = code.encode(), pack(changes), *chain.from_iterable(rows)
        return bool(await self._redis.call(self._players, b"EVALSHA", _COUNT, 3, *keys, *words))

    async def changes(self, code: str) -> dict[str, Change]:
        """By player. Empty if the game has not been counted."""
        found = await self._redis.call(self._counted, b"HGET", self._counted, code)
        return _changes(found) if found else {}

    async def forget(self, code: str) -> None:
        """Drop the note that a game was counted. Its room must be gone, or it could count again."""
        await self._redis.call(self._counted, b"HDEL", self._counted, code)

    async def best(self, offset: int, size: int) -> list[str]:
        found = await self._redis.call(self._ranks, b"ZREVRANGE", self._ranks, offset, offset + size - 1)
        return [player.decode() for player in found]

    async def rank(self, player: str) -> int | None:
        """From 1."""
        index: int | None = await self._redis.call(self._ranks, b"ZREVRANK", self._ranks, player)
        return None if index is None else index + 1

    async def size(self) -> int:
        return int(await self._redis.call(self._ranks, b"ZCARD", self._ranks))


async def tidy_ladder(redis: Pipeline, counted: bytes) -> None:
    """Forget the counted games whose rooms are gone. The ratings stay."""
    cursor = None
    with suppress(Damaged):
        while cursor != b"0":
            cursor, flat = await redis.call(counted, b"HSCAN", counted, cursor or 0, b"COUNT", 500)
            exist = await asyncio.gather(*(room_exists(redis, code.decode()) for code in flat[::2]))
            if gone := [code for code, exists in zip(flat[::2], exist, strict=True) if not exists]:
                await redis.call(counted, b"HDEL", counted, *gone)
