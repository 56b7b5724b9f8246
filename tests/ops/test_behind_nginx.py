"""Servers under /games/, behind a real nginx with deploy/nginx.conf."""

import asyncio
import re
from contextlib import ExitStack

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import InvalidStatus

from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.chaos.checker import check
from tests.chaos.crowd import crowd_at
from tests.chaos.site import Site
from tests.rigs.nginx import SITE, NginxProcess
from tests.rigs.redis import RedisProcess
from tests.rigs.wire import Wire, fetch


async def test_every_game_finishes_and_every_listed_room_opens_as_servers_die_in_turn():
    async with Site() as site, connect(site.nginx.url) as host, connect(site.nginx.url) as guest:
        hosted = {(await host.create("sitting-ducks", seats=4, public=True)).code for _ in range(3)}
        async with crowd_at(site.nginx.url) as crowd:
            for number in range(3):
                async with site.kill_server(number):
                    await crowd.moves_on()
                    assert {listed.room for listed in (await guest.list_rooms()).open} == hosted
                    for code in hosted:
                        room = await guest.join(code)
                        assert room.table.seat_of(guest.player) == 1
                        await room.leave()
            await crowd.finish()
        assert check(crowd.testimonies, site.redis.client).wrongs == {}


async def test_a_drain_hands_every_player_to_the_other_server_with_no_error():
    with RedisProcess() as redis, ExitStack() as stack:
        flags = ("--redis", redis.url, "--no-rate-limits")
        leaving, staying = (stack.enter_context(ServerProcess(*flags)) for _ in range(2))
        nginx = stack.enter_context(NginxProcess(leaving.port, staying.port))
        async with crowd_at(nginx.url, think=0.02) as crowd:
            await asyncio.to_thread(leaving.stop)
            await crowd.finish()
        assert check(crowd.testimonies, redis.client).wrongs == {}
        assert "duckhall_refusals_total{" not in fetch(f"{staying.http_url}/metrics")[1]
        assert not re.search("warning|error|Traceback", leaving.output + staying.output)


async def test_the_recipe_works_beside_a_default_site_on_any_port_and_with_large_cookies():
    with ServerProcess() as server, NginxProcess(server.port, debian=True) as nginx:
        assert fetch(f"{nginx.url}/") == fetch(f"{server.http_url}/")
        for path in ("metrics", "/metrics", "metrics%0A", "%6detrics"):
            assert fetch(f"{nginx.url}/{path}")[0] == 404
        url = f"ws://127.0.0.1:{nginx.port}/games/ws"
        options = {"proxy": None, "additional_headers": {"Cookie": "other=" + "x" * 9000}}
        async with open_socket(url, origin=f"http://127.0.0.1:{nginx.port}", **options) as socket:
            assert (await Wire(socket).hello())["type"] == "welcome"
        with pytest.raises(InvalidStatus, match="403"):
            await open_socket(url, origin=f"http://other.example:{nginx.port}", **options)


def test_the_deployment_page_shows_the_configuration_that_is_tested():
    assert SITE.read_text() in (SITE.parents[1] / "docs/deployment.md").read_text()
