"""The colours, and the small pieces of text that every screen is made of."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text

from duckhall.protocol.text import plain

SEAT_COLOURS = (
    *("#5fafff", "#5fd75f", "#ff8700", "#ffd700", "#af87ff", "#ff87d7", "#00d7d7", "#ff8787"),
    *("#afd75f", "#d7af87", "#afd7ff", "#d75fd7", "#bcbcbc", "#afffd7", "#ffd7af", "#87af5f"),
)
BRIGHT = "#ffffff"
FAINT = "#8a8a8a"
DARK = "#4e4e4e"
ACCENT = "#5fd7d7"
GOOD = "#87d787"
DANGER = "#ff5f5f"
DIVIDER = Text.assemble((" │ ", FAINT))


def presses(key: str) -> Style:
    """A click on text of this style presses the key."""
    return Style(meta={"key": key})


def clipped(words: str, width: int, style: str | Style = "") -> Text:
    """Someone else's words, as plain text no wider than `width`."""
    text = Text(plain(words), style)
    text.truncate(width, overflow="ellipsis")
    return text


def keycaps(keys: Iterable[tuple[str, str]]) -> Text:
    """Keys and what they do, each clickable."""
    caps = [Text.assemble((key, f"bold {ACCENT}"), f" {does}", style=presses(key)) for key, does in keys]
    return Text("  ").join(caps)


def flow(pieces: Iterable[list[Text]], width: int, between: Text = DIVIDER) -> list[Text]:
    """Pieces of one line stand side by side while they fit, and taller ones stand alone."""
    lines: list[Text] = []
    joinable = False
    for piece in pieces:
        if joinable and len(piece) == 1 and lines[-1].cell_len + len(between) + piece[0].cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], between, piece[0])
        else:
            lines += piece
            joinable = len(piece) == 1
    return lines


def pips(full: int, of: int, colour: str) -> Text:
    return Text.assemble(("●" * full, colour), ("○" * (of - full), DARK))


def window(length: int, room: int, focus: int) -> range:
    """As much of something long as there is room for, with the focus near the middle."""
    first = max(0, min(focus - room // 2, length - room))
    return range(first, min(length, first + room))
