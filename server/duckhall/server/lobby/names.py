"""Changing a player's name."""

from collections.abc import Iterable

from duckhall.protocol import Code, Listed, Refused
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import Rename
from duckhall.protocol.text import visible_name

from ..rooms import seating
from .account_sync import give_name
from .context import Caller, Lobby
from .devices import secret_of
from .directory import rooms_left_by, rooms_of


async def rename(lobby: Lobby, caller: Caller, request: Rename) -> None:
    name = visible_name(request.name)
    if not name:
        raise Refused(Code.BAD_MESSAGE, "A name needs a letter, or something else that can be seen.")
    lobby.limits.renames.spend(caller.address, caller.player)
    await keep_name(lobby, caller.player, caller.token, name, await rooms_of(lobby, caller.player))
    give_name(caller, name)
    caller.send(Ok(request.id))


async def keep_name(lobby: Lobby, player: str, token: str, name: str, rooms: Iterable[Listed]) -> None:
    """Store a name, and put it on the player's seats in these rooms and in those that they left."""
    await lobby.accounts.keep(player, name, await secret_of(lobby, token))
    for listed in (*rooms, *await rooms_left_by(lobby, player)):
        commits = lobby.rooms.get(listed.room).commits
        await commits.commit(lambda state, now: seating.rename(state, player, name, now))
