"""Duckgeon in numbers. docs/learning.md has the layout."""

from collections.abc import Iterable
from functools import lru_cache
from string import ascii_uppercase

from duckhall.games.duckgeon.grid import MAX_HEIGHT, MAX_WIDTH
from duckhall.games.duckgeon.quest import MAX_BEASTIES
from duckhall.protocol import Action, Turn
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.view import DUCK_IDS, FLOOR, LOW, TALL, WALL, Beastie, Duck, DuckgeonView

from .encoding import Encoding

PHASES = ("class", "fight", "move", "loot", "won", "lost")
CLASSES = tuple(COMPENDIUM.classes)
CARDS = {id: number for number, id in enumerate(COMPENDIUM.funkards)}
BREEDS = {id: number for number, id in enumerate(COMPENDIUM.beasties, 1)}

PARTY = len(PHASES) + 14
DUCK = 12 + len(CLASSES) + 2 * len(CARDS)
BEASTIE = 12
FEATURES = PARTY + len(CARDS) + len(DUCK_IDS) * DUCK + MAX_BEASTIES * BEASTIE + MAX_WIDTH * MAX_HEIGHT

# A target is a place: in the view's Beasties, or among the ducks, counted from the one who decides.
_DUCKS = [str(place) for place in range(len(DUCK_IDS))]
_BEASTIES = [str(place) for place in range(MAX_BEASTIES)]
ACTIONS: tuple[Action, ...] = (
    a.EndTurn(),
    a.RollMove(),
    a.Loot(),
    *map(a.PickClass, CLASSES),
    *map(a.PickLoot, CARDS),
    *map(a.Goose, _DUCKS),
    *map(a.FirstAid, _DUCKS),
    *(
        a.Use(id, place)
        for id, card in COMPENDIUM.funkards.items()
        if card.heal or card.dice
        for place in _DUCKS
    ),
    *(a.Fight(id, place) for id, card in COMPENDIUM.funkards.items() if card.strike for place in _BEASTIES),
    *(a.Move((x, y)) for y in range(MAX_HEIGHT) for x in range(MAX_WIDTH)),
)
_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}


def _number(turn: Turn) -> dict[int, Action]:
    view: DuckgeonView = turn.view
    places = {duck.id: _DUCKS[(seat - view.turn) % len(view.ducks)] for seat, duck in enumerate(view.ducks)}
    places.update(zip([beastie.id for beastie in view.beasties], _BEASTIES, strict=False))
    numbered: dict[int, Action] = {}
    for action in turn.actions:
        general = action
        if isinstance(action, a.Fight | a.Use):
            general = type(action)(action.card, places[action.target])
        elif isinstance(action, a.Goose | a.FirstAid):
            general = type(action)(places[action.target])
        numbered[_NUMBERS[general]] = action
    return numbered


def _observe(turn: Turn) -> bytearray:
    view: DuckgeonView = turn.view
    you, room, booster = turn.you, view.room, view.booster
    snares = sum(view.round + 1 in snare.rounds for snare in room.snares) if room else 0
    party = (
        *[view.phase == phase for phase in PHASES],
        *(
            (view.turn - you.seat) % len(view.ducks),
            room.number if room else 0,
            view.rooms,
            view.round,
            snares,
        ),
        *(booster.at, booster.end, booster.every, view.dice, view.steps, view.kills, view.loot),
        *(view.price, view.picks),
    )
    ducks = b"".join(map(_duck, view.ducks[you.seat :] + view.ducks[: you.seat]))
    return bytearray().join(
        (
            _bytes(party),
            _counts(view.offer),
            ducks.ljust(len(DUCK_IDS) * DUCK, b"\0"),
            b"".join(map(_beastie, view.beasties)).ljust(MAX_BEASTIES * BEASTIE, b"\0"),
            _map(room.map if room else ()),
        )
    )


def _bytes(numbers: Iterable[int]) -> bytes:
    return bytes([number if number < 255 else 255 for number in numbers])


def _counts(cards: Iterable[str]) -> bytearray:
    counts = bytearray(len(CARDS))
    for card in cards:
        counts[CARDS[card]] += 1
    return counts


@lru_cache(1024)
def _duck(duck: Duck) -> bytes:
    stats = duck.quack, duck.fatty, duck.max_fatty, duck.peanut_brain, duck.armour
    state = duck.geese, duck.down, duck.asleep, duck.dead
    kind = [duck.duck_class == id for id in CLASSES]
    return (
        _bytes((1, *(duck.at or (0, 0)), *stats, *state, *kind)) + _counts(duck.cards) + _counts(duck.spent)
    )


@lru_cache(1024)
def _beastie(it: Beastie) -> bytes:
    stats = it.quack, it.fatty, it.max_fatty, it.peanut_brain, it.armour
    return _bytes((BREEDS.get(it.breed, 0), *it.at, it.width, it.height, *stats, it.asleep, it.lives))


@lru_cache(64)
def _map(rows: tuple[str, ...]) -> bytes:
    text = "".join(row.ljust(MAX_WIDTH, WALL) for row in rows).ljust(MAX_WIDTH * MAX_HEIGHT, WALL)
    return bytes(map((WALL, FLOOR, LOW, TALL).index, text))


def _draw(view: DuckgeonView) -> str:
    """The Room's map, with a digit for each duck and a letter for each Beastie, over their Fatty."""
    figures: dict[str, Duck | Beastie] = {str(seat): duck for seat, duck in enumerate(view.ducks)}
    figures.update(zip(ascii_uppercase, view.beasties, strict=False))
    signs = {
        at: sign for sign, it in figures.items() for at in (it.spaces if isinstance(it, Beastie) else [it.at])
    }
    rows = [
        " ".join(signs.get((x, y), ground) for x, ground in enumerate(row))
        for y, row in enumerate(view.room.map if view.room else ())
    ]
    heading = f"{view.room.title if view.room else view.quest}: {view.phase}, seat {view.turn}"
    roster = [f"{sign} {it.id}: {it.fatty} of {it.max_fatty} Fatty" for sign, it in figures.items()]
    return "\n".join([heading, *rows, *roster])


ENCODINGS = {"v0": Encoding(len(ACTIONS), _number, FEATURES, _observe, _draw)}
