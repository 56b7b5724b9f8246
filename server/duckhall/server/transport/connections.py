"""The open websockets of one server, and the rules on who may open another."""

from collections.abc import Iterator
from typing import Protocol

from websockets.frames import CloseCode

from ..lobby.account_sync import Device
from ..ops.limits import Limits


class Connection(Device, Protocol):
    address: str
    player: str

    def close(self, code: int, reason: str = "") -> None: ...

    def keep_alive(self) -> None: ...


class Connections:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._all: set[Connection] = set()
        self.by_player: dict[str, list[Connection]] = {}

    def __len__(self) -> int:
        return len(self._all)

    def __iter__(self) -> Iterator[Connection]:
        return iter(self._all)

    def check(self, address: str) -> None:
        """Refuse an address that may not open another socket now."""
        self._limits.connections.spend(address)
        self._limits.sockets.check(address)

    def add(self, connection: Connection) -> None:
        self._all.add(connection)
        self._limits.sockets.add(connection.address)

    def sign_in(self, connection: Connection) -> None:
        own = self.by_player.setdefault(connection.player, [])
        own.append(connection)
        if len(own) > self._limits.sockets_per_player:  # the oldest is the likeliest to be dead
            own.pop(0).close(CloseCode.POLICY_VIOLATION, "This player has too many sockets.")

    def remove(self, connection: Connection) -> None:
        self._all.discard(connection)
        self._limits.sockets.release(connection.address)
        if connection in (own := self.by_player.get(connection.player, [])):
            own.remove(connection)
            if not own:
                del self.by_player[connection.player]
