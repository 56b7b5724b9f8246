from collections import Counter

import pytest

from duckhall.engine import Match
from duckhall.games.sitting_ducks.drawing import LETTERS
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.events import Reshuffled
from duckhall.protocol.sitting_ducks.view import Unplayable
from tests.games.sitting_ducks.drawing import after, deck, drawing, position, refusal
from tests.rigs.games import GAMES

COPIES = {
    12: "shoot",
    10: "take_aim",
    6: "line_forward",
    3: "move_ahead hanging_back bottoms_up",
    2: "duck_and_cover disorderly_conduct bump_left bump_right misfire",
    1: "quick_shot double_barrel two_birds fast_forward duck_shuffle",
}


def dealt(seats, seed):
    table = Match.new(GAMES["sitting-ducks"], seats, {}, seed)
    table.deal()
    return table


@pytest.mark.parametrize("seats", range(2, 7))
def test_the_deal(seats):
    table = dealt(seats, "deal")
    line, hands = drawing(table).split(), [table.rules.you(seat).hand for seat in range(seats)]
    assert len(line) == 6
    assert Counter(line + deck(table).split()) == Counter((LETTERS[:seats] + "~") * 5)
    assert [len(hand) for hand in hands] == [3] * seats
    cards = Counter(table.rules.pile) + Counter(card for hand in hands for card in hand)
    assert cards == {card: copies for copies, names in COPIES.items() for card in names.split()}
    assert cards.total() == 52


def test_the_owner_of_the_frontmost_duck_starts():
    tables = [dealt(3, str(seed)) for seed in range(20)]
    assert any(drawing(table).startswith("~") for table in tables)
    assert [LETTERS[table.rules.seat] for table in tables] == [
        drawing(table).strip("~ ")[0] for table in tables
    ]


def test_a_turn_plays_one_card_draws_one_and_passes_up_the_seats():
    table = position("A  B  ~  A  C  ~", hand="take_aim shoot take_aim")
    table.rules.pile[0] = "misfire"
    assert after(table, a.TakeAim(0)) == "A*  B  ~  A  C  ~"
    assert table.rules.you(0).hand == ("shoot", "take_aim", "misfire")
    assert table.rules.discards == ["take_aim"]
    for seat in (1, 2, 3):
        assert table.rules.view().turn == seat
        table.play(table.seat, a.LineForward())
    assert table.rules.view().turn == 0


def test_each_action_is_listed_once_however_many_copies_are_held():
    assert position("A  B*  ~  A  C  ~", hand="shoot shoot shoot").actions(0) == (a.Shoot(1),)


def test_playing_is_compulsory_even_when_it_hurts():
    table = position("A*  B  ~  A  C  ~", hand="shoot bump_left")
    assert table.actions(table.seat) == (a.Shoot(0),)
    assert table.hints(table.seat) == (Unplayable("bump_left", "No target has a free space to its left."),)
    assert "only when no card" in refusal(table, a.Discard("bump_left"))


def test_a_hand_with_no_play_discards_one_card():
    table = position("A  B  ~  A  C  ~", hand="shoot misfire shoot")
    assert table.actions(table.seat) == (a.Discard("shoot"), a.Discard("misfire"))
    assert after(table, a.Discard("misfire")) == "A  B  ~  A  C  ~"
    assert table.rules.discards == ["misfire"]
    assert len(table.rules.you(0).hand) == 3


def test_a_card_that_is_not_held_is_refused():
    table = position("A  B  ~  A  C  ~", hand="shoot")
    assert refusal(table, a.TakeAim(0)) == "You hold no Take Aim."
    assert refusal(table, a.DisorderlyConduct((5, 4, 3, 2, 1, 0))) == "You hold no Disorderly Conduct."
    assert refusal(table, a.Discard("joker")) == "You hold no 'joker'."


def test_an_empty_draw_pile_is_refilled_from_the_discards():
    table = position("A  B  ~  A  C  ~", hand="take_aim")
    pond = table.rules
    pond.pile, pond.discards = [], ["shoot", "misfire"]
    table.play(table.seat, a.TakeAim(0))
    assert Reshuffled() in table.events()
    assert sorted([*pond.pile, *pond.you(0).hand]) == ["misfire", "shoot", "take_aim"]
    assert pond.discards == []


def test_a_player_with_no_ducks_still_plays():
    table = position("A  B*  ~  A  C  ~", hand="shoot", deck="C", seats=3)
    assert after(table, a.Shoot(1)) == "A  ~  A  C  ~  C"
    assert table.rules.view().ducks == (2, 0, 2)
    assert (table.rules.seat, table.actions(table.seat)) == (1, (a.LineForward(),))
