"""Rules tests' positions, which set the hidden cards too, and need not be reachable."""

import pytest

from duckhall.engine import Match
from duckhall.games.sitting_ducks.cards import DECK
from duckhall.games.sitting_ducks.drawing import drawing as draw
from duckhall.games.sitting_ducks.drawing import letter_of, read_line, seat_of
from duckhall.protocol import Code, Refused
from duckhall.protocol.sitting_ducks.view import SittingDucksYou
from tests.rigs.games import GAMES


def position(line, hand, deck="D A B C", seats=4, rulebook=False):
    """A match with A to play. The last seat made any dive, and the others hold only Line Forward."""
    match = Match.new(GAMES["sitting-ducks"], seats, {"rulebook": rulebook}, "drawing")
    pond = match.rules
    spaces, pond.targets = read_line(line, seats)
    pond.line, pond.deck = list(spaces), [seat_of(letter) for letter in deck.split()]
    pond.ducks = tuple((pond.cards_in_line() + pond.deck).count(seat) for seat in range(seats))
    pond.hands = [
        SittingDucksYou(0, tuple(hand.split())),
        *(SittingDucksYou(seat, ("line_forward",) * 3) for seat in range(1, seats)),
    ]
    pond.pile, pond.discards, pond.turns = list(DECK), [], 1
    match.awaited = (0,)
    return match


def give(table, hand):
    """Change the hand of whoever is about to play."""
    table.rules.hands[table.rules.seat] = SittingDucksYou(table.rules.seat, tuple(hand.split()))


def drawing(table):
    return draw(table.rules.view())


def deck(table):
    return " ".join(map(letter_of, table.rules.deck))


def after(table, action):
    table.play(table.seat, action)
    return drawing(table)


def spaces(table):
    """Where the hand's cards may be played."""
    return [action.space for action in table.actions(table.seat)]


def refusal(table, action):
    with pytest.raises(Refused) as caught:
        table.play(table.seat, action)
    assert caught.value.code == Code.ILLEGAL_ACTION
    return caught.value.message
