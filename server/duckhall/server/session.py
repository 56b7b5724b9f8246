"""One player on one socket: it reads each request, and sees that it gets exactly one answer."""

import asyncio
from collections import deque
from typing import Any

import structlog
from websockets.frames import CloseCode

from duckhall.protocol import Code, Refused
from duckhall.protocol.codec import BadRequest, decode_request, encode
from duckhall.protocol.messages import Error, Message, Ok
from duckhall.protocol.requests import Act, Hello, Ping, Request

from .handlers import handlers
from .ops.limits import HELLO_SECONDS, WAITING_REQUESTS
from .room import Move, Room
from .socket import Socket

log = structlog.get_logger()


class Session(Socket):
    __slots__ = ("_hello_timer", "_waiting", "name", "player", "rooms", "token", "words")

    def __init__(self, **uvicorn: Any) -> None:
        super().__init__(**uvicorn)
        self.player = ""
        self.token = ""
        self.name = ""
        self.words = False
        self.rooms: dict[str, Room] = {}
        self._waiting: deque[Request] | None = None
        self._hello_timer: asyncio.TimerHandle | None = None

    def opened(self) -> None:
        self.hall.sessions.add(self)
        self.hall.by_address[self.address] += 1
        self._hello_timer = asyncio.get_running_loop().call_later(
            HELLO_SECONDS, self.close, CloseCode.POLICY_VIOLATION, "Say hello first, and sooner."
        )

    def become(self, player: str, token: str) -> None:
        self.player, self.token = player, token
        self._stop_hello_timer()
        if not self.closed:
            own = self.hall.by_player.setdefault(player, [])
            own.append(self)
            if len(own) > self.hall.limits.sockets_per_player:  # the oldest is the likeliest to be dead
                own.pop(0).close(CloseCode.POLICY_VIOLATION, "This player has too many sockets.")

    def ended(self) -> None:
        hall = self.hall
        self._stop_hello_timer()
        for room in list(self.rooms.values()):
            room.release(self)
        hall.sessions.discard(self)
        hall.by_address[self.address] -= 1
        if not hall.by_address[self.address]:
            del hall.by_address[self.address]
        if self in (own := hall.by_player.get(self.player, [])):
            own.remove(self)
            if not own:
                del hall.by_player[self.player]

    def _stop_hello_timer(self) -> None:
        if self._hello_timer:
            self._hello_timer.cancel()
            self._hello_timer = None

    def follow(self, room: Room) -> None:
        """Entering a room leaves finished ones behind, so a socket can play on for ever."""
        for old in list(self.rooms.values()):
            if old.over and old is not room and old.audience[self].live:
                old.release(self)
        self.rooms[room.code] = room

    def send(self, message: Message) -> None:
        self.write(encode(message))

    def refuse(self, id: str | None, refusal: Refused) -> None:
        self.hall.metrics.refusals.labels(refusal.code.value).inc()
        self.send(Error(refusal.code, refusal.message, id))

    def received(self, message: bytes | bytearray | memoryview) -> None:
        try:
            request = decode_request(message)
        except BadRequest as refusal:
            str(message, "utf-8")  # text that is not UTF-8 must close the socket
            self.refuse(refusal.id, refusal)
            return
        if type(request) is Act and (room := self.rooms.get(request.room)):
            room.journal.submit(Move(self, request))
        elif type(request) is Ping:
            self.send(Ok(request.id))
        elif self._waiting is None:
            self._waiting = deque([request])
            self.hall.spawn(self._serve(self._waiting))
        elif len(self._waiting) < WAITING_REQUESTS:
            self._waiting.append(request)
        else:
            self.refuse(_id(request), Refused(Code.RATE_LIMITED, "Too many requests are waiting."))

    async def _serve(self, waiting: deque[Request]) -> None:
        """Other requests are served in order, so a client need not wait for one answer to send the next."""
        while waiting and not self.closed:
            request = waiting.popleft()
            try:
                if isinstance(request, Hello) == bool(self.player):
                    raise Refused(Code.BAD_MESSAGE, "Say hello once, before any other request.")
                await handlers[type(request)](self, request)
            except Refused as refusal:
                self.refuse(_id(request), refusal)
            except Exception:
                log.exception("request_failed", request=request.type)
                self.refuse(_id(request), Refused(Code.INTERNAL, "The server met a fault of its own."))
        self._waiting = None


def _id(request: Request) -> str | None:
    return None if isinstance(request, Hello) else request.id
