"""A room's chat. It is kept outside the room's steps, and never decides the game."""

from collections.abc import Collection
from typing import Any

from duckhall.protocol import Said
from duckhall.protocol.codec import encode

from ..storage.pipeline import Unavailable
from ..storage.store import SPOKE, Store
from .broadcast import Audience


class Chat:
    def __init__(self, code: str, store: Store, audience: Audience) -> None:
        self.lines: list[bytes] = []
        """The latest lines, encoded."""
        self._key = code.encode()
        self._store = store
        self._audience = audience

    async def say(self, line: Said, peers: Collection[bytes]) -> None:
        self._on_lines(await self._store.say(self._key, encode(line)))
        self._store.notify(SPOKE, self._key, peers)

    def refresh(self) -> None:
        """Read what was said on other servers."""
        self._store.read_chat(self._key, self._on_lines)

    def _on_lines(self, lines: Any) -> None:
        if not isinstance(lines, Unavailable):
            known, self.lines = set(self.lines), lines
            for line in lines:
                if line not in known:
                    self._audience.write(line)
