"""The routes that are served over plain HTTP."""

from collections.abc import Callable
from http import HTTPStatus

from msgspec import Struct, ValidationError, convert
from msgspec.structs import replace
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from duckhall import web
from duckhall.bots import bots_of
from duckhall.engine.log import write_log
from duckhall.protocol import Code, Refused
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Error
from duckhall.protocol.requests import Count, Word

from ..lobby.context import Lobby
from ..lobby.directory import find_room
from ..lobby.standings import ladder_game, standings
from ..ops.fairness import current_owner
from ..rooms.state import RoomState
from .boards import board_routes, board_urls
from .replays import Replays
from .spool import Spool

HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "no-referrer"),
    ("Cache-Control", "no-cache"),
]
"""Sent with every response."""

_STATUS = {
    Code.NO_SUCH_ROOM: HTTPStatus.NOT_FOUND,
    Code.NOT_FINISHED: HTTPStatus.CONFLICT,
    Code.LIMIT_REACHED: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    Code.RATE_LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    Code.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
    Code.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
}


class _LadderQuery(Struct):
    offset: Count = 0
    player: Word = ""


def routes(lobby: Lobby, replays: Replays, render_metrics: Callable[[], bytes]) -> list[BaseRoute]:
    async def games(request: Request) -> Response:
        guides = [
            replace(game.guide, bots=tuple(bots_of(game)), **board_urls(game))
            for game in lobby.games.values()
        ]
        return Response(encode(guides), media_type="application/json")

    async def health(request: Request) -> Response:
        await lobby.store.probe()
        return Response(encode({"status": "ok"}), media_type="application/json")

    async def metrics(request: Request) -> Response:
        return Response(render_metrics(), media_type=CONTENT_TYPE_LATEST)

    async def room_log(request: Request) -> Response:
        address, _ = owner = current_owner.get()
        with Spool(lobby.limits, address) as reply, lobby.rooms.held():
            room = await find_room(lobby, request.path_params["code"], address)
            state = await room.commits.read(_finished)
            await lobby.scheduler.run(owner, lambda: reply.write(_log_of(state)))
            return reply.response({"Content-Disposition": f'attachment; filename="{room.code}.jsonl"'})

    async def ladder(request: Request) -> Response:
        lobby.limits.lookups.spend(current_owner.get()[0], "")
        try:
            game = ladder_game(lobby, request.path_params["game"])
        except Refused as refusal:
            body = encode(Error(refusal.code, refusal.message))
            return Response(body, HTTPStatus.NOT_FOUND, media_type="application/json")
        try:
            query = convert(dict(request.query_params), _LadderQuery, strict=False)
        except ValidationError as error:
            raise Refused(Code.BAD_MESSAGE, f"The query cannot be read: {error}.") from None
        page = await standings(lobby, game, query.offset, query.player)
        return Response(encode(page), media_type="application/json")

    return [
        Route("/games", games),
        Route("/ladder/{game}", ladder),
        Route("/healthz", health),
        Route("/metrics", metrics),
        Route("/rooms/{code}/log", room_log),
        Route("/replay", replays.post, methods=["POST"]),
        *board_routes(lobby.games.values()),
        Mount("/", StaticFiles(directory=next(iter(web.__path__)), html=True)),
    ]


async def refusal_response(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refused)
    status = _STATUS.get(refusal.code, HTTPStatus.BAD_REQUEST)
    return Response(encode(Error(refusal.code, refusal.message)), status, media_type="application/json")


def _finished(state: RoomState) -> RoomState:
    state.must_exist()
    if not state.over:
        raise Refused(Code.NOT_FINISHED, "The log holds every secret, so it is served once the game is over.")
    return state


def _log_of(state: RoomState) -> bytes:
    assert state.match
    names, by = [seat.name for seat in state.table.seats], state.moves_for_players(state.match)
    return write_log(state.match, names, dealt_under=state.dealt_under, by=by)
