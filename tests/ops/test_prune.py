import asyncio

import pytest
from click.testing import CliRunner
from redis import Redis

from duckhall.cli import main
from duckhall.lab.process import ServerProcess
from duckhall.server.ops import prune as pruning
from duckhall.server.storage.private_redis import socket_of
from duckhall.server.storage.steps import MARK_LENGTH, SEALED, decode_step, encode_step
from duckhall.server.storage.store import CHAT, DAY_MS, PLAYER, ROOM
from tests.chaos.checker import stored_steps
from tests.rigs.cluster import ClusterProcess
from tests.rigs.games import GAMES
from tests.rigs.redis import RedisProcess, free_port
from tests.rigs.wire import Wires, fetch


def run(*words):
    return CliRunner().invoke(main, ["prune", *map(str, words)])


def prune(*words):
    result = run(*words)
    assert result.exit_code == 0, result.output
    return [line.strip() for line in result.output.splitlines()]


async def play(server):
    """The codes of a finished game of each kind, the last of which has a rematch, and of one in play."""
    async with Wires() as wires:
        wire, codes = await wires(server), []
        for game in GAMES:
            codes.append(await wire.create(game, seats=2, bots=["random"], seed="prune"))
            await wire.finish()
        await wire.ask("chat", room=wire.room, text="Again?")
        return codes, (await wire.enter("rematch", room=wire.room))["room"]


@pytest.fixture(scope="module")
def samples():
    """The entries of each room of `play`."""
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as server:
        finished, unfinished = asyncio.run(play(server))
        return [stored_steps(redis.client, code) for code in (*finished, unfinished)]


def store(redis, code, entries, days_old):
    last = decode_step(entries[-1])
    last.at -= days_old * DAY_MS
    redis.rpush(ROOM + code.encode(), *entries[:-1], encode_step(last))


def stored(redis, prefix=ROOM):
    return {key.removeprefix(prefix).decode() for key in redis.scan_iter(prefix + b"*")}


def test_only_what_was_asked_for_is_deleted_and_only_once_confirmed(samples):
    ducks, dungeon, unfinished = samples
    with RedisProcess() as process:
        redis, flags = process.client, ("--redis", process.url, "--older-than", 30)
        store(redis, "DUCKS", ducks, 31)
        store(redis, "DUNGEON", dungeon, 31)
        store(redis, "PAUSED", unfinished, 31)
        store(redis, "RECENT", ducks, 29)
        redis.rpush(ROOM + b"NEWER", bytes(MARK_LENGTH) + b"\xff")
        redis.rpush(CHAT + b"DUCKS", "Quack")
        redis.zadd(PLAYER + b"ada", {"PAUSED": 1, "EXPIRED": 1})
        redis.set("other:program", 1)
        before = set(redis.keys())

        assert prune(*flags) == [
            "2 old and finished: to delete",
            "1 old and unfinished: kept",
            "1 recent: kept",
            "1 unreadable by this version: kept",
            "Nothing has been deleted. Add --yes to go ahead.",
        ]
        assert "1 old and unfinished: to delete" in prune(*flags, "--unfinished")
        assert (set(redis.keys()), redis.zcard(PLAYER + b"ada")) == (before, 2)

        assert "2 old and finished: deleted" in prune(*flags, "--yes")
        assert (stored(redis), stored(redis, CHAT)) == ({"PAUSED", "RECENT", "NEWER"}, set())
        assert redis.zrange(PLAYER + b"ada", 0, -1) == [b"PAUSED"]

        prune(*flags, "--yes", "--unfinished")
        assert set(redis.keys()) == {ROOM + b"RECENT", ROOM + b"NEWER", b"other:program"}


def test_damaged_rooms_are_named_and_kept_and_the_rest_are_pruned(samples):
    first, *_, last = samples[0]
    mark = bytes(MARK_LENGTH)
    with RedisProcess() as process:
        redis = process.client
        store(redis, "DUCKS", samples[0], 31)
        redis.set(ROOM + b"TEXT", "Quack")
        redis.rpush(ROOM + b"CUT", first, last[:-9])
        redis.rpush(ROOM + b"HEADLESS", last)
        redis.rpush(ROOM + b"SEALED", mark + SEALED + b"not zlib")
        redis.set(PLAYER + b"ada", "Quack")
        damaged = ["CUT", "HEADLESS", "SEALED", "TEXT"]
        assert prune("--redis", process.url, "--older-than", 30, "--yes") == [
            "1 old and finished: deleted",
            "4 damaged: kept",
            *(f"Damaged: 'duckhall:room:{code}'" for code in damaged),
        ]
        assert stored(redis) == set(damaged)


def test_a_room_that_moves_while_it_is_judged_is_spared(samples, monkeypatch):
    with RedisProcess() as redis:
        store(redis.client, "PAUSED", samples[0][:5], 31)

        def decode_as_a_player_moves(entry, *fact_type):
            redis.client.rpush(ROOM + b"PAUSED", samples[0][5])
            return decode_step(entry, *fact_type)

        monkeypatch.setattr(pruning, "decode_step", decode_as_a_player_moves)
        assert "1 recent: kept" in prune("--redis", redis.url, "--older-than", 30, "--unfinished", "--yes")
        assert stored(redis.client) == {"PAUSED"}


def test_every_shard_of_a_cluster_is_pruned(samples):
    with ClusterProcess() as cluster:
        redis = cluster.client()
        for number in range(40):
            store(redis, str(number), samples[0], number)
        assert all(node.client.dbsize() > 5 for node in cluster.nodes)
        assert "36 old and finished: deleted" in prune("--redis", cluster.url, "--older-than", 3.5, "--yes")
        assert stored(redis) == {"0", "1", "2", "3"}


def test_a_private_redis_is_pruned_whether_its_server_runs_or_not():
    with ServerProcess() as server:
        finished, unfinished = asyncio.run(play(server))
        flags, log = ("--data", server.data, "--older-than", 0, "--yes"), f"/rooms/{finished[0]}/log"
        assert fetch(server.http_url + log)[0] == 200
        assert "2 old and finished: deleted" in prune(*flags)
        assert fetch(server.http_url + log)[0] == 404
        on_disk = b"".join(file.read_bytes() for file in server.data.glob("appendonlydir/*"))
        assert ROOM + finished[0].encode() not in on_disk
        with Redis(unix_socket_path=str(socket_of(server.data))) as redis:
            assert stored(redis) == {unfinished}

        server.stop()
        assert "1 old and unfinished: deleted" in prune(*flags, "--unfinished")
        assert not (server.data / "redis.sock").exists()
        server.start()
        assert fetch(f"{server.http_url}/rooms/{unfinished}/log")[0] == 404


def test_mistakes_get_a_clear_error(tmp_path):
    assert "No server has kept games" in run("--older-than", 1, "--data", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()
    assert "Cannot reach" in run("--older-than", 1, "--redis", f"redis://127.0.0.1:{free_port()}").stderr
    for days in ("nan", "-1", "a week"):
        assert "--older-than" in run("--older-than", days, "--data", tmp_path, "--yes").stderr
