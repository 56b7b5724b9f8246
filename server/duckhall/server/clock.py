"""What a room does unasked: bots move, turns time out, and quick matches fill.

Every server in the room runs this clock, and commits like anyone else, so each thing happens once.
"""

import asyncio
from time import time
from typing import TYPE_CHECKING

from duckhall.bots import BOTS, SLOW
from duckhall.games import Match
from duckhall.protocol import Action, Refused, Waiting

from .journal import Job
from .ledger import STAND_IN, Ledger
from .seating import fill_with_bots
from .storage.steps import BOT, CLOCK, PLAYER

if TYPE_CHECKING:
    from .room import Room

CALM_SECONDS = 10
"""No turn times out for this long after a room wakes, or after trouble that was not the player's."""
DEFER_SECONDS = 1
"""The server that committed last goes first, and the others wait this long."""
RETRY_SECONDS = 0.5
STALL_SECONDS = 2


class Clock(Job):
    def __init__(self, room: Room) -> None:
        self.leading = False
        """This server committed the last step."""
        self._room = room
        self._timer: asyncio.TimerHandle | None = None
        self._rings_at = 0.0
        self._calm_until = 0.0
        self._retry_at = 0.0
        self._queued = False
        self._thought: tuple[bytes, asyncio.Task[Action]] | None = None

    @property
    def idle(self) -> bool:
        return self._thought is None or self._thought[1].done()

    def wake(self, ledger: Ledger) -> None:
        if not self.leading:
            turn, now = ledger.table.turn_seconds, time()
            self._calm_until = now + max(CALM_SECONDS, turn if ledger.deadline < now else 0)

    def sleep(self) -> None:
        self.leading = False
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def waiting(self, ledger: Ledger) -> Waiting | None:
        match, table = ledger.match, ledger.table
        if match is None:
            return Waiting(None, _ms(self._fill_time(ledger) - time())) if table.quick else None
        if ledger.over:
            return None
        if not table.turn_seconds:
            return Waiting(match.state.seat)
        # Another server may have no calm, so the stored deadline is the one to tell while it stands.
        left = ledger.deadline - time()
        return Waiting(match.state.seat, int(left * 1000) if left > 0 else _ms(self._calm() - time()))

    def wind(self, ledger: Ledger) -> None:
        """Make sure that the clock rings no later than it is next needed.

        A timer that rings early only winds itself again, which is cheaper than moving it at each step.
        """
        if self._timer and self._rings_at <= ledger.deadline and ledger.mover == PLAYER:
            return
        due = self._due(ledger)
        if due is None or self._queued or (self._timer and self._rings_at <= due):
            return
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if (wait := due - time()) <= 0:
            self._ring()
        else:
            self._rings_at = due
            self._timer = asyncio.get_running_loop().call_later(wait + 0.001, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        if time() - self._rings_at > STALL_SECONDS:  # this process was frozen, and moves may be waiting
            self._calm_until = time() + CALM_SECONDS
        self._ring()

    def _ring(self) -> None:
        if not self._queued:
            self._queued = True
            self._room.journal.submit(self)

    def _calm(self) -> float:
        return max(self._calm_until, self._room.hall.store.redis.troubled_at + CALM_SECONDS)

    def _fill_time(self, ledger: Ledger) -> float:
        return ledger.since + self._room.hall.settings.quick_seconds

    def _due(self, ledger: Ledger) -> float | None:
        if not (self._room.audience and ledger.entries):
            return None
        match, table, since = ledger.match, ledger.table, ledger.since
        if match is None:
            if not (table.quick and any(seat.player for seat in table.seats)):
                return None
            due = self._fill_time(ledger)
        elif ledger.over:
            return None
        elif ledger.mover == PLAYER:
            if not table.turn_seconds:
                return None
            due = max(ledger.deadline, self._calm())
        elif self._thought and not self._thought[1].done():
            return None
        elif table.seats[match.state.seat].away and all(seat.bot for seat in table.seats):
            due = since + min(table.turn_seconds or 60, 60) / 30  # leave time to take the seat back
        else:
            due = 0 if self.leading or not self._room.peers else since
        return max(due + (0 if self.leading or not self._room.peers else DEFER_SECONDS), self._retry_at)

    def judge(self, ledger: Ledger) -> None:
        due, match = self._due(ledger), ledger.match
        if due is None or due > time():
            return
        if match is None:
            fill_with_bots(ledger)
        elif action := self._choose(ledger, match):
            ledger.move(match, action, BOT if ledger.mover == BOT else CLOCK)

    def _choose(self, ledger: Ledger, match: Match) -> Action | None:
        """The bot's move, or None if it has gone away to think."""
        bot = ledger.table.seats[match.state.seat].bot or STAND_IN
        thought, self._thought = self._thought, None
        if thought and thought[0] == ledger.entries[-1]:
            return thought[1].result()
        turn = match.turn(room=ledger.code)
        if bot not in SLOW:
            return BOTS[bot](turn)
        task = self._room.hall.spawn(self._room.hall.thinkers.think(bot, turn))
        task.add_done_callback(lambda _: self._ring())
        self._thought = ledger.entries[-1], task
        return None

    def done(self, refusal: Refused | None) -> None:
        self._queued = False
        if refusal:
            self._retry_at = time() + RETRY_SECONDS
        self.wind(self._room.journal.ledger)


def _ms(seconds: float) -> int:
    return int(seconds * 1000) if seconds > 0 else 0
