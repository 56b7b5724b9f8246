"""A pool of processes in which slow bots think, so that they stall no room."""

import asyncio
import multiprocessing
import os
import signal
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

import structlog

from duckhall.bots import BOTS
from duckhall.bots.hosting import when_orphaned
from duckhall.protocol import Action, Turn

from .state import STAND_IN

log = structlog.get_logger()


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(10)
    when_orphaned(lambda: os._exit(0))


class BotPool:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def think(self, bot: str, turn: Turn) -> Action:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(None, multiprocessing.get_context("spawn"), _set_up_worker)
        try:
            return await asyncio.wrap_future(self._pool.submit(BOTS[bot], turn))
        except Exception as error:
            log.exception("bot_failed", bot=bot, room=turn.room)
            if isinstance(error, BrokenExecutor):
                self._pool = None
            return BOTS[STAND_IN](turn)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
