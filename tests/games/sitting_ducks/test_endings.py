from duckhall.protocol import Ended
from duckhall.protocol.sitting_ducks import actions as a
from tests.games.sitting_ducks.drawing import after, give, position, refusal


def test_the_last_colour_alive_wins():
    table = position("A  B*  ~  ~  ~  ~", hand="shoot", deck="~", seats=2)
    assert after(table, a.Shoot(1)) == "A  ~  ~  ~  ~  ~"
    assert table.ending == Ended(winners=(0,), places=(1, 2))
    assert table.actions(table.seat) == ()
    assert refusal(table, a.LineForward()) == "The game is over."


def test_shooting_your_own_last_duck_loses():
    table = position("A*  B  ~  ~  ~  ~", hand="shoot", deck="~", seats=2)
    assert after(table, a.Shoot(0)) == "B  ~  ~  ~  ~  ~"
    assert table.ending == Ended(winners=(1,), places=(2, 1))


def test_ducks_in_the_deck_count():
    table = position("A  B*  ~  ~  ~  ~", hand="shoot", deck="~ B", seats=2)
    assert after(table, a.Shoot(1)) == "A  ~  ~  ~  ~  ~"
    assert table.ending is None


def test_a_hidden_duck_counts():
    table = position("A/B  B*  ~  ~  ~  ~", hand="shoot", deck="~", seats=2)
    assert after(table, a.Shoot(1)) == "A/B  ~  ~  ~  ~  ~"
    assert table.ending is None


def test_the_last_two_colours_removed_by_one_card_share_the_win():
    table = position("C*  A*  B*  ~  ~  ~", hand="shoot", deck="~ ~", seats=3)
    assert after(table, a.Shoot(0)) == "A  B*  ~*  ~  ~  ~"
    give(table, "take_aim")
    table.play(table.seat, a.TakeAim(0))
    give(table, "two_birds")
    assert after(table, a.TwoBirds(0)) == "~  ~  ~*  ~  ~"
    assert table.ending == Ended(winners=(0, 1), places=(1, 1, 3))


def test_the_others_place_in_reverse_order_of_elimination():
    table = position("C  A  D  B  ~  ~", hand="", deck="~ ~ ~")
    for line in ("A  D  B  ~  ~  ~", "D  B  ~  ~  ~  ~", "B  ~  ~  ~  ~  ~"):
        give(table, "quick_shot")
        assert after(table, a.QuickShot(0)) == line
    assert table.ending == Ended(winners=(1,), places=(3, 1, 4, 2))


def test_after_2000_turns_the_most_ducks_share_the_win():
    table = position("A  A  B  C  C  ~", hand="take_aim", deck="~", seats=3)
    table.rules.turns = 1999
    table.play(table.seat, a.TakeAim(0))
    assert table.ending is None
    assert after(table, a.LineForward()) == "A*  B  C  C  ~  ~"
    assert table.ending == Ended(winners=(0, 2), places=(1, 3, 1))
