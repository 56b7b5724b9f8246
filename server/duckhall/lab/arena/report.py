"""A contest as its user sees it: progress while it runs, then a table or JSON."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

import msgspec
from msgspec import Struct

from duckhall.games import load_game
from duckhall.protocol.text import plain

from .contest import Contest, Fault
from .pool import play_all
from .reproduce import fault_log
from .tally import Standing, Tally
from .worker import save

FAULT_LOGS = Path("arena-faults")

_FAILED = {"raised": "raised", "illegal": "played illegally", "hung": "hung", "exited": "exited"}


class Failure(Struct, frozen=True):
    """Faults of one sort, with the details of the earliest."""

    bot: str
    kind: str
    count: int
    game: int
    message: str
    traceback: str
    log: str


class Report(Struct, frozen=True):
    """What `--json` prints."""

    game: str
    options: dict[str, Any]
    seed: str
    games: int
    moves: int
    seconds: float
    bots: list[Standing]
    faults: list[Failure]

    def json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode()

    def text(self) -> str:
        width = max(len(bot.name) for bot in self.bots)
        lines = []
        for fault in self.faults:
            games = f"game {fault.game}" if fault.count == 1 else f"{fault.count:,} games, first {fault.game}"
            lines += [f"{fault.bot} {_FAILED[fault.kind]} in {games}. {fault.message}"]
            lines += [*fault.traceback.splitlines(), f"Log: {fault.log}", ""]
        lines.append(f"{'bot':{width}}  win rate  95% interval      wins  faults")
        for bot in self.bots:
            low, high = bot.interval
            rates = f"{bot.win_rate:8.1%}  {f'{low:.1%} to {high:.1%}':16}"
            lines.append(f"{bot.name:{width}}  {rates}{bot.wins:6,}  {bot.faults:6,}")
        pace = f"{self.moves:,} moves in {self.seconds:.1f} s ({self.moves / self.seconds:,.0f} a second)"
        lines += [
            "",
            f"{self.games:,} game{'s' * (self.games != 1)} of {self.game} with --seed {self.seed}: {pace}",
        ]
        return "\n".join(map(plain, lines))


def run(contest: Contest, processes: int) -> Report:
    """Play the contest. After Ctrl-C, the report covers the games that had ended."""
    tally = Tally(contest)
    began = perf_counter()
    try:
        with _progress(contest.games) as advance, closing(play_all(contest, processes)) as results:
            for result in results:
                if not isinstance(result, Fault):
                    tally.add(result)
                    advance()
                elif tally.blame(result):
                    name, failed = contest.bots[result.bot], _FAILED[result.kind]
                    print(plain(f"{name} {failed} in game {result.number}. Playing on."), file=sys.stderr)
    except KeyboardInterrupt:
        print(f"Stopped after {tally.games:,} of {contest.games:,} games.", file=sys.stderr)
    seconds = round(perf_counter() - began, 3)
    faults = [_failure(contest, fault, count) for fault, count in tally.faults()]
    return Report(
        load_game(contest.game).id,
        contest.options,
        contest.seed,
        tally.games,
        tally.moves,
        seconds,
        tally.standings(),
        faults,
    )


def _failure(contest: Contest, fault: Fault, count: int) -> Failure:
    path = (contest.logs or FAULT_LOGS) / f"fault-{fault.number:05}-bot-{fault.bot}.jsonl"
    save(path, fault_log(contest, fault))
    name = contest.bots[fault.bot]
    return Failure(name, fault.kind, count, fault.number, fault.message, fault.traceback, str(path))


@contextmanager
def _progress(games: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=games)
        yield lambda: bar.advance(task)
