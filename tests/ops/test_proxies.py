"""Proxies that are set up in other ways than the recipe, and other programs' headers."""

import json

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from duckhall.lab.process import ServerProcess
from tests.rigs.nginx import SITE, NginxProcess
from tests.rigs.wire import fetch


@pytest.fixture(scope="module")
def server():
    with ServerProcess("--trust-proxy", "192.0.2.1") as server:
        yield server


def nginx_without(header, server):
    lines = [line for line in SITE.read_text().splitlines() if f"proxy_set_header {header} " not in line]
    return NginxProcess(server.port, site="\n".join(lines))


async def refused(nginx):
    """The status that a page's socket gets, and the problem that the page is then told."""
    origin = f"http://127.0.0.1:{nginx.port}"
    with pytest.raises(InvalidStatus) as caught:
        await connect(f"ws://127.0.0.1:{nginx.port}/games/ws", origin=origin, proxy=None)
    told = json.loads(fetch(f"{nginx.url}/diagnosis?origin={origin}")[1])
    return caught.value.response.status_code, told["problem"]


async def test_the_page_and_the_log_name_the_flag_when_a_proxy_hides_the_host(server):
    with nginx_without("Host", server) as nginx:
        for _ in range(3):
            status, problem = await refused(nginx)
    assert status == 403
    assert f"at http://127.0.0.1:{nginx.port}" in problem
    assert "--public-url" in problem
    assert server.output.count(problem) == 1


async def test_the_log_names_the_headers_when_a_proxy_does_not_pass_websockets(server):
    with nginx_without("Upgrade", server) as nginx:
        assert await refused(nginx) == (426, None)
    assert "upgrade_missing" in server.output


async def test_the_log_names_the_flag_when_a_proxy_is_not_trusted(server, wires):
    await wires.bare(server, additional_headers={"X-Forwarded-For": "192.0.2.7"})
    assert "--trust-proxy 127.0.0.1" in server.output


@pytest.mark.parametrize(
    "headers",
    [
        {"Cookie": "other=" + "x" * 9000},
        {"Authorization": "Bearer " + "x" * 12_000},
        {f"X-Trace-{number}": "x" for number in range(130)},
    ],
)
async def test_headers_meant_for_other_programs_do_not_stop_a_socket(server, wires, headers):
    assert (await (await wires.bare(server, additional_headers=headers)).hello())["type"] == "welcome"
