"""Who is connected to a room, on this server and on the others."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import json

from duckhall.protocol import Presence
from duckhall.protocol.codec import encode

from ..storage.pipeline import Unavailable, ignore
from ..storage.store import Store
from .broadcast import Audience

PAUSE_SECONDS = 0.1
"""The time between announcements, which gathers a crowd's arrivals into one message."""

_decode_presence = json.Decoder(Presence).decode


class PresenceTracker:
    """Keeps this server's entry for a room in Redis, and tells the audience who is there in all."""

    def __init__(
        self, code: str, store: Store, audience: Audience, on_peers: Callable[[list[bytes], bool], None]
    ) -> None:
        """`on_peers` gets the channels of the other servers, and whether this one is new to the room."""
        self.latest: Presence | None = None
        self._code = code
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
            self._store.announce(
                self._code.encode(), who, changed, lambda reply: self._on_reply(reply, changed)
            )

    def _here(self) -> Presence:
        followers = self._audience.values()
        players = [follower.client.player for follower in followers if follower.seat is not None]
        return Presence(self._code, tuple(players), len(followers) - len(players))

    def _on_reply(self, reply: Any, changed: bool) -> None:
        asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._send)
        if isinstance(reply, Unavailable):
            return
        arrived, others = reply
        self._on_peers([channel for channel, _ in others], bool(arrived))
        parts = [self._here(), *(_decode_presence(who) for _, who in others)]
        players = tuple(sorted({player for part in parts for player in part.players}))
        presence = Presence(self._code, players, sum(part.spectators for part in parts))
        if changed or presence != self.latest:
            self.latest = presence
            self._audience.write(encode(presence))
