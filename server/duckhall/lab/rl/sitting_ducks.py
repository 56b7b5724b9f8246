"""Sitting Ducks in numbers. docs/learning.md has the layout."""

from duckhall.games.sitting_ducks.cards import CARDS
from duckhall.games.sitting_ducks.greedy import best_order, shot_worth
from duckhall.games.sitting_ducks.pond import card_of
from duckhall.protocol import Action, Played, Turn
from duckhall.protocol.sitting_ducks import texts
from duckhall.protocol.sitting_ducks.actions import SPACES, Discard, DisorderlyConduct, all_orders
from duckhall.protocol.sitting_ducks.events import Reshuffled
from duckhall.protocol.sitting_ducks.view import COLOURS, SittingDucksView, Space

from .encoding import Encoding

PLAYS = {name: CARDS[name].plays for name in texts.CARDS}
SEATS = len(COLOURS)
SPACE = 3 * SEATS + 1
DUCKS = SPACES * SPACE
TURN = DUCKS + SEATS
HAND = TURN + SEATS
FEATURES = HAND + len(PLAYS)
PLAYED = (1 + SEATS) * len(PLAYS)

ACTIONS: tuple[Action, ...] = (
    *(play for plays in PLAYS.values() for play in plays if not isinstance(play, DisorderlyConduct)),
    *map(Discard, PLAYS),
    *all_orders(),
)
_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}
_ORDERS: dict[int, Action] = {_NUMBERS[order]: order for order in all_orders()}
_FIRST_ORDER = len(ACTIONS) - len(_ORDERS)
_CARDS = {card: number for number, card in enumerate(PLAYS)}


def _listed(turn: Turn) -> dict[int, Action]:
    return {_NUMBERS[action]: action for action in turn.actions}


def _with_all_orders(turn: Turn) -> dict[int, Action]:
    numbered = _listed(turn)
    return _ORDERS | numbered if _FIRST_ORDER in numbered else numbered


def _with_an_order_for_each_rival(turn: Turn) -> dict[int, Action]:
    """After the order that moves nothing come those that put one rival's ducks under the targets first."""
    numbered, view, me = _listed(turn), turn.view, turn.you.seat
    if _FIRST_ORDER in numbered:
        for ahead in range(1, len(view.ducks)):
            rival = (me + ahead) % len(view.ducks)
            worth = [shot_worth(space, me) + (shot_worth(space, rival) < 0) for space in view.line]
            numbered[_FIRST_ORDER + ahead] = best_order(worth, view.targets)
    return numbered


def _observe(turn: Turn) -> bytearray:
    view: SittingDucksView = turn.view
    seen, me, seats = bytearray(FEATURES), turn.you.seat, len(view.ducks)
    for start, space in zip(range(0, DUCKS, SPACE), view.line, strict=False):
        if space.duck is not None:
            seen[start + (space.duck - me) % seats] = 1
        if space.hidden is not None:
            seen[start + SEATS + (space.hidden - me) % seats] = 1
        if space.diving is not None:
            seen[start + 2 * SEATS + (space.diving - me) % seats] = 1
    for target in view.targets:
        seen[target * SPACE + 3 * SEATS] = 1
    seen[DUCKS : DUCKS + seats] = view.ducks[me:] + view.ducks[:me]
    seen[TURN + (view.turn - me) % seats] = 1
    for card in turn.you.hand:
        seen[HAND + _CARDS[card]] += 1
    return seen


def _observe_with_played(turn: Turn) -> bytearray:
    """It adds the cards played since the last reshuffle: by anyone, and then by each seat."""
    played = bytearray(PLAYED)
    for event in reversed(tuple(turn.history)):
        if type(event) is Reshuffled:
            break
        if type(event) is Played:
            card = _CARDS[card_of(event.action)]
            played[card] += 1
            played[(1 + (event.seat - turn.you.seat) % len(turn.view.ducks)) * len(PLAYS) + card] += 1
    return _observe(turn) + played


def _draw(view: SittingDucksView) -> str:
    """The line from the front, with brackets round a target, over each seat's ducks."""
    line = [
        f"[{_name(space)}]" if number in view.targets else _name(space)
        for number, space in enumerate(view.line)
    ]
    ducks = ", ".join(f"{colour} {alive}" for colour, alive in zip(COLOURS, view.ducks, strict=False))
    return f"{' | '.join(line)}\nDucks: {ducks}. Turn: {COLOURS[view.turn]}."


def _name(space: Space) -> str:
    duck = "~" if space.duck is None else COLOURS[space.duck]
    diving = "" if space.diving is None else " diving"
    return duck + diving + ("" if space.hidden is None else f", hides {COLOURS[space.hidden]}")


ENCODINGS = {
    "v0": Encoding(len(ACTIONS), _with_all_orders, FEATURES, _observe, _draw),
    "v1": Encoding(
        _FIRST_ORDER + SEATS, _with_an_order_for_each_rival, FEATURES + PLAYED, _observe_with_played, _draw
    ),
}
