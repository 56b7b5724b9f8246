"""Who can get at whom: by walking, by base contact, by sight, and by a stray shot."""

from itertools import islice

from duckhall.protocol.duckgeon.content import Strike
from duckhall.protocol.duckgeon.view import At, Beastie

from .grid import MAX_HEIGHT, MAX_WIDTH, ROW, Spaces, cover, retrace, ripples, within
from .position import Figure, Position


def zone(position: Position, who: str, contact: bool) -> Spaces:
    """The spaces in base contact with a figure, or else those in its sight. Both are mutual."""
    return (position.grid.around if contact else position.grid.sight)(position.bodies[who])


def living_ducks(position: Position) -> list[Figure]:
    """Those whom a Beastie or a Snare can attack."""
    return [duck for duck in position.ducks.values() if not duck.dead]


def targets(position: Position, who: str, strike: Strike) -> list[Figure]:
    """The enemies that a strike can be aimed at. A Snare reaches the whole Room."""
    bodies, grid = position.bodies, position.grid
    spaces = (
        (grid.around if strike.needs_contact else grid.sight)(bodies[who]) if who in bodies else grid.floor
    )
    if who not in position.ducks:
        return [duck for id, duck in position.ducks.items() if bodies[id] & spaces]
    if not spaces & position.beastie_spaces:
        return []
    return [beastie for id, beastie in position.beasties.items() if bodies[id] & spaces and beastie.fatty]


def melee(position: Position, target: Figure) -> list[Figure]:
    """The target, and everyone joined to it by a chain of base contact between standing enemies."""
    fighters, bodies, around = [target], position.bodies, position.grid.around
    if bodies[target.id] & position.standing:
        free = position.standing ^ bodies[target.id]
        for fighter in fighters:
            beastie = type(fighter) is Beastie
            joining = around(bodies[fighter.id]) & free
            if joining & (position.duck_spaces if beastie else position.beastie_spaces):
                for id, enemy in (position.ducks if beastie else position.beasties).items():
                    if bodies[id] & joining:
                        fighters.append(enemy)
                        free ^= bodies[id]
    return fighters


def exposed(position: Position, who: str, strike: Strike, target: Figure) -> list[Figure]:
    """Those whom an attack on this target may hit instead, with the target. The attacker is never one."""
    if strike.kind != "shooty" or strike.area == "all":
        return [target]
    return [fighter for fighter in melee(position, target) if fighter.id != who]


def victims(position: Position, who: str, strike: Strike, hit: Figure) -> list[Figure]:
    """Whoever is hit, then all who must resist the same dice."""
    if strike.area == "one":
        return [hit]
    if strike.area == "all":
        return [hit, *[other for other in targets(position, who, strike) if other.id != hit.id]]
    bodies, found = position.bodies, [hit]
    around = zone(position, hit.id, contact=True) & ~bodies.get(who, 0)
    if around & position.duck_spaces:
        found += [duck for id, duck in position.ducks.items() if bodies[id] & around]
    if around & position.beastie_spaces:
        found += [
            beastie for id, beastie in position.beasties.items() if bodies[id] & around and beastie.fatty
        ]
    return found


def boxed_in(position: Position, duck: Figure) -> bool:
    """Whether a duck has nowhere to go. A DuckMover explodes, so it can pass any number of friends."""
    here = position.bodies[duck.id]
    beside = (here << 1 | here >> 1 | here << ROW | here >> ROW) & position.grid.floor
    taken = position.duck_spaces | position.beastie_spaces
    return beside & taken == beside and Walk(position, duck).stops == here


class Walk:
    """Where a figure can go in so many steps, as places for its top left. It stops early at a `goal`."""

    def __init__(
        self, position: Position, walker: Figure, steps: int = MAX_WIDTH * MAX_HEIGHT, goal: Spaces = 0
    ) -> None:
        assert walker.at
        barred = position.standing & (
            position.duck_spaces if type(walker) is Beastie else position.beastie_spaces
        )
        taken = (position.duck_spaces | position.beastie_spaces) ^ position.bodies[walker.id]
        self.open = within(position.grid.floor & ~barred, walker.width, walker.height)
        free = within(~taken, walker.width, walker.height)
        goal &= free
        self._rings: list[Spaces] = []
        for ring in islice(ripples(cover(walker.at), self.open), steps + 1):
            self._rings.append(ring)
            if ring & goal:
                break
        self.stops = sum(self._rings) & free

    def path(self, goal: Spaces) -> tuple[At, ...]:
        """To the nearest stop in the goal."""
        return retrace(self._rings, goal & self.stops, self.open)
