import asyncio
import json
import os
import signal
from contextlib import AsyncExitStack, aclosing
from itertools import count
from pathlib import Path

import pytest

from duckhall.bots import greedy, random
from duckhall.client import Code, Refused, connect
from duckhall.lab.process import ServerProcess
from tests.results.stored import dealt, play, store
from tests.results.test_history import history_of
from tests.rigs.cluster import ClusterProcess
from tests.rigs.proxy import Proxy
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import until
from tests.rigs.wire import fetch

GAME = "sitting-ducks"
TIC_TAC_TOE = Path(__file__).parents[2] / "server/examples/tic_tac_toe.py"


@pytest.fixture(scope="module")
def redis():
    with RedisProcess() as redis:
        yield redis


@pytest.fixture(scope="module")
def pair(redis):
    """They keep their rate limits, and no other file's players wait in their quick matches."""
    flags = ("--redis", redis.url, "--quick-seconds", "2", "--game", str(TIC_TAC_TOE))
    with ServerProcess(*flags) as one, ServerProcess(*flags) as other:
        yield one, other
        assert '"level": "error"' not in one.output + other.output


@pytest.fixture
def server(pair):
    return pair[0]


@pytest.fixture
async def clients():
    async with AsyncExitStack() as stack:
        yield lambda server, name="": stack.enter_async_context(connect(server.url, name=name))


async def code_of(request):
    with pytest.raises(Refused) as refusal:
        await request
    return refusal.value.code


async def test_a_quick_match_is_rated_and_whoever_leaves_it_is_last(pair, clients):
    ann, bob = await clients(pair[0], "Ann"), await clients(pair[1], "Bob")
    rooms = await asyncio.gather(ann.quick(GAME), bob.quick(GAME))
    await rooms[1].started()
    assert (await ann.standings(GAME)).you is None
    await rooms[1].leave()
    await rooms[0].play(greedy)

    games = [(await history_of(client, 1)).games[0] for client in (ann, bob)]
    assert [(game.table.rated, game.forfeited) for game in games] == [(True, False), (True, True)]
    assert games[1].rating_change < min(0, games[0].rating_change)
    you, (record,) = (await bob.standings(GAME)).you, (await bob.history()).records
    assert (you.name, you.games, you.bot, you.online) == ("Bob", 1, False, False)
    assert you.rating == record.rating == 1000 + games[1].rating_change
    assert not (await rooms[0].rematch()).table.rated


async def test_a_game_is_not_rated_if_players_chose_its_seats(pair, clients, wires):
    ann, bob, bot = await clients(pair[0]), await clients(pair[0]), await wires(pair[0])
    assert not (await ann.quick("duckgeon")).table.rated
    assert not (await ann.create(GAME)).table.rated
    room = await ann.quick(GAME)
    await room.reclaim()
    assert room.table.rated
    assert not (await bob.join(room.code)).table.rated
    await room.started()

    await bot.enter("ladder", game=GAME)
    assert await code_of(bob.join(bot.room)) is Code.ROOM_FULL
    assert await code_of(bob.ladder("duckgeon")) is Code.BAD_OPTIONS


async def test_a_bot_that_loses_its_seat_before_the_deal_still_gets_its_one_game(server, clients, wires):
    bot = await clients(server)
    twin, asking = await wires(server, token=bot.token), asyncio.create_task(bot.ladder("tic-tac-toe"))

    async def seats():
        return (await bot.list_rooms()).yours

    await twin.ask("leave", room=(await until(seats))[0].room)
    room = await asking
    await room.play(random)
    assert [game.room for game in (await history_of(bot, 1)).games] == [room.code]


async def test_a_bot_gets_one_seat_for_each_request_and_no_person_is_matched_with_it(server, wires):
    bot, person = await wires(server), await wires(server)
    twin = await wires(server, token=bot.token)
    room = (await bot.enter("ladder", game="tic-tac-toe", key="one"))["room"]
    assert (await person.enter("quick", game="tic-tac-toe"))["room"] != room
    await twin.enter("ladder", game="tic-tac-toe", key="two")
    await bot.expect("update", lambda update: "view" in update)
    table = bot.last["table"]
    assert [seat.get("player") or seat["bot"] for seat in table["seats"]] == [bot.player, "random"]
    assert (table["rated"], table["ladder"]) == (True, True)
    await bot.finish()
    assert (await bot.ask("ladder", game="tic-tac-toe", key="one"))["room"] == room
    url = f"{server.http_url}/ladder/tic-tac-toe?player={bot.player}"
    row = await until(lambda: json.loads(fetch(url)[1])["you"])
    assert type(row.pop("rating")) is type(row.pop("rank")) is int
    assert row == {"player": bot.player, "name": "Guest", "games": 1, "online": False, "bot": True}


async def test_the_ladder_is_served_best_first_a_page_at_a_time(redis, server, clients):
    client = await clients(server)
    total = (await client.standings(GAME)).total + 52
    for number in range(13):
        players = [f"player{number}-{seat}" for seat in range(3)]
        state = dealt(f"GAME{number}", *players, f"other{number}" if number else client.player, rated=True)
        store(redis.client, play(state), unsettled=True)

    async def settled():
        return (await client.standings(GAME)).total == total

    await until(settled)
    first = await client.standings(GAME)
    second = await client.standings(GAME, first.next)
    rows = first.players + second.players
    assert (len(first.players), second.next) == (50, None)
    assert [row.rank for row in rows] == [*range(1, total + 1)]
    assert [row.rating for row in rows] == sorted((row.rating for row in rows), reverse=True)
    assert first.you == second.you == next(row for row in rows if row.player == client.player)
    paths = ("duckgeon", "chess", f"{GAME}?offset=-1", f"{GAME}?offset=ten", f"{GAME}?offset=999")
    assert [fetch(f"{server.http_url}/ladder/{path}")[0] for path in paths] == [404, 404, 400, 400, 200]


async def test_a_host_invites_a_bot_that_is_online_on_another_server(pair, clients):
    host, guest, bot = await clients(pair[0]), await clients(pair[0]), await clients(pair[1], "Hunter")
    room = await host.create(GAME, seats=3)
    assert await code_of(room.invite(bot.player)) is Code.BOT_OFFLINE

    async def online():
        return [(one.player, one.name, one.rating) for one in (await host.standings(GAME)).bots]

    async def offline():
        return not await online()

    async with aclosing(bot.invitations(GAME)) as invitations:
        invited = asyncio.ensure_future(anext(invitations))
        assert await until(online) == [(bot.player, "Hunter", None)]
        assert await code_of((await guest.join(room.code)).invite(bot.player)) is Code.NOT_HOST
        await room.invite(bot.player)
        invitation = await invited
        assert (invitation.room, invitation.host) == (room.code, host.player)
        assert not (await bot.join(invitation.room)).table.rated
        await room.invite(bot.player)
        assert await code_of(room.invite("another")) is Code.ALREADY_STARTED
    await until(offline)


async def test_invitations_are_bounded_and_end_with_the_socket(server, wires):
    host, bot = await wires(server), await wires(server)
    await bot.ask("available", game=GAME)
    room = await host.create()
    codes = [await host.refusal("invite", room=room, player=bot.player) for _ in range(33)]
    assert (codes[:30], codes[-1]) == ([None] * 30, "limit_reached")
    await bot.socket.close()
    await until(lambda: not json.loads(fetch(f"{server.http_url}/ladder/{GAME}")[1])["bots"])


async def test_a_request_that_is_sent_again_gives_one_new_seat_wherever_its_server_stalled(wires):
    async def dealt_room(key):
        room = (await bot.ask("ladder", game="tic-tac-toe", key=key))["room"]
        await rival.ask("ladder", game="tic-tac-toe")
        await bot.expect("update", lambda update: update["room"] == room and "view" in update)
        return room

    def stall_after(writes):
        def on_request(link, data):
            if next(counted) == writes:
                os.kill(slow.pid, signal.SIGSTOP)
                stalled.set()

        counted, stalled, proxy.on_request = count(1), asyncio.Event(), on_request
        return stalled

    flags = ("--game", str(TIC_TAC_TOE), "--quick-seconds", "60")
    with RedisProcess() as redis, ServerProcess("--redis", redis.url, *flags) as sound:
        async with Proxy(redis.port) as proxy, AsyncExitStack() as stack:
            slow = ServerProcess("--redis", f"redis://127.0.0.1:{proxy.port}", *flags)
            await asyncio.to_thread(slow.__enter__)  # the proxy runs on this loop
            stack.push_async_callback(asyncio.to_thread, slow.__exit__)
            bot, rival = await wires(sound), await wires(sound)
            stuck, rooms = await wires(slow, token=bot.token), [await dealt_room("first")]
            for writes in range(1, 8):
                stalled = stall_after(writes)
                id = await stuck.send("ladder", game="tic-tac-toe", key=str(writes))
                await stalled.wait()
                rooms.append(await dealt_room(str(writes)))
                os.kill(slow.pid, signal.SIGCONT)
                answer = await stuck.answer(id)
                assert answer.get("room") == rooms[-1] or answer.get("code") == "unavailable"
            assert len(set(rooms)) == len((await bot.ask("list_rooms"))["yours"]) == 8


async def test_a_person_is_served_before_a_ladder_bot_that_asked_first(wires):
    with ServerProcess("--no-rate-limits") as server:
        bot, person = await wires(server), await wires(server)
        await bot.enter("ladder", game=GAME)
        await bot.enter("watch", room=await person.create())
        os.kill(server.pid, signal.SIGSTOP)
        for wire in (bot, person):
            for _ in range(500):
                await wire.send("ping")
            await wire.send("chat", room=person.room, text="Done")
        os.kill(server.pid, signal.SIGCONT)
        assert (await person.expect("said"))["player"] == person.player
        await person.expect("said", lambda said: said["player"] == bot.player)


async def climb(client, games, finished):
    """Play this many games at once."""

    async def finish():
        room = await client.ladder(GAME)
        await room.play(greedy)
        finished.append(room.code)

    async with asyncio.TaskGroup() as group:
        for _ in range(games):
            group.create_task(finish())


@pytest.mark.parametrize("storage", [RedisProcess, ClusterProcess])
async def test_four_bots_on_two_servers_play_through_kills_and_each_count_is_exact(storage, clients):
    with storage() as redis:
        flags = ("--redis", redis.url, "--quick-seconds", "2")
        with ServerProcess(*flags) as one, ServerProcess(*flags) as other:
            bots, finished = [await clients(server) for server in (one, other) * 2], [[], [], [], []]
            playing = asyncio.gather(*map(climb, bots, [12] * 4, finished, strict=True))
            for victim, after in ((one, 1), (other, 4), (one, 8)):
                await until(lambda after=after: len(finished[0]) >= after or playing.done())
                victim.kill()
                await asyncio.to_thread(victim.start)
            await playing

            for bot, codes in zip(bots, finished, strict=True):
                games, you = (await history_of(bot, 12)).games, (await bot.standings(GAME)).you
                assert sorted(game.room for game in games) == sorted(set(codes))
                assert (you.games, you.rating) == (12, 1000 + sum(game.rating_change for game in games))
                assert (await bot.list_rooms()).yours == ()
            assert '"level": "error"' not in one.output + other.output
