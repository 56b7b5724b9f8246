"""What a room does unasked, and when: bots move, and turns time out. It is pure."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from duckhall.protocol import Waiting

from ..storage.steps import PLAYER
from .state import RoomState

GRACE_SECONDS = 10
"""No turn times out for this long after a room wakes, or after trouble that was not the player's."""
DEFER_SECONDS = 1
"""The server that committed last goes first, and the others wait this long."""


@dataclass(slots=True)
class Conditions:
    """What one server knows about a room that its steps do not say."""

    quick_seconds: float
    """How long a quick match waits for people."""
    attended: bool = False
    """A seated player is in the room on this server. With only spectators, or no one, a room is paused."""
    deferring: bool = False
    """Another server in the room may have committed last."""
    grace_until: float = 0.0
    thinking: frozenset[int] = frozenset()
    """Seats whose bots have been asked for a move, and have not answered."""


def next_due(state: RoomState, conditions: Conditions) -> tuple[float, int | None]:
    """When the server must next move, and for which seat. The time is infinite if nothing is pending."""
    due, due_seat = inf, None
    if not (conditions.attended and state.entries):
        return due, due_seat
    for seat in state.movers:
        if seat not in conditions.thinking and (at := _move_due(state, conditions, seat)) < due:
            due, due_seat = at, seat
    return due + (DEFER_SECONDS if conditions.deferring else 0), due_seat


def _move_due(state: RoomState, conditions: Conditions, seat: int) -> float:
    table = state.table
    if state.movers[seat] == PLAYER:
        return max(state.deadline(seat), conditions.grace_until)
    if table.seats[seat].away and all(one.bot for one in table.seats):
        return state.since + min(table.turn_seconds or 60, 60) / 30  # leave time to take the seat back
    return state.since if conditions.deferring else 0


def plays_itself(state: RoomState, present: Iterable[int | None]) -> bool:
    """Whether bots stand in for all the seats whose players are present, so that no one waits to move."""
    return all(seat is None or state.table.seats[seat].bot for seat in present)


def grace_on_waking(state: RoomState, now: float) -> float:
    """Until when no turn may time out in a room that resumes. A turn that ran out meanwhile starts again."""
    expired = any(state.deadline(seat) < now for seat in state.movers)
    return now + max(GRACE_SECONDS, state.table.turn_seconds if expired else 0)


def ms_left(state: RoomState, conditions: Conditions, seat: int, now: float) -> int | None:
    """What an awaited seat's clock shows, or None if no clock is running."""
    if not state.table.turn_seconds:
        return None
    # Another server may give no grace, so the stored deadline is the one to tell while it stands.
    left = state.deadline(seat) - now
    if left > 0:
        return int(left * 1000)
    return _ms(conditions.grace_until - now) if conditions.attended else None


def waiting(state: RoomState, conditions: Conditions, now: float) -> Waiting | None:
    """Whom the room waits for, and how long."""
    if state.match is None:
        return Waiting(None, _ms(state.since + conditions.quick_seconds - now)) if state.table.quick else None
    if not state.movers:
        return None
    seats = state.match.awaited
    if len(seats) == 1:
        return Waiting(seats[0], ms_left(state, conditions, seats[0], now), seats)
    return Waiting(None, ms_left(state, conditions, max(seats, key=state.awaited_since), now), seats)


def _ms(seconds: float) -> int:
    return int(seconds * 1000) if seconds > 0 else 0
