"""What a frontend needs to offer and explain a game. `GET /games` serves a list of guides."""

from .shapes import Shape
from .wire import Sparse


class Entry(Sparse, frozen=True):
    """One named thing and what it does: a card, a class, a quest, a section of the rules."""

    id: str
    title: str
    text: str
    kind: str = ""
    """A word by which the game's board chooses a picture."""


class Setting(Sparse, frozen=True):
    """One of a game's options. With no choices, it is a number or a text like its default, or a switch."""

    id: str
    title: str
    text: str
    choices: tuple[Entry, ...] = ()
    default: bool | int | float | str | None = None
    least: float | None = None
    most: float | None = None
    step: float | None = None
    """A number is a multiple of this."""


class Guide(Sparse, frozen=True):
    """A game, explained in plain text."""

    id: str
    title: str
    blurb: str
    min_seats: int
    max_seats: int
    usual_seats: int
    rules: tuple[Entry, ...]
    cards: tuple[Entry, ...]
    settings: tuple[Setting, ...] = ()
    bots: tuple[str, ...] = ()
    """The bots that the server can seat."""
    cooperative: bool = False
    """All seats win or lose together."""
    shapes: Shape | None = None
    """For a generic board: the fields `view`, `you` and `actions`, which has one for each type of action."""
    board: str = ""
    """The module of the game's own browser board. Like the next two, it is relative to the server's URL."""
    styles: str = ""
    """That board's style sheet."""
    poster: str = ""
    """The game's picture in the hall."""
