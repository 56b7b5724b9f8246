"""Determinisation: a whole game that agrees with what one seat has seen."""

from collections import Counter
from random import Random

from msgspec.structs import replace

from duckhall.protocol import Turn
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.texts import QUESTS
from duckhall.protocol.duckgeon.view import FLOOR, At, Beastie, Duck, DuckgeonView

from ..world import impossible
from .library import shipped_quest
from .rules import Duckgeon


def sample(turn: Turn, random: Random) -> Duckgeon:
    """Rooms ahead are drawn from the shipped quest of this title, or else from the default one."""
    view = turn.view
    assert isinstance(view, DuckgeonView)
    if cause := _flaw(view):
        raise impossible(cause)
    model = shipped_quest(next((quest for quest in QUESTS if quest.title == view.quest), QUESTS[0]).id)
    drawn = [*random.choices(model.plans[:-1], k=view.rooms - 1), model.plans[-1]]
    plans = tuple(replace(plan, room=replace(plan.room, number=n)) for n, plan in enumerate(drawn, 1))
    dungeon = Duckgeon(
        len(view.ducks), turn.options, replace(model, title=view.quest, price=view.price, plans=plans)
    )

    for event in turn.history:
        if type(event) is e.Entered:
            dungeon.apply(event)

    unseen = Counter({id: card.copies for id, card in model.funkards.items()})
    unseen.subtract(view.offer)
    for duck in view.ducks:
        unseen.subtract(duck.cards)
        if duck.duck_class:
            unseen.update(model.classes[duck.duck_class].cards)
    deck = list(unseen.elements())
    dungeon.deck = tuple(random.sample(deck, len(deck)))

    dungeon.ducks = {duck.id: duck for duck in view.ducks}
    dungeon.beasties = {beastie.id: beastie for beastie in view.beasties}
    dungeon.seat = view.turn
    for field in ("phase", "booster", "round", "dice", "steps", "kills", "loot", "offer", "picks"):
        setattr(dungeon, field, getattr(view, field))
    dungeon.place_all()
    return dungeon


def _flaw(view: DuckgeonView) -> str | None:
    """What is wrong with a position."""
    if view.phase in ("won", "lost"):
        return "the game is over"
    if not 0 <= view.turn < len(view.ducks):
        return f"there is no seat {view.turn}"
    if min(view.dice, view.steps, view.loot, view.picks) < 0:
        return "dice, steps, loot and picks cannot be below 0"
    figures: tuple[Duck | Beastie, ...] = *view.ducks, *view.beasties
    for figure in figures:
        if figure.fatty > figure.max_fatty:
            return f"{figure.id} has more Fatty than its most"
    rows = view.room.map if view.room else ()
    bodies = [(duck.id, duck.at) for duck in view.ducks if duck.at]
    bodies += [(beastie.id, at) for beastie in view.beasties for at in beastie.spaces]
    taken: dict[At, str] = {}
    for id, (x, y) in bodies:
        if not (0 <= y < len(rows) and 0 <= x < len(rows[y]) and rows[y][x] == FLOOR):
            return f"{id} is on {(x, y)}, which is not floor"
        if taken.setdefault((x, y), id) != id:
            return f"{id} and {taken[x, y]} are both on {(x, y)}"
    return None
