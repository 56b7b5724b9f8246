"""Uvicorn's HTTP protocol, with the caps and timeouts that it lacks."""

import asyncio
from ipaddress import ip_address

from httptools import HttpParserError
from uvicorn._types import ASGI3Application
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from ..ops.limits import HEAD_BYTES, PIPELINED_REQUESTS, STALL_SECONDS, Limits
from ..ops.settings import Settings


class HttpConnections:
    """The open HTTP connections. Past a cap, the address that has the most loses its oldest."""

    def __init__(self, settings: Settings, limits: Limits) -> None:
        self._settings = settings
        self._limits = limits
        self._by_address: dict[str, dict[HttpProtocol, None]] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, connection: HttpProtocol, peer: str) -> str:
        """It returns the address that the connection counts against."""
        address = self._settings.client_address(peer, [])
        own = self._by_address.setdefault(address, {})
        own[connection] = None
        self._count += 1
        proxy = any(ip_address(peer) in network for network in self._settings.trust_proxy)
        if len(own) > self._limits.http_per_address and not proxy:
            next(iter(own)).drop()
        elif self._count > self._limits.http_connections:
            most = max(self._by_address.values(), key=len)
            next(iter(most)).drop()
        return address

    def remove(self, connection: HttpProtocol, address: str) -> None:
        own = self._by_address.get(address, {})
        if connection in own:
            del own[connection]
            self._count -= 1
            if not own:
                del self._by_address[address]


class HttpProtocol(HttpToolsProtocol):
    """Drops a connection that is slow to send a request's head, or that stops reading a reply."""

    _watchdog: asyncio.TimerHandle | None = None
    _serving: RequestResponseCycle | None = None
    _address = ""
    _head_bytes: int | None = 0
    """How much of the next request's head has come. None while a body is coming."""
    _unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._open: HttpConnections = self.app_state["http_connections"]
        self._address = self._open.add(self, self.client[0] if self.client else "0.0.0.0")
        self._restart_watchdog()

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._forget()
        if self.cycle and not self.cycle.response_complete:  # its reply would land among the frames
            self.drop()
            super().connection_lost(None)
        else:
            super().handle_websocket_upgrade()
            # The two hold each other, and would stay until the garbage is next collected.
            self.parser = None  # type: ignore[assignment]

    def data_received(self, data: bytes | memoryview) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's head may have at most {HEAD_BYTES} bytes.")

    def on_headers_complete(self) -> None:
        if len(self.pipeline) >= PIPELINED_REQUESTS:
            raise HttpParserError("Too many pipelined requests")
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._restart_watchdog()
        super().on_response_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: ASGI3Application) -> None:
        self._serving = cycle
        super()._start_asgi_task(cycle, app)

    def send_400_response(self, msg: str) -> None:
        self._abandon_reply()
        super().send_400_response(msg)

    def resume_writing(self) -> None:
        self._unsent = 0
        super().resume_writing()

    def drop(self) -> None:
        self._forget()
        self.transport.abort()

    def _abandon_reply(self) -> None:
        """Uvicorn tells only the last of several pipelined requests, and not the one being served."""
        if self._serving and not self._serving.response_complete:
            self._serving.disconnected = True
            self._serving.message_event.set()

    def _forget(self) -> None:
        self._abandon_reply()
        self._open.remove(self, self._address)
        if self._watchdog:
            self._watchdog.cancel()
            self._watchdog = None

    def _restart_watchdog(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        self._watchdog = self.loop.call_later(STALL_SECONDS, self._check)

    def _check(self) -> None:
        """Keep a connection only while its reply is being made or read. Uploads have their own deadline."""
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        if self._unsent != before if self._unsent else self.cycle and not self.cycle.response_complete:
            self._restart_watchdog()
        else:
            self.drop()
