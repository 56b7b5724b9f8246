import asyncio
import os
import re
import subprocess
from pathlib import Path

import pytest

from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.rigs.proxy import Proxy
from tests.rigs.waiting import until

BOT = Path(__file__).parents[2] / "client/examples/bot.mjs"


def run_bot(server, target):
    command = ["node", BOT, f"{server.url}/ws", target]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("game", ["sitting-ducks", "duckgeon"])
async def test_it_plays_a_whole_game(duckhall_server, duckhall_replay, game):
    done = run_bot(duckhall_server, game)
    assert done.returncode == 0, done.stderr
    code, result = re.fullmatch(r"Room (\w+): seat 0 (won|lost)\.\n", done.stdout).groups()
    async with connect(duckhall_server.url) as client:
        room = await client.watch(code)
        duckhall_replay(await client.log(code))
    assert (0 in room.outcome.winners) == (result == "won")
    assert room.table.seats[0].away is None


async def test_it_joins_a_room_and_outlasts_a_restart():
    with ServerProcess() as server:
        async with connect(server.url) as client:
            room = await client.create("sitting-ducks", seats=2, turn_seconds=0)
            bot = asyncio.create_task(asyncio.to_thread(run_bot, server, room.code.lower()))
            async for update in room:
                if update.prompt:
                    break
            server.stop()
            server.start()
            await room.act(update.prompt.actions[0])
            playing = asyncio.create_task(room.play(greedy))
            assert (await bot).stdout, bot.result().stderr
            outcome = await playing
            assert (
                bot.result().stdout
                == f"Room {room.code}: seat 1 {'won' if 1 in outcome.winners else 'lost'}.\n"
            )


async def test_it_reconnects_when_the_server_goes_silent(duckhall_server):
    async with connect(duckhall_server.url) as client, Proxy(duckhall_server.port) as proxy:
        room = await client.create("sitting-ducks", seats=2, turn_seconds=0)
        arguments = BOT, f"ws://127.0.0.1:{proxy.port}/ws", room.code
        bot = await asyncio.create_subprocess_exec(
            "node", *arguments, env=os.environ | {"HEARTBEAT_SECONDS": "2"}
        )
        await until(lambda: room.seq > 2 or (room.waiting and room.waiting.seat == 0))
        proxy.links[0].frozen = True
        await room.play(greedy)
        assert await bot.wait() == 0
        assert len(proxy.links) > 1


def test_it_tells_of_a_refusal(duckhall_server):
    done = run_bot(duckhall_server, "chess")
    assert done.returncode == 1
    assert "There is no game 'chess'" in done.stderr
