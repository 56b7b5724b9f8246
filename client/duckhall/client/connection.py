"""One socket that outlives its failures: it reconnects, and sends again whatever was not answered."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from random import uniform
from typing import Protocol

import msgspec
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from duckhall.protocol import Code, DuckhallError, Refused, Update
from duckhall.protocol.codec import decode_message, encode
from duckhall.protocol.messages import Error, Message, Ok, Renamed, Welcome
from duckhall.protocol.requests import MESSAGE_BYTES, Ask, Hello, Ping

from .address import Address, Unreachable

OPEN_SECONDS = 6
LINK_TRIES = 3
LONGEST_PAUSE = 1.0
LARGEST_MESSAGE = 2**24
BEATS = 5
"""A heartbeat is counted in this many short sleeps, so a bot that blocks the loop uses up only one."""

log = logging.getLogger("duckhall.client")


def _encoded(request: Ask | Hello) -> bytes:
    """A request that would only get its socket closed must not be sent again and again."""
    try:
        data = encode(request)
    except (TypeError, UnicodeError) as error:
        raise Refused(Code.BAD_MESSAGE, f"The {request.type} request cannot be sent: {error}.") from None
    if len(data) > MESSAGE_BYTES:
        raise Refused(Code.BAD_MESSAGE, f"The {request.type} request is over {MESSAGE_BYTES} bytes.")
    return data


class Listener(Protocol):
    def heard(self, message: Message) -> None: ...

    def linked(self, online: bool) -> None: ...

    def failed(self, error: DuckhallError) -> None: ...


class Connection:
    welcome: Welcome

    def __init__(self, address: Address, hello: Hello, heartbeat: float, listener: Listener) -> None:
        self._address = address
        self._hello = hello
        self._heartbeat = heartbeat
        self._listener = listener
        self._ids = count(1)
        self._socket: ClientConnection | None = None
        self._usable = asyncio.Event()
        self._failure: DuckhallError | None = None
        self._pending: dict[str, tuple[asyncio.Future[Ok | Error | None], Callable[[Ok], None] | None]] = {}
        self._quiet_beats = 0

    async def open(self) -> ClientConnection:
        """One attempt to connect and be welcomed."""
        address = self._address
        try:
            async with asyncio.timeout(OPEN_SECONDS):
                socket = await connect(
                    address.socket,
                    proxy=address.proxy,
                    compression=None,
                    ping_interval=None,
                    close_timeout=1,
                    max_size=LARGEST_MESSAGE,
                )
                try:
                    welcome = await self._greet(socket)
                except BaseException:
                    socket.transport.abort()
                    raise
        except (OSError, ValueError, WebSocketException, msgspec.DecodeError) as error:
            refused = type(error) in (OSError, ConnectionRefusedError)  # its text lists every address tried
            raise address.unreachable("cannot connect" if refused else str(error) or "timed out") from None
        self._come_back_as(welcome)
        return socket

    async def open_first(self) -> ClientConnection:
        """The first attempt. A link code is tried again, since a lost `welcome` would have spent it."""
        for _ in range(LINK_TRIES - 1 if self._hello.link else 0):
            with suppress(Unreachable):
                return await self.open()
        return await self.open()

    def _come_back_as(self, welcome: Welcome) -> None:
        """Later hellos give no `name`, which would undo a rename made meanwhile on another device."""
        self.welcome = welcome
        self._hello = Hello(
            self._hello.protocol, token=welcome.token, words=self._hello.words, known_as=welcome.name
        )

    async def _greet(self, socket: ClientConnection) -> Welcome:
        await socket.send(_encoded(self._hello), text=True)
        while not isinstance(answer := decode_message(await socket.recv(decode=False)), Welcome):
            if isinstance(answer, Error):
                raise Refused(answer.code, answer.message)
        return answer

    async def run(self, socket: ClientConnection) -> None:
        """Serve until cancelled, or until a server refuses this client for good."""
        failure: DuckhallError = Unreachable("The client has been closed.")
        try:
            while True:
                await self._serve(socket)
                log.info("Lost %s. Reconnecting.", self._address.http)
                self._listener.linked(False)
                socket = await self._reopen()
                self._listener.linked(True)
        except Refused as refusal:
            failure = refusal
        finally:
            self._failure = failure
            self._usable.set()
            self._listener.failed(failure)

    async def _reopen(self) -> ClientConnection:
        pause = 0.05
        while True:
            await asyncio.sleep(uniform(0, pause))
            try:
                return await self.open()
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and not error.code.retryable:
                    raise
                pause = min(pause * 2, LONGEST_PAUSE)

    async def _serve(self, socket: ClientConnection) -> None:
        self._socket, self._quiet_beats = socket, 0
        self._usable.set()
        pulse = asyncio.create_task(self._watch(socket))
        try:
            while True:
                data = await socket.recv(decode=False)
                self._quiet_beats = 0
                self._take(decode_message(data))
        except (ConnectionClosed, msgspec.DecodeError) as error:
            log.info("%s", error)
        finally:
            pulse.cancel()
            self._socket = None
            self._usable.clear()
            for id in list(self._pending):
                self._answer(id, None)
            await socket.close()

    async def _watch(self, socket: ClientConnection) -> None:
        """Ask a quiet server for a sign of life, and give the socket up if none comes."""
        while self._quiet_beats < 2 * BEATS:
            await asyncio.sleep(self._heartbeat / BEATS)
            self._quiet_beats += 1
            if self._quiet_beats == BEATS:
                await self._send(socket, Ping("pulse"))
        socket.transport.abort()

    async def _send(self, socket: ClientConnection, request: Ask) -> None:
        try:
            await socket.send(_encoded(request), text=True)
        except ConnectionClosed:
            self._answer(request.id, None)

    def _take(self, message: Message | None) -> None:
        if isinstance(message, Ok | Error) and message.id is not None:
            self._answer(message.id, message)
        elif isinstance(message, Renamed):
            self._come_back_as(replace(self.welcome, name=message.name))
        elif message:
            self._listener.heard(message)
            if isinstance(message, Update) and message.ack:
                self._answer(message.ack, Ok(message.ack))

    def _answer(self, id: str, answer: Ok | Error | None) -> None:
        """None means that the socket was lost first."""
        future, on_ok = self._pending.pop(id, (None, None))
        if future and not future.done():
            if on_ok and isinstance(answer, Ok):
                on_ok(answer)
            future.set_result(answer)

    async def ask(
        self,
        make: Callable[[str], Ask],
        on_ok: Callable[[Ok], None] | None = None,
        ready: Callable[[], Awaitable[None]] | None = None,
    ) -> Ok:
        """Send `make(id)` until it is answered.

        `ready` is awaited before each try. `on_ok` runs before any later message is read.
        """
        pause = 0.05
        while True:
            await self._usable.wait()
            socket = self._socket
            if ready:
                await ready()
            if self._failure:
                raise self._failure
            if socket is None or socket is not self._socket:
                continue
            request = make(str(next(self._ids)))
            future = asyncio.get_running_loop().create_future()
            self._pending[request.id] = future, on_ok
            try:
                await self._send(socket, request)
                answer: Ok | Error | None = await future
            finally:
                self._pending.pop(request.id, None)
            if isinstance(answer, Ok):
                return answer
            if answer and not answer.code.retryable:
                raise Refused(answer.code, answer.message)
            log.info("%s", answer.message if answer else "No answer came.")
            await asyncio.sleep(pause)
            pause = min(pause * 2, LONGEST_PAUSE)
