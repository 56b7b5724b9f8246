"""A room's commit loop, which keeps its state in step with Redis: commit, then broadcast.

Jobs run one at a time. A job decides against the state, and may add one step to it. That step is then
committed on top of the one before. If another server got there first, the step is rolled back,
the loop catches up, and the job decides again.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any, Protocol

import structlog

from duckhall.engine import Fact, Game
from duckhall.protocol import Code, Refused

from ..ops.fairness import SLICE_SECONDS, Owner, Scheduler, current_owner
from ..storage.pipeline import Damaged, Unavailable
from ..storage.steps import MARK_LENGTH, Step, seal, unseal
from ..storage.store import Store
from .clock import Clock
from .state import RoomState

FEW_STEPS = 4
"""So many are folded at once. More are charged to whoever needs them."""

log = structlog.get_logger()


class Job:
    """A piece of work on a state that holds only committed steps. The base class changes nothing."""

    __slots__ = ("fresh",)

    fresh: bool
    """Redis has been read since the job was submitted."""
    owner: Owner = ("", "")

    def decide(self, state: RoomState, now: float) -> None:
        """Add a step, add none, or raise `Refused`."""

    def done(self, refusal: Refused | None) -> None:
        """Called once, before any later job."""


_READ = Job()
"""In the queue, it stands for one read of Redis, which all the parked jobs share."""


class Listener(Protocol):
    peers: Collection[bytes]

    def committed(self, job: Job) -> None:
        """This server's own step is stored."""

    def learned(self, open: bool) -> None:
        """Another server's step was folded. Unless `open`, a later move has followed it."""

    def rolled_back(self) -> None:
        """The state holds only committed steps again."""

    def replaced(self) -> None:
        """Redis holds another history than the one that was broadcast."""


class CommitLoop:
    def __init__(
        self,
        code: str,
        games: Mapping[str, Game],
        store: Store,
        scheduler: Scheduler,
        listener: Listener,
        clock: Clock,
    ) -> None:
        self.state = RoomState(code, games)
        """Outside a job, it may be one step ahead of `seq`."""
        self.seq = 0
        """How many steps are committed."""
        self.clock = clock
        self.decided_at = 0.0
        """When the latest job decided, by `clock`."""
        self._key = code.encode()
        self._store = store
        self._scheduler = scheduler
        self._listener = listener
        self._jobs: deque[Job] = deque()
        self._parked: list[Job] = []
        """Jobs that wait for a read. They wait aside, so that they hold up no move."""
        self._busy = False
        self._dirty = False
        """The state holds a step that was not committed, or part of one."""
        self._checkpoint: RoomState | None = None
        """The state at the last rollback, so that rollbacks fold each step only once between them."""
        self._sealed = 0
        """How many more steps there are than entries in Redis's list."""

    @property
    def idle(self) -> bool:
        return not (self._jobs or self._busy)

    def submit(self, job: Job, fresh: bool = False) -> None:
        """With `fresh`, the job sees every step that any server had committed by now."""
        job.fresh = False
        if fresh:
            self._park(job)
        else:
            self._jobs.append(job)
        if not self._busy:
            self._work()

    def catch_up(self) -> None:
        """Read the steps that other servers have committed."""
        if not self._parked:
            self.submit(Job(), fresh=True)

    def take(self, previous: bytes, entry: bytes) -> None:
        """Fold a step that another server has committed, if it is the next one here. Otherwise catch up."""
        if self._busy or previous != self.state.mark(self.seq):
            self.catch_up()
            return
        self._busy = True
        try:
            self._learn(entry, self.state.decode(entry), open=True)
        except Exception as error:
            self._fail_fold(error)
        self._work()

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

    def seal(self) -> None:
        """Have Redis keep the committed steps as one compressed entry. More may still follow it."""
        if self.seq - self._sealed > 1:
            self._store.seal(self._key, seal(self.state.entries[: self.seq]))
            self._sealed = self.seq - 1

    def _park(self, job: Job) -> None:
        if not self._parked:
            self._jobs.append(_READ)
        self._parked.append(job)

    def _work(self) -> None:
        self._busy = True
        jobs = self._jobs
        while jobs or self._dirty:
            if self._dirty:
                behind = self.seq - (len(self._checkpoint.entries) if self._checkpoint else 0)
                # Not a direct call, or a queue of jobs that each raise would nest without bound.
                asyncio.get_running_loop().call_soon(self._run_in_slices, self._roll_back(), behind)
                return None
            job, state = jobs[0], self.state
            if job is _READ:
                return self._read()
            try:
                self.decided_at = self.clock.now()
                job.decide(state, self.decided_at)
            except Refused as refusal:
                self._dirty = not state.whole
                if job.fresh or not _may_be_lag(refusal, state):
                    self._finish(refusal)
                else:
                    self._park(jobs.popleft())
            except Exception:
                self._dirty = True
                self._finish(self._fault())
            else:
                if len(state.entries) > self.seq:
                    return self._commit(state)
                self._finish(None)
        self._busy = False
        return None

    def _commit(self, state: RoomState) -> None:
        """The end of a game, or the deal of a rated one, first notes that the room is unsettled."""
        if (state.over and state.last.facts) or (state.last.content and state.table.rated):
            self._store.note_unsettled(self._key, self._on_noted)
        else:
            self._append(state)

    def _on_noted(self, reply: Any) -> None:
        if isinstance(reply, Unavailable) and not isinstance(reply, Damaged):
            self._on_commit(reply)
        else:
            self._append(self.state)

    def _append(self, state: RoomState) -> None:
        lifetime = b"" if not state.last.table else b"game" if state.match else b"lobby"
        index, previous, peers = self.seq - self._sealed, state.mark(self.seq), self._listener.peers
        self._store.append(self._key, index, previous, state.entries[-1], lifetime, peers, self._on_commit)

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
            self._dirty = True
            if isinstance(reply, Unavailable):
                self._fail_all(reply)
            else:  # every job in the queue would lose too, so the read goes first
                if self._parked:
                    self._jobs.remove(_READ)
                self._parked.insert(0, self._jobs.popleft())
                self._jobs.appendleft(_READ)
        self._work()

    def _read(self) -> None:
        self._jobs.popleft()
        for job in reversed(self._parked):
            job.fresh = True
            self._jobs.appendleft(job)
        self._parked.clear()
        self._store.read(self._key, max(self.seq - self._sealed - 1, 0), self._on_tail)

    def _on_tail(self, reply: Any) -> None:
        if isinstance(reply, Unavailable) or not self.seq:
            self._on_whole(reply)
        elif not reply or reply[0][:MARK_LENGTH] != self.state.mark(self.seq):
            self._store.read(self._key, 0, self._on_whole)
        else:
            self._run_in_slices(self._advance(reply[1:]), len(reply) - 1)

    def _on_whole(self, reply: Any) -> None:
        if isinstance(reply, Unavailable):
            self._fail_all(reply)
            self._work()
        else:
            self._run_in_slices(self._take_whole(reply), FEW_STEPS + 1 if reply else 0)

    def _run_in_slices(self, work: Iterator[None], steps: int) -> None:
        """Run a fold that yields between steps, giving way to other work if it is long. Then go on."""
        if steps > FEW_STEPS:
            owner = self._jobs[0].owner if self._jobs else _READ.owner
            self._scheduler.submit(owner, partial(self._run_slice, work, owner))
        else:
            self._run_slice(work, None)

    def _run_slice(self, work: Iterator[None], owner: Owner | None) -> None:
        """With no owner to charge, it runs to the end."""
        ends = monotonic() + SLICE_SECONDS
        try:
            for _ in work:
                if owner and monotonic() > ends:
                    return self._scheduler.defer(owner, partial(self._run_slice, work, owner))
        except Exception as error:
            self._fail_fold(error)
        return self._work()

    def _advance(self, entries: list[bytes]) -> Iterator[None]:
        steps, last_move = [], 0
        for index, entry in enumerate(entries):
            steps.append(self.state.decode(entry))
            if steps[-1].facts is not None:
                last_move = index
            yield
        for index, (entry, step) in enumerate(zip(entries, steps, strict=True)):
            self._learn(entry, step, open=index >= last_move)
            yield

    def _learn(self, entry: bytes, step: Step[Fact], open: bool) -> None:
        self.state.fold(entry, step)
        self.seq += 1
        self.clock.advance_to(step.at / 1000)
        self._listener.learned(open)

    def _take_whole(self, stored: list[bytes]) -> Iterator[None]:
        entries = unseal(stored)
        if entries[: self.seq] == self.state.entries:
            self._sealed = len(entries) - len(stored)
            yield from self._advance(entries[self.seq :])
            return
        log.warning("room_reset", room=self.state.code, had=self.seq, has=len(entries))
        state = RoomState(self.state.code, self.state.games)
        yield from _fold(state, entries)
        self.state, self.seq, self._sealed = state, len(entries), len(entries) - len(stored)
        self._checkpoint = None
        if entries:
            self.clock.advance_to(state.last.at / 1000)
        self._listener.replaced()

    def _roll_back(self) -> Iterator[None]:
        code, games = self.state.code, self.state.games
        state, self._checkpoint = self._checkpoint or RoomState(code, games), None
        try:
            yield from _fold(state, self.state.entries[len(state.entries) : self.seq])
        except Exception:  # the game no longer folds what it once did, so start again from Redis
            self.state, self.seq, self._sealed = RoomState(code, games), 0, 0
            raise
        with suppress(Exception):  # a game that cannot be copied only rolls back more slowly
            self._checkpoint = state.copy()
        self.state, self._dirty = state, False
        self._listener.rolled_back()

    def _finish(self, refusal: Refused | None) -> None:
        try:
            self._jobs.popleft().done(refusal)
        except Exception:
            self._fault()

    def _fail_fold(self, error: Exception) -> None:
        self._dirty = bool(self.state.entries or self.state.match)
        self._fail_all(error if isinstance(error, Refused) else self._fault())

    def _fail_all(self, refusal: Refused) -> None:
        if self._parked:
            self._jobs.remove(_READ)
            self._jobs += self._parked
            self._parked.clear()
        for _ in range(len(self._jobs)):
            self._finish(refusal)

    def _fault(self) -> Refused:
        log.exception("room_failed", room=self.state.code)
        return Refused(Code.INTERNAL, "The server met a fault of its own in this room.")


def _fold(state: RoomState, entries: list[bytes]) -> Iterator[None]:
    for entry in entries:
        state.fold(entry, state.decode(entry))
        yield


def _may_be_lag(refusal: Refused, state: RoomState) -> bool:
    """Whether steps that this server has not read yet could overturn a refusal."""
    if refusal.code is Code.NOT_SEATED:
        return state.match is None
    return refusal.code not in (Code.ILLEGAL_ACTION, Code.BAD_MESSAGE, Code.RATE_LIMITED)


class _Awaited(Job):
    """A job that a task waits for."""

    def __init__(self, decide: Callable[[RoomState, float], None], then: Callable[[], None] | None) -> None:
        self.future: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.owner = current_owner.get()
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
