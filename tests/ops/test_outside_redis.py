"""A Redis of the host's own: logins, TLS, warnings, and a change of primary."""

import asyncio
import json
import re
import subprocess
from pathlib import Path

import pytest

from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from duckhall.protocol import DuckhallError
from duckhall.server.storage import outside_redis
from duckhall.server.storage.outside_redis import check_redis
from tests.chaos.checker import check
from tests.chaos.crowd import crowd_at
from tests.rigs.proxy import Proxy
from tests.rigs.redis import RedisProcess, free_port
from tests.rigs.waiting import until
from tests.rigs.wire import fetch
from tests.server.test_start_up import failure

PAGE = Path(__file__).parents[2] / "docs/deployment.md"


async def play_across_two_servers(url):
    with ServerProcess("--redis", url) as one, ServerProcess("--redis", url) as other:
        async with crowd_at(one.url, other.url, rooms=2) as crowd:
            await crowd.finish()
        async with connect(one.url) as client:
            await (await client.quick("duckgeon")).chat("Quack")
            await (await client.create("duckgeon", public=True)).leave()
            assert len((await client.list_rooms()).yours) == 1
        assert fetch(f"{one.http_url}/healthz")[0] == 200
        assert warnings(one) + warnings(other) == []


def warnings(server):
    lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
    return [line["event"] for line in lines if line["level"] != "info"]


async def test_password_over_tls(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    tls = {"tls_port": port, "tls_key_file": key, "tls_cert_file": certificate, "tls_auth_clients": "no"}
    with RedisProcess(requirepass="p@ss/word", **tls):
        url = f"rediss://:p%40ss%2Fword@127.0.0.1:{port}"
        assert "certificate verify failed" in failure("--redis", url)
        await play_across_two_servers(f"{url}?ssl_ca_certs={certificate}")


async def test_the_documented_acl_user_has_all_that_it_needs():
    rule = re.search(r"^ACL SETUSER .*", PAGE.read_text(), re.MULTILINE)[0]
    with RedisProcess() as redis:
        redis.client.execute_command(*rule.split())
        await play_across_two_servers(f"redis://duckhall:PASSWORD@127.0.0.1:{redis.port}")
        assert redis.client.acl_log() == []


def test_a_user_with_no_channels_or_a_missing_database_is_refused_at_the_start():
    with RedisProcess() as redis:
        redis.client.execute_command(
            "ACL", "SETUSER", "mute", "on", ">secret", "~*", "+@all", "resetchannels"
        )
        assert "channel" in failure("--redis", f"redis://mute:secret@127.0.0.1:{redis.port}")
        assert "DB index" in failure("--redis", f"{redis.url}/99")


def refusal(redis, *rules):
    """What the start-up check says of a user who has everything, apart from these rules."""
    redis.client.execute_command(
        "ACL", "SETUSER", "ada", "reset", "on", ">secret", "~*", "&*", "+@all", *rules
    )
    try:
        check_redis(f"redis://ada:secret@127.0.0.1:{redis.port}")
    except DuckhallError as error:
        return str(error).partition(". ")[0]


def test_a_missing_permission_is_named_at_the_start():
    with RedisProcess() as redis:
        assert refusal(redis, "-cluster") is None
        for rule in ("-@scripting", "-evalsha", "-script"):
            assert "scripting" in refusal(redis, rule)
        assert refusal(redis, "-subscribe", "-rpush") == "Redis does not allow RPUSH, SUBSCRIBE"
        assert "ZADD" in refusal(redis, "resetkeys", "~duckhall:room:*")
        assert "RPUSH" in refusal(redis, "resetkeys", "%R~*")
        assert redis.client.keys() == []
    with RedisProcess(cluster_enabled="yes", cluster_port=free_port()) as node:
        assert refusal(node) is None
        assert refusal(node, "-cluster|slots") == "Redis does not allow CLUSTER SLOTS"


def test_the_start_up_check_lists_every_command_that_a_server_uses():
    package = Path(outside_redis.__file__).parents[1]
    files = [file for file in package.rglob("*.py") if file.stem not in ("prune", "append_only")]
    words = {word for file in files for word in re.findall(r"""(?:call\('|b")([A-Z]+)\b""", file.read_text())}
    with RedisProcess() as redis:
        used = {word for word in words if word.lower().encode() in redis.client.command_list()}
    assert used - {command.split()[0].upper() for command in outside_redis.COMMANDS} == {"EVALSHA"}


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"maxmemory": "1gb"}, []),
        ({"maxmemory": "1gb", "maxmemory_policy": "allkeys-lru"}, ["redis_may_evict"]),
        ({"appendonly": "no"}, ["redis_not_persistent"]),
    ],
)
def test_warns_of_a_redis_that_may_lose_games(settings, expected):
    with RedisProcess(**settings) as redis, ServerProcess("--redis", redis.url) as server:
        assert warnings(server) == expected


async def test_follows_an_address_that_moves_to_a_new_primary():
    """As a managed Redis does: the old primary lives on as a replica, and keeps its connections."""
    with RedisProcess(repl_diskless_sync_delay=0) as old, RedisProcess() as new:
        new.client.replicaof("127.0.0.1", old.port)
        await until(lambda: new.client.info()["master_link_status"] == "up")
        async with Proxy(old.port) as address:
            server = ServerProcess("--redis", f"redis://127.0.0.1:{address.port}")
            await asyncio.to_thread(server.__enter__)
            try:
                async with crowd_at(server.url, rooms=2) as crowd:
                    old.client.execute_command("FAILOVER")
                    await until(lambda: new.client.info()["role"] == "master")
                    address.target_port = new.port
                    await crowd.finish()
            finally:
                await asyncio.to_thread(server.__exit__)
        assert check(crowd.testimonies, new.client).wrongs == {}
