"""A wheel works with no checkout. To need no network, it borrows this environment's libraries."""

import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.rigs.examples import output

ROOT = Path(__file__).parents[2]
PLAY = """
import asyncio, sys
import duckhall
from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess

async def play(url):
    async with connect(url) as client:
        print((await client.address.get("/")).decode().split(">")[0].lower())
        for game in ("sitting-ducks", "duckgeon"):
            room = await client.create(game, seats=2, bots=["greedy"])
            print(game, bool(await room.play(greedy)))

assert all(path.startswith(sys.prefix) for path in duckhall.__path__), duckhall.__path__
with ServerProcess("--no-rate-limits") as server:
    asyncio.run(play(server.url))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    [path] = WheelBuilder(str(ROOT)).build(
        directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"]
    )
    return path


def test_it_holds_every_file_of_the_packages(wheel):
    tracked = output("git", "-C", ROOT, "ls-files", "protocol/duckhall", "client/duckhall", "server/duckhall")
    with ZipFile(wheel) as archive:
        assert {path.partition("/")[2] for path in tracked.splitlines()} <= set(archive.namelist())


def test_it_serves_the_page_and_both_games(wheel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    venv.create("env", symlinks=True)
    python = tmp_path / "env/bin/python"
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-compile", wheel)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert "serve" in output(tmp_path / "env/bin/duckhall", "--help")
    assert output(python, "-c", PLAY) == "<!doctype html\nsitting-ducks True\nduckgeon True\n"
