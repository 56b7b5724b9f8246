"""Which function serves each request."""

from typing import assert_never

from duckhall.protocol import Code, Refused
from duckhall.protocol import requests as r
from duckhall.protocol.messages import Ok

from . import attendance, devices, directory, history, invitations, matchmaking, names, welcome
from .context import Caller, Lobby


async def serve(lobby: Lobby, caller: Caller, request: r.Request) -> None:
    """Answer a request, or raise `Refused`."""
    if isinstance(request, r.Hello) == bool(caller.player):
        raise Refused(Code.BAD_MESSAGE, "Say hello once, before any other request.")
    match request:
        case r.Hello():
            await welcome.hello(lobby, caller, request)
        case r.Ping():
            caller.send(Ok(request.id))
        case r.ListRooms():
            await directory.list_rooms(lobby, caller, request)
        case r.Link():
            await devices.link(lobby, caller, request)
        case r.SignOutOthers():
            await devices.sign_out_others(lobby, caller, request)
        case r.Rename():
            await names.rename(lobby, caller, request)
        case r.Create():
            await matchmaking.create(lobby, caller, request)
        case r.Quick() | r.Ladder():
            await matchmaking.quick(lobby, caller, request)
        case r.History():
            await history.history(lobby, caller, request)
        case r.Available():
            await invitations.available(lobby, caller, request)
        case r.Invite():
            await invitations.invite(lobby, caller, request)
        case r.Rematch():
            await matchmaking.rematch(lobby, caller, request)
        case r.Join():
            await attendance.join(lobby, caller, request)
        case r.Watch():
            await attendance.watch(lobby, caller, request)
        case r.Leave():
            await attendance.leave(lobby, caller, request)
        case r.Act():
            await attendance.act(lobby, caller, request)
        case r.Chat():
            await attendance.chat(lobby, caller, request)
        case r.StandIn():
            await attendance.stand_in(lobby, caller, request)
        case r.AddBot() | r.Remove() | r.Readmit() | r.Configure() | r.Start():
            await attendance.arrange(lobby, caller, request)
        case _:
            assert_never(request)
