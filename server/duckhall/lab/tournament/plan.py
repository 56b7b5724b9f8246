"""Who has entered a tournament, and what they are to play."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Self

from msgspec import Struct

from duckhall.bots import bots_of
from duckhall.bots.faults import encodable
from duckhall.bots.folders import bots_in
from duckhall.engine.chance import seed_hash

from ..offline.output import notice
from ..offline.setup import Setup
from . import schedule
from .schedule import FILLER, Seating


class Job(Struct, frozen=True):
    """One game to play."""

    number: int
    deal: str
    seating: Seating


class Plan(Struct, frozen=True):
    """A tournament. An entrant is an index into `names` and `bots`."""

    setup: Setup
    names: tuple[str, ...]
    """As the standings show them, each once."""
    bots: tuple[str, ...]
    seats: int
    logs: bool = False
    """Whether every game's log is wanted."""

    @classmethod
    def of(cls, setup: Setup, arguments: Iterable[str], seats: int | None = None, logs: bool = False) -> Self:
        """From bots and folders of bots. By default a small field plays at a table that it fills."""
        game = setup.game
        entered: dict[str, str] = {}
        for argument in map(str.strip, arguments):
            bots, folder = {argument: argument}, Path(argument).expanduser()
            if argument and argument.lower() not in bots_of(game) and folder.is_dir():
                bots, skipped = bots_in(folder)
                if skipped:
                    notice(f"Not entered from {argument}: {', '.join(skipped)}.")
            for name, bot in bots.items():
                copies = (encodable(name if copy == 1 else f"{name} #{copy}") for copy in count(1))
                entered[next(copy for copy in copies if copy not in entered)] = bot
        if seats is None:
            usual = game.guide.usual_seats
            seats = usual if game.cooperative else max(game.seats[0], min(usual, len(entered)))
        game.check_seats(seats)
        return cls(setup, tuple(entered), tuple(entered.values()), seats, logs)

    @property
    def cooperative(self) -> bool:
        """Whether entrants play against the game alone."""
        return self.setup.game.cooperative or self.seats == 1

    def jobs(self, field: Sequence[int], first: int, played: int) -> Iterator[Job]:
        """Endless games for the entrants left, from number `played`. This field began at number `first`.

        Each field has deals of its own, since games that were played ahead are thrown away at a drop.
        """
        if self.cooperative:
            games = schedule.cooperative(field, self.seats)
        else:
            games = schedule.competitive(field, self.seats, Random(f"{self.setup.seed}:{len(field)}"))
        jobs = (
            Job(number, f"{len(field)}:{deal}", seating)
            for number, (deal, seating) in enumerate(games, first)
        )
        return islice(jobs, played - first, None)

    def chance(self, number: int, seat: int) -> str:
        """The seed of a bot's own generators. Nothing of the deal can be worked out from it."""
        return seed_hash(f"{self.setup.seed}:bots:{number}:{seat}")[:16]

    def name(self, entrant: int) -> str:
        return "random" if entrant == FILLER else self.names[entrant]
