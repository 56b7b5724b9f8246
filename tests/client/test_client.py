"""The Python client, against a real server."""

import asyncio
import json
import time

import pytest
from websockets.asyncio.server import serve

from duckhall.client import Code, Link, Refused, Unreachable, all_orders, connect
from duckhall.client.address import Address
from duckhall.lab.process import ServerProcess
from duckhall.protocol import Said, Update
from duckhall.protocol.codec import encode
from duckhall.protocol.sitting_ducks.actions import DisorderlyConduct, Shoot
from tests.rigs.games import GAMES, TIC_TAC_TOE
from tests.rigs.proxy import Proxy
from tests.rigs.redis import free_port
from tests.rigs.waiting import until


def first(turn):
    return turn.actions[0]


async def prompted(room):
    async for update in room:
        if update.prompt:
            return update


@pytest.fixture
async def client(duckhall_server):
    async with connect(duckhall_server.url, name="Ada") as client:
        yield client


@pytest.fixture
async def proxy(duckhall_server):
    async with Proxy(duckhall_server.port) as proxy:
        yield proxy


async def test_bot_sees_the_whole_history_once_even_after_rejoining(client, duckhall_server):
    room = await client.create(
        "sitting-ducks", seats=3, bots=["greedy", "random"], options={"rulebook": True}
    )
    for _ in range(3):
        await room.act((await prompted(room)).prompt.actions[0])
    turns = []

    async def bot(turn):
        turns.append(turn)
        return all_orders()[-1] if all_orders()[0] in turn.actions else turn.actions[0]

    async with connect(duckhall_server.url, token=client.token) as again:
        assert again.rooms == (room.code,)
        outcome = await (await again.join(room.link)).play(bot)
    assert await until(lambda: room.outcome) == outcome
    assert [event for turn in turns for event in turn.events] == list(turns[-1].history)
    assert list(turns[-1].history) == room.history[: len(turns[-1].history)]
    assert (turns[0].options.rulebook, turns[0].room) == (True, room.code)
    assert isinstance(all_orders()[719], DisorderlyConduct)


async def test_refusals_are_typed_and_leave_the_prompt_open(client):
    for request, code in [
        (client.join("22222222"), Code.NO_SUCH_ROOM),
        (client.join("oops"), Code.NO_SUCH_ROOM),
        (client.log("22222222"), Code.NO_SUCH_ROOM),
        (client.create("sitting-ducks", seed="s" * 20_000), Code.BAD_MESSAGE),
        (client.create("chess"), Code.BAD_OPTIONS),
        (client.create("sitting-ducks", options={"rulebok": True}), Code.BAD_OPTIONS),
    ]:
        with pytest.raises(Refused) as refusal:
            await request
        assert refusal.value.code is code
    room = await client.create("sitting-ducks", seats=2, bots=["random"])
    update = await prompted(room)
    for wrong in (Shoot(9), None, object()):
        with pytest.raises(Refused):
            await room.act(wrong)
    assert await room.act(update.prompt.actions[0])


async def test_no_server_is_a_clear_error():
    for url in (f"localhost:{free_port()}", "ftp://localhost", "ws://localhost:port"):
        with pytest.raises(Unreachable, match="localhost"):
            async with connect(url):
                pass


@pytest.mark.parametrize(
    "url", ["https://x.example/games", " wss://x.example/games/ws", "https://x.example/games/?room=A"]
)
def test_address_is_read_as_people_give_it(url):
    assert Address.parse(url).socket == "wss://x.example/games/ws"


async def test_token_file_keeps_the_player_however_it_was_saved(duckhall_server, tmp_path):
    path = tmp_path / "new" / "token"
    async with connect(duckhall_server.url, token_file=path) as before:
        assert path.stat().st_mode & 0o077 == 0
    path.write_bytes(f"\ufeff {before.token} \r\n\r\n".encode())
    async with connect(duckhall_server.url, token_file=path) as after:
        assert after.player == before.player


@pytest.mark.parametrize("junk", ["junk", "junk" * 100, "junk" * 100_000], ids=len)
async def test_file_that_holds_no_token_is_named_and_left_alone(duckhall_server, tmp_path, junk):
    (path := tmp_path / "notes").write_text(junk)
    with pytest.raises(Refused, match="notes does not hold a token") as refusal:
        async with connect(duckhall_server.url, token_file=path):
            pass
    assert (refusal.value.code, path.read_text()) == (Code.BAD_TOKEN, junk)


async def test_act_answers_the_prompt_that_was_yielded_and_the_loop_outlives_a_timeout(client):
    room = await client.create("sitting-ducks", seats=2, bots=["random"], turn_seconds=0.4)
    late = (await prompted(room)).prompt
    await until(lambda: room.table.seats[0].away)
    assert await room.act(late.actions[0]) is False
    assert not room.table.seats[0].away
    assert (await prompted(room)).prompt.id > late.id + 2


async def test_feed_has_chat_and_the_link_and_iteration_ends_on_leaving(proxy):
    async with connect(f"ws://127.0.0.1:{proxy.port}") as client:
        room = await client.create("sitting-ducks", seats=4, public=True)
        await room.add_bot()
        await room.chat("once")
        await room.configure(turn_seconds=5)
        proxy.cut()
        await until(lambda: proxy.links)
        await room.chat("twice")
        await room.remove(1)
        assert room.code in [listed.room for listed in (await client.list_rooms()).open]
        await room.leave()
        items = [item async for item in room.feed()]
    assert [item.text for item in items if isinstance(item, Said)] == ["once", "twice"]
    assert [item.online for item in items if isinstance(item, Link)] == [False, True]


async def test_lost_ack_is_resent_and_counts_once(proxy):
    async with connect(f"ws://127.0.0.1:{proxy.port}") as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"])
        update = await prompted(room)
        proxy.on_reply = lambda link, data: (
            link.cut() if link is proxy.links[0] and b'"ack"' in data else data
        )
        assert await room.act(update.prompt.actions[0])
        assert len(proxy.links) == 2
        following = await prompted(room)
        assert (following.seq, following.prompt.id) == (update.seq + 2, update.prompt.id + 2)


async def test_an_update_that_was_lost_is_fetched_again(duckhall_server):
    async with connect(duckhall_server.url) as host, connect(duckhall_server.url) as spectator:
        room = await host.create("sitting-ducks", seats=3)
        watched, hear = await spectator.watch(room.code), spectator.heard

        def lose_one(message):
            if isinstance(message, Update):
                del spectator.heard
            else:
                hear(message)

        spectator.heard = lose_one
        for seconds in (10, 20, 30):
            await room.configure(turn_seconds=seconds)
        updates = aiter(watched)
        assert [(await anext(updates)).table.turn_seconds for _ in range(4)] == [60, 10, 20, 30]
        await updates.aclose()


async def test_quick_match_that_starts_while_its_answer_is_lost_is_the_one_that_is_played():
    with ServerProcess("--quick-seconds", "0") as server:
        async with Proxy(server.port) as proxy, connect(f"ws://127.0.0.1:{proxy.port}") as client:
            proxy.on_reply = lambda link, data: (
                data if link is not proxy.links[0] else link.cut() if b'"view"' in data else b""
            )
            room = await client.quick("sitting-ducks")
            assert [listed.room for listed in (await client.list_rooms()).yours] == [room.code]
            assert len(proxy.links) == 2


async def test_silent_server_is_noticed_and_the_frozen_sockets_close_does_not_mark_the_player_away(
    proxy, duckhall_server, wires
):
    async with connect(f"ws://127.0.0.1:{proxy.port}", heartbeat=0.5) as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"])
        update = await prompted(room)
        frozen = proxy.links[-1]
        frozen.frozen = True
        assert await room.act(update.prompt.actions[0])
        watcher = await wires(duckhall_server)
        await watcher.enter("watch", room=room.code)
        await watcher.expect("presence")
        frozen.cut()
        await watcher.expect("presence", since=len(watcher.heard))
        assert all(here["players"] == [client.player] for here in watcher.of_type("presence"))
        await room.play(first)


@pytest.mark.parametrize("blocks_the_loop", [False, True])
async def test_bot_that_thinks_past_the_heartbeat_keeps_its_connection(proxy, blocks_the_loop):
    async with connect(f"ws://127.0.0.1:{proxy.port}", heartbeat=1) as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"])
        delays = [2.5]

        def slow(turn):
            time.sleep(delays.pop() if delays else 0)
            return turn.actions[0]

        async def blocking(turn):
            return slow(turn)

        await room.play(blocking if blocks_the_loop else slow)
        assert len(proxy.links) == 1


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
async def test_clients_carry_on_through_sigkill_and_no_acknowledged_move_is_missing(game):
    acknowledged, restarted = {}, asyncio.Event()

    async def play(room):
        async for update in room:
            if update.prompt and await room.act(action := update.prompt.actions[-1]):
                acknowledged[room.code, update.prompt.id] = action.type

    async def table(server, seats):
        async with connect(server.url) as host, connect(server.url) as guest:
            rooms = [await host.create(game.id, seats=seats, bots=["random"] * (seats - 2))]
            rooms += [await guest.join(rooms[0].code)] if seats > 1 else []
            await asyncio.gather(*map(play, rooms))
            await restarted.wait()  # a short game can end before the kill, and a download is not retried
            steps = [json.loads(line) for line in (await host.log(rooms[0].code)).splitlines()[2:]]
            return {(rooms[0].code, step["step"]): step["action"]["type"] for step in steps}

    with ServerProcess() as server:
        sizes = range(game.guide.min_seats, game.guide.max_seats + 1)
        games = asyncio.gather(*(table(server, seats) for seats in sizes))
        await until(lambda: len(acknowledged) >= 30 and len({code for code, _ in acknowledged}) == len(sizes))
        server.kill()
        before = len(acknowledged)
        await asyncio.to_thread(server.start)
        restarted.set()
        stored = {step: action for log in await games for step, action in log.items()}
    assert len(acknowledged) > before
    assert acknowledged.items() <= stored.items()


async def from_the_future(socket):
    hello = json.loads(await socket.recv())
    if hello["name"] == "Old":
        await socket.send('{"type":"error","code":"unsupported_protocol","message":"It speaks protocol 2."}')
        return
    await socket.send('{"type":"welcome","player":"p","token":"t","rooms":[],"motto":"new"}')
    id = json.loads(await socket.recv())["id"]
    table = {"game": "sitting-ducks", "options": {"fog": 1}, "seats": [{"hat": 1}], "turn_seconds": 0}
    events = [{"type": "fireworks"}, {"type": "aimed", "space": 1, "style": "bold"}]
    prompt = {"id": 1, "actions": [{"type": "dance"}, {"type": "shoot", "space": 1, "spin": 2}]}
    prompt["actions"].append({"type": "shoot", "space": 2})
    update = {"room": "22222222", "seq": 1, "mark": "m", "table": table, "events": events, "prompt": prompt}
    for message in [{"type": "ok", "id": id, "room": "22222222", "seq": 1}, {"type": "news"}]:
        await socket.send(json.dumps(message))
    await socket.send(json.dumps({"type": "update", "weather": "wet", **update}))
    await socket.wait_closed()


async def test_new_fields_events_and_messages_are_passed_over_and_a_new_protocol_is_named():
    async with serve(from_the_future, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with connect(url, name="Ada") as client:
            update = await prompted(await client.create("sitting-ducks"))
        assert [event.type for event in update.events] == ["aimed"]
        dance, spinning, shoot = update.prompt.actions  # each keeps its place, since hints count them
        assert (dance.type, spinning.spin, shoot) == ("dance", 2, Shoot(2))
        assert json.loads(encode(spinning)) == {"type": "shoot", "space": 1, "spin": 2}
        with pytest.raises(Refused, match="protocol 2"):
            async with connect(url, name="Old"):
                pass


async def test_sockets_that_stay_open_play_more_quick_matches_than_a_player_may_have_unfinished():
    async def play(url):
        async with connect(url) as client:
            for _ in range(102):
                await (await client.quick("tic-tac-toe")).play(first)
            return (await client.list_rooms()).yours

    with ServerProcess("--quick-seconds", "600", "--game", TIC_TAC_TOE) as server:
        assert await asyncio.gather(play(server.url), play(server.url)) == [(), ()]
