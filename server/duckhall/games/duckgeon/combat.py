"""One attack, with its dice and its effects. Ducks, Beasties and Snares all attack this way."""

from msgspec import Struct

from duckhall.engine import Chance, Facts
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.content import ATTACKS_WITH, Strike
from duckhall.protocol.duckgeon.view import Beastie, Duck

from .dungeon import Dungeon
from .position import Figure, Position
from .reach import exposed, victims

TURNS_TO_LIVE = 3


class Blow(Struct, frozen=True, gc=False):
    """An attack, before it has a target or dice."""

    attacker: str
    using: str
    strike: Strike
    stat: int
    modifier: int
    dice: int = 1


def mends(duck: Duck, heal: int) -> int:
    """How much Fatty some healing gives back."""
    return min(heal, duck.max_fatty - duck.fatty)


def explode(chance: Chance) -> tuple[int, ...]:
    faces = [chance.die()]
    while faces[-1] == 6:
        faces.append(chance.die())
    return tuple(faces)


def blow_of(position: Position, attacker: Figure, strike: Strike, using: str) -> Blow:
    stat = getattr(attacker, ATTACKS_WITH[strike.kind])
    if isinstance(attacker, Beastie):
        return Blow(attacker.id, using, strike, stat, strike.bonus)
    modifier = strike.bonus + position.kit(attacker).attack
    return Blow(attacker.id, using, strike, stat, modifier, 1 + attacker.geese)


def guard_of(position: Position, victim: Figure, strike: Strike) -> tuple[int, int, bool]:
    """The stat and the modifier with which a victim resists, and whether it gets a Resist Roll."""
    if not victim.fatty:
        return victim.peanut_brain if strike.kind == "zappy" else 0, 0, False
    stat = getattr(victim, strike.resisted_by)
    if strike.no_roll or victim.asleep:
        return stat, 0, False
    return stat, position.kit(victim).resist if type(victim) is Duck else 0, True


def attack(dungeon: Dungeon, blow: Blow, target: Figure, chance: Chance) -> Facts:
    attacker, strike, hit = blow.attacker, blow.strike, target
    fighters = exposed(dungeon, attacker, strike, target)
    if len(fighters) > 1:
        spaces = [one for one in fighters for _ in range(one.width * one.height)]
        hit = spaces[chance.below(len(spaces))]
    dice = tuple([explode(chance) for _ in range(blow.dice)])
    total = sum(map(sum, dice)) + blow.stat + blow.modifier
    for victim in victims(dungeon, attacker, strike, hit):
        stat, modifier, rolls = guard_of(dungeon, victim, strike)
        die = chance.die() if rolls else None
        resisted = stat + (die or 0) + modifier
        damage = max(0, total - resisted - victim.armour)
        yield e.Attack(
            kind=strike.kind,
            attacker=attacker,
            target=target.id if victim is hit else victim.id,
            hit=victim.id,
            dice=dice,
            stat=blow.stat,
            modifier=blow.modifier,
            total=total,
            resist=e.Resist(strike.resisted_by, stat, die, modifier, resisted),
            reduction=victim.armour,
            damage=damage,
            using=blow.using,
            also=victim is not hit,
        )
        if damage:
            yield from _suffer(dungeon, victim, damage, blow)


def bleed(duck: Duck) -> Facts:
    yield e.Bled(duck.id, duck.down - 1) if duck.down > 1 else e.Died(duck.id)


def _suffer(dungeon: Dungeon, victim: Figure, damage: int, blow: Blow) -> Facts:
    """`victim` is as it was before the hit."""
    if damage < victim.fatty:
        if blow.strike.sleep != victim.asleep:
            yield e.Slept(victim.id) if blow.strike.sleep else e.Woke(victim.id)
    elif isinstance(victim, Duck):
        yield from bleed(victim) if victim.down else [e.Downed(victim.id, TURNS_TO_LIVE)]
    else:
        yield e.Slain(
            victim.id, blow.attacker, victim.lives > 1 or dungeon.breeds[victim.id].type == "undead"
        )
        if victim.lives > 1:
            yield e.Rose(victim.id, victim.max_fatty, victim.lives - 1)
