"""Determinisation: a whole game that agrees with what one seat has seen."""

from collections import Counter
from random import Random

from duckhall.protocol import Played, Turn, TurnBegan
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks.actions import SPACES
from duckhall.protocol.sitting_ducks.texts import GUIDE
from duckhall.protocol.sitting_ducks.view import SittingDucksView, SittingDucksYou

from ..world import impossible
from .cards import DECK
from .pond import DUCKS_EACH, HAND_SIZE, WATER_CARDS
from .rules import SittingDucks


def sample(turn: Turn, random: Random) -> SittingDucks:
    view = turn.view
    assert isinstance(view, SittingDucksView)
    if cause := _flaw(view, turn.you.hand):
        raise impossible(cause)
    pond = SittingDucks(len(view.ducks), turn.options)
    pond.line, pond.targets, pond.ducks, pond.seat = list(view.line), view.targets, view.ducks, view.turn
    pond.discards = []
    under: list[int | None] = []  # every card seen to go under the duck deck since its last shuffle
    for event in turn.history:
        # Search runs this loop most of all, and comparing types is several times as fast as `match`.
        if type(event) is TurnBegan:
            pond.turns += 1
        elif type(event) is Played:
            pond.discard(event.action)
        elif type(event) is e.Surfaced:
            pond.discards.append("bottoms_up")
        elif type(event) is e.Reshuffled or type(event) is e.Eliminated:
            pond.apply(event)
        elif type(event) is e.LineDealt:
            under = []
        elif type(event) is e.SwamOff:
            under += [event.duck] if event.hidden is None else [event.duck, event.hidden]

    deck = Counter[int | None](dict(enumerate(view.ducks)))
    deck[None] = WATER_CARDS
    deck.subtract(pond.cards_in_line())
    for duck in -deck:
        raise impossible(
            f"the line has more {'water' if duck is None else f'ducks of seat {duck}'} than is left"
        )
    under = under[max(0, len(under) - deck.total()) :]
    deck.subtract(under)
    if -deck:
        raise impossible("the line has a card that the history puts in the duck deck")
    pond.deck = random.sample(list(deck.elements()), deck.total()) + under

    unseen = Counter(DECK)
    unseen.subtract([*pond.discards, *turn.you.hand])
    unseen["bottoms_up"] -= sum(space.diving is not None for space in view.line)
    for card in -unseen:
        raise impossible(f"the hand, the line and the cards played have more {card!r} than the deck")
    pond.pile = random.sample(list(unseen.elements()), unseen.total())
    pond.hands = [
        turn.you
        if seat == turn.you.seat
        else SittingDucksYou(seat, tuple(pond.pile.pop() for _ in range(HAND_SIZE)))
        for seat in range(len(view.ducks))
    ]
    return pond


def _flaw(view: SittingDucksView, hand: tuple[str, ...]) -> str | None:
    """What is wrong with a position, before its cards are counted."""
    seats = range(len(view.ducks))
    if not GUIDE.min_seats <= len(seats) <= GUIDE.max_seats:
        return f"it has {len(seats)} seats"
    if not all(0 <= alive <= DUCKS_EACH for alive in view.ducks):
        return f"a seat has 0 to {DUCKS_EACH} ducks"
    if sum(map(bool, view.ducks)) < 2:
        return "fewer than two seats have ducks, so the game is over"
    if view.turn not in seats:
        return f"there is no seat {view.turn}"
    if len(view.line) != SPACES:
        return f"the line has {len(view.line)} spaces, and not {SPACES}"
    if list(view.targets) != [space for space in range(SPACES) if space in view.targets]:
        return f"targets are on spaces 0 to {SPACES - 1}, once each and in order"
    if not 1 <= len(hand) <= HAND_SIZE:
        return f"the hand has {len(hand)} cards"
    for number, space in enumerate(view.line):
        if space.duck is None and (space.hidden, space.diving) != (None, None):
            return f"space {number} is water, which cannot hide a duck or dive"
        if space.diving is not None and space.diving not in seats:
            return f"there is no seat {space.diving}"
    return None
