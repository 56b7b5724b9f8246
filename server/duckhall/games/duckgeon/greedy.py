"""A Duckgeon teammate that looks no further than its hints. Worth is counted in points of damage."""

from collections.abc import Callable
from random import random as shared

from duckhall.protocol import Action, Turn
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.content import Funkard, Strike
from duckhall.protocol.duckgeon.view import MAX_GEESE, Duck, DuckgeonView, Mends, Odds, Vantage

from .grid import cover, grid_of, ripples, spaces_of

KILL = 3.0
LOOT = 3.0
REVIVAL = 12.0
GOOSE_DIE = 4.2
"""The mean of a die that explodes."""
KEEPING = {"always": 0.0, "turn": 0.0, "room": 0.3, "once": 3.0}
"""What is lost by using a card up."""

_UNKNOWN = Funkard("A newer server's card", "item")


def greedy(turn: Turn, random: Callable[[], float] = shared) -> Action:
    """Revive and heal, stack goose dice on what is hard to hurt, and keep shots away from friends."""
    view = turn.view
    assert isinstance(view, DuckgeonView)
    actions: tuple[Action, ...] = turn.actions
    match view.phase:
        case "class":
            taken = {a.PickClass(duck.duck_class) for duck in view.ducks}
            fresh = [action for action in actions if action not in taken] or actions
            return fresh[int(random() * len(fresh))]
        case "loot":
            picks = [action for action in turn.actions if isinstance(action, a.PickLoot)]
            return max(picks, key=lambda pick: _loot_worth(view.ducks[view.turn], pick.card))
        case "move":
            return _best_move(turn, view)
    worths = _worths(turn, view)
    return actions[worths.index(max(worths))]


def _card(id: str) -> Funkard:
    return COMPENDIUM.funkards.get(id, _UNKNOWN)


def _strikes(duck: Duck) -> list[Strike]:
    """Its attacks that are ready, and that it will not want to save."""
    cards = [_card(id) for id in duck.cards if duck.cards.count(id) > duck.spent.count(id)]
    return [card.strike for card in cards if card.strike and card.uses in ("always", "turn")]


def _patient(view: DuckgeonView) -> Duck | None:
    """The Down Duck that is worth walking to."""
    me = view.ducks[view.turn]
    near = [duck for duck in view.ducks if duck.down and _gap(me, duck) <= 3 * view.dice + view.steps]
    return min(near, key=lambda duck: (_gap(me, duck), duck.down), default=None)


def _gap(one: Duck, other: Duck) -> int:
    assert one.at and other.at
    return max(abs(one.at[0] - other.at[0]), abs(one.at[1] - other.at[1]))


def _worths(turn: Turn, view: DuckgeonView) -> list[float]:
    """What spending the next die on each action is worth."""
    me, ducks = view.ducks[view.turn], {duck.id: duck for duck in view.ducks}
    fatty = {beastie.id: beastie.fatty for beastie in view.beasties}
    hints = {hint.action: hint for hint in turn.hints if isinstance(hint, Odds | Mends)}
    worths = [0.0] * len(turn.actions)
    best_attack = best_goose = 0.0
    for number, action in enumerate(turn.actions):
        match action, hints.get(number):
            case a.Fight(card, target), Odds() as odds:
                harm = 3 * odds.friendly_damage + odds.friendly * (5 + 4 * me.geese)
                overall = odds.overall or odds
                worths[number] = overall.damage + KILL * overall.kill - harm - KEEPING[_card(card).uses]
                if worths[number] > best_attack:
                    best_attack = worths[number]
                    # The attack is made either way. The die is a goose die before it, or a bare attack after.
                    bare = best_attack / (1 + me.geese)
                    best_goose = best_attack - bare + _goose_gain(odds, fatty[target], _card(card))
            case a.Use(card, target), Mends() as mends:
                worths[number] = _healing_worth(ducks[target], mends.fatty, _card(card), any(fatty.values()))
            case a.Use(), None:
                worths[number] = REVIVAL if sum(fatty.values()) > 6 else 0.0
            case a.FirstAid(), _:
                worths[number] = REVIVAL
            case a.Loot(), _:
                worths[number] = LOOT + (view.dice <= view.kills)
            case a.EndTurn(), _:
                worths[number] = 0.01
    for number, action in enumerate(turn.actions):
        if isinstance(action, a.Goose):
            now = action.target == me.id and view.dice > 1 and best_goose
            worths[number] = max(
                now, 1.2 + 0.1 * (action.target == me.id) - 0.01 * ducks[action.target].geese
            )
        elif isinstance(action, a.RollMove):
            worths[number] = _moving_worth(turn, view)
    return worths


def _goose_gain(odds: Odds, fatty: int, card: Funkard) -> float:
    """Roughly what one more goose die adds to an attack."""
    harm = odds.overall or odds
    gain = (
        min(GOOSE_DIE, max(0, fatty - harm.damage)) * (0.6 + 0.3 * harm.chance)
        + KILL * (1 - harm.kill) * 0.45
    )
    shared = card.strike is not None and card.strike.area != "one" and harm.damage > fatty / 2
    return gain * (1 + 0.5 * shared) * (1 - odds.friendly) ** 2


def _healing_worth(duck: Duck, mended: int, card: Funkard, fighting: bool) -> float:
    if duck.down:
        return REVIVAL + mended
    urgency = 2.0 if duck.fatty <= 3 else 1.2 if duck.fatty <= 6 else 0.7
    waste = card.heal - mended + (2.5 if fighting else 1.5) if card.uses == "once" else 0.0
    return mended * urgency - waste


def _moving_worth(turn: Turn, view: DuckgeonView) -> float:
    me = view.ducks[view.turn]
    if not any(beastie.fatty for beastie in view.beasties):
        return 0.0
    if (patient := _patient(view)) and view.dice > 1 and _gap(me, patient) > 1:
        return REVIVAL / 2
    strikes = _strikes(me)
    reaches = {_card(one.card).strike for one in turn.actions if isinstance(one, a.Fight)}
    if any(strike and strike.needs_contact for strike in reaches):
        return 0.0
    if view.dice == 1:
        return 1.25 if me.geese == MAX_GEESE and not reaches else 0.0
    if any(strike.needs_contact for strike in strikes):
        return 2.5
    return 2.5 if strikes and not reaches.intersection(strikes) else 0.0


def _best_move(turn: Turn, view: DuckgeonView) -> Action:
    assert view.room
    me, floor = view.ducks[view.turn], grid_of(view.room.map).floor
    moves = [cover(action.to) for action in turn.actions if isinstance(action, a.Move)]
    fatty = {beastie.id: beastie.fatty for beastie in view.beasties}
    patient = _patient(view) if view.dice else None
    foes = spaces_of(at for beastie in view.beasties if beastie.fatty for at in beastie.spaces)
    rings = list(ripples(cover(patient.at) if patient and patient.at else foes, floor))
    steps = [next((n for n, ring in enumerate(rings) if ring & move), 0) for move in moves]

    touched, seen = [0.0] * len(moves), [0.0] * len(moves)
    for hint in turn.hints:
        if isinstance(hint, Vantage):
            for number in hint.contact:
                touched[number] += 1 + 1 / fatty[hint.target]
            for number in hint.sight:
                seen[number] += 1
    if patient:
        scores = [-10 * steps[n] - touched[n] for n in range(len(moves))]
    elif any(strike.needs_contact for strike in _strikes(me)):
        crowd = 1 if me.fatty > 5 else -1
        scores = [-10 * steps[n] + crowd * touched[n] for n in range(len(moves))]
    else:
        scores = [min(seen[n], 3) + min(steps[n], 5) / 2 if seen[n] else -steps[n] for n in range(len(moves))]
    best: Action = turn.actions[scores.index(max(scores))]
    return best


def _loot_worth(duck: Duck, id: str) -> float:
    card = _card(id)
    worth = 6 * card.armour + 5 * card.attack + 5 * card.resist + card.dice + 0.5 * card.stride
    worth += card.heal * (1.5 - duck.fatty / duck.max_fatty) * (1 if card.uses == "once" else 2)
    if card.strike and not (card.uses == "always" and id in duck.cards):
        stat = duck.peanut_brain if card.strike.kind == "zappy" else duck.quack
        edge = stat - 3 + card.strike.bonus + 3 * card.strike.no_roll + (card.strike.area != "one")
        worth += edge * (1.2 if card.uses in ("always", "turn") else 0.6)
    return worth
