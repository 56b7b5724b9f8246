"""Finding a room by its code, and listing rooms."""

import asyncio

from duckhall.protocol import Code, Listed, Refused
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import ListRooms
from duckhall.protocol.text import room_code

from ..rooms.room import Room
from ..rooms.state import RoomState
from ..storage.store import SETTLE_SECONDS
from .context import Caller, Lobby


async def find_room(lobby: Lobby, typed: str, address: str, player: str = "") -> Room:
    """The room that someone named, up to date. Those who keep guessing find only their own."""
    limits = lobby.limits
    limits.lookups.spend(address, player)

    def check(state: RoomState) -> None:
        if not (player and state.entries and state.table.seat_of(player) is not None):
            limits.guesses.check(address, player)
        state.must_exist()

    try:
        room = lobby.rooms.get(room_code(typed))
        await room.commits.read(check, fresh=True)
    except Refused as refusal:
        if refusal.code is Code.NO_SUCH_ROOM:
            limits.guesses.spend(address, player)
        raise
    return room


async def list_rooms(lobby: Lobby, caller: Caller, request: ListRooms) -> None:
    lobby.limits.lookups.spend(caller.address, caller.player)
    caller.send(Ok(request.id, open=await open_rooms(lobby), yours=await rooms_of(lobby, caller.player)))


async def open_rooms(lobby: Lobby) -> tuple[Listed, ...]:
    """The public rooms that have a free seat."""
    found = await _summaries(lobby, await lobby.store.advertised(), "")
    for code, listed in found.items():
        if listed is None or listed.started:
            lobby.store.withdraw(code)
    return tuple(
        one for one in found.values() if one and not one.started and one.table.public and one.table.host
    )


async def rooms_of(lobby: Lobby, player: str) -> tuple[Listed, ...]:
    """A player's unfinished rooms."""
    ages = await lobby.store.remembered(player)
    theirs = []
    for code, listed in (await _summaries(lobby, list(ages), player)).items():
        if listed and any(seat.player == player and seat.away != "left" for seat in listed.table.seats):
            theirs.append(listed)
        elif ages[code] > SETTLE_SECONDS:
            lobby.store.forget(player, code)
    return tuple(theirs)


async def _summaries(lobby: Lobby, codes: list[str], player: str) -> dict[str, Listed | None]:
    """Each room as it is listed, or None if it is over or gone. One that cannot be opened is left out."""

    def summary(state: RoomState) -> Listed | None:
        if not state.entries or state.over:
            return None
        yours = bool(player) and any(state.table.seats[seat].player == player for seat in state.movers)
        return Listed(state.code, state.table, state.match is not None, yours)

    reads = [lobby.rooms.get(code).commits.read(summary, fresh=True) for code in codes]
    found = {}
    for code, result in zip(codes, await asyncio.gather(*reads, return_exceptions=True), strict=True):
        if not isinstance(result, BaseException):
            found[code] = result
        elif not (isinstance(result, Refused) and result.code is Code.INTERNAL):
            raise result
    return found
