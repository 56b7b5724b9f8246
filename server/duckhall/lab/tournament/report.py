"""A tournament's result, as a table for a terminal or a spreadsheet."""

import csv
from io import StringIO
from typing import Any

from msgspec import Struct

from duckhall.protocol.text import plain

from ..offline.failures import Failure
from .results import Standing

INTERVALS = (
    "With 95% confidence, every interval holds. Two entrants differ if their intervals do not overlap."
)


class Report(Struct, frozen=True):
    """What `--json` prints."""

    game: str
    title: str
    options: Any
    seats: int
    seed: str
    games: int
    moves: int
    seconds: float
    standings: list[Standing]
    faults: list[Failure]

    def summary(self) -> str:
        games = f"{self.games:,} game{'s' * (self.games != 1)}"
        return f"{games} of {self.game} at {self.seats} seats, with --seed {self.seed}"

    def text(self) -> str:
        width = max(len("bot"), *(len(one.name) for one in self.standings))
        lines = [line for fault in self.faults for line in fault.lines()]
        lines.append(f"rank  {'bot':{width}}  rating  interval        games  win rate  faults")
        for rank, one in enumerate(self.standings, 1):
            low, high = one.interval
            rating = f"{one.rating:6.0f}  {f'{low:.0f} to {high:.0f}':13}" if one.games else " " * 21
            record = f"{one.games:8,}  {one.win_rate:8.1%}  {one.faults:6,}{'  dropped' * bool(one.dropped)}"
            lines.append(f"{'' if one.dropped else rank:>4}  {one.name:{width}}  {rating}{record}")
        dropped = [f"{one.name} was dropped. {one.dropped}" for one in self.standings if one.dropped]
        lines += ["", *dropped, INTERVALS, f"{self.summary()}, in {self.seconds:.1f} s"]
        return "\n".join(map(plain, lines))

    def csv(self) -> str:
        writer = csv.writer(text := StringIO())
        writer.writerow(["rank", "name", "rating", "low", "high", "games", "win_rate", "faults", "dropped"])
        for rank, one in enumerate(self.standings, 1):
            rating = (one.rating, *one.interval) if one.games else ("", "", "")
            record = one.games, round(one.win_rate, 4), one.faults, _as_text(one.dropped or "")
            writer.writerow(["" if one.dropped else rank, _as_text(one.name), *rating, *record])
        return text.getvalue()


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading a cell as a formula, a number or a date."""
    return plain(text) if not text or text[0].isalpha() else f"'{plain(text)}"
