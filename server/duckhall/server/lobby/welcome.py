"""Signing in."""

from duckhall.protocol.codec import check_protocol
from duckhall.protocol.messages import Welcome
from duckhall.protocol.requests import Hello

from .context import Caller, Lobby
from .directory import rooms_of
from .identity import new_token, player_of


async def hello(lobby: Lobby, caller: Caller, request: Hello) -> None:
    check_protocol(request.protocol)
    token = new_token() if request.token is None else request.token.strip()
    player, settings = player_of(token), lobby.settings
    rooms = () if request.token is None else await rooms_of(lobby, player)
    known_as = (seat.name for room in rooms for seat in room.table.seats if seat.player == player)
    caller.name = " ".join(request.name.split()) or next(known_as, "Guest")
    caller.words = request.words
    caller.sign_in(player, token)
    codes = tuple(room.room for room in rooms)
    caller.send(Welcome(player, token, codes, caller.name, settings.public_url, settings.local_only))
