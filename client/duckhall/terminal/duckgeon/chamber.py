"""The map of a Room, and the tokens on it."""

from collections.abc import Mapping

from rich.text import Text

from duckhall.protocol.duckgeon.story import space_name
from duckhall.protocol.duckgeon.view import DUCK_IDS, LOW, TALL, WALL, At, Beastie, Duck, DuckgeonView

from ..ink import BRIGHT, DANGER, DARK, FAINT, SEAT_COLOURS, presses, window

_LOOKS = {
    "mouse": "🐭",
    "zombie": "🧟",
    "skeleton": "💀",
    "boar": "🐗",
    "turtle": "🐢",
    "frog": "🐸",
    "bat": "🦇",
    "spider": "🦂",
    "weasel": "🦦",
    "mushroom": "🍄",
    "ghost": "👻",
    "manticore": "🦁",
    "horror": "👹",
    "tentacle": "🦑",
    "duckthulhu": "🐙",
}
_SCENERY = {WALL: ("█", "#585858"), TALL: ("▓", "#af875f"), LOW: ("▄", "#875f00")}
_FLOORS = ("#262626", "#303030")
_MARGIN = 3

type Marks = Mapping[At, tuple[str, str]]
"""Spaces to light up, each with a sign for bare floor and a background."""


def occupants(view: DuckgeonView) -> dict[At, Duck | Beastie]:
    found: dict[At, Duck | Beastie] = {at: one for one in view.beasties for at in one.spaces}
    return found | {duck.at: duck for duck in view.ducks if duck.at}


def token(who: Duck | Beastie, numbered: bool = True) -> Text:
    """Three cells that stand for someone, on the map and beside their name."""
    if isinstance(who, Duck):
        seat = DUCK_IDS.index(who.id)
        face, number, ink, paper = "🦆", str(seat + 1), "#000000", SEAT_COLOURS[seat]
    else:
        face, number, ink, paper = _LOOKS[who.look], who.id[-1], BRIGHT, "#870000"
    if numbered and who.max_fatty and not who.standing:
        return Text(
            face + ("z" if who.fatty else "↓"), f"bold {paper if isinstance(who, Duck) else ink} on {DARK}"
        )
    return Text(face + (number if numbered and number in "0123456789" else " "), f"bold {ink} on {paper}")


def draw_map(view: DuckgeonView, marks: Marks, focus: At, width: int, height: int) -> Text:
    """The map in the largest spaces that fit. One that is too large even so scrolls with the focus."""
    assert view.room is not None
    rows = view.room.map
    large = _MARGIN + 5 * len(rows[0]) <= width and 1 + 2 * len(rows) <= height
    wide, tall = (5, 2) if large else (3, 1)
    columns = window(len(rows[0]), (width - _MARGIN) // wide, focus[0])
    present = occupants(view)
    lines = [Text(" " * _MARGIN + "".join(space_name((x, 0))[0].center(wide) for x in columns), FAINT)]
    for y in window(len(rows), (height - 1) // tall, focus[1]):
        spaces = [_space(rows[y][x], (x, y), present.get((x, y)), marks, wide) for x in columns]
        for line in range(tall):
            margin = Text(f"{'' if line else y + 1:>2} ", FAINT)
            lines.append(Text.assemble(margin, *(space[line] for space in spaces)))
    return Text("\n", no_wrap=True).join(lines)


def _space(ground: str, at: At, who: Duck | Beastie | None, marks: Marks, wide: int) -> list[Text]:
    sign, lit = marks.get(at, ("", ""))
    floor = f"{BRIGHT} on {lit or _FLOORS[sum(at) % 2]}"
    if who:
        face = token(who)
        style = f"bold #000000 on {lit}" if lit in (BRIGHT, DANGER) else str(face.style)
        lines = [face.plain, f"♥{who.fatty}" if at == who.at else ""]
    elif ground in _SCENERY:
        block, colour = _SCENERY[ground]
        fill = block * (wide if ground == WALL else wide - 2 * (wide > 3))
        style, lines = f"{floor} {BRIGHT if lit else colour}", [fill, fill.replace("▄", "█")]
    else:
        style, lines = f"{floor} #000000" if lit == BRIGHT else floor, [sign, ""]
    texts = [Text(line, presses(f"at {at[0]} {at[1]}")) for line in lines]
    for text in texts:
        text.align("center", wide)
        text.stylize(style)
    return texts
