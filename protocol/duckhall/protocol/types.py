"""One game's wire types, and how a client finds and applies them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from importlib.metadata import entry_points
from operator import or_
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from . import story
from .codec import encode
from .errors import Code, Refused
from .guide import Guide
from .messages import Table, Update
from .record import Record, frozen
from .turn import Turn
from .wire import Action, Ended, Played, PlayedSecretly, TurnBegan

ENTRY_POINTS = "duckhall.types"

type Words = Callable[[Any, Any], str | None]
"""From an event or an action, and the view, to words. None asks for the default."""


def members(union: Any) -> tuple[Any, ...]:
    """The classes of a union, of a lone class, or of None."""
    union = getattr(union, "__value__", union)
    return () if union is None else get_args(union) or (union,)


def union_of(*kinds: Any) -> Any:
    return reduce(or_, kinds) if kinds else None


@dataclass(frozen=True, eq=False)
class GameTypes:
    """Each is a class or a union. What does not fit, or has no type here, is read as a `Record`."""

    actions: Any = None
    events: Any = None
    view: Any = None
    you: Any = None
    options: Any = None
    hints: Any = None
    guide: type[Guide] = Guide
    event_words: Words | None = None
    action_words: Words | None = None

    def tell(self, event: Any, view: Any) -> str:
        """An event of the update that ended in `view`, as a sentence. Empty if it is not worth saying."""
        words = self.event_words(event, view) if self.event_words else None
        return story.tell(event) if words is None else words

    def label(self, action: Any, view: Any) -> str:
        """An action that is open in `view`, as the text of a button."""
        words = self.action_words(action, view) if self.action_words else None
        return story.label(action) if words is None else words

    def read_action(self, data: bytes | msgspec.Raw) -> Action:
        """The action in this JSON, read strictly."""
        try:
            return self._actions.decode(data)
        except (msgspec.DecodeError, RecursionError) as error:
            raise Refused(Code.BAD_MESSAGE, f"The action cannot be read: {str(error)[:200]}.") from None

    def changed(self, view: Any, change: dict[str, Any]) -> Any:
        """A view, with one of an update's `changes` laid over it."""
        return _typed(msgspec.to_builtins(view) | change, self.view) if change else view

    def typed_table(self, table: Table) -> Table:
        return replace(table, options=_typed(table.options, self.options))

    def typed_update(self, update: Update) -> Update:
        """A decoded update, with this game's types in place of plain JSON."""
        prompt = update.prompt
        return replace(
            update,
            events=self._typed_events(update.events),
            view=_typed(update.view, self.view),
            table=update.table and self.typed_table(update.table),
            you=_typed(update.you, self.you),
            prompt=prompt and replace(prompt, **self._typed_offer(prompt)),
            hands=tuple(_typed(you, self.you) for you in update.hands),
        )

    def typed_turn(self, turn: Turn) -> Turn:
        """A turn that a client read as `Record`s, with this game's types."""
        return replace(
            turn,
            view=_typed(turn.view, self.view),
            you=_typed(turn.you, self.you),
            events=self._typed_events(turn.events),
            history=self._typed_events(turn.history),
            options=_typed(turn.options, self.options),
            **self._typed_offer(turn),
        )

    def _typed_offer(self, offer: Any) -> dict[str, Any]:
        # An unknown action keeps its place, since hints point at actions by index.
        return {
            "actions": tuple([_typed(action, self.actions) for action in offer.actions]),
            "hints": tuple([_typed(hint, self.hints) for hint in offer.hints]),
        }

    def _typed_events(self, events: Iterable[Any]) -> tuple[Any, ...]:
        """Where the game's events are known, one that a newer server has added is skipped."""
        typed = map(self._typed_event, events)
        return tuple([event for event in typed if not (self.events and type(event) is Record)])

    def _typed_event(self, event: Any) -> Any:
        event = _typed(event, self._events)
        return Played(event.seat, _typed(event.action, self.actions)) if type(event) is Played else event

    @cached_property
    def _events(self) -> Any:
        return union_of(Played, PlayedSecretly, TurnBegan, Ended, *members(self.events))

    @cached_property
    def _actions(self) -> msgspec.json.Decoder[Action]:
        # A lone class would be read even without its tag, so `_Never` makes it a union.
        return msgspec.json.Decoder(union_of(*members(self.actions), _Never))


class _Never(Action, frozen=True, tag=""):
    def __post_init__(self) -> None:
        raise ValueError("its `type` is empty")


_decoder = cache(msgspec.json.Decoder)


def _typed(value: Any, kind: Any) -> Any:
    if kind is not None and value is not None:
        try:
            return _decoder(kind).decode(encode(value))
        except msgspec.ValidationError:
            pass
    return frozen(value)


@cache
def types_of(game: str) -> GameTypes:
    """The types that an installed package offers for a game's id, or else none."""
    return next((point.load() for point in entry_points(group=ENTRY_POINTS, name=game)), GameTypes())
