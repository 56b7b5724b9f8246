"""Sitting Ducks in numbers. docs/learning.md has the layout."""

from collections.abc import Sequence

from duckhall.games.sitting_ducks.cards import CARDS
from duckhall.protocol import Action, View, You
from duckhall.protocol.sitting_ducks import texts
from duckhall.protocol.sitting_ducks.actions import SPACES, Discard, DisorderlyConduct, all_orders
from duckhall.protocol.sitting_ducks.view import COLOURS, SittingDucksView, SittingDucksYou

from .encoding import Encoding

PLAYS = {name: CARDS[name].plays for name in texts.CARDS}
SEATS = len(COLOURS)
SPACE = 3 * SEATS + 1
DUCKS = SPACES * SPACE
TURN = DUCKS + SEATS
HAND = TURN + SEATS
FEATURES = HAND + len(PLAYS)

ACTIONS: tuple[Action, ...] = (
    *(play for plays in PLAYS.values() for play in plays if not isinstance(play, DisorderlyConduct)),
    *map(Discard, PLAYS),
    *all_orders(),
)
_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}
_ORDERS: dict[int, Action] = {_NUMBERS[order]: order for order in all_orders()}
_CARDS = {card: HAND + number for number, card in enumerate(PLAYS)}


def _number(actions: Sequence[Action], view: View) -> dict[int, Action]:
    numbered = {_NUMBERS[action]: action for action in actions}
    return _ORDERS | numbered if len(ACTIONS) - len(_ORDERS) in numbered else numbered


def _observe(view: View, you: You) -> bytearray:
    assert isinstance(view, SittingDucksView) and isinstance(you, SittingDucksYou)
    seen, me, seats = bytearray(FEATURES), you.seat, len(view.ducks)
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
    for card in you.hand:
        seen[_CARDS[card]] += 1
    return seen


ENCODING = Encoding(len(ACTIONS), _number, FEATURES, _observe)
