"""Sentences about a game, and the default words for a game that writes none.

A sentence holds no player's name: `{2}` stands for seat 2, so each frontend styles and escapes names itself.
"""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from .wire import Ended, Played, PlayedSecretly, TurnBegan

SEAT = re.compile(r"\{([0-9]+)\}")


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
    title = str(fields.pop("type")).replace("_", " ").capitalize()
    match list(fields.items()):
        case []:
            return title
        case [(name, part)] if name != "seat" and not isinstance(part, bool):
            return f"{title} {_spelled(part)}"
    return f"{title}: {_fields(fields)}"


def _fields(fields: dict[str, Any]) -> str:
    return ", ".join(
        f"{{{part}}}" if name == "seat" and part is not None else f"{name.replace('_', ' ')} {_spelled(part)}"
        for name, part in fields.items()
    )


def _spelled(value: Any) -> str:
    match value:
        case dict():
            return f"({_fields({str(key): part for key, part in value.items()})})"
        case list() | tuple():
            return f"({', '.join(map(_spelled, value))})"
        case bool():
            return "yes" if value else "no"
    return "none" if value is None else str(value)


def name_suffix(names: Sequence[str], seat: int) -> str:
    """Namesakes are told apart by their seats' numbers."""
    return f" {seat + 1}" if names.count(names[seat]) > 1 else ""


def with_names(sentence: str, names: Sequence[str]) -> str:
    """Fill the seats of a sentence with these names."""
    shown = {str(seat): name + name_suffix(names, seat) for seat, name in enumerate(names)}
    return SEAT.sub(lambda seat: shown.get(seat[1], seat[0]), sentence)
