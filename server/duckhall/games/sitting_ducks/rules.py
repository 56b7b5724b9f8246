"""The course of a game: the deal, a turn, and the end."""

from functools import cache
from typing import Self

from msgspec.structs import asdict

from duckhall.engine import Chance, Ended, Facts, TurnBegan, You
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks import texts
from duckhall.protocol.sitting_ducks.actions import SPACES
from duckhall.protocol.sitting_ducks.view import Unplayable

from .cards import CARDS, DECK, Card
from .effects import deal_line, end_dive
from .legality import BY_TARGETS_ALONE
from .pond import HAND_SIZE, DrawPile, Pond

MAX_TURNS = 2000

type _Offer = tuple[You | None, tuple[a.Action, ...], tuple[Unplayable, ...]]

_EFFECTS = {type(card.plays[0]): card.effect for card in CARDS.values()}
_DREW, _TURN_BEGAN = ([kind(seat) for seat in range(texts.GUIDE.max_seats)] for kind in (e.Drew, TurnBegan))


class SittingDucks(Pond):
    """A pond, with the rules that play on it."""

    __slots__ = ("_offered",)  # apart from the state, which is `vars`

    def setup(self) -> None:
        super().setup()
        self.discards = list(DECK)
        self._offered: _Offer = (None, (), ())

    def copy(self) -> Self:
        twin = super().copy()
        twin._offered = self._offered
        return twin

    def deal(self, chance: Chance) -> Facts:
        yield from deal_line(self, chance)
        yield from self._reshuffle(chance)
        for seat in list(range(len(self.hands))) * HAND_SIZE:
            yield e.Drew(seat)
        yield TurnBegan(next(space.duck for space in self.line if space.duck is not None))

    def resolve(self, seat: int, action: a.Action, chance: Chance) -> Facts:
        before = self.ducks
        if type(action) is not a.Discard:
            yield from _EFFECTS[type(action)](self, action, chance)
        while len(self.line) < SPACES and self.deck:
            yield e.SwamIn(self.deck[0])
        if self.ducks is not before and 0 in self.ducks:
            if fallen := tuple(one for one, alive in enumerate(self.ducks) if before[one] and not alive):
                yield e.Eliminated(fallen)
            if self.ducks.count(0) >= len(self.ducks) - 1:
                yield self._result()
                return
        if self.turns >= MAX_TURNS:
            yield self._result()
            return
        if not self.pile:
            yield from self._reshuffle(chance)
        yield _DREW[seat]
        seat = (seat + 1) % self.seats
        yield _TURN_BEGAN[seat]
        for held in self.line:
            if held.diving == seat:
                yield from end_dive(self, self.line.index(held))

    def actions(self, seat: int) -> tuple[a.Action, ...]:
        return self._offer()[1]

    def hints(self, seat: int) -> tuple[Unplayable, ...]:
        return self._offer()[2]

    def objection(self, seat: int, action: a.Action) -> str | None:
        """Any order of Disorderly Conduct is accepted."""
        name = action.card if isinstance(action, a.Discard) else action.type
        title = texts.CARDS[name].title if name in CARDS else repr(name[:40])
        if name not in self.hands[seat].hand:
            return f"You hold no {title}."
        if isinstance(action, a.Discard):
            return "You may discard only when no card in your hand can be played."
        if isinstance(action, a.DisorderlyConduct):
            whole = sorted(action.order) == list(range(SPACES))
            return None if whole else "The order must name spaces 0 to 5, once each."
        if action not in CARDS[name].plays:
            where = ", ".join(f"{field} {space}" for field, space in asdict(action).items())
            return f"{title} can never be played with {where}."
        return str(CARDS[name].objection(self, action)).format(**asdict(action))

    def _offer(self) -> _Offer:
        """One pass finds both the plays and the hints. It holds until the hand is played."""
        you = self.hands[self.seat]
        if self._offered[0] is not you:
            found: tuple[a.Action, ...] = ()
            hints: tuple[Unplayable, ...] = ()
            known = _known_plays(self.targets, self.rulebook)
            for name, card in _cards_in(you.hand):
                ways = known.get(name)
                if ways is None:
                    ways = card.legal(self)
                    if card.objection in BY_TARGETS_ALONE:
                        known[name] = ways
                if ways:
                    found += ways
                else:
                    hints += (_lack(name, self.rulebook),)
            self._offered = you, found or tuple([a.Discard(name) for name, _ in _cards_in(you.hand)]), hints
        return self._offered

    def _reshuffle(self, chance: Chance) -> Facts:
        yield DrawPile(chance.shuffled(self.discards))
        yield e.Reshuffled()

    def _result(self) -> Ended:
        """More ducks place higher, and among those with none, the later fall."""
        fell = {seat: order for order, seats in enumerate(self.fallen) for seat in seats}
        scores = [(alive, fell.get(seat, 0)) for seat, alive in enumerate(self.ducks)]
        places = tuple(1 + sum(other > score for other in scores) for score in scores)
        return Ended(tuple(seat for seat, place in enumerate(places) if place == 1), places)


@cache
def _known_plays(targets: tuple[int, ...], rulebook: bool) -> dict[str, tuple[a.Action, ...]]:
    """By card, the plays found so far that follow from these targets alone."""
    return {}


@cache
def _cards_in(hand: tuple[str, ...]) -> tuple[tuple[str, Card], ...]:
    """Each card of a hand once, with its name."""
    return tuple({name: CARDS[name] for name in hand}.items())


@cache
def _lack(name: str, rulebook: bool) -> Unplayable:
    return Unplayable(name, (rulebook and CARDS[name].rulebook_lack) or CARDS[name].lack)
