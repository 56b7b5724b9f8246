"""The course of a game: the deal, a turn, and the end."""

from duckhall.protocol import Action, Ended, TurnBegan, You
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks.actions import SPACES
from duckhall.protocol.sitting_ducks.view import Unplayable

from ..chance import Chance
from ..game import Facts
from .effects import deal_line, effects, end_dive
from .legality import explain, lack, plays
from .pond import HAND_SIZE, DrawPile, Pond

MAX_TURNS = 2000

type _Weighed = tuple[You | None, tuple[Action, ...], tuple[Unplayable, ...]]


class SittingDucks(Pond):
    """A pond, with the rules that play on it."""

    __slots__ = ("_weighed",)  # apart from the state, which is `vars`

    def __init__(self, seats: int, rulebook: bool) -> None:
        super().__init__(seats, rulebook)
        self._weighed: _Weighed = (None, (), ())

    def deal(self, chance: Chance) -> Facts:
        yield from deal_line(self, chance)
        yield from self._reshuffle(chance)
        for seat in list(range(len(self.hands))) * HAND_SIZE:
            yield e.Drew(seat)
        yield TurnBegan(next(space.duck for space in self.line if space.duck is not None))

    def resolve(self, action: Action, chance: Chance) -> Facts:
        before = self.ducks
        yield from effects[type(action)](self, action, chance)
        while len(self.line) < SPACES and self.deck:
            yield e.SwamIn(self.deck[0])
        if self.ducks is not before and 0 in self.ducks:
            if fallen := tuple(seat for seat, alive in enumerate(self.ducks) if before[seat] and not alive):
                yield e.Eliminated(fallen)
            if self.ducks.count(0) >= len(self.ducks) - 1:
                yield self._result()
                return
        if self.turns >= MAX_TURNS:
            yield self._result()
            return
        if not self.pile:
            yield from self._reshuffle(chance)
        yield e.Drew(self.seat)
        seat = (self.seat + 1) % len(self.hands)
        yield TurnBegan(seat)
        for held in self.line:
            if held.diving == seat:
                yield from end_dive(self, self.line.index(held))

    def actions(self) -> tuple[Action, ...]:
        return self._weigh_hand()[1]

    def objection(self, action: Action) -> str | None:
        if not isinstance(action, a.Action):
            return f"{action.type} is not an action of Sitting Ducks."
        return explain(self, action)

    def hints(self) -> tuple[Unplayable, ...]:
        return self._weigh_hand()[2]

    def _weigh_hand(self) -> _Weighed:
        """One pass finds both the plays and the hints. It holds until the hand is played."""
        you = self.hands[self.seat]
        if self._weighed[0] is not you:
            cards = dict.fromkeys(you.hand)
            found: tuple[Action, ...] = ()
            hints: tuple[Unplayable, ...] = ()
            for card in cards:
                if ways := plays(self, card):
                    found += ways
                else:
                    hints += (lack(card, self.rulebook),)
            self._weighed = you, found or tuple(map(a.Discard, cards)), hints
        return self._weighed

    def _reshuffle(self, chance: Chance) -> Facts:
        yield DrawPile(chance.shuffled(self.discards))
        yield e.Reshuffled()

    def _result(self) -> Ended:
        """More ducks place higher, and among those with none, the later fall."""
        fell = {seat: order for order, seats in enumerate(self.fallen) for seat in seats}
        scores = [(alive, fell.get(seat, 0)) for seat, alive in enumerate(self.ducks)]
        places = tuple(1 + sum(other > score for other in scores) for score in scores)
        return Ended(tuple(seat for seat, place in enumerate(places) if place == 1), places)
