"""Every card as one value, so that leaving out a part of one is an error."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from duckhall.engine import Chance, Facts
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks import texts
from duckhall.protocol.types import members

from . import effects, legality
from .pond import Pond

_ALL = range(a.SPACES)
_NEIGHBOURS = [(one, other) for one in _ALL for other in (one - 1, one + 1) if other in _ALL]


@dataclass(frozen=True)
class Card:
    copies: int
    plays: tuple[a.Action, ...]
    """Every way in which it could ever be played."""
    objection: Callable[[Pond, Any], str | None]
    effect: Callable[[Pond, Any, Chance], Facts]
    lack: str
    """Why it has no play, when it has none."""
    rulebook_lack: str = ""

    def legal(self, pond: Pond) -> tuple[a.Action, ...]:
        """Its plays in this position."""
        objection = self.objection
        return tuple([play for play in self.plays if not objection(pond, play)])


def _on(action: Callable[[int], a.Action], spaces: Iterable[int] = _ALL) -> tuple[a.Action, ...]:
    return tuple(map(action, spaces))


_FULL = "Every space has a target."
_FIRST = "You have no duck with a card in front of it."

# A new deck is in this order before its shuffle, so a change here changes every seeded deal.
_CARDS = (
    Card(12, _on(a.Shoot), legality.shoot, effects.shoot, "There is no target to shoot at."),
    Card(10, _on(a.TakeAim), legality.take_aim, effects.take_aim, _FULL),
    Card(6, (a.LineForward(),), legality.always, effects.line_forward, ""),
    Card(3, _on(a.MoveAhead, _ALL[1:]), legality.swim, effects.swap, _FIRST),
    Card(
        3,
        _on(a.HangingBack, _ALL[:-1]),
        legality.swim,
        effects.swap,
        "You have no duck with a card behind it.",
    ),
    Card(3, _on(a.BottomsUp), legality.bottoms_up, effects.bottoms_up, "No duck is left to dive."),
    Card(
        2,
        tuple(a.DuckAndCover(*pair) for pair in _NEIGHBOURS),
        legality.duck_and_cover,
        effects.duck_and_cover,
        "No duck of yours is free to hide behind a lone neighbour.",
        "No duck of yours is free to hide behind another player's lone duck.",
    ),
    Card(2, (a.DisorderlyConduct(tuple(_ALL)),), legality.always, effects.disorderly_conduct, ""),
    Card(
        2, _on(a.BumpLeft, _ALL[1:]), legality.bump, effects.bump, "No target has a free space to its left."
    ),
    Card(
        2,
        _on(a.BumpRight, _ALL[:-1]),
        legality.bump,
        effects.bump,
        "No target has a free space to its right.",
    ),
    Card(
        2,
        tuple(a.Misfire(*pair) for pair in _NEIGHBOURS),
        legality.misfire,
        effects.misfire,
        "No targeted duck has a duck next to it.",
        "No target has a duck next to it.",
    ),
    Card(1, _on(a.QuickShot), legality.always, effects.shoot, ""),
    Card(
        1,
        _on(a.DoubleBarrel),
        legality.double_barrel,
        effects.two_shots,
        "It needs two targets side by side.",
        _FULL,
    ),
    Card(
        1,
        _on(a.TwoBirds, _ALL[:-1]),
        legality.two_birds,
        effects.two_shots,
        "It needs two targeted ducks side by side.",
    ),
    Card(1, _on(a.FastForward, _ALL[1:]), legality.swim, effects.fast_forward, _FIRST),
    Card(1, (a.DuckShuffle(),), legality.always, effects.duck_shuffle, ""),
)


def by_name(cards: Iterable[Card], actions: Any, named: Iterable[str]) -> dict[str, Card]:
    """The cards by name. Each must have an action and a text, and each of those a card."""
    table = {card.plays[0].type: card for card in cards}
    kinds = {kind.__struct_config__.tag for kind in members(actions) if kind is not a.Discard}
    for part, names in (("an action", kinds), ("a text", set(named))):
        if odd := names ^ table.keys():
            raise ValueError(f"{', '.join(sorted(odd))} needs both a card and {part}.")
    return table


CARDS = by_name(_CARDS, a.Action, texts.CARDS)
DECK = tuple(name for name, card in CARDS.items() for _ in range(card.copies))
