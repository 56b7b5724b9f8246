"""What the duck in turn may do, and why it may not do the rest."""

from functools import lru_cache

from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon.content import Funkard
from duckhall.protocol.duckgeon.view import MAX_GEESE, Duck

from .dungeon import Dungeon
from .grid import ROW, each
from .kit import NO_BEASTIE
from .position import Position
from .reach import Walk, boxed_in, targets, zone

_ASKED = {
    "class": ("pick a Class", a.PickClass),
    "fight": ("spend a die, or end your turn", a.Fight | a.Use | a.FirstAid | a.Loot | a.RollMove | a.Goose),
    "move": ("say where your DuckMover takes you", a.Move),
    "loot": ("pick a Funkard from the loot", a.PickLoot),
}


def legal_actions(dungeon: Dungeon) -> tuple[a.Action, ...]:
    """They are listed once for each position: the prompt, its hints and the end of the turn all ask."""
    if dungeon.listed is None:
        match dungeon.phase:
            case "fight":
                dungeon.listed = _ways_to_spend(dungeon)
            case "move":
                dungeon.listed = _moves(dungeon)
            case "class":
                dungeon.listed = tuple(map(a.PickClass, dungeon.quest.classes))
            case _:
                dungeon.listed = tuple(map(a.PickLoot, dict.fromkeys(dungeon.offer)))
    return dungeon.listed


def _ways_to_spend(dungeon: Dungeon) -> tuple[a.Action, ...]:
    duck, ducks = dungeon.duck, dungeon.ducks
    ways: list[a.Action] = [a.Loot()] if dungeon.kills else []
    for id, card in dungeon.kit(duck).ready.items():
        ways += _plays(dungeon, duck, id, card)
    if lying := dungeon.duck_spaces & ~dungeon.standing:
        lying &= zone(dungeon, duck.id, contact=True)
        ways += [a.FirstAid(id) for id, friend in ducks.items() if friend.down and dungeon.bodies[id] & lying]
    if not boxed_in(dungeon, duck):
        ways.append(a.RollMove())
    if dungeon.beasties:
        ways += [a.Goose(id) for id, friend in ducks.items() if friend.geese < MAX_GEESE and friend.standing]
    return (*ways, a.EndTurn())


def _plays(dungeon: Dungeon, duck: Duck, id: str, card: Funkard) -> list[a.Fight] | list[a.Use]:
    """The ways to play a card that is ready."""
    if strike := card.strike:
        fights = [a.Fight(id, target.id) for target in targets(dungeon, duck.id, strike)]
        return fights[:1] if strike.area == "all" else fights
    if card.heal:
        bodies, ducks = dungeon.bodies, dungeon.ducks.items()
        near = zone(dungeon, duck.id, card.reach == "contact") | bodies[duck.id]
        if card.food:
            near &= dungeon.standing
        return [
            a.Use(id, who) for who, friend in ducks if bodies[who] & near and friend.fatty < friend.max_fatty
        ]
    return [a.Use(id, duck.id)] if dungeon.beasties else []


def _moves(dungeon: Dungeon) -> tuple[a.Move, ...]:
    stops, row = Walk(dungeon, dungeon.duck, dungeon.steps).stops, (1 << ROW) - 1
    moves: list[a.Move] = []
    while stops:
        moves += _moves_in_row(stops & row)
        stops &= ~row
        row <<= ROW
    return tuple(moves)


@lru_cache(maxsize=4096)
def _moves_in_row(stops: int) -> tuple[a.Move, ...]:
    return tuple(map(a.Move, each(stops)))


def why_not_offered(position: Position, kind: type[a.Action]) -> str:
    """Why no action of a type is among the ways to spend a die."""
    if kind is a.FirstAid:
        return "First Aid needs a Down Duck in base contact."
    if kind is a.Loot:
        return "There is no loot in the last Room." if position.in_lair else "You have no kill left to loot."
    if kind is a.RollMove:
        return "You are boxed in."
    if not position.beasties:
        return NO_BEASTIE
    if kind is a.Goose:
        return f"Every conscious duck already has {MAX_GEESE} goose dice."
    for beastie in position.beasties.values():
        if beastie.fatty:
            return "No Beastie is in your reach."
    return "Only the fallen are left, and they may rise."


def explain(dungeon: Dungeon, action: a.Action) -> str:
    """Why an action is not among the legal ones."""
    asked, expected = _ASKED[dungeon.phase]
    duck = dungeon.duck
    match action:
        case _ if not isinstance(action, expected):
            return f"You must {asked}."
        case a.PickClass():
            return f"The Classes are {', '.join(dungeon.quest.classes)}."
        case a.PickLoot():
            return f"The Funkards on offer are {', '.join(dungeon.offer)}."
        case a.Move():
            return f"That is not a free space within {dungeon.steps} steps."
        case a.Goose() if dungeon.beasties:
            return f"A goose die needs a conscious duck with fewer than {MAX_GEESE}."
        case a.Fight(id) | a.Use(id) if id not in duck.cards:
            return f"You do not hold {id[:40]!r}."
        case a.Fight(id) | a.Use(id):
            card, kit = dungeon.quest.funkards[id], dungeon.kit(duck)
            if not (plays := id in kit.ready and _plays(dungeon, duck, id, card)):
                return f"{card.title} cannot be used. {kit.unusable[id].why}"
            return (
                f"{card.title} goes with a `{plays[0].type}` on {', '.join(play.target for play in plays)}."
            )
    return why_not_offered(dungeon, type(action))
