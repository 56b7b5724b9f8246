"""Each player's finished games, and their counts of games played and won.

Both keys are in the slot of the player's index of rooms, so one script moves a game from there to here.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from .pipeline import Damaged, Pipeline, Unavailable, script
from .results import room_exists
from .store import PLAYER

HISTORY = b"duckhall:history:1:"
"""A sorted set of entries, in their own order."""
RECORD = b"duckhall:record:1:"
"""A hash, from `played:GAME` and `won:GAME` to a count."""

_TIME_DIGITS = 14

_ADD = script("""
local history, record, rooms, entry, code, game, won = KEYS[1], KEYS[2], KEYS[3], unpack(ARGV)
if redis.call('ZADD', history, 0, entry) == 1 then
  redis.call('HINCRBY', record, 'played:' .. game, 1)
  if won == '1' then redis.call('HINCRBY', record, 'won:' .. game, 1) end
end
redis.pcall('ZREM', rooms, code)
""")

_DROP_EMPTY = script("if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('UNLINK', KEYS[2]) end")


class Entry(NamedTuple):
    """One game in a history. As text, entries sort by when their games ended."""

    ended: int
    code: str

    def __str__(self) -> str:
        return f"{self.ended:0{_TIME_DIGITS}}{self.code}"

    @classmethod
    def parse(cls, text: str) -> Entry:
        return cls(int(text[:_TIME_DIGITS]), text[_TIME_DIGITS:])


def key_of(prefix: bytes, player: str) -> bytes:
    return b"%b{%b%b}" % (prefix, PLAYER, player.encode())


class Histories:
    def __init__(self, redis: Pipeline) -> None:
        self._redis = redis

    async def add(self, entry: Entry, game: str, wins: Mapping[str, bool]) -> None:
        """Count a game for each player who lacks it, and take it out of their unfinished rooms."""
        replies = []
        for player, won in wins.items():
            keys = key_of(HISTORY, player), key_of(RECORD, player), PLAYER + player.encode()
            words = (b"EVALSHA", _ADD, b"3", *keys, str(entry), entry.code, game, int(won))
            replies.append(self._redis.ask(keys[0], words))
        for reply in replies:
            if isinstance(failure := await reply, Unavailable) and not isinstance(failure, Damaged):
                raise failure

    async def page(self, player: str, before: Entry | None, size: int) -> list[Entry]:
        """Newest first."""
        key, start = key_of(HISTORY, player), "+" if before is None else f"({before}"
        found = await self._redis.call(key, b"ZREVRANGEBYLEX", key, start, b"-", b"LIMIT", 0, size)
        return [Entry.parse(entry.decode()) for entry in found]

    async def record(self, player: str) -> dict[str, tuple[int, int]]:
        """How many games were played and won, by game."""
        key = key_of(RECORD, player)
        flat = await self._redis.call(key, b"HGETALL", key)
        counts = {name.decode(): int(count) for name, count in zip(flat[::2], flat[1::2], strict=True)}
        games = sorted(name.removeprefix("played:") for name in counts if name.startswith("played:"))
        return {game: (counts[f"played:{game}"], counts.get(f"won:{game}", 0)) for game in games}

    async def remove(self, player: str, entry: Entry) -> None:
        """Take out a game whose room was deleted. The record still counts it."""
        key = key_of(HISTORY, player)
        await self._redis.call(key, b"ZREM", key, str(entry))


async def tidy_history(redis: Pipeline, record: bytes, cutoff_ms: float) -> None:
    """Drop the games up to the cutoff whose rooms are gone, and this record too if no game is left."""
    history = HISTORY + record.removeprefix(RECORD)
    with suppress(Damaged):
        end = f"({Entry(max(int(cutoff_ms), 0) + 1, '')}"
        for entry in await redis.call(history, b"ZRANGEBYLEX", history, b"-", end):
            if not await room_exists(redis, entry[_TIME_DIGITS:].decode()):
                await redis.call(history, b"ZREM", history, entry)
        await redis.call(history, b"EVALSHA", _DROP_EMPTY, 2, history, record)
