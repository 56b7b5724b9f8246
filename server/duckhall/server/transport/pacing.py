"""Charges each HTTP request, and each piece of its reply, to the address that asked."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..ops.fairness import Scheduler, current_owner
from ..ops.settings import Settings

REQUEST_COST = 0.0005
BYTE_COST = 0.004 / 2**16
"""The seconds that each byte of a compressed reply took to make."""


class PacingMiddleware:
    """It also sets `current_owner`, from which the routes learn the address."""

    def __init__(self, app: ASGIApp, settings: Settings, scheduler: Scheduler) -> None:
        self._app = app
        self._settings = settings
        self._scheduler = scheduler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        peer = request.client.host if request.client else "0.0.0.0"
        owner = self._settings.client_address(peer, request.headers.getlist("X-Forwarded-For")), ""
        current_owner.set(owner)

        async def paced_receive() -> Message:
            await self._scheduler.pace(owner, REQUEST_COST)
            return await receive()

        async def paced_send(message: Message) -> None:
            await self._scheduler.pace(owner, len(message.get("body", b"")) * BYTE_COST)
            await send(message)

        await self._scheduler.pace(owner, REQUEST_COST)
        return await self._app(scope, paced_receive, paced_send)
