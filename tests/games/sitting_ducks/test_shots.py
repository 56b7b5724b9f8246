import pytest

from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.events import Shot
from tests.games.sitting_ducks.drawing import after, position, refusal, spaces


@pytest.mark.parametrize(
    ("before", "result", "hit", "ducks"),
    [
        ("A  ~*    C  A  B  ~", "A  ~  C  A  B  ~", "water", (3, 2, 2, 1)),
        ("A  B*    C  A  B  ~", "A  C  A  B  ~  D", "duck", (3, 2, 2, 1)),
        ("A  b*    C  A  B  ~", "A  b  C  A  B  ~", "diver", (3, 3, 2, 1)),
        ("A  B/C*  ~  A  B  ~", "A  C  ~  A  B  ~", "cover", (3, 2, 2, 1)),
        ("A  b/C*  ~  A  B  ~", "A  b  ~  A  B  ~", "hidden", (3, 3, 1, 1)),
    ],
)
@pytest.mark.parametrize("action", [a.Shoot(1), a.QuickShot(1)], ids=repr)
def test_a_shot_at_a_space(action, before, result, hit, ducks):
    table = position(before, hand=action.type)
    assert after(table, action) == result
    assert table.rules.view().ducks == ducks
    assert [event.hit for event in table.events() if isinstance(event, Shot)] == [hit]


def test_targets_stay_on_their_spaces_when_the_line_closes_up():
    table = position("A*  B  C*  ~  B  ~*", hand="shoot")
    assert after(table, a.Shoot(0)) == "B  C  ~*  B  ~  D*"


def test_shoot_needs_a_target():
    table = position("A  B*  ~*  A  B  ~", hand="shoot")
    assert spaces(table) == [1, 2]
    assert refusal(table, a.Shoot(4)) == "Space 4 has no target."


def test_quick_shot_needs_no_target_and_leaves_the_others():
    table = position("A  B  C*  A  B  ~", hand="quick_shot")
    assert spaces(table) == [0, 1, 2, 3, 4, 5]
    assert after(table, a.QuickShot(1)) == "A  C  A*  B  ~  D"


def test_double_barrel_needs_two_targets_side_by_side_over_anything():
    assert spaces(position("A*  ~*  ~*  A  B*  C", hand="double_barrel")) == [0, 1]


def test_two_birds_needs_two_targeted_ducks_side_by_side():
    assert spaces(position("A*  ~*  B*  c*  B/A*  C", hand="two_birds")) == [2, 3]


@pytest.mark.parametrize(
    ("before", "result"),
    [
        ("A  B*    C*    A  B  ~", "A  A  B  ~  D  A"),
        ("A  B*    c*    A  B  ~", "A  c  A  B  ~  D"),
        ("A  b*    C*    A  B  ~", "A  b  A  B  ~  D"),
        ("A  B*    C/D*  A  B  ~", "A  D  A  B  ~  D"),
        ("A  B/D*  C*    A  B  ~", "A  D  A  B  ~  D"),
        ("A  b/D*  C/A*  A  B  ~", "A  b  A  A  B  ~"),
    ],
)
@pytest.mark.parametrize("action", [a.DoubleBarrel(1), a.TwoBirds(1)], ids=repr)
def test_both_shots_meet_the_line_as_it_stood(action, before, result):
    assert after(position(before, hand=action.type), action) == result


def test_double_barrel_over_water_spends_both_targets():
    table = position("A  B*  ~*  A*  B  ~", hand="double_barrel")
    assert after(table, a.DoubleBarrel(1)) == "A  ~  A  B*  ~  D"


def test_misfire_needs_a_targeted_duck_with_a_duck_next_to_it():
    table = position("A  B*  C  ~*  B*  ~", hand="misfire")
    assert table.actions(table.seat) == (a.Misfire(1, 0), a.Misfire(1, 2))
    assert refusal(table, a.Misfire(3, 2)) == "Space 3 has no duck."
    assert refusal(table, a.Misfire(4, 5)) == "Space 5 has no duck."
    assert refusal(table, a.Misfire(1, 4)) == "Misfire can never be played with target 1, space 4."


def test_misfire_spends_the_target_and_leaves_one_on_the_shot_space():
    table = position("A  B*  C*  A  B  ~", hand="misfire")
    assert after(table, a.Misfire(1, 2)) == "A  B  A*  B  ~  D"


def test_misfire_toward_the_front():
    table = position("A  B*  C  A  B  ~", hand="misfire")
    assert after(table, a.Misfire(1, 0)) == "B  C  A  B  ~  D"
