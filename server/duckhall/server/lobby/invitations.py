"""Requests about ladder bots in people's rooms: `available` and `invite`."""

from duckhall.protocol import Code, Invitation, Refused
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import Available, Invite

from ..rooms.state import RoomState
from ..storage.online import OnlineBots
from .context import Caller, Lobby
from .directory import find_room
from .standings import ladder_game


async def available(lobby: Lobby, caller: Caller, request: Available) -> None:
    game = ladder_game(lobby, request.game)
    lobby.limits.lookups.spend(caller.address, caller.player)
    (lobby.bots.add if request.invitations else lobby.bots.remove)(game.id, caller)
    await OnlineBots(lobby.store, game.id).among([caller.player])  # so that the answer follows the write
    caller.send(Ok(request.id))


async def invite(lobby: Lobby, caller: Caller, request: Invite) -> None:
    room, bot = await find_room(lobby, request.room, caller.address, caller.player), request.player
    if invitation := await room.commits.read(lambda state: _invitation(state, caller.player, bot)):
        online = (await OnlineBots(lobby.store, invitation.game).among([bot])).get(bot)
        if online is None:
            raise Refused(Code.BOT_OFFLINE, "That bot is not online for this game.")
        try:
            lobby.limits.invitations.spend(f"{caller.address} {bot}")
        except Refused as refusal:  # the wait is too long for a client to sit out
            raise Refused(Code.LIMIT_REACHED, refusal.message) from None
        lobby.bots.invite(bot, online, invitation)
    caller.send(Ok(request.id, room.code))


def _invitation(state: RoomState, host: str, bot: str) -> Invitation | None:
    """None if the bot has a seat already, as it may when the request is sent again."""
    table = state.table
    if table.host != host:
        raise Refused(Code.NOT_HOST, "Only the room's host can do that.")
    if table.seat_of(bot) is not None:
        return None
    if state.match:
        raise Refused(Code.ALREADY_STARTED, "The game has started, so no one can be invited.")
    if bot in state.removed:
        raise Refused(Code.REMOVED, "That bot was removed from this room.")
    if not any(seat.open or seat.kept_for == bot for seat in table.seats):
        raise Refused(Code.ROOM_FULL, "Every seat is taken or kept.")
    return Invitation(state.code, table.game, host)
