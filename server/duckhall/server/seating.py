"""The rules of the room itself: who may sit, arrange, leave and act. Asking twice changes nothing more."""

from msgspec.structs import replace

from duckhall.bots import BOTS
from duckhall.protocol import Code, Played, Refused, Seat, Table
from duckhall.protocol.requests import Act, AddBot, Configure, Remove, Start

from .ledger import STAND_IN, Ledger, with_seat
from .storage.steps import PLAYER

Arrangement = AddBot | Remove | Configure | Start


def bot_seat(typed: str) -> Seat:
    name = typed.strip().lower()
    if name not in BOTS:
        raise Refused(Code.BAD_OPTIONS, f"There is no bot {typed!r}. The bots are {', '.join(BOTS)}.")
    return Seat(name=f"{name.title()} Bot", bot=name)


def seat_for(ledger: Ledger, player: str, preferred: int = 0) -> int:
    """The player's own seat, or else the free one that they would take."""
    ledger.must_exist()
    if (own := ledger.table.seat_of(player)) is not None:
        return own
    if player in ledger.removed:
        raise Refused(Code.REMOVED, "The host removed you from this room. You can still watch.")
    free = [number for number, seat in enumerate(ledger.table.seats) if seat.free]
    if not free:
        raise Refused(Code.ROOM_FULL, f"Every seat in room {ledger.code} is taken. You can watch.")
    return preferred if preferred in free else free[0]


def sit(ledger: Ledger, player: str, name: str, preferred: int = 0) -> None:
    number, table = seat_for(ledger, player, preferred), ledger.table
    if not ledger.over:
        table = with_seat(table, number, Seat(table.seats[number].name or name, player))
        ledger.reseat(table if table.host or table.quick else replace(table, host=player))


def leave(ledger: Ledger, player: str) -> None:
    ledger.must_exist()
    number = ledger.table.seat_of(player)
    if number is None or ledger.over:
        return
    if ledger.match:
        away = replace(ledger.table.seats[number], bot=STAND_IN, away="left")
        ledger.reseat(with_seat(ledger.table, number, away))
    else:
        ledger.reseat(_vacated(ledger.table, number))


def _vacated(table: Table, number: int) -> Table:
    table = with_seat(table, number, Seat())
    if table.host and table.seat_of(table.host) is None:
        return replace(table, host=next((seat.player for seat in table.seats if seat.player), ""))
    return table


def fill_with_bots(ledger: Ledger) -> None:
    seats = tuple(bot_seat(STAND_IN) if seat.free else seat for seat in ledger.table.seats)
    ledger.reseat(replace(ledger.table, seats=seats))


def arrange(ledger: Ledger, player: str, request: Arrangement) -> None:
    ledger.must_exist()
    table = ledger.table
    if table.host != player:
        raise Refused(Code.NOT_HOST, "Only the room's host can do that.")
    if isinstance(request, AddBot | Remove) and not 0 <= request.seat < len(table.seats):
        raise Refused(Code.BAD_OPTIONS, f"This room has seats 0 to {len(table.seats) - 1}.")
    removed = ""
    match request:
        case AddBot(seat=number):
            bot = bot_seat(request.bot)
            if table.seats[number] not in (Seat(), bot):
                raise Refused(Code.ROOM_FULL, f"Seat {number} is taken.")
            table = with_seat(table, number, bot)
        case Remove(seat=number):
            removed = table.seats[number].player
            table = _vacated(table, number)
        case Start():
            table = _resized(ledger, sum(not seat.free for seat in table.seats))
        case Configure():
            table = table if request.seats is None else _resized(ledger, request.seats)
            changes = {name: getattr(request, name) for name in ("options", "turn_seconds", "public")}
            table = replace(table, **{name: value for name, value in changes.items() if value is not None})
    if ledger.match and table != ledger.table:
        raise Refused(Code.ALREADY_STARTED, "The game has started, so the room can no longer be changed.")
    ledger.reseat(table, "" if removed == player else removed)


def _resized(ledger: Ledger, size: int) -> Table:
    table = ledger.table
    ledger.game.check(size, table.options)
    seats = [*table.seats, *[Seat()] * (size - len(table.seats))]
    while len(seats) > size:
        free = [number for number, seat in enumerate(seats) if seat.free]
        if not free:
            raise Refused(Code.BAD_OPTIONS, f"{len(seats)} seats are taken. Free one first.")
        del seats[free[-1]]
    return replace(table, seats=tuple(seats))


def rematch_table(ledger: Ledger, player: str) -> tuple[Table, int]:
    """The table that follows a finished game, with its players' seats free, and this player's old seat."""
    ledger.must_exist()
    table = ledger.table
    number = _own_seat(table, player)
    if not ledger.over:
        raise Refused(Code.NOT_FINISHED, "A rematch can begin once this game is over.")
    seats = tuple(Seat() if seat.player else seat for seat in table.seats)
    return Table(table.game, table.options, seats, table.turn_seconds, host=player), number


def _own_seat(table: Table, player: str) -> int:
    number = table.seat_of(player)
    if number is None:
        raise Refused(Code.NOT_SEATED, "You have no seat in this room.")
    return number


def act(ledger: Ledger, player: str, request: Act) -> None:
    match = ledger.match
    if match and request.prompt == match.step and not ledger.over:
        if ledger.table.seats[match.state.seat].player == player:
            return ledger.move(match, request.action, PLAYER)
        _own_seat(ledger.table, player)
        raise Refused(Code.NOT_YOUR_TURN, f"It is the turn of seat {match.state.seat}.")
    ledger.must_exist()
    number = _own_seat(ledger.table, player)
    if not (match and 0 < request.prompt < match.step):
        raise Refused(Code.UNKNOWN_PROMPT, f"There is no prompt {request.prompt} in this room.")
    if ledger.made_by_player(match, request.prompt) != Played(number, request.action):
        raise Refused(Code.STALE_PROMPT, f"Prompt {request.prompt} has already been settled.")
    return None
