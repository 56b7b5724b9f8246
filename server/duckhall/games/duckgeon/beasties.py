"""The Beasties and the Snares, which the server plays."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from duckhall.engine import Chance, Facts
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.content import Breed
from duckhall.protocol.duckgeon.view import DUCKTHULHU, Beastie, Duck

from .combat import Blow, attack, blow_of
from .dungeon import Dungeon
from .grid import overlapping, ripples
from .position import Figure
from .quest import BOSS, Plan, Strength
from .reach import Walk, living_ducks, targets, zone

RISES_ON = 5


def spawn_beasties(dungeon: Dungeon, plan: Plan) -> Iterator[Beastie]:
    """The Beasties that a Room holds for a party of this size."""
    quest, seats = dungeon.quest, len(dungeon.ducks)
    spawns = [spawn for spawn in plan.spawns if spawn.ducks <= seats]
    totals, numbers = Counter(spawn.breed for spawn in spawns), Counter[str]()
    for spawn in spawns:
        breed = quest.breeds[spawn.breed]
        numbers[spawn.breed] += 1
        boss = spawn.breed == BOSS
        strength = quest.duckthulhu[seats - 1] if boss else Strength(breed.quack, breed.fatty, lives=1)
        yield Beastie(
            id=breed.title if totals[spawn.breed] == 1 else f"{breed.title} {numbers[spawn.breed]}",
            breed=spawn.breed,
            look=breed.look,
            at=spawn.at,
            quack=strength.quack + boss * dungeon.booster.boost,
            fatty=strength.fatty,
            max_fatty=strength.fatty,
            peanut_brain=breed.peanut_brain,
            width=spawn.width,
            height=spawn.height,
            armour=breed.armour,
            lives=strength.lives,
        )


def won(dungeon: Dungeon) -> bool:
    return dungeon.in_lair and DUCKTHULHU not in dungeon.beasties


def decided(dungeon: Dungeon) -> bool:
    """Whether the game is won or lost."""
    booster = dungeon.booster
    if booster.at >= booster.end or won(dungeon):
        return True
    return not (dungeon.standing & dungeon.duck_spaces or any(duck.fatty for duck in dungeon.ducks.values()))


def spring_snares(dungeon: Dungeon, chance: Chance) -> Facts:
    assert dungeon.room
    for snare, trap in zip(dungeon.room.snares, dungeon.traps, strict=True):
        if dungeon.round in snare.rounds and not decided(dungeon):
            yield e.Sprung(trap.title)
            ducks = _upright(living_ducks(dungeon))
            target = _any_of(_favourites(ducks, trap.prefers)[:1] or ducks, chance)
            blow = Blow(trap.title, "", trap.strike, trap.quack, trap.strike.bonus)
            yield from attack(dungeon, blow, target, chance)


def beasties_act(dungeon: Dungeon, chance: Chance) -> Facts:
    yield e.BeastiesStirred()
    for before in list(dungeon.beasties.values()):
        beastie = dungeon.beasties.get(before.id)
        if decided(dungeon):
            return
        if not before.fatty:
            die = chance.die()
            yield e.Rose(before.id, 1, die=die) if die >= RISES_ON else e.Crumbled(before.id, die)
        elif beastie and beastie.asleep:
            yield e.Woke(beastie.id)
        elif beastie and beastie.fatty:
            yield from _hunt(dungeon, beastie, dungeon.breeds[beastie.id], chance)


def _hunt(dungeon: Dungeon, beastie: Beastie, breed: Breed, chance: Chance) -> Facts:
    ducks = _upright(living_ducks(dungeon))
    in_reach = [duck for duck in targets(dungeon, beastie.id, breed.attaccs[0]) if duck in ducks]
    quarry = _choose(beastie, breed, ducks, in_reach or ducks, chance)
    if quarry not in in_reach:
        yield from _approach(dungeon, beastie, breed, quarry)
    beastie = dungeon.beasties[beastie.id]
    for strike in breed.attaccs:
        if not decided(dungeon) and (ducks := _upright(targets(dungeon, beastie.id, strike))):
            still = [duck for duck in ducks if duck.id == quarry.id and strike is breed.attaccs[0]]
            target = _choose(beastie, breed, ducks, still or ducks, chance)
            yield from attack(dungeon, blow_of(dungeon, beastie, strike, strike.title), target, chance)


def _approach(dungeon: Dungeon, beastie: Beastie, breed: Breed, quarry: Figure) -> Facts:
    """Go just far enough to attack, or else as near as can be: round the ducks if there is a way round."""
    size = beastie.width, beastie.height
    in_reach = overlapping(zone(dungeon, quarry.id, breed.attaccs[0].needs_contact), *size)
    walk = Walk(dungeon, beastie, breed.speed, in_reach)
    goals = chain(
        [in_reach],
        ripples(overlapping(zone(dungeon, quarry.id, contact=True), *size) & walk.open, walk.open),
        (overlapping(ring, *size) for ring in ripples(dungeon.bodies[quarry.id], dungeon.grid.floor)),
    )
    path = walk.path(next((goal for goal in goals if goal & walk.stops), walk.stops))
    if len(path) > 1:
        yield e.Moved(beastie.id, path)


def _upright(ducks: Iterable[Figure]) -> list[Figure]:
    """Those that stand. If none does, those that sleep, and failing them the Down Ducks."""
    ducks = list(ducks)
    return [duck for duck in ducks if duck.standing] or [duck for duck in ducks if duck.fatty] or ducks


def _favourites(ducks: Iterable[Figure], prefers: str) -> list[Figure]:
    return [duck for duck in ducks if isinstance(duck, Duck) and duck.duck_class == prefers]


def _choose(
    beastie: Beastie, breed: Breed, ducks: list[Figure], others: list[Figure], chance: Chance
) -> Figure:
    """The nearest of `ducks` that is of its preferred Class, or else one of `others` at random."""
    if favourites := _favourites(ducks, breed.prefers):
        return min(favourites, key=lambda duck: _distance(beastie, duck))
    return _any_of(others, chance)


def _any_of(ducks: list[Figure], chance: Chance) -> Figure:
    return ducks[chance.below(len(ducks))] if len(ducks) > 1 else ducks[0]


def _distance(beastie: Beastie, duck: Figure) -> int:
    assert duck.at
    return min(max(abs(x - duck.at[0]), abs(y - duck.at[1])) for x, y in beastie.spaces)
