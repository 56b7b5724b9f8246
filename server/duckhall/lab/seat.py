"""A bot in an online seat. Whatever it does, a move is made in time."""

import asyncio
import ctypes
import logging
import random
import sys
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from inspect import isawaitable
from threading import Thread
from typing import Any

import msgspec

from duckhall.bots.entrants import Entrant
from duckhall.bots.faults import BotError
from duckhall.bots.hosting import as_json
from duckhall.client import Room
from duckhall.protocol import Code, Outcome, Refused, Turn
from duckhall.protocol.text import plain

from .offline.failures import sort_of

log = logging.getLogger("duckhall.bot")

SPARE_SECONDS = 1
"""What is kept back from the clock, for the move to reach the server."""
UNTIMED_SECONDS = 60
"""The default limit on a decision in a room with no clock."""
ENDING_SECONDS = 10
MOST_HANGS = 3
"""After this many, the bot is not asked again in that game."""


class Seat:
    """One bot in one room. A decision at which it fails is made at random."""

    def __init__(self, room: Room, entrant: Entrant, move_seconds: float | None = None) -> None:
        self._room = room
        self._entrant = entrant
        self._player = entrant.new()
        self._move_seconds = move_seconds
        self._call: _Call | None = None
        self._hangs = 0
        self._reported: set[object] = set()

    async def play(self) -> Outcome:
        async for turn in self._room.turns():
            try:
                await self._room.act(await self._decide(turn))
            except Refused as refusal:
                if refusal.code not in (Code.ILLEGAL_ACTION, Code.BAD_MESSAGE):
                    raise
                self._report(BotError.illegal(self._answer, refusal))
                await self._room.act(random.choice(turn.actions))
        outcome = self._room.outcome
        assert outcome
        try:
            if not self._stuck:
                await self._ask(ENDING_SECONDS, self._player.ended, self._room.you.seat, outcome)
        except BotError as error:
            self._report(error, "the bot failed when told of the end")
        return outcome

    @property
    def _stuck(self) -> bool:
        return self._hangs >= MOST_HANGS or bool(self._call and self._call.running)

    async def _decide(self, turn: Turn) -> Any:
        try:
            if not self._stuck:
                self._answer = await self._ask(self._limit(turn), self._player, turn)
                json = as_json(self._answer)
                if not json.startswith(b"{"):
                    raise BotError.no_action(self._answer, "return one of turn.actions")
                return msgspec.Raw(json)
        except BotError as error:
            self._report(error)
        return random.choice(turn.actions)

    def _limit(self, turn: Turn) -> float | None:
        if turn.ms_left is None:
            return UNTIMED_SECONDS if self._move_seconds is None else self._move_seconds or None
        left = turn.ms_left / 1000
        return min(max(left - SPARE_SECONDS, left / 2), self._move_seconds or left)

    async def _ask(self, seconds: float | None, function: Callable[..., Any], *arguments: Any) -> Any:
        self._call = call = _Call(function, *arguments)
        try:
            return await asyncio.wait_for(asyncio.wrap_future(call.result), seconds)
        except TimeoutError:
            self._hangs += 1
            raise BotError.hung(seconds or 0, call.abandon()) from None

    def _report(self, error: BotError, what: str = "playing at random, because the bot failed") -> None:
        """Log the first fault of each sort."""
        self._entrant.interrupt()
        if (sort := sort_of(0, error)) not in self._reported:
            self._reported.add(sort)
            lines = f"{self._room.code}: {what}. {error}", *error.traceback.splitlines()
            log.error("%s", "\n".join(map(plain, lines)))


class _Call:
    """A call to a bot on a thread of its own, which the process does not wait for when it exits."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.result = Future[Any]()
        self.result.set_running_or_notify_cancel()
        self._awaiting: Future[Any] | None = None
        self._thread = Thread(target=self._run, args=(function, arguments), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self.result.done()

    def _run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        try:
            answer = function(*arguments)
            if isawaitable(answer):
                self._awaiting = asyncio.run_coroutine_threadsafe(_awaited(answer), _bots_loop())
                answer = self._awaiting.result()
        except BaseException as error:
            self.result.set_exception(BotError.raised(error))
        else:
            self.result.set_result(answer)

    def abandon(self) -> str:
        """Try to stop the bot, so that an endless loop does not slow its other games. It gives the stack."""
        if self._awaiting:
            self._awaiting.cancel()
            return ""
        frame = sys._current_frames().get(self._thread.ident or 0)
        if frame is None or not self.running:
            return ""
        stack = "".join(reversed(traceback.format_stack(frame)))
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(SystemExit)
        )
        return stack


async def _awaited(answer: Awaitable[Any]) -> Any:
    try:
        return await answer
    except (SystemExit, KeyboardInterrupt) as error:  # either would stop the loop
        raise BotError.raised(error) from None


@cache
def _bots_loop() -> asyncio.AbstractEventLoop:
    """Async bots have a loop of their own, so one that blocks it does not block the connection."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
