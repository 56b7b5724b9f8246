"""A room's chat. It is kept outside the room's steps, and never decides the game.

A game and its rematches share one list of lines, so those who have moved on and those who have not
still hear each other.
"""

from collections.abc import Collection
from typing import Any

import structlog
from msgspec import json
from msgspec.structs import replace

from duckhall.protocol import Said
from duckhall.protocol.codec import encode

from ..storage.pipeline import Unavailable
from ..storage.store import SPOKE, Store
from .broadcast import Audience
from .commits import CommitLoop

_decode_said = json.Decoder(Said).decode

log = structlog.get_logger()


class Chat:
    def __init__(self, commits: CommitLoop, store: Store, audience: Audience) -> None:
        self._lines: dict[bytes, bytes | None] = {}
        """Each of the latest lines as it is stored, and as this room sends it, if it does."""
        self._commits = commits
        self._store = store
        self._audience = audience

    @property
    def lines(self) -> list[bytes]:
        """The latest lines, encoded."""
        return [line for line in self._lines.values() if line]

    @property
    def neighbours(self) -> set[str]:
        """Other rooms that share this chat. Any farther along the series hear it at their next refresh."""
        state = self._commits.state
        return (
            {state.table.previous, state.table.rematch, state.table.chat} - {""} if state.entries else set()
        )

    async def say(self, line: Said, peers: Collection[bytes]) -> None:
        self._on_lines(await self._store.say(self._key(), encode(line)))
        self._store.notify(SPOKE, line.room.encode(), peers)
        for code in self.neighbours:
            self._store.notify_room(SPOKE, code.encode())

    def refresh(self) -> None:
        """Read what was said on other servers, or in other rooms."""
        if self._commits.state.entries:
            self._store.read_chat(self._key(), self._on_lines)

    def _key(self) -> bytes:
        state = self._commits.state
        return (state.table.chat or state.code).encode()

    def _on_lines(self, stored: Any) -> None:
        if not isinstance(stored, Unavailable):
            known = self._lines
            self._lines = {line: known[line] if line in known else self._as_heard(line) for line in stored}
            for line, heard in self._lines.items():
                if heard and line not in known:
                    self._audience.write(heard)

    def _as_heard(self, line: bytes) -> bytes | None:
        """A line as this room sends it. Someone who was removed here cannot speak from next door."""
        state = self._commits.state
        try:
            said = _decode_said(line)
        except ValueError, RecursionError:
            log.warning("damaged_chat_line", room=state.code)
            return None
        if not state.entries or said.room == state.code:
            return line
        if said.player in state.removed:
            return None
        return encode(replace(said, room=state.code, seat=state.table.seat_of(said.player)))
