"""Turns a log into the updates that a seat was sent. It only folds, so a log outlives a rule's fix.

Anyone may post a log, and its facts can describe a Room of any size. So the server runs this module as a
process of its own, which the system stops at a limit of time or memory. Its standard output is a file.
"""

import resource
import sys
from collections.abc import Iterator
from contextlib import suppress

from msgspec import to_builtins
from msgspec.structs import replace

from duckhall.engine import Fact
from duckhall.engine.log import MAX_BYTES, BadLog, Log, read_log
from duckhall.games import add_files, find_game
from duckhall.protocol import Code, Refused, Seat, Table, Waiting
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Error

from ..rooms.state import RoomState
from ..rooms.updates import for_seat, shared_update
from ..storage.steps import MARK_LENGTH, Step, pack

ROOM = "REPLAY"
REFUSED = 3
"""The exit status with which the output is an `Error`, and not updates."""
REPLY_BYTES = 4 * MAX_BYTES
MEMORY_BYTES = 512 * 2**20


def updates_of(log: Log, seat: int | None = None, hands: bool = False) -> Iterator[bytes]:
    """One encoded update for each step. Without a seat, they are a spectator's."""
    if seat is not None and not 0 <= seat < log.seats:
        raise Refused(Code.BAD_OPTIONS, f"This game has seats 0 to {log.seats - 1}.")
    state = RoomState(ROOM, {})
    state.game = log.game
    for line, facts in log.facts():
        if log.steps[line].step != len(state.entries):
            raise BadLog(line, f"Step {len(state.entries)} is missing.")
        if facts or not state.entries:  # a refused attempt has none
            try:
                state.fold(b"%0*d" % (MARK_LENGTH, len(state.entries) + 1), _step(log, state, facts))
                update = _update(state, seat, hands)
            except Exception as error:
                raise BadLog(line, "Its events cannot have happened in this game.") from error
            yield update
    if not state.entries:
        raise Refused(Code.BAD_MESSAGE, "The log has no deal.")


def _step(log: Log, state: RoomState, facts: list[Fact]) -> Step[Fact]:
    if state.entries:
        return Step(0, facts)
    seats = tuple(Seat(name, f"seat-{number}") for number, name in enumerate(log.names))
    table = Table(log.game.id, to_builtins(log.options), seats, turn_seconds=0, seed_hash=log.seed_hash)
    return Step(0, facts, table=table, seed=log.seed, content=pack(log.content))


def _update(state: RoomState, seat: int | None, hands: bool) -> bytes:
    assert state.match
    rules, seats = state.match.rules, range(len(state.table.seats))
    awaited = tuple(map(seats.index, state.match.awaited))
    waiting = Waiting(awaited[0] if len(awaited) == 1 else None, None, awaited) if awaited else None
    update = shared_update(state, waiting, words=True, seat=seat)
    shared = encode(replace(update, hands=tuple(map(rules.you, seats))) if hands else update)
    return shared if seat is None else for_seat(shared, state, seat, waiting, words=True)


def _main(seconds: str, seat: str, hands: str, *game_files: str) -> int:
    add_files(game_files)
    resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), int(seconds)))
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    reply, size = sys.stdout.buffer, 0
    try:
        log = read_log(sys.stdin.buffer.read(), find_game)
        for update in updates_of(log, int(seat) if seat else None, bool(hands)):
            size += reply.write(update + b"\n")
            if size > REPLY_BYTES:
                raise Refused(Code.LIMIT_REACHED, f"The log's updates pass {REPLY_BYTES >> 20} MiB.")
    except Refused as refusal:
        error = Error(refusal.code, refusal.message)
    except BadLog as flaw:
        error = Error(Code.BAD_MESSAGE, str(flaw))
    except MemoryError:
        error = Error(Code.LIMIT_REACHED, f"The log takes more than {MEMORY_BYTES >> 20} MiB to replay.")
    else:
        return 0
    reply.seek(0)
    reply.truncate()
    reply.write(encode(error))
    return REFUSED


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
