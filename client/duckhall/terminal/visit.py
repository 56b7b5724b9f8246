"""A player's stay in a room."""

import shlex
from dataclasses import dataclass

from duckhall.client import Client, Room
from duckhall.client.address import DEFAULT_URL, Address
from duckhall.protocol.guide import Guide


def command(url: str, *words: str) -> str:
    """What to type to run a `duckhall` command against the server of this URL."""
    return shlex.join(["duckhall", *words, *_server_flags(url)])


def _server_flags(url: str) -> list[str]:
    address = Address.parse(url)
    return [] if address == Address.parse(DEFAULT_URL) else ["--url", address.http.removeprefix("http://")]


@dataclass
class Visit:
    client: Client
    room: Room
    guide: Guide
    speed: float = 1
    past: int = 0
    """The seq of the last update from before the player came."""
    greeting: str = ""
    left: bool = False
    """The player gave up the seat."""

    @property
    def seat_kept(self) -> bool:
        """Whether the player can come back to a seat. A quick match keeps none before it starts."""
        seated = self.room.table.seat_of(self.client.player) is not None
        gathering = self.room.table.quick and self.room.view is None
        return seated and not (self.left or self.room.outcome or gathering)

    def command(self, url: str, *flags: str) -> str:
        """What to type to enter this room."""
        return shlex.join(["duckhall", "play", "--join", self.room.code, *_server_flags(url), *flags])
