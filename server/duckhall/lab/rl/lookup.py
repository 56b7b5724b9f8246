"""Finding a game's encodings, through entry points."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from duckhall.protocol import Code, Refused

from .encoding import Encoding
from .hashing import hashed

ENTRY_POINTS = "duckhall.encodings"


@cache
def encodings_of(game: str) -> Mapping[str, Encoding]:
    """The encodings of a game's id, by name, with the default first. Every game has `hashed`."""
    points = entry_points(group=ENTRY_POINTS, name=game)
    own: Mapping[str, Encoding] = next((point.load() for point in points), {})
    return {**own, "hashed": hashed()}


def find_encoding(game: str, wanted: str | Encoding | None) -> tuple[str, Encoding]:
    """The encoding that someone chose for a game, and its name."""
    if isinstance(wanted, Encoding):
        return "custom", wanted
    known = encodings_of(game)
    name = next(iter(known)) if wanted is None else wanted.strip().lower()
    if name not in known:
        raise Refused(Code.BAD_OPTIONS, f"{game} has no encoding {wanted!r}. It has {', '.join(known)}.")
    return name, known[name]
