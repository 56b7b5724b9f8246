"""The line of ducks, drawn."""

from rich.text import Text

from duckhall.protocol.sitting_ducks.events import Shot
from duckhall.protocol.sitting_ducks.view import SittingDucksView, Space

from ..ink import ACCENT, BRIGHT, FAINT, presses
from ..seating import Seating
from .picking import Picking
from .sprites import WATER, picture


def draw_pond(
    view: SittingDucksView,
    seating: Seating,
    picking: Picking | None,
    shots: list[Shot],
    width: int,
    large: bool,
) -> Text:
    """The line of ducks, with its targets. `width` is that of one space."""
    line = [view.line[space] for space in picking.order] if picking else view.line
    struck = {shot.space: shot for shot in shots}
    columns = []
    for number, space in enumerate(line):
        column = [
            Text.assemble((" ◎ target " if number in view.targets else "", f"bold {BRIGHT} on #d70000")),
            *picture(_layers(space, struck.get(number)), large),
            _water(number, picking, width),
            *_owners(space, seating, width - 1),
        ]
        columns.append([_centred(text, width, f"space {number + 1}") for text in column])
    return Text("\n", no_wrap=True).join(Text().join(row) for row in zip(*columns, strict=True))


def _layers(space: Space, shot: Shot | None) -> tuple[tuple[str, int], ...]:
    layers = [] if space.hidden is None else [("hidden", space.hidden)]
    if space.duck is not None:
        layers.append(("duck" if space.diving is None else "diver", space.duck))
    if shot:
        layers.append(("splash" if shot.hit in ("water", "diver") else "bang", shot.duck or 0))
    return tuple(layers)


def _water(number: int, picking: Picking | None, width: int) -> Text:
    """The waves under a space. They carry its number, which lights up when it can be picked."""
    label, style = f" {number + 1} ", BRIGHT
    if picking and picking.card is not None:
        if number == picking.cursor:
            label, style = f" ▸ {number + 1} ◂ ", f"bold #000000 on {BRIGHT}"
        elif number in picking.spaces:
            label, style = f" ✓ {number + 1} ✓ ", f"bold #000000 on {ACCENT}"
        elif number in picking.options:
            label, style = f" [{number + 1}] ", f"bold #000000 on {ACCENT}"
    left, right = (width - len(label)) // 2, (width - len(label) + 1) // 2
    return Text.assemble("~" * left, (label, style), "~" * right, style=f"#0087af on {WATER}")


def _owners(space: Space, seating: Seating, width: int) -> list[Text]:
    if space.duck is None:
        return [Text("water", FAINT), Text()]
    if space.hidden is not None:
        note = Text.assemble(("hides ", FAINT), seating.name(space.hidden, width - 6))
    else:
        note = Text("" if space.diving is None else "diving", FAINT)
    return [seating.name(space.duck, width), note]


def _centred(text: Text, width: int, key: str) -> Text:
    centred = Text.assemble(text, style=presses(key))
    centred.align("center", width)
    return centred
