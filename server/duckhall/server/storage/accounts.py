"""What Redis keeps of a player beyond their rooms: a chosen name, their devices, and unused link codes.

A device is named by the hash of its token, or by `FIRST`. Most players have no account at all: their
first token alone says who they are.
"""

from dataclasses import dataclass
from typing import Any

from duckhall.protocol import Code, Refused
from duckhall.protocol.errors import SIGNED_OUT

from .pipeline import Pipeline, script
from .store import DAY_MS, EVERY_SERVER

ACCOUNT = b"duckhall:account:1:"
"""A hash of `name`, `secret`, `epoch` (a count of sign-outs), `first_out`, and `d:HASH` for each device."""
LINK = b"duckhall:link:1:"
"""A hash for one link code, under its first letters: `player`, `epoch`, `digest`, `claim`, and tries."""
WRONG_LINKS = b"duckhall:wrong-links:"
"""How many wrong link codes an address has sent lately."""

FIRST = ""
ACCOUNT_CHANGED = b"p"
"""A notice to every server, followed by the player's id."""
NAME_MS = 400 * DAY_MS
"""How long an account that holds only a name outlasts its last use. One with devices is kept for good."""
LINK_SECONDS = 300
RESEND_SECONDS = 60
WRONG_LINK_SECONDS = 600
MOST_DEVICES = 50

_PRELUDE = f"""
local account = KEYS[1]
local function signed_in(device)
  if device == '{FIRST}' then return redis.call('HEXISTS', account, 'first_out') == 0 end
  return redis.call('HEXISTS', account, 'd:' .. device) == 1
end
local function linked()
  local fields = {{}}
  for _, field in ipairs(redis.call('HKEYS', account)) do
    if field:sub(1, 2) == 'd:' then table.insert(fields, field) end
  end
  return fields
end
local function epoch() return redis.call('HGET', account, 'epoch') or '0' end
local function notify(player)
  redis.call('PUBLISH', '{EVERY_SERVER.decode()}', '{ACCOUNT_CHANGED.decode()}' .. player)
end
"""

_READ = script(f"""{_PRELUDE}
if not signed_in(ARGV[1]) then return false end
redis.call('PEXPIRE', account, {NAME_MS}, 'XX')
local kept = redis.call('HMGET', account, 'name', 'secret')
return {{kept[1] or '', kept[2] or '', epoch(), #linked() - (signed_in('{FIRST}') and 0 or 1)}}
""")

_KEEP = script(f"""{_PRELUDE}
local player, name, secret = ARGV[1], ARGV[2], ARGV[3]
local new, before = redis.call('EXISTS', account) == 0, redis.call('HGET', account, 'name')
redis.call('HSET', account, 'name', name, 'secret', secret)
if new then redis.call('PEXPIRE', account, {NAME_MS}) end
if name ~= before then notify(player) end
""")

_ADD_DEVICE = script(f"""{_PRELUDE}
if redis.call('EXISTS', account) == 0 or epoch() ~= ARGV[2] or #linked() >= {MOST_DEVICES} then return 0 end
redis.call('HSET', account, 'd:' .. ARGV[1], 1)
redis.call('PERSIST', account)
return 1
""")

_SIGN_OUT_OTHERS = script(f"""{_PRELUDE}
local player, device = ARGV[1], ARGV[2]
if not signed_in(device) then return 0 end
if redis.call('EXISTS', account) == 0 then return 1 end
redis.call('HINCRBY', account, 'epoch', 1)
if device ~= '{FIRST}' then redis.call('HSET', account, 'first_out', 1) end
for _, field in ipairs(linked()) do
  if field ~= 'd:' .. device then redis.call('HDEL', account, field) end
end
notify(player)
return 1
""")

_OFFER = script(f"""
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
redis.call('HSET', KEYS[1], 'player', ARGV[1], 'epoch', ARGV[2], 'digest', ARGV[3])
redis.call('EXPIRE', KEYS[1], {LINK_SECONDS})
return 1
""")

_TRY = script("""
if redis.call('EXISTS', KEYS[1]) == 0 then return false end
if redis.call('HINCRBY', KEYS[1], 't:' .. ARGV[1], 1) > tonumber(ARGV[2]) then return false end
return redis.call('HMGET', KEYS[1], 'player', 'epoch', 'digest')
""")

_CLAIM = script(f"""
if redis.call('HGET', KEYS[1], 'digest') ~= ARGV[1] then return 0 end
if redis.call('HSETNX', KEYS[1], 'claim', ARGV[2]) == 1 then
  redis.call('EXPIRE', KEYS[1], {RESEND_SECONDS})
end
return redis.call('HGET', KEYS[1], 'claim') == ARGV[2] and 1 or 0
""")

_COUNT_WRONG = script(f"""
local count = redis.call('INCR', KEYS[1])
redis.call('EXPIRE', KEYS[1], {WRONG_LINK_SECONDS}, 'NX')
return count
""")


@dataclass(frozen=True, slots=True)
class Account:
    name: str = ""
    secret: str = ""
    """What the codes of the player's rooms are made from. It does not sign anyone in."""
    epoch: str = "0"
    other_devices: int = 0


@dataclass(frozen=True, slots=True)
class Offer:
    """A link code as it is stored. It is good only while the account's epoch stays the same."""

    player: str
    epoch: str
    digest: str


class SignedOut(Refused):
    def __init__(self) -> None:
        super().__init__(Code.BAD_TOKEN, SIGNED_OUT)


class Accounts:
    def __init__(self, redis: Pipeline) -> None:
        self._redis = redis

    async def read(self, player: str, device: str) -> Account:
        """A player's account, unless this device is signed out of it."""
        found = await self._run(_READ, ACCOUNT, player, device)
        if found is None:
            raise SignedOut
        name, secret, epoch, others = found
        return Account(name.decode(), secret.decode(), epoch.decode(), others)

    async def keep(self, player: str, name: str, secret: str) -> None:
        """Make or update an account. Every server hears of a new name."""
        await self._run(_KEEP, ACCOUNT, player, player, name, secret)

    async def add_device(self, offer: Offer, device: str) -> bool:
        return bool(await self._run(_ADD_DEVICE, ACCOUNT, offer.player, device, offer.epoch))

    async def sign_out_others(self, player: str, device: str) -> None:
        if not await self._run(_SIGN_OUT_OTHERS, ACCOUNT, player, player, device):
            raise SignedOut

    async def offer(self, selector: str, offer: Offer) -> bool:
        """Store a link code, unless another has its selector."""
        return bool(await self._run(_OFFER, LINK, selector, offer.player, offer.epoch, offer.digest))

    async def try_offer(self, selector: str, address: str, most: int) -> Offer | None:
        """The code with this selector, unless the address has tried it too often."""
        found = await self._run(_TRY, LINK, selector, address, str(most))
        return Offer(*(field.decode() for field in found)) if found else None

    async def claim(self, selector: str, offer: Offer, claimant: str) -> bool:
        """Spend a code. Only the same claimant may do so again, and only for a short while."""
        return bool(await self._run(_CLAIM, LINK, selector, offer.digest, claimant))

    async def count_wrong(self, address: str) -> int:
        count: int = await self._run(_COUNT_WRONG, WRONG_LINKS, address)
        return count

    async def _run(self, lua: bytes, prefix: bytes, name: str, *arguments: str) -> Any:
        key = prefix + name.encode()
        return await self._redis.call(key, b"EVALSHA", lua, 1, key, *arguments)
