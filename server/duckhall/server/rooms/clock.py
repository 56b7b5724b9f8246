"""A room's time."""

from time import monotonic, time


class Clock:
    """Seconds since 1970, which never run backward and are never before a step that the room has stored.

    So a turn keeps its length if the machine's clock is set back, or if another server's is ahead.
    """

    __slots__ = ("_offset",)

    def __init__(self) -> None:
        self._offset = time() - monotonic()

    def now(self) -> float:
        wall, steady = time(), monotonic()
        if wall - steady > self._offset:
            self._offset = wall - steady
        return steady + self._offset

    def advance_to(self, at: float) -> None:
        self._offset = max(self._offset, at - monotonic())
