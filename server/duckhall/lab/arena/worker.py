"""The process in which bots play."""

import faulthandler
import os
import random
import signal
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache
from inspect import isawaitable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from duckhall.bots import BOTS
from duckhall.bots.hosting import checked, when_orphaned
from duckhall.bots.loading import load_bot
from duckhall.engine.log import write_log
from duckhall.protocol import Action, Bot, DuckhallError, Refused

from .contest import Contest, Fault, Job, Score
from .journal import Journal


def serve(contest: Contest, pipe: Connection, journal_path: Path, stack_path: Path) -> None:
    """Load the bots, say so with None, and answer each job with a score or a fault."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the pool ends its workers
    when_orphaned(lambda: os._exit(1))
    os.dup2(2, 1)  # what a bot prints must stay out of the report
    sys.stdout = sys.stderr
    with stack_path.open("w") as stack, suppress(EOFError, ConnectionError):
        # These work even while a bot is stuck in C.
        faulthandler.enable(stack, all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGTERM, stack, all_threads=False, chain=True)
        journal = Journal(journal_path)
        try:
            random.seed(contest.seed)
            bots = [load_bot(name) for name in contest.bots]
            pipe.send(None)
            while True:
                result = play(contest, pipe.recv(), bots, journal)
                journal.clear()
                pipe.send(result)
        except DuckhallError as error:
            pipe.send(error)


def play(contest: Contest, job: Job, bots: list[Bot], journal: Journal) -> Score | Fault:
    number = job.number
    _seed_bots(f"{contest.seed}:bots:{number}")
    seating = contest.seating(number)
    players = [BOTS["random"] if bot in job.out else bots[bot] for bot in seating]
    ms_left = round(contest.move_seconds * 1000) or None
    match = contest.match(number)
    match.deal()
    while match.ending is None:
        seat = match.seat
        turn = match.turn(seat, "", ms_left)
        try:
            answer = players[seat](turn)
            if not isinstance(answer, Action) and isawaitable(answer):
                answer = _awaiter()(answer)
        except BaseException as error:
            frames = error.__traceback__ and error.__traceback__.tb_next
            told = "".join(traceback.format_exception(type(error), error, frames))
            message = f"{type(error).__name__}: {error}"
            return Fault(number, seating[seat], "raised", message, told, journal.read())
        try:
            action, wire = checked(answer, match.game.types)
        except Refused as refusal:
            return Fault(number, seating[seat], "illegal", str(refusal), "", journal.read())
        journal.note(wire + b"\n")
        try:
            match.play(seat, action)
        except Refused as refusal:
            message = f"It returned {action!r:.200}. {refusal}"
            return Fault(number, seating[seat], "illegal", message, "", journal.read())
    if contest.logs:
        names = ["random" if bot in job.out else contest.bots[bot] for bot in seating]
        save(contest.logs / f"game-{number:05}.jsonl", write_log(match, names))
    return Score(number, frozenset(seating[seat] for seat in match.ending.winners) - job.out, match.step - 1)


def save(path: Path, log: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(log)
    except OSError as error:
        raise DuckhallError(f"The log {path} cannot be written: {error.strerror}.") from None


def _seed_bots(seed: str) -> None:
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(random.Random(seed).getrandbits(32))
    random.seed(seed)


@cache
def _awaiter() -> Callable[[Awaitable[Any]], Any]:
    """One loop serves every game, so an async bot may keep connections open."""
    import asyncio

    return asyncio.new_event_loop().run_until_complete
