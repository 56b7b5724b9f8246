"""A game as a value: all that the server and the lab know of it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from duckhall.protocol import Code, Refused, Turn
from duckhall.protocol.guide import Entry, Guide
from duckhall.protocol.types import GameTypes, Words, members, union_of
from duckhall.protocol.wire import (
    Action,
    Ended,
    Event,
    Hint,
    Options,
    Played,
    Private,
    SecretAction,
    TurnBegan,
    View,
    You,
)

from .facts import Fact, Secret
from .guide import paragraphs, settings_of
from .rules import BrokenRules, Rules
from .shapes import shapes_of

MAX_SEATS = 16
_ID = re.compile(r"(?=.{1,40}$)[a-z0-9]+(-[a-z0-9]+)*")


@dataclass(frozen=True, eq=False)
class Game:
    """A game. `actions`, `facts` and `hints` are each a class or a union of classes."""

    id: str
    title: str
    _: KW_ONLY
    seats: tuple[int, int]
    """The fewest and the most."""
    rules: type[Rules]
    actions: Any
    view: type[View]
    facts: Any = None
    """Every `Event`, `Private` and `Secret` of its own that the rules yield."""
    you: type[You] = You
    options: type[Options] = Options
    hints: Any = None
    usual_seats: int | None = None
    """The size of a quick match. By default it is as near four as the game allows."""
    cooperative: bool = False
    animated: bool = False
    """Its boards are told the view after each event, in `update.changes`, and not only after each step."""
    tell: Words | None = None
    """From an event and the view after its step, to a sentence."""
    label: Words | None = None
    """From an action and the view, to the text of its button."""
    texts: Guide | None = None
    """The whole guide, in place of the one made from the docstring of `rules`."""
    board: Path | None = None
    """The folder of its own browser board: `board.js`, `board.css` and `poster.svg`, each optional."""
    sample: Callable[[Turn, Random], Rules] | None = None
    """Determinisation: a true state that agrees with all that the seat has seen, the rest drawn at random."""
    bots: Mapping[str, Callable[[Turn], Action]] = field(default_factory=dict)
    """Its own built-in bots, by name. One named `greedy` stands in for absent players, and must be quick."""
    version: int = 1
    """Raise it when a stored fact would no longer be read, or a log no longer replay."""
    upgrade: Callable[[dict[str, Any], int], dict[str, Any]] = lambda fact, version: fact
    """From a fact as JSON, and the version that stored it, to that fact as the next version has it."""
    content_type: Any = None
    """The type of the data that is stored with each game from its start, such as a scenario."""
    content: Callable[[Any], Any] = lambda options: None
    """The content that these options ask for. It raises `Refused` if there is none."""
    with_quests: Callable[[Path], Game] | None = None
    """The same game, with the content in a host's `--quests` folder added."""

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise BrokenRules(f"{self.title}: {problem}")

    def _problem(self) -> str | None:
        bases: dict[str, Any] = {"rules": Rules, "actions": Action, "view": View, "facts": Event | Secret}
        for name, base in (bases | {"you": You, "options": Options, "hints": Hint}).items():
            for kind in members(getattr(self, name)):
                if not (isinstance(kind, type) and issubclass(kind, base)):
                    return f"`{name}` has {kind!r}, which does not extend {_names(members(base), ' or ')}."
        fewest, most = self.seats
        if not _ID.fullmatch(self.id):
            return "an id has up to 40 lower-case letters and digits, with single dashes between words."
        if not 1 <= fewest <= (self.usual_seats or fewest) <= most <= MAX_SEATS:
            return f"`seats` is the fewest and the most, from 1 to {MAX_SEATS}, with `usual_seats` between."
        if self.view.__struct_config__.tag != self.id:
            return f'a view is tagged with its game\'s id: class {self.view.__name__}(View, tag="{self.id}").'
        if self.animated and self.private:
            return "an `animated` game must tell every seat the same events."
        if self.board is not None and not (isinstance(self.board, Path) and self.board.is_dir()):
            return f"`board` is {self.board!r}, which is not the Path of a folder."
        if missing := self.rules.__abstractmethods__:
            return f"{self.rules.__name__} lacks {', '.join(sorted(missing))}."
        for option in msgspec.structs.fields(self.options):
            if not isinstance(option.default, int | float | str):
                return f"the option `{option.name}` needs a default that is a bool, a number or a string."
        try:
            for kind in (self.fact_type, self.view, self.you, self.options, self.hints):
                msgspec.json.Decoder(kind)
        except TypeError as error:
            return f"its types cannot be sent and stored: {error}."
        return None

    @cached_property
    def types(self) -> GameTypes:
        events = union_of(*[kind for kind in members(self.facts) if issubclass(kind, Event)])
        guide = type(self.guide)
        return GameTypes(
            self.actions, events, self.view, self.you, self.options, self.hints, guide, self.tell, self.label
        )

    @cached_property
    def guide(self) -> Guide:
        shapes = shapes_of(self.view, self.you, self.actions)
        return replace(self.texts or self._default_guide(), shapes=shapes)

    def _default_guide(self) -> Guide:
        blurb, *more = paragraphs(self.rules.__doc__) or [""]
        rules = (Entry("rules", "How to play", "\n\n".join(more or [blurb])),) if blurb else ()
        fewest, most = self.seats
        usual, settings = self.usual_seats or min(max(fewest, 4), most), tuple(settings_of(self.options))
        return Guide(
            self.id, self.title, blurb, fewest, most, usual, rules, (), settings, cooperative=self.cooperative
        )

    @cached_property
    def fact_type(self) -> Any:
        """The union of every fact that can be stored."""
        played: Any = Played
        return union_of(played[self.actions], TurnBegan, Ended, *members(self.facts))

    @cached_property
    def fact_classes(self) -> frozenset[type]:
        return frozenset((Played, TurnBegan, Ended, *members(self.facts)))

    @cached_property
    def private(self) -> bool:
        """Whether seats may be told different events."""
        return any(
            issubclass(kind, Private | SecretAction) for kind in (*self.fact_classes, *members(self.actions))
        )

    @cached_property
    def has_secrets(self) -> bool:
        return self.private or any(issubclass(kind, Secret) for kind in self.fact_classes)

    @cached_property
    def public_events(self) -> frozenset[type]:
        """The facts that every seat is told alike, and that do not steer a match."""
        events = {kind for kind in self.fact_classes if issubclass(kind, Event)}
        return frozenset(() if self.private else events - {TurnBegan, Ended})

    def check_seats(self, seats: int) -> None:
        fewest, most = self.seats
        if not fewest <= seats <= most:
            allowed = fewest if fewest == most else f"{fewest} to {most}"
            raise Refused(Code.BAD_OPTIONS, f"{self.title} takes {allowed} seats, not {seats}.")

    def read_options(self, chosen: Mapping[str, Any] | Options | None = None) -> Any:
        """The game's options, from JSON or typed text. One that it lacks is refused, unless it is off."""
        if type(chosen) is self.options:
            return chosen
        given, known = msgspec.to_builtins(chosen or {}), self.options.__struct_encode_fields__
        for name, value in given.items():
            if name not in known and value not in (False, ""):
                raise Refused(Code.BAD_OPTIONS, f"{self.title} has no option {name[:40]!r}.")
        try:
            own = {name: given[name] for name in known if name in given}
            return msgspec.convert(own, self.options, strict=False)
        except msgspec.ValidationError as error:
            raise Refused(Code.BAD_OPTIONS, f"The options cannot be used: {str(error)[:200]}.") from None

    def check_version(self, version: int) -> None:
        if version > self.version:
            message = f"It was played under version {version} of {self.title}, and this is {self.version}."
            raise Refused(Code.INTERNAL, f"{message} Upgrade the game.")

    def upgraded(self, facts: Iterable[dict[str, Any]], version: int) -> list[Fact]:
        """Today's facts, from those that an older version stored."""
        self.check_version(version)
        for stored in range(version, self.version):
            facts = [self.upgrade(fact, stored) for fact in facts]
        return [msgspec.convert(fact, self.fact_type) for fact in facts]


def _names(classes: Iterable[type], joiner: str) -> str:
    return joiner.join(kind.__name__ for kind in classes)
