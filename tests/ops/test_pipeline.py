"""The pipeline and the subscriber, on a real Redis and a real cluster."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from redis.crc import key_slot
from structlog.testing import capture_logs

from duckhall.protocol import Code
from duckhall.server.storage import notices, pipeline
from duckhall.server.storage.node import BATCH_COMMANDS
from duckhall.server.storage.pipeline import Damaged, Pipeline, Unavailable, script
from duckhall.server.storage.store import Store
from tests.rigs.cluster import ClusterProcess
from tests.rigs.proxy import Proxy
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until

KEYS = [b"key:%d" % number for number in range(30)]


@pytest.fixture
def redis():
    with RedisProcess() as redis:
        yield redis


@asynccontextmanager
async def piped(url):
    opened = Pipeline(url)
    try:
        yield opened
    finally:
        await opened.close()


async def round_trip(commands, keys=KEYS):
    await asyncio.gather(*(commands.call(key, b"SET", key, key) for key in keys))
    return await asyncio.gather(*(commands.call(key, b"GET", key) for key in keys))


async def test_replies_keep_their_order_across_batches_and_split_reads(redis):
    async with piped(redis.url) as commands:
        replies, count = [], BATCH_COMMANDS * 2 + 1
        for _ in range(count):
            commands.send(b"n", (b"INCR", b"n"), replies.append)
        assert await commands.call(b"", b"ECHO", bytes(1 << 20)) == bytes(1 << 20)
        assert replies == list(range(1, count + 1))


async def test_commands_gather_while_a_batch_is_out_and_go_as_one(redis):
    async with Proxy(redis.port) as proxy, piped(f"redis://127.0.0.1:{proxy.port}") as commands:
        await commands.call(b"", b"PING")
        batches = []
        proxy.on_request = lambda link, data: batches.append(data.count(b"PING"))
        redis.freeze()
        for _ in range(5):
            commands.send(b"", (b"PING",))
            await until(lambda: batches)
            await asyncio.sleep(0)
        redis.thaw()
    assert batches == [1, 4]


async def test_a_command_past_the_bound_fails_at_once_and_the_rest_are_carried_out(redis, monkeypatch):
    monkeypatch.setattr(pipeline, "MOST_QUEUED", 3)
    async with piped(redis.url) as commands:
        replies = []
        with capture_logs():
            for _ in range(4):
                commands.send(b"n", (b"INCR", b"n"), replies.append)
        assert replies == []
        await until(lambda: len(replies) == 4)
        assert (replies[0].code, replies[1:]) == (Code.UNAVAILABLE, [1, 2, 3])


@pytest.mark.parametrize(
    "words",
    [
        (b"LRANGE", b"odd", 0, -1),
        (b"EVALSHA", script("return redis.call('LINDEX', KEYS[1], 0)"), 1, b"odd"),
        (b"EVALSHA", script("return redis.call('GET', KEYS[1]) + 1"), 1, b"odd"),
    ],
)
async def test_a_damaged_key_is_named_once_and_is_no_outage(redis, words):
    redis.client.set("odd", "text")
    async with piped(redis.url) as commands:
        with capture_logs() as logs:
            for _ in range(2):
                with pytest.raises(Damaged) as caught:
                    await commands.call(b"odd", *words)
        assert not caught.value.code.retryable
        assert [(line["event"], line["key"]) for line in logs] == [("key_damaged", "odd")]
        assert commands.troubled_at == 0


async def test_something_that_is_not_redis_is_unavailable(redis):
    async with Proxy(redis.port) as proxy, piped(f"redis://127.0.0.1:{proxy.port}") as commands:
        proxy.on_reply = lambda link, data: data.replace(b"+PONG", b"HTTP/1.1 400")
        with capture_logs(), pytest.raises(Unavailable):
            await commands.call(b"", b"PING")
        assert await commands.call(b"", b"ECHO", b"back") == b"back"


async def test_a_redirection_with_no_host_means_the_same_host():
    with ClusterProcess(cluster_preferred_endpoint_type="unknown-endpoint") as nodes:
        async with piped(nodes.url) as commands:
            assert await round_trip(commands) == KEYS
            assert set(await commands.survey()) == {("127.0.0.1", node.port) for node in nodes.nodes}


async def test_commands_and_notices_leave_a_node_that_was_removed(monkeypatch):
    monkeypatch.setattr(notices, "CHECK_SECONDS", 0.2)
    with ClusterProcess() as nodes:
        removed, *staying = nodes.nodes
        async with piped(nodes.url) as commands:
            store, heard = Store(commands), []
            listening = asyncio.create_task(notices.listen(store, lambda *one: heard.append(one), list))
            await commands.survey()
            assert await round_trip(commands) == KEYS
            await until(lambda: removed.client.pubsub_channels())
            orphans = [key for key in KEYS if key_slot(key) < 5000]

            nodes.remove(removed, heir=staying[0])

            assert await round_trip(commands, orphans) == orphans != []
            await until(lambda: staying[1].client.publish(store.channel, "mROOM") is not None and heard)
            assert heard[0] == (b"m", b"ROOM")
            listening.cancel()
            await asyncio.wait([listening])
