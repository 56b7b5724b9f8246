"""What the servers share about the scan for older servers' games: who runs it, and whether it is done."""

import asyncio
from contextlib import suppress

from redis.exceptions import ResponseError

from .connection import TIMEOUT_SECONDS
from .pipeline import script
from .store import SERVER, Store

LEASE = b"duckhall:backfill:1:lease"
"""The channel of the server that watches for older servers, and scans."""
SCANNED = b"duckhall:backfill:1:scanned"
"""How many rooms the last scan found. It is absent while a scan is needed."""

LEASE_MS = 12_000
UNWATCHED_MS = 600_000
"""A scan is forgotten if no server watches for this long, as after a return to the older release."""
OLDER_CHANNELS = SERVER + b"?" * 16

_TAKE = script(f"""
local holder = redis.pcall('GET', KEYS[1])
if type(holder) == 'string' and holder ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', {LEASE_MS})
return 1
""")

_DROP = script("if redis.pcall('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end")


class BackfillStore:
    def __init__(self, store: Store) -> None:
        self._redis = store.redis
        self._channel = store.channel

    async def take_lease(self) -> bool:
        """Take or renew it, unless another server has it."""
        return bool(await self._redis.call(LEASE, b"EVALSHA", _TAKE, 1, LEASE, self._channel))

    def drop_lease(self) -> None:
        self._redis.send(LEASE, (b"EVALSHA", _DROP, 1, LEASE, self._channel))

    async def last_scan(self) -> int | None:
        """Asking keeps it from being forgotten."""
        rooms = await self._redis.call(SCANNED, b"GETEX", SCANNED, b"PX", UNWATCHED_MS)
        return None if rooms is None else int(rooms)

    async def note_scan(self, rooms: int) -> None:
        await self._redis.call(SCANNED, b"SET", SCANNED, rooms, b"PX", UNWATCHED_MS)

    async def forget_scan(self) -> None:
        await self._redis.call(SCANNED, b"DEL", SCANNED)

    async def older_server_running(self) -> bool:
        """Each server subscribes to a channel of its own, whose name shows its release."""
        for primary in await self._redis.survey():
            connection = self._redis.connection(primary)
            try:
                with suppress(ResponseError):  # some hosts of Redis forbid the command
                    async with asyncio.timeout(TIMEOUT_SECONDS):
                        await connection.send_command("PUBSUB", "CHANNELS", OLDER_CHANNELS)
                        if await connection.read_response():
                            return True
            finally:
                await connection.disconnect(nowait=True)
        return False
