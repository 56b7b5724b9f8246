"""Chance that differs from a game's own in one roll, or in two cards of one shuffle."""

from collections.abc import Iterable
from random import Random

from ..chance import Chance

type Spot = tuple[int, int]
"""The number of a roll or a shuffle, and a position in the shuffled pile. A roll has only position 0."""


class VariedChance(Chance):
    """Rolls again at one spot, or swaps the card there with another. Without one, it only lists `spots`."""

    def __init__(self, seed: str, random: Random, varied: Spot | None = None) -> None:
        super().__init__(seed)
        self.spots: list[Spot] = []
        self._draws = 0
        self._varied = varied
        self._random = random
        self._shuffling = False

    def below(self, limit: int) -> int:
        number = super().below(limit)
        if self._shuffling or limit < 2 or self._varied_position(1) is None:
            return number
        return self._other(number, limit)

    def shuffled[T](self, items: Iterable[T]) -> tuple[T, ...]:
        pile = list(items)
        self._shuffling = True
        pile = list(super().shuffled(pile))
        self._shuffling = False
        if len(pile) > 1 and (one := self._varied_position(len(pile))) is not None:
            other = self._other(one, len(pile))
            pile[one], pile[other] = pile[other], pile[one]
        return tuple(pile)

    def _varied_position(self, positions: int) -> int | None:
        """Count a draw, and give the position to vary if it is the chosen one."""
        spots = [(self._draws, position) for position in range(positions)]
        self._draws += 1
        self.spots += spots
        return self._varied[1] if self._varied and self._varied in spots else None

    def _other(self, number: int, limit: int) -> int:
        return (number + self._random.randrange(1, limit)) % limit
