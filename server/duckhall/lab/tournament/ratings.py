"""Ratings on the Elo scale, fitted to all games at once, so that their order makes no difference.

The model is Luce's, which is Bradley and Terry's for more than two: each player at a table wins with a chance
in proportion to the exponential of its strength.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import exp, log, sqrt, sumprod
from statistics import NormalDist
from typing import NamedTuple

AVERAGE = 1500
ELO = 400 / log(10)
"""Rating points for a unit of strength."""
PRIOR = 1 / 4**2
"""The precision of a weak prior, which keeps the strength of a player with no wins finite."""

type Matrix = list[list[float]]


class Rating(NamedTuple):
    value: float
    low: float
    high: float


def fit(
    tables: Counter[tuple[int, ...]],
    wins: Mapping[int, float],
    field: Collection[int],
    others: Collection[int] = (),
) -> dict[int, Rating]:
    """Rate each player, from how often each group of players met, and their wins. A game is worth one win.

    The players in `field` average 1500, each weighted by how well it is known. Their intervals hold
    all at once with 95% confidence, so that a large field does not show differences by luck.
    """
    players = sorted({*field, *others, *(one for table in tables for one in table)})
    index = {one: at for at, one in enumerate(players)}
    met = [([index[one] for one in table], games) for table, games in sorted(tables.items())]
    won = [wins.get(one, 0) for one in players]
    strengths = [0.0] * len(players)
    for _ in range(100):  # Newton's method
        gradient, information = _derivatives(met, won, strengths)
        covariance = _inverse(information)
        step = [sumprod(row, gradient) for row in covariance]
        longest = max(map(abs, step), default=0)
        if longest < 1e-6:
            break
        strengths = [old + change / max(1, longest) for old, change in zip(strengths, step, strict=True)]

    known = [information[at][at] * (one in field or not field) for one, at in index.items()]
    weights = [weight / sum(known) for weight in known]
    centre = sumprod(weights, strengths)
    with_centre = [sumprod(row, weights) for row in covariance]
    centre_variance = sumprod(weights, with_centre)
    z = NormalDist().inv_cdf(1 - 0.025 / max(1, len(field)))
    ratings = {}
    for one, at in index.items():
        value = AVERAGE + ELO * (strengths[at] - centre)
        reach = ELO * z * sqrt(max(0, covariance[at][at] - 2 * with_centre[at] + centre_variance))
        ratings[one] = Rating(round(value, 1), round(value - reach, 1), round(value + reach, 1))
    return ratings


def _derivatives(
    met: Sequence[tuple[list[int], int]], wins: Sequence[float], strengths: Sequence[float]
) -> tuple[list[float], Matrix]:
    """The gradient of the log posterior, and its negated Hessian."""
    gradient = [won - PRIOR * strength for won, strength in zip(wins, strengths, strict=True)]
    information = _diagonal(len(wins), PRIOR)
    powers = [exp(strength) for strength in strengths]
    for table, games in met:
        total = sum(powers[one] for one in table)
        for one in table:
            expected = games * powers[one] / total
            gradient[one] -= expected
            information[one][one] += expected
            for other in table:
                information[one][other] -= expected * powers[other] / total
    return gradient, information


def _diagonal(size: int, value: float) -> Matrix:
    return [[value * (row == column) for column in range(size)] for row in range(size)]


def _inverse(matrix: Matrix) -> Matrix:
    """Gauss-Jordan elimination, for a positive definite matrix. The plain install has no NumPy."""
    size = len(matrix)
    rows = [row + unit for row, unit in zip(matrix, _diagonal(size, 1), strict=True)]
    for at in range(size):
        pivot = [value / rows[at][at] for value in rows[at]]
        rows = [[value - row[at] * by for value, by in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[size:] for row in rows]
