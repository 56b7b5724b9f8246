"""The limits that are on by default. Each test comes from an address of its own, as told by a local proxy."""

import asyncio
import json
import socket
from ipaddress import ip_network
from itertools import count

import pytest
from websockets.exceptions import InvalidStatus

from duckhall.lab.process import ServerProcess
from duckhall.server.ops.limits import UNSENT_BYTES
from duckhall.server.ops.settings import Settings
from tests.rigs.wire import fetch, step

numbers = count(1)


@pytest.fixture(scope="module")
def server():
    with ServerProcess("--public-url", "https://ducks.example/games/") as server:
        yield server


@pytest.fixture
def visit(server, wires):
    headers = {"X-Forwarded-For": f"192.0.2.{next(numbers)}"}

    async def visit(**hello):
        wire = await wires.bare(server, additional_headers=headers)
        await wire.hello(**hello)
        return wire

    return visit


async def test_class_of_thirty_plays_from_one_address(visit):
    async def pupil():
        wire = await visit()
        await wire.ask("list_rooms")
        assert await wire.refusal("join", room="MISTYPED") == "no_such_room"
        await wire.create(seats=2, bots=["random"])
        await wire.finish()
        return wire.of_type("error")[1:]

    assert await asyncio.gather(*(pupil() for _ in range(30))) == [[]] * 30


async def test_guesser_is_stopped_but_a_player_behind_the_same_address_returns(visit, server, wires):
    async def guess(code):
        return await (await visit()).refusal("watch", room=code)  # as a new player each time

    player, stranger = await visit(), await wires(server)
    own, other = await player.create(), await stranger.create()
    codes = [await guess(f"222222{a}{b}") for a in "ABCDEFGH" for b in "23456789AB"]
    assert (codes[0], codes[-1]) == ("no_such_room", "rate_limited")
    assert "rate_limited" in [await guess(code) for code in ("22222222", other)]
    assert await player.refusal("join", room=own) is None


@pytest.mark.parametrize(
    ("kind", "fields", "usual"),
    [
        ("list_rooms", {}, None),
        ("watch", {"room": "22222222"}, "no_such_room"),
        ("create", {"game": "sitting-ducks"}, None),
    ],
)
async def test_runaway_client_leaves_room_for_others_behind_its_address(visit, kind, fields, usual):
    runaway, neighbour = await visit(), await visit()
    while await runaway.refusal(kind, **fields) != "rate_limited":
        pass
    assert [await neighbour.refusal(kind, **fields) for _ in range(20)] == [usual] * 20


async def test_player_has_at_most_a_hundred_unfinished_rooms(visit):
    player = await visit()
    rooms = [await player.create() for _ in range(100)]
    assert await player.refusal("create", game="sitting-ducks") == "limit_reached"
    await player.ask("leave", room=rooms[0])
    assert await player.refusal("create", game="sitting-ducks") is None


async def test_chat_flood_is_refused(visit):
    player = await visit()
    room = await player.create()
    ids = [await player.send("chat", room=room, text="quack") for _ in range(40)]
    codes = [(await player.answer(id)).get("code") for id in ids]
    assert (codes[:10], "rate_limited" in codes) == ([None] * 10, True)


async def test_flood_is_read_slowly_and_none_of_it_is_lost(visit):
    flooder, began = await visit(), asyncio.get_running_loop().time()
    ids = [await flooder.send("ping") for _ in range(600)]
    await flooder.answer(ids[-1])
    assert [answer["id"] for answer in flooder.of_type("ok")] == ids
    assert asyncio.get_running_loop().time() - began > 0.8


async def test_players_oldest_socket_makes_way_for_the_newest(visit):
    oldest = await visit()
    for _ in range(30):
        await visit(token=oldest.token)
    await oldest.socket.wait_closed()
    assert oldest.socket.close_code == 1008


async def test_address_has_at_most_three_hundred_sockets(visit):
    for _ in range(300):
        await visit()
    with pytest.raises(InvalidStatus, match="429"):
        await visit()


async def test_socket_that_never_says_hello_is_closed(server, wires):
    wire = await wires.bare(server)
    await wire.socket.wait_closed()
    assert wire.socket.close_code == 1008


async def test_only_our_own_pages_may_connect(server, wires):
    for origin in (server.http_url, "https://ducks.example"):
        await wires.bare(server, origin=origin)
    for origin in ("https://ducks.example.net", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            await wires.bare(server, origin=origin)


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", ["192.0.2.2"], "192.0.2.1"),
        ("127.0.0.1", ["192.0.2.9, 192.0.2.2", "127.0.0.2"], "192.0.2.2"),
        ("::ffff:127.0.0.1", ["2001:db8::1:2"], "2001:db8::/64"),
        ("127.0.0.1", ["nonsense"], "127.0.0.1"),
    ],
)
def test_forwarded_address_is_believed_only_from_a_proxy(peer, forwarded, address):
    settings = Settings("", "", None, False, (), (ip_network("127.0.0.0/8"),), 8, "info")
    assert settings.client_address(peer, forwarded) == address


async def test_spectator_who_stops_reading_is_released(pair, wires):
    server = pair[0]
    players = await wires.table(server, server)
    room = players[0].room
    stuck = await wires(server)
    stuck.socket.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    await stuck.enter("watch", room=room)
    for _ in range(50):
        await players[0].ask("chat", room=room, text="🦆" * 500)
    stuck.socket.transport.pause_reading()
    await players[0].expect("presence", lambda here: here["spectators"])
    for _ in range(100):  # each answer repeats the chat, for 10 MB in all
        await stuck.send("watch", room=room)
    await players[0].expect("presence", lambda here: not here["spectators"], len(players[0].heard))
    await step(players)
    assert 'duckhall_closes_total{code="1006"} 1' in fetch(f"{server.http_url}/metrics")[1]
    stuck.socket.transport.abort()


async def test_healthy_client_resumes_across_a_backlog_far_larger_than_the_unsent_limit(pair, wires):
    host, late = await wires(pair[0], name="🦆" * 40), await wires(pair[0])
    rooms = [await host.create(seats=6, bots=["random"] * 4) for _ in range(10)]
    for room in rooms:
        ids = [await host.send("configure", room=room, turn_seconds=seconds) for seconds in range(1, 300)]
        await host.answer(ids[-1])
    for room in rooms:
        await late.send("watch", room=room, after=0)
    for room in rooms:
        await late.expect("update", lambda update, room=room: (update["room"], update["seq"]) == (room, 300))
        assert [update["seq"] for update in late.updates if update["room"] == room] == list(range(1, 301))
    assert len(json.dumps(late.updates)) > 2 * UNSENT_BYTES
