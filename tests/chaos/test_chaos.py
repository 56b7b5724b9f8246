from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from duckhall.server.storage.store import ROOM
from tests.chaos.checker import (
    DOUBLED,
    GAP,
    HISTORY,
    LOST,
    RATING,
    UNFINISHED,
    UNTRUE,
    Verdict,
    check,
    check_room,
    stored_steps,
)
from tests.chaos.crowd import crowd_at
from tests.chaos.results import account_of, climbers_at, finished_games, wrongs_of
from tests.chaos.storm import FAULTS, storm
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until


async def test_nothing_is_lost_through_one_round_of_every_fault():
    aftermath = await storm(rooms=9, faults=len(FAULTS), longest=0.5, think=0.2)
    assert aftermath.verdict.wrongs == {}
    assert aftermath.errors == []
    assert len(aftermath.pauses) == len(set(FAULTS))
    assert aftermath.verdict.tally["acknowledged"] > 8 * len(FAULTS)
    assert aftermath.verdict.tally["rated games"] > 0


async def test_the_checker_catches_a_server_that_tells_before_it_commits():
    hasty = {"PYTHONPATH": str(Path(__file__).parent / "hasty")}
    with (
        RedisProcess(appendfsync="always") as redis,
        ServerProcess("--redis", redis.url, env=hasty) as server,
    ):
        async with crowd_at(server.url, rooms=2) as crowd:
            await until(lambda: redis.client.exists(*(ROOM + code.encode() for code in crowd.rooms)) == 2)
            before = crowd.moves
            redis.kill()
            await until(lambda: crowd.moves > before + 20)  # an honest server would have stopped
        redis.start()
        assert {LOST, UNTRUE} <= set(check(crowd.testimonies, redis.client).wrongs)


async def test_the_checker_names_each_kind_of_wrong():
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as server:
        async with crowd_at(server.url, rooms=1) as crowd:
            await crowd.finish()
        code, witnesses = crowd.testimonies.popitem()
        entries = stored_steps(redis.client, code)

    def wrongs(spoil, stored=entries):
        verdict, copies = Verdict(), deepcopy(witnesses)
        spoil(copies[0])
        check_room(verdict, code, copies, stored)
        return set(verdict.wrongs)

    prompt, move = min(witnesses[0].acknowledged, key=lambda pair: pair[0])
    assert wrongs(lambda host: None) == set()
    assert wrongs(lambda host: host.acknowledged.add((len(entries), move))) == {LOST}
    assert wrongs(lambda host: host.asked.remove((prompt, move))) == {DOUBLED}
    assert wrongs(lambda host: host.told.pop(5)) == {GAP}
    assert wrongs(lambda host: host.told.pop()) == {GAP}
    assert wrongs(lambda host: host.told.insert(5, host.told[5])) == {GAP}
    assert wrongs(lambda host: setattr(host, "seat", 1)) == {UNTRUE}
    assert UNFINISHED in wrongs(lambda host: None, entries[:-1])


async def test_the_checker_names_a_result_that_is_missing_or_doubled():
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as server:
        async with climbers_at(server.url) as climbers:
            pass
        player, states = climbers[0].client.player, finished_games(redis.client)
        async with connect(server.url, token=climbers[0].client.token) as client:

            async def listed():
                return (account := await account_of(client)).games and account.standing and account

            true = await until(listed)

    def wrongs(**lies):
        return {wrong for wrong, _ in wrongs_of(player, replace(true, **lies), states[player])}

    assert wrongs() == set()
    assert HISTORY in wrongs(games=[]) & wrongs(games=true.games * 2)
    assert wrongs(records=[structs.replace(true.records[0], played=2)]) == {HISTORY}
    assert wrongs(standing=structs.replace(true.standing, games=2)) == wrongs(standing=None) == {RATING}
