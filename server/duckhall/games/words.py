"""Events and actions in words, for a bot's author."""

from collections.abc import Sequence
from typing import Any

from duckhall.protocol import Record
from duckhall.protocol.story import SEAT, with_names
from duckhall.protocol.types import GameTypes

from . import find_game


def tell(event: Any, view: Any, names: Sequence[str] = ()) -> str:
    """An event that led to `view`, as a sentence. It is empty if it is not worth saying."""
    return _named(_types(view).tell(event, view), names)


def label(action: Any, view: Any, names: Sequence[str] = ()) -> str:
    """An action that is open in `view`, in a few words."""
    return _named(_types(view).label(action, view), names)


def _types(view: Any) -> GameTypes:
    """A client reads a game that it lacks as `Record`s, which get the default words."""
    return GameTypes() if type(view) is Record else find_game(view.type).types


def _named(text: str, names: Sequence[str]) -> str:
    return with_names(text, names) if names else SEAT.sub(r"Seat \1", text)
