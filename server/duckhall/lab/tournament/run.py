"""Running a tournament: its games, in order, across a pool of referees."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from duckhall.bots.faults import VERBS, encodable
from duckhall.bots.hosting import starting_children
from duckhall.protocol import DuckhallError

from ..offline.failures import FAULT_LOGS, debug_command, save_log
from ..offline.output import notice, progress
from . import referee
from .plan import Plan
from .report import Report
from .results import Record, Results
from .saved import Folder

AHEAD = 16
"""How many games each referee may be ahead of the earliest unfinished one."""


def run(plan: Plan, games: int, processes: int, out: Path | None = None) -> Report:
    """Play `games` in all, counting those in `out`. After Ctrl-C, the report covers those that ended."""
    began, results = perf_counter(), Results(plan)
    with ExitStack() as stack:
        folder = stack.enter_context(Folder.open(out, plan)) if out else None
        for record in folder.records() if folder else ():
            if not results.can_follow(record):
                raise DuckhallError(f"The records in {out} are out of order after {results.games:,} games.")
            results.add(record)
        if results.games:
            notice(f"Resuming after {results.games:,} games.")
        try:
            with progress(games, results.games) as advance:
                tournament = _Tournament(results, folder)
                while results.games < games and results.field:
                    with _referees(plan, min(processes, games)) as pool:
                        for _ in tournament.play(pool, games, processes):
                            advance()
        except KeyboardInterrupt:
            notice(
                f"Stopped after {results.games:,} of {games:,} games."
                + " The same command resumes." * bool(out)
            )
        report = _report(results, perf_counter() - began)
        if folder:
            folder.publish(report)
    return report


class _Tournament:
    def __init__(self, results: Results, folder: Folder | None) -> None:
        self._results = results
        self._folder = folder
        self._checked = False

    def play(self, pool: ProcessPoolExecutor, games: int, processes: int) -> Iterator[None]:
        """Yield after each game, until an entrant is dropped.

        Games count in the order of their numbers, so a seed gives one result with any number of processes.
        """
        results = self._results
        if not self._checked:
            self._checked = True
            for failed in filter(None, pool.map(referee.check, results.field)):
                self._add(failed)
        if not (field := results.field):
            return
        jobs = islice(results.plan.jobs(field, results.field_since, results.games), games - results.games)
        for game, fault_logs, log in pool.map(referee.play, jobs, buffersize=AHEAD * processes):
            for fault, fault_log in zip(game.faults, fault_logs, strict=True):
                if results.is_new(game, fault):
                    name = results.plan.name(game.seating[fault.seat])
                    notice(f"{name} {VERBS[fault.kind]} in game {game.number}.")
                    fault.log = self._save_fault(f"fault-{game.number:05}-seat-{fault.seat}.jsonl", fault_log)
            if log and self._folder:
                save_log(self._folder.logs / f"game-{game.number:05}.jsonl", log)
            self._add(game)
            yield
            if game.faults and results.field != field:
                return

    def _add(self, record: Record) -> None:
        results, before = self._results, len(self._results.dropped)
        if self._folder:
            self._folder.append(record)
        results.add(record)
        for entrant, reason in islice(results.dropped.items(), before, None):
            notice(f"{results.plan.name(entrant)} is dropped. {reason}")

    def _save_fault(self, name: str, log: bytes) -> str:
        try:
            return encodable(str(save_log((self._folder.logs if self._folder else FAULT_LOGS) / name, log)))
        except DuckhallError as cause:  # the standings matter more
            notice(str(cause))
            return ""


@contextmanager
def _referees(plan: Plan, processes: int) -> Iterator[ProcessPoolExecutor]:
    _allow_open_files()
    others = set(multiprocessing.active_children())
    with TemporaryDirectory(prefix="duckhall-", ignore_cleanup_errors=True) as scratch:
        pool = ProcessPoolExecutor(
            processes, multiprocessing.get_context("spawn"), referee.begin, (plan, scratch)
        )
        try:
            with starting_children():
                for _ in range(processes):
                    pool.submit(int)  # each starts a process
            yield pool
        except BrokenExecutor:
            raise DuckhallError("A process that was playing games has been killed.") from None
        finally:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            pool.shutdown(cancel_futures=True)


def _allow_open_files() -> None:
    """A referee holds a few files for each entrant, and macOS allows only 256 by default."""
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))


def _report(results: Results, seconds: float) -> Report:
    plan, setup = results.plan, results.plan.setup
    for failure, entrant, seat in results.failures.values():
        if failure.log:
            chance = plan.chance(failure.game, seat)
            failure.debug = debug_command(setup, Path(failure.log), [plan.bots[entrant]], seat, chance)
    failures = [failure for failure, _, _ in results.failures.values()]
    played = setup.game.id, setup.game.title, setup.rules_options, plan.seats, setup.seed
    return Report(*played, results.games, results.moves, round(seconds, 3), results.standings(), failures)
