from collections import Counter

import pytest

from duckhall.protocol.sitting_ducks import actions as a
from tests.games.sitting_ducks.drawing import after, deck, drawing, position, refusal, spaces


@pytest.mark.parametrize(
    ("before", "pile", "result", "pile_after"),
    [
        ("A*   B  ~  C*  B  ~", "D C", "B*  ~  C  B*  ~  D", "C A"),
        ("~    B  ~  C   B  A", "D C", "B  ~  C  B  A  D", "C ~"),
        ("A/B  B  ~  C   B  ~", "D C", "B  ~  C  B  ~  D", "C A B"),
        ("A    B  ~  ~   ~  ~", "", "B  ~  ~  ~  ~  A", ""),
        ("A/B  ~  ~  ~   ~  ~", "", "~  ~  ~  ~  ~  A", "B"),
    ],
)
def test_line_forward_puts_the_front_under_the_deck_and_then_draws(before, pile, result, pile_after):
    table = position(before, hand="line_forward", deck=pile)
    assert after(table, a.LineForward()) == result
    assert deck(table) == pile_after


@pytest.mark.parametrize(
    ("card", "playable"),
    [("move_ahead", [2, 3, 5]), ("hanging_back", [0, 2, 3]), ("fast_forward", [2, 3, 5])],
)
def test_your_duck_is_a_front_or_hidden_one_that_is_not_at_that_end(card, playable):
    assert spaces(position("A  B  B/A  A/C  ~  a", hand=card)) == playable


@pytest.mark.parametrize(
    ("before", "action", "result"),
    [
        ("B  C*  A    ~  B  ~", a.MoveAhead(2), "B  A*  C  ~  B  ~"),
        ("B  ~   A*   ~  B  ~", a.MoveAhead(2), "B  A  ~*  ~  B  ~"),
        ("B  C   B/A  ~  B  ~", a.MoveAhead(2), "B  B/A  C  ~  B  ~"),
        ("B  ~   A*   C  B  ~", a.HangingBack(2), "B  ~  C*  A  B  ~"),
        ("B  C   a/B  ~  B  ~", a.HangingBack(2), "B  C  ~  a/B  B  ~"),
        ("B*  ~  C/D  A*  B  ~", a.FastForward(3), "A*  B  ~  C/D*  B  ~"),
        ("B   ~  C  B  ~  c/A", a.FastForward(5), "c/A  B  ~  C  B  ~"),
    ],
)
def test_ducks_swim_under_the_targets(before, action, result):
    assert after(position(before, hand=action.type), action) == result


def test_another_players_duck_cannot_be_moved():
    table = position("B  C  A  ~  B  ~", hand="move_ahead")
    assert refusal(table, a.MoveAhead(1)) == "Space 1 has no duck of yours."


def test_disorderly_conduct_gives_each_new_space_an_old_one():
    table = position("A*  B/C  ~  d  B  ~", hand="disorderly_conduct")
    assert after(table, a.DisorderlyConduct((2, 0, 1, 5, 3, 4))) == "~*  A  B/C  ~  d  B"


def test_disorderly_conduct_is_listed_once_and_takes_all_720_orders():
    table = position("A  B  C  D  ~  A/B", hand="disorderly_conduct")
    assert table.actions(table.seat) == (a.DisorderlyConduct((0, 1, 2, 3, 4, 5)),)
    assert len({after(table.copy(), action) for action in a.all_orders()}) == 720


@pytest.mark.parametrize(
    "order",
    [(), (0, 1, 2, 3, 4), (0, 0, 1, 2, 3, 4), (1, 2, 3, 4, 5, 6), (-1, 0, 1, 2, 3, 4), tuple(range(7))],
)
def test_disorderly_conduct_takes_only_a_permutation(order):
    table = position("A  B  C  D  ~  A", hand="disorderly_conduct")
    assert refusal(table, a.DisorderlyConduct(order)) == "The order must name spaces 0 to 5, once each."


def test_duck_shuffle_splits_pairs_ends_dives_and_leaves_targets():
    table = position("A*  b/C  ~  d*  B/A  ~", hand="duck_shuffle", deck="D D ~")
    line = after(table, a.DuckShuffle())
    assert [space.endswith("*") for space in line.split()] == [True, False, False, True, False, False]
    assert Counter(f"{line} {deck(table)}".replace("*", "").split()) == Counter("AABBCDDD~~~")
    assert table.rules.discards == ["duck_shuffle", "bottoms_up", "bottoms_up"]


def test_duck_shuffle_mixes_the_deck_into_the_line():
    table = position("A  A  A  A  A  ~", hand="duck_shuffle", deck="B B B B B C C C C C D D D D D")
    table.play(table.seat, a.DuckShuffle())
    assert set(drawing(table)) & set("BCD")
    assert "A" in deck(table)
