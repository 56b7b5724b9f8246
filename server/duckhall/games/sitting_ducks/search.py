"""Search in Sitting Ducks: once round the table, and its own next card."""

from duckhall.games.lookahead import Search
from duckhall.games.world import World
from duckhall.protocol import Action, Turn, View
from duckhall.protocol.sitting_ducks.actions import DisorderlyConduct
from duckhall.protocol.sitting_ducks.view import SittingDucksView

from .greedy import best_order, greedy, shot_worth


def _candidates(turn: Turn) -> dict[Action, float]:
    view = turn.view
    assert isinstance(view, SittingDucksView)
    favourite = {greedy(turn): 0.02}
    if not view.ducks[turn.you.seat]:
        return favourite
    order = best_order([shot_worth(space, turn.you.seat) for space in view.line], view.targets)
    return {order if isinstance(one, DisorderlyConduct) else one: 0.0 for one in turn.actions} | favourite


def _far_enough(turn: Turn, world: World, moves: int) -> bool:
    assert isinstance(turn.view, SittingDucksView)
    return moves > len(turn.view.ducks)


def _chance_to_win(turn: Turn, view: View) -> float:
    """The weights are rounded from a fit to games between greedy bots."""
    assert isinstance(view, SittingDucksView)
    ducks: list[float] = list(view.ducks)
    for place, space in enumerate(view.line):
        if space.duck is not None and space.diving is None:
            ducks[space.duck] -= 0.1 * min(place, 2) + 0.35 * (place in view.targets)
    strengths: list[float] = [alive**1.2 for alive in ducks]
    return strengths[turn.you.seat] / sum(strengths) if any(strengths) else 0.5


search = Search(_candidates, greedy, _far_enough, _chance_to_win, budget=900)
