import asyncio
import shutil
from contextlib import ExitStack
from time import time

import pytest

from duckhall.bots import greedy
from duckhall.client import Code, Refused, connect
from duckhall.lab.process import ServerProcess
from duckhall.server.storage.store import ROOM
from tests.logs.test_format_1_hall import FOLDER, PLAYERS, ROOMS
from tests.results.stored import dealt, play, store
from tests.rigs.proxy import Proxy
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until


async def history_of(client, played):
    """The first page, once the record counts this many games."""

    async def counted():
        page = await client.history()
        return sum(record.played for record in page.records) == played == len(page.games) and page

    return await until(counted)


async def test_finished_games_are_listed_newest_first_even_those_that_were_left(pair):
    async with connect(pair[0].url, name="Ann") as ann, connect(pair[1].url, name="Bob") as bob:
        assert (await ann.history()).games == ()
        began = time() * 1000
        quest = await ann.create("duckgeon", seats=1)
        quest_outcome = await quest.play(greedy)
        shared = await ann.create("sitting-ducks", seats=2)
        staying = await bob.join(shared.code)
        await shared.leave()
        outcome = await staying.play(greedy)
        await staying.rematch()
        await ann.create("sitting-ducks", bots=["greedy"], seats=2)

        page = await history_of(ann, 2)
        assert [(game.room, game.outcome) for game in page.games] == [
            (shared.code, outcome),
            (quest.code, quest_outcome),
        ]
        assert [(seat.name, seat.away) for seat in page.games[0].table.seats] == [
            ("Ann", "left"),
            ("Bob", None),
        ]
        assert began <= page.games[1].ended <= page.games[0].ended <= time() * 1000 + 1000
        assert [(one.game, one.played, one.won, one.rating) for one in page.records] == [
            ("duckgeon", 1, len(quest_outcome.winners), None),
            ("sitting-ducks", 1, outcome.winners.count(0), None),
        ]
        assert (page.more, page.games[0].rating_change) == ("", None)
        assert [game.room for game in (await history_of(bob, 1)).games] == [shared.code]


async def test_pages_neither_skip_nor_repeat_games_that_ended_together():
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as server:
        async with connect(server.url) as client:
            codes = [f"GAME{number:02}" for number in range(45)]
            for number, code in enumerate(codes):
                store(redis.client, play(dealt(code, client.player), at=1 + number // 15), unsettled=True)

            async def settled():
                return sum(record.played for record in (await client.history()).records) == 45

            await until(settled)
            pages = [await client.history()]
            redis.client.delete(ROOM + b"GAME10")
            while pages[-1].more:
                pages.append(await client.history(pages[-1].more))
            assert [game.room for page in pages for game in page.games] == [
                code for code in reversed(codes) if code != "GAME10"
            ]
            assert [len(page.records) for page in pages] == [1, 0, 0]
            with pytest.raises(Refused, match="`more` of an earlier page") as refusal:
                await client.history("yesterday")
            assert refusal.value.code is Code.BAD_MESSAGE


async def test_the_games_that_release_0_1_stored_are_listed_once_through_restarts(tmp_path):
    shutil.copyfile(FOLDER / "dump.rdb", tmp_path / "appendonly.aof")
    finished = [room for name, room in ROOMS.items() if name.endswith("finished")]
    for _ in range(2):
        with ServerProcess(data=tmp_path) as server:
            for player in PLAYERS.values():
                winners = {
                    room["room"]: room["update"]["outcome"]["winners"]
                    for room in finished
                    if player["player"] in (seat.get("player") for seat in room["update"]["table"]["seats"])
                }
                async with connect(server.url, token=player["token"]) as client:
                    page = await history_of(client, len(winners))
                    assert {game.room: [*game.outcome.winners] for game in page.games} == winners
    assert len(finished) > 2


async def test_another_server_settles_a_game_whose_server_died_as_it_ended():
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as survivor:
        async with Proxy(redis.port) as proxy:
            doomed, settling = ServerProcess("--redis", f"redis://127.0.0.1:{proxy.port}"), asyncio.Event()

            def on_request(link, data):
                if b"duckhall:history:1:" in data:
                    link.frozen = True
                    doomed.kill()
                    link.cut()
                    settling.set()

            proxy.on_request = on_request
            with ExitStack() as stack:
                await asyncio.to_thread(stack.enter_context, doomed)  # the proxy runs on this loop
                async with connect(doomed.url) as client:
                    room = await client.create("sitting-ducks", seats=2, bots=["greedy"])
                    playing = asyncio.create_task(room.play(greedy))
                    await settling.wait()
                    playing.cancel()
        async with connect(survivor.url, token=client.token) as client:
            assert [game.room for game in (await history_of(client, 1)).games] == [room.code]
