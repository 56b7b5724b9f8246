"""The hints that come with a prompt: odds, healing, where a move leads, and why the rest is not on offer."""

from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon.view import Hint, Mends, Unavailable, Vantage

from .combat import blow_of, mends
from .grid import Spaces, cover
from .legality import why_not_offered
from .odds import Forecast
from .position import Position
from .reach import zone

_EXPLAINED = [
    (kind, str(kind.__struct_config__.tag)) for kind in (a.Fight, a.RollMove, a.Goose, a.FirstAid, a.Loot)
]


def move_hints(position: Position, actions: tuple[a.Action, ...]) -> tuple[Hint, ...]:
    stops = [cover(move.to) for move in actions if type(move) is a.Move]
    numbered, reached = list(enumerate(stops)), sum(stops)

    def ending_in(spaces: Spaces) -> tuple[int, ...]:
        return tuple([number for number, stop in numbered if stop & spaces]) if spaces & reached else ()

    return tuple(
        [
            Vantage(
                id, ending_in(zone(position, id, contact=True)), ending_in(zone(position, id, contact=False))
            )
            for id, beastie in position.beasties.items()
            if beastie.fatty
        ]
    )


def fight_hints(position: Position, actions: tuple[a.Action, ...]) -> tuple[Hint, ...]:
    duck = position.duck
    kit = position.kit(duck)
    found: list[Hint] = []
    idle = kit.playable.copy()
    for number, action in enumerate(actions):
        if type(action) is a.Fight:
            if (card := idle.pop(action.card, None)) and card.strike:
                forecast = Forecast(position, blow_of(position, duck, card.strike, card.title))
            found.append(forecast.odds(number, position.beasties[action.target]))
        elif type(action) is a.Use:
            idle.pop(action.card, None)
            if heal := kit.ready[action.card].heal:
                found.append(Mends(number, mends(position.ducks[action.target], heal)))
        elif type(action) is a.FirstAid:
            found.append(Mends(number, 1))
    found += map(kit.unusable.__getitem__, idle)
    offered = set(map(type, actions))
    for kind, name in _EXPLAINED:
        if kind not in offered:
            found.append(Unavailable(name, why_not_offered(position, kind)))
    return tuple(found)
