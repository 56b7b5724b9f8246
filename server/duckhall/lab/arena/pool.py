"""Worker processes, and their time limits. A bot can stop its own process, and no more."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Generator
from contextlib import ExitStack, suppress
from itertools import islice
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from duckhall.bots.faults import BotError
from duckhall.bots.hosting import starting_children
from duckhall.bots.loading import is_program
from duckhall.engine.log import write_log
from duckhall.protocol import DuckhallError

from ..offline.playout import retrace
from . import worker
from .contest import Contest, Fault, Job, Score
from .journal import ENDED, Journal

WATCH_SECONDS = 0.05
IN_HAND = 2
"""Batches sent ahead to each worker, so that it never waits for the next."""
BATCH_SECONDS, LARGEST_BATCH = 0.05, 64
"""Quick games go in batches that take about this long, since a message costs as much as ten moves."""

type Results = list[Score | Fault]


class _Worker:
    """One process, started anew whenever a bot ends or blocks it."""

    def __init__(self, contest: Contest, folder: Path, jobs: deque[Job]) -> None:
        self.contest = contest
        self.jobs = jobs
        self.in_hand: deque[list[Job]] = deque()
        self._batch_size = 1
        self._paths = folder / "journal", folder / "stack"
        self._has_programs = any(map(is_program, contest.bots))
        self._hung_loading: dict[str, BotError] = {}
        self._start()

    def _start(self) -> None:
        self._paths[0].unlink(missing_ok=True)
        self._journal = Journal(self._paths[0])
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        arguments = self.contest, self._hung_loading, theirs, *self._paths
        self._process = context.Process(target=worker.serve, args=arguments)
        with starting_children():
            self._process.start()
        theirs.close()
        self._loaded: int | None = None
        """How many bots it has loaded, once it has begun."""
        self._starting = self._has_programs
        """A program's first decision includes its start, and a fault starts it again."""
        self._progress = b""
        self._since = self._batch_began = monotonic()

    @property
    def _ready(self) -> bool:
        return self._loaded == len(self.contest.bots)

    def stop(self) -> None:
        if self._ready and not self.in_hand:
            with suppress(OSError):
                self.pipe.send([])
            self._process.join(2)
        self._process.terminate()
        self._process.join(1)
        self._process.kill()
        self._process.join()
        self.pipe.close()
        self._journal.close()

    def feed(self) -> None:
        while self._ready and self.jobs and len(self.in_hand) < IN_HAND:
            if not self.in_hand:
                self._since = self._batch_began = monotonic()
            self.in_hand.append([self.jobs.popleft() for _ in range(min(self._batch_size, len(self.jobs)))])
            with suppress(ConnectionError):  # `receive` will find it dead
                self.pipe.send(self.in_hand[-1])

    def receive(self) -> Results:
        try:
            message: Results | DuckhallError | int = self.pipe.recv()
        except EOFError, ConnectionError:
            self._process.join(1)
            code = self._process.exitcode
            if not self._ready:
                what = "The game" if self._loaded is None else self.contest.bots[self._loaded]
                raise DuckhallError(f"{what} cannot be loaded. {BotError.exited(code)}") from None
            return self._restart(lambda stack: BotError.exited(code, stack))
        self._since = monotonic()
        if isinstance(message, DuckhallError):
            raise message
        if isinstance(message, int):
            self._loaded = message
            return []
        self.in_hand.popleft()
        quick = self._since - self._batch_began < BATCH_SECONDS
        self._batch_size = min(LARGEST_BATCH, len(message) + 1) if quick else max(1, len(message) // 2)
        self._batch_began = self._since
        self._starting = self._has_programs and any(isinstance(result, Fault) for result in message)
        return message

    def watch(self) -> Results:
        """End the process if one decision, or the loading of one bot, has taken too long."""
        setup, progress = self.contest.setup, self._journal.read()
        limit = setup.move_seconds if self._ready and not self._starting else setup.load_seconds
        if progress != self._progress or self._loaded is None or (self._ready and not self.in_hand):
            self._progress, self._since = progress, monotonic()
        if not limit or monotonic() - self._since <= limit:
            return []
        self._process.terminate()
        self._process.join(1)
        describe = BotError.hung if self._ready else BotError.hung_loading
        return self._restart(lambda stack: describe(limit, stack))

    def _restart(self, describe: Callable[[str], BotError]) -> Results:
        lines, error = self._journal.read().splitlines(), describe(self._paths[1].read_text(errors="replace"))
        if self._loaded is not None and not self._ready:
            self._hung_loading[self.contest.bots[self._loaded]] = error
        self.stop()
        self._start()
        if not self.in_hand:
            return []
        job = self.in_hand[0].pop(int(lines.pop(0)) if lines else 0)
        while self.in_hand:
            self.jobs.extendleft(reversed(self.in_hand.pop()))
        match = self.contest.match(job.number)
        retrace(match, [line for line in lines if line != ENDED])
        seat = match.awaited[0] if match.awaited else max(0, lines.count(ENDED) - 1)
        bot = self.contest.seating(job.number)[seat]
        if bot in job.out:
            raise DuckhallError(f"Game {job.number} stopped twice, and not in a bot's decision. {error}")
        return [Fault(job, bot, seat, error, write_log(match, self.contest.names(job)))]


def play_all(contest: Contest, processes: int) -> Generator[Score | Fault]:
    """A score for every game, in any order. After a fault, that game is played again without the bot."""
    unplayed = map(Job, range(contest.games))
    jobs = deque(islice(unplayed, processes * IN_HAND * LARGEST_BATCH))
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
                for result in one.receive() if one.pipe in ready else one.watch():
                    if isinstance(result, Fault):
                        jobs.appendleft(Job(result.job.number, result.job.out | {result.bot}))
                    else:
                        jobs.extend(islice(unplayed, 1))
                    yield result
