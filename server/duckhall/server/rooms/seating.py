"""The rules of the room itself: who may sit, arrange, leave and act. Asking twice changes nothing more."""

from msgspec.structs import replace

from duckhall.bots import bot_of, stand_in
from duckhall.engine import Game
from duckhall.protocol import Code, Refused, Seat, Table
from duckhall.protocol.requests import Act, AddBot, Configure, Remove, Start

from ..storage.steps import PLAYER, decode_step
from .state import RoomState, table_options, with_seat

Arrangement = AddBot | Remove | Configure | Start


def bot_seat(game: Game, typed: str = "") -> Seat:
    """A seat for the bot that someone named, or else for the game's usual one."""
    name = typed.strip().lower() or stand_in(game)
    bot_of(game, name)
    return Seat(name=f"{name.title()} Bot", bot=name)


def seat_for(state: RoomState, player: str, preferred: int = 0) -> int:
    """The player's own seat, or else the free one that they would take."""
    state.must_exist()
    if (own := state.table.seat_of(player)) is not None:
        return own
    if player in state.removed:
        raise Refused(Code.REMOVED, "The host removed you from this room. You can still watch.")
    free = [number for number, seat in enumerate(state.table.seats) if seat.free]
    if not free:
        raise Refused(Code.ROOM_FULL, f"Every seat in room {state.code} is taken. You can watch.")
    return preferred if preferred in free else free[0]


def sit(state: RoomState, player: str, name: str, now: float, preferred: int = 0) -> None:
    number, table = seat_for(state, player, preferred), state.table
    if not state.over:
        table = with_seat(table, number, Seat(table.seats[number].name or name, player))
        state.set_table(table if table.host or table.quick else replace(table, host=player), now)


def unrate_for(state: RoomState, player: str, now: float) -> None:
    """Prepare for a player who comes by the room's code. A game is rated only if the server seats it."""
    if state.match or not any(seat.free for seat in state.table.seats):
        return
    tables = (decode_step(entry).table for entry in reversed(state.entries))
    if not any(table and table.seat_of(player) is not None for table in tables):
        if state.table.ladder:
            raise Refused(Code.ROOM_FULL, "The free seats are for ladder bots. You can watch.")
        state.set_table(replace(state.table, rated=False), now)


def leave(state: RoomState, player: str, now: float) -> None:
    state.must_exist()
    number = state.table.seat_of(player)
    if number is None or state.over:
        return
    if state.match:
        away = replace(state.table.seats[number], bot=stand_in(state.game), away="left")
        state.set_table(with_seat(state.table, number, away), now)
    else:
        state.set_table(_vacated(state.table, number), now)


def _vacated(table: Table, number: int) -> Table:
    table = with_seat(table, number, Seat())
    if table.host and table.seat_of(table.host) is None:
        return replace(table, host=next((seat.player for seat in table.seats if seat.player), ""))
    return table


def fill_with_bots(state: RoomState, now: float) -> None:
    seats = tuple(bot_seat(state.game) if seat.free else seat for seat in state.table.seats)
    state.set_table(replace(state.table, seats=seats), now)


def arrange(state: RoomState, player: str, request: Arrangement, now: float) -> None:
    state.must_exist()
    table = state.table
    if table.host != player:
        raise Refused(Code.NOT_HOST, "Only the room's host can do that.")
    if isinstance(request, AddBot | Remove) and not 0 <= request.seat < len(table.seats):
        raise Refused(Code.BAD_OPTIONS, f"This room has seats 0 to {len(table.seats) - 1}.")
    removed = ""
    match request:
        case AddBot(seat=number):
            bot = bot_seat(state.game, request.bot)
            if table.seats[number] not in (Seat(), bot):
                raise Refused(Code.ROOM_FULL, f"Seat {number} is taken.")
            table = with_seat(table, number, bot)
        case Remove(seat=number):
            if request.player not in (None, table.seats[number].player):
                return  # whoever was meant has gone
            removed = table.seats[number].player
            table = _vacated(table, number)
        case Start():
            table = _resized(state, sum(not seat.free for seat in table.seats))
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
    state.set_table(table, now, "" if removed == player else removed)


def _resized(state: RoomState, size: int) -> Table:
    table = state.table
    state.game.check_seats(size)
    seats = [*table.seats, *[Seat()] * (size - len(table.seats))]
    while len(seats) > size:
        free = [number for number, seat in enumerate(seats) if seat.free]
        if not free:
            raise Refused(Code.BAD_OPTIONS, f"{len(seats)} seats are taken. Free one first.")
        del seats[free[-1]]
    return replace(table, seats=tuple(seats))


def rematch_table(state: RoomState, player: str) -> tuple[Table, int]:
    """The table that follows a finished game, with its players' seats free, and this player's old seat."""
    state.must_exist()
    table = state.table
    number = _own_seat(table, player)
    if not state.over:
        raise Refused(Code.NOT_FINISHED, "A rematch can begin once this game is over.")
    seats = tuple(Seat() if seat.player else seat for seat in table.seats)
    return Table(table.game, table.options, seats, table.turn_seconds, host=player), number


def _own_seat(table: Table, player: str) -> int:
    number = table.seat_of(player)
    if number is None:
        raise Refused(Code.NOT_SEATED, "You have no seat in this room.")
    return number


def act(state: RoomState, player: str, request: Act, now: float) -> None:
    """Answer the open prompt. A copy of an answer that was already taken is accepted, and adds no step."""
    match = state.match
    if match and request.prompt == state.prompt:
        for seat in state.movers:
            if state.table.seats[seat].player == player:
                return state.move(match, seat, state.game.types.read_action(request.action), PLAYER, now)
    state.must_exist()
    seat = _own_seat(state.table, player)
    settled = match and 0 < request.prompt < match.prompt and match.prompts[request.prompt] == request.prompt
    if match and (settled or match.answer(request.prompt, seat)):
        if state.own_answer(match, request.prompt, seat) != state.game.types.read_action(request.action):
            raise Refused(Code.STALE_PROMPT, f"Prompt {request.prompt} has already been settled.")
        return None
    if state.movers and request.prompt == state.prompt:
        raise Refused(Code.NOT_YOUR_TURN, f"It is the turn of seat {' and '.join(map(str, state.movers))}.")
    raise Refused(Code.UNKNOWN_PROMPT, f"There is no prompt {request.prompt} in this room.")
