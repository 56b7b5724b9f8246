"""Turns a log into the updates that a seat was sent. A log that fails its check is still shown.

Anyone may post a log, and its facts can describe a Room of any size. So the server runs this module as a
process of its own, which the system stops at a limit of time or memory. Its standard output is a file.
"""

import dataclasses
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress

from msgspec import to_builtins
from msgspec.structs import replace

from duckhall.bots import stand_in
from duckhall.engine import Fact
from duckhall.engine.divergence import Diverged
from duckhall.engine.log import MAX_BYTES, BadLog, Log, read_log
from duckhall.engine.replay import replay
from duckhall.games import add_files, find_game
from duckhall.protocol import Code, DuckhallError, Played, Refused, Seat, Table, Waiting
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Check, Error

from ..rooms.state import RoomState, with_seat
from ..rooms.updates import for_seat, shared_update
from ..storage.steps import BOT, CLOCK, MARK_LENGTH, PLAYER, Step, pack

ROOM = "REPLAY"
REFUSED = 3
"""The exit status with which the output is an `Error`, and not updates."""
REPLY_BYTES = 4 * MAX_BYTES
MEMORY_BYTES = 512 * 2**20


def updates_of(log: Log, seat: int | None = None, hands: bool = False) -> Iterator[bytes]:
    """One encoded update for each step. Without a seat, they are a spectator's."""
    if seat is not None and not 0 <= seat < log.seats:
        raise Refused(Code.BAD_OPTIONS, f"This game has seats 0 to {log.seats - 1}.")
    state, check = RoomState(ROOM, {}), _check(log)
    state.game = log.game
    for line, facts in log.facts():
        if log.steps[line].step != len(state.entries):
            raise BadLog(line, f"Step {len(state.entries)} is missing.")
        if facts or not state.entries:  # a refused attempt has none
            try:
                step = _move(state, facts, log.steps[line].by) if state.entries else _deal(log, facts)
                state.fold(b"%0*d" % (MARK_LENGTH, len(state.entries) + 1), step)
                update = _update(state, seat, hands, check if len(state.entries) == 1 else None)
            except Exception as error:
                raise BadLog(line, "Its events cannot have happened in this game.") from error
            yield update
    if not state.entries:
        raise Refused(Code.BAD_MESSAGE, "The log has no deal.")


def _check(log: Log) -> Check:
    """Play the log again by the rules. A last action with no events, which they refused, is left out."""
    steps = log.steps.copy()
    if len(steps) > 1 and not steps[max(steps)].events:
        steps.popitem()
    try:
        replay(dataclasses.replace(log, steps=steps))
    except Diverged as divergence:
        return Check("failed", divergence.what)
    except BadLog as flaw:
        return Check("failed", str(flaw))
    except DuckhallError as older_rules:
        return Check("unchecked", str(older_rules))
    return Check("passed")


def _move(state: RoomState, facts: list[Fact], by: str | None) -> Step[Fact]:
    """A step as the room stored it. The table shows a stand-in for as long as one moves for the seat."""
    step = Step(0, facts, CLOCK if by == "timeout" else BOT if by == "stand_in" else PLAYER)
    if isinstance(played := facts[0], Played):
        seat = state.table.seats[played.seat]
        bot = stand_in(state.game) if step.by == BOT else ""
        if bot != seat.bot:
            step.table = with_seat(state.table, played.seat, replace(seat, bot=bot))
    return step


def _deal(log: Log, facts: list[Fact]) -> Step[Fact]:
    seats = tuple(Seat(name, f"seat-{number}") for number, name in enumerate(log.names))
    table = Table(log.game.id, to_builtins(log.options), seats, turn_seconds=0, seed_hash=log.seed_hash)
    return Step(0, facts, table=table, seed=log.seed, content=pack(log.content))


def _update(state: RoomState, seat: int | None, hands: bool, check: Check | None) -> bytes:
    assert state.match
    rules, seats = state.match.rules, range(len(state.table.seats))
    awaited = tuple(map(seats.index, state.match.awaited))
    waiting = Waiting(awaited[0] if len(awaited) == 1 else None, None, awaited) if awaited else None
    update = shared_update(state, waiting, words=True, seat=seat)
    shared = encode(replace(update, check=check, hands=tuple(map(rules.you, seats)) if hands else ()))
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
