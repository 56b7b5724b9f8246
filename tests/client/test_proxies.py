"""The client behind the environment's proxy. Only the mock proxy, on loopback, knows where hall.test is."""

import asyncio
import gc
import os
import socket
from contextlib import suppress

import pytest

from duckhall.bots import greedy
from duckhall.client import Refused, Unreachable, connect
from duckhall.client.address import Address

HALL = "ws://hall.test"


@pytest.fixture(autouse=True)
def no_other_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


async def socks_handshake(reader, writer):
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\5\0")
    assert await reader.readexactly(16) == b"\5\1\0\3\x09hall.test\0\x50"
    writer.write(b"\5\0\0\1" + bytes(6))
    return b""


async def http_handshake(reader, writer):
    """What is to be passed on: nothing for a tunnel, and otherwise the request itself."""
    request = await reader.readuntil(b"\r\n\r\n")
    if request.startswith(b"CONNECT hall.test:80 "):
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return b""
    assert request.startswith(b"GET http://hall.test/")
    return request.replace(b"http://hall.test", b"", 1)


async def pipe(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.close()


async def mock_proxy(handshake, port):
    async def serve(reader, writer):
        first = await handshake(reader, writer)
        replies, requests = await asyncio.open_connection("127.0.0.1", port)
        requests.write(first)
        await asyncio.gather(pipe(reader, requests), pipe(replies, writer))

    return await asyncio.start_server(serve, "127.0.0.1")


async def failures():
    """What the socket and an HTTP request each say."""
    with pytest.raises(Unreachable) as opening:
        async with connect(HALL):
            pass
    with pytest.raises(Unreachable) as getting:
        await Address.parse(HALL).get("/games")
    return str(opening.value), str(getting.value)


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [
        ("ALL_PROXY", "socks5h://"),
        ("all_proxy", "socks://"),
        ("HTTPS_PROXY", "socks5h://"),
        ("HTTPS_PROXY", "http://"),
        ("http_proxy", ""),
    ],
)
async def test_a_game_and_its_log_go_through_the_proxy(duckhall_server, monkeypatch, variable, scheme):
    handshake = socks_handshake if "socks" in scheme else http_handshake
    async with await mock_proxy(handshake, duckhall_server.port) as proxy:
        monkeypatch.setenv(variable, f"{scheme}127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        async with connect(HALL) as client:
            room = await client.create("sitting-ducks", seats=2, bots=["random"])
            with pytest.raises(Refused) as early:
                await client.log(room.code)
            assert early.value.code == "not_finished"
            outcome = await room.play(greedy)
            assert outcome.seed.encode() in await client.log(room.code)


@pytest.mark.parametrize("scheme", ["http", "socks5h", "socks4a", "gopher"])
async def test_a_proxy_that_is_down_or_unknown_is_named_without_its_password(monkeypatch, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://ada:hunter2@{place}")
        for message in await failures():
            assert f"through the proxy {scheme}://{place}." in message
            assert "hall.test to NO_PROXY" in message
            assert "hunter2" not in message


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("scheme", ["http", "socks5h"])
async def test_a_proxy_that_refuses_is_named(monkeypatch, scheme):
    async def refuse(reader, writer):
        await reader.read(2**16)
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1") as proxy:
        url = f"{scheme}://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        monkeypatch.setenv("HTTPS_PROXY", url)
        for message in await failures():
            assert f"through the proxy {url}." in message
    gc.collect()  # httpcore2 leaves the socket of a failed SOCKS handshake to the collector


async def test_a_proxy_with_a_bad_port_is_named(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:port")
    for message in await failures():
        assert "through the proxy http://127.0.0.1:port." in message


@pytest.mark.parametrize(
    "host",
    ["localhost", "127.0.0.1", "192.168.1.20", "10.0.0.7", "[fd00::7]", "den", "Den.local", "near.test"],
)
def test_the_local_network_and_no_proxy_are_reached_directly(monkeypatch, host):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:3128")
    monkeypatch.setenv("NO_PROXY", "other.test, near.test")
    assert Address.parse(f"{host}:8000").proxy is None
    assert Address.parse("wss://hall.test").proxy == "http://127.0.0.1:3128"
