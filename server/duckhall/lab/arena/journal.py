"""The moves of the current game, kept where they outlive the process that plays it."""

from mmap import mmap
from pathlib import Path

from duckhall.engine.log import MAX_BYTES

ENDED = b"ended"
"""Noted before each seat in turn is told that the game has ended."""


class Journal:
    """A mapped file, so a note costs no system call. A worker writes it, and the pool watches it.

    Its first line is the game's place in its batch.
    """

    def __init__(self, path: Path) -> None:
        with path.open("a+b") as file:
            file.truncate(MAX_BYTES)
            self._map = mmap(file.fileno(), MAX_BYTES)
        self.note = self._map.write

    def clear(self) -> None:
        self._map[: self._map.tell()] = bytes(self._map.tell())
        self._map.seek(0)

    def read(self) -> bytes:
        return self._map[: self._map.find(b"\0", 0)]

    def close(self) -> None:
        self._map.close()
