"""The tutorial builds the example games, and a package made by it plugs in."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE

PAGE = (Path(__file__).parents[2] / "docs/writing-a-game.md").read_text()
HIGH_CARD = Path(GOOFSPIEL).with_name("high_card.py")
TESTS = """
import asyncio
from duckhall.client import connect

def test_it_plays_and_replays(duckhall_server, duckhall_replay):
    async def play():
        async with connect(duckhall_server.url) as client:
            room = await client.create("tic-tac-toe", bots=["random"])
            await room.play(lambda turn: turn.actions[0])
            return await client.log(room.code)

    log = asyncio.run(play())
    duckhall_replay(log)
    assert duckhall_replay(log, duckhall_server.url)
"""


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.S | re.M)


def python(folder, *words, **env):
    done = subprocess.run(
        [sys.executable, "-m", *words], cwd=folder, env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_blocks_add_up_to_the_examples():
    assert "\n\n".join(blocks("python")) == "\n\n".join(
        Path(one).read_text() for one in (TIC_TAC_TOE, GOOFSPIEL, HIGH_CARD)
    )


def test_the_offline_commands_run():
    commands = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
    offline = [words[1:] for words in commands if words[1] != "serve"]
    assert len(offline) == 5
    for words in offline:
        assert python(Path(GOOFSPIEL).parent, "duckhall.cli", *words, "--games", "2")


def test_high_card_fails_the_check_without_its_reveals(tmp_path):
    (tmp_path / "mine.py").write_text(HIGH_CARD.read_text().replace('reveals = ("cards",)', ""))
    words = [sys.executable, "-m", "duckhall.cli", "check", "mine.py"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, 'add to Showdown: reveals = ("cards",)' in done.stdout) == (1, True)


def test_both_fixtures_take_a_game_in_a_file(tmp_path):
    (tmp_path / "pyproject.toml").write_text(f"[tool.pytest]\nduckhall_games = [{TIC_TAC_TOE!r}]\n")
    (tmp_path / "test_mine.py").write_text(TESTS)
    assert "1 passed" in python(tmp_path, "pytest")


async def test_the_package_installs_and_is_offered_after_our_own_games(tmp_path):
    [project] = blocks("toml")
    (tmp_path / "pyproject.toml").write_text(project)
    (tmp_path / "goofspiel.py").write_text(Path(GOOFSPIEL).read_text())
    site = str(tmp_path / "site")
    python(tmp_path, "pip", "install", "--no-index", "--no-build-isolation", "--target", site, ".")
    with ServerProcess(env={"PYTHONPATH": site}) as server:
        async with connect(server.url) as client:
            assert [guide.id for guide in await client.guides()] == ["sitting-ducks", "duckgeon", "goofspiel"]
            room = await client.create("goofspiel", seats=2, bots=["search"], options={"cards": 2})
            assert len((await room.play(lambda turn: turn.actions[0])).scores) == 2
