"""What a spectator can learn from a game's events that its view does not show."""

from collections.abc import Iterable

from duckhall.protocol import Event, Played
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks.actions import Shoot
from duckhall.protocol.sitting_ducks.view import SittingDucksOptions
from duckhall.protocol.types import members

from ..greedy import shot_worth
from ..pond import WATER_CARDS
from ..rules import SittingDucks

UNSEEN = 7
"""Stands for a face-down card of the duck deck. It is no seat's number."""
RECENT_TURNS = 4

_PUBLIC = frozenset(members(e.Event)) - {e.Drew}
_RECENT = 2**RECENT_TURNS - 1


class Memory:
    """The fold of the public events. Those before the first deal of a line are passed over."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self._pond = SittingDucks(seats, SittingDucksOptions())
        self._pond.deck, self._pond.discards = [], []
        self.shot = [0] * seats
        """By seat, a bit for each recent turn in which it played Shoot. The lowest bit is the latest."""
        self.passed = [0] * seats
        """The same for turns in which it did not, with a rival under a target. So it may have held none."""

    @property
    def discards(self) -> list[str]:
        return self._pond.discards

    @property
    def under(self) -> list[int | None]:
        """The bottom of the duck deck: the cards that were seen to go there."""
        return [duck for duck in self._pond.deck if duck != UNSEEN]

    def see(self, events: Iterable[Event]) -> None:
        pond = self._pond
        for event in events:
            if type(event) is e.LineDealt:
                pond.deck = [UNSEEN] * (sum(pond.ducks) + WATER_CARDS)
            elif not pond.line:
                continue
            if type(event) in _PUBLIC:
                pond.apply(event)
            elif type(event) is Played:
                seat, shot = event.seat, type(event.action) is Shoot
                passed = not shot and any(shot_worth(pond.line[space], seat) > 0 for space in pond.targets)
                self.shot[seat] = (self.shot[seat] << 1 | shot) & _RECENT
                self.passed[seat] = (self.passed[seat] << 1 | passed) & _RECENT
                pond.discard(event.action)
