"""From keys to one of the prompt's actions: by menu, and for a move, on the map too."""

from rich.text import Text

from duckhall.protocol import Action, Prompt
from duckhall.protocol.duckgeon.actions import Move
from duckhall.protocol.duckgeon.view import At, DuckgeonView, Vantage
from duckhall.protocol.text import plain

from ..ink import ACCENT, BRIGHT, DANGER, FAINT, GOOD, presses, window
from ..seating import Seating
from .chamber import occupants
from .choices import Choice

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Menu:
    def __init__(self, prompt: Prompt, view: DuckgeonView, top: tuple[Choice, ...]) -> None:
        self.view = view
        self.top = top
        self.moves = {move.to: move for move in prompt.actions if isinstance(move, Move)}
        spaces = list(self.moves)
        vantages = [hint for hint in prompt.hints if isinstance(hint, Vantage)]
        self.contact = {one.target: {spaces[index] for index in one.contact} for one in vantages}
        self.sight = {one.target: {spaces[index] for index in one.sight} for one in vantages}
        self._open(None)
        self.at: At | None = self.choice.action.to if isinstance(self.choice.action, Move) else None
        """The cursor on the map."""
        self._rows = 1

    @property
    def choice(self) -> Choice:
        return self.lines[self.cursor]

    def press(self, key: str) -> Action | None:
        if key in _ARROWS:
            self._step(*_ARROWS[key])
        elif key in ("escape", "backspace"):
            self._open(None)
        elif key == "enter":
            return self.moves.get(self.at) if self.at else self._pick(self.cursor)
        elif key.startswith("at "):
            _, x, y = key.split()
            return self._click((int(x), int(y)))
        elif key.startswith("line "):
            return self._pick(int(key[5:]))
        elif key in (keys := self._keys()):
            return self._pick(keys.index(key))
        elif any(choice.key == key for choice in self.top):
            self._open(None)
            return self.press(key)
        return None

    def draw(self, seating: Seating, width: int, rows: int) -> Text:
        """The menu, in as many columns as it takes. What still does not fit scrolls with the cursor."""
        lines = [self._line(number, key, seating) for number, key in enumerate(self._keys())]
        for line in lines:  # in a move the arrow keys are busy with the map, so two columns must fit
            line.truncate(width // 2 - 2 if self.moves else width - 2, overflow="ellipsis")
        for height in range(min(rows, len(lines)), len(lines) + 1):
            self._rows = height
            firsts = range(0, len(lines), self._rows)
            widths = [max(line.cell_len for line in lines[first:][: self._rows]) + 1 for first in firsts]
            if sum(widths) < width:
                break
        for number, line in enumerate(lines):
            line.pad_right(widths[number // self._rows] - line.cell_len)
        shown = window(self._rows, rows, self.cursor % self._rows)
        drawn = [Text().join(lines[row :: self._rows]) for row in shown]
        for row, more, mark in ((0, shown.start > 0, "↑"), (-1, shown.stop < self._rows, "↓")):
            drawn[row].append(mark * more, ACCENT)
        return Text("\n", no_wrap=True).join(drawn + [Text()] * (rows - len(drawn)))

    def _line(self, number: int, key: str, seating: Seating) -> Text:
        choice = self.lines[number]
        live = choice.action or choice.further
        chosen = self.moves.get(self.at) == choice.action if self.at else number == self.cursor
        title = seating.sentence(choice.title)
        title.stylize_before(f"bold {BRIGHT}" if chosen and live else "" if live else FAINT)
        if self.parent or choice.aside:
            title.pad_right(
                max(seating.sentence(one.title).cell_len for one in self.lines) + 1 - title.cell_len
            )
        return Text.assemble(
            ("▸" if chosen else " ", f"bold {BRIGHT}"),
            (f"{key or ' '} ", f"bold {ACCENT}" if live else FAINT),
            title,
            (choice.note and f" {choice.note}", GOOD),
            (choice.warning and f" {choice.warning}", f"bold {DANGER}"),
            (plain(choice.aside), FAINT),
            style=presses(f"line {number}"),
        )

    def _keys(self) -> list[str]:
        return [one.key or (str(number + 1) if number < 9 else "") for number, one in enumerate(self.lines)]

    def _open(self, parent: Choice | None) -> None:
        self.parent = parent
        self.lines = parent.further if parent else self.top
        self.cursor = next(number for number, one in enumerate(self.lines) if one.action or one.further)

    def _pick(self, number: int) -> Action | None:
        self.cursor = number
        choice = self.choice
        if choice.further:
            self._open(choice)
        return choice.action

    def _step(self, right: int, down: int) -> None:
        if self.at and self.view.room:
            x, y, rows = self.at[0] + right, self.at[1] + down, self.view.room.map
            self.at = (x, y) if 0 <= y < len(rows) and 0 <= x < len(rows[0]) else self.at
        else:
            column = self._rows if self._rows < len(self.lines) else 1
            self.cursor = (self.cursor + down + right * column) % len(self.lines)

    def _click(self, at: At) -> Action | None:
        if self.moves:
            self.at = at
            return self.moves.get(at)
        if who := occupants(self.view).get(at):
            return next((one.action for one in self.lines if who.id in (one.target, *one.swept)), None)
        return None
