"""How a game ended, read from its stored steps. It needs neither the game's code nor a fold."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import Struct, msgpack

from duckhall.protocol import Ended, Outcome, Refused, Table

from .pipeline import Damaged, Pipeline, Unavailable
from .steps import MARK_LENGTH, PLAYER, SEALED, Step, decode_step, unseal
from .store import CHAT, HERE, ROOM


class Result(NamedTuple):
    code: str
    table: Table
    """As it was at the end."""
    outcome: Outcome
    ended: int
    """Milliseconds since 1970."""
    entries: Sequence[bytes]
    """The room's steps."""


class Unfinished(NamedTuple):
    moved_at: int
    """The time of the room's last step."""


class Unreadable(NamedTuple):
    newer: bool
    """A newer release stored the room. Otherwise it is damaged."""


class _Fact(Struct):
    type: str


class _Move(Struct):
    seat: int


_fact = msgpack.Decoder(_Fact).decode
_move = msgpack.Decoder(_Move).decode
_ended = msgpack.Decoder(Ended).decode


async def look_up(redis: Pipeline, code: str) -> Result | Unfinished | Unreadable | None:
    """How a room stands, or None if there is no such room. A game in play costs only its last step."""
    key = ROOM + code.encode()
    try:
        last = await redis.call(key, b"LINDEX", key, -1)
        if last is None:
            return None
        if last[MARK_LENGTH : MARK_LENGTH + 1] == SEALED:
            return _read(code, unseal([last]))
        if (step := decode_step(last)).facts and not _ending(step):
            return Unfinished(step.at)
        stored = await redis.call(key, b"LRANGE", key, 0, -1)
        return _read(code, unseal(stored)) if stored else None
    except Damaged, ValueError, IndexError, RecursionError, zlib.error:
        return Unreadable(newer=False)
    except Unavailable:
        raise
    except Refused:
        return Unreadable(newer=True)


async def room_exists(redis: Pipeline, code: str) -> bool:
    key = ROOM + code.encode()
    return bool(await redis.call(key, b"EXISTS", key))


async def attended(redis: Pipeline, code: str) -> bool:
    """Whether anyone is in a room, on any server."""
    key = HERE + code.encode()
    return bool(await redis.call(key, b"EXISTS", key))


async def delete_room(redis: Pipeline, code: str) -> None:
    for key in (ROOM + code.encode(), CHAT + code.encode()):
        await redis.call(key, b"UNLINK", key)


def forfeits(result: Result) -> set[int]:
    """The seats whose players gave the game up: a bot stood in at the end, or made most of their moves."""
    moves = [step for step in map(decode_step, result.entries) if step.facts and not step.content]
    own_lead = Counter[int]()
    for step in moves:
        assert step.facts
        own_lead[_move(step.facts[0]).seat] += 1 if step.by == PLAYER else -1
    seats = enumerate(result.table.seats)
    return {number for number, seat in seats if seat.player and (seat.away or own_lead[number] < 0)}


def _read(code: str, entries: Sequence[bytes]) -> Result | Unfinished:
    steps = map(decode_step, reversed(entries))
    last = next((step for step in steps if step.facts), None)
    if last is None or (ending := _ending(last)) is None:
        return Unfinished(decode_step(entries[-1]).at)
    table = last.table or next((step.table for step in steps if step.table), None)
    if table is None:
        raise ValueError("The room has no table.")
    outcome = Outcome(ending.winners, ending.places, decode_step(entries[0]).seed, ending.scores)
    return Result(code, table, outcome, last.at, entries)


def _ending(step: Step[Any]) -> Ended | None:
    return next((_ended(fact) for fact in step.facts or () if _fact(fact).type == "ended"), None)
