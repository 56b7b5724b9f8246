"""Carries out a room's `schedule`.

Every server in the room runs a timer, which commits like anyone else, so each thing happens once.
"""

import asyncio
from math import inf
from time import monotonic, time

import structlog

from duckhall.bots import random, stand_in
from duckhall.engine import Match
from duckhall.protocol import Action, Code, Refused, Waiting

from ..ops.fairness import Owner
from ..storage.steps import BOT, CLOCK, By
from .broadcast import Audience
from .commits import CommitLoop, Job
from .schedule import GRACE_SECONDS, Conditions, grace_on_waking, next_due, plays_itself, waiting
from .services import Services
from .state import RoomState

MOVE_COST = 0.0002
"""The seconds that committing and broadcasting a move is charged as."""
RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 30
"""The wait grows to this while the game keeps raising."""
STALL_SECONDS = 2
"""A timer that fires this late shows that the process was frozen."""

log = structlog.get_logger()


class Timer(Job):
    def __init__(self, commits: CommitLoop, audience: Audience, services: Services) -> None:
        self.conditions = Conditions(services.quick_seconds)
        self._commits = commits
        self._audience = audience
        self._clock = commits.clock
        self._services = services
        self._handle: asyncio.TimerHandle | None = None
        self._set_for = inf
        self._retry_at = 0.0
        self._retry_seconds = RETRY_SECONDS
        self._deferred = False
        self._troubled_at = 0.0
        self._queued = False
        self._choices: dict[int, tuple[int, Action]] = {}
        """What each slow bot chose, and for which prompt. A pause replaces it, to disown thinking."""

    @property
    def idle(self) -> bool:
        return not (self._queued or self.conditions.thinking)

    def resume(self, state: RoomState, grace: bool) -> None:
        self.conditions.attended = True
        if grace:
            self.conditions.grace_until = grace_on_waking(state, self._clock.now())

    def pause(self) -> None:
        self.conditions.attended = False
        self._choices = {}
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
        if due > now or seat is None or state.match is None:
            return
        began = monotonic()
        if (action := self._choose(state, state.match, seat)) is not None:
            self._move(state, state.match, seat, action, now)
        if not self._deferred:
            self._services.scheduler.charge(self.owner[0], monotonic() - began + MOVE_COST)

    def done(self, refusal: Refused | None) -> None:
        self._queued = False
        if refusal:
            self._retry_at = self._clock.now() + self._retry_seconds
        faulty = refusal and refusal.code is not Code.UNAVAILABLE
        self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS) if faulty else RETRY_SECONDS
        self.schedule(self._commits.state)

    def _move(self, state: RoomState, match: Match, seat: int, action: Action, now: float) -> None:
        by: By = BOT if state.movers[seat] == BOT else CLOCK
        try:
            state.move(match, seat, action, by, now)
        except Refused as refusal:
            if not state.whole:
                raise
            log.error("bot_failed", room=state.code, seat=seat, cause=refusal.message)
            state.move(match, seat, random(match.turn(seat)), by, now)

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
        """Queue the job, at the expense of the player present who is asking least of the server."""
        seated, scheduler = self._audience.seated(), self._services.scheduler
        if self._queued or not seated:
            return
        self._queued = True
        self.owner = min([(one.client.address, one.client.player) for one in seated], key=self._load)
        self._deferred = not scheduler.within_share(self.owner[0]) or plays_itself(
            self._commits.state, [one.seat for one in seated]
        )
        if self._deferred:
            scheduler.defer(self.owner, lambda: self._commits.submit(self), MOVE_COST)
        else:
            self._commits.submit(self)

    def _load(self, owner: Owner) -> tuple[tuple[int, int], bool, tuple[int, int]]:
        scheduler, thinkers = self._services.scheduler, self._services.bots.slots.waiting
        return thinkers.load(owner), not scheduler.within_share(owner[0]), scheduler.queue.load(owner)

    def _choose(self, state: RoomState, match: Match, seat: int) -> Action | None:
        """The bot's move, or None if it is thinking in another process."""
        choices, bots, game, owner = self._choices, self._services.bots, state.game, self.owner
        prompt, action = choices.pop(seat, (None, None))
        if prompt == state.prompt:
            return action
        bot, turn = state.table.seats[seat].bot or stand_in(game), match.turn(seat, state.code)
        if (action := bots.decide_now(game, bot, turn)) is not None:
            return action

        async def think(prompt: int) -> None:
            try:
                action = await bots.think(game, bot, turn, owner, lambda: choices is self._choices)
            finally:
                self.conditions.thinking -= {seat}
            if action is not None:
                choices[seat] = prompt, action
            self._submit()

        self.conditions.thinking |= {seat}
        self._services.tasks.spawn(think(state.prompt))
        return None
