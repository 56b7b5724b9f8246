"""The line as text, front first, for tests.

`A` to `F` are the ducks of seats 0 to 5, and `~` is water. `B/C` is B with C hidden behind it.
A lower-case duck is diving, and `*` is a target.
"""

import re
from collections.abc import Sequence
from random import Random

from duckhall.protocol import Turn
from duckhall.protocol.sitting_ducks.view import SittingDucksView, SittingDucksYou, Space

from ..world import World, impossible
from . import game
from .pond import DUCKS_EACH

LETTERS = "ABCDEF"

_SPACE = re.compile(r"([A-F~])(?:/([A-F]))?(\*)?", re.IGNORECASE)


def position(
    line: str, hand: str, *, ducks: Sequence[int] = (DUCKS_EACH,) * 4, rulebook: bool = False, seed: str = ""
) -> World:
    """A game with A to play these cards, and so many `ducks` alive by seat. The seed deals the rest."""
    view = SittingDucksView(0, *read_line(line, len(ducks)), tuple(ducks))
    you = SittingDucksYou(0, tuple(hand.lower().replace(",", " ").split()))
    options = game.read_options({"rulebook": rulebook})
    return World.sample(Turn(view, you, (), (), (), (), options, seats=len(ducks)), Random(seed))


def read_line(line: str, seats: int) -> tuple[tuple[Space, ...], tuple[int, ...]]:
    """The spaces and the targets in a drawing. The last seat made any dive."""
    spaces, targets = [], []
    for number, drawn in enumerate(line.split()):
        if not (found := _SPACE.fullmatch(drawn)):
            raise impossible(f"{drawn!r} is not a space, such as A, b, ~, B/C or A*")
        duck, hidden, target = found.groups()
        spaces.append(Space(seat_of(duck), seat_of(hidden or "~"), seats - 1 if duck.islower() else None))
        if target:
            targets.append(number)
    return tuple(spaces), tuple(targets)


def drawing(view: SittingDucksView) -> str:
    drawn = []
    for number, space in enumerate(view.line):
        duck = letter_of(space.duck) if space.diving is None else letter_of(space.duck).lower()
        hidden = "" if space.hidden is None else "/" + letter_of(space.hidden)
        drawn.append(duck + hidden + "*" * (number in view.targets))
    return "  ".join(drawn)


def seat_of(letter: str) -> int | None:
    return None if letter == "~" else LETTERS.index(letter.upper())


def letter_of(seat: int | None) -> str:
    return "~" if seat is None else LETTERS[seat]
