"""Builds the parts of one server process, and hands each what it needs."""

import gc
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from uvicorn.server import ServerState

from duckhall.bots.hosting import when_orphaned
from duckhall.games import add_files, installed
from duckhall.protocol import Refused

from .lobby.account_sync import AccountSync
from .lobby.available import INVITED, AvailableBots
from .lobby.backfill import Backfill
from .lobby.context import Lobby
from .lobby.settlement import Settlement
from .lobby.sweeper import Sweeper
from .maintenance import Maintenance
from .ops.fairness import Scheduler
from .ops.limits import Limits
from .ops.logs import configure_logs
from .ops.metrics import Metrics
from .ops.settings import Settings
from .ops.tasks import Tasks
from .rooms.backlog import BacklogCache
from .rooms.bot_pool import BotPool
from .rooms.registry import Rooms
from .rooms.services import Services
from .storage.accounts import ACCOUNT_CHANGED, Accounts
from .storage.notices import listen
from .storage.pipeline import Pipeline
from .storage.store import Store
from .transport.connections import Connections
from .transport.diagnosis import diagnosis_routes
from .transport.http import HEADERS, refusal_response, routes
from .transport.http_protocol import HttpConnections, HttpProtocol
from .transport.pacing import PacingMiddleware
from .transport.replays import Replays
from .transport.session import Session
from .transport.websocket import Endpoint


def create_app(settings: Settings) -> Starlette:
    configure_logs(settings.log_level)
    add_files(settings.game)
    games, store = installed(settings.quests), Store(Pipeline(settings.redis))
    limits, metrics, tasks, bots = Limits(enforced=not settings.no_rate_limits), Metrics(), Tasks(), BotPool()
    scheduler, backlogs = Scheduler(enforced=not settings.no_rate_limits), BacklogCache()
    settlement, available = Settlement(store.redis, tasks), AvailableBots(store)
    rooms = Rooms(
        Services(
            games,
            store,
            bots,
            backlogs,
            scheduler,
            limits,
            tasks,
            metrics,
            settings.quick_seconds,
            settlement.begin,
        )
    )
    connections, replays, accounts = Connections(limits), Replays(limits), Accounts(store.redis)
    account_sync = AccountSync(accounts, connections.by_player)
    lobby = Lobby(games, rooms, store, scheduler, limits, settings, available, accounts, account_sync)
    sweeper, backfill = Sweeper(store.redis, rooms, scheduler, settlement), Backfill(store, settlement)
    endpoint = Endpoint(settings, limits, metrics, connections, scheduler)
    maintenance = Maintenance(
        rooms,
        connections,
        store.redis,
        metrics,
        sweeps=(limits.sweep, scheduler.sweep, backlogs.sweep),
        queues={
            "work": scheduler.queue.__len__,
            "bots": bots.slots.waiting.__len__,
            "replays": replays.processes.waiting.__len__,
            "redis": lambda: store.redis.queued,
        },
    )

    def on_notice(notice: bytes, subject: bytes) -> None:
        if notice == ACCOUNT_CHANGED:
            account_sync.on_change(subject.decode(errors="replace"))
        elif notice == INVITED:
            available.on_notice(subject.decode(errors="replace"))
        else:
            rooms.on_notice(notice, subject)

    def on_gap() -> None:
        rooms.refresh_all()
        account_sync.on_gap()

    def render_metrics() -> bytes:
        maintenance.measure()
        return metrics.render()

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[dict[str, Any]]:
        when_orphaned(lambda: os.kill(os.getpid(), signal.SIGTERM))
        gc.freeze()
        gc.set_threshold(10_000)
        tasks.supervise("notices", partial(listen, store, on_notice, on_gap))
        tasks.supervise("accounts", account_sync.run)
        tasks.supervise("maintenance", maintenance.run)
        tasks.supervise("recovery", maintenance.recover)
        tasks.supervise("survey", maintenance.survey)
        tasks.supervise("tidy", maintenance.tidy)
        tasks.supervise("sweeper", sweeper.run)
        tasks.supervise("backfill", backfill.run)
        tasks.supervise("available", available.run)
        try:
            yield {
                "new_session": partial(Session, endpoint, lobby, tasks),
                "http_connections": HttpConnections(settings, limits),
            }
        finally:
            tasks.cancel()
            rooms.close()
            backfill.close()
            available.close()
            await store.redis.close()
            bots.close()

    return Starlette(
        routes=[*diagnosis_routes(settings), *routes(lobby, replays, render_metrics)],
        middleware=[
            Middleware(PacingMiddleware, settings, scheduler),
            Middleware(GZipMiddleware, compresslevel=6),
        ],
        exception_handlers={Refused: refusal_response},
        lifespan=lifespan,
    )


def _new_session(config: uvicorn.Config, server_state: ServerState, app_state: dict[str, Any]) -> Session:
    """Uvicorn calls this in place of its own websocket class."""
    session: Session = app_state["new_session"](server_state)
    return session


def uvicorn_config(settings: Settings, workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        partial(create_app, settings),
        factory=True,
        loop="uvloop",
        http=HttpProtocol,
        ws=_new_session,  # type: ignore[arg-type]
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
