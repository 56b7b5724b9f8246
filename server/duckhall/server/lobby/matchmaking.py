"""Requests that make a room: `create`, `quick`, `ladder` and `rematch`."""

from itertools import count
from secrets import token_hex

from msgspec.structs import replace

from duckhall.engine.chance import new_seed
from duckhall.games import find_game
from duckhall.protocol import Code, Refused, Seat, Table
from duckhall.protocol.requests import Create, Ladder, Quick, Rematch

from ..rooms import seating
from ..rooms.room import Room
from ..rooms.state import RoomState, table_options, with_seat
from .attendance import admit, check_space
from .context import Caller, Lobby
from .devices import secret_of
from .directory import find_room
from .identity import code_from, ticket_of
from .ratings import has_ladder
from .standings import ladder_game

QUICK_TURN_SECONDS = 60


async def create(lobby: Lobby, caller: Caller, request: Create) -> None:
    player, table = caller.player, _requested_table(lobby, caller, request)
    check_space(lobby, caller)
    lobby.limits.new_rooms.spend(caller.address, player)

    def open_room(state: RoomState, now: float) -> None:
        if not state.entries:
            state.open(table, request.seed or new_seed(), now)

    def enter(state: RoomState) -> None:
        if state.creator == player:
            _admit_from_deal(caller, lobby.rooms.get(state.code), request.id, state)

    key, secret = request.key or token_hex(16), await secret_of(lobby, caller.token)
    if request.key and await lobby.store.has_room(code_from(f"{caller.token} 0 {key}")):
        secret = caller.token  # version 0.1 made its codes from the token itself
    for attempt in count():  # a second attempt means that the code was someone else's
        code = code_from(f"{secret} {attempt} {key}")
        if request.public:  # so that every server lists it once this is answered
            lobby.store.advertise(code, caller.address, player)
        await lobby.store.remember(player, code, lobby.limits.rooms_per_player)
        commits = lobby.rooms.get(code).commits
        if (await commits.commit(open_room, enter, fresh=commits.seq > 0)).creator == player:
            return


def _requested_table(lobby: Lobby, caller: Caller, request: Create) -> Table:
    game = find_game(request.game, lobby.games)
    taken = (Seat(caller.name, caller.player), *(seating.bot_seat(game, bot) for bot in request.bots))
    size = max(game.guide.usual_seats, len(taken)) if request.seats is None else request.seats
    game.check_seats(size)
    if len(taken) > size:
        raise Refused(Code.BAD_OPTIONS, f"You and {len(request.bots)} bots do not fit in {size} seats.")
    return Table(
        game.id,
        table_options(game, request.options),
        taken + (Seat(),) * (size - len(taken)),
        request.turn_seconds,
        caller.player,
        request.public,
        seed_chosen=request.seed is not None,
        manual_start=request.manual_start,
    )


async def quick(lobby: Lobby, caller: Caller, request: Quick | Ladder) -> None:
    """Ladder bots have a queue of their own."""
    ladder, store = isinstance(request, Ladder), lobby.store
    game = ladder_game(lobby, request.game) if ladder else find_game(request.game, lobby.games)
    queue = f"{game.id}:ladder" if ladder else game.id
    seats, options = (Seat(),) * game.guide.usual_seats, table_options(game, {})
    table = Table(
        game.id, options, seats, QUICK_TURN_SECONDS, quick=True, rated=has_ladder(game), ladder=ladder
    )
    check_space(lobby, caller)
    lobby.limits.new_rooms.spend(caller.address, caller.player)

    async def sits_in(code: str) -> bool:
        try:
            await _sit_or_open(lobby, caller, code, table, 0)
        except Refused as refusal:
            if refusal.code is not Code.ROOM_FULL:
                raise
            store.forget(caller.player, code)  # or a bot that plays on would fill its index
            return False
        return True

    ticket = ticket_of(caller.player, queue, request.key or token_hex(16))
    code = await store.booked(ticket)
    while not (code and await sits_in(code)):
        code = await store.book(ticket, code, await _gathering(lobby, queue, code))
    await _enter(caller, lobby.rooms.get(code), request.id)


async def _gathering(lobby: Lobby, queue: str, full: str) -> str:
    """The room of a queue's next match. It has not started, so it is none of the caller's earlier games."""
    code, wait_ms = full, int(lobby.settings.quick_seconds * 1000) + 1
    while True:
        code = await lobby.store.gathering(queue, code, code_from(token_hex(16)), wait_ms)
        if await lobby.rooms.get(code).commits.read(lambda state: state.match is None, fresh=True):
            return code


async def rematch(lobby: Lobby, caller: Caller, request: Rematch) -> None:
    old = await find_room(lobby, request.room, caller.address, caller.player)
    table, seat = await old.commits.read(lambda done: seating.rematch_table(done, caller.player))
    lobby.limits.followed.check(caller.address)
    lobby.limits.new_rooms.spend(caller.address, caller.player)
    code = code_from(f"{old.code} {old.commits.state.seed}")
    await _sit_or_open(lobby, caller, code, table, seat)
    await old.commits.commit(lambda done, now: done.set_table(replace(done.table, rematch=code), now))
    await _enter(caller, lobby.rooms.get(code), request.id)


async def _sit_or_open(lobby: Lobby, caller: Caller, code: str, table: Table, seat: int) -> None:
    """Sit in a room whose code everyone agrees on. Whoever is first makes it."""

    def decide(state: RoomState, now: float) -> None:
        if not state.entries:
            state.open(with_seat(table, seat, Seat(caller.name, caller.player)), new_seed(), now)
        else:
            seating.sit(state, caller.player, caller.name, now, seat)

    await lobby.store.remember(caller.player, code, lobby.limits.rooms_per_player)
    await lobby.rooms.get(code).seat(caller.player, decide, fresh=True)


async def _enter(caller: Caller, room: Room, id: str) -> None:
    await room.commits.read(lambda state: _admit_from_deal(caller, room, id, state))


def _admit_from_deal(caller: Caller, room: Room, id: str, state: RoomState) -> None:
    """Send the game from its deal: the caller could not ask for its past, and bots may have moved."""
    state.must_exist()
    admit(caller, room, id, True, state.lobby_steps if state.match else None)
