"""Running the built-in bots, so that one which is slow, raises or hangs stalls no room."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

import structlog

from duckhall.bots import QUICK, bot_of, random, stand_in
from duckhall.bots.hosting import when_orphaned
from duckhall.engine import Game
from duckhall.games import add_files, added_files, find_game
from duckhall.protocol import Action, Turn

from ..ops.fairness import FairSemaphore, Owner

LOOP_SECONDS = 0.25
"""A bot that takes longer on the event loop is stopped, and is run in another process for a while."""
DEMOTION_SECONDS = 600
THINK_SECONDS = 10

log = structlog.get_logger()


class _Overran(BaseException):
    """Not an `Exception`, so that a bot's own handlers let it pass."""


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _Overran

    handler = signal.signal(signal.SIGALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        try:
            signal.setitimer(signal.ITIMER_REAL, *timer)
        finally:
            signal.signal(signal.SIGALRM, handler)


def _set_up_worker(game_files: tuple[Path, ...]) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread for each core
    os.nice(10)
    when_orphaned(lambda: os._exit(0))
    add_files(game_files)


def _load(game: str) -> None:
    find_game(game)


def _decide(game: str, bot: str, turn: Turn) -> Action:
    return bot_of(find_game(game), bot)(turn)


class BotPool:
    """Each process is an executor of its own, so that killing one spoils no other bot's thinking."""

    def __init__(self) -> None:
        self.slots = FairSemaphore(os.process_cpu_count() or 1)
        self._idle: list[ProcessPoolExecutor] = []
        self._demoted_until: dict[tuple[str, str], float] = {}

    def decide_now(self, game: Game, bot: str, turn: Turn) -> Action | None:
        """The move of a quick bot, or None if the bot must `think`."""
        if bot not in QUICK or self._demoted_until.get((game.id, bot), 0) > monotonic():
            return None
        try:
            with _time_limit(LOOP_SECONDS):
                return bot_of(game, bot)(turn)
        except _Overran:
            log.warning("bot_slow", bot=bot, room=turn.room)
            self._demoted_until[game.id, bot] = monotonic() + DEMOTION_SECONDS
            return None
        except Exception:
            log.exception("bot_failed", bot=bot, room=turn.room)
            return random(turn)

    async def think(
        self, game: Game, bot: str, turn: Turn, owner: Owner, wanted: Callable[[], bool]
    ) -> Action | None:
        """A move made in another process, in the owner's turn. None if it is no longer `wanted` by then."""
        async with self.slots.slot(owner):
            if not wanted():
                return None
            try:
                return await self._in_worker(game.id, bot, turn)
            except Exception:
                log.exception("bot_failed", bot=bot, room=turn.room)
        fallback = self.decide_now(game, stand_in(game), turn)
        return random(turn) if fallback is None else fallback

    async def _in_worker(self, game: str, bot: str, turn: Turn) -> Action:
        spawn, new = multiprocessing.get_context("spawn"), not self._idle
        worker = ProcessPoolExecutor(1, spawn, _set_up_worker, (added_files(),)) if new else self._idle.pop()
        try:
            if new:  # starting up is not the bot's time
                await asyncio.wrap_future(worker.submit(_load, game))
            async with asyncio.timeout(THINK_SECONDS):
                action = await asyncio.wrap_future(worker.submit(_decide, game, bot, turn))
        except TimeoutError, BrokenExecutor, asyncio.CancelledError:
            worker.kill_workers()
            raise
        except Exception:
            self._idle.append(worker)
            raise
        self._idle.append(worker)
        return action

    def close(self) -> None:
        for worker in self._idle:
            worker.shutdown()
