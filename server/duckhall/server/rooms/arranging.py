"""What a host may do to a room. Asking twice changes nothing more."""

from msgspec.structs import replace

from duckhall.protocol import Code, Refused, Seat, Table
from duckhall.protocol.messages import Removed
from duckhall.protocol.requests import AddBot, Configure, Readmit, Remove, Start

from .seating import bot_seat, seat_at, vacated
from .state import RoomState, table_options, with_seat

LISTED_REMOVALS = 20

Arrangement = AddBot | Remove | Readmit | Configure | Start


def arrange(state: RoomState, player: str, request: Arrangement, now: float) -> None:
    state.must_exist()
    table, removed = state.table, ""
    if player not in (table.host, table.absent_host):
        raise Refused(Code.NOT_HOST, "Only the room's host can do that.")
    match request:
        case AddBot(seat=number):
            bot = bot_seat(state.game, request.bot)
            if not ((seat := seat_at(table, number)).free or seat == bot):
                raise Refused(Code.ROOM_FULL, f"Seat {number} is taken.")
            table = with_seat(table, number, bot)
        case Remove(seat=number):
            seat = seat_at(table, number)
            if request.player not in (None, seat.player, seat.kept_for or None):
                return None  # whoever was meant has gone
            table = vacated(table, number)
            if seat.player not in ("", player, state.table.absent_host):
                removed, listed = seat.player, (*table.removed, Removed(seat.player, seat.name))
                table = replace(table, removed=listed[-LISTED_REMOVALS:])
        case Readmit():
            return _readmit(state, request.player, now)
        case Start():
            table = _resized(state, sum(not seat.free for seat in table.seats))
            if problem := state.problem:
                raise Refused(Code.BAD_OPTIONS, problem)
        case Configure():
            table = table if request.seats is None else _resized(state, request.seats)
            changes = {
                "options": None if request.options is None else table_options(state.game, request.options),
                "turn_seconds": request.turn_seconds,
                "public": request.public,
            }
            table = replace(table, **{name: value for name, value in changes.items() if value is not None})
    if state.match and table != state.table:
        raise Refused(Code.ALREADY_STARTED, "The game has started, so the room can no longer be changed.")
    return state.set_table(table, now, removed, start=isinstance(request, Start))


def _readmit(state: RoomState, player: str, now: float) -> None:
    if player not in state.removed:
        return
    if state.over:
        raise Refused(Code.ALREADY_STARTED, "The game is over, so the room can no longer be changed.")
    others = tuple(one for one in state.table.removed if one.player != player)
    state.set_table(replace(state.table, removed=others), now, readmitted=player)


def _resized(state: RoomState, size: int) -> Table:
    """The table with this many seats. Open seats go before kept ones, and later before earlier."""
    table = state.table
    state.game.check_seats(size)
    seats = [*table.seats, *[Seat()] * (size - len(table.seats))]
    while len(seats) > size:
        free = [(seat.open, number) for number, seat in enumerate(seats) if seat.free]
        if not free:
            raise Refused(Code.BAD_OPTIONS, f"{len(seats)} seats are taken. Free one first.")
        del seats[max(free)[1]]
    return replace(table, seats=tuple(seats))
