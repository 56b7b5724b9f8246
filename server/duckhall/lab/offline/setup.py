"""The game to play offline, in a form that can be sent to another process."""

from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from duckhall.engine import Game, Match
from duckhall.engine.chance import seed_hash
from duckhall.games import load_game, with_quests

START_SECONDS = 5
"""What a bot has to load in, beyond the time for a decision."""


class Setup(Struct, frozen=True, dict=True):
    """A game, its options, and the seed of all its deals."""

    source: str
    """An installed game's id, or `file.py`."""
    seed: str
    options: dict[str, Any] = {}
    quests: Path | None = None
    move_seconds: float = 10
    """0 is no limit."""

    @cached_property
    def game(self) -> Game:
        return with_quests(load_game(self.source), self.quests)

    @cached_property
    def rules_options(self) -> Any:
        return self.game.read_options(self.options)

    @cached_property
    def content(self) -> Any:
        return self.game.content(self.rules_options)

    @property
    def load_seconds(self) -> float:
        return self.move_seconds and self.move_seconds + START_SECONDS

    @property
    def ms_left(self) -> int | None:
        return round(self.move_seconds * 1000) or None

    def deal(self, seats: int, deal: object) -> Match:
        """A match at its first decision. The same `deal` brings the same chance."""
        match = Match.new(
            self.game, seats, self.rules_options, seed_hash(f"{self.seed}:{deal}"), self.content
        )
        match.deal()
        return match
