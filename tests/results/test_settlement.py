"""Settlement, the sweeper and the backfill, on a real Redis and a real cluster, with no sockets."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from itertools import count
from time import time

import pytest

from duckhall.server.lobby import backfill
from duckhall.server.lobby.backfill import Backfill
from duckhall.server.lobby.settlement import Settlement
from duckhall.server.lobby.sweeper import PAUSE_SECONDS, STALL_SECONDS, Sweeper
from duckhall.server.ops.fairness import Scheduler
from duckhall.server.ops.limits import Limits
from duckhall.server.ops.metrics import Metrics
from duckhall.server.ops.prune import Kind, prune
from duckhall.server.ops.tasks import Tasks
from duckhall.server.rooms.backlog import BacklogCache
from duckhall.server.rooms.registry import Rooms
from duckhall.server.rooms.services import Services
from duckhall.server.storage.history import Histories
from duckhall.server.storage.ladders import LadderStore
from duckhall.server.storage.pipeline import Pipeline, Unavailable, ignore
from duckhall.server.storage.results import look_up
from duckhall.server.storage.store import HERE, ROOM, SERVER, UNSETTLED, Store
from tests.results.stored import dealt, play, store
from tests.rigs.cluster import ClusterProcess
from tests.rigs.games import GAMES
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until

LADDER = {"rated": True, "ladder": True}


class Mortal(Pipeline):
    """It sends only so many more commands."""

    commands_left = 10**9

    def send(self, key, words, then=ignore):
        self.commands_left -= 1
        if self.commands_left >= 0:
            super().send(key, words, then)
        else:
            asyncio.get_running_loop().call_soon(then, Unavailable(ConnectionError()))


class Server:
    """The parts of a server that deal with results."""

    def __init__(self, url):
        self.redis, self.tasks, scheduler = Mortal(url), Tasks(), Scheduler(enforced=False)
        self.store, self.settlement = Store(self.redis), Settlement(self.redis, self.tasks)
        services = Services(
            GAMES,
            self.store,
            None,
            BacklogCache(),
            scheduler,
            Limits(enforced=False),
            self.tasks,
            Metrics(),
            quick_seconds=1,
            settle=self.settlement.begin,
        )
        self.sweeper = Sweeper(self.redis, Rooms(services), scheduler, self.settlement, started_at=0)
        self.backfill = Backfill(self.store, self.settlement)
        self.ladder = LadderStore(self.redis, "sitting-ducks")

    async def settle(self, code):
        await self.settlement.settle(await look_up(self.redis, code))

    async def counts(self, player):
        """A player's games, as the history, the record and the ladder each count them."""
        histories = Histories(self.redis)
        record, rated = await histories.record(player), (await self.ladder.read([player])).get(player)
        listed = len(await histories.page(player, None, 1000))
        return listed, record.get("sitting-ducks", (0, 0))[0], rated.games if rated else 0


@pytest.fixture(scope="module", params=["one node", "cluster"])
def running(request):
    with RedisProcess() if request.param == "one node" else ClusterProcess() as process:
        yield process, process.client if request.param == "one node" else process.client()


@pytest.fixture
def redis(running):
    running[1].flushall()
    return running[1]


@pytest.fixture
async def new_server(running, redis):
    servers = []
    yield lambda: servers.append(Server(running[0].url)) or servers[-1]
    for server in servers:
        server.tasks.cancel()
        await server.redis.close()


async def test_a_result_counts_once_wherever_its_settlement_stops(redis, new_server):
    doomed, survivor = new_server(), new_server()
    for commands in count():
        players = f"ann{commands}", f"bob{commands}"
        code = store(redis, play(dealt(f"GAME{commands}", *players, **LADDER)), unsettled=True).code
        doomed.redis.commands_left = commands
        with suppress(Unavailable):
            await doomed.settle(code)
        await survivor.sweeper.sweep()
        await until(lambda: not redis.exists(UNSETTLED))
        assert [await survivor.counts(player) for player in players] == [(1, 1, 1)] * 2
        assert len(await survivor.ladder.changes(code)) == 2
        if doomed.redis.commands_left >= 0:
            break
    assert commands > 7


async def test_servers_that_race_over_the_same_players_lose_and_double_nothing(redis, new_server):
    servers = [new_server() for _ in range(3)]
    codes = [store(redis, play(dealt(f"GAME{number}", "ann", "bob", **LADDER))).code for number in range(9)]
    turns = [(server, codes[3 * n :] + codes[: 3 * n]) for n, server in enumerate(servers)]
    await asyncio.gather(*(server.settle(code) for server, order in turns for code in order))
    assert await servers[0].counts("ann") == await servers[0].counts("bob") == (9, 9, 9)
    gained = sum([(await servers[0].ladder.changes(code))["ann"].points for code in codes])
    assert round((await servers[0].ladder.read(["ann"]))["ann"].rating) == 1000 + gained


async def test_a_note_outlasts_a_last_step_that_has_yet_to_land(redis, new_server):
    server, state = new_server(), play(dealt("SLOW", "ann"))
    last = state.entries.pop()
    store(redis, state, unsettled=True)
    redis.rpush(ROOM + b"JUNK", b"12345678\x01junk")
    redis.rpush(ROOM + b"NEWER", b"12345678\x02")
    redis.zadd(UNSETTLED, {"GONE": 0, "JUNK": 0, "NEWER": 0})
    await server.sweeper.sweep()
    await until(lambda: set(redis.zrange(UNSETTLED, 0, -1)) == {b"SLOW", b"NEWER"})
    assert await server.counts("ann") == (0, 0, 0)

    redis.rpush(ROOM + b"SLOW", last)
    redis.zadd(UNSETTLED, {"SLOW": 0})
    await server.sweeper.sweep()
    assert await server.counts("ann") == (1, 1, 0)


async def test_only_the_latest_games_among_bots_are_kept_wherever_trimming_stops(redis, new_server):
    doomed, server = new_server(), new_server()
    await server.settle(store(redis, play(dealt("PERSON", "ann", rated=True), at=1)).code)
    for commands in range(8):
        code = store(redis, play(dealt(f"GAME{commands}", "ann", **LADDER), at=2 + commands)).code
        await server.settle(code)
        doomed.redis.commands_left = commands
        with suppress(Unavailable):
            await replace(doomed.sweeper, kept_bot_games=1).trim()
        await replace(server.sweeper, kept_bot_games=1).trim()
        assert await server.counts("ann") == (2, commands + 2, commands + 2)
    assert set(redis.scan_iter(ROOM + b"*")) == {ROOM + b"PERSON", ROOM + b"GAME7"}
    assert [number for number in range(8) if await server.ladder.changes(f"GAME{number}")] == [7]


async def test_a_server_that_wakes_after_a_game_was_deleted_does_not_count_it_again(redis, new_server):
    server = new_server()
    result = await look_up(server.redis, store(redis, play(dealt("GAME", "ann", **LADDER))).code)
    await server.settlement.settle(result)
    await replace(server.sweeper, kept_bot_games=0).trim()
    await server.settlement.settle(result)
    assert await server.counts("ann") == (0, 1, 1)


async def test_a_rated_game_cannot_stay_paused(redis, new_server):
    server, now = new_server(), time()
    for player, age, rated, attended in [
        ("gone", PAUSE_SECONDS + 1, True, False),
        ("stalling", STALL_SECONDS + 1, True, True),
        ("back", PAUSE_SECONDS + 1, True, True),
        ("recent", 10, True, False),
        ("unrated", STALL_SECONDS + 1, False, False),
    ]:
        state = dealt(player.upper(), player, at=now - age, rated=rated)
        store(redis, play(state, 4, at=now - age), unsettled=True)
        if attended:
            redis.hset(HERE + state.code.encode(), "server", "0 ")
    notes = dict.fromkeys(redis.zrange(UNSETTLED, 0, -1), 0)

    await replace(server.sweeper, started_at=now).sweep()
    assert redis.llen(ROOM + b"GONE") == 5, "a server that has just started gives the players time"

    redis.zadd(UNSETTLED, notes)
    await server.sweeper.sweep()
    await until(lambda: set(redis.zrange(UNSETTLED, 0, -1)) == {b"BACK", b"RECENT", b"UNRATED"})
    for player in ("gone", "stalling"):
        points, forfeited = (await server.ladder.changes(player.upper()))[player]
        assert (points < 0, forfeited, await server.counts(player)) == (True, True, (1, 1, 1))
    assert [redis.llen(ROOM + code) for code in (b"BACK", b"RECENT", b"UNRATED")] == [5, 5, 5]


async def test_the_scan_follows_older_servers_and_is_not_repeated_at_each_start(
    running, redis, new_server, monkeypatch
):
    monkeypatch.setattr(backfill, "FEW_ROOMS", 2)
    codes = (f"GAME{number}" for number in count())

    async def found_by(server):
        """How many games are in the history, after an older server finishes one more."""
        store(redis, play(dealt(next(codes), "ann")))
        await server.backfill.check()
        return (await server.counts("ann"))[0]

    async def restart(server):
        server.backfill.close()
        await server.redis.close()
        return new_server()

    assert await found_by(server := new_server()) == 1
    assert await found_by(server := await restart(server)) == 2, "a small hall is scanned at each start"
    assert await found_by(server := await restart(server)) == 2
    with getattr(running[0], "nodes", [running[0]])[-1].client.pubsub() as older:
        older.subscribe(SERVER + b"0123456789abcdef")
        older.get_message(timeout=10)
        assert await found_by(new_server()) == 2, "one server at a time"
        assert await found_by(server) == 5
        assert await found_by(server) == 6
        older.unsubscribe()
        older.get_message(timeout=10)
    assert await found_by(server) == 7, "once more, for what it finished last"
    assert await found_by(server) == 7


async def test_prune_tidies_histories_and_keeps_ratings(running, redis, new_server, tmp_path):
    server = new_server()
    await server.settle(store(redis, play(dealt("OLD", "ann", "bob", rated=True), at=1)).code)
    await server.settle(store(redis, play(dealt("NEW", "ann", rated=True))).code)
    await asyncio.to_thread(prune, running[0].url, tmp_path, 30, {Kind.FINISHED})
    assert (await server.counts("ann"), await server.counts("bob")) == ((1, 2, 2), (0, 0, 1))
    assert [code for code in ("OLD", "NEW") if await server.ladder.changes(code)] == ["NEW"]
    assert list(redis.scan_iter("*bob*")) == []
