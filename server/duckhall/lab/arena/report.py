"""A contest as its user sees it: progress while it runs, then a table or JSON."""

from contextlib import closing
from time import perf_counter
from typing import Any

from msgspec import Struct

from duckhall.protocol.text import plain

from ..offline.failures import Failure
from ..offline.output import notice, pace, progress
from .contest import Contest, Fault
from .faults import Faults
from .pool import play_all
from .tally import Standing, Tally


class Report(Struct, frozen=True):
    """What `--json` prints."""

    game: str
    options: Any
    seed: str
    games: int
    moves: int
    seconds: float
    bots: list[Standing]
    faults: list[Failure]

    def text(self) -> str:
        width = max(len(bot.name) for bot in self.bots)
        lines = [line for fault in self.faults for line in fault.lines()]
        lines.append(f"{'bot':{width}}  win rate  95% interval      wins  faults")
        for bot in self.bots:
            low, high = bot.interval
            rates = f"{bot.win_rate:8.1%}  {f'{low:.1%} to {high:.1%}':16}"
            lines.append(f"{bot.name:{width}}  {rates}{bot.wins:6,}  {bot.faults:6,}")
        lines += ["", pace(self.games, self.game, self.seed, self.moves, self.seconds)]
        return "\n".join(map(plain, lines))


def run(contest: Contest, processes: int) -> Report:
    """Play the contest. After Ctrl-C, the report covers the games that had ended."""
    tally, faults, setup = Tally(contest), Faults(contest), contest.setup
    began = perf_counter()
    try:
        with progress(contest.games) as advance, closing(play_all(contest, processes)) as results:
            for result in results:
                if isinstance(result, Fault):
                    faults.add(result)
                else:
                    tally.add(result)
                    advance()
    except KeyboardInterrupt:
        notice(f"Stopped after {tally.games:,} of {contest.games:,} games.")
    totals = tally.games, tally.moves, round(perf_counter() - began, 3)
    standings = tally.standings(faults.by_bot)
    return Report(setup.game.id, setup.rules_options, setup.seed, *totals, standings, faults.save())
