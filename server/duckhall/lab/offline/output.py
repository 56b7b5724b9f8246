"""What a run prints: a progress bar, notices, and JSON."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from duckhall.bots.faults import encodable
from duckhall.protocol.text import plain


def notice(text: str) -> None:
    print(plain(encodable(text)), file=sys.stderr)


def pretty_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode()


def pace(games: int, game: str, seed: str, moves: int, seconds: float) -> str:
    """A report's last line."""
    rate = f"{moves:,} moves in {seconds:.1f} s ({moves / max(seconds, 0.001):,.0f} a second)"
    return f"{games:,} game{'s' * (games != 1)} of {game} with --seed {seed}: {rate}"


@contextmanager
def progress(games: int | None, done: int = 0) -> Iterator[Callable[[], None]]:
    """A function to call after each game. It moves a bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=games, completed=done)
        yield lambda: bar.advance(task)
