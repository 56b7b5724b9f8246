"""What a bot is given, and what a bot is."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec import Struct

from .wire import Action, AnyAction, AnyEvent, AnyHint, AnyOptions, AnyView, AnyYou


class Turn(Struct, frozen=True, gc=False):
    """One decision, with all that the seat may know."""

    view: AnyView
    you: AnyYou
    actions: tuple[AnyAction, ...]
    hints: Sequence[AnyHint]
    events: Sequence[AnyEvent]
    """What happened since this seat was last asked."""
    history: Sequence[AnyEvent]
    """Every event that this seat was told since the deal."""
    options: AnyOptions
    room: str = ""
    ms_left: int | None = None
    seats: int = 0
    """How many play."""
    awaited: tuple[int, ...] = ()
    """The seats that have yet to answer this prompt, this one among them."""


type Bot = Callable[[Turn], Action | Awaitable[Action]]
