"""The one interface through which the server and the lab know a game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, Protocol, Self, get_args, get_type_hints

from duckhall.protocol import Action, Code, Ended, Event, Hint, Options, Refused, Turn, View, You
from duckhall.protocol.guide import Guide
from duckhall.protocol.wire import Tagged

from .chance import Chance


class Secret(Tagged, frozen=True):
    """A fact that is stored and never sent, such as the order of a deck."""


type Fact = Event | Secret
type Facts = Iterator[Fact]


class State(Protocol):
    """The true state of one game. Only `apply` changes it.

    `deal` and `resolve` are generators. Each fact that they yield is applied before they go on,
    so a rule always reads the state as it now stands.
    """

    seat: int
    """Who must decide."""
    turns: int
    """How many turns have begun. It holds still while one seat makes a run of decisions."""
    ending: Ended | None

    def apply(self, fact: Fact) -> None:
        """Fold in one fact. It uses no chance and judges nothing, so a stored game outlives a rule's fix."""

    def deal(self, chance: Chance) -> Facts:
        """Set up, as far as the first decision."""

    def resolve(self, action: Action, chance: Chance) -> Facts:
        """All that follows a legal action's `Played`, as far as the next decision or the end."""

    def actions(self) -> tuple[Action, ...]:
        """What the deciding seat may do, each once."""

    def objection(self, action: Action) -> str | None:
        """Why an action that is not listed is refused. None accepts it all the same."""

    def hints(self) -> tuple[Hint, ...]: ...

    def view(self) -> View: ...

    def you(self, seat: int) -> You: ...

    def copy(self) -> Self: ...


@dataclass(frozen=True)
class Game:
    """A game, as a value."""

    guide: Guide
    fact_type: Any
    """The union of every fact that its rules yield, with `Played`, for decoding."""
    new: Callable[[int, Options, Any], State]
    """The state before the deal, from the number of seats, the options and the content."""
    imagine: Callable[[Turn, Random], State]
    """A true state that agrees with all that the seat has seen, with the rest drawn at random."""
    content_type: Any = None
    """The type of the data that a game keeps from its start, such as a quest."""
    content: Callable[[Options], Any] = field(default=lambda options: None)
    """The content that these options ask for. It raises `Refused` if there is none."""

    @property
    def id(self) -> str:
        return self.guide.id

    def check(self, seats: int, options: Options) -> None:
        """Refuse a set-up that the game cannot be played with."""
        guide = self.guide
        if not guide.min_seats <= seats <= guide.max_seats:
            message = f"{guide.title} takes {guide.min_seats} to {guide.max_seats} seats, not {seats}."
            raise Refused(Code.BAD_OPTIONS, message)
        accepted = {setting.id for setting in guide.settings}
        for name in options.__struct_fields__:
            if name not in accepted and getattr(options, name) != getattr(Options(), name):
                raise Refused(Code.BAD_OPTIONS, f"{guide.title} has no option {name!r}.")


def find_game(games: Mapping[str, Game], name: str) -> Game:
    """The game that someone named, in any letter case."""
    game = games.get("-".join(name.lower().replace("_", " ").split()))
    if game is None:
        raise Refused(Code.BAD_OPTIONS, f"There is no game {name!r}. The games are {', '.join(games)}.")
    return game


class ByType(dict[type, Callable[..., Any]]):
    """A table of functions by the annotated type of their second parameter. Use it as their decorator."""

    def __call__[F: Callable[..., Any]](self, function: F) -> F:
        kind = get_type_hints(function)[function.__code__.co_varnames[1]]
        self.update(dict.fromkeys(get_args(kind) or (kind,), function))
        return function
