"""`POST /replay`, which takes a log and returns one seat's updates, for the viewer and other frontends."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from typing import IO

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from duckhall.engine.log import MAX_BYTES
from duckhall.games import added_files
from duckhall.protocol import Code, Refused
from duckhall.protocol.messages import Error

from ..ops.fairness import FairSemaphore, current_owner
from ..ops.limits import Limits
from . import replay_worker
from .spool import Spool

CPU_SECONDS = 10
WALL_FACTOR = 30
"""A process that sleeps uses no CPU, so it is also killed after this many times as long."""
UPLOAD_SECONDS = 60
PROCESSES = 2


class Replays:
    def __init__(self, limits: Limits) -> None:
        self.processes = FairSemaphore(PROCESSES)
        self._limits = limits

    async def post(self, request: Request) -> Response:
        address, _ = owner = current_owner.get()
        self._limits.replays.spend(address)
        seat, hands = request.query_params.get("seat", ""), request.query_params.get("hands", "")
        if not re.fullmatch("[0-9]{0,3}", seat) or hands not in ("", "all"):
            raise Refused(Code.BAD_OPTIONS, "The query may have seat=N, counted from 0, and hands=all.")
        with Spool(self._limits, address) as log, Spool(self._limits, address) as reply:
            await _receive(request, log)
            async with self.processes.slot(owner):
                self._limits.spooled_bytes.check(address, log.size)
                await run_in_threadpool(replay_in_process, log.file, reply.file, seat, hands)
            reply.recount()
            return reply.response()


def replay_in_process(
    log: IO[bytes], reply: IO[bytes], seat: str = "", hands: str = "", seconds: int = CPU_SECONDS
) -> None:
    """Write a log's updates to `reply`, from a process that has limits of time and memory."""
    arguments = [str(seconds), seat, hands, *map(str, added_files())]
    log.seek(0)
    with subprocess.Popen(
        [sys.executable, "-P", "-m", replay_worker.__name__, *arguments], stdin=log, stdout=reply
    ) as process:
        with suppress(OSError):  # it has ended already, or this server is nicer still
            os.setpriority(os.PRIO_PROCESS, process.pid, 10)
        try:
            process.wait(WALL_FACTOR * seconds)
        except subprocess.TimeoutExpired:
            process.kill()
    reply.seek(0)
    if process.returncode == replay_worker.REFUSED:
        error = msgspec.json.decode(reply.read(), type=Error)
        raise Refused(error.code, error.message)
    if -process.returncode in (signal.SIGKILL, signal.SIGXCPU):
        raise Refused(Code.LIMIT_REACHED, f"The log takes more than {seconds} s to replay.")
    if process.returncode:
        raise Refused(Code.INTERNAL, "The server met a fault of its own.")


async def _receive(request: Request, log: Spool) -> None:
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                if log.size + len(chunk) > MAX_BYTES:
                    raise Refused(Code.LIMIT_REACHED, f"A log may take at most {MAX_BYTES >> 20} MiB.")
                log.write(chunk)
    except TimeoutError, ClientDisconnect:
        raise Refused(Code.BAD_MESSAGE, f"The log did not arrive within {UPLOAD_SECONDS} s.") from None
