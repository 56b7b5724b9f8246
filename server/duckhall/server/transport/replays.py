"""`POST /replay`, which takes a log and returns one seat's updates, for the viewer and other frontends."""

import asyncio
import re
import signal
import subprocess
import sys

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from duckhall.engine.log import MAX_BYTES
from duckhall.games import added_files
from duckhall.protocol import Code, Refused
from duckhall.protocol.messages import Error

from . import replay_worker

CPU_SECONDS = 10
UPLOAD_SECONDS = 60

_uploads = asyncio.Semaphore(16)
_processes = asyncio.Semaphore(2)


async def post_replay(request: Request) -> Response:
    seat, hands = request.query_params.get("seat", ""), request.query_params.get("hands", "")
    if not re.fullmatch("[0-9]{0,3}", seat) or hands not in ("", "all"):
        raise Refused(Code.BAD_OPTIONS, "The query may have seat=N, counted from 0, and hands=all.")
    if _uploads.locked():
        raise Refused(Code.RATE_LIMITED, "Too many replays are waiting. Try again in a moment.")
    async with _uploads:
        log = await _body(request)
        async with _processes:
            updates = await run_in_threadpool(replay_in_process, log, seat, hands)
    return Response(updates, media_type="application/jsonl")


def replay_in_process(log: bytes, seat: str = "", hands: str = "", seconds: int = CPU_SECONDS) -> bytes:
    command = [
        sys.executable,
        "-P",
        "-m",
        replay_worker.__name__,
        str(seconds),
        seat,
        hands,
        *map(str, added_files()),
    ]
    done = subprocess.run(command, input=log, stdout=subprocess.PIPE)
    if done.returncode == replay_worker.REFUSED:
        error = msgspec.json.decode(done.stdout, type=Error)
        raise Refused(error.code, error.message)
    if -done.returncode in (signal.SIGKILL, signal.SIGXCPU):
        raise Refused(Code.LIMIT_REACHED, f"The log takes more than {seconds} s to replay.")
    if done.returncode:
        raise Refused(Code.INTERNAL, "The server met a fault of its own.")
    return done.stdout


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise Refused(Code.LIMIT_REACHED, f"A log may take at most {MAX_BYTES >> 20} MiB.")
    except TimeoutError, ClientDisconnect:
        raise Refused(Code.BAD_MESSAGE, f"The log did not arrive within {UPLOAD_SECONDS} s.") from None
    return bytes(body)
