"""A tournament's records, and the standings that follow from them."""

from collections import Counter, defaultdict

from msgspec import Struct

from duckhall.bots.faults import BotError, Kind

from ..offline.failures import Failure, sort_of
from . import ratings
from .plan import Plan
from .schedule import FILLER, Seating

MOST_FAULTS = 5
FAULT_SHARE = 0.1
"""An entrant is dropped once it has `MOST_FAULTS`, in more than this share of its games."""


class Fault(Struct, omit_defaults=True):
    """A bot's failure in one game."""

    seat: int
    kind: Kind
    message: str
    traceback: str = ""
    fatal: bool = False
    log: str = ""


class Game(Struct, tag="game", omit_defaults=True):
    """A finished game."""

    number: int
    seating: Seating
    winners: tuple[int, ...]
    """Seats. A bot that failed is never among them."""
    moves: int
    faults: tuple[Fault, ...] = ()


class NotLoaded(Struct, tag="not_loaded"):
    """An entrant that could not be loaded."""

    entrant: int
    message: str


type Record = Game | NotLoaded


class Standing(Struct, frozen=True):
    """How one entrant did."""

    name: str
    rating: float
    interval: tuple[float, float]
    games: int
    win_rate: float
    faults: int
    dropped: str | None
    """Why it was dropped."""


class Results:
    """The fold of the records so far."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.games = self.moves = 0
        self.dropped: dict[int, str] = {}
        self.field_since = 0
        """The number of the first game after the latest drop."""
        self.failures: dict[object, tuple[Failure, int, int]] = {}
        """Each sort of fault, with the entrant and the seat of its earliest."""
        self._tables = Counter[Seating]()
        self._shares = defaultdict[int, float](float)
        self._played, self._won, self._faults = Counter[int](), Counter[int](), Counter[int]()

    @property
    def field(self) -> list[int]:
        return [one for one in range(len(self.plan.bots)) if one not in self.dropped]

    def is_new(self, game: Game, fault: Fault) -> bool:
        """Whether this is the first fault of its sort."""
        return self._sort(game, fault) not in self.failures

    def can_follow(self, record: Record) -> bool:
        """Whether a saved record is the next one."""
        return isinstance(record, NotLoaded) or record.number == self.games

    def add(self, record: Record) -> None:
        if isinstance(record, NotLoaded):
            self._faults[record.entrant] += 1
            return self._drop(record.entrant, record.message)
        self.games += 1
        self.moves += record.moves
        self._rate(record)
        for fault in record.faults:
            self._blame(record, fault)

    def standings(self) -> list[Standing]:
        """Best first, and those that were dropped last."""
        rated = ratings.fit(self._tables, self._shares, self.field, range(len(self.plan.bots)))
        standings = [
            Standing(
                name,
                rated[one].value,
                (rated[one].low, rated[one].high),
                self._played[one],
                self._won[one] / max(1, self._played[one]),
                self._faults[one],
                self.dropped.get(one),
            )
            for one, name in enumerate(self.plan.names)
        ]
        return sorted(standings, key=lambda one: (bool(one.dropped), not one.games, -one.rating))

    def _rate(self, game: Game) -> None:
        """A game is worth one win. Its winners share it, or in a draw all who did not fail."""
        failed = {game.seating[fault.seat] for fault in game.faults}
        winners = [game.seating[seat] for seat in game.winners]
        if self.plan.cooperative:  # the game itself is the opponent
            table: Seating = game.seating[0], FILLER
            winners = winners[:1] if winners and not failed else [FILLER]
        else:
            table = game.seating
        self._tables[tuple(sorted(table))] += 1
        self._played.update(table)
        self._won.update(winners)
        sharing = winners or [one for one in table if one not in failed] or table
        for one in sharing:
            self._shares[one] += 1 / len(sharing)

    def _blame(self, game: Game, fault: Fault) -> None:
        one = game.seating[fault.seat]
        first = Failure(
            self.plan.names[one], fault.kind, 0, game.number, fault.message, fault.traceback, fault.log
        )
        self.failures.setdefault(self._sort(game, fault), (first, one, fault.seat))[0].count += 1
        self._faults[one] += 1
        faults, games = self._faults[one], self._played[one]
        if fault.fatal:
            self._drop(one, fault.message)
        elif faults >= MOST_FAULTS and faults > FAULT_SHARE * games:
            self._drop(one, f"It failed {faults} times in {games} games. {fault.message}")

    def _sort(self, game: Game, fault: Fault) -> object:
        return sort_of(game.seating[fault.seat], BotError(fault.kind, fault.message, fault.traceback))

    def _drop(self, entrant: int, reason: str) -> None:
        self.dropped.setdefault(entrant, reason)
        self.field_since = self.games
