"""The clients that follow a room on this server, and the sending of its updates to them."""

import asyncio
from typing import Protocol

import structlog

from duckhall.protocol import Refused, Table, Waiting
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Message

from .state import RoomState
from .updates import ack_of, for_seat, shared_update, update_for

CROWD = 16
"""In a larger audience, spectators are written to in their own turns, so that they delay no player."""

log = structlog.get_logger()


class Client(Protocol):
    """One player's connection, as a room needs it."""

    player: str
    address: str
    words: bool
    """Whether it wants each event as a sentence too."""
    closed: bool
    unanswered: int
    """The weight of its requests that wait for an answer."""

    @property
    def congested(self) -> bool:
        """Whether it has fallen behind in reading."""

    def write(self, payload: bytes, /) -> None: ...

    def write_all(self, payloads: list[bytes]) -> None: ...

    def write_later(self, payload: bytes) -> None:
        """Write in this client's turn. Messages keep their order."""

    def send(self, message: Message) -> None: ...

    def refuse(self, id: str | None, refusal: Refused) -> None: ...

    async def drained(self) -> None:
        """Wait until the connection can take more."""

    def unfollow(self, code: str) -> None:
        """Called once a room has stopped sending to this client."""


class Follower:
    """One client in one room."""

    __slots__ = ("backlog", "client", "live", "playing", "seat")

    def __init__(self, client: Client, playing: bool) -> None:
        self.client = client
        self.playing = playing
        """False for `watch`, which shows no hand even to a seat's owner."""
        self.seat: int | None = None
        self.live = False
        """False while it is being sent a backlog."""
        self.backlog: asyncio.Task[None] | None = None

    def stop_backlog(self) -> None:
        if self.backlog:
            self.backlog.cancel()
            self.backlog = None

    def find_seat(self, table: Table) -> None:
        self.seat = table.seat_of(self.client.player) if self.playing else None

    def send_update(
        self, state: RoomState, waiting: Waiting | None, first: bool, reset: bool = False
    ) -> None:
        """Send the state's latest step to this follower alone."""
        self.find_seat(state.table)
        self.client.write(update_for(state, self.seat, waiting, self.client.words, first, reset))


class Audience(dict[Client, Follower]):
    __slots__ = ("missed",)

    def __init__(self) -> None:
        self.missed: list[Follower] = []
        """Followers whose update could not be made. They are not live until the room resends it."""

    def seated(self) -> list[Follower]:
        return [follower for follower in self.values() if follower.seat is not None]

    def broadcast(
        self, state: RoomState, waiting: Waiting | None, sender: Client | None = None, id: str = ""
    ) -> bool:
        """Send the state's latest step to everyone. True if that acknowledged the sender's act."""
        if table := state.last.table:
            for follower in self.values():
                follower.find_seat(table)
        encoded = [b"", b""]  # without words, and with them
        acked, private, crowd = False, state.game.private, len(self) > CROWD
        for client, follower in self.items():
            if not follower.live:
                continue
            try:
                words, seat = client.words, follower.seat
                if private and seat is not None:
                    update = encode(shared_update(state, waiting, False, words, seat=seat))
                elif not (update := encoded[words]):
                    update = encoded[words] = encode(shared_update(state, waiting, False, words))
                if seat is None:
                    (client.write_later if crowd else client.write)(update)
                elif client is sender:
                    client.write(for_seat(update, state, seat, waiting, words, ack_of(id)))
                    acked = True
                else:
                    client.write(for_seat(update, state, seat, waiting, words))
            except Exception:
                if not self.missed:
                    log.exception("broadcast_failed", room=state.code)
                follower.live = False
                self.missed.append(follower)
        return acked

    def write(self, message: bytes) -> None:
        """Send everyone a message that is not an update."""
        crowd = len(self) > CROWD
        for client in self:
            (client.write_later if crowd else client.write)(message)
