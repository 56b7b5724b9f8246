"""Who is connected to a room, on this server and on the others, and since when each player has not been."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import json

from duckhall.protocol import Presence
from duckhall.protocol.codec import encode

from ..storage.pipeline import Unavailable, ignore
from ..storage.store import Store
from .absence import Absences, expected
from .absence_timer import AbsenceTimer
from .broadcast import Audience
from .commits import CommitLoop

PAUSE_SECONDS = 0.1
"""The time between announcements, which gathers a crowd's arrivals into one message."""

_decode_presence = json.Decoder(Presence).decode


class PresenceTracker:
    """Keeps this server's entry for a room in Redis, and tells the audience who is there in all."""

    def __init__(
        self,
        commits: CommitLoop,
        store: Store,
        audience: Audience,
        quick_wait: float,
        on_peers: Callable[[list[bytes], bool], None],
    ) -> None:
        """`on_peers` gets the channels of the other servers, and whether this one is new to the room."""
        self.latest: Presence | None = None
        self._code = commits.state.code
        self._commits = commits
        self._absences = Absences()
        self._timer: AbsenceTimer | None = None
        """It exists only while the room has an audience."""
        self._quick_wait = quick_wait
        self._readers: list[asyncio.Future[Absences]] = []
        self._store = store
        self._audience = audience
        self._on_peers = on_peers
        self._busy = False
        self._wanted = False
        self._changed = False

    @property
    def idle(self) -> bool:
        return not self._busy

    def announce(self, changed: bool = False) -> None:
        """Renew this server's entry, and read the others'. With `changed`, they are notified."""
        self._wanted = True
        self._changed |= changed
        if not self._busy:
            self._send()

    async def read(self) -> Absences:
        """Who is absent, as Redis has it after this call."""
        future: asyncio.Future[Absences] = asyncio.get_running_loop().create_future()
        self._readers.append(future)
        self.announce()
        return await future

    def flush(self) -> None:
        """Remove this server's entry without waiting for the pause to end, since the server is stopping."""
        if self._wanted:
            self._wanted = False
            self._store.announce(self._code.encode(), b"", True, ignore)

    def _send(self) -> None:
        self._busy = self._wanted
        if self._wanted:
            changed, self._wanted, self._changed = self._changed, False, False
            who = encode(self._here()) if self._audience else b""
            readers, self._readers = self._readers, []
            self._store.announce(self._code.encode(), who, changed, partial(self._on_reply, changed, readers))

    def _here(self) -> Presence:
        followers = self._audience.values()
        players = [follower.client.player for follower in followers if follower.seat is not None]
        return Presence(self._code, tuple(players), len(followers) - len(players))

    def _on_reply(self, changed: bool, readers: list[asyncio.Future[Absences]], reply: Any) -> None:
        if isinstance(reply, Unavailable):
            return self._finish(readers, reply)
        arrived, others = reply
        self._on_peers([channel for channel, _ in others], bool(arrived))
        parts = [self._here(), *(_decode_presence(who) for _, who in others)]
        present = frozenset(player for part in parts for player in part.players)
        awaited = expected(self._commits.state)
        absent = list(awaited - present)

        def on_ages(ages: Any) -> None:
            if isinstance(ages, Unavailable):
                return self._finish(readers, ages)
            now = self._commits.clock.now()
            since = {player: now - ms / 1000 for player, ms in zip(absent, ages, strict=True)}
            self._absences = Absences(present, since)
            self._finish(readers, None)
            return self._tell(sum(part.spectators for part in parts), changed, now)

        if absent or self._absences.since or (arrived and awaited):
            return self._store.note_absent(self._code.encode(), absent, on_ages)
        return on_ages([])

    def _finish(self, readers: list[asyncio.Future[Absences]], failure: Unavailable | None) -> None:
        asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._send)
        for reader in readers:
            if reader.cancelled():
                continue
            if failure:
                reader.set_exception(failure)
            else:
                reader.set_result(self._absences)

    def _tell(self, spectators: int, changed: bool, now: float) -> None:
        absences = self._absences
        presence = Presence(self._code, tuple(sorted(absences.present)), spectators, absences.gone(now))
        if changed or presence != self.latest:
            self.latest = presence
            self._audience.write(encode(presence))
        if self._audience:
            self._timer = self._timer or AbsenceTimer(self._commits, self._quick_wait, self.announce)
            self._timer.observe(absences)
        elif self._timer:
            self._timer.stop()
            self._timer = None
