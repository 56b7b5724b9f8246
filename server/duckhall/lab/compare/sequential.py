"""A sequential test of whether a mean is above zero, below it, or too close to matter."""

from math import log
from typing import Literal

ALPHA = 0.05
"""How often two equal bots are called different."""
BETA = 0.05
"""How often a difference as large as the margin is missed."""

_ACCEPT = log((1 - BETA) / (ALPHA / 2))
_REJECT = log(BETA / (1 - ALPHA / 2))
_PRIOR_SQUARES = 2
"""Added to the sum of squares, so that a few like results do not pass for a small variance."""

type Verdict = Literal["stronger", "weaker", "equal", "undecided"]


class SequentialTest:
    """Sobel and Wald's test: one sequential probability ratio test for `+margin`, and one for `-margin`.

    Each uses the normal approximation, with the variance of the samples so far. Samples lie in -1 to 1.
    """

    def __init__(self, margin: float) -> None:
        self.verdict: Verdict = "undecided"
        self._open: dict[Verdict, float] = {"stronger": margin, "weaker": -margin}
        self._count = 0
        self._sum = self._squares = 0.0

    def add(self, sample: float) -> None:
        self._count += 1
        self._sum += sample
        self._squares += sample**2
        variance = (self._squares - self._sum**2 / self._count + _PRIOR_SQUARES) / self._count
        for verdict, mean in list(self._open.items()):
            log_ratio = mean * (self._sum - self._count * mean / 2) / variance
            if log_ratio >= _ACCEPT:
                self.verdict = verdict
            elif log_ratio <= _REJECT:
                del self._open[verdict]
        if not self._open:
            self.verdict = "equal"
