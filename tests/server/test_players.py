"""Devices, names, absence and rematches, with the players on two servers."""

import asyncio
from time import time

import pytest
from redis import Redis
from websockets.exceptions import ConnectionClosed

from duckhall.lab.process import ServerProcess
from duckhall.server.lobby.identity import code_from
from tests.rigs.redis import RedisProcess


@pytest.fixture(scope="module")
def redis():
    with RedisProcess() as process, Redis.from_url(process.url, protocol=2) as client:
        client.url = process.url
        yield client


@pytest.fixture(scope="module")
def pair(redis):
    """With the default limits."""
    flags = ("--redis", redis.url, "--quick-seconds", "1", "--log-level", "info")
    with ServerProcess(*flags) as one, ServerProcess(*flags) as other:
        yield one, other
        assert '"level": "error"' not in one.output + other.output


async def hello(wires, server, address="127.0.0.1", **fields):
    wire = await wires.bare(server, additional_headers={"X-Forwarded-For": address})
    return await wire.hello(**fields)


async def code_of(wire):
    return (await wire.ask("link"))["link"]


async def closing(wire):
    with pytest.raises(ConnectionClosed) as closed:
        await wire.expect("nothing")
    return closed.value.rcvd.code


async def table_where(wire, test):
    return (await wire.expect("update", lambda new: "table" in new and test(new["table"])))["table"]


async def go_away(wire, other, redis):
    """Close a socket, and backdate that in Redis until the other hears that the player has gone."""
    await wire.socket.close()
    while True:
        redis.hset(f"duckhall:absent:{wire.room}", wire.player, int((time() - 31) * 1000))
        await other.enter("join", room=wire.room)
        if wire.player in (await other.expect("presence", since=len(other.heard))).get("gone", ()):
            return


async def test_a_sloppily_typed_code_makes_another_device_the_same_player_in_mid_game(pair, wires):
    first, other = await wires.table(*pair)
    code = await code_of(first)
    second = await wires(pair[1], link=f" {code.lower().replace('-', ' ')} ")
    welcome = second.heard[0]
    assert (second.player, welcome["rooms"], welcome["other_devices"]) == (first.player, [first.room], 1)
    assert (welcome["name"], second.token != first.token) == (first.heard[0]["name"], True)
    await second.enter("join", room=first.room)
    seq = (await second.ask("act", **second.move()))["seq"]
    assert (await first.reach(seq))["you"] == second.last["you"] != (await other.reach(seq))["you"]
    assert (await hello(wires, pair[0], link=code))["code"] == "bad_link"
    assert (await hello(wires, pair[0], token=second.token))["player"] == first.player


async def test_a_code_is_good_once_in_a_race_and_again_only_for_the_same_key(pair, wires):
    code = await code_of(first := await wires(pair[0]))
    tries = [hello(wires, pair[n % 2], f"10.1.0.{n}", link=code, key=f"key {n}") for n in range(6)]
    (winner,) = [n for n, one in enumerate(await asyncio.gather(*tries)) if one["type"] == "welcome"]
    again = await hello(wires, pair[0], link=code, key=f"key {winner}")
    assert (await hello(wires, pair[1], token=again["token"]))["player"] == first.player


async def test_a_code_expires_and_no_code_or_token_is_stored_or_logged(pair, wires, redis):
    first = await wires(pair[0])
    used, unused = await code_of(first), await code_of(first)
    second = await wires(pair[1], link=used, key="resend-key")
    await second.create(key="room-key")
    kept = repr([(key, redis.hgetall(key)) for key in redis.scan_iter(_type="hash")]) + repr(redis.keys())
    for secret in (first.token[:48], second.token[:48], *(code[5:] for code in (used, unused)), "resend-key"):
        for text in (kept, pair[0].output, pair[1].output):
            assert secret not in text and secret.replace("-", "") not in text
    key = f"duckhall:link:1:{unused[:4]}"
    assert 0 < redis.ttl(key) <= 300
    redis.pexpire(key, 0)
    assert (await hello(wires, pair[0], link=unused))["code"] == "bad_link"


async def test_guesses_are_counted_across_servers_and_lock_no_one_else_out(pair, wires):
    first = await wires(pair[0])
    code, neighbours = await code_of(first), await code_of(first)
    answers = [await hello(wires, pair[n % 2], "10.2.0.1", link=f"{code[:4]}22222222") for n in range(22)]
    assert [answer["code"] for answer in answers] == ["bad_link"] * 20 + ["rate_limited"] * 2
    assert (await hello(wires, pair[0], "10.2.0.1", link=code))["code"] == "rate_limited"
    assert (await hello(wires, pair[0], "10.2.0.2", link=code))["player"] == first.player
    assert (await hello(wires, pair[0], "10.2.0.1", link=neighbours))["player"] == first.player


async def test_a_key_leads_to_the_same_room_from_either_device(pair, wires):
    first = await wires(pair[0])
    earlier = await first.create(key="before")
    second = await wires(pair[1], link=await code_of(first))
    third = await wires(pair[0], link=await code_of(second))
    assert await second.create(key="before") == earlier
    assert await third.create(key="after") == await first.create(key="after") != earlier


async def test_a_key_still_leads_to_the_room_that_version_0_1_made_with_it(pair, wires, redis):
    player = await wires(pair[0])
    code = code_from(f"{player.token} 0 old")
    redis.copy(f"duckhall:room:{await player.create()}", f"duckhall:room:{code}")
    assert await player.create(key="old") == code


@pytest.mark.parametrize("staying", [0, 1])
async def test_signing_out_closes_the_others_everywhere_and_ends_their_codes(pair, wires, staying):
    first = await wires(pair[0])
    devices = [first, *[await wires(server, link=await code_of(first)) for server in reversed(pair)]]
    stays = devices.pop(staying)
    tab, code = await wires(pair[1], token=stays.token), await code_of(devices[0])
    assert await stays.refusal("sign_out_others") is await stays.refusal("sign_out_others") is None
    for device in devices:
        assert await closing(device) == 1008
        assert (await hello(wires, pair[0], token=device.token))["code"] == "bad_token"
    assert (await hello(wires, pair[0], link=code))["code"] == "bad_link"
    assert "other_devices" not in await hello(wires, pair[1], token=stays.token)
    assert (await hello(wires, pair[1], link=await code_of(tab)))["player"] == first.player


async def test_a_server_that_missed_the_notice_of_a_sign_out_still_closes_the_socket(pair, wires, redis):
    first = await wires(pair[0])
    await wires(pair[1], link=await code_of(first))
    redis.hset(f"duckhall:account:1:{first.player}", "first_out", 1)
    redis.client_kill_filter(_type="pubsub")
    assert await closing(first) == 1008


async def test_a_new_name_holds_in_seats_in_chat_in_other_tabs_and_after_a_reconnect(pair, wires):
    one, other = await wires.table(*pair)
    tab = await wires(pair[1], token=one.token)
    assert await one.refusal("rename", name="\u200b") == "bad_message"
    await one.ask("rename", name=" Ada  L ")
    await table_where(other, lambda table: "Ada L" in [seat.get("name") for seat in table["seats"]])
    assert (await tab.expect("renamed"))["name"] == "Ada L"
    await tab.create()
    assert tab.last["table"]["seats"][0]["name"] == "Ada L"
    await one.ask("chat", room=one.room, text="hi")
    assert (await other.expect("said"))["name"] == "Ada L"
    assert (await hello(wires, pair[0], token=one.token, known_as="Old"))["name"] == "Ada L"
    await hello(wires, pair[0], token=one.token, name="Newer")
    await table_where(other, lambda table: "Newer" in [seat.get("name") for seat in table["seats"]])


async def test_a_name_that_cannot_be_seen_is_a_guest_and_hello_alone_stores_nothing(pair, wires, redis):
    guest = await hello(wires, pair[0], name="\u200b\u3164")
    assert guest["name"] == "Guest"
    assert (await hello(wires, pair[0], token=guest["token"], known_as="Ada"))["name"] == "Ada"
    assert redis.keys(f"*{guest['player']}*") == []


async def test_the_20_newest_games_left_are_listed_but_not_in_the_welcome(pair, wires):
    player, codes = await wires(pair[0]), []
    for _ in range(22):
        codes.append(await player.create(seats=2, bots=["random"]))
        await player.ask("leave", room=player.room)
    await player.ask("leave", room=await player.create())

    async def listed():
        return [one["room"] for one in (await player.ask("list_rooms"))["yours"]]

    assert await listed() == codes[:1:-1]
    assert (await hello(wires, pair[1], token=player.token))["rooms"] == []
    await player.enter("join", room=codes[-2])
    assert await listed() == [codes[-2], codes[-1], *codes[-3:0:-1]]


async def test_a_removed_player_is_told_and_cannot_chat_until_readmitted(pair, wires):
    host, pest = await wires(pair[0]), await wires(pair[1], name="Pest")
    room = await host.create(seats=3)
    await pest.enter("join", room=room)
    await host.ask("remove", room=room, seat=1)
    table = await table_where(pest, lambda table: "removed" in table)
    assert table["removed"] == [{"player": pest.player, "name": "Pest"}]
    assert await pest.refusal("chat", room=room, text="hey") == "removed"
    await host.ask("readmit", room=room, player=pest.player)
    assert (
        await pest.refusal("chat", room=room, text="sorry") is await pest.refusal("join", room=room) is None
    )


async def test_the_guest_acts_as_host_while_the_host_is_gone(pair, wires, redis):
    host, guest = await wires(pair[0]), await wires(pair[1])
    room = await host.create(seats=4)
    await guest.enter("join", room=room)
    await go_away(host, guest, redis)
    await table_where(guest, lambda table: table["host"] == guest.player)
    assert await guest.refusal("add_bot", room=room, seat=2) is None
    back = await wires(pair[0], token=host.token)
    await back.enter("join", room=room)
    assert await guest.refusal("configure", room=room, seats=5) == "not_host"
    assert back.last["table"]["host"] == host.player


async def test_a_game_with_no_clock_goes_on_without_a_closed_tab(pair, wires, redis):
    mover, other = await wires.table(*pair)
    ask = {"room": mover.room, "seat": mover.last["you"]["seat"]}
    assert await other.refusal("stand_in", **ask) == "not_absent"
    await go_away(mover, other, redis)
    assert await (await wires(pair[0], token=other.token)).refusal("stand_in", **ask) is None
    assert await other.my_turn()
    back = await wires(pair[0], token=mover.token)
    assert back.heard[0]["rooms"] == [mover.room]
    await back.enter("join", room=mover.room)
    assert "away" not in back.last["table"]["seats"][ask["seat"]]


@pytest.mark.parametrize("others", [1, 3])
async def test_no_one_is_dealt_into_a_quick_match_with_someone_who_went(pair, wires, others):
    gone, strangers = await wires(pair[0]), [await wires(pair[1]) for _ in range(others)]
    await gone.enter("quick", game="sitting-ducks")
    await gone.socket.close()
    await asyncio.gather(*(stranger.enter("quick", game="sitting-ducks") for stranger in strangers))
    for stranger in strangers:
        table = await table_where(stranger, lambda table: "seed_hash" in table)
        assert gone.player not in [seat.get("player") for seat in table["seats"]]


async def test_a_rematch_keeps_its_seats_and_its_conversation(pair, wires):
    eager, slow = await wires.table(*pair)
    old, watcher = eager.room, await wires(pair[0])
    await asyncio.gather(eager.finish(), slow.finish())
    await slow.ask("chat", room=old, text="good game")
    new = (await eager.enter("rematch", room=old))["room"]
    assert await watcher.refusal("join", room=new) == "room_full"
    await watcher.enter("watch", room=new)
    await table_where(slow, lambda table: "rematch" in table)
    await eager.ask("chat", room=new, text="again?")
    assert (await slow.expect("said", lambda said: said["text"] == "again?"))["room"] == old
    await slow.ask("chat", room=old, text="no")
    await watcher.expect("said", lambda said: said["text"] == "no")
    heard = [(said["room"], said["text"]) for said in watcher.of_type("said")]
    assert heard == [(new, "good game"), (new, "again?"), (new, "no")]
    await eager.ask("add_bot", room=new, seat=slow.last["you"]["seat"])
    assert "has already started. You can watch." in (await slow.ask("rematch", room=old))["message"]


async def test_a_full_room_that_waits_for_its_host_is_not_offered(pair, wires):
    host = await wires(pair[0])
    room = await host.create(seats=2, bots=["random"], public=True, manual_start=True)
    assert "view" not in host.last
    assert room not in [one["room"] for one in (await host.ask("list_rooms")).get("open", [])]
    await host.ask("start", room=room)
    await host.expect("update", lambda update: "view" in update)
