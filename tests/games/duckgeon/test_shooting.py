from fractions import Fraction
from itertools import product
from random import Random

import pytest

from duckhall.games.duckgeon.grid import MAX_HEIGHT, MAX_WIDTH, Grid, cover, each
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.view import Vantage
from tests.games.duckgeon.drawing import BOAR, BOWDUCK, FRIEND, ME, MOUSE, THIRD, TURTLE, Position, only

ARCHER = "drakagorn duckidin duckidin"


def hits(position, target, spaces):
    """Who is hit on each face of a die with so many faces."""
    return [position().fight("featherbow", target, face, 1, 6).hit for face in range(1, spaces + 1)]


def test_shooting_needs_a_weapon_and_has_no_greatest_range():
    drawing = "0" + " ." * (MAX_WIDTH - 2) + " m"
    assert Position(drawing, ARCHER).targets("featherbow") == [MOUSE]
    assert Position(drawing, "duckidin").offers(a.Fight) == []


@pytest.mark.parametrize(
    ("between", "seen"), [("#", False), ("|", False), ("=", True), ("1", True), ("t", True)]
)
def test_walls_and_tall_objects_block_sight_and_nothing_else_does(between, seen):
    assert (MOUSE in Position(f"0 . {between} . m", ARCHER).targets("featherbow")) == seen


def test_sight_grazes_one_corner_but_does_not_pass_between_two():
    room = Position("0 | . . \n . . . . \n . . . # \n m . # .")
    room.looks_like(
        """
        0 | . .
        * * . .
        * * * #
        m * # .
        """,
        each(room.state.grid.sight(cover((0, 0)))),
    )


def test_a_large_beastie_is_seen_if_any_of_its_spaces_is():
    assert Position(". | B \n 0 . B", ARCHER).targets("featherbow") == [BOAR]
    assert Position(". | B \n 0 | B", ARCHER).why_not("featherbow") == "No Beastie is in sight."


def blocked(rows, one, other):
    """Sight by brute force: points along the line, at every place where it can cross a side or a corner."""

    def opaque(x, y):
        return rows[y][x] in "#|"

    parts = 4 * max(1, abs(other[0] - one[0])) * max(1, abs(other[1] - one[1]))
    for part in range(parts):
        x, y = (
            Fraction(1, 2) + start + Fraction(part * (end - start), parts)
            for start, end in zip(one, other, strict=True)
        )
        if x.denominator == y.denominator == 1:
            x, y, falling = int(x), int(y), (other[0] - one[0]) * (other[1] - one[1]) > 0
            if opaque(x - (not falling), y - 1) and opaque(x - falling, y):
                return True
        elif x.denominator > 1 < y.denominator and opaque(int(x), int(y)):
            return True
    return False


@pytest.mark.parametrize("seed", range(8))
def test_sight_is_mutual_and_is_a_straight_line(seed):
    random = Random(seed)
    width, height = (
        (random.randint(3, MAX_WIDTH), random.randint(3, MAX_HEIGHT)) if seed else (MAX_WIDTH, MAX_HEIGHT)
    )
    rows = tuple("".join(random.choices(".#|=", (12, 1, 1, 1), k=width)) for _ in range(height))
    grid = Grid(rows)
    seen = {at: set(each(grid.sight(cover(at)))) for at in each(grid.floor)}
    pairs = list(product(seen, repeat=2))
    assert all((other in seen[one]) == (one in seen[other]) for one, other in pairs)
    for one, other in random.choices(pairs, k=150):
        assert (other in seen[one]) != blocked(rows, one, other)


def test_example_two_mice_and_a_duck_are_hit_a_third_each():
    def room():
        return Position("0 . . m 1 m", ARCHER)

    assert sorted(hits(room, f"{MOUSE} 1", 3)) == [f"{MOUSE} 1", f"{MOUSE} 2", FRIEND]
    assert room().odds("featherbow", f"{MOUSE} 1").friendly == 1 / 3


def test_example_a_two_space_beastie_and_a_duck_are_hit_two_thirds_to_one():
    def room():
        return Position("0 . . B B 1", ARCHER)

    assert hits(room, BOAR, 3) == [BOAR, BOAR, FRIEND]
    assert room().odds("featherbow", BOAR).friendly == 1 / 3


def test_a_stray_shot_resolves_in_full_against_whoever_it_hits():
    room = Position("0 . . t 1", "drakagorn ducknight").set(FRIEND, fatty=3)
    attack = room.fight("featherbow", TURTLE, 2, 3, 2)
    assert (attack.target, attack.hit, attack.resist.total, attack.damage) == (TURTLE, FRIEND, 5, 2)
    assert (room[FRIEND].fatty, room[TURTLE].fatty) == (1, room[TURTLE].max_fatty)


def test_a_zappy_strays_only_if_it_acts_as_shooty():
    room = Position("0 . . t 1", "duckwiz")
    assert (room.odds("flaming_feathers", TURTLE).friendly, room.odds("brain_zap", TURTLE).friendly) == (
        0.5,
        0,
    )


def test_the_melee_is_a_chain_of_standing_enemies():
    assert hits(lambda: Position("0 . t 1 m 2", ARCHER), TURTLE, 4) == [TURTLE, FRIEND, MOUSE, THIRD]
    assert Position("0 . t m 1", ARCHER).odds("featherbow", TURTLE).friendly == 0
    assert Position("0 . t 1 m 2", ARCHER).down(FRIEND).odds("featherbow", TURTLE).friendly == 0


def test_the_shooter_links_the_chain_and_is_never_hit():
    assert hits(lambda: Position("t 0 m 1", ARCHER), TURTLE, 3) == [TURTLE, MOUSE, FRIEND]


def test_a_beasties_shot_strays_too():
    room = Position("a . . 0 t").set(TURTLE, fatty=30)
    attack = only(e.Attack, room.end_round(2, 1, 1, 1, 6))[0]
    assert (attack.attacker, attack.target, attack.hit) == (BOWDUCK, ME, TURTLE)


def test_hints_say_which_moves_give_contact_and_sight():
    room = Position("0 | m \n . . .")
    room.play(a.RollMove(), 2)
    assert room.match.actions(room.match.seat) == tuple(map(a.Move, [(0, 0), (0, 1), (1, 1), (2, 1)]))
    assert room.match.hints(room.match.seat) == (Vantage(MOUSE, contact=(2, 3), sight=(2, 3)),)
