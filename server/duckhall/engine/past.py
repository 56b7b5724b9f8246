"""A match's history as a bot is given it."""

from collections.abc import Iterator
from itertools import islice
from typing import overload

from duckhall.protocol import Event

from .lazy import TupleLike


class Past(TupleLike[Event]):
    """The start of a list that only grows. It reads like a tuple, and costs nothing to make."""

    __slots__ = ("__events", "__length")

    def __init__(self, events: list[Event], length: int) -> None:
        self.__events = events
        self.__length = length

    def __len__(self) -> int:
        return self.__length

    def __iter__(self) -> Iterator[Event]:
        return islice(self.__events, self.__length)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Event, ...]: ...
    def __getitem__(self, index: int | slice) -> Event | tuple[Event, ...]:
        at = range(self.__length)[index]
        return self.__events[at] if isinstance(at, int) else tuple(map(self.__events.__getitem__, at))
