import msgspec
import pytest

from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.story import tell
from tests.games.duckgeon.drawing import (
    BOAR,
    DUCKZIE,
    FRIEND,
    MANTICORE,
    ME,
    MOUSE,
    TURTLE,
    WEASEL,
    Position,
    only,
)

BESIDE_THE_MANTICORE = """
    0 M M
    . M M
"""


def test_example_plumpy_chops_a_very_dead_duckzie():
    room = Position("0 z")
    attack, slain = room.play(a.Fight("ducksword", DUCKZIE), 5, 5)
    assert (attack.stat, attack.total, attack.resist.stat, attack.resist.total, attack.damage) == (
        4,
        9,
        2,
        7,
        2,
    )
    assert slain == e.Slain(DUCKZIE, ME, lingers=True)


def test_example_twangy_shoots_a_crazy_raptor_boar():
    room = Position("0 . . B B", "drakagorn")
    attack, slain = room.play(a.Fight("featherbow", BOAR), 6, 2, 5)
    assert msgspec.json.decode(msgspec.json.encode(attack)) == {
        "type": "attack",
        "kind": "shooty",
        "attacker": ME,
        "target": BOAR,
        "hit": BOAR,
        "dice": [[6, 2]],
        "stat": 5,
        "modifier": 0,
        "total": 13,
        "resist": {"against": "fatty", "stat": 4, "die": 5, "modifier": 0, "total": 9},
        "reduction": 0,
        "damage": 4,
        "using": "Featherbow",
    }
    assert slain == e.Slain(BOAR, ME)
    assert tell(attack, room.state.view()) == (
        "{0} shoots at Crazy Raptor Boar with Featherbow: [6!][2]+5 = 13 against Fatty 4+[5] = 9. 4 damage."
    )


def test_example_a_turtle_chops_plumpy_in_fluffy_armour():
    room = Position("0 t", "ducknight", quack=4)
    (attack,) = only(e.Attack, room.end_round(3, 2))
    assert (attack.total, attack.resist.total, attack.reduction, attack.damage) == (9, 6, 1, 2)
    assert room[ME].max_fatty - room[ME].fatty == 2


def test_the_attack_total_is_the_die_the_goose_dice_quack_and_modifiers():
    room = Position(BESIDE_THE_MANTICORE, geese=2, cards=("vorpal_breadknife", "lucky_wishbone"))
    attack = room.fight("vorpal_breadknife", MANTICORE, 1, 2, 3, 6)
    assert (attack.dice, attack.stat, attack.modifier, attack.total) == (((1,), (2,), (3,)), 4, 3, 13)
    assert room[ME].geese == 0


def test_each_attack_costs_one_die_and_a_resist_roll_costs_none():
    room = Position("0 t")
    for left in (3, 2, 1):
        room.fight("ducksword", TURTLE, 1, 6)
        assert room.state.dice == left
    events = room.play(a.Fight("ducksword", TURTLE), 1, 6, 1, 6)
    assert [attack.attacker for attack in only(e.Attack, events)] == [ME, TURTLE]
    assert room.state.dice == 4


def test_attack_dice_and_goose_dice_explode_without_limit():
    attack = Position("0 t", geese=1).fight("ducksword", TURTLE, 6, 6, 6, 1, 6, 5, 1)
    assert (attack.dice, attack.total) == (((6, 6, 6, 1), (6, 5)), 34)


def test_a_beasties_die_explodes_too():
    (attack,) = only(e.Attack, Position("0 m").end_round(*[6] * 14, 1, 1))
    assert attack.dice == ((6,) * 14 + (1,),)


def test_a_resist_roll_does_not_explode():
    assert Position("0 t").fight("ducksword", TURTLE, 1, 6).resist == e.Resist("quack", 4, 6, 0, 10)


@pytest.mark.parametrize(
    ("card", "kind", "stat", "against", "resisting"),
    [
        ("featherbow", "shooty", 4, "fatty", 11),
        ("ducksword", "choppy", 4, "quack", 6),
        ("brain_zap", "zappy", 7, "peanut_brain", 5),
        ("shield_bash", "feat", 4, "quack", 6),
        ("rotten_egg", "item", 4, "peanut_brain", 5),
        ("flaming_feathers", "shooty", 4, "fatty", 11),
    ],
)
def test_each_kind_of_attack_meets_its_own_current_stat(card, kind, stat, against, resisting):
    room = Position(BESIDE_THE_MANTICORE, cards=(card,), peanut_brain=7).set(MANTICORE, fatty=11)
    attack = room.fight(card, MANTICORE, 1, 3)
    assert (attack.kind, attack.stat) == (kind, stat)
    assert attack.resist == e.Resist(against, resisting, 3, 0, resisting + 3)


def test_a_funkard_adds_to_the_resist_total():
    (attack,) = only(e.Attack, Position("0 m", cards=("bin_lid", "bin_lid")).end_round(1, 3))
    assert attack.resist == e.Resist("quack", 4, 3, 2, 9)


@pytest.mark.parametrize(("die", "damage"), [(1, 0), (2, 0), (3, 0), (4, 0), (5, 1)])
def test_armour_comes_off_the_damage_and_never_heals(die, damage):
    room = Position("0 t")
    attack = room.fight("ducksword", TURTLE, die, 2)
    assert (attack.total, attack.resist.total, attack.reduction, attack.damage) == (4 + die, 6, 2, damage)
    assert room[TURTLE].fatty == room[TURTLE].max_fatty - damage


def test_a_funkard_can_deny_the_resist_roll():
    attack = Position(BESIDE_THE_MANTICORE, cards=("spectral_beak",)).fight("spectral_beak", MANTICORE, 3)
    assert (attack.kind, attack.resist, attack.damage) == ("choppy", e.Resist("quack", 6, None, 0, 6), 1)


def test_a_sleeper_gets_no_resist_roll_and_wakes_when_hurt():
    room = Position("0 w", cards=("lullaby", "ducksword"), quack=2)
    assert room.play(a.Fight("lullaby", WEASEL), 2, 1)[1:] == [e.Slept(WEASEL)]
    assert room.fight("ducksword", WEASEL, 1).resist == e.Resist("quack", 3, None, 0, 3)
    assert room[WEASEL].asleep
    assert room.play(a.Fight("ducksword", WEASEL), 2)[1:] == [e.Woke(WEASEL)]


def test_a_sleeper_misses_one_turn():
    room = Position("0 . 1 . . m").set(MOUSE, asleep=True).set(FRIEND, asleep=True)
    events = room.end_round()
    assert events[:3] == [e.Woke(FRIEND), e.BeastiesStirred(), e.Woke(MOUSE)]
    assert room[FRIEND].standing and room[MOUSE].standing


def test_chopping_needs_a_weapon_and_base_contact_on_any_side():
    drawing = """
        m . w .
        . 0 . t
        . z . .
    """
    assert Position(drawing).targets("ducksword") == [MOUSE, WEASEL, DUCKZIE]
    assert Position(drawing, cards=()).offers(a.Fight) == []
    assert Position("0 . m").why_not("ducksword") == "No Beastie is in base contact."


def test_there_is_no_base_contact_between_two_diagonal_obstacles():
    assert Position("0 = \n # m").targets("ducksword") == []
    assert Position("0 = \n . m").targets("ducksword") == [MOUSE]


def test_a_sweep_hits_every_beastie_in_contact_with_one_roll():
    room = Position("w 0 t \n . 1 . \n . m .", "slaughterduck")
    assert room.targets("whirlywing") == [WEASEL]
    first, second = only(e.Attack, room.play(a.Fight("whirlywing", WEASEL), 3, 4, 1))
    assert [(one.hit, one.dice, one.damage, one.also) for one in (first, second)] == [
        (WEASEL, ((3,),), 1, False),
        (TURTLE, ((3,),), 1, True),
    ]


def test_a_splash_hits_friends_but_never_the_shooter():
    room = Position("0 w 1 . \n . t . m", cards=("holy_hand_egg",))
    events = room.play(a.Fight("holy_hand_egg", WEASEL), 1)
    assert [attack.hit for attack in only(e.Attack, events)] == [WEASEL, FRIEND, TURTLE]
    assert room[ME].cards == ()


def test_a_funkard_is_spent_for_the_turn_or_the_room_copy_by_copy():
    room = Position("0 . . . . . . t", cards=("brain_zap", "brain_zap", "lullaby"), peanut_brain=0)
    for card in ("brain_zap", "brain_zap", "lullaby"):
        room.fight(card, TURTLE, 1, 6)
    assert room.why_not("brain_zap") == "It is spent until your next turn."
    room.end_round()
    assert room.targets("brain_zap") == [TURTLE]
    assert room.why_not("lullaby") == "It is spent until the next Room."
