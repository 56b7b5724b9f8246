"""Finding a room by its code, and listing rooms."""

import asyncio
from collections import Counter
from itertools import batched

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
LISTED_LEFT = 20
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
    yours = {one.room: one for one in await rooms_of(lobby, caller.player)}
    yours |= {one.room: one for one in await rooms_left_by(lobby, caller.player)}
    caller.send(Ok(request.id, open=await open_rooms(lobby), yours=tuple(yours.values())))


async def open_rooms(lobby: Lobby) -> tuple[Listed, ...]:
    """The public rooms that have a free seat."""
    adverts = await lobby.store.advertised()
    await lobby.scheduler.pace(current_owner.get(), len(adverts) * ADVERT_COST)
    chosen = choose_adverts(adverts)
    found = await _summaries(lobby, list(chosen), "")
    for code, listed in found.items():
        if listed is None or listed.started:
            lobby.store.withdraw(chosen[code].entry)
    lobbies = (one for one in found.values() if one and not one.started and one.table.public)
    return tuple(one for one in lobbies if one.table.host and any(seat.open for seat in one.table.seats))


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
    """A player's unfinished rooms, but for those that they left."""
    ages = await lobby.store.remembered(player)
    theirs = []
    for code, listed in (await _summaries(lobby, list(ages), player)).items():
        left = _has_left(listed, player)
        if listed and listed.table.seat_of(player) is not None and not left:
            theirs.append(listed)
        elif ages[code] > SETTLE_SECONDS:
            if left:
                await lobby.store.remember_left(player, code)
            lobby.store.forget(player, code)
    return tuple(theirs)


async def rooms_left_by(lobby: Lobby, player: str) -> list[Listed]:
    """The newest unfinished games that a player left."""
    theirs: list[Listed] = []
    for codes in batched(await lobby.store.left(player), LISTED_LEFT, strict=False):
        for code, listed in (await _summaries(lobby, list(codes), "")).items():
            if listed and _has_left(listed, player):
                theirs.append(listed)
            else:
                lobby.store.forget_left(player, code)
        if len(theirs) >= LISTED_LEFT:
            break
    return theirs[:LISTED_LEFT]


def _has_left(listed: Listed | None, player: str) -> bool:
    return bool(listed and any(seat.player == player and seat.away == "left" for seat in listed.table.seats))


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
