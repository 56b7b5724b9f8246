"""Sentences about a game, and the default words for a game that writes none.

A sentence holds no player's name: `{2}` stands for seat 2, so each frontend styles and escapes names itself.
"""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from .shapes import PLAIN, Shape, shape_of
from .wire import Ended, Played, PlayedSecretly, Private, TurnBegan

SEAT = re.compile(r"\{([0-9]+)\}")
_UNTYPED = Shape(fields={"seat": Shape("seat")})


def tell(event: Any) -> str:
    """Any event as a sentence, from its type and its fields."""
    match event:
        case Played(seat, action):
            return f"{{{seat}}} chooses: {label(action)}."
        case PlayedSecretly(seat):
            return f"{{{seat}}} has chosen in secret."
        case TurnBegan():
            return ""
        case Ended(()):
            return "No one wins."
        case Ended((winner,)):
            return f"{{{winner}}} wins!"
        case Ended((*others, last)):
            return f"{', '.join(f'{{{seat}}}' for seat in others)} and {{{last}}} win!"
    return f"{label(event)}."


def label(value: Any) -> str:
    """Any action or event in a few words: `Bid 7`, or `Mark: row 1, column 2`."""
    fields = dict(msgspec.to_builtins(value))
    shape = shape_of(type(value)) if isinstance(value, msgspec.Struct) else _UNTYPED
    title = titled(str(fields.pop("type")))
    if isinstance(value, Private):
        del fields["to"]
    match list(fields.items()):
        case []:
            return title
        case [(name, part)] if name != "seat" and not isinstance(part, bool):
            return f"{title} {spelled(part, shape.of(name))}"
    return f"{title}: {_fields(fields, shape)}"


def titled(name: str) -> str:
    """A field's or a type's name, as a heading."""
    return name.replace("_", " ").capitalize()


def spelled(value: Any, shape: Shape = PLAIN) -> str:
    """Any JSON value in words."""
    match value:
        case dict() | list() | tuple() if shape.kind == "by_seat":
            seats = value.items() if isinstance(value, dict) else enumerate(value)
            return f"({', '.join(f'{{{seat}}} {spelled(part, shape.of(seat))}' for seat, part in seats)})"
        case dict():
            return f"({_fields({str(key): part for key, part in value.items()}, shape)})"
        case list() | tuple():
            return f"({', '.join(spelled(part, shape.of(place)) for place, part in enumerate(value))})"
        case bool():
            return "yes" if value else "no"
        case int() if shape.kind == "seat":
            return f"{{{value}}}"
    return "none" if value is None else str(value)


def _fields(fields: dict[str, Any], shape: Shape) -> str:
    words = {name: spelled(part, shape.of(name)) for name, part in fields.items()}
    return ", ".join(
        text if name == "seat" and SEAT.fullmatch(text) else f"{name.replace('_', ' ')} {text}"
        for name, text in words.items()
    )


def name_suffix(names: Sequence[str], seat: int) -> str:
    """Namesakes are told apart by their seats' numbers."""
    return f" {seat + 1}" if names.count(names[seat]) > 1 else ""


def with_names(sentence: str, names: Sequence[str]) -> str:
    """Fill the seats of a sentence with these names."""
    shown = {str(seat): name + name_suffix(names, seat) for seat, name in enumerate(names)}
    return SEAT.sub(lambda seat: shown.get(seat[1], seat[0]), sentence)
