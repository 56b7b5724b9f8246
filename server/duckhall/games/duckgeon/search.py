"""Search in Duckgeon: how best to spend the dice of one turn."""

from duckhall.games.lookahead import Search
from duckhall.games.world import World
from duckhall.protocol import Action, Turn, View
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.view import DUCKTHULHU, Beastie, Duck, DuckgeonView, Mends, Odds

from .greedy import greedy

# Worth is counted in points of damage, rounded from a fit to the games of greedy parties.
CARD = 10.0
ROUND = 12.0
GOOSE = 2.5
HEAD_START = 3.0
ENDING = 100.0


def _candidates(turn: Turn) -> dict[Action, float]:
    """Greedy's choice, and the likeliest action of each other sort."""
    view = turn.view
    assert isinstance(view, DuckgeonView)
    favourite = {greedy(turn): HEAD_START}
    if view.phase != "fight":
        return favourite
    harms = {hint.action: hint.overall or hint for hint in turn.hints if isinstance(hint, Odds)}
    promise = {number: harm.damage + 3 * harm.kill for number, harm in harms.items()}
    promise |= {hint.action: hint.fatty for hint in turn.hints if isinstance(hint, Mends)}
    sorts: dict[object, Action] = {}
    for number, action in sorted(enumerate(turn.actions), key=lambda entry: promise.get(entry[0], 0)):
        match action:
            case a.Fight(card) if promise.get(number, 0) >= 1:
                sorts[a.Fight, _single_use(card)] = action
            case a.Goose(target) if target == view.ducks[view.turn].id:
                sorts[a.Goose] = action
            case a.Loot() | a.FirstAid():
                sorts[type(action)] = action
            case a.Use(card) if _last_room(view) or not _single_use(card):
                sorts[a.Use] = action
            case a.EndTurn() if not view.beasties:
                sorts[a.EndTurn] = action
    return dict.fromkeys(sorts.values(), 0.0) | favourite


def _far_enough(turn: Turn, world: World, moves: int) -> bool:
    start, view = turn.view, world.view
    assert isinstance(start, DuckgeonView) and isinstance(view, DuckgeonView)
    return view.phase == "loot" or (view.turn, view.booster.at) != (start.turn, start.booster.at)


def _worth(turn: Turn, view: View) -> float:
    start = turn.view
    assert isinstance(start, DuckgeonView) and isinstance(view, DuckgeonView)
    last = _last_room(start)
    cards = sum(len(duck.cards) for duck in view.ducks if not duck.dead)
    loot = view.picks if view.phase == "loot" else min(view.loot * 4.2 / view.price, 2 * len(view.ducks))
    worth = sum(_duck_worth(duck) for duck in view.ducks) + (cards + loot * (not last)) * (
        2 if last else CARD
    )
    if view.phase in ("won", "lost"):
        return worth + (ENDING / 4 if view.phase == "won" else -ENDING)
    if view.room != start.room or view.phase == "loot":
        return worth
    return worth - sum(map(_menace, view.beasties)) - (0 if last else ROUND / 2)


def _duck_worth(duck: Duck) -> float:
    return -40 if duck.dead else 0.8 * duck.fatty + GOOSE * duck.geese - 12 * bool(duck.down)


def _menace(beastie: Beastie) -> float:
    fatty = beastie.fatty + (beastie.lives - 1) * beastie.max_fatty
    return fatty if beastie.id == DUCKTHULHU else 0.8 * fatty + 2.5 * beastie.standing


def _single_use(card: str) -> bool:
    return card in COMPENDIUM.funkards and COMPENDIUM.funkards[card].uses == "once"


def _last_room(view: DuckgeonView) -> bool:
    return view.room is not None and view.room.number == view.rooms


search = Search(_candidates, greedy, _far_enough, _worth, budget=160)
