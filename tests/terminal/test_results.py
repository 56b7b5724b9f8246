import re

from click.testing import CliRunner

from duckhall.cli import main
from duckhall.client import blocking
from duckhall.lab.process import ServerProcess
from tests.results.stored import dealt, play, store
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
