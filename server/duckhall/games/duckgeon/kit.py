"""A duck's Funkards, summed up once for all the decisions in which they stay the same."""

from collections.abc import Mapping

from msgspec import Struct

from duckhall.protocol.duckgeon.content import Funkard
from duckhall.protocol.duckgeon.view import Unusable

NO_BEASTIE = "No Beastie is left."
_HELD = "It works just by being held."


class Kit(Struct, frozen=True, gc=False):
    """What some Funkards let a duck do, and what they add just by being held."""

    playable: dict[str, Funkard]
    """Those that can be played, spent or not."""
    ready: dict[str, Funkard]
    """Those of them that are not spent."""
    unusable: dict[str, Unusable]
    """What to say of each Funkard whenever it has no play."""
    attack: int
    resist: int
    stride: int


def kit_of(funkards: Mapping[str, Funkard], cards: tuple[str, ...], spent: tuple[str, ...]) -> Kit:
    playable, ready, unusable = {}, {}, {}
    attack = resist = stride = 0
    for id in cards:
        card = funkards[id]
        attack, resist, stride = attack + card.attack, resist + card.resist, stride + card.stride
        if card.strike or card.heal or card.dice:
            playable[id] = card
            if cards.count(id) > spent.count(id):
                ready[id] = card
        unusable[id] = Unusable(id, _why_no_play(card, id in ready) if id in playable else _HELD)
    return Kit(playable, ready, unusable, attack, resist, stride)


def _why_no_play(card: Funkard, ready: bool) -> str:
    if not ready:
        return f"It is spent until {'your next turn' if card.uses == 'turn' else 'the next Room'}."
    if card.strike:
        return f"No Beastie is {'in base contact' if card.strike.needs_contact else 'in sight'}."
    if card.heal:
        where = "in base contact" if card.reach == "contact" else "in sight"
        return f"You are unhurt, and no {'conscious ' * card.food}duck {where} needs it."
    return NO_BEASTIE
