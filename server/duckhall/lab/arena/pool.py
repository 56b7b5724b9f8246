"""Worker processes, and the watch kept on them. A bot can stop its own process, and no more."""

import multiprocessing
import os
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, suppress
from itertools import takewhile
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Literal

from duckhall.protocol import DuckhallError

from . import worker
from .contest import Contest, Fault, Job, Score
from .journal import Journal
from .reproduce import retrace

LOAD_SECONDS = 120
WATCH_SECONDS = 0.05
IN_HAND = 3
"""Jobs sent ahead to each worker, so that it never waits for the next."""


class _Worker:
    """One process, started anew whenever a bot ends or blocks it."""

    def __init__(self, contest: Contest, folder: Path, jobs: deque[Job]) -> None:
        self.contest = contest
        self.jobs = jobs
        self.in_hand: deque[Job] = deque()
        self._paths = folder / "journal", folder / "stack"
        self._start()

    def _start(self) -> None:
        self._paths[0].unlink(missing_ok=True)
        self._journal = Journal(self._paths[0])
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=worker.serve, args=(self.contest, theirs, *self._paths))
        self._process.start()
        theirs.close()
        self._loaded = False
        self._progress, self._since = b"", monotonic()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()
        self._journal.close()

    def feed(self) -> None:
        while self._loaded and self.jobs and len(self.in_hand) < IN_HAND:
            if not self.in_hand:
                self._since = monotonic()
            self.in_hand.append(self.jobs.popleft())
            with suppress(ConnectionError):  # `receive` will find it dead
                self.pipe.send(self.in_hand[-1])

    def receive(self) -> Score | Fault | None:
        try:
            message: Score | Fault | DuckhallError | None = self.pipe.recv()
        except EOFError, ConnectionError:
            self._process.join(1)
            return self._lose("exited", f"Its process ended with code {self._process.exitcode}.")
        if isinstance(message, DuckhallError):
            raise message
        self._loaded, self._since = True, monotonic()
        if message is not None:
            self.in_hand.popleft()
        return message

    def watch(self) -> Fault | None:
        """End the process if one decision has taken too long."""
        limit = self.contest.move_seconds if self._loaded else LOAD_SECONDS
        progress = self._journal.read()
        if progress != self._progress or (self._loaded and not self.in_hand):
            self._progress, self._since = progress, monotonic()
        if not limit or monotonic() - self._since <= limit:
            return None
        self._process.terminate()
        self._process.join(1)
        return self._lose("hung", f"It gave no answer in {limit:g} s.")

    def _lose(self, kind: Literal["hung", "exited"], message: str) -> Fault | None:
        if not self._loaded:
            raise DuckhallError(f"A bot cannot be loaded. {message}")
        actions, stack = self._journal.read(), self._paths[1].read_text(errors="replace")
        self.stop()
        self._start()
        if not self.in_hand:
            return None
        job = self.in_hand.popleft()
        while self.in_hand:
            self.jobs.appendleft(self.in_hand.pop())
        bot = self.contest.seating(job.number)[retrace(self.contest, job.number, actions)[0].seat]
        if bot in job.out:
            raise DuckhallError(f"Game {job.number} stopped twice, and not in a bot's decision. {message}")
        return Fault(job.number, bot, kind, message, _as_traceback(stack), actions)


def _as_traceback(stack: str) -> str:
    """The bot's own frames in what `faulthandler` wrote, in the usual order."""
    lines = [line for line in stack.splitlines(keepends=True) if line.startswith("  File")]
    frames = list(takewhile(lambda line: worker.__file__ not in line, lines))
    return "".join(["Traceback (most recent call last):\n", *reversed(frames)]) if frames else ""


def play_all(contest: Contest, processes: int) -> Generator[Score | Fault]:
    """A score for every game, in any order. After a fault, that game is played again without the bot."""
    os.environ.setdefault("PYTHONHASHSEED", "0")  # else a set of strings has another order in each worker
    jobs = deque(map(Job, range(contest.games)))
    failed: dict[int, frozenset[int]] = {}
    with ExitStack() as stack:
        workers = []
        for _ in range(min(processes, contest.games)):
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="duckhall-arena-")))
            workers.append(_Worker(contest, folder, jobs))
            stack.callback(workers[-1].stop)
        while jobs or any(one.in_hand for one in workers):
            for one in workers:
                one.feed()
            ready = wait([one.pipe for one in workers], WATCH_SECONDS)
            for one in workers:
                result = one.receive() if one.pipe in ready else one.watch()
                if isinstance(result, Fault):
                    failed[result.number] = failed.get(result.number, frozenset()) | {result.bot}
                    jobs.appendleft(Job(result.number, failed[result.number]))
                if result is not None:
                    yield result
