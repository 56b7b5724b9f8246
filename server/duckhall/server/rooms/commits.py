"""A room's commit loop, which keeps its state in step with Redis: commit, then broadcast.

Jobs run one at a time. A job decides against the state, and may add one step to it. That step is then
committed on top of the one before. If another server got there first, the step is rolled back,
the loop catches up, and the job decides again.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Mapping
from typing import Any, Protocol

import structlog

from duckhall.engine import Game
from duckhall.protocol import Code, Refused

from ..storage.pipeline import Unavailable
from ..storage.steps import MARK_LENGTH, unseal
from ..storage.store import Store
from .clock import Clock
from .state import RoomState

log = structlog.get_logger()


class Job:
    """A piece of work on a state that holds only committed steps. The base class changes nothing."""

    __slots__ = ("read",)

    read: int
    """The read of Redis that must finish first, or 0 for none."""

    def decide(self, state: RoomState, now: float) -> None:
        """Add a step, add none, or raise `Refused` having changed nothing."""

    def done(self, refusal: Refused | None) -> None:
        """Called once, before any later job."""


class Listener(Protocol):
    peers: Collection[bytes]

    def committed(self, job: Job) -> None:
        """This server's own step is stored."""

    def learned(self, open: bool) -> None:
        """Another server's step was folded. Unless `open`, a later step has settled its prompt."""

    def replaced(self) -> None:
        """Redis holds another history than the one that was broadcast."""


class CommitLoop:
    def __init__(
        self, code: str, games: Mapping[str, Game], store: Store, listener: Listener, clock: Clock
    ) -> None:
        self.state = RoomState(code, games)
        """It runs one step ahead of `seq` during a commit."""
        self.seq = 0
        """How many steps are committed."""
        self.clock = clock
        self._key = code.encode()
        self._store = store
        self._listener = listener
        self._jobs: deque[Job] = deque()
        self._busy = False
        self._reads_begun = 0
        self._reads_done = 0

    @property
    def idle(self) -> bool:
        return not (self._jobs or self._busy)

    def submit(self, job: Job, fresh: bool = False) -> None:
        """With `fresh`, the job sees every step that any server had committed by now."""
        job.read = self._reads_begun + 1 if fresh else 0
        self._jobs.append(job)
        if not self._busy:
            self._work()

    def catch_up(self) -> None:
        """Read the steps that other servers have committed."""
        if not (self._jobs and self._jobs[-1].read > self._reads_begun):
            self.submit(Job(), fresh=True)

    async def commit(
        self,
        decide: Callable[[RoomState, float], None],
        then: Callable[[RoomState], None] | None = None,
        fresh: bool = False,
    ) -> RoomState:
        """Commit the step that `decide` adds, if any. `then` is called next, before any other job."""
        job = _Awaited(decide, then and (lambda: then(self.state)))
        self.submit(job, fresh)
        await job.future
        return self.state

    async def read[T](self, query: Callable[[RoomState], T], fresh: bool = False) -> T:
        """What `query` makes of the committed state."""
        results: list[T] = []
        await self.commit(lambda state, _: results.append(query(state)), fresh=fresh)
        return results[0]

    def _work(self) -> None:
        self._busy = True
        while self._jobs:
            job, state = self._jobs[0], self.state
            if job.read > self._reads_done:
                self._reads_begun += 1
                return self._store.read(self._key, max(self.seq - 1, 0), self._on_tail)
            try:
                job.decide(state, self.clock.now())
            except Refused as refusal:
                if job.read or refusal.code is Code.ILLEGAL_ACTION:
                    self._finish(refusal)
                else:  # this server may only be lagging
                    job.read = self._reads_begun + 1
            except Exception:
                self._roll_back()
                self._finish(self._fault())
            else:
                if len(state.entries) > self.seq:
                    return self._commit(state)
                self._finish(None)
        self._busy = False
        return None

    def _commit(self, state: RoomState) -> None:
        lifetime = b"" if not state.last.table else b"game" if state.match else b"lobby"
        previous, peers = state.mark(self.seq), self._listener.peers
        self._store.append(self._key, self.seq, previous, state.entries[-1], lifetime, peers, self._on_commit)

    def _on_commit(self, reply: Any) -> None:
        if reply == 1:
            self.seq += 1
            try:
                self._listener.committed(self._jobs[0])
            except Exception:
                self._fault()
            self._finish(None)
        else:
            # If the step did land, or lands later, the next commit loses to it and finds it.
            self._roll_back()
            if isinstance(reply, Unavailable):
                self._fail_all(reply)
            else:
                self._jobs[0].read = self._reads_begun + 1
        self._work()

    def _on_tail(self, reply: Any) -> None:
        if isinstance(reply, Unavailable) or not self.seq:
            self._on_read(reply, self._take_whole)
        elif reply and reply[0][:MARK_LENGTH] == self.state.mark(self.seq):
            self._on_read(reply[1:], self._advance)
        else:
            self._store.read(self._key, 0, lambda whole: self._on_read(whole, self._take_whole))

    def _on_read(self, reply: Any, take: Callable[[list[bytes]], None]) -> None:
        if isinstance(reply, Unavailable):
            self._fail_all(reply)
        else:
            try:
                take(reply)
                self._reads_done = self._reads_begun
            except Exception as error:
                self._roll_back()
                self._fail_all(error if isinstance(error, Refused) else self._fault())
        self._work()

    def _advance(self, entries: list[bytes]) -> None:
        state = self.state
        steps = [state.decode(entry) for entry in entries]
        last_move = max((index for index, step in enumerate(steps) if step.facts), default=0)
        for index, (entry, step) in enumerate(zip(entries, steps, strict=True)):
            state.fold(entry, step)
            self.clock.advance_to(step.at / 1000)
            self.seq += 1
            self._listener.learned(index >= last_move)

    def _take_whole(self, stored: list[bytes]) -> None:
        entries = unseal(stored)
        if entries[: self.seq] == self.state.entries:
            return self._advance(entries[self.seq :])
        log.warning("room_reset", room=self.state.code, had=self.seq, has=len(entries))
        self.state = RoomState(self.state.code, self.state.games, entries)
        self.seq = len(entries)
        if entries:
            self.clock.advance_to(self.state.last.at / 1000)
        self._listener.replaced()

    def _roll_back(self) -> None:
        self.state = RoomState(self.state.code, self.state.games, self.state.entries[: self.seq])

    def _finish(self, refusal: Refused | None) -> None:
        try:
            self._jobs.popleft().done(refusal)
        except Exception:
            self._fault()

    def _fail_all(self, refusal: Refused) -> None:
        for _ in range(len(self._jobs)):
            self._finish(refusal)

    def _fault(self) -> Refused:
        log.exception("room_failed", room=self.state.code)
        return Refused(Code.INTERNAL, "The server met a fault of its own in this room.")


class _Awaited(Job):
    """A job that a task waits for."""

    def __init__(self, decide: Callable[[RoomState, float], None], then: Callable[[], None] | None) -> None:
        self.future: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._decide = decide
        self._then = then

    def decide(self, state: RoomState, now: float) -> None:
        self._decide(state, now)

    def done(self, refusal: Refused | None) -> None:
        if self.future.done():
            return None
        if refusal:
            return self.future.set_exception(refusal)
        try:
            if self._then:
                self._then()
            self.future.set_result(None)
        except Exception as error:
            self.future.set_exception(error)
