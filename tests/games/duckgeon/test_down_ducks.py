import pytest

from duckhall.protocol import Ended
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.view import Mends
from tests.games.duckgeon.drawing import FRIEND, ME, MOUSE, THIRD, Position, only


def test_zero_fatty_makes_a_down_duck():
    room = Position("0 # 1 m").set(FRIEND, fatty=1, geese=2)
    assert e.Downed(FRIEND, 3) in room.end_round(5, 1)
    assert (room[FRIEND].fatty, room[FRIEND].geese, room[FRIEND].standing) == (0, 0, False)


def test_a_down_duck_is_never_prompted_and_dies_after_three_turns():
    room = Position("0 1 # m").down(FRIEND)
    fates = [room.play(a.EndTurn())[0] for _ in range(3)]
    assert fates == [e.Bled(FRIEND, 2), e.Bled(FRIEND, 1), e.Died(FRIEND)]
    assert (room[FRIEND].dead, room[FRIEND].at, room.offers(a.FirstAid)) == (True, None, [])


def test_first_aid_needs_contact_costs_a_die_and_gives_one_fatty():
    room = Position("1 0 . 2 # m").down(FRIEND, turns=1).down(THIRD)
    assert room.offers(a.FirstAid) == [a.FirstAid(FRIEND)]
    assert room.play(a.FirstAid(FRIEND)) == [e.Healed(FRIEND, 1, revived=True)]
    assert (room[FRIEND].fatty, room[FRIEND].down, room.state.dice) == (1, 0, 3)
    room.play(a.EndTurn())
    assert (room.state.seat, room.state.dice) == (1, 4)


def test_a_down_duck_resists_with_nothing_and_each_wound_drops_its_count():
    room = Position("0 # 1 m").down(FRIEND)
    events = room.end_round(1)
    assert only(e.Attack, events)[0].resist == e.Resist("quack", 0, None, 0, 0)
    assert only(e.Bled, events) == [e.Bled(FRIEND, 2), e.Bled(FRIEND, 1)]


def test_a_down_duck_meets_a_zappy_with_its_bare_peanut_brain():
    room = Position("0 # 1 w").down(FRIEND).set(FRIEND, peanut_brain=5)
    events = room.end_round(1)
    assert only(e.Attack, events)[0].resist == e.Resist("peanut_brain", 5, None, 0, 5)
    assert room[FRIEND].down == 2


@pytest.mark.parametrize("unconscious", [{"fatty": 0, "down": 2}, {"fatty": 1, "asleep": True}])
def test_an_unconscious_duck_takes_a_potion_but_no_dinner_and_no_goose_die(unconscious):
    room = Position("0 1 # m", cards=("pondwater_potion", "delicious_mollusc_dinner")).set(
        FRIEND, **unconscious
    )
    assert (room.targets("pondwater_potion"), room.targets("delicious_mollusc_dinner")) == ([FRIEND], [])
    assert room.offers(a.Goose) == [a.Goose(ME)]


def test_any_healing_stands_a_down_duck_up_and_it_can_then_eat():
    room = Position("0 1 # m", cards=("pondwater_potion", "delicious_mollusc_dinner")).down(FRIEND)
    assert room.play(a.Use("pondwater_potion", FRIEND)) == [e.Healed(FRIEND, 4, revived=True)]
    assert room.play(a.Use("delicious_mollusc_dinner", FRIEND)) == [e.Healed(FRIEND, 7)]
    assert room[ME].cards == ()


def test_healing_never_passes_starting_fatty():
    room = Position("0 . . 1 # m").set(FRIEND, fatty=9, max_fatty=10)
    assert only(Mends, room.match.hints(room.match.seat)) == [
        Mends(room.match.actions(room.match.seat).index(a.Use("healing_honk", FRIEND)), 1)
    ]
    assert room.play(a.Use("healing_honk", FRIEND)) == [e.Healed(FRIEND, 1)]


def test_the_party_loses_at_once_when_no_duck_has_fatty():
    room = Position("1 0 m \n . . t", fatty=1).down(FRIEND)
    events = room.end_round(5, 1)
    assert [attack.attacker for attack in only(e.Attack, events)] == [MOUSE]
    assert events[-1] == Ended(())
