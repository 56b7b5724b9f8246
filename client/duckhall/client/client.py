"""One player's connection to a hall, in any number of rooms."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from duckhall.protocol import (
    Code,
    DuckhallError,
    Finished,
    Invitation,
    Listed,
    Options,
    Presence,
    Refused,
    Said,
    Update,
)
from duckhall.protocol import requests as r
from duckhall.protocol.errors import SIGNED_OUT
from duckhall.protocol.guide import Guide
from duckhall.protocol.ladder import Standings
from duckhall.protocol.messages import Error, Message, Ok, Welcome
from duckhall.protocol.text import link_code, room_code
from duckhall.protocol.types import types_of

from .address import DEFAULT_URL, Address, Unreachable
from .connection import LONGEST_PAUSE, Connection
from .invitations import Invitations
from .room import Room, as_options
from .tokens import read_token, save_token

RETRY_SECONDS = 90
"""How long an HTTP request is tried again, while the server is away or busy."""


@asynccontextmanager
async def connect(
    url: str = DEFAULT_URL,
    *,
    name: str = "",
    token: str | None = None,
    token_file: Path | str | None = None,
    heartbeat: float = 5,
    words: bool = False,
    link: str | None = None,
    known_as: str = "",
) -> AsyncIterator[Client]:
    """Connect, or raise `Unreachable`. From then on the client reconnects for as long as it takes.

    `token`, or the one kept in `token_file`, comes back as the same player. After `heartbeat` seconds
    of silence the client pings, and after as many again it reconnects. With `words`, updates carry
    `words` and `changes`, for showing a game to people.

    `link` is a code from another device: it becomes that player, and replaces the token in `token_file`.
    A `name` renames a returning player, whereas `known_as` yields to a name that the server keeps.
    """
    path = None if token_file is None else Path(token_file)
    kept = read_token(path) if path and token is None and link is None else None
    token = kept or token
    code, key = (None, None) if link is None else (link_code(link), token_hex(16))
    client = Client(
        Address.parse(url), r.Hello(r.PROTOCOL, name, token, words, code, key, known_as), heartbeat
    )
    try:
        socket = await client.connection.open_first()
    except Refused as refusal:
        if not (kept and refusal.code is Code.BAD_TOKEN):
            raise
        message = f"{path} does not hold a token. Delete it to be a new player."
        if refusal.message == SIGNED_OUT:
            message = f"{SIGNED_OUT} Link it again, or delete {path} to be a new player."
        raise Refused(refusal.code, message) from None
    running = asyncio.create_task(client.connection.run(socket))
    try:
        if path and (token is None or link):
            save_token(path, client.token)
        yield client
    finally:
        running.cancel()
        await asyncio.wait([running])
        await socket.close()


def _typed[T: (Listed, Finished)](rooms: Sequence[T]) -> tuple[T, ...]:
    return tuple(replace(one, table=types_of(one.table.game).typed_table(one.table)) for one in rooms)


class LinkCode(NamedTuple):
    """What makes one other device the same player."""

    code: str
    url: str
    """For a browser or a QR code. The code is in its fragment, which no server or log sees."""
    seconds: int
    """How long it is good for."""


class Client:
    def __init__(self, address: Address, hello: r.Hello, heartbeat: float) -> None:
        self.address = address
        self.connection = Connection(address, hello, heartbeat, self)
        self._rooms: dict[str, Room] = {}
        self._invitations: dict[str, Invitations] = {}
        self._queueing = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._resuming: list[asyncio.Task[None]] = []

    def __repr__(self) -> str:
        return f"<Client {self.welcome.name!r} at {self.address.http}>"

    @property
    def welcome(self) -> Welcome:
        return self.connection.welcome

    @property
    def player(self) -> str:
        return self.welcome.player

    @property
    def token(self) -> str:
        return self.welcome.token

    @property
    def name(self) -> str:
        return self.welcome.name

    @property
    def rooms(self) -> tuple[str, ...]:
        """The codes of this player's unfinished rooms, as of connecting."""
        return self.welcome.rooms

    async def rename(self, name: str) -> None:
        """Change your name on every device, and in your unfinished rooms."""
        await self.connection.ask(lambda id: r.Rename(id, name))

    async def link(self) -> LinkCode:
        """A short-lived code for `connect(link=)`, or for a browser, on another device."""
        answer = await self.connection.ask(r.Link)
        url = f"{self.welcome.public_url or self.address.http}/#link={answer.link}"
        return LinkCode(answer.link, url, answer.link_seconds)

    async def sign_out_others(self) -> None:
        """End every token of this player but this client's, and close their sockets."""
        await self.connection.ask(r.SignOutOthers)

    async def create(
        self,
        game: str,
        *,
        seats: int | None = None,
        bots: Sequence[str] = (),
        options: Options | Mapping[str, Any] | None = None,
        turn_seconds: float = 60,
        seed: str | None = None,
        public: bool = False,
        manual_start: bool = False,
    ) -> Room:
        """Make a room and take seat 0. Bots take the next seats.

        It starts when every seat is taken or, with `manual_start`, at `Room.start`.
        """
        chosen, key = as_options(options or {}), token_hex(16)
        return await self.enter(
            lambda id: r.Create(
                id, game, seats, tuple(bots), chosen, turn_seconds, seed, key, public, manual_start
            )
        )

    async def quick(self, game: str) -> Room:
        """Sit down with whoever else is waiting. Until that room starts, asking again gives the same one."""
        key = token_hex(16)
        return await self.enter(lambda id: r.Quick(id, game, key))

    async def ladder(self, game: str) -> Room:
        """Start exactly one rated game among ladder bots. It returns once that has been dealt."""

        async def sit() -> Room:
            key = token_hex(16)
            return await self.enter(lambda id: r.Ladder(id, game, key))

        async with self._queueing[game]:  # until a room starts, asking again would give the same one
            while not await (room := await sit())._keeps_seat():
                pass
            return room

    async def invitations(self, game: str) -> AsyncGenerator[Invitation]:
        """Be listed as an online bot while you iterate. To accept an invitation, `join` its `room`."""
        invitations = self._invitations[game] = Invitations(self.connection, game)
        try:
            await invitations.announce()
            while True:
                yield await invitations.next()
        finally:
            if self._invitations.get(game) is invitations:
                del self._invitations[game]
                await invitations.withdraw()

    async def join(self, code: str, *, after: int | None = None) -> Room:
        """Take a free seat or return to your own. It yields the current update, or all since `after`."""
        code = room_code(code)
        return await self.enter(lambda id: r.Join(id, code, 0), after, from_now=after is None)

    async def watch(self, code: str, *, after: int | None = None) -> Room:
        """Follow a room as a spectator. It yields the current update, or all since `after`."""
        code = room_code(code)
        start = None if after is None else 0
        return await self.enter(lambda id: r.Watch(id, code, start), after, playing=False)

    async def list_rooms(self) -> Ok:
        """The answer's `open` lists public rooms with a free seat, and `yours` your unfinished ones.

        Those include the newest games that you left.
        """
        answer = await self.connection.ask(r.ListRooms)
        return replace(answer, open=_typed(answer.open), yours=_typed(answer.yours))

    async def history(self, before: str = "") -> Ok:
        """The answer's `games` are your finished ones, newest first, and `records` your record in each game.

        If it has `more`, pass that as `before` for the next page.
        """
        answer = await self.connection.ask(lambda id: r.History(id, before))
        return replace(answer, games=_typed(answer.games))

    async def standings(self, game: str, offset: int = 0) -> Standings:
        """A page of a game's ladder, with your own row and the bots that are online."""
        path = f"/ladder/{quote(game, '')}?offset={offset}&player={self.player}"
        return msgspec.json.decode(await self._get(path), type=Standings)

    async def log(self, code: str) -> bytes:
        """A finished game's log, as JSON Lines."""
        return await self._get(f"/rooms/{room_code(code)}/log")

    async def guides(self) -> tuple[Guide, ...]:
        """Each game that the server offers, with its rules, cards and options in words."""
        guides = msgspec.json.decode(await self._get("/games"), type=list[dict[str, Any]])
        return tuple(msgspec.convert(guide, types_of(guide["id"]).guide) for guide in guides)

    async def _get(self, path: str) -> bytes:
        deadline, pause = monotonic() + RETRY_SECONDS, 0.05
        while True:
            try:
                return await self.address.get(path)
            except (Unreachable, Refused) as error:
                if monotonic() > deadline or (isinstance(error, Refused) and not error.code.retryable):
                    raise
            await asyncio.sleep(pause := min(pause * 2, LONGEST_PAUSE))

    # What rooms and the connection call.

    async def enter(
        self,
        make: Callable[[str], r.Ask],
        after: int | None = None,
        from_now: bool = False,
        playing: bool = True,
    ) -> Room:
        entered: list[Room] = []

        def on_ok(answer: Ok) -> None:
            for old in [old for old in self._rooms.values() if old.outcome]:
                self.drop(old)  # as the server has
            skip_to = answer.seq if from_now else 0 if after is None else after + 1
            room = self._rooms.setdefault(answer.room, Room(self, answer.room, playing, skip_to))
            room._playing = playing
            room._entered(answer)
            entered.append(room)

        answer = await self.connection.ask(make, on_ok)
        await entered[0]._arrive(answer.seq)
        return entered[0]

    def drop(self, room: Room, failure: DuckhallError | None = None) -> None:
        if self._rooms.get(room.code) is room:
            del self._rooms[room.code]
        room._end(failure)

    def heard(self, message: Message) -> None:
        if isinstance(message, Update | Said | Presence | Error) and (room := self._rooms.get(message.room)):
            if isinstance(message, Error):
                self.drop(room, Refused(message.code, message.message))
            elif not (isinstance(message, Update) and room._skips(message)):
                room._hear(message)
            elif room._joined.is_set():  # entering again fetches all since the last update
                room._lose()
                self._resuming = [task for task in self._resuming if not task.done()]
                self._resuming.append(asyncio.create_task(room._resume()))
        elif isinstance(message, Invitation) and (invitations := self._invitations.get(message.game)):
            invitations.put(message)

    def linked(self, online: bool) -> None:
        self._stop_resuming()
        for room in self._rooms.values():
            if online:
                self._resuming.append(asyncio.create_task(room._resume()))
            else:
                room._lose()
        if online:
            self._resuming += [asyncio.create_task(one.announce()) for one in self._invitations.values()]

    def failed(self, error: DuckhallError) -> None:
        self._stop_resuming()
        for room in list(self._rooms.values()):
            self.drop(room, error)
        for invitations in self._invitations.values():
            invitations.put(error)

    def _stop_resuming(self) -> None:
        while self._resuming:
            self._resuming.pop().cancel()
