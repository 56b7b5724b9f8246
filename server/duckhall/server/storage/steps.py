"""How a step is stored: its random mark, one byte of format version, then MessagePack.

A finished game is sealed: all its steps become one entry, under the last one's mark.
"""

import zlib
from binascii import b2a_base64
from functools import cache, lru_cache
from random import getrandbits
from time import time
from typing import Any, Final, Literal

import msgspec
from msgspec import Raw, Struct

from duckhall.engine import Fact, Game
from duckhall.protocol import Code, Refused, Table

MARK_LENGTH = 8
VERSION = b"\x01"
SEALED = b"\x81"


type By = Literal[0, 1, 2]
"""Who made a move."""
PLAYER: Final = 0
BOT: Final = 1
CLOCK: Final = 2


class Step[F](Struct, array_like=True, omit_defaults=True, gc=False):
    """One change to a room. Fields are stored by position, so a new one goes last."""

    at: int
    """Milliseconds since 1970. Deadlines count from it."""
    facts: list[F] | None = None
    """The deal, or one decision."""
    by: By = PLAYER
    table: Table | None = None
    """The whole table, if it changed."""
    removed: str = ""
    """A player whom the host removed."""
    seed: str = ""
    """In the first step."""
    content: bytes = b""
    """With the deal: the game's content, such as its quest, as MessagePack."""
    rules: int = 1
    """The version of the game that made the facts."""
    readmitted: str = ""
    """A removed player whom the host let back."""


pack = msgspec.msgpack.Encoder().encode


def now_ms() -> int:
    return int(time() * 1000)


def encode_step(step: Step[Any]) -> bytes:
    # A mark must differ from its rivals, and need not be unpredictable.
    return b2a_base64(getrandbits(48).to_bytes(6), newline=False) + VERSION + pack(step)


def seal(entries: list[bytes]) -> bytes:
    return entries[-1][:MARK_LENGTH] + SEALED + zlib.compress(pack(entries), 1)


def unseal(stored: list[bytes]) -> list[bytes]:
    """The steps of a room, from its whole list."""
    if not stored or stored[0][MARK_LENGTH : MARK_LENGTH + 1] != SEALED:
        return stored
    return (
        msgspec.msgpack.decode(zlib.decompress(stored[0][MARK_LENGTH + 1 :]), type=list[bytes]) + stored[1:]
    )


def decode_step(entry: bytes, fact_type: Any = Raw) -> Step[Any]:
    if entry[MARK_LENGTH : MARK_LENGTH + 1] != VERSION:
        raise Refused(Code.INTERNAL, "A newer version of Duckhall stored this room. Upgrade this server.")
    return _decoder(fact_type).decode(memoryview(entry)[MARK_LENGTH + 1 :])


def decode_game_step(entry: bytes, game: Game) -> Step[Fact]:
    """A step with its facts as the game has them today, whichever version stored them."""
    if game.version == 1:
        try:
            if (step := decode_step(entry, game.fact_type)).rules == 1:
                return step
        except msgspec.ValidationError:  # a later version may have stored it, which `upgraded` reports
            pass
    step = decode_step(entry, Any)
    if step.facts is not None:
        step.facts = game.upgraded(step.facts, step.rules)
    return step


@cache
def _decoder(fact_type: Any) -> msgspec.msgpack.Decoder[Step[Any]]:
    return msgspec.msgpack.Decoder(Step[fact_type])


@lru_cache(maxsize=64)
def decode_content(content: bytes, content_type: Any) -> Any:
    """Rooms with the same content share one copy."""
    return msgspec.msgpack.decode(content, type=content_type)
