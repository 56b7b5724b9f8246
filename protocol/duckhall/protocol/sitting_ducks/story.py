"""Each event in words. `{2}` stands for the name of seat 2, and people count spaces from 1."""

from msgspec.structs import astuple

from ..wire import Action, Event, Played
from . import actions as a
from . import events as e
from .texts import CARDS
from .view import SittingDucksView

_SHOTS = {
    "water": "The shot at space {space} only splashes the water.",
    "diver": "The shot at space {space} misses {duck}, which is diving.",
    "duck": "Bang! {duck} on space {space} is out.",
    "cover": "Bang! {duck} on space {space} is out, and the duck behind it is uncovered.",
    "hidden": "Bang! The cover on space {space} is diving, so {duck} behind it is out.",
}


def _duck(seat: int | None) -> str:
    return "open water" if seat is None else f"{{{seat}}}'s duck"


def label(action: Action, view: SittingDucksView) -> str:
    """An action as a line of a menu."""
    if isinstance(action, a.Discard):
        return f"Discard {CARDS[action.card].title}"
    title = CARDS[action.type].title
    match action:
        case a.Misfire(target, space):
            return f"{title} from space {target + 1} at space {space + 1}"
        case a.DuckAndCover(space, cover):
            return f"{title} from space {space + 1} behind space {cover + 1}"
        case a.DisorderlyConduct(order):
            return f"{title} in the order {' '.join(str(space + 1) for space in order)}"
    return "".join([title, *(f" on space {space + 1}" for space in astuple(action))])


def tell(event: Event, view: SittingDucksView) -> str | None:
    match event:
        case Played(seat, a.Discard(card)):
            return f"{{{seat}}} can play nothing, and discards {CARDS[card].title}."
        case Played(seat, Action() as action):
            return f"{{{seat}}} plays {CARDS[action.type].title}."
        case e.Drew():
            return ""
        case e.LineDealt():
            return "The duck deck is shuffled, and a new line is dealt."
        case e.Aimed(space):
            return f"A target goes on space {space + 1}."
        case e.Bumped(space, to):
            return f"The target on space {space + 1} moves to space {to + 1}."
        case e.Shot(space, hit, duck):
            return _SHOTS[hit].format(space=space + 1, duck=_duck(duck))
        case e.SwamOff(None):
            return "The water at the front drifts away."
        case e.SwamOff(duck, None):
            return f"{_duck(duck)} swims off to the duck deck."
        case e.SwamOff(duck, hidden):
            return f"{_duck(duck)} swims off to the duck deck, with {_duck(hidden)} behind it."
        case e.SwamIn(None):
            return "Open water fills the back of the line."
        case e.SwamIn(duck):
            return f"{_duck(duck)} joins the back of the line."
        case e.Swam(space, to):
            return f"The duck on space {space + 1} swims to space {to + 1}."
        case e.Rearranged(order):
            return "The line stays as it was." if list(order) == sorted(order) else "The line is rearranged."
        case e.Hid(space, cover, duck):
            return f"{_duck(duck)} hides behind its neighbour, and they share space {min(space, cover) + 1}."
        case e.Dived(space, duck):
            return f"{_duck(duck)} on space {space + 1} dives."
        case e.Surfaced(space, duck):
            return f"{_duck(duck)} on space {space + 1} comes up for air."
        case e.Reshuffled():
            return "Action cards are shuffled into a new draw pile."
        case e.Eliminated(seats):
            return " ".join(f"{{{seat}}} has no ducks left." for seat in seats)
    return None
