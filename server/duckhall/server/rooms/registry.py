"""The rooms that this server has in memory."""

from collections.abc import Iterator

from .room import Room
from .services import Services


class Rooms:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._rooms: dict[str, Room] = {}

    def __len__(self) -> int:
        return len(self._rooms)

    def __iter__(self) -> Iterator[Room]:
        return iter(self._rooms.values())

    def get(self, code: str) -> Room:
        """This server's copy of a room, which need not exist or be up to date."""
        room = self._rooms.get(code)
        if room is None:
            room = self._rooms[code] = Room(code, self._services)
        room.used = True
        return room

    def on_notice(self, notice: bytes, code: str) -> None:
        room = self._rooms.get(code)
        if room and room.audience:
            room.on_notice(notice)

    def refresh_all(self) -> None:
        for room in self:
            if room.audience:
                room.refresh()

    def maintain(self, room: Room) -> None:
        """Refresh a room that is in use, or evict one that no one has asked for since the last call."""
        if room.audience:
            room.refresh()
        elif room.idle and not room.used:
            self._rooms.pop(room.code).close()
        room.used = False

    def close(self) -> None:
        for room in self:
            room.presence.flush()
