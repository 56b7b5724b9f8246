"""Win rates, and how far to trust them."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt

from msgspec import Struct

from duckhall.bots.faults import encodable

from .contest import Contest, Score

Z = 1.96
"""For 95% confidence."""


class Standing(Struct, frozen=True):
    """How one bot did. A shared win counts for each winner."""

    name: str
    win_rate: float
    interval: tuple[float, float]
    wins: int
    faults: int


class Tally:
    """The results so far. The order in which they arrive makes no difference."""

    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.games = 0
        self.moves = 0
        self._played = Counter[int]()  # by deal, as are the wins
        self._wins = [Counter[int]() for _ in contest.bots]

    def add(self, score: Score) -> None:
        deal = self.contest.deal_of(score.number)
        self.games += 1
        self.moves += score.moves
        self._played[deal] += 1
        for bot in score.winners:
            self._wins[bot][deal] += 1

    def standings(self, faults: Mapping[int, int]) -> list[Standing]:
        return [
            Standing(
                encodable(name),
                wins.total() / max(self.games, 1),
                interval([(wins[deal], played) for deal, played in sorted(self._played.items())]),
                wins.total(),
                faults.get(bot, 0),
            )
            for bot, (name, wins) in enumerate(zip(self.contest.bots, self._wins, strict=True))
        ]


def interval(deals: list[tuple[int, int]]) -> tuple[float, float]:
    """Wilson's interval, from each deal's wins and games.

    Games on one deal are not independent. Where they tend to go the same way, they count as fewer games.
    """
    games = sum(played for _, played in deals)
    if not games:
        return 0.0, 1.0
    rate = sum(wins for wins, _ in deals) / games
    variance = sum((wins - rate * played) ** 2 for wins, played in deals) / games**2
    size = min(games, rate * (1 - rate) / variance) if variance else len(deals)
    middle = rate + Z**2 / (2 * size)
    reach = Z * sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2))
    return round(abs(middle - reach) / (1 + Z**2 / size), 4), round((middle + reach) / (1 + Z**2 / size), 4)
