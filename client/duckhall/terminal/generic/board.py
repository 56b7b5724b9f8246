"""Shows any game, from its view's JSON and its guide's shapes."""

from rich.text import Text

from duckhall.protocol import Action, Event, PlayedSecretly, Prompt, TurnBegan, Update, View
from duckhall.protocol.guide import Entry, Guide
from duckhall.protocol.shapes import PLAIN
from duckhall.protocol.story import titled

from ..ink import ACCENT, BRIGHT, FAINT, flow
from ..seating import Seating
from .choice import Choice, Offer, offers_of
from .controls import Controls
from .grid import Cell, Pointing, is_grid, rows_of
from .part import Part, as_json
from .values import Values, columns, headed

EVENT_SECONDS = 0.4
_TABLE_SEATS = 8
_LEGEND = (
    "What has just changed is on blue. Move with the arrow keys and pick with Enter, or use the mouse. "
    "Typing a number moves to the choice that has it, and Tab goes between the grid and a list."
)


class GenericBoard:
    def __init__(self, seating: Seating, guide: Guide, update: Update) -> None:
        self.seating = seating
        self.shapes = guide.shapes or PLAIN
        self.controls: Controls | None = None
        self.position = Part(None, None, self.shapes)
        self._cells_fit = True
        """False once an action has named a cell that the grid lacks, as in a game that counts from 1."""
        self._top = self._hidden = 0
        self._follow = False
        """The next drawing must show the cursor."""
        self.show(update)

    def animate(self, event: Event, view: View) -> float:
        return 0 if isinstance(event, TurnBegan | PlayedSecretly) else EVENT_SECONDS

    def show(self, update: Update) -> None:
        self.awaited = update.waiting.seats if update.waiting else ()
        value = as_json({"view": update.view, "you": update.you})
        if value != self.position.value:
            self.position = Part(value, self.position.value or value, self.shapes)
        if self.controls and update.prompt:  # another seat has acted, which may add actions
            self.controls.choice.offers = self._offers(update.prompt)
            self.controls.rows = self._rows()

    def offer(self, prompt: Prompt | None) -> None:
        self.controls = Controls(Choice(self._offers(prompt)), self._rows(), self.seating) if prompt else None
        self._follow = True

    def press(self, key: str) -> Action | None:
        self._follow = key not in ("j", "k")
        if not self._follow:
            self._top += 3 if key == "j" else -3
        return self.controls.press(key) if self.controls and self._follow else None

    def keys(self) -> list[tuple[str, str]]:
        return [
            *(self.controls.keys() if self.controls else ()),
            *[("j", "↓"), ("k", "↑")] * bool(self._hidden),
        ]

    def notes(self) -> list[Entry]:
        return [Entry("board", "The board", _LEGEND)]

    def draw(self, width: int, height: int) -> Text:
        width -= 2
        controls = self.controls.draw(width, max(2, height // 3)) if self.controls else []
        lines = self._scrolled(self._position(width), height - len(controls))
        return Text("\n", no_wrap=True).join(Text.assemble(" ", line) for line in [*lines, *controls])

    def _fields(self, record: str, omitted: str) -> dict[str, Part]:
        parts = self.position.parts[record].parts
        return {titled(name): part for name, part in parts.items() if name != omitted}

    def _rows(self) -> list[tuple[Cell, ...]]:
        fields = self._fields("view", "type").values()
        grid = next((part for part in fields if part.shape.kind == "grid" and is_grid(part)), None)
        return rows_of(grid) if grid and self._cells_fit else []

    def _offers(self, prompt: Prompt) -> list[Offer]:
        offers = list(offers_of(prompt, self.shapes.of("actions")))
        if places := {place for row in self._rows() for cell in row for place in cell.places}:
            self._cells_fit = all(places.issuperset(offer.places) for offer in offers)
        return offers

    def _position(self, width: int) -> list[Text]:
        values = Values(self.seating, self.controls.pointing if self.controls else Pointing())
        fields = self._fields("view", "type")
        by_seat = {title: part.parts for title, part in fields.items() if part.by_seat(self.seating)}
        shared = values.facts([one for one in fields.items() if one[0] not in by_seat], width)
        own = values.facts(self._fields("you", "seat").items(), width - 2)
        players = self._players(values, by_seat, width)
        sections = [shared, headed(Text("Only you see:", ACCENT), own, width) if own else [], players]
        return [line for lines in sections if lines for line in [*lines, *[Text()] * bool(lines[-1])]]

    def _players(self, values: Values, by_seat: dict[str, dict[str, Part]], width: int) -> list[Text]:
        """Each player with their values: as a table if there are few players and it fits."""
        names = [self._player(seat) for seat in range(len(self.seating.table.seats))]
        facts = [
            [values.fact(title, parts[seat], width - 2) for title, parts in by_seat.items() if seat in parts]
            for seat in map(str, range(len(names)))
        ]
        seats = list(zip(names, facts, strict=True))
        rows = [[name, *(lines[0] for lines in own if len(lines) == 1)] for name, own in seats]
        if by_seat and len(rows) <= _TABLE_SEATS and all(len(row) == 1 + len(by_seat) for row in rows):
            table = columns(rows)
            if table[0].cell_len <= width:
                return table
        pieces = [headed(name, flow(own, width - 2), width) if own else [name] for name, own in seats]
        return flow(pieces, width) if len(by_seat) <= 1 else [line for piece in pieces for line in piece]

    def _player(self, seat: int) -> Text:
        mark = ("▸" if seat in self.awaited else " ", f"bold {BRIGHT}")
        notes = [self.seating.status(seat), Text("deciding" * (seat in self.awaited), FAINT)]
        return Text(" ").join(
            [Text.assemble(mark, (f"{seat + 1} ", FAINT), self.seating.name(seat)), *filter(None, notes)]
        )

    def _scrolled(self, lines: list[Text], height: int) -> list[Text]:
        """As many lines as fit. The last says that there are more."""
        self._hidden = max(0, len(lines) - height)
        if not self._hidden:
            return lines
        room = max(1, height - 1)
        cursor = next((number for number, line in enumerate(lines) if _has_cursor(line)), None)
        if self._follow and cursor is not None:
            self._top = max(cursor - room + 1, min(self._top, cursor - 1))
        self._top = max(0, min(self._top, len(lines) - room))
        more = f"{self._top} lines above, {len(lines) - room - self._top} below: j and k scroll"
        return [*lines[self._top :][:room], Text(more, f"italic {FAINT}")]


def _has_cursor(line: Text) -> bool:
    return any(getattr(span.style, "meta", {}).get("cursor") for span in line.spans)
