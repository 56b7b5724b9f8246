"""What is to be played, and what can come of one game."""

from pathlib import Path

from msgspec import Struct

from duckhall.bots.faults import BotError, encodable
from duckhall.engine import Match

from ..offline.setup import Setup


class Contest(Struct, frozen=True):
    """A run of numbered games. Each deal is played once for each seat, with the bots moved one seat on."""

    setup: Setup
    bots: tuple[str, ...]
    games: int
    logs: Path | None = None
    """The folder for every game's log, if they are wanted."""

    @property
    def seats(self) -> int:
        return len(self.bots)

    def deal_of(self, number: int) -> int:
        return number // self.seats

    def seating(self, number: int) -> list[int]:
        """For each seat, an index into `bots`."""
        return [(seat - number) % self.seats for seat in range(self.seats)]

    def entrant_of(self, bot: int) -> int:
        """Copies of a bot whose faults are counted together share this number."""
        return bot

    def match(self, number: int) -> Match:
        return self.setup.deal(self.seats, self.deal_of(number))

    def chance(self, number: int) -> str:
        """The seed of the bots' own generators."""
        return f"{self.setup.seed}:bots:{number}"

    def names(self, job: Job) -> list[str]:
        """Who plays each seat."""
        return ["random" if bot in job.out else encodable(self.bots[bot]) for bot in self.seating(job.number)]


class Job(Struct, frozen=True):
    """One game to play."""

    number: int
    out: frozenset[int] = frozenset()
    """Bots that have failed in this game. `random` takes their seats, and they cannot win."""

    @property
    def room(self) -> str:
        return f"game-{self.number}" + "-again" * len(self.out)


class Score(Struct, frozen=True):
    """A game that was played to its end."""

    number: int
    winners: frozenset[int]
    """Indexes into the contest's bots."""
    moves: int


class Fault(Struct, frozen=True):
    """A decision at which a bot failed."""

    job: Job
    bot: int
    seat: int
    error: BotError
    log: bytes
