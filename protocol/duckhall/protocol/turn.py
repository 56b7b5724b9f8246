"""What a bot is given, and what a bot is."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec import Struct

from .games import Action, Event, Hint, View
from .wire import Options, You


class Turn(Struct, frozen=True):
    """One decision, with all that the seat may know."""

    view: View
    you: You
    actions: tuple[Action, ...]
    hints: tuple[Hint, ...]
    events: Sequence[Event]
    """What happened since this seat was last asked."""
    history: Sequence[Event]
    """Every event since the deal."""
    options: Options
    room: str = ""
    ms_left: int | None = None


type Bot = Callable[[Turn], Action | Awaitable[Action]]
