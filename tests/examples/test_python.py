"""Every Python example runs: the files in client/examples, and the blocks in the README and the bot pages."""

import json
from pathlib import Path

import pytest

from tests.rigs.examples import DUCKHALL, blocks, file_name, output, python_blocks, run_block, run_file

ROOT = Path(__file__).parents[2]
EXAMPLES = {path.name: path for path in sorted((ROOT / "client/examples").glob("*.py"))}
PAGES = [
    "README.md",
    "docs/bots.md",
    "docs/arena.md",
    "docs/duckgeon.md",
    "docs/learning.md",
    "docs/python-client.md",
]
BLOCKS = python_blocks(ROOT / page for page in PAGES)


@pytest.mark.parametrize("name", EXAMPLES)
async def test_an_example_plays_online(duckhall_server, name):
    await run_file(duckhall_server.url, EXAMPLES[name])


def test_the_javascript_block_is_the_example_file():
    assert blocks(ROOT / "docs/bots.md", "js") == [(ROOT / "client/examples/hunter.mjs").read_text()]


@pytest.mark.parametrize("place", BLOCKS)
async def test_a_block_runs(duckhall_server, tmp_path, monkeypatch, place):
    block = BLOCKS[place]
    if path := EXAMPLES.get(file_name(block)):
        assert block == path.read_text()
    elif "sb3_contrib" in block:
        pytest.skip("It needs PyTorch, and trains for minutes.")
    else:
        monkeypatch.chdir(tmp_path)
        await run_block(duckhall_server.url, place, block)


@pytest.mark.parametrize(
    ("name", "rival", "games", "least"),
    [("hunter.py", "random", 200, 0.4), ("planner.py", "greedy", 300, 0.27)],
)
def test_the_tutorials_bots_beat_their_rivals(name, rival, games, least):
    bots, flags = (f"{EXAMPLES[name]}:play", *[rival] * 3), (f"--games={games}", "--seed=docs", "--jobs=1")
    report = json.loads(output(DUCKHALL, "arena", "sitting-ducks", *bots, *flags, "--json"))
    assert not report["faults"]
    assert report["bots"][0]["win_rate"] > least
