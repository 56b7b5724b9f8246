"""The released docs' programs and names."""

import importlib
import re
import sys

import pytest

from tests.released.conftest import BLOCKS, RELEASE
from tests.rigs.examples import file_name, output, run_block, run_file


@pytest.mark.parametrize("place", BLOCKS)
async def test_a_block_runs(duckhall_server, place):
    if (name := file_name(BLOCKS[place])) == "test_game.py":
        assert "3 passed" in output(sys.executable, "-m", "pytest", name)
    else:
        await run_block(duckhall_server.url, place, BLOCKS[place])


async def test_the_host_script_plays(duckhall_server):
    await run_file(duckhall_server.url, RELEASE / "examples/host.py")


@pytest.mark.parametrize("game", ["sitting-ducks", "duckgeon"])
def test_the_javascript_bot_plays(duckhall_server, game):
    printed = output("node", RELEASE / "examples/bot.mjs", f"{duckhall_server.url}/ws", game)
    assert re.fullmatch(r"Room \w+: seat 0 (won|lost)\.\n", printed)


def test_every_documented_name_is_still_there():
    lines = map(str.split, (RELEASE / "names.txt").read_text().splitlines())
    names = [(importlib.import_module(module), name) for module, *names in lines for name in names]
    assert [f"{module.__name__}.{name}" for module, name in names if not hasattr(module, name)] == []
