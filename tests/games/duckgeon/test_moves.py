import pytest

from duckhall.protocol import Refused
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from tests.games.duckgeon.drawing import FRIEND, ME, MOUSE, Position


def reaches(room, faces, drawing):
    room.play(a.RollMove(), *faces)
    room.looks_like(drawing, [move.to for move in room.match.actions(room.match.seat)])


def test_a_duck_moves_up_to_its_roll_in_eight_directions():
    reaches(Position(". . . . m \n . 0 . . . \n . . . . ."), [1], "* * * . m \n * 0 * . . \n * * * . .")


def test_a_duckmover_explodes_and_funkards_add_to_it():
    room = Position("0 . m", cards=("winged_wellies",))
    assert room.play(a.RollMove(), 6, 1) == [e.MoveRolled(ME, (6, 1), steps=9)]


def test_friends_can_be_passed_and_not_stood_on():
    room = Position("m 0 1 . .")
    reaches(room, [2], "m 0 1 * .")
    assert a.Move((2, 0)) not in room.match.actions(room.match.seat)
    assert room.play(a.Move((3, 0))) == [e.Moved(ME, ((1, 0), (2, 0), (3, 0)))]
    assert room.state.dice == 3


@pytest.mark.parametrize("obstacle", "#|=t")
def test_enemies_walls_and_objects_cannot_be_passed(obstacle):
    reaches(Position(f"m . 0 {obstacle} ."), [5], f"m * 0 {obstacle} .")


@pytest.mark.parametrize("lying", [{"asleep": True}, {"fatty": 0}])
def test_an_enemy_lying_down_can_be_passed_and_not_stood_on(lying):
    room = Position("t 0 m .").set(MOUSE, **lying)
    reaches(room, [2], "t 0 m *")
    assert a.Move((2, 0)) not in room.match.actions(room.match.seat)


def test_nothing_cuts_between_two_diagonal_obstacles():
    reaches(Position(". = . \n 0 = . \n . m . \n # . ."), [5], "* = . \n 0 = . \n * m . \n # . .")
    reaches(Position("0 = \n . . \n m ."), [1], "0 = \n * * \n m .")


def test_a_step_does_not_wrap_round_the_widest_map():
    row = " ." * 19
    room = Position(f"m{row} \n 0{row}")
    room.play(a.RollMove(), 1)
    assert {move.to for move in room.match.actions(room.match.seat)} == {(0, 1), (1, 0), (1, 1)}


def test_leaving_choppy_combat_draws_no_free_hit():
    room = Position("m 0 . .")
    room.play(a.RollMove(), 2)
    assert room.play(a.Move((3, 0))) == [e.Moved(ME, ((1, 0), (2, 0), (3, 0)))]


def test_a_duck_that_is_boxed_in_cannot_leave():
    room = Position("0 m . \n t . . \n . . 1")
    with pytest.raises(Refused, match="boxed in"):
        room.play(a.RollMove())


def test_a_duck_behind_a_row_of_friends_is_not_boxed_in():
    assert Position("0 1 2 . m").down(FRIEND).offers(a.RollMove)


def test_a_duck_may_stay_put_after_its_last_die_and_its_turn_then_ends():
    room = Position("0 . 1 # m")
    for _ in range(4):
        assert room.state.seat == 0
        room.play(a.RollMove(), 1)
        room.play(a.Move((0, 0)))
    assert (room.state.seat, room[ME].at) == (1, (0, 0))
