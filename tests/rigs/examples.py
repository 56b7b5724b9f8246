"""Running the programs that the docs show, against a test's own server."""

import ast
import asyncio
import inspect
import random
import re
import runpy
import subprocess
import sys
from pathlib import Path

from duckhall.client import connect

DUCKHALL = Path(sys.executable).with_name("duckhall")


def blocks(page, language):
    """The text of a Markdown file's fenced blocks in that language."""
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(), re.S | re.M)


def python_blocks(pages):
    return {f"{page.name}:{n}": block for page in pages for n, block in enumerate(blocks(page, "python"))}


def file_name(block):
    """The name that a block's first line tells the reader to save it under, or None."""
    named = re.match(r"# (\w+\.py)\b", block)
    return named and named[1]


def output(*command):
    """What a command that must succeed prints."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def play_online(url, text, bot):
    """The bot plays a whole game: Duckgeon if the text names it, and otherwise Sitting Ducks."""
    game = "duckgeon" if "duckgeon" in text else "sitting-ducks"
    async with connect(url) as client:
        room = await client.create(game, seats=2, bots=["greedy"], turn_seconds=0)
        assert await room.play(bot)


async def run_file(url, path):
    """A bot plays online. Any other program is given the URL, and must tell a result."""
    if "def play(" in path.read_text():
        await play_online(url, path.read_text(), runpy.run_path(path)["play"])
    else:
        assert re.search("won|lost", output(sys.executable, path, url))


async def run_block(url, place, block):
    """Run a block in the current folder. If it defines `play`, that bot then plays online."""
    if "arena-faults/" in block:
        Path("mybot.py").write_text("def play(turn): return None")
        output(DUCKHALL, "arena", "sitting-ducks", "mybot.py:play", "random", "--games=1", "--seed=docs")
    assert block.count("connect(") == block.count('connect("ws://localhost:8000"')
    random.seed(place)
    names = {"__name__": "example"}
    code = compile(block.replace("ws://localhost:8000", url), place, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    result = await asyncio.to_thread(eval, code, names)  # where the block may start a loop of its own
    if inspect.isawaitable(result):
        await result
    if "play" in names:
        await play_online(url, place + block, names["play"])
