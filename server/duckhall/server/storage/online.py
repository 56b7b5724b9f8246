"""Which ladder bots are connected, on any server."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, msgpack

from .pipeline import script
from .steps import now_ms, pack
from .store import PRESENCE_MS, Store

ONLINE = b"duckhall:online:1:"
"""A hash for each game, from a player to their `Online`."""

_REMOVE = script("""
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end
""")


class Online(Struct, frozen=True, array_like=True):
    name: str
    channel: bytes
    """Of the server that has the bot's socket."""
    until: int
    """When it lapses, unless it is renewed."""


_online = msgpack.Decoder(Online).decode


class OnlineBots:
    def __init__(self, store: Store, game: str) -> None:
        self._redis = store.redis
        self._channel = store.channel
        self._key = ONLINE + game.encode()

    def renew(self, player: str, name: str) -> Online:
        """Say that a bot is on this server."""
        online = Online(name, self._channel, now_ms() + PRESENCE_MS)
        self._redis.send(self._key, (b"HSET", self._key, player, pack(online)))
        self._redis.send(self._key, (b"PEXPIRE", self._key, PRESENCE_MS))
        return online

    def remove(self, player: str, online: Online) -> None:
        """Delete an entry, unless a newer one has replaced it."""
        self._redis.send(self._key, (b"EVALSHA", _REMOVE, 1, self._key, player, pack(online)))

    async def among(self, players: Sequence[str]) -> dict[str, Online]:
        found = await self._redis.call(self._key, b"HMGET", self._key, *players) if players else ()
        return self._current(zip(players, found, strict=True))

    async def sample(self, most: int) -> dict[str, Online]:
        """All of them, or `most` at random."""
        flat = await self._redis.call(self._key, b"HRANDFIELD", self._key, most, b"WITHVALUES")
        return self._current(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))

    def _current(self, stored: Iterable[tuple[str, bytes | None]]) -> dict[str, Online]:
        """Leave out, and delete, the entries that dead servers left behind."""
        found, now = {player: _online(one) for player, one in stored if one}, now_ms()
        for player in [player for player, online in found.items() if online.until < now]:
            self.remove(player, found.pop(player))
        return found
