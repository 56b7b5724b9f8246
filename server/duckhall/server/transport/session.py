"""One player on one socket: it reads each request, and sees that it gets exactly one answer."""

import asyncio
from collections import deque
from time import time

import structlog
from uvicorn.server import ServerState
from websockets.frames import CloseCode

from duckhall.protocol import Code, Refused
from duckhall.protocol.codec import BadRequest, decode_request, encode
from duckhall.protocol.errors import SIGNED_OUT
from duckhall.protocol.messages import Error, Message, Ok
from duckhall.protocol.requests import Act, Hello, Ping, Request

from ..lobby.context import Lobby
from ..lobby.dispatch import serve
from ..ops.fairness import current_owner
from ..ops.limits import HELLO_SECONDS, REQUEST_UNIT_BYTES, WAITING_REQUESTS
from ..ops.tasks import Tasks
from ..rooms.room import Move, Room
from .websocket import Endpoint, WebSocket

REQUEST_COST = 0.0003
"""The seconds that a request other than an act is charged as."""

log = structlog.get_logger()


class Session(WebSocket):
    __slots__ = (
        "_hello_timer",
        "_lobby",
        "_tasks",
        "_waiting",
        "last_removal",
        "name",
        "opened_at",
        "rooms",
        "token",
        "unanswered",
        "words",
    )

    def __init__(self, endpoint: Endpoint, lobby: Lobby, tasks: Tasks, server_state: ServerState) -> None:
        super().__init__(endpoint, server_state)
        self._lobby = lobby
        self._tasks = tasks
        self.token = ""
        self.name = ""
        self.words = False
        self.rooms: dict[str, Room] = {}
        self.opened_at = time()
        self.last_removal: tuple[str, int, str | None] | None = None
        self.unanswered = 0
        """The weight of the requests that wait for an answer."""
        self._waiting: deque[tuple[Request, int]] | None = None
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

    def sign_out(self) -> None:
        self.close(CloseCode.POLICY_VIOLATION, SIGNED_OUT)

    def ended(self) -> None:
        self._stop_hello_timer()
        for room in list(self.rooms.values()):
            room.release(self)
        self.endpoint.connections.remove(self)

    def _stop_hello_timer(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None

    def follow(self, room: Room) -> None:
        if room.code not in self.rooms:
            self.rooms[room.code] = room
            self.endpoint.limits.followed.add(self.address)

    def unfollow(self, code: str) -> None:
        del self.rooms[code]
        self.endpoint.limits.followed.release(self.address)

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
        weight = 1 + len(message) // REQUEST_UNIT_BYTES
        if type(request) is Ping:
            self.send(Ok(request.id))
        elif self.unanswered + weight > WAITING_REQUESTS:
            self.refuse(_id(request), Refused(Code.RATE_LIMITED, "Too many requests are waiting."))
        elif type(request) is Act and (room := self.rooms.get(request.room)):
            room.commits.submit(Move(self, request, weight))
        else:
            if self._waiting is None:
                self._waiting = deque()
                self._tasks.spawn(self._serve(self._waiting))
            self._waiting.append((request, weight))
            self.unanswered += weight

    async def _serve(self, waiting: deque[tuple[Request, int]]) -> None:
        """Other requests are served in order, so a client need not wait for one answer to send the next."""
        while waiting and not self.closed:
            request, weight = waiting.popleft()
            owner = self.address, self.player
            current_owner.set(owner)
            try:
                await self.endpoint.scheduler.pace(owner, REQUEST_COST)
                with self._lobby.rooms.held():
                    await serve(self._lobby, self, request)
            except Refused as refusal:
                self.refuse(_id(request), refusal)
            except Exception:
                log.exception("request_failed", request=request.type)
                self.refuse(_id(request), Refused(Code.INTERNAL, "The server met a fault of its own."))
            self.unanswered -= weight
        self._waiting = None


def _id(request: Request) -> str | None:
    return None if isinstance(request, Hello) else request.id
