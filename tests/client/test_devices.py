"""The Python client's devices, names and chat, against a real server."""

import asyncio

import pytest

from duckhall.client import Code, Refused, connect
from duckhall.lab.process import ServerProcess
from duckhall.protocol import Said
from tests.rigs.proxy import Proxy
from tests.rigs.waiting import until


async def test_a_link_survives_a_lost_welcome_and_replaces_the_kept_token(duckhall_server, tmp_path):
    (path := tmp_path / "token").write_text("an older one")
    async with connect(duckhall_server.url, name="Ada") as first, Proxy(duckhall_server.port) as proxy:
        lost = []

        def lose_the_first_welcome(link, data):
            if b'"welcome"' in data and not lost:
                lost.append(data)
                link.cut()
            return data

        proxy.on_reply = lose_the_first_welcome
        async with connect(
            f"127.0.0.1:{proxy.port}", link=(await first.link()).url, token_file=path
        ) as second:
            assert lost and (second.player, second.name) == (first.player, "Ada")
        async with connect(duckhall_server.url, token_file=path) as again:
            room = await again.create("sitting-ducks")
            await first.sign_out_others()
            with pytest.raises(Refused, match="signed out") as refusal:
                await room.started()
            assert refusal.value.code is Code.BAD_TOKEN
    with pytest.raises(Refused, match="Link it again, or delete"):
        async with connect(duckhall_server.url, token_file=path):
            pass


async def test_a_client_that_was_offline_does_not_bring_an_old_name_back(duckhall_server):
    async with Proxy(duckhall_server.port) as proxy, connect(f"127.0.0.1:{proxy.port}", name="Old") as tab:
        room = await tab.create("sitting-ducks")
        proxy.refusing = True
        proxy.cut()
        async with connect(duckhall_server.url, token=tab.token) as other:
            await other.rename("New")
            assert other.name == "New"
        proxy.refusing = False
        await until(lambda: room.table.seats[0].name == "New")
        assert tab.name == "New"


async def test_a_host_removes_readmits_and_starts(duckhall_server):
    async with connect(duckhall_server.url) as host, connect(duckhall_server.url) as guest:
        room = await host.create("sitting-ducks", seats=2, turn_seconds=0, manual_start=True)
        theirs = await guest.join(room.code)
        await until(lambda: room.table.seats[1].player)
        await room.remove(1)
        await room.readmit(room.table.removed[0].player)
        await theirs.reclaim()
        assert theirs.view is None
        await room.start()
        with pytest.raises(Refused, match="is connected"):
            await room.stand_in(1)


async def test_chat_past_its_limit_keeps_its_order():
    with ServerProcess() as server:
        async with connect(server.url) as client:
            room, lines = await client.create("sitting-ducks"), [str(number) for number in range(13)]

            async def say(line):
                await asyncio.sleep(0.35 * max(0, int(line) - 10))
                await room.chat(line)

            await asyncio.gather(*map(say, lines))
            heard = (item.text async for item in room.feed() if isinstance(item, Said))
            assert [await anext(heard) for _ in lines] == lines
