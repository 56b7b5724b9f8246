"""A first look at a Redis that the host runs."""

from typing import Any

import structlog
from redis import Redis
from redis.exceptions import AuthenticationError, NoPermissionError, RedisError, ResponseError

from duckhall.protocol import DuckhallError

from .store import SERVER

log = structlog.get_logger()


def inspect_redis(url: str) -> dict[str, Any]:
    """Refuse a Redis that cannot be used. It returns its `INFO`, which is empty if that is not allowed."""
    try:
        with Redis.from_url(url, protocol=2, socket_timeout=5, socket_connect_timeout=5) as redis:
            redis.publish(SERVER, "")  # a new ACL user has no channels, and nothing else would show it
            try:
                return dict(redis.info())
            except ResponseError:
                return {}
    except AuthenticationError:
        cause = "Redis refused the password. Give it as --redis redis://:PASSWORD@HOST."
    except NoPermissionError as error:
        cause = f"The Redis user needs the keys ~duckhall:* and the channels &duckhall:*, but {error}"
    except ResponseError as error:
        cause = f"Cannot use the Redis of --redis: {error}"
    except (RedisError, ValueError, TypeError) as error:
        cause = f"Cannot reach the Redis of --redis: {error}"
    raise DuckhallError(cause)


def warn_of_losses(info: dict[str, Any]) -> None:
    if not info:
        log.warning("redis_not_inspected", advice="Allow INFO, or check eviction and persistence yourself.")
        return
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        log.warning("redis_may_evict", advice="Games may vanish. Set maxmemory-policy to noeviction.")
    if not info.get("aof_enabled"):
        log.warning("redis_not_persistent", advice="A crash of Redis loses moves. Set appendonly to yes.")
