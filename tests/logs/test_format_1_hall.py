"""Every kind of room that release 0.1 stored must always open. Nothing in format-1/hall is ever edited.

That release made the dump and the logs, and `rooms.json` has what it showed of each room, with the players'
tokens. Keys that would have expired within a day, such as lobbies and chat, expire in 2200 instead.
"""

import asyncio
import json
import shutil
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.rigs.wire import fetch

FOLDER = Path(__file__).with_name("format-1") / "hall"
STORED = json.loads((FOLDER / "rooms.json").read_bytes())
PLAYERS, ROOMS = STORED["players"], STORED["rooms"]


def each(state):
    return pytest.mark.parametrize("name", [name for name in ROOMS if name.endswith(state)])


def serve(factory, *flags):
    data = factory.mktemp("format-1")
    shutil.copyfile(FOLDER / "dump.rdb", data / "appendonly.aof")  # a dump is a valid start of that file
    with ServerProcess("--no-rate-limits", *flags, data=data) as server:
        yield server


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    """For tests that only read. It no longer has the host's quest, which begun games carry with them."""
    yield from serve(tmp_path_factory)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    yield from serve(tmp_path_factory, "--quests", str(FOLDER / "quests"))


def as_then(now, then):
    """`now`, without the fields that later releases add."""
    match now, then:
        case dict(), dict():
            return {key: as_then(now.get(key), then[key]) for key in then}
        case list(), list() if len(now) == len(then):
            return [*map(as_then, now, then, strict=True)]
    return now


def seated(stored):
    """The names of the people who still hold their seats."""
    seats = stored["update"]["table"]["seats"]
    return [seat["name"] for seat in seats if "player" in seat and "away" not in seat]


@pytest.mark.parametrize("name", PLAYERS)
async def test_a_token_is_the_same_player_with_the_same_rooms(untouched, name):
    async with connect(untouched.url, token=PLAYERS[name]["token"]) as client:
        assert (client.player, sorted(client.rooms)) == (PLAYERS[name]["player"], PLAYERS[name]["rooms"])


@pytest.mark.parametrize("name", ROOMS)
async def test_a_room_looks_as_it_did_and_has_its_chat(untouched, wires, name):
    stored, wire = ROOMS[name], await wires(untouched)
    await wire.enter("watch", room=stored["room"])
    assert as_then(wire.last, stored["update"]) == stored["update"]
    for text in stored["chat"]:
        await wire.expect("said", lambda said, text=text: said["text"] == text)
    assert [said["text"] for said in wire.of_type("said")] == stored["chat"]


@each("finished")
def test_a_log_downloads_as_it_did_and_replays(untouched, duckhall_replay, name):
    path = FOLDER / f"{name}.jsonl"
    _, text = fetch(f"{untouched.http_url}/rooms/{ROOMS[name]['room']}/log")
    now, then = ([*map(json.loads, log.splitlines())] for log in (text, path.read_text()))
    assert as_then(now, then) == then
    duckhall_replay(path)


@each("finished")
async def test_a_finished_game_is_told_again_from_its_start(untouched, wires, name):
    stored, wire = ROOMS[name], await wires(untouched)
    await wire.enter("watch", room=stored["room"], after=0)
    seqs = [update["seq"] for update in wire.updates]
    assert seqs == [*range(1, stored["update"]["seq"] + 1)]


async def test_a_removed_player_stays_out(untouched, wires):
    wire = await wires(untouched, token=PLAYERS["Dot"]["token"])
    assert await wire.refusal("join", room=ROOMS["removed-lobby"]["room"]) == "removed"


async def test_a_rematch_leads_to_the_same_room(played, wires):
    stored, wire = ROOMS["rematch-finished"], await wires(played, token=PLAYERS["Amber"]["token"])
    assert (await wire.ask("rematch", room=stored["room"]))["room"] == stored["rematch"]


@pytest.mark.parametrize(
    "name", [name for name in ROOMS if name.endswith(("lobby", "playing")) and name != "rematch-lobby"]
)
async def test_an_unfinished_room_is_played_to_the_end(played, duckhall_replay, name):
    stored, rooms = ROOMS[name], []
    async with AsyncExitStack() as stack:
        for player in seated(stored):
            client = await stack.enter_async_context(connect(played.url, token=PLAYERS[player]["token"]))
            rooms.append(room := await client.join(stored["room"]))
            if "you" in stored:
                you = stored["you"][player]
                assert (room.you.seat, [*room.you.hand]) == (you["seat"], you.get("hand", []))
        if name.endswith("lobby"):
            await rooms[0].add_bot("greedy")
            if not rooms[0].view:
                await rooms[0].start()
        await asyncio.gather(*(room.play(greedy) for room in rooms))
        duckhall_replay(await client.log(stored["room"]))
