"""The line as text, front first.

`A` to `F` are the ducks of seats 0 to 5, and `~` is water. `B/C` is B with C hidden behind it.
A lower-case duck is diving, and `*` is a target.
"""

import pytest

from duckhall.engine import Match
from duckhall.games.sitting_ducks.cards import DECK
from duckhall.protocol import Code, Refused
from duckhall.protocol.sitting_ducks.view import SittingDucksYou, Space
from tests.rigs.games import GAMES

LETTERS = "ABCDEF"


def _seat(letter):
    return None if letter in ("~", "") else LETTERS.index(letter.upper())


def _letter(seat):
    return "~" if seat is None else LETTERS[seat]


def position(line, hand, deck="D A B C", seats=4, rulebook=False):
    """A match with A to play. The last seat made any dive, and the others hold only Line Forward."""
    match = Match.new(GAMES["sitting-ducks"], seats, {"rulebook": rulebook}, "drawing")
    pond = match.rules
    for number, drawn in enumerate(line.split()):
        duck, _, hidden = drawn.rstrip("*").partition("/")
        pond.line.append(Space(_seat(duck), _seat(hidden), seats - 1 if duck.islower() else None))
        pond.targets += (number,) * drawn.endswith("*")
    pond.deck = [_seat(letter) for letter in deck.split()]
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
    view = table.rules.view()
    drawn = []
    for number, space in enumerate(view.line):
        duck = _letter(space.duck) if space.diving is None else _letter(space.duck).lower()
        hidden = "" if space.hidden is None else "/" + _letter(space.hidden)
        drawn.append(duck + hidden + "*" * (number in view.targets))
    return "  ".join(drawn)


def deck(table):
    return " ".join(map(_letter, table.rules.deck))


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
