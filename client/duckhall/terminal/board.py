"""The one interface through which the terminal knows a game."""

from typing import Protocol

from rich.console import RenderableType

from duckhall.protocol import Action, Event, Prompt, Update, View
from duckhall.protocol.guide import Entry


class Board(Protocol):
    """A game's table. It is made from the seating, the game's guide and the first update with a view."""

    def animate(self, event: Event, view: View) -> float:
        """Show one event of the coming update, which leads to `view`, and say how many seconds it needs."""

    def show(self, update: Update) -> None:
        """Settle on the position after those events."""

    def offer(self, prompt: Prompt | None) -> None:
        """Begin a new decision, or withdraw the one that was open."""

    def press(self, key: str) -> Action | None:
        """Take a key or a click. The one that completes a decision returns its action."""

    def keys(self) -> list[tuple[str, str]]:
        """The keys worth knowing just now, and what they do."""

    def notes(self) -> list[Entry]:
        """How to read what is on the table now. The help screen starts with these."""

    def draw(self, width: int, height: int) -> RenderableType: ...
