"""The rooms that this server has in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from duckhall.protocol.text import CODE_LENGTH

from .room import Room
from .services import Services

IDLE_SECONDS = 10
FINISHED_SECONDS = 0.5
"""A game that has just ended goes sooner. Dead games would outnumber live ones, and slow every allocation."""


class Rooms:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._rooms: dict[str, Room] = {}
        self._holds: dict[object, float] = {}
        """When each request that is being served began, oldest first."""

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Room]:
        return iter(self._rooms.values())

    def get(self, code: str) -> Room:
        """This server's copy of a room, which need not exist or be up to date."""
        room = self._rooms.get(code)
        if room is None:
            room = self._rooms[code] = Room(code, self._services)
        room.used_at = monotonic()
        return room

    @contextmanager
    def held(self) -> Iterator[None]:
        """No room that is used inside this block is evicted before it ends."""
        self._holds[token := object()] = monotonic()
        try:
            yield
        finally:
            del self._holds[token]

    def on_notice(self, notice: bytes, subject: bytes) -> None:
        room = self._rooms.get(subject[:CODE_LENGTH].decode(errors="replace"))
        if room and room.audience:
            room.on_notice(notice, subject[CODE_LENGTH:])

    def refresh_all(self) -> None:
        for room in self:
            if room.audience:
                room.refresh()

    def maintain(self, room: Room, now: float) -> None:
        """Refresh a room that has an audience, or evict one that no one has used for a while."""
        if room.audience:
            room.refresh()
        elif self._rooms.get(room.code) is room:
            self._evict_if_unused(room, now - IDLE_SECONDS)

    def evict_finished(self, now: float) -> None:
        for code in list(self._services.finished):
            self._evict_if_unused(self._rooms[code], now - FINISHED_SECONDS)

    def _evict_if_unused(self, room: Room, since: float) -> None:
        if room.used_at < min(since, next(iter(self._holds.values()), since)) and room.idle:
            self._services.finished.discard(room.code)
            self._rooms.pop(room.code).close()

    def close(self) -> None:
        """Tell the other servers in each room that this one is stopping."""
        for room in self:
            room.presence.flush()
