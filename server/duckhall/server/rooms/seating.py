"""The rules of the room itself: who may sit, leave and act. Asking twice changes nothing more."""

from msgspec.structs import replace

from duckhall.bots import bot_of, stand_in
from duckhall.engine import Game
from duckhall.protocol import Code, Refused, Seat, Table
from duckhall.protocol.requests import Act

from ..storage.steps import PLAYER, decode_step
from .state import RoomState, with_seat


def bot_seat(game: Game, typed: str = "") -> Seat:
    """A seat for the bot that someone named, or else for the game's usual one."""
    name = typed.strip().lower() or stand_in(game)
    bot_of(game, name)
    return Seat(name=f"{name.title()} Bot", bot=name)


def seat_at(table: Table, number: int) -> Seat:
    if not 0 <= number < len(table.seats):
        raise Refused(Code.BAD_OPTIONS, f"This room has seats 0 to {len(table.seats) - 1}.")
    return table.seats[number]


def _held_for(table: Table, player: str) -> int | None:
    """The seat that a player has, or that is kept for them."""
    return next((n for n, seat in enumerate(table.seats) if player in (seat.player, seat.kept_for)), None)


def check_not_removed(state: RoomState, player: str) -> None:
    if player in state.removed:
        raise Refused(Code.REMOVED, "The host removed you from this room. You can still watch.")


def seat_for(state: RoomState, player: str, preferred: int = 0) -> int:
    """The player's own seat, or else the free one that they would take."""
    state.must_exist()
    table = state.table
    if (own := _held_for(table, player)) is not None:
        return own
    check_not_removed(state, player)
    if choices := [number for number, seat in enumerate(table.seats) if seat.open]:
        return preferred if preferred in choices else choices[0]
    if state.match:
        game = "rematch" if table.previous else "game"
        cause = f"The {game} in room {state.code} {'is over' if state.over else 'has already started'}"
    elif any(seat.free for seat in table.seats):
        cause = f"The free seats in room {state.code} are kept for the last game's players"
    else:
        cause = f"Every seat in room {state.code} is taken"
    raise Refused(Code.ROOM_FULL, f"{cause}. You can watch.")


def sit(state: RoomState, player: str, name: str, now: float, preferred: int = 0) -> None:
    """Take a seat, or take back one's own seat and one's place as host."""
    number, table = seat_for(state, player, preferred), state.table
    if state.over:
        return
    seat = table.seats[number]
    table = with_seat(table, number, Seat(seat.name if seat.player else name, player))
    if player == table.absent_host or not (table.host or table.quick):
        table = hosted_by(table, player)
    state.set_table(table, now, start=bool(seat.kept_for))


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
    table = state.table
    number = _held_for(table, player)
    if number is None or state.over:
        return
    if state.match:
        state.set_table(with_stand_in(state, number, "left"), now)
    else:
        table = replace(table, absent_host="") if table.absent_host == player else table
        state.set_table(vacated(table, number), now)


def rename(state: RoomState, player: str, name: str, now: float) -> None:
    if state.entries and not state.over and (number := state.table.seat_of(player)) is not None:
        state.set_table(with_seat(state.table, number, replace(state.table.seats[number], name=name)), now)


def hosted_by(table: Table, player: str) -> Table:
    return replace(table, host=player, absent_host="" if table.absent_host == player else table.absent_host)


def vacated(table: Table, number: int) -> Table:
    """The table with a seat freed. If that was the host's, the next player is host."""
    table = with_seat(table, number, Seat())
    if table.host and table.seat_of(table.host) is None:
        return hosted_by(table, next((seat.player for seat in table.seats if seat.player), ""))
    return table


def with_stand_in(state: RoomState, number: int, away: str) -> Table:
    seat = replace(state.table.seats[number], bot=stand_in(state.game), away=away)
    return with_seat(state.table, number, seat)


def filled_with_bots(state: RoomState) -> Table:
    seats = tuple(bot_seat(state.game) if seat.free else seat for seat in state.table.seats)
    return replace(state.table, seats=seats)


def rematch_table(state: RoomState, player: str) -> tuple[Table, int]:
    """The table that follows a finished game, with its players' seats kept, and this player's old seat."""
    state.must_exist()
    table = state.table
    number = own_seat(table, player)
    if not state.over:
        raise Refused(Code.NOT_FINISHED, "A rematch can begin once this game is over.")
    following = Table(
        table.game,
        table.options,
        tuple(Seat(seat.name, kept_for=seat.player) if seat.player else seat for seat in table.seats),
        table.turn_seconds,
        host=player,
        manual_start=table.manual_start,
        removed=table.removed,
        previous=state.code,
        chat=table.chat or state.code,
    )
    return following, number


def own_seat(table: Table, player: str) -> int:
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
    seat = own_seat(state.table, player)
    settled = match and 0 < request.prompt < match.prompt and match.prompts[request.prompt] == request.prompt
    if match and (settled or match.answer(request.prompt, seat)):
        if state.own_answer(match, request.prompt, seat) != state.game.types.read_action(request.action):
            raise Refused(Code.STALE_PROMPT, f"Prompt {request.prompt} has already been settled.")
        return None
    if state.movers and request.prompt == state.prompt:
        raise Refused(Code.NOT_YOUR_TURN, f"It is the turn of seat {' and '.join(map(str, state.movers))}.")
    raise Refused(Code.UNKNOWN_PROMPT, f"There is no prompt {request.prompt} in this room.")
