"""Carries out a room's `schedule`.

Every server in the room runs a timer, which commits like anyone else, so each thing happens once.
"""

import asyncio
from math import inf
from time import time

from duckhall.bots import QUICK, bot_of, stand_in
from duckhall.engine import Match
from duckhall.protocol import Action, Refused, Waiting

from ..storage.steps import BOT, CLOCK
from .commits import CommitLoop, Job
from .schedule import GRACE_SECONDS, Conditions, grace_on_waking, next_due, waiting
from .seating import fill_with_bots
from .services import Services
from .state import RoomState

RETRY_SECONDS = 0.5
STALL_SECONDS = 2
"""A timer that fires this late shows that the process was frozen."""


class Timer(Job):
    def __init__(self, commits: CommitLoop, services: Services) -> None:
        self.conditions = Conditions(services.quick_seconds)
        self._commits = commits
        self._clock = commits.clock
        self._services = services
        self._handle: asyncio.TimerHandle | None = None
        self._set_for = inf
        self._retry_at = 0.0
        self._troubled_at = 0.0
        self._queued = False
        self._choices: dict[int, tuple[int, Action]] = {}
        """What each seat's slow bot chose, and for which prompt."""

    @property
    def idle(self) -> bool:
        return not self.conditions.thinking

    def resume(self, state: RoomState, grace: bool) -> None:
        self.conditions.attended = True
        if grace:
            self.conditions.grace_until = grace_on_waking(state, self._clock.now())

    def pause(self) -> None:
        self.conditions.attended = False
        self._choices.clear()
        self._cancel()

    def waiting(self, state: RoomState) -> Waiting | None:
        return waiting(state, self._current(), self._clock.now())

    def schedule(self, state: RoomState) -> None:
        """Set the timer for the next timeout or bot move, unless it is already set for sooner.

        A timer that fires early only sets itself again, which is cheaper than moving it at each step.
        """
        soonest_timeout = state.since + (state.table.turn_seconds or inf) if state.movers else 0
        if self._queued or (self._set_for <= soonest_timeout and not any(state.movers.values())):
            return
        due = max(next_due(state, self._current())[0], self._retry_at)
        if due >= self._set_for:
            return
        self._cancel()
        if (wait := due - self._clock.now()) <= 0:
            self._submit()
        else:
            self._set_for = due
            self._handle = asyncio.get_running_loop().call_later(wait + 0.001, self._on_timer)

    def decide(self, state: RoomState, now: float) -> None:
        due, seat = next_due(state, self._current())
        if due > now:
            return
        if seat is None or state.match is None:
            fill_with_bots(state, now)
        elif action := self._choose(state, state.match, seat):
            state.move(state.match, seat, action, BOT if state.movers[seat] == BOT else CLOCK, now)

    def done(self, refusal: Refused | None) -> None:
        self._queued = False
        if refusal:
            self._retry_at = self._clock.now() + RETRY_SECONDS
        self.schedule(self._commits.state)

    def _current(self) -> Conditions:
        """The conditions, with grace for any new trouble with Redis."""
        if (troubled_at := self._services.store.redis.troubled_at) != self._troubled_at:
            self._troubled_at = troubled_at
            self._give_grace(self._clock.now() - max(time() - troubled_at, 0))
        return self.conditions

    def _give_grace(self, since: float) -> None:
        self.conditions.grace_until = max(self.conditions.grace_until, since + GRACE_SECONDS)

    def _cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
        self._handle, self._set_for = None, inf

    def _on_timer(self) -> None:
        if (now := self._clock.now()) - self._set_for > STALL_SECONDS:  # moves may be waiting to be read
            self._give_grace(now)
        self._handle, self._set_for = None, inf
        self._submit()

    def _submit(self) -> None:
        if not self._queued:
            self._queued = True
            self._commits.submit(self)

    def _choose(self, state: RoomState, match: Match, seat: int) -> Action | None:
        """The bot's move, or None if it is thinking in another process."""
        prompt, action = self._choices.pop(seat, (None, None))
        if prompt == state.prompt:
            return action
        bot, turn = state.table.seats[seat].bot or stand_in(state.game), match.turn(seat, state.code)
        if bot in QUICK:
            return bot_of(state.game, bot)(turn)

        async def think(prompt: int) -> None:
            try:
                self._choices[seat] = prompt, await self._services.bots.think(bot, turn)
            finally:
                self.conditions.thinking -= {seat}
            self._submit()

        self.conditions.thinking |= {seat}
        self._services.tasks.spawn(think(state.prompt))
        return None
