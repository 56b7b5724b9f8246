"""Finding a room by its code, and listing rooms."""

import asyncio
from collections import Counter

from duckhall.protocol import Code, Listed, Refused
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import ListRooms
from duckhall.protocol.text import room_code

from ..ops.fairness import FairQueue, current_owner
from ..rooms.room import Room
from ..rooms.state import RoomState
from ..storage.store import SETTLE_SECONDS, Advert
from .context import Caller, Lobby

LISTED_ROOMS = 50
LISTED_FOR_ONE_HOST = 5
ADVERT_COST = 0.000_003
SUMMARY_COST = 0.000_05
"""The seconds that sorting one advert, and reading one room, are charged as."""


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
    adverts = await lobby.store.advertised()
    await lobby.scheduler.pace(current_owner.get(), len(adverts) * ADVERT_COST)
    chosen = choose_adverts(adverts)
    found = await _summaries(lobby, list(chosen), "")
    for code, listed in found.items():
        if listed is None or listed.started:
            lobby.store.withdraw(chosen[code].entry)
    return tuple(
        one for one in found.values() if one and not one.started and one.table.public and one.table.host
    )


def choose_adverts(adverts: list[Advert]) -> dict[str, Advert]:
    """Those to list, by code. Addresses take turns, as do the hosts behind each, so none fills the list."""
    queue, hosted = FairQueue[Advert](), Counter[str]()
    for advert in {advert.code: advert for advert in adverts}.values():
        hosted[host := advert.host or advert.code] += 1
        if hosted[host] <= LISTED_FOR_ONE_HOST:
            queue.push((advert.address, host), advert)
    chosen: dict[str, Advert] = {}
    while len(chosen) < LISTED_ROOMS and (popped := queue.pop()):
        chosen[popped[1].code] = popped[1]
    return chosen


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

    await lobby.scheduler.pace(current_owner.get(), len(codes) * SUMMARY_COST)
    reads = [lobby.rooms.get(code).commits.read(summary, fresh=True) for code in codes]
    found = {}
    for code, result in zip(codes, await asyncio.gather(*reads, return_exceptions=True), strict=True):
        if not isinstance(result, BaseException):
            found[code] = result
        elif not (isinstance(result, Refused) and result.code is Code.INTERNAL):
            raise result
    return found
