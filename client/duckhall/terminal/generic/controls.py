"""The keys with which a player makes a decision: a cursor on the grid, or on a row of buttons."""

import re

from rich.text import Text

from duckhall.protocol import Action

from ..ink import ACCENT, BRIGHT, FAINT, presses, window
from ..seating import Seating
from .choice import Choice, Leaf, Offer, Pick, Place, buttons_for
from .grid import Cell, Pointing

_STEPS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}


class Controls:
    def __init__(self, choice: Choice, rows: list[tuple[Cell, ...]], seating: Seating) -> None:
        """Without `rows`, no cell can be picked."""
        self.choice = choice
        self.rows = rows
        self.seating = seating
        self.cell = (0, 0)
        self._lines: list[list[int]] = []
        """The buttons on each line, as last drawn."""
        self.restart()

    def restart(self) -> None:
        """Put the cursor on the first thing that can be picked."""
        self.open: set[Place] = self.choice.open_places if self.rows else set()
        self.on_grid = bool(self.open)
        self.button, self._typed = 0, ""
        cells = ((row, column) for row, cells in enumerate(self.rows) for column in range(len(cells)))
        self.cell = next(filter(self._is_open, cells), self.cell)

    @property
    def pointing(self) -> Pointing:
        return Pointing(self.open, self.choice.cells, self.cell if self.on_grid else None)

    @property
    def buttons(self) -> list[Offer | Leaf]:
        """While the cursor is on the grid, they leave out what can be picked there."""
        picked = len(self.choice.cells)
        return buttons_for(
            [one for one in self.choice.remaining if not self.on_grid or len(one.places) <= picked]
        )

    def press(self, key: str) -> Action | None:
        buttons = self.buttons
        match key.split():
            case ["cell", row, column]:
                self.cell = int(row), int(column)
                return self._pick_cell()
            case ["button", number]:
                return self._push(buttons[int(number)]) if int(number) < len(buttons) else None
            case ["enter"]:
                return self._pick_cell() if self.on_grid else self._push(buttons[self.button])
            case ["escape" | "backspace"]:
                del self.choice.picks[-1:]
                self.restart()
            case ["tab"] if self.open:
                self.on_grid, self.button = not self.on_grid, 0
            case [arrow] if arrow in _STEPS:
                (self._move_cell if self.on_grid else self._move_button)(*_STEPS[arrow])
            case [digit] if digit.isdecimal() and not self.on_grid and not self._seek(self._typed + digit):
                self._seek(digit)
        return None

    def keys(self) -> list[tuple[str, str]]:
        other = [("tab", "list" if self.on_grid else "grid")] * bool(self.open)
        return [("←↑↓→", "move"), ("enter", "pick"), *other, *[("esc", "back")] * bool(self.choice.picks)]

    def draw(self, width: int, height: int) -> list[Text]:
        buttons, self._lines = self.buttons, []
        texts = [self._draw_button(number, button, width) for number, button in enumerate(buttons)]
        used = width
        for number, text in enumerate(texts):
            if used + 1 + text.cell_len > width:
                self._lines.append([])
                used = -1
            self._lines[-1].append(number)
            used += 1 + text.cell_len
        shown = [self._lines[line] for line in window(len(self._lines), height - 1, self._line)]
        hidden = len(texts) - sum(map(len, shown))
        question = Text.assemble(self._question(buttons), (f"  {hidden} more with ↑ ↓" * bool(hidden), FAINT))
        question.truncate(width, overflow="ellipsis")
        return [question, *(Text(" ").join(texts[number] for number in line) for line in shown)]

    @property
    def _line(self) -> int:
        return next((line for line, numbers in enumerate(self._lines) if self.button in numbers), 0)

    def _question(self, buttons: list[Offer | Leaf]) -> Text:
        field = next((one.field for one in buttons if isinstance(one, Leaf)), "type")
        asking = "Choose." if field == "type" else f"Choose: {field.replace('_', ' ')}."
        if self.on_grid:
            asking = f"Pick {'the next' if self.choice.cells else 'a'} lit cell."
        picked = [pick.words or "none" for pick in self.choice.picks if isinstance(pick, Leaf)]
        return Text.assemble(self.seating.sentence(" > ".join([*picked, asking])), style=f"bold {BRIGHT}")

    def _text(self, button: Offer | Leaf) -> Text:
        return self.seating.sentence(
            button.label if isinstance(button, Offer) else f"{button.words or 'none'}…"
        )

    def _draw_button(self, number: int, button: Offer | Leaf, width: int) -> Text:
        words, here = self._text(button), number == self.button and not self.on_grid
        words.truncate(width - 2, overflow="ellipsis")
        text = Text.assemble("▸" if here else "[", words, "◂" if here else "]", style=ACCENT)
        text.stylize(f"bold #000000 on {BRIGHT}" if here else "")
        text.stylize(presses(f"button {number}"))
        return text

    def _is_open(self, at: tuple[int, int]) -> bool:
        row, column = at
        exists = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return exists and not self.open.isdisjoint(self.rows[row][column].places)

    def _move_cell(self, down: int, right: int) -> None:
        row = max(0, min(self.cell[0] + down, len(self.rows) - 1))
        self.cell = row, max(0, min(self.cell[1] + right, len(self.rows[row]) - 1))

    def _move_button(self, down: int, right: int) -> None:
        if down and self._lines:
            along = self._lines[self._line].index(self.button)
            line = self._lines[(self._line + down) % len(self._lines)]
            self.button = line[min(along, len(line) - 1)]
        self.button, self._typed = (self.button + right) % len(self.buttons), ""

    def _seek(self, digits: str) -> bool:
        """Move to the first button that has this number, or else one that begins like it."""
        texts = [self._text(button).plain for button in self.buttons]
        for pattern in (rf"\b{digits}\b", rf"\b{digits}"):
            for number, text in enumerate(texts):
                if re.search(pattern, text):
                    self.button, self._typed = number, digits
                    return True
        return False

    def _pick_cell(self) -> Action | None:
        return self._pick(self.rows[self.cell[0]][self.cell[1]].places) if self._is_open(self.cell) else None

    def _push(self, button: Offer | Leaf) -> Action | None:
        return button.action if isinstance(button, Offer) else self._pick(button)

    def _pick(self, pick: Pick) -> Action | None:
        listing, action = not self.on_grid, self.choice.pick(pick)
        self.restart()
        self.on_grid &= not (listing and isinstance(pick, Leaf))
        return action
