"""The exact odds of an attack, worked out and never sampled."""

from functools import cache, lru_cache
from math import prod

from duckhall.protocol.duckgeon.view import Beastie, Duck, Harm, Odds

from .combat import Blow, guard_of
from .position import Figure, Position
from .reach import exposed, victims

type _Defence = tuple[int, bool, int]
"""What the dice must beat to damage a victim, whether a Resist Roll is added to that, and its Fatty."""
type _Landing = tuple[float, dict[str, _Defence], Harm]
"""The chance that a blow lands on someone, the Beasties that it then hits, and the harm to them."""
type _Spread = tuple[list[_Landing], Harm, float, float]
"""Each landing that hits a Beastie, and over all landings: the harm, `friendly` and `friendly_damage`."""


class Forecast:
    """The odds of one blow at each target. Targets in one melee share the work."""

    __slots__ = ("_blow", "_position", "_spreads")

    def __init__(self, position: Position, blow: Blow) -> None:
        self._position = position
        self._blow = blow
        self._spreads: dict[str, _Spread] = {}

    def odds(self, action: int, target: Beastie) -> Odds:
        blow, spread = self._blow, self._spreads.get(target.id)
        if spread is None:
            fighters = exposed(self._position, blow.attacker, blow.strike, target)
            if len(fighters) == 1:
                hit = victims(self._position, blow.attacker, blow.strike, target)
                if len(hit) == 1 or blow.strike.area == "all":
                    harm = _harm(blow.dice, *map(self._defence, hit))
                    swept = tuple([one.id for one in hit]) if len(hit) > 1 else ()
                    return Odds(action, harm.chance, 0.0, harm.damage, harm.kill, 0.0, None, None, swept)
            spread = self._spread(fighters)
            for fighter in fighters:
                self._spreads[fighter.id] = spread
        landings, overall, friendly, friendly_damage = spread
        own, others = [], []
        for share, foes, harm in landings:
            if target.id not in foes:
                others.append((share, harm))
            elif len(foes) == 1:
                own.append((share, harm))
            else:
                rest = foes.copy()
                own.append((share, _harm(blow.dice, rest.pop(target.id))))
                others.append((share, _harm(blow.dice, *rest.values())))
        harm, apart = (_mean(own), (_mean(others), overall)) if others else (overall, ())
        return Odds(action, harm.chance, friendly, harm.damage, harm.kill, friendly_damage, *apart)

    def _spread(self, fighters: list[Figure]) -> _Spread:
        """What comes of a blow that lands on one of these, in proportion to the spaces that each covers."""
        blow, landings = self._blow, []
        spaces = sum([one.width * one.height for one in fighters])
        friendly, friendly_damage = 0, 0.0
        for hit in fighters:
            size, foes, friends = hit.width * hit.height, {}, False
            for victim in victims(self._position, blow.attacker, blow.strike, hit):
                if type(victim) is Duck:
                    friends = True
                    friendly_damage += size * _harm(blow.dice, self._defence(victim)).damage
                else:
                    foes[victim.id] = self._defence(victim)
            friendly += size * friends
            if foes:
                landings.append((size / spaces, foes, _harm(blow.dice, *foes.values())))
        overall = _mean([(share, harm) for share, _, harm in landings])
        return landings, overall, friendly / spaces, friendly_damage / spaces

    def _defence(self, victim: Figure) -> _Defence:
        blow = self._blow
        stat, modifier, rolls = guard_of(self._position, victim, blow.strike)
        return stat + modifier + victim.armour - blow.stat - blow.modifier, rolls, victim.fatty


def _mean(outcomes: list[tuple[float, Harm]]) -> Harm:
    """The harm of outcomes that exclude each other, each with its chance."""
    chance = damage = kill = 0.0
    for share, harm in outcomes:
        chance += share * harm.chance
        damage += share * harm.damage
        kill += share * harm.kill
    return Harm(min(chance, 1.0), damage, min(kill, 1.0))


@lru_cache(maxsize=8192)
def _harm(dice: int, *defences: _Defence) -> Harm:
    """What one roll of so many dice does to these victims."""
    return Harm(
        _any(dice, [(bar + 1, rolls) for bar, rolls, _ in defences]),
        sum([_expected(dice, *defence) for defence in defences], 0.0),
        _any(dice, [(bar + fatty, rolls) for bar, rolls, fatty in defences]),
    )


@cache
def _at_least(dice: int, total: int) -> float:
    """The chance that so many exploding dice come to this total or more."""
    if total <= dice:
        return 1.0
    if not dice:
        return 0.0
    return (sum([_at_least(dice - 1, total - face) for face in range(1, 6)]) + _at_least(dice, total - 6)) / 6


@lru_cache(maxsize=8192)
def _expected(dice: int, bar: int, rolls: bool, fatty: int) -> float:
    """The Fatty that a victim can expect to lose."""
    faces = range(1, 7) if rolls else range(1)
    points = range(1, fatty + 1)
    return sum([_at_least(dice, bar + face + point) for face in faces for point in points]) / len(faces)


def _any(dice: int, needs: list[tuple[int, bool]]) -> float:
    """The chance that one roll meets any of these needs, each raised by its own Resist Roll if it has one."""
    sure = min([need + 6 * rolls for need, rolls in needs])
    chance = above = _at_least(dice, sure)
    for total in range(sure - 1, sure - 6, -1):
        all_resist = prod([1 - (total - need) / 6 for need, rolls in needs if rolls and total > need])
        exactly, above = (reached := _at_least(dice, total)) - above, reached
        chance += exactly * (1 - all_resist)
    return chance
