from copy import deepcopy
from pathlib import Path

from duckhall.lab.process import ServerProcess
from duckhall.server.storage.store import ROOM
from tests.chaos.checker import (
    DOUBLED,
    GAP,
    LOST,
    UNFINISHED,
    UNTRUE,
    Verdict,
    check,
    check_room,
    stored_steps,
)
from tests.chaos.crowd import crowd_at
from tests.chaos.storm import FAULTS, storm
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until


async def test_nothing_is_lost_through_one_round_of_every_fault():
    aftermath = await storm(rooms=9, faults=len(FAULTS), longest=0.5, think=0.2)
    assert aftermath.verdict.wrongs == {}
    assert aftermath.errors == []
    assert len(aftermath.pauses) == len(set(FAULTS))
    assert aftermath.verdict.tally["acknowledged"] > 8 * len(FAULTS)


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
