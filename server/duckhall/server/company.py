"""Presence and chat: what a room has outside its log. Neither ever decides the game."""

import asyncio
from typing import TYPE_CHECKING, Any

from msgspec import json

from duckhall.protocol import Presence, Said
from duckhall.protocol.codec import encode

from .journal import Job
from .storage.pipeline import Unavailable, ignore
from .storage.store import MOVED, SPOKE

if TYPE_CHECKING:
    from .room import Room

PAUSE_SECONDS = 0.1

_decode_presence = json.Decoder(Presence).decode


class Company:
    def __init__(self, room: Room) -> None:
        self.lines: list[bytes] = []
        """The latest chat, encoded."""
        self._room = room
        self._store = room.hall.store
        self._key = room.code.encode()
        self._told: Presence | None = None
        self._busy = False
        self._wanted = False
        self._changed = False

    @property
    def idle(self) -> bool:
        return not self._busy

    def announce(self, changed: bool = False) -> None:
        """Renew this server's entry, and learn the others'. With `changed`, they are told to look."""
        self._wanted = True
        self._changed |= changed
        if not self._busy:
            self._send()

    def depart(self) -> None:
        """The server is stopping, and cannot wait for the pause to end."""
        if self._wanted:
            self._wanted = False
            self._store.announce(self._key, b"", True, ignore)

    def _send(self) -> None:
        self._busy = self._wanted
        if self._wanted:
            changed, self._wanted, self._changed = self._changed, False, False
            who = encode(self._here()) if self._room.audience else b""
            self._store.announce(self._key, who, changed, lambda reply: self._on_others(reply, changed))

    def _here(self) -> Presence:
        followers = self._room.audience.values()
        players = [follower.session.player for follower in followers if follower.seat is not None]
        return Presence(self._room.code, tuple(players), len(followers) - len(players))

    def _on_others(self, reply: Any, changed: bool) -> None:
        # The pause gathers a crowd's arrivals into one message.
        asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._send)
        if isinstance(reply, Unavailable):
            return
        arrived, others = reply
        room, peers = self._room, [channel for channel, _ in others]
        if arrived:  # until now, no one knew to tell this server anything
            room.journal.look()
            self.listen()
        strangers = [peer for peer in peers if peer not in room.peers]
        room.peers = peers
        if strangers:
            room.journal.submit(_Introduce(self, strangers))
        parts = [self._here(), *(_decode_presence(who) for _, who in others)]
        players = tuple(sorted({player for part in parts for player in part.players}))
        presence = Presence(room.code, players, sum(part.spectators for part in parts))
        if changed or presence != self._told:
            self._told = presence
            room.audience.write(encode(presence))

    async def say(self, line: Said) -> None:
        self._on_lines(await self._store.say(self._key, encode(line)))
        self._store.notify(SPOKE, self._key, self._room.peers)

    def listen(self) -> None:
        self._store.read_chat(self._key, self._on_lines)

    def _on_lines(self, lines: Any) -> None:
        if not isinstance(lines, Unavailable):
            known, self.lines = set(self.lines), lines
            for line in lines:
                if line not in known:
                    self._room.audience.write(line)

    def introduce(self, strangers: list[bytes]) -> None:
        for notice in (MOVED, SPOKE):
            self._store.notify(notice, self._key, strangers)


class _Introduce(Job):
    """Tell new peers to look, once any commit that was sent without them has landed."""

    def __init__(self, company: Company, strangers: list[bytes]) -> None:
        self._company = company
        self._strangers = strangers

    def done(self, refusal: Exception | None) -> None:
        self._company.introduce(self._strangers)
