"""A decision in the making. Picks of cells and of fields narrow a prompt's actions down to one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from duckhall.protocol import Action, Prompt
from duckhall.protocol.shapes import Shape
from duckhall.protocol.story import label, spelled, titled

from .part import Part, as_json

MOST_ACTIONS = 20
"""More actions than this are grouped by a field."""


class Place(NamedTuple):
    """A cell, or with a part left out, a whole row or column."""

    row: int | None = None
    column: int | None = None
    number: int | None = None


@dataclass(frozen=True)
class Offer:
    action: Action
    label: str
    leaves: dict[str, str]
    """Each plain value within the action, in words, by the name of its field. `type` is first."""
    places: tuple[Place, ...]
    only_places: bool
    """It has no other field."""


class Leaf(NamedTuple):
    field: str
    words: str | None


type Pick = Leaf | frozenset[Place]
"""A field's value, or a cell as all the ways to name it."""


def offers_of(prompt: Prompt, shapes: Shape) -> Iterator[Offer]:
    for action, words in zip(prompt.actions, prompt.labels or map(label, prompt.actions), strict=True):
        json = as_json(action)
        whole = Part(json, None, shapes.of(json["type"]))
        fields = [part for name, part in whole.parts.items() if name != "type" and part.value is not None]
        rows, columns, cells = (
            [part.value for part in fields if part.shape.kind == kind] for kind in ("row", "column", "cell")
        )
        places = [Place(*pair) for pair in zip_longest(rows, columns)]
        places += [Place(*cell) if isinstance(cell, list) else Place(number=cell) for cell in cells]
        leaves = dict(_leaves(whole, "")) | {"type": titled(json["type"])}
        yield Offer(action, words, leaves, tuple(places), len(rows + columns + cells) == len(fields))


def _leaves(part: Part, name: str) -> Iterator[tuple[str, str]]:
    if part.scalar:
        yield name, spelled(part.value, part.shape)
    for key, inner in part.parts.items():
        yield from _leaves(inner, f"{name} {int(key) + 1 if isinstance(part.value, list) else key}".strip())


class Choice:
    def __init__(self, offers: Iterable[Offer]) -> None:
        self.offers = list(offers)
        self.picks: list[Pick] = []

    @property
    def cells(self) -> list[frozenset[Place]]:
        """The cells that were picked."""
        return [pick for pick in self.picks if not isinstance(pick, Leaf)]

    @property
    def remaining(self) -> list[Offer]:
        """The offers that agree with every pick."""
        cells, leaves = self.cells, [pick for pick in self.picks if isinstance(pick, Leaf)]
        return [
            offer
            for offer in self.offers
            if len(offer.places) >= len(cells)
            and all(place in cell for cell, place in zip(cells, offer.places, strict=False))
            and all(offer.leaves.get(field) == words for field, words in leaves)
        ]

    @property
    def open_places(self) -> set[Place]:
        """Where the next cell may be picked."""
        picked = len(self.cells)
        return {offer.places[picked] for offer in self.remaining if len(offer.places) > picked}

    def pick(self, pick: Pick) -> Action | None:
        """Narrow the choice. If cells alone have now spelled out one action, it is returned."""
        self.picks.append(pick)
        only, *others = self.remaining
        done = not (others or isinstance(pick, Leaf) or self.open_places) and only.only_places
        return only.action if done else None


def buttons_for(offers: Sequence[Offer]) -> list[Offer | Leaf]:
    """Each of a few offers. Of many, the values of the first field in which they differ."""
    fields = dict.fromkeys(field for offer in offers for field in offer.leaves)
    for field in fields if len(offers) > MOST_ACTIONS else ():
        groups: dict[str | None, list[Offer]] = {}
        for offer in offers:
            groups.setdefault(offer.leaves.get(field), []).append(offer)
        if len(groups) > 1:
            return [group[0] if len(group) == 1 else Leaf(field, words) for words, group in groups.items()]
    return list(offers)
