"""A room's past updates, for clients that resume or come late. A game is folded once for all of them."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from duckhall.protocol import Refused
from duckhall.protocol.codec import encode

from ..ops.fairness import Scheduler
from .broadcast import Follower
from .commits import CommitLoop
from .state import RoomState
from .updates import update_for

PAGE_STEPS = 16
CACHE_BYTES = 32 * 2**20
WRITE_BYTES = 16 * 1024
"""No more updates join a write that has reached this size."""


class _Past(NamedTuple):
    update: bytes
    missing_table: bytes
    """The table as it stood, if the update lacks it."""


class BacklogCache:
    """Pages of encoded updates, and the states at which pages begin. The least recently used go first."""

    def __init__(self, most_bytes: int = CACHE_BYTES) -> None:
        self.size = 0
        self._most_bytes = most_bytes
        self._items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._used = False

    def get(self, key: Hashable) -> Any:
        self._used = True
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        if key not in self._items:
            self._items[key] = value, size
            self.size += size
        while self.size > self._most_bytes:
            self.size -= self._items.popitem(last=False)[1][1]

    def sweep(self) -> None:
        """Empty the cache if no one has used it since the last sweep."""
        if not self._used:
            self._items.clear()
            self.size = 0
        self._used = False


class Backlog:
    """One follower's way through a room's past. Keys hold marks, so none matches in another history."""

    def __init__(self, cache: BacklogCache, commits: CommitLoop, follower: Follower, after: int) -> None:
        self._sent = after
        """The `seq` of the last update that the follower has."""
        self._first = True
        """No update has been sent yet, so the next must have the table."""
        self._cache = cache
        self._commits = commits
        self._follower = follower
        self._folded: RoomState | None = None
        """How far its own folding has come, in case the cache has let that go."""

    async def send(self, scheduler: Scheduler, go_live: Callable[[RoomState, bool], None]) -> None:
        """Send all but the latest update, in the client's turns and as fast as it reads.

        `go_live` is then called with the committed state, and whether the table has yet to be sent.
        """
        follower, commits, client = self._follower, self._commits, self._follower.client

        def finish(state: RoomState) -> None:
            """The last stretch is sent from a job, so that no step can come between it and going live."""
            for _ in range(PAGE_STEPS):
                if commits.seq - self._sent <= 2 * PAGE_STEPS:
                    self._send_some()
            if follower.backlog and self._sent == commits.seq - 1:
                go_live(state, self._first)

        while follower.backlog:
            await client.drained()
            await scheduler.run((client.address, client.player), self._send_some)
            left = commits.seq - self._sent
            if left == 1 or (left <= PAGE_STEPS and not self._first):
                try:
                    await commits.read(finish)
                except Refused as refusal:
                    if not refusal.code.retryable:
                        raise

    def _send_some(self) -> None:
        """Send some more updates, or work toward them. It folds at most one page."""
        room, upto = self._commits.state, self._commits.seq - 1
        if self._sent >= upto or self._follower.client.congested or not self._follower.backlog:
            return
        start = self._sent - self._sent % PAGE_STEPS
        page = self._page(room, start, min(start + PAGE_STEPS, upto))
        batch: list[bytes] = []
        size = 0
        for update, missing_table in page[self._sent - start :]:
            if self._first and missing_table:
                update = b'%b,"table":%b}' % (update[:-1], missing_table)
            self._first, self._folded = False, None
            batch.append(update)
            if (size := size + len(update)) > WRITE_BYTES:
                break
        self._sent += len(batch)
        self._follower.client.write_all(batch)

    def _page(self, room: RoomState, start: int, end: int) -> list[_Past]:
        """The updates after `start`, as far as `end`. It is empty if the fold has yet to get there."""
        client = self._follower.client
        player = client.player if self._follower.playing else ""
        key = room.code, room.mark(end), player, client.words
        page: list[_Past] | None = self._cache.get(key)
        if page is not None:
            return page
        state, page = self._nearest_state(room, start), []
        begun, table, encoded_table = len(state.entries), None, b""
        for entry in room.entries[begun : min(begun + PAGE_STEPS, end)]:
            state.fold(entry, state.decode(entry))
            if begun == start:
                if state.table is not table:
                    table, encoded_table = state.table, encode(state.table)
                seat = state.table.seat_of(player) if player else None
                update = update_for(state, seat, None, client.words)
                page.append(_Past(update, b"" if state.last.table else encoded_table))
        if (seq := len(state.entries)) % PAGE_STEPS == 0:
            if client.words and state.match:
                state.match.changes()  # which folds on its own, and must not be left far behind
            self._folded = state
            self._cache.put((room.code, room.mark(seq), client.words), state, _size_of(state))
        if page:
            self._cache.put(key, page, sum(len(past.update) + 200 for past in page))
        return page

    def _nearest_state(self, room: RoomState, start: int) -> RoomState:
        """A copy of the latest known state that is not past `start`."""
        own = len(self._folded.entries) if self._folded else 0
        for seq in range(start, own, -PAGE_STEPS):
            state: RoomState | None = self._cache.get(
                (room.code, room.mark(seq), self._follower.client.words)
            )
            if state:
                return state.copy()
        return self._folded.copy() if self._folded else RoomState(room.code, room.games)


def _size_of(state: RoomState) -> int:
    """An estimate: the rules' state, one page of facts, and the lists that grow with each step."""
    return 32 * 1024 + 100 * len(state.entries)
