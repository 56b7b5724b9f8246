"""The client in scripts and notebooks."""

import asyncio

import pytest

from duckhall.bots import greedy
from duckhall.client import Code, Refused, Unreachable, blocking, connect
from duckhall.protocol import Said
from tests.rigs.proxy import Proxy
from tests.rigs.redis import free_port
from tests.rigs.waiting import until, wait_for


async def test_the_blocking_form_plays_a_game_even_inside_a_running_loop(duckhall_server):
    with blocking.connect(duckhall_server.url, name="Ada") as client:
        room = client.create("sitting-ducks", seats=2, bots=["random"])
        room.chat("quack")
        assert next(item for item in room.feed() if isinstance(item, Said)).text == "quack"
        again = client.create("sitting-ducks", seats=2, bots=["random"])
        for update in again:
            if update.prompt:
                assert again.label(update.prompt.actions[0]) and again.act(update.prompt.actions[0])
        assert again.tell(again.history[-1]) in ("Ada wins!", f"{again.table.seats[1].name} wins!")
        assert again.rematch().play(greedy).winners
        with pytest.raises(Refused, match="takes 2 to 6 seats"):
            client.create("sitting-ducks", seats=9)
    with pytest.raises(Unreachable, match="closed"):
        client.list_rooms()
    with pytest.raises(Unreachable):
        blocking.connect(f"127.0.0.1:{free_port()}")


def test_act_answers_the_open_prompt_without_iterating(duckhall_server):
    with blocking.connect(duckhall_server.url) as client:
        with pytest.raises(Refused) as caught:
            client.create("sitting-ducks", seats=2).act({"type": "line_forward"})
        assert caught.value.code is Code.NOT_YOUR_TURN
        room = client.create("sitting-ducks", seats=2, bots=["random"], seed="long enough")
        for _ in range(3):
            assert room.act(wait_for(lambda: room.prompt).actions[0])
        assert room.play(greedy)


async def test_play_makes_an_object_of_a_class_and_tells_it_the_end(duckhall_server):
    heard = []

    class Bot:
        async def __call__(self, turn):
            return greedy(turn)

        def ended(self, seat, outcome):
            heard.append((seat, outcome))

    async with connect(duckhall_server.url) as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"])
        assert [(0, await room.play(Bot))] == heard


async def test_a_log_is_asked_for_again_while_the_server_is_away(duckhall_server):
    async with Proxy(duckhall_server.port) as proxy, connect(f"127.0.0.1:{proxy.port}") as client:
        room = await client.create("sitting-ducks", seats=2, bots=["random"])
        await room.play(greedy)
        proxy.refusing = True
        log = asyncio.create_task(client.log(room.code))
        await until(lambda: len(proxy.links) > 2)
        proxy.refusing = False
        assert (await log).startswith(b'{"format":"duckhall-log"')
