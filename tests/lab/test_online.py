import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest

from duckhall.bots import greedy
from duckhall.bots.entrants import PythonBot
from duckhall.client import connect
from duckhall.games import load_game
from duckhall.lab import online
from duckhall.lab.process import ServerProcess
from duckhall.lab.replay import load_log, replay
from duckhall.protocol import Presence
from tests.lab import arena_bots
from tests.lab.test_entrants import HUNTER
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE
from tests.rigs.waiting import PATIENCE, until

CLOCK_WATCHER = """
import json, pathlib, time

def stuck(turn):
    print("thinking", flush=True)
    time.sleep(600)

def spins(turn):
    while True:
        pass

async def blocks(turn):
    time.sleep(600)

class Counter:
    turns = 0

    def __call__(self, turn):
        self.turns += 1
        return turn.actions[0]

    def ended(self, seat, outcome):
        print("ended", seat, self.turns, outcome.winners, flush=True)

def play(turn):
    path = pathlib.Path(turn.room + ".clock")
    if not path.exists():
        path.write_text(json.dumps(turn.ms_left))
    return turn.actions[0]
"""


@pytest.fixture(scope="module")
def server():
    """It has the default limits."""
    with ServerProcess("--quick-seconds", "600", "--game", TIC_TAC_TOE, "--game", GOOFSPIEL) as server:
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
            bot("greedy", "--join", room.link, "--rematch-seconds", "1") as other,
        ):
            await room.play(greedy)
            await room.leave()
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


@pytest.mark.parametrize("way", ["--join CODE", "--game goofspiel", "--game goofspiel --ladder"])
async def test_search_takes_no_seat_in_a_game_that_is_not_installed(server, bot, tmp_path, way):
    async with connect(server.url) as host:
        room = await host.create("goofspiel", seats=2)
        async with bot("search", "--token-file", "token", *way.replace("CODE", room.code).split()) as process:
            output = (await asyncio.wait_for(process.communicate(), PATIENCE))[0].decode()
    assert process.returncode == 1
    assert "`search` needs the game's rules" in output and len(output.splitlines()) == 1
    async with connect(server.url, token_file=tmp_path / "token") as client:
        assert client.rooms == ()


async def test_a_built_in_bot_joins_only_if_the_games_file_gives_it(server, bot):
    async with connect(server.url) as host:
        room = await host.create("tic-tac-toe")
        flags = "--join", room.code, "--game", TIC_TAC_TOE, "--games", "1"
        async with bot("greedy", *flags) as process:
            await hear(process, "There is no bot 'greedy'")
        assert room.table.seats[1].free
        async with bot("search", *flags) as process:
            await room.play(first)
            assert "failed" not in await output_of(process)


def first(turn):
    return turn.actions[0]


async def output_of(process):
    output = (await asyncio.wait_for(process.communicate(), PATIENCE))[0].decode()
    assert process.returncode == 0, output
    return output


@pytest.mark.parametrize(
    ("name", "clock", "flags"),
    [
        ("mine.py:stuck", 4, ()),
        ("mine.py:spins", 0, ("--move-seconds", "0.3")),
        ("mine.py:blocks", 0, ("--move-seconds", "0.3")),
        ("run:sleep 600", 0, ("--move-seconds", "0.3")),
    ],
)
async def test_a_bot_that_hangs_is_reported_moves_in_time_and_exits(server, bot, name, clock, flags):
    async with connect(server.url) as host:
        room = await host.create("goofspiel", seats=2, turn_seconds=clock, options={"cards": 5})
        async with bot(name, "--join", room.code, "--games", "1", *flags) as process:
            async for update in room:
                assert not update.timed_out
                if update.prompt:
                    await room.act(update.prompt.actions[0])
            output = await output_of(process)
    assert output.count("It gave no answer in") == 1
    assert ("in stuck" in output, "in spins" in output) == ("stuck" in name, "spins" in name)


async def test_a_class_accepts_a_rematch_and_is_warned_of_a_chosen_seed(server, bot, tmp_path):
    async with connect(server.url) as host:
        room = await host.create("tic-tac-toe", seed="mine")
        async with bot("mine.py:Counter", "--join", room.code, "--games", "2", "--logs", "logs") as process:
            await room.play(first)
            again = await room.rematch()
            await again.play(first)
            output = await output_of(process)
    assert output.count("ended 1 3 (0,)") == 2
    assert output.count("chose the seed") == 1 and f"{room.code}: the room's creator chose" in output
    load_game(TIC_TAC_TOE)
    assert all(replay(load_log(tmp_path / f"logs/{one.code}.jsonl")).ending for one in (room, again))


async def test_a_queueing_bot_accepts_a_rematch_after_it_has_moved_on(server, bot):
    async with bot("random", "--game", "tic-tac-toe", "--rooms", "1") as process, connect(server.url) as ada:
        await hear(process, "playing tic-tac-toe")
        room = await ada.quick("tic-tac-toe")
        await room.play(first)
        await hear(process, "playing tic-tac-toe")
        again = await room.rematch()
        assert await asyncio.wait_for(again.play(first), PATIENCE)
        process.terminate()
        await process.wait()


async def test_a_bot_accepts_a_rematch_from_someone_whom_presence_has_yet_to_show(server):
    async with connect(server.url) as ada, connect(server.url) as client:
        room = await ada.create("tic-tac-toe")
        seated = await client.join(room.code)
        await until(lambda: seated.presence and len(seated.presence.players) == 2)
        seated.presence = Presence(room.code, (client.player,), 0)
        player = online.OnlineBot(client, PythonBot(first), games=2, rematch_seconds=PATIENCE)
        playing = asyncio.create_task(player.play_in(seated))
        await room.play(first)
        await until(lambda: player._finished)
        again = await room.rematch()
        assert await asyncio.wait_for(again.play(first), PATIENCE)
        await playing


async def test_a_program_opens_rooms_until_it_has_played_its_games(server, bot):
    flags = "--open", "--with", "greedy", "--option", "rulebook", "--games", "2"
    async with bot(f"run:node {HUNTER}", *flags) as process:
        for _ in range(2):
            async with connect(server.url) as guest:
                room = await guest.join((await hear(process, "playing sitting-ducks")).split()[-1])
                await room.play(greedy)
            assert [seat.bot or seat.name for seat in room.table.seats[:2]] == ["hunter", "greedy"]
            assert room.table.options.rulebook
        assert "failed" not in await output_of(process)


async def test_ladder_bots_play_exactly_their_games(server, bot):
    flags = "--ladder", "--game", "tic-tac-toe", "--games", "3"
    async with bot("random", *flags, "--name", "one") as one, bot("mine.py:Counter", *flags) as other:
        outputs = [await output_of(one), await output_of(other)]
    assert [output.count("playing tic-tac-toe") for output in outputs] == [3, 3]
    async with connect(server.url) as client:

        async def counts():
            rows = (await client.standings("tic-tac-toe")).players
            return [row.games for row in rows if row.name in ("one", "mine:Counter")] == [3, 3]

        await until(counts)


async def test_a_ladder_bot_takes_two_invitations_from_a_host_and_leaves_an_idle_game(server, monkeypatch):
    monkeypatch.setattr(online, "IDLE_SECONDS", 3)
    async with connect(server.url) as host, connect(server.url) as client:
        playing = asyncio.create_task(online.OnlineBot(client, PythonBot(first)).play_ladder("goofspiel", 1))

        async def listed():
            return (await host.standings("goofspiel")).bots

        await until(listed)
        rooms = [await host.create("goofspiel", seats=2, turn_seconds=0) for _ in range(3)]
        for room in rooms:
            await room.invite(client.player)
        assert await rooms[0].play(first)
        await until(lambda: rooms[1].table.seats[1].away == "left")
        assert rooms[2].table.seats[1].free
        playing.cancel()
        await asyncio.wait([playing])
