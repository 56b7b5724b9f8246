from math import sqrt
from statistics import fmean, pstdev

import pytest
from msgspec.structs import astuple

from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.view import Harm
from tests.games.duckgeon.drawing import BOAR, FRIEND, MANTICORE, MOUSE, TURTLE, WEASEL, Position, only

TRIALS = 2000
BRAWL = """
    w . . . .
    0 t 1 B B
    . . m . .
"""


def test_odds_worked_out_by_hand():
    # Quack 4 against Quack 3 fails when the Resist Roll beats the attack die: 15 of 36 pairs.
    odds = Position("0 w").set(WEASEL, fatty=1).odds("ducksword", WEASEL)
    assert (odds.chance, odds.damage, odds.kill, odds.friendly) == pytest.approx((21 / 36,) * 3 + (0,))
    # Against a sleeper's bare Quack 11 the die must come to 8: a 6, then anything but a 1.
    odds = Position("0 w").set(WEASEL, quack=11, asleep=True).odds("ducksword", WEASEL)
    assert odds.chance == pytest.approx(5 / 36)


@pytest.mark.parametrize(
    ("card", "target", "geese"),
    [
        ("ducksword", TURTLE, 0),
        ("ducksword", TURTLE, 3),
        ("featherbow", BOAR, 1),
        ("egg_bazooka", TURTLE, 0),
        ("holy_hand_egg", TURTLE, 0),
        ("whirlywing", WEASEL, 0),
        ("thunderquack", WEASEL, 1),
        ("spectral_beak", TURTLE, 0),
    ],
)
def test_the_offered_odds_agree_with_simulation(card, target, geese):
    room = Position(BRAWL, cards=(card,), geese=geese).set(FRIEND, fatty=5)
    odds = room.odds(card, target)
    samples = []
    for trial in range(TRIALS):
        twin = room.match.copy()
        twin.reseed(f"{card} {trial}")
        attacks = only(e.Attack, twin.play(twin.seat, a.Fight(card, target)))
        lost = {attack.hit: min(attack.damage, room[attack.hit].fatty) for attack in attacks}
        friend = lost.pop(FRIEND, None)
        groups = [odds.targets or [target], lost.keys() - (odds.targets or [target]), lost]
        harms = [harm_to(room, {who: lost.get(who, 0) for who in group}) for group in groups]
        samples.append((friend is not None, friend or 0, *(figure for harm in harms for figure in harm)))
    own = Harm(odds.chance, odds.damage, odds.kill)
    harms = own, odds.others or Harm(0, 0, 0), odds.overall or own
    offered = (odds.friendly, odds.friendly_damage, *(figure for harm in harms for figure in astuple(harm)))
    for number, (figure, column) in enumerate(zip(offered, zip(*samples, strict=True), strict=True)):
        margin = 4 * pstdev(map(float, column)) / sqrt(TRIALS) + 0.002
        assert figure == pytest.approx(fmean(column), abs=margin), number


def harm_to(room, lost):
    return any(lost.values()), sum(lost.values()), any(loss == room[who].fatty for who, loss in lost.items())


def test_a_mouse_in_the_melee_does_not_make_a_manticore_look_easy_to_kill():
    room = Position(
        """
        0 . . 1 M M
        . . m . M M
        """,
        classes="drakagorn",
    )
    odds = room.odds("featherbow", MANTICORE)
    alone = Position("0 . M M\n. . M M", classes="drakagorn").odds("featherbow", MANTICORE)
    assert odds.kill == pytest.approx(alone.kill * 4 / 6) and odds.kill < 0.02
    assert odds.others.kill == pytest.approx(room.odds("featherbow", MOUSE).kill) and odds.others.kill > 0.1
    assert odds.overall.kill == pytest.approx(odds.kill + odds.others.kill)
    assert (alone.others, alone.overall) == (None, None)


def test_a_sweep_names_all_of_its_targets():
    room = Position("m 0 m . m", classes="slaughterduck")
    assert room.odds("whirlywing", f"{MOUSE} 1").targets == (f"{MOUSE} 1", f"{MOUSE} 2")
