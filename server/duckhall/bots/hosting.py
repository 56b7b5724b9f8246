"""For whoever runs bots: checking their answers, and starting and ending their processes."""

import faulthandler
import os
import random
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from inspect import isawaitable
from multiprocessing import parent_process
from threading import Lock, RLock, Thread, current_thread, main_thread
from typing import Any, TextIO

from duckhall.engine import Game
from duckhall.protocol import Action, Refused
from duckhall.protocol.codec import encode

from .faults import BotError

may_start = RLock()
"""Held while a bot's process starts, and for good once this one is ending, so that none outlives it."""


def as_json(answer: object) -> bytes:
    """A bot's answer, in a form that it cannot change afterwards."""
    try:
        return encode(answer)
    except (TypeError, ValueError, RecursionError) as error:
        raise BotError.no_action(answer, error) from None


def checked(answer: object, game: Game) -> Action:
    """The game's action for a bot's answer, which may be a dict. The rules have yet to judge it."""
    try:
        return game.types.read_action(as_json(answer))
    except Refused as refusal:
        raise BotError.no_action(answer, refusal.message.rstrip(".")) from None


def awaited(answer: object) -> Any:
    """The result of a call to a bot, plain or async."""
    return _awaiter()(answer) if isawaitable(answer) else answer


@cache
def _awaiter() -> Callable[[Awaitable[Any]], Any]:
    """One loop serves every game, so an async bot may keep connections open."""
    import asyncio

    return asyncio.new_event_loop().run_until_complete


def seed_bots(seed: str) -> None:
    """Seed the global generators, in a process that is given over to bots."""
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(random.Random(seed).getrandbits(32))
    random.seed(seed)


def when_orphaned(action: Callable[[], object]) -> None:
    """A child process would otherwise outlive a parent that was killed."""
    if parent := parent_process():

        def watch() -> None:
            parent.join()
            action()

        Thread(target=watch, daemon=True).start()


@contextmanager
def starting_children() -> Iterator[None]:
    """Processes started here ignore Ctrl-C, which is their parent's to handle, and hash strings alike."""
    os.environ.setdefault("PYTHONHASHSEED", "0")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # there is already a process for each core
    if current_thread() is not main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def become_child(clean_up: Callable[[], object]) -> None:
    """Keep this process's output out of the report, and end it on SIGTERM or with its parent."""
    ending = Lock()

    def end(*_: object) -> None:
        if ending.acquire(blocking=False):
            try:
                may_start.acquire()
                clean_up()
            finally:
                os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, end)
    when_orphaned(end)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.breakpointhook = _refuse_breakpoint


def _refuse_breakpoint(*_: object, **__: object) -> None:
    if os.environ.get("PYTHONBREAKPOINT") != "0":
        raise RuntimeError("breakpoint() has no terminal here. `duckhall debug` will stop at it.")


def dump_stack_at_end(file: TextIO) -> None:
    """Write the stack on SIGTERM or a crash. It works even while a bot is stuck in C."""
    faulthandler.enable(file, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, file, all_threads=False, chain=True)


def lead_group() -> None:
    """Put this process, and those that it will start, in a group of their own."""
    if sys.platform != "win32":
        os.setpgrp()


def kill_group(leader: int) -> None:
    """End a process that leads its own group, and those that it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)
