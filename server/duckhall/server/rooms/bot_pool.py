"""A pool of processes in which slow bots think, so that they stall no room."""

import asyncio
import multiprocessing
import os
import signal
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

import structlog

from duckhall.bots import bot_of, stand_in
from duckhall.bots.hosting import when_orphaned
from duckhall.games import add_files, added_files, find_game
from duckhall.protocol import Action, Turn

log = structlog.get_logger()


def _set_up_worker(game_files: tuple[Path, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(10)
    when_orphaned(lambda: os._exit(0))
    add_files(game_files)


def _decide(bot: str, turn: Turn) -> Action:
    return bot_of(find_game(turn.view.type), bot)(turn)


class BotPool:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def think(self, bot: str, turn: Turn) -> Action:
        if self._pool is None:
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(None, spawn, _set_up_worker, (added_files(),))
        try:
            return await asyncio.wrap_future(self._pool.submit(_decide, bot, turn))
        except Exception as error:
            log.exception("bot_failed", bot=bot, room=turn.room)
            if isinstance(error, BrokenExecutor):
                self._pool = None
            return _decide(stand_in(find_game(turn.view.type)), turn)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
