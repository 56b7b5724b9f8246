"""One attack, from the dice to the body on the floor. Ducks, Beasties and Snares all attack this way."""

from typing import NamedTuple

from duckhall.engine import Chance, Facts
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.content import Strike
from duckhall.protocol.duckgeon.view import Beastie, Duck

from .dungeon import Dungeon, Figure
from .reach import exposed, victims

TURNS_TO_LIVE = 3


class Blow(NamedTuple):
    """An attack, before it has a target or dice."""

    attacker: str
    using: str
    strike: Strike
    stat: int
    modifier: int
    dice: int = 1


class Guard(NamedTuple):
    """What a victim meets an attack with, before the Resist Roll."""

    stat: int
    modifier: int
    rolls: bool


def explode(chance: Chance) -> tuple[int, ...]:
    faces = [chance.die()]
    while faces[-1] == 6:
        faces.append(chance.die())
    return tuple(faces)


def blow_of(dungeon: Dungeon, attacker: Figure, strike: Strike, using: str) -> Blow:
    stat = attacker.peanut_brain if strike.kind == "zappy" else attacker.quack
    if isinstance(attacker, Beastie):
        return Blow(attacker.id, using, strike, stat, strike.bonus)
    modifier = strike.bonus + sum([card.attack for card in dungeon.cards(attacker)])
    return Blow(attacker.id, using, strike, stat, modifier, 1 + attacker.geese)


def guard_of(dungeon: Dungeon, victim: Figure, strike: Strike) -> Guard:
    if not victim.fatty:
        return Guard(victim.peanut_brain if strike.kind == "zappy" else 0, 0, rolls=False)
    stat = getattr(victim, strike.resisted_by)
    if strike.no_roll or victim.asleep:
        return Guard(stat, 0, rolls=False)
    modifier = sum([card.resist for card in dungeon.cards(victim)]) if isinstance(victim, Duck) else 0
    return Guard(stat, modifier, rolls=True)


def attack(dungeon: Dungeon, blow: Blow, target: Figure, chance: Chance) -> Facts:
    attacker, using, strike, stat, modifier, count = blow
    spaces = [
        one for one in exposed(dungeon, attacker, strike, target) for _ in range(one.width * one.height)
    ]
    hit = target if spaces[-1] is target else spaces[chance.below(len(spaces))]
    dice = tuple([explode(chance) for _ in range(count)])
    total = sum(map(sum, dice)) + stat + modifier
    for victim in victims(dungeon, attacker, strike, hit):
        guard = guard_of(dungeon, victim, strike)
        die = chance.die() if guard.rolls else None
        resisted = guard.stat + (die or 0) + guard.modifier
        damage = max(0, total - resisted - victim.armour)
        yield e.Attack(
            kind=strike.kind,
            attacker=attacker,
            target=target.id if victim is hit else victim.id,
            hit=victim.id,
            dice=dice,
            stat=stat,
            modifier=modifier,
            total=total,
            resist=e.Resist(strike.resisted_by, guard.stat, die, guard.modifier, resisted),
            reduction=victim.armour,
            damage=damage,
            using=using,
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
