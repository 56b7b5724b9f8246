"""What the first release stored must always open. Nothing in format-1 is ever regenerated or edited."""

import asyncio
import json
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from duckhall.lab.replay import load_log
from duckhall.server.transport.replay_worker import updates_of

FOLDER = Path(__file__).with_name("format-1")
ROOMS = json.loads((FOLDER / "rooms.json").read_bytes())


def each(state):
    return pytest.mark.parametrize("stored", ROOMS[state], ids=lambda stored: stored["game"])


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    data = tmp_path_factory.mktemp("format-1")
    shutil.copyfile(FOLDER / "dump.rdb", data / "appendonly.aof")  # a dump is a valid start of that file
    with ServerProcess("--no-rate-limits", data=data) as server:
        yield server.url


def winners(log):
    *_, last = updates_of(log, seat=0)
    return json.loads(last)["outcome"]["winners"]


@each("finished")
def test_an_old_log_is_told_to_its_end(stored):
    assert winners(load_log(FOLDER / f"{stored['game']}.jsonl")) == stored["winners"]


@each("finished")
async def test_a_finished_game_downloads_as_it_did(url, stored):
    async with connect(url) as client:
        now, then = load_log(await client.log(stored["room"])), load_log(FOLDER / f"{stored['game']}.jsonl")
    assert list(now.facts()) == list(then.facts())
    assert (now.seed, now.options, now.names, now.content) == (
        then.seed,
        then.options,
        then.names,
        then.content,
    )


@each("unfinished")
async def test_an_unfinished_game_is_found_by_its_players_and_played_to_the_end(url, stored):
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect(url, token=token)) for token in stored["tokens"]]
        assert [client.rooms for client in clients] == [(stored["room"],)] * 2
        rooms = [await client.join(stored["room"]) for client in clients]
        assert [room.seq for room in rooms] == [stored["seq"]] * 2
        assert [list(room.you.hand) for room in rooms] == stored["hands"]
        outcome, _ = await asyncio.gather(*(room.play(greedy) for room in rooms))
        assert winners(load_log(await clients[0].log(stored["room"]))) == list(outcome.winners)
