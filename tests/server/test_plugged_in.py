"""Games from files, on real servers: shared prompts, secret actions, and clients without the game's code."""

import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest

from duckhall.bots import search
from duckhall.client import connect
from duckhall.games import load_game
from duckhall.lab.process import ServerProcess
from duckhall.lab.replay import load_log, replay
from duckhall.lab.replay_live import replay_live
from duckhall.protocol import Record
from tests.engine import dice
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE
from tests.rigs.wire import fetch

FLAGS = ("--no-rate-limits", "--game", GOOFSPIEL, "--game", TIC_TAC_TOE, "--game", dice.__file__)


@pytest.fixture(scope="module")
def server():
    with ServerProcess(*FLAGS) as server:
        yield server
        assert '"level": "error"' not in server.output


async def table(wires, server, seats, game="goofspiel", **fields):
    players = [await wires(server, name="Same", words=True) for _ in range(seats)]
    room = await players[0].create(game, seats=seats, **fields)
    for player in players[1:]:
        await player.enter("join", room=room)
    for player in players:
        await player.reach(seats)
    return players


def bid(player, card, prompt=1):
    return {"room": player.room, "prompt": prompt, "action": {"type": "bid", "card": card}}


async def test_seats_share_a_prompt_and_each_act_makes_one_update(server, wires):
    one, two, three = await table(wires, server, 3, options={"cards": 2})
    assert one.last["waiting"] == {"seats": [0, 1, 2]}
    assert one.last["prompt"]["labels"] == ["Bid 1", "Bid 2"]
    update = await two.ask("act", **bid(two, 2))
    assert (update["seq"], update["waiting"], "prompt" in update) == (4, {"seats": [0, 2]}, False)
    assert (await one.reach(4))["prompt"]["id"] == 1
    assert (await two.ask("act", **bid(two, 2)))["type"] == "ok"
    assert await two.refusal("act", **bid(two, 1)) == "stale_prompt"
    assert await one.refusal("act", **bid(one, 1, prompt=2)) == "unknown_prompt"
    assert (await three.ask("act", **bid(three, 1)))["waiting"] == {"seat": 0, "seats": [0]}
    assert (await one.ask("act", **bid(one, 1)))["prompt"]["id"] == 4
    assert (await three.ask("act", **bid(three, 1)))["type"] == "ok"
    for player, card in ((one, 2), (two, 1), (three, 2)):
        last = await player.ask("act", **bid(player, card, prompt=4))
    assert last["outcome"]["winners"] == [1]
    assert last["outcome"]["scores"] == last["view"]["scores"]


async def test_no_one_can_tell_a_bid_even_across_a_kill_and_a_resume(wires):
    async def all_that_others_hear(server, card):
        bidder, rival, third = await table(wires, server, 3, seed="same")
        watcher = await wires(server, words=True)
        await watcher.enter("watch", room=bidder.room)
        await bidder.ask("act", **bid(bidder, card))
        heard = [await wire.reach(4) for wire in (rival, watcher)]
        server.kill()
        await asyncio.to_thread(server.start)
        for token, way in ((rival.token, "join"), (third.token, "watch"), (bidder.token, "watch")):
            back = await wires(server, token=token, words=True)
            await back.enter(way, room=bidder.room, after=2)
            heard += back.updates
        for guess in (3, 9):
            heard.append(await back.refusal("act", **bid(bidder, guess, prompt=2)))
        heard.append(fetch(f"{server.http_url}/rooms/{bidder.room}/log")[0])
        own = await wires(server, token=bidder.token)
        await own.enter("join", room=bidder.room, after=0)
        assert own.last["events"][0]["action"]["card"] == card
        assert not any("prompt" in update for update in own.updates)
        return re.sub(r'"(mark|room|player|host)": "[^"]*"', "", json.dumps(heard))

    with ServerProcess(*FLAGS) as server:
        low, high = await all_that_others_hear(server, 3), await all_that_others_hear(server, 9)
    assert "played_secretly" in low
    assert low == high


async def test_only_the_late_seat_times_out(server, wires):
    quick, slow = await table(wires, server, 2, turn_seconds=1.5)
    await quick.ask("act", **bid(quick, 5))
    late = await slow.expect("update", lambda update: "timed_out" in update)
    assert (late["events"][0]["seat"], late["events"][1]["bids"][0]) == (1, 5)
    assert late["prompt"]["id"] == 3


async def test_a_client_without_the_code_plays_by_attribute_and_the_log_replays(server):
    def bot(turn):
        assert type(turn.view) is Record and turn.options.cards == 4
        return next(action for action in turn.actions if action.card == turn.view.prize)

    load_game(GOOFSPIEL)
    async with connect(server.url) as one, connect(server.url) as other:
        room = await one.create("Goofspiel", seats=4, bots=["search", "random"], options={"cards": 4})
        outcome, _ = await asyncio.gather(room.play(bot), (await other.join(room.code)).play(search))
        data = await one.log(room.code)
    assert replay(load_log(data)).ending.scores == outcome.scores
    assert await replay_live(load_log(data), server.url)
    _, seen = fetch(f"{server.http_url}/replay?seat=0", data)
    events = [event for line in seen.splitlines() for event in json.loads(line)["events"]]
    assert {event["seat"] for event in events if event["type"] == "played"} == {0}


async def test_private_events_reach_their_seat_alone_and_replay_live(server):
    load_game(dice.__file__)
    async with connect(server.url) as client, connect(server.url) as watcher:
        room = await client.create("dice", seats=2)
        watched = await watcher.watch(room.code)
        await room.add_bot()
        await room.play(lambda turn: turn.actions[1])
        [*_] = [update async for update in watched]
        assert await replay_live(load_log(await client.log(room.code)), server.url)
    assert [event.to for event in room.history if event.type == "rolled"] == [0] * 4
    assert "rolled" not in {event.type for event in watched.history}


async def test_a_room_outlasts_its_games_absence_and_a_new_version(wires, tmp_path):
    file = Path(shutil.copy(GOOFSPIEL, tmp_path))
    with ServerProcess("--game", str(file), data=tmp_path / "data") as server:
        one, two = await table(wires, server, 2, options={"cards": 2})
        await one.ask("act", **bid(one, 2))
    with ServerProcess(data=tmp_path / "data") as server:
        error = await (await wires(server, token=two.token)).ask("join", room=one.room)
        assert "goofspiel, which this server does not have" in error["message"]

    upgrade = (
        'upgrade=lambda fact, version: fact | {"type": "turned_up"} if fact["type"] == "offered" else fact'
    )
    source = file.read_text().replace("Offered", "TurnedUp")
    file.write_text(source.replace("sample=sample,", f"version=2, {upgrade}"))
    with ServerProcess("--game", str(file), data=tmp_path / "data") as server:
        async with (
            connect(server.url, token=one.token) as first,
            connect(server.url, token=two.token) as second,
        ):
            rooms = [await client.join(one.room) for client in (first, second)]
            await asyncio.gather(*(room.play(lambda turn: turn.actions[0]) for room in rooms))
            header = json.loads((await first.log(one.room)).splitlines()[0])
    assert [event.type for event in rooms[1].history[:2]] == ["turned_up", "played_secretly"]
    assert (header["rules"], header["dealt_under"]) == (2, 1)
