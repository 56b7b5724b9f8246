"""Any JSON value as lines of text, with what has changed in it marked."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from duckhall.protocol.text import plain

from ..ink import DIVIDER, FAINT, flow
from ..seating import Seating
from .grid import Pointing, draw_grid, is_grid
from .part import CHANGED, Part, items_of

_CONSOLE = Console()
_NARROWEST = 12


def wrapped(text: Text, width: int) -> list[Text]:
    return list(text.wrap(_CONSOLE, max(width, _NARROWEST)))


def columns(rows: list[list[Text]]) -> list[Text]:
    """Rows of equally many cells, each cell under the one above it."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    return [
        DIVIDER.join(cell + " " * (width - cell.cell_len) for cell, width in zip(row, widths, strict=True))
        for row in rows
    ]


@dataclass(frozen=True)
class Values:
    seating: Seating
    pointing: Pointing

    def facts(self, parts: Iterable[tuple[Text | str, Part]], width: int) -> list[Text]:
        """Parts, each after its heading."""
        return flow((self.fact(heading, part, width) for heading, part in parts), width)

    def fact(self, heading: Text | str, part: Part, width: int) -> list[Text]:
        title = Text.assemble(
            Text(plain(heading), FAINT) if isinstance(heading, str) else heading, (":", FAINT)
        )
        return headed(title, self._lines(part, width - 2), width)

    def _lines(self, part: Part, width: int) -> list[Text]:
        parts = part.parts
        if not parts:
            numbers = all(type(one) in (int, float) for one in (part.value, part.before))
            was = f" (was {part.before})" * (numbers and part.changed and not part.shape.kind)
            return wrapped(Text.assemble(self._words(part, part.changed), (was, FAINT)), width)
        if part.by_seat(self.seating):
            return self._record([(self.seating.name(int(seat)), one) for seat, one in parts.items()], width)
        if isinstance(part.value, dict):
            return self._record(parts.items(), width)
        if is_grid(part):
            pointing = self.pointing if part.shape.kind == "grid" else Pointing()
            return [*draw_grid(part, self.seating, width, pointing), Text()]
        if all(one.scalar for one in parts.values()):
            # In a list that grew or shrank, items have moved, so only those that it lacked are new.
            before = items_of(part.before)
            old = {repr(item) for item in before.values()}
            news = [
                one.changed if len(before) == len(parts) else repr(one.value) not in old
                for one in parts.values()
            ]
            return wrapped(Text(", ").join(map(self._words, parts.values(), news, strict=True)), width)
        return [line for index, one in parts.items() for line in self.fact(index, one, width)]

    def _record(self, parts: Iterable[tuple[Text | str, Part]], width: int) -> list[Text]:
        """On one line it is in brackets, so that its fields are not taken for its neighbours."""
        lines = self.facts(parts, width - 2)
        return [Text.assemble("(", lines[0], ")")] if len(lines) == 1 else lines

    def _words(self, part: Part, changed: bool) -> Text:
        blank = part.value in (None, "") or not part.scalar
        style = f"{'italic' if blank else 'bold'} {CHANGED * changed}"
        return Text.assemble(part.words(self.seating), style=style.strip())


def headed(title: Text, lines: list[Text], width: int) -> list[Text]:
    """One line goes beside its title if it fits, and anything else goes under it."""
    if len(lines) == 1 and title.cell_len + 1 + lines[0].cell_len <= width:
        return [Text.assemble(title, " ", lines[0])]
    return [*wrapped(title, width), *(Text.assemble("  ", line) for line in lines)]
