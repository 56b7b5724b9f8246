"""A grid, with a cursor if the game's actions name its cells."""

from collections.abc import Collection
from itertools import batched
from math import isqrt
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from ..ink import ACCENT, BRIGHT, FAINT, SEAT_COLOURS, presses, window
from ..seating import Seating
from .choice import Place
from .part import CHANGED, Part

STRIP = 8
"""A list of cells that is not a square is wrapped at this width."""
CELL_WIDTH = 12


class Cell(NamedTuple):
    part: Part
    places: frozenset[Place]
    """The ways in which an action may name it."""
    blank: str
    """What stands for it when it is empty."""


class Pointing(NamedTuple):
    """What a decision shows on the grid."""

    open: Collection[Place] = ()
    picked: Collection[frozenset[Place]] = ()
    cursor: tuple[int, int] | None = None


def is_grid(part: Part) -> bool:
    """Whether it is the game's grid, or else rows of plain values, all of one length."""
    if not (isinstance(part.value, list) and part.value):
        return False
    rows = part.parts.values()
    widths = {len(row.value) if isinstance(row.value, list) else 0 for row in rows}
    rectangle = len(widths) == 1 and min(len(rows), *widths) > 1
    plain = all(cell.scalar for row in rows for cell in row.parts.values())
    return part.shape.kind == "grid" or (rectangle and plain)


def _has_rows(part: Part) -> bool:
    return all(isinstance(row, list) for row in part.value)


def rows_of(part: Part) -> list[tuple[Cell, ...]]:
    """The rows of a grid that is a list of rows, or a list of cells."""
    if _has_rows(part):
        return [
            tuple(
                Cell(cell, frozenset((Place(row, column), Place(row), Place(None, column))), "·")
                for column, cell in enumerate(cells.parts.values())
            )
            for row, cells in enumerate(part.parts.values())
        ]
    cells = [Cell(cell, frozenset([Place(number=int(key))]), f"·{key}") for key, cell in part.parts.items()]
    side = isqrt(len(cells))
    return list(batched(cells, side if side * side == len(cells) else STRIP, strict=False))


def draw_grid(part: Part, seating: Seating, width: int, pointing: Pointing) -> list[Text]:
    """Of a grid that is too wide, the columns around the cursor. Without a cursor, one band after another."""
    rows = rows_of(part)
    faces = [[_face(cell, seating) for cell in row] for row in rows]
    columns, margin = max(map(len, rows)), len(str(len(rows))) + 1
    size = max([len(str(columns - 1)), *(face.cell_len for row in faces for face in row)])
    size += 2 if columns * (size + 2) <= width - margin else 1
    fit = max(1, (width - margin) // size)
    bands = (
        [window(columns, fit, pointing.cursor[1])]
        if pointing.cursor
        else batched(range(columns), fit, strict=False)
    )
    lines, axes = [], _has_rows(part)
    for band in bands:
        if axes:
            lines.append(Text(" " * margin + "".join(f"{column:^{size}}" for column in band), FAINT))
        for row, cells in enumerate(rows):
            line = Text.assemble((f"{row if axes else '':<{margin}}", FAINT))
            for column in (column for column in band if column < len(cells)):
                face = faces[row][column]
                face.align("center", size)
                face.stylize(_style(cells[column], (row, column), pointing))
                line.append(face)
            lines.append(line)
    return lines


def _face(cell: Cell, seating: Seating) -> Text:
    value = cell.part.value
    if cell.part.shape.kind == "seat" and seating.has(str(value)):
        return Text(f"●{value + 1}", f"bold {SEAT_COLOURS[value]}")
    face = Text(cell.blank, FAINT) if value in (None, "") else cell.part.words(seating)
    face.truncate(CELL_WIDTH, overflow="ellipsis")
    return face


def _style(cell: Cell, at: tuple[int, int], pointing: Pointing) -> Style:
    is_open = any(place in pointing.open for place in cell.places)
    if at == pointing.cursor:
        look = f"bold #000000 on {BRIGHT if is_open else FAINT}"
    elif cell.places in pointing.picked:
        look = f"bold #000000 on {ACCENT}"
    else:
        look = f"{f'bold underline {ACCENT}' * is_open} {CHANGED * cell.part.changed}"
    style = Style.parse(look.strip() or "none") + Style(meta={"cursor": at == pointing.cursor})
    return style + presses(f"cell {at[0]} {at[1]}") if is_open else style
