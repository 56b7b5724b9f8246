"""Carries out the rules of `absence`. Every server in the room does, and commits like anyone else."""

import asyncio
from collections.abc import Callable
from math import inf

from duckhall.protocol import Refused

from . import absence
from .absence import Absences
from .commits import CommitLoop, Job
from .state import RoomState

RETRY_SECONDS = 0.5


class AbsenceTimer(Job):
    """It acts only on a fresh reading of presence, so when a change falls due, it asks for one."""

    def __init__(self, commits: CommitLoop, quick_wait: float, read_presence: Callable[[], None]) -> None:
        self._commits = commits
        self._quick_wait = quick_wait
        self._read_presence = read_presence
        self._absences = Absences()
        self._handle: asyncio.TimerHandle | None = None
        self._queued = False

    def observe(self, absences: Absences) -> None:
        self._absences = absences
        wait = self._wait()
        if wait > 0:
            self._read_again_in(wait)
        elif not self._queued:
            self._queued = True
            self._commits.submit(self)

    def stop(self) -> None:
        self._absences = Absences()
        self._read_again_in(inf)

    def decide(self, state: RoomState, now: float) -> None:
        absence.settle(state, self._absences, self._quick_wait, now)

    def done(self, refusal: Refused | None) -> None:
        self._queued = False
        self._read_again_in(RETRY_SECONDS if refusal else self._wait())

    def _wait(self) -> float:
        now = self._commits.clock.now()
        return absence.next_due(self._commits.state, self._absences, self._quick_wait, now) - now

    def _read_again_in(self, seconds: float) -> None:
        if self._handle:
            self._handle.cancel()
        loop = asyncio.get_running_loop()
        self._handle = None if seconds == inf else loop.call_later(seconds + 0.005, self._read_presence)
