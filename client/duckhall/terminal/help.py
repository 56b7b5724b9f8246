"""The rules, within reach."""

from collections.abc import Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from duckhall.protocol import Options
from duckhall.protocol.guide import Entry, Guide
from duckhall.protocol.text import plain

from .ink import ACCENT, BRIGHT


def cards_in_play(guide: Guide, options: Options) -> dict[str, Entry]:
    """By id. An entry named `card/setting` replaces the card's own while that setting is on."""
    cards = {}
    for entry in guide.cards:
        card, _, setting = entry.id.partition("/")
        if not setting or getattr(options, setting, False):
            cards[card] = entry
    return cards


class Help(ModalScreen[None]):
    BINDINGS: ClassVar = [("escape,q,question_mark,enter", "dismiss")]
    DEFAULT_CSS = """
    Help { align: center middle; }
    Help VerticalScroll { max-width: 110; border: round ansi_bright_cyan; padding: 0 1; }
    """

    def __init__(self, guide: Guide, options: Options, notes: Sequence[Entry]) -> None:
        super().__init__()
        self.guide = guide
        self.sections = {
            "On the table": notes,
            "Rules": guide.rules,
            "Cards": list(cards_in_play(guide, options).values()),
        }

    def compose(self) -> ComposeResult:
        with VerticalScroll() as page:
            page.border_title = Text(plain(self.guide.title))
            page.border_subtitle = "↑↓ scroll · esc close"
            yield Static(
                Group(*(_section(title, entries) for title, entries in self.sections.items() if entries))
            )


def _section(title: str, entries: Sequence[Entry]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style=f"bold {BRIGHT}", width=18, overflow="fold")
    for entry in entries:
        table.add_row(Text(plain(entry.title)), Text(plain(entry.text)))
    return Group(Text(title, f"bold underline {ACCENT}"), table, Text())
