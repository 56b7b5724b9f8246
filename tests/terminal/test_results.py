import asyncio
import re

from click.testing import CliRunner

from duckhall.bots import random
from duckhall.cli import main
from duckhall.client import blocking, connect
from duckhall.lab.process import ServerProcess
from duckhall.terminal.results import history
from tests.results.stored import dealt, play, store
from tests.rigs.games import TIC_TAC_TOE
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import wait_for


def test_history_and_the_ladder_are_printed_with_names_as_plain_text(tmp_path):
    with RedisProcess() as redis, ServerProcess("--redis", redis.url) as server:

        def run(*flags):
            token = str(tmp_path / "token")
            return CliRunner().invoke(main, ["play", "--url", server.url, "--token-file", token, *flags])

        assert run("--history").output == "You have not finished a game here yet.\n"
        assert run("--ladder").output == "No one has played a rated game yet.\n"
        with blocking.connect(server.url, token_file=tmp_path / "token") as client:
            games = [dealt(f"GAME{n:02}", client.player, "\x1b[2jbob", rated=n == 22) for n in range(23)]
            for number, state in enumerate(games):
                store(redis.client, play(state, at=10**9 + number), unsettled=True)
            wait_for(lambda: sum(record.played for record in client.history().records) == 23)
        won = sum(0 in state.match.ending.winners for state in games)

        latest, everything = run("--history").output, run("--history", "--last", "100").output
        assert re.search(rf"sitting-ducks: won {won} of 23, rated \d+, rank [12]\n", latest)
        assert re.search(
            r"2001-09-0\d \S+  GAME22  sitting-ducks  .+ [+-]\d+  with \ufffd\[2Jbob, Greedy", latest
        )
        assert re.findall(r"GAME(\d+)", everything) == [f"{n:02}" for n in reversed(range(23))]
        assert (latest.count("GAME"), everything.count("  won"), "--last 100" in latest) == (20, won, True)
        ladder = run("Sitting Ducks", "--ladder").output
        assert (len(ladder.splitlines()), ladder.count("(you)"), "\x1b" in ladder) == (3, 1, False)
        assert "Duckgeon has no ladder" in run("duckgeon", "--ladder").output
        assert "--quick cannot be used with --history" in run("--quick", "--history").output


async def test_a_game_that_no_one_won_is_drawn_between_rivals_and_lost_by_a_party():
    with ServerProcess(f"--game={TIC_TAC_TOE}", "--no-rate-limits") as server:
        async with connect(server.url) as ada, connect(server.url) as bo:
            dungeon = await ada.create("duckgeon", seats=2, bots=["random"], seed="1")
            await dungeon.play(random)

            first = await ada.create("tic-tac-toe", seats=2)
            second = await bo.join(first.code)
            cells = iter([4, 0, 1, 7, 3, 5, 2, 6, 8])

            def to_a_draw(turn):
                cell = divmod(next(cells), 3)
                return next(action for action in turn.actions if (action.row, action.column) == cell)

            await asyncio.gather(first.play(to_a_draw), second.play(to_a_draw))
            async with asyncio.timeout(30):
                while len((await ada.history()).games) < 2:
                    await asyncio.sleep(0.05)
            printed = await history(ada, 20)
    assert "duckgeon  lost  with" in printed
    assert "tic-tac-toe  drawn  with" in printed
