"""One room, as a client follows it."""

import asyncio
import inspect
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from secrets import token_hex
from time import monotonic
from typing import Any, Protocol

import msgspec
from msgspec.structs import replace

from duckhall.protocol import (
    Action,
    Bot,
    Code,
    DuckhallError,
    Options,
    Outcome,
    Presence,
    Prompt,
    Refused,
    Said,
    Table,
    Turn,
    Update,
    Waiting,
)
from duckhall.protocol import requests as r
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Ok, Welcome
from duckhall.protocol.story import with_names
from duckhall.protocol.types import GameTypes, types_of

from .address import Address
from .connection import Connection


class Link(msgspec.Struct, frozen=True):
    """The connection was lost, or the room is back."""

    online: bool


type Item = Update | Said | Presence | Link


def as_options(options: Options | Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(msgspec.to_builtins(options if isinstance(options, Options) else dict(options)))
    except (TypeError, ValueError) as error:
        raise Refused(Code.BAD_OPTIONS, f"The options cannot be used: {error}.") from None


def _as_json(action: object) -> msgspec.Raw:
    try:
        return msgspec.Raw(encode(action))
    except (TypeError, UnicodeError) as error:
        raise Refused(Code.BAD_MESSAGE, f"The action cannot be sent: {error}.") from None


async def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    """A plain function runs in a thread, so it may think for long."""
    is_async = inspect.iscoroutinefunction(function)
    result = function(*arguments) if is_async else await asyncio.to_thread(function, *arguments)
    return await result if inspect.isawaitable(result) else result


class _Forgotten(Exception):
    """The room was reset, so a prompt from before means nothing."""


class Owner(Protocol):
    """The client, as its rooms need it."""

    address: Address
    connection: Connection

    @property
    def welcome(self) -> Welcome: ...

    async def enter(self, make: Callable[[str], r.Ask]) -> Room: ...

    def drop(self, room: Room, failure: DuckhallError | None = None) -> None: ...


class Room:
    """Iterate over it for updates. Its attributes show the latest that has arrived, yielded or not."""

    table: Table

    def __init__(self, client: Owner, code: str, playing: bool, skip_to: int = 0) -> None:
        self.code = code
        self.seq = 0
        self.view: Any = None
        self.you: Any = None
        self.outcome: Outcome | None = None
        self.presence: Presence | None = None
        self.waiting: Waiting | None = None
        self.history: list[Any] = []
        """Every event since the deal, for a player. A spectator has those since it came."""
        self.types = GameTypes()
        """Its game's types and words, as far as this program has them."""
        self._client = client
        self._playing = playing
        self._skip_to = skip_to
        self._mark: str | None = None
        self._waiting_since = 0.0
        self._items: deque[tuple[Item, object]] = deque()
        self._stirred = asyncio.Event()
        self._joined = asyncio.Event()
        self._joined.set()
        self._said: set[str] = set()
        self._speaking = asyncio.Lock()
        self._era = object()
        """Replaced at each reset."""
        self._open: Prompt | None = None
        self._offered: tuple[int, object] | None = None
        self._answered = 0
        self._seen = 0
        """How much of the history `turns` has given as events."""
        self._resetting = False
        self._ended = False
        self._failure: DuckhallError | None = None

    def __repr__(self) -> str:
        return f"<Room {self.code} at seq {self.seq}>"

    @property
    def link(self) -> str:
        """The invite link."""
        return f"{self._client.welcome.public_url or self._client.address.http}/?room={self.code}"

    @property
    def ms_left(self) -> int | None:
        """The clock of whoever must decide, as it stands now."""
        if self.waiting is None or self.waiting.ms_left is None:
            return None
        return max(0, self.waiting.ms_left - int((monotonic() - self._waiting_since) * 1000))

    @property
    def prompt(self) -> Prompt | None:
        """The decision that is yours to make now."""
        return self._open if self._open and self._open.id != self._answered else None

    async def __aiter__(self) -> AsyncIterator[Update]:
        """Each update, until the game ends. A prompt that has been answered or settled is left out."""
        while not (self.outcome and not self._items) and (item := await self._next()):
            if isinstance(item, Update):
                yield item
                if item.outcome:
                    return

    async def feed(self) -> AsyncIterator[Item]:
        """Updates, chat, presence and the state of the connection, for a frontend. It outlasts the game."""
        while item := await self._next():
            yield item

    async def act(self, action: Action) -> bool:
        """Answer the prompt that was last yielded or, until one has been, the open prompt.

        False means that the clock, or a reset, came first.
        """
        offered = self._offered or (self._open and (self._open.id, self._era))
        if not offered:
            raise Refused(Code.NOT_YOUR_TURN, "You have nothing to decide in this room now.")
        prompt, era = offered
        json = _as_json(action)

        async def ready() -> None:
            await self._joined.wait()
            if era is not self._era:
                raise _Forgotten

        if era is not self._era:
            return False
        before, self._answered = self._answered, prompt
        try:
            await self._client.connection.ask(lambda id: r.Act(id, self.code, prompt, json), ready=ready)
        except _Forgotten:
            return False
        except Refused as refusal:
            if era is not self._era:
                return False
            if refusal.code is not Code.STALE_PROMPT or before == prompt:
                self._answered = before
                raise
            if self.you and self.table.seats[self.you.seat].away == "timed_out" and not self.outcome:
                await self.reclaim()  # late, but plainly still here
            return False
        return True

    async def started(self) -> None:
        """Wait for the deal. It takes nothing from the room's stream of updates."""
        while self.view is None:
            if self._ended:
                raise self._failure or Refused(
                    Code.NOT_IN_ROOM, f"Room {self.code} was left before it started."
                )
            await self._wait()

    async def turns(self) -> AsyncIterator[Turn]:
        """Each of your decisions as a bot sees it, until the game ends. Answer each with `act`."""
        async for update in self:
            if prompt := update.prompt:
                history = tuple(self.history)
                events, self._seen = history[self._seen :], len(history)
                yield Turn(
                    self.view,
                    self.you,
                    prompt.actions,
                    prompt.hints,
                    events,
                    history,
                    self.table.options,
                    self.code,
                    self.ms_left,
                    len(self.table.seats),
                    self.waiting.seats if self.waiting else (),
                )
        if self.outcome is None:
            raise Refused(Code.NOT_IN_ROOM, f"Room {self.code} was left before its game ended.")

    async def play(self, bot: Bot | type) -> Outcome:
        """Let a bot answer every prompt: a function, or a class, which may have `ended(seat, outcome)`."""
        player = bot() if isinstance(bot, type) else bot
        async for turn in self.turns():
            await self.act(await _call(player, turn))
        assert self.outcome
        if player is not bot and hasattr(player, "ended"):
            await _call(player.ended, self.you.seat, self.outcome)
        return self.outcome

    def tell(self, event: Any) -> str:
        """An event as a sentence, with the players' names. It is empty if it is not worth saying."""
        return with_names(self.types.tell(event, self.view), [seat.name for seat in self.table.seats])

    def label(self, action: Any) -> str:
        """An action that is open now, in a few words."""
        return with_names(self.types.label(action, self.view), [seat.name for seat in self.table.seats])

    async def chat(self, text: str) -> None:
        """Say something. Lines arrive in the order of the calls, even when some must wait for a limit."""
        key = token_hex(8)
        async with self._speaking:
            await self._ask(lambda id: r.Chat(id, self.code, text, key))

    async def add_bot(self, bot: str = "", seat: int | None = None) -> None:
        """As the host, fill this seat, or else the first that is free. One that is kept goes last."""
        free = sorted((not place.open, number) for number, place in enumerate(self.table.seats) if place.free)
        if seat is None and not free:
            raise Refused(Code.ROOM_FULL, "Every seat is taken.")
        chosen = free[0][1] if seat is None else seat
        await self._ask(lambda id: r.AddBot(id, self.code, chosen, bot))

    async def invite(self, player: str) -> None:
        """As the host, ask a ladder bot that is online to take a free seat. It may decline."""
        await self._ask(lambda id: r.Invite(id, self.code, player))

    async def remove(self, seat: int) -> None:
        """As the host, free a seat before the start. Anyone who has taken it since `table` stays."""
        held = dict(enumerate(self.table.seats)).get(seat)
        player = held.player if held and not held.open else None
        await self._ask(lambda id: r.Remove(id, self.code, seat, player))

    async def readmit(self, player: str) -> None:
        """As the host, let someone in `table.removed` sit and chat again."""
        await self._ask(lambda id: r.Readmit(id, self.code, player))

    async def stand_in(self, seat: int) -> None:
        """In a game with no clock, hand a bot the seat of a player who is in `presence.gone`."""
        await self._ask(lambda id: r.StandIn(id, self.code, seat))

    async def configure(
        self,
        *,
        seats: int | None = None,
        options: Options | Mapping[str, Any] | None = None,
        turn_seconds: float | None = None,
        public: bool | None = None,
    ) -> None:
        """As the host, change the room before the start."""
        chosen = None if options is None else as_options(options)
        await self._ask(lambda id: r.Configure(id, self.code, seats, chosen, turn_seconds, public))

    async def start(self) -> None:
        """As the host, start with those present."""
        await self._ask(lambda id: r.Start(id, self.code))

    async def reclaim(self) -> None:
        """Take your seat back from the bot that is standing in. A spectator takes a free seat."""
        await self._client.connection.ask(
            lambda id: r.Join(id, self.code, self.seq, self._mark), self._entered
        )
        self._playing = True

    async def rematch(self) -> Room:
        """Sit down in the room that follows this finished one."""
        return await self._client.enter(lambda id: r.Rematch(id, self.code))

    async def leave(self) -> None:
        """Free your seat, or hand it to a bot if the game has started, and stop following the room."""
        await self._ask(lambda id: r.Leave(id, self.code))
        self._client.drop(self)

    async def _ask(self, make: Callable[[str], r.Ask]) -> None:
        await self._client.connection.ask(make, ready=self._wait_until_joined)

    async def _wait_until_joined(self) -> None:
        await self._joined.wait()

    async def _next(self) -> Item | None:
        while not self._items:
            if self._failure:
                raise self._failure
            if self._ended:
                return None
            await self._wait()
        item, era = self._items.popleft()
        if isinstance(item, Update) and (prompt := item.prompt):
            if (
                era is not self._era
                or prompt.id == self._answered
                or prompt.id != (self._open and self._open.id)
            ):
                return replace(item, prompt=None)
            self._offered = prompt.id, era
        return item

    async def _wait(self) -> None:
        self._stirred.clear()
        await self._stirred.wait()

    # What the client calls.

    async def _arrive(self, seq: int) -> None:
        """Wait until the room has been brought up to date."""
        while self.seq < seq and not (self._ended or self._resetting):
            await self._wait()
        if self._failure:
            raise self._failure

    async def _keeps_seat(self) -> bool:
        """Wait for the deal of a quick match. False, having left, if a disconnection cost the seat first."""
        while self.you and self.view is None and not self._ended:
            await self._wait()
        if self._failure and not isinstance(self._failure, Refused):
            raise self._failure
        if not (self.you or self._ended):
            await self.leave()
        return bool(self.you) and self.view is not None

    def _entered(self, answer: Ok) -> None:
        if answer.reset:
            self._forget()
        self._set_clock(answer.waiting)
        self._joined.set()

    async def _resume(self) -> None:
        def request(id: str) -> r.Entrance:
            kind = r.Join if self._playing and (self.you or not self.seq) else r.Watch
            return kind(id, self.code, self.seq, self._mark)

        try:
            await self._client.connection.ask(request, self._entered)
            self._put(Link(online=True))
        except Refused as refusal:
            self._client.drop(self, refusal)

    def _lose(self) -> None:
        self._joined.clear()
        self._put(Link(online=False))

    def _end(self, failure: DuckhallError | None) -> None:
        self._ended, self._failure = True, None if self.outcome else failure
        self._joined.set()
        self._stirred.set()

    def _skips(self, update: Update) -> bool:
        """Whether an update was lost before this one."""
        return not update.reset and 0 < self.seq < update.seq - 1

    def _hear(self, message: Update | Said | Presence) -> None:
        if isinstance(message, Update):
            self._update(message)
        elif isinstance(message, Presence):
            self.presence = message
            self._put(message)
        elif message.key not in self._said:
            self._said.add(message.key)
            self._put(message)

    def _update(self, update: Update) -> None:
        if update.reset:
            self._forget()
        elif self._resetting:
            update = replace(update, reset=True)
        elif update.seq <= self.seq:
            return
        self._resetting = False
        if update.table:
            self.types = types_of(update.table.game)
        update = self.types.typed_update(update)
        if update.table:
            self.table = update.table
        self.seq, self._mark, self._open = update.seq, update.mark, update.prompt
        self.view, self.you, self.outcome = update.view, update.you, update.outcome
        self.history += update.events
        waiting, prompt = update.waiting, update.prompt  # of several clocks, `waiting` has the longest
        self._set_clock(replace(waiting, ms_left=prompt.ms_left) if waiting and prompt else waiting)
        if update.seq > self._skip_to:
            self._put(update)
        elif update.seq == self._skip_to:
            self._put(replace(update, table=self.table))

    def _forget(self) -> None:
        self._era, self._resetting = object(), True
        self.seq = self._skip_to = self._answered = self._seen = 0
        self._mark = self._open = None
        self.history = []

    def _set_clock(self, waiting: Waiting | None) -> None:
        self.waiting, self._waiting_since = waiting, monotonic()

    def _put(self, item: Item) -> None:
        self._items.append((item, self._era))
        self._stirred.set()
