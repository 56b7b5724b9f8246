"""Names what is wrong with a proxy or a flag when sockets fail, for the host's log and for the page.

A browser tells a page nothing of why its socket failed, so the page asks over plain HTTP.
"""

from http import HTTPStatus
from time import monotonic

import structlog
from msgspec.json import encode
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ..ops.settings import Settings

WARN_SECONDS = 10
QUOTED_CHARACTERS = 200

log = structlog.get_logger()
_quiet_until: dict[str, float] = {}


def warn(event: str, advice: str) -> None:
    """Log a warning, but each event only once in a while, since any stranger can cause it."""
    if monotonic() >= _quiet_until.get(event, 0):
        _quiet_until[event] = monotonic() + WARN_SECONDS
        log.warning(event, advice=advice)


def origin_problem(settings: Settings, origin: str, host: str) -> str | None:
    """Why a page from this origin may not open a socket, or None if it may."""
    if settings.allows_origin(origin, host):
        return None
    origin, host = origin[:QUOTED_CHARACTERS], host[:QUOTED_CHARACTERS]
    return (
        f"This page is at {origin}, but the server was reached as {host}, so it refuses the connection. "
        "Start the server with --public-url and the page's address, or with --allow-origin."
    )


def diagnosis_routes(settings: Settings) -> list[Route]:
    async def diagnosis(request: Request) -> Response:
        origin, host = request.query_params.get("origin"), request.headers.get("Host", "")
        problem = origin_problem(settings, origin, host) if origin else None
        return Response(encode({"problem": problem}), media_type="application/json")

    async def not_upgraded(request: Request) -> Response:
        advice = "/ws takes only websockets. A proxy must pass on the Upgrade and Connection headers."
        warn("upgrade_missing", advice)
        return PlainTextResponse(f"{advice}\n", HTTPStatus.UPGRADE_REQUIRED, {"Upgrade": "websocket"})

    return [Route("/diagnosis", diagnosis), Route("/ws", not_upgraded)]
