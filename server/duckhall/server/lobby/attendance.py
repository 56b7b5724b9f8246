"""Requests about a room that exists: entering and leaving it, arranging it, acting and chatting."""

from secrets import token_hex
from time import time

from msgspec.structs import replace

from duckhall.protocol import Code, Refused, Said
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import Act, Chat, Join, Leave, Remove, StandIn, Start, Watch

from ..rooms import absence, arranging, seating
from ..rooms.room import Move, Room
from ..rooms.state import RoomState
from ..storage.pipeline import Unavailable
from .context import Caller, Lobby
from .directory import find_room

RESEND_SECONDS = 10
"""A client that reconnects has sent its unanswered requests again within this time."""


async def join(lobby: Lobby, caller: Caller, request: Join) -> None:
    room = await find_room(lobby, request.room, caller.address, caller.player)
    check_space(lobby, caller, room)
    if room.commits.state.table.rated:
        await room.commits.commit(lambda state, now: seating.unrate_for(state, caller.player, now))
    await _index_seat(lobby, caller, room)
    await room.seat(
        caller.player,
        lambda state, now: seating.sit(state, caller.player, caller.name, now),
        lambda _: admit(caller, room, request.id, True, request.after, request.mark),
    )


async def watch(lobby: Lobby, caller: Caller, request: Watch) -> None:
    room = await find_room(lobby, request.room, caller.address, caller.player)
    check_space(lobby, caller, room)

    def enter(state: RoomState) -> None:
        state.must_exist()
        most = lobby.limits.spectators
        if len(room.audience) >= most and caller not in room.audience:
            raise Refused(Code.LIMIT_REACHED, f"This room already has {most} people in it.")
        admit(caller, room, request.id, False, request.after, request.mark)

    await room.commits.read(enter)


async def leave(lobby: Lobby, caller: Caller, request: Leave) -> None:
    room = await _known_room(lobby, caller, request.room)
    follower = room.audience.get(caller)
    if follower is None or follower.playing:
        state = await room.commits.commit(lambda state, now: seating.leave(state, caller.player, now))
        if not room.over:
            if state.match and state.table.seat_of(caller.player) is not None:
                await lobby.store.remember_left(caller.player, room.code)
            lobby.store.forget(caller.player, room.code)
    if caller in room.audience:
        room.release(caller)
    caller.send(Ok(request.id, room.code))


async def arrange(lobby: Lobby, caller: Caller, request: arranging.Arrangement) -> None:
    room = await find_room(lobby, request.room, caller.address, caller.player)

    def decide(state: RoomState, now: float) -> None:
        most = lobby.limits.table_changes
        if state.arrangements.get(caller.player, 0) >= most and not isinstance(request, Start):
            raise Refused(Code.LIMIT_REACHED, f"You have changed this room {most} times.")
        if isinstance(request, Remove) and request.player is None and _is_resent(caller, state, request):
            arranging.arrange(state, caller.player, replace(request, player="nobody"), now)
        else:
            arranging.arrange(state, caller.player, request, now)

    try:
        await room.commits.commit(decide)
    except Unavailable:
        if isinstance(request, Remove):
            caller.last_removal = room.code, request.seat, None
        raise
    if isinstance(request, Remove):
        caller.last_removal = room.code, request.seat, request.id
    caller.send(Ok(request.id, room.code))


def _is_resent(caller: Caller, state: RoomState, request: Remove) -> bool:
    """Whether a `remove` that names no player looks like a copy of one that has freed its seat already."""
    freed_at = state.freed_at.get(request.seat)
    if freed_at is None:
        return False
    if caller.last_removal and caller.last_removal[:2] == (state.code, request.seat):
        return caller.last_removal[2] in (None, request.id)
    return freed_at <= caller.opened_at > time() - RESEND_SECONDS


async def stand_in(lobby: Lobby, caller: Caller, request: StandIn) -> None:
    room = await find_room(lobby, request.room, caller.address, caller.player)
    await room.commits.read(lambda state: seating.own_seat(state.table, caller.player))
    absences = await room.presence.read()
    await room.commits.commit(
        lambda state, now: absence.stand_in(state, absences, caller.player, request.seat, now)
    )
    caller.send(Ok(request.id, room.code))


async def act(lobby: Lobby, caller: Caller, request: Act) -> None:
    """An act for a room that the caller does not follow, or whose code is not as the server wrote it."""
    room = await _known_room(lobby, caller, request.room)
    room.commits.submit(Move(caller, replace(request, room=room.code)))


async def chat(lobby: Lobby, caller: Caller, request: Chat) -> None:
    room = await _known_room(lobby, caller, request.room)

    def line(state: RoomState) -> Said:
        state.must_exist()
        seating.check_not_removed(state, caller.player)
        seat = state.table.seat_of(caller.player)
        name = caller.name if seat is None or state.over else state.table.seats[seat].name
        key = f"{caller.player}:{request.key or token_hex(8)}"
        return Said(room.code, key, caller.player, name, request.text.strip(), seat)

    said = await room.commits.read(line)
    if said.seat is None and caller not in room.audience:
        raise Refused(Code.NOT_IN_ROOM, "Join or watch the room before you chat in it.")
    if not said.text:
        raise Refused(Code.BAD_MESSAGE, "There is nothing to say.")
    lobby.limits.chat.check(caller.player)
    lobby.limits.chat_by_address.spend(caller.address)
    lobby.limits.chat.spend(caller.player)
    await room.chat.say(said, room.peers)
    if not room.audience:
        room.presence.announce(changed=True)  # which finds the other servers, and notifies them
    caller.send(Ok(request.id, room.code))


def admit(
    caller: Caller, room: Room, id: str, playing: bool, after: int | None = None, mark: str | None = None
) -> None:
    """Make the caller follow a room, and drop its finished ones, so that a socket can play on for ever.

    Call it only from one of the room's jobs.
    """
    if caller.closed:
        return
    for old in list(caller.rooms.values()):
        if old.over and old is not room and old.audience[caller].live:
            old.release(caller)
    caller.follow(room)
    caller.background |= playing and room.commits.state.table.ladder
    room.admit(caller, id, playing, after, mark)


def check_space(lobby: Lobby, caller: Caller, room: Room | None = None) -> None:
    """Refuse a caller who may not follow one more room."""
    if room and caller in room.audience:
        return
    most = lobby.limits.rooms_per_socket
    if len(caller.rooms) >= most:
        raise Refused(Code.LIMIT_REACHED, f"This socket follows {most} rooms. Leave one first.")
    lobby.limits.followed.check(caller.address)


async def _known_room(lobby: Lobby, caller: Caller, typed: str) -> Room:
    return caller.rooms.get(typed) or await find_room(lobby, typed, caller.address, caller.player)


async def _index_seat(lobby: Lobby, caller: Caller, room: Room) -> None:
    """Index the seat that this player is about to take, or to take back."""

    def is_new(state: RoomState) -> bool:
        seat = state.table.seats[seating.seat_for(state, caller.player)]
        return not state.over and (seat.free or seat.away == "left")

    if await room.commits.read(is_new):
        lobby.limits.sittings.spend(f"{caller.address} {room.code}", f"{caller.player} {room.code}")
        await lobby.store.remember(caller.player, room.code, lobby.limits.rooms_per_player)
