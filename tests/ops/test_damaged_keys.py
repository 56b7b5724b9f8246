"""A key of the wrong type, or a corrupt entry, harms only what it holds."""

import pytest

from duckhall.lab.process import ServerProcess
from duckhall.server.storage.steps import MARK_LENGTH, SEALED
from duckhall.server.storage.store import CHAT, HERE, LOBBY, PLAYER, QUICK, ROOM
from tests.rigs.redis import RedisProcess
from tests.rigs.wire import step

DAMAGE = {
    "wrong type": lambda redis, key: redis.set(key, "Quack"),
    "cut entry": lambda redis, key: redis.rpush(key, bytes(MARK_LENGTH) + b"\x01\x96"),
    "bad seal": lambda redis, key: redis.lset(key, 0, bytes(MARK_LENGTH) + SEALED + b"not zlib"),
}


@pytest.fixture(scope="module")
def site():
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as server:
        yield redis.client, server
        assert "redis_unavailable" not in server.output


@pytest.mark.parametrize("how", DAMAGE)
async def test_a_damaged_room_alone_is_reported_and_skipped(site, wires, how):
    redis, server = site
    host = await wires(server)
    bad, good = await host.create(public=True), await host.create(public=True)
    DAMAGE[how](redis, key := ROOM + bad.encode())
    before = redis.dump(key)

    back = await wires(server, token=host.token)
    assert back.heard[0]["rooms"] == [good]
    listing = await back.ask("list_rooms")
    assert [one["room"] for one in listing["yours"]] == [good]
    assert {good, bad} & {one["room"] for one in listing["open"]} == {good}
    assert await back.refusal("join", room=bad) == "internal"
    assert bad in server.output
    assert redis.dump(key) == before
    assert redis.zscore(PLAYER + host.player.encode(), bad)  # so that it is listed again once mended


async def test_play_goes_on_when_any_other_key_is_damaged(site, wires):
    redis, server = site
    players = await wires.table(server, server)
    code, player = players[0].room.encode(), players[0].player.encode()
    for key in (LOBBY, PLAYER + player, HERE + code, CHAT + code):
        redis.set(key, "Quack")
    redis.rpush(QUICK + b"sitting-ducks", "Quack")

    players[0] = await wires(server, token=players[0].token)
    await players[0].enter("join", room=code.decode())
    await step(players)
    assert (await players[0].ask("list_rooms"))["type"] == "ok"
    await players[0].create(public=True)
    await players[0].enter("quick", game="sitting-ducks")


@pytest.mark.parametrize("line", [b"Quack", b"\xff", b'{"type":"said"}', b"[" * 100_000], ids=range(4))
async def test_a_damaged_chat_line_alone_is_skipped(site, wires, line):
    redis, server = site
    one, other = await wires.table(server, server)
    await one.ask("chat", room=one.room, text="before")
    redis.rpush(CHAT + one.room.encode(), line)
    await one.ask("chat", room=one.room, text="after")
    await other.expect("said", lambda said: said["text"] == "after")
    assert [said["text"] for said in other.of_type("said")] == ["before", "after"]
