"""The rooms whose results may still have to be applied, and the ladder games that are kept."""

from typing import NamedTuple

from msgspec import msgpack

from .history import Entry
from .pipeline import Pipeline, script
from .steps import now_ms, pack
from .store import UNSETTLED

BOT_GAMES = b"duckhall:bot-games:1"
"""A sorted set of `BotGame`, by when each ended."""

_CLAIM = script("""
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, code in ipairs(due) do redis.call('ZADD', KEYS[1], ARGV[2], code) end
return due
""")


class Unsettled:
    """`Store.note_unsettled` adds a room, before the step that calls for it can land."""

    def __init__(self, redis: Pipeline) -> None:
        self._redis = redis

    async def claim(self, most: int, again_ms: int) -> list[str]:
        """Rooms that are due for a look. Each is due again after `again_ms`, unless it is cleared."""
        now = now_ms()
        due = await self._redis.call(UNSETTLED, b"EVALSHA", _CLAIM, 1, UNSETTLED, now, now + again_ms, most)
        return [code.decode(errors="replace") for code in due]

    def clear(self, code: str) -> None:
        self._redis.send(UNSETTLED, (b"ZREM", UNSETTLED, code))


class BotGame(NamedTuple):
    """All that is needed to delete a game, even once its room is gone."""

    entry: Entry
    game: str
    players: tuple[str, ...]


class BotGames:
    """The finished games that had no person in them."""

    def __init__(self, redis: Pipeline) -> None:
        self._redis = redis

    async def add(self, game: BotGame) -> None:
        await self._redis.call(BOT_GAMES, b"ZADD", BOT_GAMES, game.entry.ended, pack(game))

    async def beyond(self, kept: int, most: int) -> list[BotGame]:
        """Some of those that are older than the latest `kept`."""
        found = await self._redis.call(BOT_GAMES, b"ZREVRANGE", BOT_GAMES, kept, kept + most - 1)
        return [msgpack.decode(game, type=BotGame) for game in found]

    async def remove(self, game: BotGame) -> None:
        await self._redis.call(BOT_GAMES, b"ZREM", BOT_GAMES, pack(game))
