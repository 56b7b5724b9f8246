import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest

from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.lab import arena_bots
from tests.rigs.waiting import PATIENCE, until

CLOCK_WATCHER = """
import json, pathlib, time

def stuck(turn):
    print("thinking", flush=True)
    time.sleep(600)

def play(turn):
    path = pathlib.Path(turn.room + ".clock")
    if not path.exists():
        path.write_text(json.dumps(turn.ms_left))
    return turn.actions[0]
"""


@pytest.fixture(scope="module")
def server():
    """It has the default limits."""
    with ServerProcess("--quick-seconds", "600") as server:
        yield server


@pytest.fixture
def bot(server, tmp_path):
    (tmp_path / "mine.py").write_text(CLOCK_WATCHER)

    @asynccontextmanager
    async def start(*arguments):
        without_server = "import sys; sys.modules.update(redis=None, starlette=None, uvicorn=None)"
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", f"{without_server}; from duckhall.cli import main; main()"),
            *("bot", *arguments, "--url", server.url),
            cwd=tmp_path,
            env=os.environ | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate()

    return start


async def hear(process, words, times=1):
    heard = ""
    while heard.count(words) < times:
        line = await asyncio.wait_for(process.stdout.readline(), PATIENCE)
        assert line, heard
        heard += line.decode()
    return heard


async def test_a_bot_with_twenty_games_restarts_and_finishes_them_all_on_true_clocks(server, bot, tmp_path):
    async with connect(server.url, token_file=tmp_path / "token") as owner:
        rooms = [
            await owner.create("sitting-ducks", seats=2, bots=["greedy"], turn_seconds=170) for _ in range(20)
        ]
    async with bot("mine.py:stuck", "--token-file", "token") as first:
        await hear(first, "thinking", 20)
    async with connect(server.url) as spectator:
        watched = [await spectator.watch(room.code) for room in rooms]
        before = [room.ms_left for room in watched]
        async with bot("mine.py:play", "--token-file", "token", "--game", "duckgeon"):
            updates = [update for room in watched async for update in room]
    assert all(room.outcome for room in watched)
    assert not any(update.timed_out for update in updates)
    for room, left in zip(rooms, before, strict=True):
        assert 60_000 < int((tmp_path / f"{room.code}.clock").read_text()) < left < 170_000


async def test_two_copies_take_two_seats_and_exit_with_the_game(server, bot):
    async with connect(server.url) as host:
        room = await host.create("sitting-ducks", seats=3)
        async with (
            bot("greedy", "--join", room.code.lower()) as one,
            bot("greedy", "--join", room.link) as other,
        ):
            await room.play(greedy)
            assert [await one.wait(), await other.wait()] == [0, 0]
    assert [seat.name for seat in room.table.seats[1:]] == ["greedy", "greedy"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("raises", "in raises"), ("quits", "SystemExit"), ("illegal", "Shoot"), ("forgets", "not an action")],
)
async def test_a_failing_bot_is_told_why_and_keeps_no_one_waiting(server, bot, name, cause):
    async with connect(server.url) as host:
        room = await host.create("sitting-ducks", seats=2, turn_seconds=0)
        async with bot(f"{arena_bots.__file__}:{name}", "--join", room.code, "--games", "1") as process:
            await room.play(greedy)
            output = (await process.communicate())[0].decode()
    assert cause in output and output.count("playing at random") == 1
    assert process.returncode == 0


async def test_it_queues_again_while_it_plays_and_leaves_the_queue_when_stopped(server, bot):
    async with (
        bot("greedy") as process,
        connect(server.url) as a,
        connect(server.url) as b,
        connect(server.url) as c,
    ):
        games = []
        for _ in range(2):
            await hear(process, "playing sitting-ducks")
            games.append([await client.quick("sitting-ducks") for client in (a, b, c)])
        waiting = await a.watch((await hear(process, "playing sitting-ducks")).split("=")[-1])
        await asyncio.gather(*(room.play(greedy) for game in games for room in game))
        assert games[0][0].code != games[1][0].code
        assert [game[0].table.seats[0].name for game in games] == ["greedy", "greedy"]
        assert waiting.table.seats[0].name == "greedy"
        process.terminate()
        assert await process.wait() == 0
        await until(lambda: waiting.table.seats[0].free)


async def test_with_no_token_file_a_restarted_bot_is_the_same_player(server, bot):
    async with connect(server.url) as host:
        room = await host.create("sitting-ducks", seats=2)
        async with bot("greedy", "--join", room.code):
            await until(lambda: room.view)
        async with bot("greedy", "--game", "duckgeon") as again:
            await hear(again, f"{room.code}: playing")
            assert await room.play(greedy)
            again.terminate()
            await again.wait()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--game chess", "no game 'chess'"),
        ("--join nope", "not a room code"),
        ("--token-file mine.py", "mine.py does not hold a token"),
    ],
)
async def test_a_mistake_gets_one_clear_line(bot, arguments, cause):
    async with bot("random", *arguments.split()) as process:
        output = (await process.communicate())[0].decode()
    assert process.returncode == 1
    assert cause in output.splitlines()[-1] and "Traceback" not in output
