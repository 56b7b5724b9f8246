"""Fair queuing. Costly work has an owner, and owners take turns, so heavy users slow only themselves."""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator, Callable, Container
from contextlib import asynccontextmanager
from contextvars import ContextVar
from time import monotonic

import structlog

type Owner = tuple[str, str]
"""An address, and a player behind it."""

current_owner = ContextVar[Owner]("current_owner", default=("", ""))
"""Whose request the running task serves."""

SHARE = 0.1
"""The part of the event loop's time that an address may use without queuing."""
BURST_SECONDS = 0.01
"""How much work an address that has been quiet may have done at once."""
SLICE_SECONDS = 0.001
"""Queued work runs for this long, and then leaves the loop to others for as long as it took."""
LONGEST_REST_SECONDS = 0.02

log = structlog.get_logger()


class _Turns[K, V](OrderedDict[K, V]):
    """Keys in rotation. The last one served goes behind any that have arrived since."""

    _served: K | None = None

    def take_turn(self, skip: Container[K] = ()) -> K | None:
        if self._served is not None and self._served in self:
            self.move_to_end(self._served)
        self._served = next((key for key in self if key not in skip), None)
        return self._served


class FairQueue[T]:
    """A queue that serves addresses in turn, and the players behind each address in turn."""

    def __init__(self) -> None:
        self._addresses = _Turns[str, _Turns[str, deque[T]]]()
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def push(self, owner: Owner, item: T) -> None:
        address, player = owner
        if address not in self._addresses:
            self._addresses[address] = _Turns()
        self._addresses[address].setdefault(player, deque()).append(item)
        self._length += 1

    def pop(self, skip: Container[str] = ()) -> tuple[str, T] | None:
        """The next item with its address, passing over the addresses in `skip`."""
        address = self._addresses.take_turn(skip)
        if address is None:
            return None
        players = self._addresses[address]
        player = players.take_turn()
        assert player is not None
        item = players[player].popleft()
        self._length -= 1
        if not players[player]:
            del players[player]
            if not players:
                del self._addresses[address]
        return address, item

    def load(self, owner: Owner) -> tuple[int, int]:
        """How many players wait at this owner's address, and how many items are the owner's own."""
        players = self._addresses.get(owner[0])
        return (len(players), len(players.get(owner[1], ()))) if players else (0, 0)


class FairSemaphore:
    """Slots that are given out in turn. No address holds them all, so another's first request never waits."""

    def __init__(self, slots: int) -> None:
        self.waiting = FairQueue[asyncio.Future[None]]()
        self._slots = max(slots, 2)
        self._held = Counter[str]()

    @asynccontextmanager
    async def slot(self, owner: Owner) -> AsyncIterator[None]:
        granted = asyncio.get_running_loop().create_future()
        self.waiting.push(owner, granted)
        self._grant()
        try:
            await granted
            yield
        finally:
            if not granted.cancelled():
                self._held -= Counter([owner[0]])
                self._grant()

    def _grant(self) -> None:
        while self._held.total() < self._slots:
            popped = self.waiting.pop([one for one, held in self._held.items() if held == self._slots - 1])
            if popped is None:
                return
            address, granted = popped
            if not granted.cancelled():
                self._held[address] += 1
                granted.set_result(None)


class Scheduler:
    """Shares out the event loop.

    An address within its share is served at once. All other work waits in one fair queue, which runs in
    short slices and takes at most half of the loop's time. A `cost` is the time, in seconds, that a piece
    of work will cause after it has returned.
    """

    def __init__(self, enforced: bool = True) -> None:
        self.queue = FairQueue[tuple[Callable[[], object], float]]()
        self._enforced = enforced
        self._repaid_at: dict[str, float] = {}
        """When each address's share will have covered all that it has used."""
        self._running = False

    def within_share(self, address: str) -> bool:
        return self._repaid_at.get(address, 0) - monotonic() < BURST_SECONDS / SHARE

    def charge(self, address: str, seconds: float) -> None:
        if self._enforced:
            self._repaid_at[address] = max(self._repaid_at.get(address, 0), monotonic()) + seconds / SHARE

    def admit(self, address: str, cost: float) -> bool:
        """Charge an address if it is within its share. If not, the work must be deferred."""
        if admitted := self.within_share(address):
            self.charge(address, cost)
        return admitted

    def submit(self, owner: Owner, work: Callable[[], object], cost: float = 0) -> None:
        """Do the work now if the owner's address is within its share, or else in its turn."""
        if self.within_share(owner[0]):
            began = monotonic()
            work()
            self.charge(owner[0], monotonic() - began + cost)
        else:
            self.defer(owner, work, cost)

    def defer(self, owner: Owner, work: Callable[[], object], cost: float = 0) -> None:
        """Do the work in its turn."""
        self.queue.push(owner, (work, cost))
        if not self._running:
            self._running = True
            asyncio.get_running_loop().call_soon(self._run_slice)

    async def run[T](self, owner: Owner, work: Callable[[], T], cost: float = 0) -> T:
        """The result of the work, done in its turn."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def settle() -> None:
            if not future.cancelled():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)

        self.defer(owner, settle, cost)
        return await future

    async def pace(self, owner: Owner, cost: float) -> None:
        """Return at once if the owner's address is within its share, or else in its turn."""
        if not self.admit(owner[0], cost):
            await self.run(owner, lambda: None, cost)

    def sweep(self) -> None:
        now = monotonic()
        self._repaid_at = {address: time for address, time in self._repaid_at.items() if time > now}

    def _run_slice(self) -> None:
        began, spent, costs = monotonic(), 0.0, 0.0
        while spent < SLICE_SECONDS and (popped := self.queue.pop()):
            work, cost = popped[1]
            try:
                work()
            except Exception:
                log.exception("work_failed")
            costs += cost
            spent = monotonic() - began + costs
        # Resting even when the queue is empty keeps work that queues its own sequel from filling the loop.
        if spent:
            asyncio.get_running_loop().call_later(min(spent + costs, LONGEST_REST_SECONDS), self._run_slice)
        else:
            self._running = False
