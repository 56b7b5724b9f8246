"""Text that people type."""

import re
from unicodedata import category
from urllib.parse import unquote_plus

from .errors import Code, Refused

CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # no 0, O, 1, I or L
CODE_LENGTH = 8
LINK_LENGTH = 12

_SEPARATOR = r"[\s_\-\u2010-\u2015\u2212\u200b\ufeff]"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def _code(typed: str, field: str, length: int) -> str | None:
    """A code alone, or else one that follows `field=` in a link, whatever is written around that link."""
    code = f"((?:{_SEPARATOR}*+[{CODE_ALPHABET}]){{{length}}})"
    text = unquote_plus(typed).upper()
    found = re.fullmatch(rf"\W*+{code}[\W_]*+", text) or re.search(f"[?&#]{field}={code}(?![A-Z0-9])", text)
    return re.sub(_SEPARATOR, "", found[1]) if found else None


def room_code(typed: str) -> str:
    """The code in what someone typed or pasted: any letter case, spaces, dashes, or a whole invite link."""
    if code := _code(typed, "ROOM", CODE_LENGTH):
        return code
    raise Refused(Code.NO_SUCH_ROOM, f"{typed[:40]!r} is not a room code. {_shape(CODE_LENGTH)}")


def link_code(typed: str) -> str:
    """The same, for the code that links a device."""
    if code := _code(typed, "LINK", LINK_LENGTH):
        return code
    raise Refused(Code.BAD_LINK, f"That is not a link code. {_shape(LINK_LENGTH)}")


def _shape(length: int) -> str:
    return f"A code has {length} letters and digits, and never 0, O, 1, I or L."


def visible_name(typed: str) -> str:
    """A name with its spaces tidied. It is empty if nothing in it can be seen."""
    seen = any(category(char)[0] in "LNPS" and char not in _BLANK_LETTERS for char in typed)
    return " ".join(typed.split()) if seen else ""


def plain(text: str) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)
