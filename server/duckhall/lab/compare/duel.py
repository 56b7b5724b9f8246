"""Pairs of games between two bots, until a sequential test can tell them apart."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from random import Random
from time import perf_counter
from typing import Any, Self

from msgspec import Struct

from duckhall.bots.faults import encodable
from duckhall.protocol.text import plain

from ..arena.contest import Contest, Fault, Score
from ..arena.faults import Faults
from ..arena.pool import play_all
from ..offline.failures import Failure
from ..offline.output import notice, pace, progress
from ..offline.setup import Setup
from .sequential import ALPHA, SequentialTest, Verdict


class Duel(Contest, frozen=True):
    """Each deal is played twice, and the two bots swap seats. `bots` holds a copy of each for every seat.

    In a competitive game each takes half the seats. In a co-operative one, each takes them all in turn.
    """

    @classmethod
    def between(cls, setup: Setup, new: str, old: str, seats: int, games: int) -> Self:
        return cls(setup, (new,) * seats + (old,) * seats, games)

    @property
    def seats(self) -> int:
        return len(self.bots) // 2

    def deal_of(self, number: int) -> int:
        return number // 2

    def seating(self, number: int) -> list[int]:
        half = 0 if self.setup.game.cooperative else self.seats // 2
        others = Random(self.deal_of(number)).sample(range(self.seats), half)
        return [seat + self.seats * ((seat in others) ^ number % 2) for seat in range(self.seats)]

    def entrant_of(self, bot: int) -> int:
        return bot // self.seats


class Side(Struct):
    """One bot's results. A win that both bots share is split between them."""

    name: str
    wins: float = 0


class Comparison(Struct, frozen=True):
    """What `--json` prints."""

    game: str
    options: Any
    seed: str
    verdict: Verdict
    alpha: float
    margin: float
    games: int
    moves: int
    seconds: float
    new: Side
    old: Side
    faults: list[Failure]
    interrupted: bool

    def text(self) -> str:
        new, old = self.new, self.old
        verdicts: dict[Verdict, str] = {
            "stronger": f"{new.name} is stronger than {old.name}.",
            "weaker": f"{new.name} is weaker than {old.name}.",
            "equal": f"No difference found. Their win rates are likely within {self.margin:g} points.",
            "undecided": "Undecided: more games are needed.",
        }
        rates = [f"{side.name} won {side.wins:,g}" for side in (new, old)]
        lines = [
            *(line for fault in self.faults for line in fault.lines()),
            verdicts[self.verdict],
            f"{rates[0]}, and {rates[1]}. Equal bots are called different in {self.alpha:.0%} of runs.",
            "",
            pace(self.games, self.game, self.seed, self.moves, self.seconds),
        ]
        return "\n".join(map(plain, lines))


def compare(duel: Duel, margin: float, processes: int) -> Comparison:
    """Play until the test has a verdict. `margin` is the least gap worth finding, in percentage points."""
    test, faults, setup = SequentialTest(margin / 100), Faults(duel), duel.setup
    sides = Side(encodable(duel.bots[0])), Side(encodable(duel.bots[-1]))
    games = moves = 0
    began, interrupted = perf_counter(), False
    try:
        with progress(None) as advance, closing(play_all(duel, processes)) as results:
            for pair in _pairs(results, faults):
                wins = [0.0, 0.0]
                for score in pair:
                    games, moves = games + 1, moves + score.moves
                    advance()
                    for bot in score.winners:
                        wins[duel.entrant_of(bot)] += 1 / len(score.winners)
                for side, won in zip(sides, wins, strict=True):
                    side.wins = round(side.wins + won, 6)
                test.add((wins[0] - wins[1]) / (1 if setup.game.cooperative else 2))
                if test.verdict != "undecided":
                    break
    except KeyboardInterrupt:
        interrupted = True
        notice(f"Stopped after {games:,} games.")
    played = setup.game.id, setup.rules_options, setup.seed
    totals = games, moves, round(perf_counter() - began, 3)
    return Comparison(*played, test.verdict, ALPHA, margin, *totals, *sides, faults.save(), interrupted)


def _pairs(results: Iterable[Score | Fault], faults: Faults) -> Iterator[tuple[Score, Score]]:
    """The games of each deal, in order. Taking them as they end would favour whoever wins quickly."""
    scores: dict[int, Score] = {}
    first = 0
    for result in results:
        if isinstance(result, Fault):
            faults.add(result)
            continue
        scores[result.number] = result
        while first in scores and first + 1 in scores:
            yield scores.pop(first), scores.pop(first + 1)
            first += 2
