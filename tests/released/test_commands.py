"""The released docs' commands, as they stand there but for the server's address, room codes and counts."""

import asyncio
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.released.conftest import DOCS, RELEASE
from tests.rigs.examples import DUCKHALL, blocks, output, play_online
from tests.rigs.nginx import NginxProcess
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until
from tests.terminal.test_command import playing

TEXT = "\n".join(page.read_text() for page in sorted(DOCS.iterdir()))
OPTIONS = {name: flags for name, *flags in map(str.split, (RELEASE / "options.txt").read_text().splitlines())}


def shown(start):
    """Every different command that begins so: on a line of its own, in backticks, or after "run with:"."""
    found = re.findall(rf"(?:^|\$ |`|bin/|with: )({start}[^`\n]*)", TEXT, re.M)
    assert found, start
    return sorted({shlex.join(shlex.split(command, comments=True)) for command in found})


def each(start):
    return pytest.mark.parametrize("command", shown(start))


def arguments(command, replacements=()):
    """The words after the program's name."""
    return [dict(replacements).get(word, word) for word in shlex.split(command)[1:]]


@pytest.mark.parametrize("name", OPTIONS)
def test_a_command_still_has_its_options(name):
    assert set(OPTIONS[name]) <= set(re.findall(r"--[\w-]+", output(DUCKHALL, name, "--help")))


def test_help_lists_every_command():
    assert set(OPTIONS) <= set(re.findall(r"^  (\w+)", output(DUCKHALL, "--help"), re.M))


@each("duckhall arena [a-z]")
def test_arena(command):
    report = json.loads(output(DUCKHALL, *arguments(command), "--games=4", "--jobs=1", "--json"))
    assert report.keys() >= {"game", "options", "seed", "games", "moves", "seconds", "bots", "faults"}
    assert report["bots"][0].keys() >= {"name", "win_rate", "interval", "wins", "faults"}
    assert (report["games"], report["faults"]) == (4, [])


@each("duckhall bot ")
async def test_bot(duckhall_server, command):
    async with connect(duckhall_server.url) as client:
        room = await client.create("sitting-ducks", seats=2, turn_seconds=0)
    with ServerProcess("--quick-seconds", "0.1", "--no-rate-limits") as quick:
        url = duckhall_server.url if "--join" in command else quick.url
        words = arguments(command, {"K7QF2MXD": room.code, "wss://example.org": url})
        printed = Path("printed")
        with printed.open("w") as file:
            bot = subprocess.Popen([DUCKHALL, *words, "--url", url], stdout=file, stderr=file)
        try:
            if "--join" in command:
                async with connect(url, token=client.token) as client:
                    await (await client.join(room.code)).play(greedy)
                assert await asyncio.to_thread(bot.wait) == 0
            await until(lambda: re.search(r"\b(won|lost)\b", printed.read_text()))
        finally:
            bot.kill()
            bot.wait()
    assert "Traceback" not in printed.read_text()


@each("duckhall play")
async def test_play(duckhall_server, command):
    async with connect(duckhall_server.url) as client:
        room = await client.create("sitting-ducks", seats=2, turn_seconds=0)
        with playing(*arguments(command, {"K7QF2MXD": room.code})[1:], "--url", duckhall_server.url) as drawn:
            drawn(room.code if "--join" in command else r"\b[A-Z2-9]{8}\b")
            drawn("To return: duckhall play --join", "q")


@each("duckhall log ")
async def test_log(duckhall_server, command):
    async with connect(duckhall_server.url) as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"])
        await room.play(greedy)
        output(DUCKHALL, *arguments(command, {"CODE": room.code}), "--url", duckhall_server.url)
        assert Path("game.jsonl").read_bytes() == await client.log(room.code)


@each("duckhall replay ")
def test_replay(duckhall_server, command):
    words = [DUCKHALL, *arguments(command, {"ws://localhost:8000": duckhall_server.url})]
    output(*words)
    lines = Path("game.jsonl").read_text().splitlines(keepends=True)
    Path("game.jsonl").write_text("".join(lines[:4] + lines[5:]))
    assert subprocess.run(words, capture_output=True).returncode == 1


@each("curl ")
def test_curl(duckhall_server, command):
    command = command.replace("http://localhost:8000", duckhall_server.http_url)
    first, *_, last = map(json.loads, output(*shlex.split(command), "--noproxy", "*").splitlines())
    assert (first["room"], first["seq"], first["you"]["seat"]) == ("REPLAY", 1, 0)
    assert {"table", "words", "hands"} <= first.keys()
    assert "outcome" in last


@each("duckhall quest ")
def test_quest(command):
    assert "bakery: The Haunted Bakery is ready to play." in output(DUCKHALL, *arguments(command))


@each("duckhall schema")
def test_schema(command):
    assert "$defs" in json.loads(output(DUCKHALL, *arguments(command)))


@each("duckhall serve")
async def test_serve(command):
    """An outside Redis is reached as the user whose permissions the docs give."""
    with RedisProcess() as redis:
        redis.client.execute_command(*arguments(f"redis-cli {shown('ACL SETUSER')[0]}"))
        url = f"redis://duckhall:PASSWORD@127.0.0.1:{redis.port}"
        with ServerProcess(*arguments(command, {"DIR": "quests", "URL": url})[1:]) as server:
            async with connect(server.url) as client:
                options = {"quest": "bakery"} if "--quests" in command else {}
                assert await (await client.create("duckgeon", seats=1, options=options)).play(greedy)
        assert redis.client.acl_log() == []


async def test_nginx(duckhall_server):
    with NginxProcess(duckhall_server.port, site=blocks(DOCS / "deployment.md", "nginx")[0]) as nginx:
        await play_online(nginx.url, "sitting-ducks", greedy)


async def test_back_up_restore_and_prune(folder, monkeypatch):
    back_up, restore = blocks(DOCS / "deployment.md", "sh")
    [prune] = shown("duckhall prune ")
    monkeypatch.setenv("DATA", str(folder / "data"))
    with ServerProcess(data=folder / "data") as server:
        async with connect(server.url) as client:
            room = await client.create("sitting-ducks", seats=2, bots=["random"])
            outcome = await room.play(greedy)
        output("sh", "-ec", back_up)
        server.stop()
        output("sh", "-ec", restore)
        server.start()
        assert "1 recent: kept" in output(DUCKHALL, *arguments(prune), "--data", server.data)
        async with connect(server.url) as client:
            assert (await client.watch(room.code)).outcome == outcome


@each("make ")
def test_make_has_the_target(command):
    assert output("make", "--dry-run", "--silent", "--directory", RELEASE.parents[2], *arguments(command))
