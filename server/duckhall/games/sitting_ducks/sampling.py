"""Determinisation: a whole game that agrees with what one seat has seen."""

from collections import Counter
from random import Random

from duckhall.protocol import Played, Turn, TurnBegan
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks.view import SittingDucksView, SittingDucksYou

from .cards import DECK
from .pond import HAND_SIZE, WATER_CARDS
from .rules import SittingDucks


def sample(turn: Turn, random: Random) -> SittingDucks:
    view = turn.view
    assert isinstance(view, SittingDucksView)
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
    under = under[max(0, len(under) - deck.total()) :]
    deck.subtract(under)
    pond.deck = random.sample(list(deck.elements()), deck.total()) + under

    unseen = Counter(DECK)
    unseen.subtract([*pond.discards, *turn.you.hand])
    unseen["bottoms_up"] -= sum(space.diving is not None for space in view.line)
    pond.pile = random.sample(list(unseen.elements()), unseen.total())
    pond.hands = [
        turn.you
        if seat == turn.you.seat
        else SittingDucksYou(seat, tuple(pond.pile.pop() for _ in range(HAND_SIZE)))
        for seat in range(len(view.ducks))
    ]
    return pond
