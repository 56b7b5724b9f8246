"""A browser and a Python client at one table under /games/, through a pause past nginx's idle limit."""

from contextlib import AsyncExitStack

from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect
from websockets.asyncio.client import connect as open_socket

from duckhall.bots import greedy
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from duckhall.server.maintenance import ROUND_TICKS
from tests.rigs.nginx import NginxProcess
from tests.rigs.proxy import Proxy
from tests.rigs.waiting import until
from tests.rigs.wire import Wire, fetch
from tests.web.browsing import button, from_hall
from tests.web.conftest import browser, visit  # noqa: F401
from tests.web.sitting_ducks import take_turn


async def greeted(stack, nginx):
    """A socket that sends no heartbeat of its own."""
    url = f"ws://127.0.0.1:{nginx.port}/games/ws"
    wire = Wire(await stack.enter_async_context(open_socket(url, proxy=None, ping_interval=None)))
    await wire.hello()
    return wire


async def pause(nginx, server):
    """It lasts until a second nginx drops a socket that the server's pings cannot reach."""
    async with AsyncExitStack() as stack:
        silent = [await greeted(stack, nginx) for _ in range(ROUND_TICKS)]
        proxy = await stack.enter_async_context(Proxy(server.port))
        control = await greeted(stack, stack.enter_context(NginxProcess(proxy.port)))
        proxy.links[0].frozen = True
        await control.socket.wait_closed()
        return [(await wire.ask("ping"))["type"] for wire in silent]


def test_assets_invite_link_both_clients_and_a_long_pause(visit):  # noqa: F811
    with ServerProcess() as server, NginxProcess(server.port) as nginx, start_blocking_portal() as portal:
        requests, sockets = [], []

        def spy(page):
            page.on("response", lambda response: requests.append((response.url, response.status)))
            page.on("websocket", lambda socket: sockets.append(socket.url))

        page = visit(f"{nginx.url}/", name="Ada", before=spy)
        from_hall(page, "Sitting Ducks", "Make a room")
        page.get_by_label("Time to decide").select_option("No clock")
        link = page.get_by_label("Invite link").input_value()
        assert link.startswith(f"{nginx.url}/?room=")

        with portal.wrap_async_context_manager(connect(link, name="Bo")) as bo:
            room = portal.call(bo.join, link)
            assert room.link == link
            playing = portal.start_task_soon(room.play, greedy)
            button(page, "Start the game").click()
            expect(page.locator(".status")).to_contain_text("Your turn")
            welcome, opened = bo.welcome, len(sockets)

            assert portal.call(pause, nginx, server) == ["ok"] * ROUND_TICKS

            seq = room.seq
            take_turn(page)
            portal.call(until, lambda: room.seq > seq)
            assert (bo.welcome is welcome, len(sockets)) == (True, opened)  # neither had to reconnect
            playing.cancel()
            assert len(portal.call(bo.guides)) == 2

        assert len(requests) > 10
        assert [one for one in requests if not one[0].startswith(f"{nginx.url}/") or one[1] >= 400] == []
        assert fetch(nginx.url) == fetch(f"{server.http_url}/")  # without the last slash
        assert fetch(f"{nginx.url}/metrics")[0] == 404
