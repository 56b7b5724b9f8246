"""The true state of a game, and how each fact changes it."""

from collections.abc import Callable
from typing import Any, Self

from msgspec.structs import replace

from duckhall.engine import Action, Ended, Fact, Played, Rules, Secret, TurnBegan
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks.view import SittingDucksView, SittingDucksYou, Space
from duckhall.protocol.types import members

DUCKS_EACH = 5
WATER_CARDS = 5
HAND_SIZE = 3

_NAMES = {kind: str(kind.__struct_config__.tag) for kind in members(a.Action)}


class DuckDeck(Secret, frozen=True):
    """The line and the duck deck were shuffled into this order, top first. Null is water."""

    order: tuple[int | None, ...]


class DrawPile(Secret, frozen=True):
    """The action cards were shuffled into this order, top first."""

    order: tuple[str, ...]


def card_of(action: Action) -> str:
    """The card that an action plays or discards."""
    return action.card if type(action) is a.Discard else _NAMES[type(action)]


class Pond(Rules):
    """Everything on the table, face up and face down."""

    def setup(self) -> None:
        seats = self.seats
        self.rulebook: bool = self.options.rulebook
        self.line: list[Space] = []
        self.targets: tuple[int, ...] = ()
        self.deck: list[int | None] = [*list(range(seats)) * DUCKS_EACH, *[None] * WATER_CARDS]
        self.ducks = (DUCKS_EACH,) * seats
        self.hands = [SittingDucksYou(seat) for seat in range(seats)]
        self.pile: list[str] = []
        self.discards: list[str] = []
        self.fallen: tuple[tuple[int, ...], ...] = ()
        """Seats with no ducks, in groups, in the order that they fell."""
        self.seat = 0
        self.turns = 0

    def apply(self, fact: Fact) -> None:
        _FOLDS[type(fact)](self, fact)

    def deciding(self) -> tuple[int]:
        return (self.seat,)

    def view(self) -> SittingDucksView:
        return SittingDucksView(self.seat, tuple(self.line), self.targets, self.ducks)

    def you(self, seat: int) -> SittingDucksYou:
        return self.hands[seat]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.line, twin.deck, twin.hands = self.line[:], self.deck[:], self.hands[:]
        twin.pile, twin.discards = self.pile[:], self.discards[:]
        return twin

    def discard(self, action: Action) -> str:
        """Put away the card that an action uses, and name it."""
        card = card_of(action)
        if type(action) is not a.BottomsUp:  # that card lies on its duck until the dive ends
            self.discards.append(card)
        return card

    def cards_in_line(self) -> list[int | None]:
        hidden = [space.hidden for space in self.line if space.hidden is not None]
        return [space.duck for space in self.line] + hidden


def _untarget(pond: Pond, space: int | None) -> None:
    if space in (targets := pond.targets):
        at = targets.index(space)
        pond.targets = targets[:at] + targets[at + 1 :]


def _played(pond: Pond, event: Played) -> None:
    seat, hand = event.seat, [*pond.hands[event.seat].hand]
    hand.remove(pond.discard(event.action))
    pond.hands[seat] = SittingDucksYou(seat, tuple(hand))


def _drew(pond: Pond, event: e.Drew) -> None:
    seat = event.seat
    pond.hands[seat] = SittingDucksYou(seat, pond.hands[seat].hand + (pond.pile.pop(0),))  # noqa: RUF005


def _turn_began(pond: Pond, event: TurnBegan) -> None:
    pond.seat = event.seat
    pond.turns += 1


def _duck_deck(pond: Pond, fact: DuckDeck) -> None:
    pond.line, pond.deck = [], list(fact.order)


def _line_dealt(pond: Pond, event: e.LineDealt) -> None:
    pond.line = list(event.line)
    del pond.deck[: len(event.line)]


def _draw_pile(pond: Pond, fact: DrawPile) -> None:
    pond.pile = list(fact.order)


def _reshuffled(pond: Pond, event: e.Reshuffled) -> None:
    pond.discards = []


def _aimed(pond: Pond, event: e.Aimed) -> None:
    pond.targets = tuple(sorted((*pond.targets, event.space)))


def _bumped(pond: Pond, event: e.Bumped) -> None:
    _untarget(pond, event.space)
    _aimed(pond, e.Aimed(event.to))


def _shot(pond: Pond, event: e.Shot) -> None:
    _untarget(pond, event.target)
    space = pond.line[event.space]
    match event.hit:
        case "duck":
            del pond.line[event.space]
        case "cover":
            pond.line[event.space] = Space(space.hidden)
        case "hidden":
            pond.line[event.space] = replace(space, hidden=None)
        case _:
            return
    pond.ducks = tuple([alive - (seat == event.duck) for seat, alive in enumerate(pond.ducks)])


def _swam_off(pond: Pond, event: e.SwamOff) -> None:
    del pond.line[0]
    pond.deck += [event.duck] if event.hidden is None else [event.duck, event.hidden]


def _swam_in(pond: Pond, event: e.SwamIn) -> None:
    del pond.deck[0]
    pond.line.append(Space(event.duck))


def _swam(pond: Pond, event: e.Swam) -> None:
    pond.line.insert(event.to, pond.line.pop(event.space))


def _rearranged(pond: Pond, event: e.Rearranged) -> None:
    pond.line = [pond.line[space] for space in event.order]


def _hid(pond: Pond, event: e.Hid) -> None:
    pond.line[event.cover] = replace(pond.line[event.cover], hidden=event.duck)
    del pond.line[event.space]


def _dived(pond: Pond, event: e.Dived) -> None:
    pond.line[event.space] = replace(pond.line[event.space], diving=event.seat)


def _surfaced(pond: Pond, event: e.Surfaced) -> None:
    pond.line[event.space] = replace(pond.line[event.space], diving=None)
    pond.discards.append("bottoms_up")


def _eliminated(pond: Pond, event: e.Eliminated) -> None:
    pond.fallen += (event.seats,)


def _ended(pond: Pond, event: Ended) -> None:
    """The match keeps the result."""


_FOLDS: dict[type, Callable[[Pond, Any], None]] = {
    Played: _played,
    e.Drew: _drew,
    TurnBegan: _turn_began,
    DuckDeck: _duck_deck,
    e.LineDealt: _line_dealt,
    DrawPile: _draw_pile,
    e.Reshuffled: _reshuffled,
    e.Aimed: _aimed,
    e.Bumped: _bumped,
    e.Shot: _shot,
    e.SwamOff: _swam_off,
    e.SwamIn: _swam_in,
    e.Swam: _swam,
    e.Rearranged: _rearranged,
    e.Hid: _hid,
    e.Dived: _dived,
    e.Surfaced: _surfaced,
    e.Eliminated: _eliminated,
    Ended: _ended,
}
