"""`--workers`, and how a server stops."""

import asyncio
import os
import re
import signal
from contextlib import contextmanager

import psutil
import pytest
from redis import Redis

from duckhall.lab.process import ServerProcess
from duckhall.server.storage.private_redis import private_redis, socket_of
from duckhall.server.storage.store import HERE, ROOM
from tests.rigs.waiting import until
from tests.rigs.wire import fetch


def family(server):
    return psutil.Process(server.pid).children(recursive=True)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def serving(server):
    """The workers that hold a client's socket."""
    return [
        process
        for process in filter(alive, family(server))
        if any(link.status == psutil.CONN_ESTABLISHED for link in process.net_connections("tcp"))
    ]


async def one_wire_on_each_worker(server, wires, skip=()):
    """A frozen worker accepts nothing, so each new socket must go to one that has none yet."""
    opened = []
    for _ in range(2 - len(skip)):
        busy = serving(server)
        for worker in busy:
            worker.suspend()
        try:
            opened.append(await wires(server))
        finally:
            for worker in busy:
                worker.resume()
    return opened


@contextmanager
def on_hangup(handler):
    """A server inherits this."""
    before = signal.signal(signal.SIGHUP, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGHUP, before)


def metric(server, name):
    return float(re.search(rf"^{name} (.*)", fetch(f"{server.http_url}/metrics")[1], re.MULTILINE)[1])


async def test_workers_share_rooms_and_metrics_and_a_killed_one_is_replaced(wires):
    with ServerProcess("--workers", "2", "--no-rate-limits") as server:
        host, guest = await one_wire_on_each_worker(server, wires)
        doomed, survivor = serving(server)
        await guest.enter("join", room=await host.create(seats=2))
        await host.reach(2)
        await asyncio.gather(host.finish(), guest.finish())
        await until(lambda: metric(server, "duckhall_steps_total") == host.last["seq"])
        assert metric(server, "duckhall_sockets") == 2

        doomed.kill()
        await until(lambda: not doomed.is_running() and metric(server, "duckhall_sockets") == 1)
        assert metric(server, "duckhall_steps_total") == host.last["seq"]
        await one_wire_on_each_worker(server, wires, skip=[survivor])
        assert len(serving(server)) == 2


@pytest.mark.parametrize(("workers", "how"), [(2, "SIGTERM"), (2, "Ctrl-C"), (1, "Ctrl-C"), (1, "SIGHUP")])
async def test_stopping_drains_before_redis_stops_and_leaves_no_process(wires, workers, how):
    with on_hangup(signal.SIG_DFL), ServerProcess("--workers", str(workers)) as server:
        if workers == 2:
            await one_wire_on_each_worker(server, wires)  # so both have finished starting
        players = await wires.table(server, server)
        parent, children, socket = psutil.Process(server.pid), family(server), socket_of(server.data)
        if how == "Ctrl-C":  # a terminal signals its whole process group
            group = os.getpgid(server.pid)
            for process in [parent, *children]:
                if os.getpgid(process.pid) == group:
                    process.send_signal(signal.SIGINT)
        else:
            parent.send_signal(signal.Signals[how])
        for player in players:
            await player.socket.wait_closed()
            assert player.socket.close_code == 1012
        await until(lambda: not any(map(alive, [parent, *children])))
        assert not socket.parent.exists()
        assert "Traceback" not in server.output
        assert "redis_unavailable" not in server.output
        with private_redis(server.data) as url, Redis.from_url(url) as redis:
            assert redis.keys(HERE + b"*") == []  # the drain's last write, which needs Redis
            assert redis.llen(ROOM + players[0].room.encode()) == 2


SLOW_IMPORT = """
import os, pathlib, sys, time

if "--multiprocessing-fork" in sys.orig_argv:
    flag = pathlib.Path(__file__).with_name(f"{os.getpid()}.importing")
    flag.touch()
    while flag.exists():
        time.sleep(0.01)
"""


async def interrupt_imports(server, folder, count):
    await until(lambda: len(list(folder.glob("*.importing"))) >= count)
    flags = list(folder.glob("*.importing"))
    processes = [psutil.Process(pid) for pid in [*(int(flag.stem) for flag in flags), server.pid]]
    for process in processes:
        process.send_signal(signal.SIGINT)

    def ended():
        for flag in folder.glob("*.importing"):
            flag.unlink()
        return not any(map(alive, processes))

    await until(ended)
    assert "Traceback" not in server.output


async def test_ctrl_c_while_workers_are_importing_prints_no_traceback(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(SLOW_IMPORT)
    with ServerProcess("--workers", "2", env={"PYTHONPATH": str(tmp_path)}) as server:
        await interrupt_imports(server, tmp_path, 2)


async def test_ctrl_c_while_a_bots_process_is_importing_prints_no_traceback(tmp_path, wires):
    (tmp_path / "sitecustomize.py").write_text(SLOW_IMPORT)
    with ServerProcess(env={"PYTHONPATH": str(tmp_path)}) as server:
        wire = await wires(server)
        await wire.create(seats=2, bots=["search"])
        if "prompt" in wire.last:
            await wire.ask("act", **wire.move())
        await interrupt_imports(server, tmp_path, 1)


async def test_workers_do_not_outlive_a_killed_parent(wires):
    with ServerProcess("--workers", "2") as server:
        await one_wire_on_each_worker(server, wires)
        workers = serving(server)
        server.kill()
        await until(lambda: not any(map(alive, workers)))


def test_a_server_under_nohup_outlives_its_terminal():
    with on_hangup(signal.SIG_IGN), ServerProcess() as server:
        os.kill(server.pid, signal.SIGHUP)
        assert fetch(f"{server.http_url}/healthz")[0] == 200
