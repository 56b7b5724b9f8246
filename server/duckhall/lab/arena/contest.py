"""What is to be played, and what can come of one game."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from duckhall.engine import Match
from duckhall.engine.chance import seed_hash
from duckhall.games import load_game


class Contest(Struct, frozen=True):
    """A run of numbered games. Each deal is played once for each seat, with the bots moved one seat on."""

    game: str
    bots: tuple[str, ...]
    games: int
    seed: str
    options: dict[str, Any] = {}
    content: Any = None
    move_seconds: float = 10
    logs: Path | None = None
    """The folder for every game's log, if they are wanted."""

    def deal_of(self, number: int) -> int:
        return number // len(self.bots)

    def match(self, number: int) -> Match:
        seed = seed_hash(f"{self.seed}:{self.deal_of(number)}")
        return Match.new(load_game(self.game), len(self.bots), self.options, seed, self.content)

    def seating(self, number: int) -> list[int]:
        """For each seat, an index into `bots`."""
        return [(seat - number) % len(self.bots) for seat in range(len(self.bots))]

    def by_seat[T](self, number: int, by_bot: Sequence[T]) -> list[T]:
        return [by_bot[bot] for bot in self.seating(number)]


class Job(Struct, frozen=True):
    """One game to play."""

    number: int
    out: frozenset[int] = frozenset()
    """Bots that have failed in this game. `random` takes their seats, and they cannot win."""


class Score(Struct, frozen=True):
    """A game that was played to its end."""

    number: int
    winners: frozenset[int]
    """Indexes into the contest's bots."""
    moves: int


class Fault(Struct, frozen=True):
    """A decision at which a bot failed."""

    number: int
    bot: int
    kind: Literal["raised", "illegal", "hung", "exited"]
    message: str
    traceback: str
    actions: bytes
    """Those that led there, as JSON Lines. The last is the bot's own, if the rules refused it."""
