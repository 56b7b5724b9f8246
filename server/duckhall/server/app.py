"""Everything that is served over plain HTTP, and the app that holds a hall."""

import gc
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from http import HTTPStatus

import uvicorn
from msgspec.structs import replace
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from duckhall import web
from duckhall.bots import BOTS
from duckhall.bots.hosting import when_orphaned
from duckhall.games.log import write_log
from duckhall.protocol import Code, Refused
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Error

from .hall import Hall
from .ledger import Ledger
from .ops.logs import configure_logs
from .ops.settings import Settings
from .replays import post_replay
from .session import Session

HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Cache-Control", "no-cache"),
]
"""Sent with every response."""

_STATUS = {
    Code.NO_SUCH_ROOM: HTTPStatus.NOT_FOUND,
    Code.NOT_FINISHED: HTTPStatus.CONFLICT,
    Code.LIMIT_REACHED: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    Code.RATE_LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    Code.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
    Code.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
}


def address_of(request: Request) -> str:
    hall: Hall = request.state.hall
    assert request.client
    return hall.settings.client_address(request.client.host, request.headers.getlist("X-Forwarded-For"))


async def _games(request: Request) -> Response:
    guides = [replace(game.guide, bots=tuple(BOTS)) for game in request.state.hall.games.values()]
    return Response(encode(guides), media_type="application/json")


async def _health(request: Request) -> Response:
    await request.state.hall.store.probe()
    return Response(encode({"status": "ok"}), media_type="application/json")


async def _metrics(request: Request) -> Response:
    hall: Hall = request.state.hall
    hall.measure()
    return Response(hall.metrics.render(), media_type=CONTENT_TYPE_LATEST)


async def _log(request: Request) -> Response:
    def finished(ledger: Ledger) -> Ledger:
        if not ledger.over:
            raise Refused(
                Code.NOT_FINISHED, "The log holds every secret, so it is served once the game is over."
            )
        return ledger

    def write(ledger: Ledger) -> bytes:
        assert ledger.match
        steps = [facts for entry in ledger.entries if (facts := ledger.decode(entry).facts)]
        return write_log(ledger.match, steps, [seat.name for seat in ledger.table.seats])

    room = await request.state.hall.find(request.path_params["code"], address_of(request))
    log = await run_in_threadpool(write, await room.journal.run(Ledger.must_exist, finished))
    disposition = f'attachment; filename="{room.code}.jsonl"'
    return Response(log, media_type="application/jsonl", headers={"Content-Disposition": disposition})


async def _replay(request: Request) -> Response:
    request.state.hall.limits.replays.spend(address_of(request))
    return await post_replay(request)


async def _refusal(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refused)
    status = _STATUS.get(refusal.code, HTTPStatus.BAD_REQUEST)
    return Response(encode(Error(refusal.code, refusal.message)), status, media_type="application/json")


@asynccontextmanager
async def _lifespan(settings: Settings, app: Starlette) -> AsyncIterator[dict[str, Hall]]:
    hall = Hall(settings)
    when_orphaned(lambda: os.kill(os.getpid(), signal.SIGTERM))
    gc.freeze()
    gc.set_threshold(10_000)
    async with hall.running():
        yield {"hall": hall}


def create_app(settings: Settings) -> Starlette:
    configure_logs(settings.log_level)
    return Starlette(
        routes=[
            Route("/games", _games),
            Route("/healthz", _health),
            Route("/metrics", _metrics),
            Route("/rooms/{code}/log", _log),
            Route("/replay", _replay, methods=["POST"]),
            Mount("/", StaticFiles(directory=next(iter(web.__path__)), html=True)),
        ],
        middleware=[Middleware(GZipMiddleware, compresslevel=6)],
        exception_handlers={Refused: _refusal},
        lifespan=partial(_lifespan, settings),
    )


def uvicorn_config(settings: Settings, workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        partial(create_app, settings),
        factory=True,
        loop="uvloop",
        http="httptools",
        ws=Session,  # type: ignore[arg-type]
        lifespan="on",
        workers=workers,
        backlog=8192,
        headers=HEADERS,
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        timeout_graceful_shutdown=5,
    )
