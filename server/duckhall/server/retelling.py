"""A log, as the updates that a seat was sent. It is folded, not judged, so it outlives a rule's fix.

Anyone may post a log, and its facts can describe a Room of any size. So the server runs this module as a
process of its own, which the system stops at a limit of time or memory.
"""

import resource
import sys
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from duckhall.games import GAMES
from duckhall.games.game import Fact
from duckhall.games.log import MAX_BYTES, BadLog, Log, read_log
from duckhall.protocol import Code, Refused, Seat, Table, Waiting
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Error

from .ledger import Ledger
from .storage.steps import MARK_LENGTH, Step, pack
from .updates import for_seat, shared_update

ROOM = "REPLAY"
REFUSED = 3
"""The exit status with which the output is an `Error`, and not updates."""
REPLY_BYTES = 4 * MAX_BYTES
MEMORY_BYTES = 512 * 2**20


def retell(log: Log, seat: int | None = None, hands: bool = False) -> Iterator[bytes]:
    """One encoded update for each step. Without a seat, they are a spectator's."""
    if seat is not None and not 0 <= seat < log.seats:
        raise Refused(Code.BAD_OPTIONS, f"This game has seats 0 to {log.seats - 1}.")
    ledger = Ledger(ROOM, GAMES)
    ledger.game = log.game
    for line, facts in log.facts():
        if log.steps[line].step != len(ledger.entries):
            raise BadLog(line, f"Step {len(ledger.entries)} is missing.")
        if facts:  # a refused attempt has none
            try:
                ledger.fold(b"%0*d" % (MARK_LENGTH, len(ledger.entries) + 1), _step(log, ledger, facts))
                update = _update(ledger, seat, hands)
            except Exception as error:
                raise BadLog(line, "Its events cannot have happened in this game.") from error
            yield update
    if not ledger.entries:
        raise Refused(Code.BAD_MESSAGE, "The log has no deal.")


def _step(log: Log, ledger: Ledger, facts: list[Fact]) -> Step[Fact]:
    if ledger.entries:
        return Step(0, facts)
    seats = tuple(Seat(name, f"seat-{number}") for number, name in enumerate(log.names))
    table = Table(log.game.id, log.options, seats, turn_seconds=0, seed_hash=log.seed_hash)
    return Step(0, facts, table=table, seed=log.seed, content=pack(log.content))


def _update(ledger: Ledger, seat: int | None, hands: bool) -> bytes:
    assert ledger.match
    state, seats = ledger.match.state, range(len(ledger.table.seats))
    update = shared_update(ledger, None if state.ending else Waiting(seats.index(state.seat)), words=True)
    shared = encode(replace(update, hands=tuple(map(state.you, seats))) if hands else update)
    return shared if seat is None else for_seat(shared, ledger, seat, update.waiting)


def _main(seconds: str, seat: str, hands: str) -> int:
    resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), int(seconds)))
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    reply = bytearray()
    try:
        for update in retell(read_log(sys.stdin.buffer.read()), int(seat) if seat else None, bool(hands)):
            reply += update + b"\n"
            if len(reply) > REPLY_BYTES:
                raise Refused(Code.LIMIT_REACHED, f"The log's updates pass {REPLY_BYTES >> 20} MiB.")
    except Refused as refusal:
        error = Error(refusal.code, refusal.message)
    except BadLog as flaw:
        error = Error(Code.BAD_MESSAGE, str(flaw))
    except MemoryError:
        error = Error(Code.LIMIT_REACHED, f"The log takes more than {MEMORY_BYTES >> 20} MiB to replay.")
    else:
        sys.stdout.buffer.write(reply)
        return 0
    sys.stdout.buffer.write(encode(error))
    return REFUSED


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
