"""The clients that follow a room on this server, and the sending of its updates to them."""

from typing import Protocol

from duckhall.protocol import Refused, Table, Waiting
from duckhall.protocol.codec import encode
from duckhall.protocol.messages import Message

from .state import RoomState
from .updates import ack_of, for_seat, shared_update


class Client(Protocol):
    """One player's connection, as a room needs it."""

    player: str
    address: str
    words: bool
    """Whether it wants each event as a sentence too."""
    closed: bool

    def write(self, payload: bytes, /) -> None: ...

    def send(self, message: Message) -> None: ...

    def refuse(self, id: str | None, refusal: Refused) -> None: ...

    async def drained(self) -> None:
        """Wait until the connection can take more."""

    def unfollow(self, code: str) -> None:
        """Called once a room has stopped sending to this client."""


class Follower:
    """One client in one room."""

    __slots__ = ("client", "live", "playing", "seat")

    def __init__(self, client: Client, playing: bool) -> None:
        self.client = client
        self.playing = playing
        """False for `watch`, which shows no hand even to a seat's owner."""
        self.seat: int | None = None
        self.live = False
        """False while it is being sent a backlog."""

    def find_seat(self, table: Table) -> None:
        self.seat = table.seat_of(self.client.player) if self.playing else None

    def send_update(
        self, state: RoomState, waiting: Waiting | None, first: bool, reset: bool = False
    ) -> None:
        """Send the state's latest step to this follower alone."""
        self.find_seat(state.table)
        seat, words = self.seat, self.client.words
        update = encode(shared_update(state, waiting, first, words, reset, seat))
        self.client.write(update if seat is None else for_seat(update, state, seat, waiting, words))


class Audience(dict[Client, Follower]):
    __slots__ = ()

    def broadcast(
        self, state: RoomState, waiting: Waiting | None, sender: Client | None = None, id: str = ""
    ) -> bool:
        """Send the state's latest step to everyone. True if that acknowledged the sender's act."""
        if table := state.last.table:
            for follower in self.values():
                follower.find_seat(table)
        encoded = [b"", b""]  # without words, and with them
        acked, private = False, state.game.private
        for client, follower in self.items():
            if follower.live:
                words, seat = client.words, follower.seat
                if private and seat is not None:
                    update = encode(shared_update(state, waiting, False, words, seat=seat))
                elif not (update := encoded[words]):
                    update = encoded[words] = encode(shared_update(state, waiting, False, words))
                if seat is None:
                    client.write(update)
                elif client is sender:
                    client.write(for_seat(update, state, seat, waiting, words, ack_of(id)))
                    acked = True
                else:
                    client.write(for_seat(update, state, seat, waiting, words))
        return acked

    def write(self, message: bytes) -> None:
        for client in self:
            client.write(message)
