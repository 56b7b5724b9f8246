"""The sockets that follow a room on this server."""

from typing import TYPE_CHECKING

from duckhall.protocol import Table, Waiting
from duckhall.protocol.codec import encode

from .ledger import Ledger
from .updates import ack_of, for_seat, shared_update

if TYPE_CHECKING:
    from .session import Session


class Follower:
    """One socket in one room."""

    __slots__ = ("live", "playing", "seat", "session")

    def __init__(self, session: Session, playing: bool) -> None:
        self.session = session
        self.playing = playing
        """False for `watch`, which shows no hand even to a seat's owner."""
        self.seat: int | None = None
        self.live = False
        """False while it is being sent a backlog."""

    def find_seat(self, table: Table) -> None:
        self.seat = table.seat_of(self.session.player) if self.playing else None

    def show(self, ledger: Ledger, waiting: Waiting | None, first: bool, reset: bool = False) -> None:
        """Send the ledger's latest step to this follower alone."""
        self.find_seat(ledger.table)
        update = encode(shared_update(ledger, waiting, first, self.session.words, reset))
        self.session.write(update if self.seat is None else for_seat(update, ledger, self.seat, waiting))


class Audience(dict["Session", Follower]):
    __slots__ = ()

    def tell(
        self, ledger: Ledger, waiting: Waiting | None, sender: Session | None = None, id: str = ""
    ) -> bool:
        """Send the ledger's latest step to everyone. True if that acknowledged the sender's act."""
        if table := ledger.last.table:
            for follower in self.values():
                follower.find_seat(table)
        encoded = [b"", b""]  # without words, and with them
        acked = False
        for session, follower in self.items():
            if follower.live:
                words, seat = session.words, follower.seat
                update = encoded[words]
                if not update:
                    update = encoded[words] = encode(shared_update(ledger, waiting, False, words))
                if seat is None:
                    session.write(update)
                elif session is sender:
                    session.write(for_seat(update, ledger, seat, waiting, ack_of(id)))
                    acked = True
                else:
                    session.write(for_seat(update, ledger, seat, waiting))
        return acked

    def write(self, message: bytes) -> None:
        for session in self:
            session.write(message)
