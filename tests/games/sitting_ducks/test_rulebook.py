from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.view import Unplayable
from tests.games.sitting_ducks.drawing import after, position, spaces


def test_double_barrel_aims_at_two_free_spaces():
    table = position("A*  B*  ~  A  B  ~*", hand="double_barrel", rulebook=True)
    assert spaces(table) == [2, 3]
    assert after(table, a.DoubleBarrel(2)) == "A*  B*  ~*  A*  B  ~*"


def test_double_barrel_aims_at_one_space_only_when_no_pair_is_free():
    table = position("A  B*  ~  A*  B*  ~", hand="double_barrel", rulebook=True)
    assert spaces(table) == [0, 2, 5]
    assert after(table.copy(), a.DoubleBarrel(0)) == "A*  B*  ~  A*  B*  ~"
    assert after(table, a.DoubleBarrel(5)) == "A  B*  ~  A*  B*  ~*"


def test_double_barrel_is_unplayable_when_every_space_has_a_target():
    table = position("A*  B*  ~*  A*  B*  ~*", hand="double_barrel", rulebook=True)
    assert table.hints(table.seat) == (Unplayable("double_barrel", "Every space has a target."),)


def test_misfires_target_may_stand_over_water():
    table = position("~  ~*  C  A  B  ~", hand="misfire", rulebook=True)
    assert table.actions(table.seat) == (a.Misfire(1, 2),)
    assert after(table, a.Misfire(1, 2)) == "~  ~  A  B  ~  D"


def test_duck_and_cover_needs_another_players_duck():
    table = position("A  A  B  ~  C  ~", hand="duck_and_cover", rulebook=True)
    assert table.actions(table.seat) == (a.DuckAndCover(1, 2),)
    assert after(table, a.DuckAndCover(1, 2)) == "A  B/A  ~  C  ~  D"
