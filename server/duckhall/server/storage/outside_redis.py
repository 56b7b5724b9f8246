"""Start-up checks of a Redis that the host runs: the login, the permissions, and what it may lose."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import structlog
from redis import Redis
from redis.exceptions import (
    AuthenticationError,
    BusyLoadingError,
    NoPermissionError,
    RedisError,
    ResponseError,
)

from duckhall.protocol import DuckhallError

COMMANDS = """
del duckhall:absent:x
exists duckhall:room:x
expire duckhall:link:x 0
get duckhall:quick:x
getex duckhall:backfill:x
hdel duckhall:here:x x
hexists duckhall:account:x x
hget duckhall:account:x x
hgetall duckhall:here:x
hincrby duckhall:account:x x 0
hkeys duckhall:account:x
hmget duckhall:account:x x
hrandfield duckhall:online:x
hscan duckhall:ladder:x 0
hset duckhall:here:x x x
hsetnx duckhall:link:x x x
incr duckhall:wrong-links:x
lindex duckhall:room:x 0
lpos duckhall:chat:x x
lrange duckhall:room:x 0 0
ltrim duckhall:room:x 0 0
persist duckhall:room:x
pexpire duckhall:room:x 0
ping
publish duckhall:server:x x
rpush duckhall:room:x x
scan 0
set duckhall:server:x x
set duckhall:ticket:x x
subscribe duckhall:server:x
time
unlink duckhall:room:x
zadd duckhall:player:x 0 x
zcard duckhall:player:x
zrangebylex duckhall:history:x - +
zrangebyscore duckhall:unsettled:x 0 0
zrem duckhall:player:x x
zremrangebyrank duckhall:player:x 0 0
zremrangebyscore duckhall:lobby 0 0
zrevrange duckhall:lobby 0 0
zrevrangebylex duckhall:history:x + -
zrevrank duckhall:ladder:x x
zscore duckhall:player:x x
""".strip().splitlines()
"""An example of each command that a server sends, or that its scripts call. None of these is run."""
CLUSTER_COMMANDS = ["asking", "cluster slots"]

_DENIED = """
if not redis.acl_check_cmd then return false end
local denied = {}
for _, command in ipairs(ARGV) do
  local words = {}
  for word in command:gmatch('%S+') do table.insert(words, word) end
  local known, allowed = pcall(redis.acl_check_cmd, unpack(words))
  if not (known and allowed) then table.insert(denied, command) end
end
return denied
"""

_NEEDS = "The Redis user needs those commands, the keys ~duckhall:* and the channels &duckhall:*."

log = structlog.get_logger()


def check_redis(url: str) -> None:
    """Refuse a Redis on which play would fail, and warn of one that may lose games."""
    with _client(url) as redis:
        try:
            _check_permissions(redis, url)
        except BusyLoadingError:
            log.warning("redis_not_inspected", advice="Redis is loading, so permissions were not checked.")
        _warn_of_losses(_info(redis))


def inspect_redis(url: str) -> dict[str, Any]:
    """Refuse a Redis that cannot be reached. It returns its `INFO`, which is empty if that is not allowed."""
    with _client(url) as redis:
        return _info(redis)


@contextmanager
def _client(url: str) -> Iterator[Redis]:
    """A client that has logged in. Its errors become one line that names the cause."""
    try:
        with Redis.from_url(url, protocol=2, socket_timeout=5, socket_connect_timeout=5) as redis:
            redis.connection_pool.release(redis.connection_pool.get_connection())
            yield redis
            return
    except AuthenticationError:
        cause = "Redis refused the password. Give it as --redis redis://:PASSWORD@HOST."
    except ResponseError as error:
        cause = f"Cannot use the Redis of --redis: {error}"
    except (RedisError, ValueError, TypeError) as error:
        cause = f"Cannot reach the Redis of --redis: {error}"
    raise DuckhallError(cause)


def _info(redis: Redis) -> dict[str, Any]:
    try:
        return dict(redis.info())
    except ResponseError:
        return {}


def _check_permissions(redis: Redis, url: str) -> None:
    clustered = b"cluster" in redis.execute_command("HELLO", 2)  # type: ignore[no-untyped-call]
    if clustered and url.startswith("unix:"):
        raise DuckhallError(
            "A Redis Cluster redirects by host and port, so give --redis as redis://HOST:PORT."
        )
    try:
        denied = redis.evalsha(redis.script_load(_DENIED), 0, *COMMANDS, *CLUSTER_COMMANDS * clustered)
    except NoPermissionError:
        raise DuckhallError(f"Redis does not allow scripting: SCRIPT LOAD and EVALSHA. {_NEEDS}") from None
    if denied is None:
        raise DuckhallError("The Redis of --redis is too old. It must be Redis 7 or later, or Valkey.")
    if denied:
        names = dict.fromkeys(command.decode().partition(" duckhall:")[0].upper() for command in denied)
        raise DuckhallError(f"Redis does not allow {', '.join(names)}. {_NEEDS}")


def _warn_of_losses(info: dict[str, Any]) -> None:
    if not info:
        log.warning("redis_not_inspected", advice="Allow INFO, or check eviction and persistence yourself.")
        return
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        log.warning("redis_may_evict", advice="Games may vanish. Set maxmemory-policy to noeviction.")
    if not info.get("aof_enabled"):
        log.warning("redis_not_persistent", advice="A crash of Redis loses moves. Set appendonly to yes.")
