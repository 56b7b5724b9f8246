"""The conformance suite: random games that look for a broken rule. docs/engine.md lists the rules."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from ..game import Game
from .leaks import blind_spots
from .playthrough import Playthrough
from .violation import Rule, Violation

__all__ = ["Playthrough", "Rule", "Violation", "blind_spots", "playthroughs"]

ENOUGH_STEPS = 3000
MOST_GAMES = 200


def playthroughs(game: Game, seed: str, games: int | None = None) -> Iterator[Playthrough]:
    """Games to run. By default each set-up is played once, and short games many times over."""
    setups, steps = list(_setups(game)), 0
    for number, (seats, options) in enumerate(cycle(setups)):
        enough = number >= len(setups) and (steps >= ENOUGH_STEPS or number >= MOST_GAMES)
        if enough if games is None else number >= games:
            return
        playthrough = Playthrough(game, seats, options, f"{seed}:{number}")
        yield playthrough
        steps += len(playthrough.moves)


def _setups(game: Game) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each number of seats, then each option's other values at the fewest and the most seats."""
    fewest, most = game.seats
    yield from ((seats, {}) for seats in range(fewest, most + 1))
    for setting in game.guide.settings:
        bounds = [bound for bound in (setting.least, setting.most) if bound is not None]
        switch = setting.default is None or isinstance(setting.default, bool)
        choices: list[Any] = [choice.id for choice in setting.choices]
        values = choices or ([not setting.default] if switch else bounds)
        yield from ((seats, {setting.id: value}) for value in values for seats in sorted({fewest, most}))
