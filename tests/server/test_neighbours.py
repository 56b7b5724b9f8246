"""A heavy client under the default limits, on real sockets. Addresses are told as a local proxy would."""

import json
import socket
from contextlib import ExitStack, suppress
from itertools import count
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from duckhall.lab.process import ServerProcess
from duckhall.server.lobby.directory import LISTED_FOR_ONE_HOST, LISTED_ROOMS, choose_adverts
from duckhall.server.ops.limits import HEAD_BYTES, PIPELINED_REQUESTS, Limits
from duckhall.server.storage.pipeline import Pipeline
from duckhall.server.storage.store import PLAYER, ROOM, Advert
from duckhall.server.storage.sweep import tidy_indexes
from tests.logs.edits import edited
from tests.logs.golden import golden, play
from tests.rigs.redis import RedisProcess
from tests.rigs.waiting import PATIENCE, wait_for
from tests.rigs.wire import fetch, step
from tests.server import tally

DUCKS = golden("sitting-ducks")[0].read_bytes()
addresses = (f"2001:db8:{number:x}::1" for number in count(1))


@pytest.fixture(scope="module")
def redis():
    with RedisProcess() as redis:
        yield redis


@pytest.fixture(scope="module")
def server(redis):
    # Only 127.0.0.1 is a proxy, so a test can also come straight from 127.0.0.2.
    with ServerProcess("--redis", redis.url, "--trust-proxy", "127.0.0.1") as server:
        yield server
        assert '"level": "error"' not in server.output


@pytest.fixture
def visit(server, wires):
    async def visit(address=None, **hello):
        wire = await wires.bare(server, additional_headers={"X-Forwarded-For": address or next(addresses)})
        await wire.hello(**hello)
        return wire

    return visit


@pytest.fixture
def dial(server):
    """Opens a TCP connection, and sends these bytes."""
    with ExitStack() as stack:

        def dial(data=b"", source="127.0.0.1"):
            line = stack.enter_context(socket.socket())
            line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            line.settimeout(PATIENCE)
            line.bind((source, 0))
            line.connect(("127.0.0.1", server.port))
            line.sendall(data)
            return line

        yield dial


def upload(address, size):
    head = f"POST /replay HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: {address}\r\nContent-Length: {size}\r\n\r\n"
    return head.encode()


def replayed(server, address):
    request = Request(f"{server.http_url}/replay", DUCKS, {"X-Forwarded-For": address})
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
        return "outcome" in json.loads(reply.readlines()[-1])


def read_to_end(line):
    received = b""
    with suppress(ConnectionResetError):
        while data := line.recv(65536):
            received += data
    return received


async def test_acts_count_toward_the_limit_on_waiting_requests(visit, redis):
    player = await visit()
    await player.create(seats=2, bots=["random"])
    await player.my_turn()
    wrong = player.move() | {"prompt": 999, "action": {"type": "x" * 12_800}}
    redis.freeze()
    try:
        for _ in range(20):
            await player.send("act", **wrong)
        await player.ask("ping")
    finally:
        redis.thaw()
    assert [error["code"] for error in player.of_type("error")][:11] == ["rate_limited"] * 11
    while len(player.of_type("error")) < 20:
        await player.read()
    assert "ack" in await player.ask("act", **player.move())


async def test_strangers_who_come_and_go_use_up_nothing_of_the_rooms(visit):
    host = await visit()
    room = await host.create(seats=3, public=True)

    async def churn(stranger):
        for turns in count():
            while (refusal := await stranger.refusal("join", room=room)) == "room_full":
                pass
            if refusal:
                return turns, refusal
            await stranger.ask("leave", room=room)

    results = [await churn(await visit()) for _ in range(9)]
    assert {refusal for _, refusal in results} == {"rate_limited"}
    assert sum(turns for turns, _ in results) > 500
    await (await visit()).enter("join", room=room)
    assert await host.refusal("configure", room=room, turn_seconds=30) is None
    assert await host.refusal("start", room=room) is None


async def test_many_identities_at_one_address_share_its_allowance_of_chat(visit):
    host, address = await visit(), next(addresses)
    room = await host.create(seats=2, bots=["random"])
    crowd = [await visit(address) for _ in range(100)]
    for one in crowd:
        await one.enter("watch", room=room)
    sent = [(one, [await one.send("chat", room=room, text="quack") for _ in range(10)]) for one in crowd]
    for one, ids in sent:
        await one.answer(ids[-1])
    assert any("from your address" in error["message"] for one in crowd for error in one.of_type("error"))
    assert await host.refusal("chat", room=room, text="hush") is None
    await host.my_turn()
    await step([host, *crowd])
    assert all([said["text"] for said in one.of_type("said")][-1] == "hush" for one in crowd)


async def test_one_players_lobbies_do_not_fill_the_list(visit):
    host, hog = await visit(), await visit()
    room = await host.create(public=True)
    for _ in range(100):
        await hog.create(public=True)
    listed = (await host.ask("list_rooms"))["open"]
    assert room in [one["room"] for one in listed]
    assert sum(one["table"]["host"] == hog.player for one in listed) == LISTED_FOR_ONE_HOST


def test_many_hosts_at_one_address_do_not_fill_the_list():
    adverts = [Advert(b"", f"H{number}", "heavy", f"host{number}") for number in range(500)]
    chosen = list(choose_adverts([*adverts, Advert(b"", "OLDEST", "light", "ada")]))
    assert (chosen[:3], len(chosen)) == (["H0", "OLDEST", "H1"], LISTED_ROOMS)


@pytest.mark.parametrize("how", ["named", "same id", "new socket"])
async def test_a_remove_that_is_sent_again_spares_the_newcomer(visit, how):
    host, guest, newcomer = await visit(), await visit(), await visit()
    room = await host.create(seats=3)
    await guest.enter("join", room=room)
    request = {"room": room, "seat": 1} | ({"player": guest.player} if how == "named" else {})
    first = (await host.ask("remove", **request))["id"]
    await newcomer.enter("join", room=room)
    if how == "new socket":
        host = await visit(token=host.token)
        await host.enter("join", room=room)
    if how == "same id":
        await host.socket.send(json.dumps(host.sent[-1]))
        assert (await host.answer(first))["type"] == "ok"
    else:
        assert await host.refusal("remove", **request) is None
    assert await newcomer.refusal("join", room=room) is None
    await host.ask("remove", room=room, seat=1)
    assert await newcomer.refusal("join", room=room) == "removed"


async def test_a_game_that_raises_harms_only_its_room_and_loses_nothing(wires):
    with ServerProcess("--game", tally.__file__) as server:
        mover, _ = await wires.table(server, server, game="tally", options={"fault": "resolve"})
        others = await wires.table(server, server)
        assert await mover.refusal("act", **mover.move(1)) == "internal"
        await step(others)
        assert (await mover.ask("act", **mover.move(0)))["view"]["total"] == 1
        server.kill()
        server.start()
        back = await wires(server, token=mover.token)
        await back.enter("join", room=mover.room)
        assert (back.last["seq"], back.last["view"]["total"]) == (3, 1)


def test_replies_that_no_one_reads_wait_on_disk_up_to_a_quota(server, dial):
    def inflate(header, steps):
        next(one for one in steps[1]["events"] if one["type"] == "entered")["room"]["title"] = "x" * 2**19
        steps += [
            {"step": number, "events": [{"type": "round_began", "round": 1}]} for number in range(2, 78)
        ]

    log, address = edited(play("duckgeon", 1, "opening", limit=2), inflate), next(addresses)
    memory = psutil.Process(server.pid).memory_info
    before = memory().rss
    statuses = [dial(upload(address, len(log)) + log).recv(12)[-3:] for _ in range(3)]
    assert statuses == [b"200", b"200", b"429"]
    assert memory().rss - before < 20 * 2**20
    assert replayed(server, next(addresses))


def test_stalled_uploads_shut_no_one_else_out(server, dial):
    address = next(addresses)
    for _ in range(40):
        dial(upload(address, 1000) + b"{")
    assert replayed(server, next(addresses))
    assert replayed(server, address)


def test_connections_that_never_finish_a_request_are_capped_and_then_closed(server, dial):
    most = Limits(enforced=True).http_per_address
    lines = [dial(b"GET / HTTP/1.1\r\nHo" * (number % 2), "127.0.0.2") for number in range(most + 20)]
    assert [read_to_end(line) for line in lines[:20]] == [b""] * 20
    assert dial(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n", "127.0.0.2").recv(12).endswith(b"200")
    lines[-1].setblocking(False)
    with pytest.raises(BlockingIOError):
        lines[-1].recv(1)
    lines[-1].settimeout(PATIENCE)
    assert {read_to_end(line) for line in lines} == {b""}


def test_an_endless_head_and_a_deep_pipeline_are_refused(dial):
    assert b"at most 65536 bytes" in read_to_end(dial(b"GET / HTTP/1.1\r\nX: " + b"x" * HEAD_BYTES))
    replies = read_to_end(dial(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 1000))
    assert replies.count(b"HTTP/1.1 200") <= PIPELINED_REQUESTS
    assert b"HTTP/1.1 400" in replies


async def test_an_index_goes_with_the_last_of_its_rooms(visit, redis):
    gone, staying = await visit(), await visit()
    for player in (gone, staying):
        code = await player.create()
        redis.client.zadd(PLAYER + player.player.encode(), {code: 0})
        redis.client.delete(ROOM + code.encode())
    kept = await staying.create(seats=2, bots=["random"])
    redis.client.zadd(PLAYER + staying.player.encode(), {kept: 0})
    pipeline = Pipeline(redis.url)
    await tidy_indexes(pipeline)
    await pipeline.close()
    assert not redis.client.exists(PLAYER + gone.player.encode())
    assert redis.client.zrange(PLAYER + staying.player.encode(), 0, -1) == [kept.encode()]


async def test_metrics_tell_of_loop_lag_commit_time_and_queues(server, visit):
    await (await visit()).create()

    def metrics():
        lines = fetch(f"{server.http_url}/metrics")[1].splitlines()
        return {
            name: float(value) for name, _, value in (one.rpartition(" ") for one in lines if one[0] != "#")
        }

    wait_for(lambda: metrics()["duckhall_loop_lag_seconds_count"])
    assert 0 < metrics()["duckhall_commit_seconds_sum"] < PATIENCE
    assert {
        f'duckhall_queue_depth{{queue="{name}"}}' for name in ("work", "bots", "redis")
    } <= metrics().keys()
