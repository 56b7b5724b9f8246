"""No hidden card, seed or token leaks."""

import json
import re

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from duckhall.games.duckgeon.dungeon import FunkardDeck
from duckhall.games.sitting_ducks.pond import DrawPile, DuckDeck
from duckhall.lab.process import ServerProcess
from duckhall.server.storage.steps import decode_step, encode_step
from tests.rigs.games import GAMES
from tests.rigs.redis import RedisProcess
from tests.rigs.wire import fetch, step


@pytest.fixture(scope="module")
def redis():
    with RedisProcess() as redis:
        yield redis


@pytest.fixture(scope="module")
def server(redis):
    with ServerProcess("--redis", redis.url, "--no-rate-limits") as server:
        yield server


def rotated(cards, seen=()):
    """Every card moves on by one, but for those at the places that are seen."""
    places = [place for place in range(len(cards)) if place not in seen]
    source = dict(zip(places, places[1:] + places[:1], strict=True))
    return tuple(cards[source.get(place, place)] for place in range(len(cards)))


def other_sitting_ducks(deal, seats, seat):
    """The seat's own cards and next draw stay, with the line and the two cards that could swim in."""
    own = (seat, seat + seats, seat + 2 * seats, 3 * seats)
    seen = {DrawPile: own, DuckDeck: range(8)}
    deal.facts = [
        replace(fact, order=rotated(fact.order, seen[type(fact)])) if type(fact) in seen else fact
        for fact in deal.facts
    ]
    return 1


def other_duckgeon(deal, seats, seat):
    """The Funkard deck differs, and so does every Room but the first."""
    deal.facts = [FunkardDeck(rotated(f.cards)) if isinstance(f, FunkardDeck) else f for f in deal.facts]
    quest = msgpack.decode(deal.content, type=GAMES["duckgeon"].content_type)
    deal.content = msgpack.encode(replace(quest, plans=rotated(quest.plans, [0])))
    return seats + 3


TWISTS = {"sitting-ducks": other_sitting_ducks, "duckgeon": other_duckgeon}
"""Each changes what one seat cannot see in a deal, and tells how many moves will show none of it."""

TABLES = [(game.id, seats) for game in GAMES.values() for seats in range(game.guide.min_seats, 7)]


@pytest.mark.parametrize(("game", "seats"), TABLES)
async def test_two_games_that_differ_only_in_secrets_look_the_same(redis, server, wires, game, seats):
    owners = await wires.table(*[server] * seats, game=game, seed="secrets")
    key = f"duckhall:room:{owners[0].room}"
    entries = redis.client.lrange(key, 0, -1)
    deal = decode_step(entries[-1], GAMES[game].fact_type)
    moves = TWISTS[game](deal, seats, owners[0].last["you"]["seat"])
    twin = encode_step(deal)
    assert twin[8:] != entries[-1][8:]

    async def all_that_is_told(code, steps):
        redis.client.rpush(f"duckhall:room:{code}", *steps)
        players = [await wires(server, token=owner.token, words=True) for owner in owners]
        watcher = await wires(server)
        for wire in (*players, watcher):
            await wire.enter("watch" if wire is watcher else "join", room=code, after=0)
        for _ in range(moves):
            await step(players)
        await watcher.reach(seats + moves)
        told = []
        for wire in (players[0], watcher):
            for prompt in (1, moves + 1):
                for card in ("shoot", "take_aim", "line_forward", "bottoms_up"):
                    await wire.ask("act", room=code, prompt=prompt, action={"type": "discard", "card": card})
            await wire.enter("watch" if wire is watcher else "join", room=code, after=0)
            told += [message for message in wire.heard[1:] if message["type"] != "presence"]
        text = json.dumps([*told, fetch(f"{server.http_url}/rooms/{code}/log")], indent=0)
        return re.sub(r'"mark": "[^"]*"', "", text).replace(code, "")

    one, other = (owners[0].room[:6] + ending for ending in ("X2", "X3"))
    assert await all_that_is_told(one, entries) == await all_that_is_told(other, [*entries[:-1], twin])


@pytest.mark.parametrize("game", GAMES)
async def test_seed_and_tokens_are_nowhere_that_others_can_read(redis, server, wires, game):
    players = await wires.table(server, server, game=game)
    room, watcher = players[0].room, await wires(server, words=True)
    await watcher.enter("watch", room=room, after=0)
    await players[0].ask("chat", room=room, text="hello")
    await players[0].ask("list_rooms")
    await players[0].socket.send(json.dumps({"type": "hello", "protocol": 1, "token": players[0].token}))
    await step(players)
    await watcher.reach(3)
    seed = decode_step(redis.client.lindex(f"duckhall:room:{room}", 0)).seed
    pages = [
        fetch(server.http_url + path) for path in ("/games", "/metrics", "/healthz", f"/rooms/{room}/log")
    ]
    public = json.dumps([pages, server.output, *(wire.heard[1:] for wire in (*players, watcher))])
    stored = b"".join(path.read_bytes() for path in redis.folder.rglob("*.aof")).decode("latin-1")
    assert (len(seed), seed in stored, seed in public, pages[-1][0]) == (64, True, False, 409)
    assert not any(player.token in public + stored for player in players)


async def test_nothing_but_the_token_wins_a_seat(server, wires):
    owner, other = await wires.table(server, server)
    for token in (owner.player, "", "a" * len(owner.token), owner.token[:-1], "é" * len(owner.token)):
        assert (await (await wires.bare(server)).hello(token=token))["code"] == "bad_token"
    namesake = await wires(server, name=f"Seat {owner.last['you']['seat']}")
    assert await namesake.refusal("join", room=owner.room) == "room_full"
    assert await namesake.refusal("act", **owner.move()) == "not_seated"
    back = await wires(server, token=owner.token)
    await back.enter("join", room=owner.room)
    assert back.last["you"] == owner.last["you"] != other.last["you"]
