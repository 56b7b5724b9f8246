"""Two servers on a three-shard Redis Cluster."""

import asyncio
from itertools import chain

import pytest

from duckhall.client import Refused, connect
from duckhall.lab.process import ServerProcess
from duckhall.protocol import Said
from duckhall.server.storage.store import CHAT, HERE, LOBBY, PLAYER, QUICK, ROOM
from tests.chaos.checker import check
from tests.chaos.crowd import crowd_at
from tests.rigs.cluster import ClusterProcess
from tests.rigs.games import GAMES
from tests.rigs.waiting import PATIENCE, until
from tests.rigs.wire import fetch


@pytest.fixture(scope="module")
def site():
    with ClusterProcess() as cluster:
        flags = ("--redis", cluster.url, "--no-rate-limits", "--quick-seconds", "600")
        with ServerProcess(*flags) as one, ServerProcess(*flags) as other:
            yield cluster, one, other
            assert '"level": "error"' not in one.output + other.output


def keys_of(*codes):
    return [prefix + code.encode() for code in codes for prefix in (ROOM, HERE, CHAT)]


async def test_both_games_finish_while_their_own_slots_migrate(site):
    cluster, one, other = site
    async with crowd_at(one.url, other.url, rooms=6) as crowd:
        for target in [*cluster.nodes, cluster.nodes[0]]:
            for _ in cluster.migrate(keys_of(*crowd.rooms), target):
                await crowd.moves_on()
        await crowd.finish()
    assert check(crowd.testimonies, cluster.client()).wrongs == {}
    for node in cluster.nodes:
        assert {"errorstat_ASK", "errorstat_MOVED"} <= set(node.client.info("errorstats"))


async def test_lobby_quick_match_chat_and_presence_work_at_each_stage_of_a_migration(site):
    cluster, one, other = site

    async def hears(room, text):
        return await anext(
            one.name async for one in room.feed() if isinstance(one, Said) and one.text == text
        )

    async with connect(one.url, name="Ada") as ada, connect(other.url, name="Bo") as bo:
        hosted = await ada.create("sitting-ducks", seats=4, public=True)
        indexes = [LOBBY, PLAYER + bo.player.encode(), *(QUICK + game.encode() for game in GAMES)]
        moves = [cluster.migrate(keys_of(hosted.code) + indexes, target) for target in cluster.nodes[1:]]
        for text in (f"{number}: {stage}" for number, stage in enumerate(chain(*moves))):
            assert hosted.code in [listed.room for listed in (await bo.list_rooms()).open]
            joined = await bo.join(hosted.code)
            await until(lambda: hosted.presence and len(hosted.presence.players) == 2)
            assert hosted.code in [listed.room for listed in (await bo.list_rooms()).yours]
            await joined.chat(text)
            assert await asyncio.wait_for(hears(hosted, text), PATIENCE) == "Bo"
            await joined.leave()
            await until(lambda: hosted.presence.players == (ada.player,))

            first, second = await ada.quick("sitting-ducks"), await bo.quick("sitting-ducks")
            assert first.code == second.code
            await first.leave()
            await second.leave()


async def test_a_device_is_linked_and_signed_out_across_shards(site):
    _, one, other = site
    async with connect(one.url) as first, connect(other.url, link=(await first.link()).code) as second:
        room = await first.create("sitting-ducks")
        await second.sign_out_others()
        with pytest.raises(Refused, match="signed out"):
            await room.started()
        assert [listed.room for listed in (await second.list_rooms()).yours] == [room.code]


async def test_play_goes_on_when_the_shard_named_in_the_url_fails_over():
    with ClusterProcess(replica=True, cluster_node_timeout=1000) as cluster:
        primary, replica = cluster.nodes[0], cluster.nodes[-1]
        flags = ("--redis", primary.url, "--no-rate-limits")
        with ServerProcess(*flags) as busy, ServerProcess(*flags) as idle:
            async with crowd_at(busy.url, rooms=6) as crowd:
                while not replica.client.keys(ROOM + b"*"):
                    await crowd.moves_on()
                # Replication is asynchronous, so a failover is lossless only if the replica has caught up.
                primary.client.client_pause(60_000, all=False)
                offset = primary.client.info()["master_repl_offset"]
                await until(lambda: replica.client.info()["slave_repl_offset"] >= offset)
                primary.kill()
                await crowd.finish()
            assert replica.client.info()["role"] == "master"
            assert check(crowd.testimonies, cluster.client()).wrongs == {}
            # This one had never been redirected, so it had to learn of the other nodes by asking.
            await until(lambda: fetch(f"{idle.http_url}/healthz")[0] == 200)
