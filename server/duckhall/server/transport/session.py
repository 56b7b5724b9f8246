"""One player on one socket: it reads each request, and sees that it gets exactly one answer."""

import asyncio
from collections import deque

import structlog
from uvicorn.server import ServerState
from websockets.frames import CloseCode

from duckhall.protocol import Code, Refused
from duckhall.protocol.codec import BadRequest, decode_request, encode
from duckhall.protocol.messages import Error, Message, Ok
from duckhall.protocol.requests import Act, Hello, Ping, Request

from ..lobby.context import Lobby
from ..lobby.dispatch import serve
from ..ops.limits import HELLO_SECONDS, WAITING_REQUESTS
from ..ops.tasks import Tasks
from ..rooms.room import Move, Room
from .websocket import Endpoint, WebSocket

log = structlog.get_logger()


class Session(WebSocket):
    __slots__ = ("_hello_timer", "_lobby", "_tasks", "_waiting", "name", "player", "rooms", "token", "words")

    def __init__(self, endpoint: Endpoint, lobby: Lobby, tasks: Tasks, server_state: ServerState) -> None:
        super().__init__(endpoint, server_state)
        self._lobby = lobby
        self._tasks = tasks
        self.player = ""
        self.token = ""
        self.name = ""
        self.words = False
        self.rooms: dict[str, Room] = {}
        self._waiting: deque[Request] | None = None
        self._hello_timer: asyncio.TimerHandle | None = None

    def opened(self) -> None:
        self.endpoint.connections.add(self)
        self._hello_timer = asyncio.get_running_loop().call_later(
            HELLO_SECONDS, self.close, CloseCode.POLICY_VIOLATION, "Say hello first, and sooner."
        )

    def sign_in(self, player: str, token: str) -> None:
        self.player, self.token = player, token
        self._stop_hello_timer()
        if not self.closed:
            self.endpoint.connections.sign_in(self)

    def ended(self) -> None:
        self._stop_hello_timer()
        for room in list(self.rooms.values()):
            room.release(self)
        self.endpoint.connections.remove(self)

    def _stop_hello_timer(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None

    def unfollow(self, code: str) -> None:
        del self.rooms[code]

    def send(self, message: Message) -> None:
        self.write(encode(message))

    def refuse(self, id: str | None, refusal: Refused) -> None:
        self.endpoint.metrics.refusals.labels(refusal.code.value).inc()
        self.send(Error(refusal.code, refusal.message, id))

    def received(self, message: bytes | bytearray | memoryview) -> None:
        try:
            request = decode_request(message)
        except BadRequest as refusal:
            str(message, "utf-8")  # text that is not UTF-8 must close the socket
            self.refuse(refusal.id, refusal)
            return
        if type(request) is Act and (room := self.rooms.get(request.room)):
            room.commits.submit(Move(self, request))
        elif type(request) is Ping:
            self.send(Ok(request.id))
        elif self._waiting is None:
            self._waiting = deque([request])
            self._tasks.spawn(self._serve(self._waiting))
        elif len(self._waiting) < WAITING_REQUESTS:
            self._waiting.append(request)
        else:
            self.refuse(_id(request), Refused(Code.RATE_LIMITED, "Too many requests are waiting."))

    async def _serve(self, waiting: deque[Request]) -> None:
        """Other requests are served in order, so a client need not wait for one answer to send the next."""
        while waiting and not self.closed:
            request = waiting.popleft()
            try:
                await serve(self._lobby, self, request)
            except Refused as refusal:
                self.refuse(_id(request), refusal)
            except Exception:
                log.exception("request_failed", request=request.type)
                self.refuse(_id(request), Refused(Code.INTERNAL, "The server met a fault of its own."))
        self._waiting = None


def _id(request: Request) -> str | None:
    return None if isinstance(request, Hello) else request.id
