"""A websocket, for uvicorn's `ws=` setting. It runs from `data_received` to `transport.write` with no task.

The `websockets` library does the handshake, and parses and serialises frames. A lone short
message is only unmasked.

Writes wait for the end of the loop's turn, and are then made one after another. A system call
evicts the interpreter from the processor's caches, so taking turns with it slows both.
"""

import asyncio
import re
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from time import monotonic
from typing import Any, cast

from uvicorn.server import ServerState
from websockets.exceptions import PayloadTooBig, ProtocolError
from websockets.frames import Close, CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.speedups import apply_mask
from websockets.streams import StreamReader

from duckhall.protocol import Refused
from duckhall.protocol.requests import MESSAGE_BYTES

from ..ops.fairness import Scheduler
from ..ops.limits import MESSAGE_WINDOW, SILENT_SECONDS, UNSENT_BYTES, Limits
from ..ops.metrics import Metrics
from ..ops.settings import Settings
from .connections import Connections
from .diagnosis import origin_problem, warn
from .frames import CLOSE_HEADERS, PING_HEADERS, PONG_HEADERS, SHORT_TEXT, TEXT_HEADERS, Headers

CLOSE_SECONDS = 1
PING_SECONDS = 5
"""A socket's checks are up to 20 s apart, so a quiet one is pinged within 25 s."""
FRAMES_PER_GRANT = 10
GRANT_COST = 0.001
"""The seconds that one grant of frames is charged as, which is about what so many moves take."""
SOCKETS_PER_TURN = 32
CROWDS = ("crowds", "")
"""The owner of all that is written with `write_later`."""
TEXT = Opcode.TEXT

_OTHER_HEADERS = re.compile(
    rb"(?<=\n)(?!host:|origin:|upgrade:|connection:|sec-websocket-|x-forwarded-for:)[^\r].*\n", re.IGNORECASE
)
"""Those that a handshake does not read. Other programs' cookies can be longer than the parser allows."""


@dataclass(frozen=True, slots=True)
class Endpoint:
    """What the websockets of one server share."""

    settings: Settings
    limits: Limits
    metrics: Metrics
    connections: Connections
    scheduler: Scheduler
    unflushed: list[WebSocket] = field(default_factory=list)
    """The sockets that were written to in this turn of the loop."""
    held: deque[WebSocket] = field(default_factory=deque)
    """The sockets that wait for their turn to be written to, each once."""


def _flush_all(sockets: list[WebSocket]) -> None:
    for socket in sockets:
        socket.flush()
    sockets.clear()


def _flush_held(endpoint: Endpoint) -> None:
    held = endpoint.held
    for _ in range(min(len(held), SOCKETS_PER_TURN)):
        held.popleft().take_turn()
    if held:
        endpoint.scheduler.defer(CROWDS, partial(_flush_held, endpoint))


class WebSocket:
    """Frames in and out. A subclass gives them meaning, in `opened`, `received` and `ended`."""

    __slots__ = (
        "_budget",
        "_connections",
        "_counted",
        "_drain",
        "_held_bytes",
        "_outbox",
        "_parser",
        "_quiet_since",
        "_reader",
        "_ready",
        "_transport",
        "_window_ends",
        "_window_left",
        "address",
        "background",
        "closed",
        "endpoint",
        "player",
    )

    def __init__(self, endpoint: Endpoint, server_state: ServerState) -> None:
        self.endpoint = endpoint
        self.address = ""
        """Empty until the handshake succeeds."""
        self.player = ""
        """Empty until a subclass knows who is speaking."""
        self.background = False
        """Its frames always wait their turn, in which all such sockets count as one address."""
        self.closed = False
        self._connections: set[Any] = server_state.connections
        self._reader = StreamReader()
        self._parser = self._parse()
        self._ready = False
        """The parser is between messages, and may read another."""
        self._drain: asyncio.Event | None = None
        self._outbox: list[bytes | bytearray | memoryview] = []
        self._held_bytes = 0
        """What `write_later` was given since this socket's last turn."""
        self._counted = 0
        """The unsent bytes that count against the address."""
        self._budget = 0
        self._window_left = 0
        self._window_ends = 0.0
        self._quiet_since = monotonic()

    def opened(self) -> None:
        raise NotImplementedError

    def received(self, message: bytes | bytearray | memoryview) -> None:
        raise NotImplementedError

    def ended(self) -> None:
        raise NotImplementedError

    def write(self, payload: bytes | bytearray | memoryview, headers: Headers = TEXT_HEADERS) -> None:
        """Send a message at the end of this turn of the loop."""
        if not self.closed:
            self._outbox += headers[len(payload)], payload
            if not (unflushed := self.endpoint.unflushed):
                asyncio.get_running_loop().call_soon(_flush_all, unflushed)
            unflushed.append(self)

    def write_all(self, payloads: list[bytes]) -> None:
        """Send several messages now, so that `congested` takes them into account."""
        if payloads and not self.closed:
            self._outbox += [part for one in payloads for part in (TEXT_HEADERS[len(one)], one)]
            self.flush()

    def write_later(self, payload: bytes) -> None:
        """Send a message in this socket's turn, with all else that has gathered by then."""
        if self.closed:
            return
        if not self._held_bytes:
            if not self.endpoint.held:
                self.endpoint.scheduler.defer(CROWDS, partial(_flush_held, self.endpoint))
            self.endpoint.held.append(self)
        self._outbox += TEXT_HEADERS[len(payload)], payload
        self._held_bytes += len(payload)
        if self._held_bytes > UNSENT_BYTES:
            self._abort()

    def flush(self) -> None:
        """Send all that has been written, in order and with one system call."""
        if outbox := self._outbox:
            self._outbox = []
            try:
                self._transport.write(b"".join(outbox))
            except RuntimeError:  # the peer has gone, and `connection_lost` is on its way
                return
            if self._drain:
                self._check_unsent()

    def take_turn(self) -> None:
        self._held_bytes = 0
        self.flush()

    def _check_unsent(self) -> None:
        """Drop a socket that is not being read, once it or its address has too much waiting."""
        quota, unsent = self.endpoint.limits.unsent_bytes, self._transport.get_write_buffer_size()
        if unsent > UNSENT_BYTES or not quota.allows(self.address, unsent - self._counted):
            self._abort()
        else:
            quota.add(self.address, unsent - self._counted)
            self._counted = unsent

    @property
    def congested(self) -> bool:
        return self._drain is not None

    async def drained(self) -> None:
        while self._drain:
            await self._drain.wait()

    def close(self, code: int, reason: str = "") -> None:
        """Send a close frame, and give the peer a moment to read it."""
        if not self.closed:
            self.endpoint.metrics.closes.labels(int(code)).inc()
            self._finish(Close(code, reason).serialize())

    def keep_alive(self) -> None:
        """Ping a quiet socket, so that proxies keep it, and close one that has been silent for too long."""
        if monotonic() - self._quiet_since > SILENT_SECONDS:
            self.close(CloseCode.GOING_AWAY, "Nothing was heard for too long.")
        elif monotonic() - self._quiet_since > PING_SECONDS:
            self.write(b"", PING_HEADERS)

    def _finish(self, payload: bytes | bytearray | memoryview) -> None:
        self.write(payload, CLOSE_HEADERS)
        self.flush()
        self.closed = True
        if not self._transport.is_closing():
            self._transport.write_eof()
        asyncio.get_running_loop().call_later(CLOSE_SECONDS, self._transport.abort)

    def _abort(self) -> None:
        self.endpoint.metrics.closes.labels(int(CloseCode.ABNORMAL_CLOSURE)).inc()
        self.closed, self._outbox = True, []
        self._transport.abort()

    def _handshake(self, data: bytes) -> None:
        """Uvicorn hands over the whole request in one piece."""
        protocol = ServerProtocol()
        protocol.receive_data(_OTHER_HEADERS.sub(b"", data))
        for request in protocol.events_received():
            if isinstance(request, Request):
                protocol.send_response(self._respond(protocol, request))
        self._transport.write(b"".join(protocol.data_to_send()))
        protocol.parser.close()  # the two hold each other, and would stay until the garbage is next collected
        if self.address:
            self.opened()
        else:
            self.closed = True
            self._transport.close()

    def _respond(self, protocol: ServerProtocol, request: Request) -> Response:
        endpoint, header = self.endpoint, request.headers.get_all
        if request.path.partition("?")[0] != "/ws":
            return protocol.reject(HTTPStatus.NOT_FOUND, "Game sockets are at /ws.\n")
        for origin in header("Origin"):
            if problem := origin_problem(endpoint.settings, origin, "".join(header("Host"))):
                warn("origin_refused", problem)
                return protocol.reject(HTTPStatus.FORBIDDEN, f"{problem}\n")
        peer = self._transport.get_extra_info("peername") or ("0.0.0.0",)
        address = endpoint.settings.client_address(peer[0], header("X-Forwarded-For"))
        if header("X-Forwarded-For") and not endpoint.settings.trusts(peer[0]):
            warn("proxy_not_trusted", f"If {address} is your proxy, give --trust-proxy {address}.")
        try:
            endpoint.connections.check(address)
        except Refused as refusal:
            return protocol.reject(HTTPStatus.TOO_MANY_REQUESTS, f"{refusal}\n")
        response = protocol.accept(request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self.address = address
        return response

    def _parse(self) -> Generator[None]:
        """It yields when it needs more bytes, or when the socket must wait for its turn."""
        reader, fragments = self._reader, None
        while not self.closed:
            if not reader.buffer:
                self._ready = fragments is None and self._budget > 0
                yield
                self._ready = False
                continue
            if not self._budget:
                yield from self._next_grant()
            self._budget -= 1
            room = MESSAGE_BYTES - len(fragments) if fragments else MESSAGE_BYTES
            frame = yield from Frame.parse(reader.read_exact, mask=True, max_size=room)
            if frame.opcode is TEXT and frame.fin and fragments is None:
                self.received(frame.data)
            else:
                fragments = self._on_other(frame, fragments)
            del frame  # or an idle socket would keep its last message
        while True:
            yield

    def _on_other(self, frame: Frame, fragments: bytes | None) -> bytes | None:
        """Any frame but a whole text message. It returns the fragments gathered so far."""
        match frame.opcode:
            case Opcode.PING:
                self.write(frame.data, PONG_HEADERS)
            case Opcode.CLOSE:
                Close.parse(frame.data)
                self._finish(frame.data)
            case Opcode.BINARY:
                self.close(CloseCode.UNSUPPORTED_DATA, "Send JSON in text frames.")
            case Opcode.TEXT | Opcode.CONT:
                if (frame.opcode is TEXT) != (fragments is None):
                    raise ProtocolError("fragments out of order")
                fragments = (fragments or b"") + frame.data
                if frame.fin:
                    self.received(fragments)
                    return None
        return fragments

    def _next_grant(self) -> Generator[None]:
        """Wait for leave to read some more frames. A socket that sends too fast loses nothing by it."""
        endpoint = self.endpoint
        if self._window_left <= 0:
            while (wait := self._window_ends - monotonic()) > 0:
                self._transport.pause_reading()
                asyncio.get_running_loop().call_later(wait + 0.001, self._read_on)
                yield
            self._window_left = endpoint.limits.messages_per_window
            self._window_ends = monotonic() + MESSAGE_WINDOW
        if self.background or not endpoint.scheduler.admit(self.address, GRANT_COST):
            owner = ("background", self.address) if self.background else (self.address, self.player)
            self._transport.pause_reading()
            endpoint.scheduler.defer(owner, self._read_on, GRANT_COST)
            yield
        self._budget = FRAMES_PER_GRANT
        self._window_left -= FRAMES_PER_GRANT

    def _read_on(self) -> None:
        if not self._transport.is_closing():
            self._transport.resume_reading()
            self.data_received(b"")

    # What asyncio and uvicorn call.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._connections.add(self)

    def data_received(self, data: bytes) -> None:
        if self.closed:
            return
        if not self.address:
            self._handshake(data)
            return
        self._quiet_since = monotonic()
        try:
            if self._ready and (start := SHORT_TEXT.get(len(data))) and data.startswith(start):
                self._budget -= 1
                self._ready, mask = self._budget > 0, len(start)
                self.received(apply_mask(data[mask + 4 :], data[mask : mask + 4]))
            else:
                self._reader.feed_data(data)
                next(self._parser)
        except PayloadTooBig:
            self.close(CloseCode.MESSAGE_TOO_BIG, f"A message may have at most {MESSAGE_BYTES} bytes.")
        except ProtocolError as error:
            self.close(CloseCode.PROTOCOL_ERROR, str(error))
        except UnicodeDecodeError:
            self.close(CloseCode.INVALID_DATA, "Text must be UTF-8.")

    def eof_received(self) -> None:
        pass

    def connection_lost(self, error: Exception | None) -> None:
        self.closed = True
        self._connections.discard(self)
        self._parser.close()
        self._outbox = []
        self.resume_writing()
        if self.address:
            self.ended()

    def pause_writing(self) -> None:
        self._drain = asyncio.Event()

    def resume_writing(self) -> None:
        if self._drain:
            self._drain.set()
            self._drain = None
            self.endpoint.limits.unsent_bytes.release(self.address, self._counted)
            self._counted = 0

    def retire(self, within: float) -> None:
        self.shutdown()

    def shutdown(self) -> None:
        self.close(CloseCode.SERVICE_RESTART, "The server is restarting. Reconnect at once.")
