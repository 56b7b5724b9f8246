from math import sqrt
from statistics import fmean, pstdev

import pytest

from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.view import Odds
from tests.games.duckgeon.drawing import BOAR, FRIEND, TURTLE, WEASEL, Position, only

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
        killed = any(loss == room[who].fatty for who, loss in lost.items())
        samples.append((any(lost.values()), friend is not None, sum(lost.values()), killed, friend or 0))
    for field, column in zip(Odds.__struct_fields__[1:], zip(*samples, strict=True), strict=True):
        margin = 4 * pstdev(map(float, column)) / sqrt(TRIALS) + 0.002
        assert getattr(odds, field) == pytest.approx(fmean(column), abs=margin), field
