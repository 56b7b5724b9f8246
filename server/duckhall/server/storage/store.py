"""What is kept in Redis, and the scripts that change it. Each script touches one slot, so rooms shard."""

import secrets
from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import Any, NamedTuple

from duckhall.protocol import Code, Refused

from .connection import Word
from .pipeline import Damaged, Pipeline, Then, script
from .steps import MARK_LENGTH, now_ms

ROOM = b"duckhall:room:"
"""A list of steps."""
HERE = b"duckhall:here:"
"""A hash, from the channel of each server in a room to who is connected there."""
ABSENT = b"duckhall:absent:"
"""A hash, from each seated player who is not connected to a room to when that was first seen."""
CHAT = b"duckhall:chat:"
"""A list of a room's latest chat."""
PLAYER = b"duckhall:player:"
"""A sorted set of the rooms where a player may have a seat, by when they sat down."""
LEFT = b":left"
"""After a player's key: a sorted set of the games that they may have left unfinished, by when."""
QUICK = b"duckhall:quick:"
"""The code of the quick match that is gathering for a game."""
TICKET = b"duckhall:ticket:"
"""The code of the room that a request for a quick match was last sent to."""
SERVER = b"duckhall:server:"
"""The channel of one server."""
EVERY_SERVER = SERVER + b"all"
"""The channel that all servers hear."""
LOBBY = b"duckhall:lobby"
"""A sorted set of adverts for rooms that may be open, by when someone was last seen in them."""
UNSETTLED = b"duckhall:unsettled:1"
"""A sorted set of the rooms whose results may be missing from histories and ratings, by when to look."""

DAY_MS = 24 * 3600 * 1000
PRESENCE_MS = 25_000
SETTLE_SECONDS = 60
"""An index entry younger than this may be waiting for its commit."""
UNSETTLED_MS = 2000
"""How long the server that ends a game has to settle it, before others may."""
CHAT_LINES = 50
LEFT_ROOMS = 100
ADVERTS_READ = 2000

# A notice is one of these bytes, then a room's code.
MOVED, ARRIVED, SPOKE = b"m", b"a", b"s"
STEPPED = b"t"
"""After the code come the last mark and the step that was put on top of it, which saves the peer a read."""
_CHANNEL_FORMAT = SERVER + b"2:"
"""The number tells a server from one of release 0.1, which cannot read a `STEPPED`."""

_APPEND = script(f"""
local room, previous, entry, index, lifetime = KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local last = redis.call('LINDEX', room, '-1')
if (last and last:sub(1, {MARK_LENGTH}) or '') ~= previous then
  return redis.call('LINDEX', room, index) == entry and 1 or 0
end
redis.call('RPUSH', room, entry)
if lifetime == 'lobby' then redis.call('PEXPIRE', room, {DAY_MS})
elseif lifetime == 'game' then redis.call('PERSIST', room) end
for i = 6, #ARGV do redis.call('PUBLISH', ARGV[i], ARGV[5]) end
return 1
""")

_SEAL = script(f"""
local last = redis.call('LINDEX', KEYS[1], '-1')
if last and last:sub(1, {MARK_LENGTH}) == ARGV[1]:sub(1, {MARK_LENGTH}) then
  redis.call('RPUSH', KEYS[1], ARGV[1])
  redis.call('LTRIM', KEYS[1], -1, -1)
end
""")

_ANNOUNCE = script(f"""
local here, server, who, notice, changed = KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4] == '1'
local now, arrived = redis.call('TIME')[1] * 1000, 0
if who == '' then redis.call('HDEL', here, server)
else
  arrived = redis.call('HSET', here, server, string.format('%d %s', now + {PRESENCE_MS}, who))
  redis.call('PEXPIRE', here, {PRESENCE_MS})
end
local all, others = redis.call('HGETALL', here), {{}}
for i = 1, #all, 2 do
  local expiry, theirs = all[i + 1]:match('(%d+) (.*)')
  if not expiry or tonumber(expiry) < now then redis.call('HDEL', here, all[i])
  elseif all[i] ~= server then
    table.insert(others, {{all[i], theirs}})
    if changed or arrived == 1 then redis.call('PUBLISH', all[i], notice) end
  end
end
return {{arrived, others}}
""")

_NOTE_ABSENT = script(f"""
local time, before, ages = redis.call('TIME'), {{}}, {{}}
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for i, player in ipairs(ARGV) do before[i] = tonumber(redis.pcall('HGET', KEYS[1], player)) or now end
redis.call('DEL', KEYS[1])
for i, player in ipairs(ARGV) do
  redis.call('HSET', KEYS[1], player, string.format('%d', math.min(before[i], now)))
  ages[i] = math.max(now - before[i], 0)
end
redis.call('PEXPIRE', KEYS[1], {DAY_MS})
return ages
""")

_NOTIFY_ROOM = script("""
for _, server in ipairs(redis.call('HKEYS', KEYS[1])) do redis.call('PUBLISH', server, ARGV[1]) end
""")

_SAY = script(f"""
if not redis.call('LPOS', KEYS[1], ARGV[1]) then
  redis.call('RPUSH', KEYS[1], ARGV[1])
  redis.call('LTRIM', KEYS[1], -{CHAT_LINES}, -1)
  redis.call('PEXPIRE', KEYS[1], {DAY_MS})
end
return redis.call('LRANGE', KEYS[1], 0, -1)
""")

_REMEMBER = script("""
local rooms, code, now, most = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
if redis.call('ZCARD', rooms) >= most and not redis.call('ZSCORE', rooms, code) then return 0 end
redis.call('ZADD', rooms, now, code)
return 1
""")

_GATHER = script("""
local code, full, fresh, wait = redis.pcall('GET', KEYS[1]), ARGV[1], ARGV[2], ARGV[3]
if type(code) == 'string' and code ~= full then return code end
redis.call('SET', KEYS[1], fresh, 'PX', wait)
return fresh
""")

_BOOK = script(f"""
local booked = redis.call('GET', KEYS[1])
if booked and booked ~= ARGV[1] then return booked end
redis.call('SET', KEYS[1], ARGV[2], 'PX', {DAY_MS})
return ARGV[2]
""")


class Advert(NamedTuple):
    """A room that may be open to the public. It is stored as its last three fields, with spaces between."""

    entry: bytes
    code: str
    address: str
    """A short hash of the address that it counts against."""
    host: str


class Store:
    def __init__(self, redis: Pipeline) -> None:
        self.redis = redis
        self.channel = _CHANNEL_FORMAT + secrets.token_hex(8).encode()
        """Where this server hears notices."""

    def append(
        self,
        code: bytes,
        index: int,
        previous: bytes,
        entry: bytes,
        lifetime: bytes,
        peers: Collection[bytes],
        then: Then,
    ) -> None:
        """Add a step if `previous` is the last mark, and tell the peers. The reply is 1 if it is there."""
        key = ROOM + code
        notice: tuple[bytes, ...] = ()
        if peers:
            current = all(peer.startswith(_CHANNEL_FORMAT) for peer in peers)
            notice = (STEPPED + code + previous + entry if current and previous else MOVED + code, *peers)
        self.redis.send(
            key, (b"EVALSHA", _APPEND, b"1", key, previous, entry, index, lifetime, *notice), then
        )

    def note_unsettled(self, code: bytes, then: Then) -> None:
        self.redis.send(UNSETTLED, (b"ZADD", UNSETTLED, now_ms() + UNSETTLED_MS, code), then)

    def seal(self, code: bytes, sealed: bytes) -> None:
        self.redis.send(ROOM + code, (b"EVALSHA", _SEAL, b"1", ROOM + code, sealed))

    async def has_room(self, code: str) -> bool:
        key = ROOM + code.encode()
        return bool(await self.redis.call(key, b"EXISTS", key))

    def read(self, code: bytes, index: int, then: Then) -> None:
        self.redis.send(ROOM + code, (b"LRANGE", ROOM + code, index, b"-1"), then)

    def notify(self, notice: bytes, code: bytes, peers: Iterable[bytes]) -> None:
        for peer in peers:
            self.redis.send(ROOM + code, (b"PUBLISH", peer, notice + code))

    def notify_room(self, notice: bytes, code: bytes) -> None:
        """Notify every server that is in a room, this one too."""
        self.redis.send(HERE + code, (b"EVALSHA", _NOTIFY_ROOM, b"1", HERE + code, notice + code))

    def note_absent(self, code: bytes, players: Iterable[str], then: Then) -> None:
        """Say that just these players are absent. The reply is for how many milliseconds each has been."""
        self.redis.send(ABSENT + code, (b"EVALSHA", _NOTE_ABSENT, b"1", ABSENT + code, *players), then)

    def announce(self, code: bytes, who: bytes, changed: bool, then: Then) -> None:
        """Say who is here, if anyone.

        The reply tells whether this server's entry is new, then pairs each other's channel with who is there.
        """
        key = HERE + code
        words = (b"EVALSHA", _ANNOUNCE, b"1", key, self.channel, who, ARRIVED + code, int(changed))
        self.redis.send(key, words, then)

    async def say(self, code: bytes, line: bytes) -> list[bytes]:
        lines: list[bytes] = await self.redis.call(CHAT + code, b"EVALSHA", _SAY, 1, CHAT + code, line)
        return lines

    def read_chat(self, code: bytes, then: Then) -> None:
        self.redis.send(CHAT + code, (b"LRANGE", CHAT + code, 0, -1), then)

    async def remember(self, player: str, code: str, most: int) -> None:
        """Index a seat before it is committed, so that no seat is ever missing from the index."""
        key = PLAYER + player.encode()
        if await self._ask_index(key, b"EVALSHA", _REMEMBER, 1, key, code, now_ms(), most) == 0:
            raise Refused(Code.LIMIT_REACHED, f"You have {most} unfinished rooms. Finish or leave one first.")

    def forget(self, player: str, code: str) -> None:
        key = PLAYER + player.encode()
        self.redis.send(key, (b"ZREM", key, code))

    async def remembered(self, player: str) -> dict[str, float]:
        """Each room in a player's index, newest first, with its age in seconds."""
        key = PLAYER + player.encode()
        flat = await self._ask_index(key, b"ZREVRANGE", key, 0, -1, b"WITHSCORES")
        return {
            code.decode(errors="replace"): (now_ms() - float(at)) / 1000
            for code, at in zip(flat[::2], flat[1::2], strict=True)
        }

    async def remember_left(self, player: str, code: str) -> None:
        key = PLAYER + player.encode() + LEFT
        await self._ask_index(key, b"ZADD", key, now_ms(), code)
        self.redis.send(key, (b"ZREMRANGEBYRANK", key, 0, -LEFT_ROOMS - 1))

    def forget_left(self, player: str, code: str) -> None:
        key = PLAYER + player.encode() + LEFT
        self.redis.send(key, (b"ZREM", key, code))

    async def left(self, player: str) -> list[str]:
        """The games that a player may have left unfinished, newest first."""
        key = PLAYER + player.encode() + LEFT
        return [
            code.decode(errors="replace") for code in await self._ask_index(key, b"ZREVRANGE", key, 0, -1)
        ]

    def advertise(self, code: str, address: str, host: str) -> bytes:
        """It returns the entry, with which to withdraw it."""
        entry = f"{code} {blake2b(address.encode(), digest_size=3).hexdigest()} {host}".encode()
        self.redis.send(LOBBY, (b"ZADD", LOBBY, now_ms(), entry))
        return entry

    def withdraw(self, entry: bytes) -> None:
        self.redis.send(LOBBY, (b"ZREM", LOBBY, entry))

    async def advertised(self) -> list[Advert]:
        """The adverts, newest first. An entry that is only a code has an empty address and host."""
        self.redis.send(LOBBY, (b"ZREMRANGEBYSCORE", LOBBY, 0, now_ms() - PRESENCE_MS))
        entries = await self._ask_index(LOBBY, b"ZREVRANGE", LOBBY, 0, ADVERTS_READ - 1)
        return [Advert(entry, *f"{entry.decode(errors='replace')}  ".split(" ")[:3]) for entry in entries]

    async def _ask_index(self, key: bytes, *words: Word) -> Any:
        """Run a command on an index of rooms. A damaged one lists nothing, since rooms open without it."""
        try:
            return await self.redis.call(key, *words)
        except Damaged:
            return []

    async def probe(self) -> None:
        """Raise unless Redis takes a write, which one that is full, loading or read-only does not."""
        await self.redis.call(self.channel, b"SET", self.channel, 1, b"PX", 1000)

    async def gathering(self, game: str, full: str, fresh: str, wait_ms: int) -> str:
        """The room of the next quick match. It is `fresh` if there was none, or if it was `full`."""
        key = QUICK + game.encode()
        code: bytes = await self.redis.call(key, b"EVALSHA", _GATHER, 1, key, full, fresh, wait_ms)
        return code.decode()

    async def book(self, ticket: str, previous: str, code: str) -> str:
        """Note a quick match before its seat is committed, so that a resend finds the seat.

        It returns the booked room, which is another if a copy of the request replaced `previous` first.
        """
        key = TICKET + ticket.encode()
        booked: bytes = await self.redis.call(key, b"EVALSHA", _BOOK, 1, key, previous, code)
        return booked.decode()

    async def booked(self, ticket: str) -> str:
        key = TICKET + ticket.encode()
        code: bytes | None = await self.redis.call(key, b"GET", key)
        return (code or b"").decode()
