import pytest

from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.story import tell
from tests.games.sitting_ducks.drawing import after, give, position, refusal, spaces


@pytest.mark.parametrize(
    ("before", "action", "result"),
    [
        ("B  A*  C  ~  B*  ~", a.DuckAndCover(1, 0), "B/A  C*  ~  B  ~*  D"),
        ("B  A*  C  ~  B*  ~", a.DuckAndCover(1, 2), "B  C/A*  ~  B  ~*  D"),
        ("A  A   C  ~  B   ~", a.DuckAndCover(1, 0), "A/A  C  ~  B  ~  D"),
        ("b  A   C  ~  B   ~", a.DuckAndCover(1, 0), "b/A  C  ~  B  ~  D"),
    ],
)
def test_duck_and_cover_hides_behind_any_lone_neighbour(before, action, result):
    table = position(before, hand="duck_and_cover")
    assert after(table, action) == result
    pair = next(number for number, space in enumerate(result.split(), 1) if "/" in space)
    assert tell(table.events()[1], table.rules.view()).endswith(f"they share space {pair}.")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("B  C    ~  ~  ~  ~", "Space 1 has no lone duck of yours."),
        ("B  A/C  ~  ~  ~  ~", "Space 1 has no lone duck of yours."),
        ("B  C/A  ~  ~  ~  ~", "Space 1 has no lone duck of yours."),
        ("B  a    ~  ~  ~  ~", "The duck on space 1 is diving."),
        ("~  A    ~  ~  ~  B", "Space 0 has no lone duck to hide behind."),
        ("B/C  A  ~  ~  ~  ~", "Space 0 has no lone duck to hide behind."),
    ],
)
def test_duck_and_cover_needs_your_free_duck_and_a_lone_cover(line, why):
    table = position(line, hand="duck_and_cover")
    assert table.actions(table.seat) == (a.Discard("duck_and_cover"),)
    assert refusal(table, a.DuckAndCover(1, 0)) == why


def test_bottoms_up_dives_any_duck_that_is_not_diving():
    table = position("A  b  ~  C/A  B*  ~", hand="bottoms_up")
    assert spaces(table) == [0, 3, 4]
    assert after(table, a.BottomsUp(3)) == "A  b  ~  c/A  B*  ~"


def test_a_dive_travels_with_its_duck_until_its_players_next_turn():
    table = position("A  ~  ~  C  B  ~", hand="bottoms_up", deck="C A", seats=3)
    assert after(table, a.BottomsUp(4)) == "A  ~  ~  C  b  ~"
    assert after(table, a.LineForward()) == "~  ~  C  b  ~  C"
    assert "bottoms_up" not in table.rules.discards
    assert after(table, a.LineForward()) == "~  C  B  ~  C  A"
    assert table.rules.discards.count("bottoms_up") == 1


def test_each_dive_ends_on_the_turn_of_its_own_player():
    table = position("C  C  ~  A  B  ~", hand="bottoms_up", deck="A", seats=3)
    table.play(table.seat, a.BottomsUp(1))
    give(table, "bottoms_up")
    assert after(table, a.BottomsUp(0)) == "c  c  ~  A  B  ~"
    give(table, "take_aim")
    assert after(table, a.TakeAim(5)) == "c  C  ~  A  B  ~*"


def test_a_dive_ends_when_its_duck_leaves_the_line():
    table = position("a  B  ~  ~  ~  ~", hand="line_forward", deck="")
    assert after(table, a.LineForward()) == "B  ~  ~  ~  ~  A"
    assert table.rules.discards == ["line_forward", "bottoms_up"]
