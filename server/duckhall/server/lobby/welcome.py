"""Signing in."""

from contextlib import suppress

from duckhall.protocol import Listed, Refused
from duckhall.protocol.codec import check_protocol
from duckhall.protocol.messages import Welcome
from duckhall.protocol.requests import Hello
from duckhall.protocol.text import visible_name

from ..storage.accounts import Account
from .context import Caller, Lobby
from .devices import redeem
from .directory import rooms_of
from .identity import identity_of, new_token
from .names import keep_name


async def hello(lobby: Lobby, caller: Caller, request: Hello) -> None:
    check_protocol(request.protocol)
    changes, settings = lobby.account_sync.changes, lobby.settings
    known = request.token
    if request.link is not None:
        known = await redeem(lobby, caller.address, request.link, request.key)
    token = new_token() if known is None else known.strip()
    player, device = identity_of(token)
    account = Account() if known is None else await lobby.accounts.read(player, device)
    rooms: tuple[Listed, ...] = () if known is None else await rooms_of(lobby, player)

    seated_as = [seat.name for room in rooms for seat in room.table.seats if seat.player == player]
    name = visible_name(request.name)
    if name and {account.name, *seated_as} - {"", name}:
        with suppress(Refused):  # a name that cannot be changed now must not keep its player out
            lobby.limits.renames.spend(caller.address, player)
            await keep_name(lobby, player, token, name, rooms)
    names = (name, account.name, request.known_as, *seated_as, "Guest")
    caller.name, caller.words = next(filter(None, map(visible_name, names))), request.words

    caller.sign_in(player, token)
    if known is not None and changes != lobby.account_sync.changes:
        lobby.account_sync.check([player])
    codes = tuple(room.room for room in rooms)
    caller.send(
        Welcome(
            player, token, codes, caller.name, settings.public_url, settings.local_only, account.other_devices
        )
    )
