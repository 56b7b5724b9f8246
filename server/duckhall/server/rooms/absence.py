"""The rules for players who are not connected, so that those who remain can always go on. They are pure.

- A quick match deals only to people who are there, and soon frees the seat of one who is not.
- In any other lobby, a rematch's too, someone who is there acts as host for a host who has gone.
- In a game with a clock, the clock deals with absence. With none, the others may hand the seat to a bot.
- Whoever comes back gets back what they had, which `seating.sit` sees to.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import ceil, inf

from msgspec.structs import replace

from duckhall.protocol import Code, Refused, Seat, Table

from . import seating
from .state import RoomState, with_seat

GONE_SECONDS = 30
"""Someone who has been disconnected for this long has gone."""
QUICK_SECONDS = 3
"""A quick match keeps a disconnected player's seat for this long: enough to reload a page."""
SETTLE_SECONDS = 1
"""Presence lags behind the steps, so nothing is taken from anyone this soon after the table changed."""


@dataclass(frozen=True, slots=True)
class Absences:
    """Who is connected to a room, on any server, and since when each other seated player has not been."""

    present: frozenset[str] = frozenset()
    since: Mapping[str, float] = field(default_factory=dict)

    def gone_at(self, player: str) -> float:
        return self.since.get(player, inf) + GONE_SECONDS

    def gone(self, now: float) -> tuple[str, ...]:
        return tuple(sorted(player for player in self.since if self.gone_at(player) <= now))


def expected(state: RoomState) -> set[str]:
    """The players whose absence could hold the room up."""
    if not state.entries or state.over:
        return set()
    return {seat.player for seat in state.table.seats if seat.player and not seat.bot}


def must_wait(state: RoomState, absences: Absences, player: str) -> bool:
    """Whether this player, by taking a quick match's last seat, would deal in someone who may be absent."""
    if not state.entries or not state.table.quick or state.table.seat_of(player) is not None:
        return False
    return sum(seat.free for seat in state.table.seats) == 1 and not expected(state) <= absences.present


def next_due(state: RoomState, absences: Absences, quick_wait: float, now: float) -> float:
    """When the table must next change, or someone becomes gone. It is infinite if nothing is pending."""
    going = (at for at in map(absences.gone_at, absences.since) if at > now)
    return min((*going, *(at for at, _ in _changes(state, absences, quick_wait))), default=inf)


def settle(state: RoomState, absences: Absences, quick_wait: float, now: float) -> None:
    """Add a step for the first change that is due, if any."""
    for at, table in _changes(state, absences, quick_wait):
        if at <= now:
            return state.set_table(table, now)
    return None


def _changes(state: RoomState, absences: Absences, quick_wait: float) -> Iterator[tuple[float, Table]]:
    """Each table that these absences lead to, and when."""
    if not state.entries or state.over:
        return
    table, settled = state.table, state.last.at / 1000 + SETTLE_SECONDS
    here = [seat.player for seat in table.seats if seat.player in absences.present]
    if state.match:
        for number, seat in enumerate(table.seats):
            if seat.away == "disconnected" and seat.player in here:  # it came back as it was handed over
                yield 0, with_seat(table, number, Seat(seat.name, seat.player))
    elif table.quick:
        for number, seat in enumerate(table.seats):
            if seat.player in absences.since:
                at = max(absences.since[seat.player] + QUICK_SECONDS, settled)
                yield at, with_seat(table, number, Seat())
        if here and expected(state) <= absences.present and not state.problem:
            yield state.since + quick_wait, seating.filled_with_bots(state)
    elif table.absent_host in here:
        yield 0, seating.hosted_by(table, table.absent_host)
    elif here and table.host in absences.since:
        acting = replace(table, host=here[0], absent_host=table.absent_host or table.host)
        yield max(absences.gone_at(table.host), settled), acting


def stand_in(state: RoomState, absences: Absences, player: str, number: int, now: float) -> None:
    """Hand a bot the seat of someone who has gone, at another player's request."""
    state.must_exist()
    table = state.table
    seating.own_seat(table, player)
    seat = seating.seat_at(table, number)
    if seat.bot or state.over:
        return
    if not state.match:
        raise Refused(Code.NOT_ABSENT, "The game has not started. The host can free the seat.")
    if table.turn_seconds:
        raise Refused(Code.NOT_ABSENT, "This game has a clock, so a bot stands in when it has run out twice.")
    if seat.player not in absences.since:
        raise Refused(Code.NOT_ABSENT, f"{seat.name} is connected.")
    if (wait := absences.gone_at(seat.player) - now) > 0:
        raise Refused(Code.NOT_ABSENT, f"{seat.name} may be back. You can ask again in {ceil(wait)} s.")
    state.set_table(seating.with_stand_in(state, number, "disconnected"), now)
