"""Sequences that read like tuples, and cost little to make."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any


class TupleLike[T](Sequence[T]):
    """A sequence that compares, hashes, prints and pickles as the tuple of its items."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TupleLike | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return repr(tuple(self))


class Lazy[T](TupleLike[T]):
    """The result of `compute(*arguments)`, worked out when first read. For hints that most bots never read.

    The arguments must not change afterwards, and must hold no secret: a bot is handed this object.
    """

    __slots__ = ("_arguments", "_compute", "_items")

    def __init__(self, compute: Callable[..., tuple[T, ...]], *arguments: Any) -> None:
        self._compute = compute
        self._arguments = arguments
        self._items: tuple[T, ...] | None = None

    def _read(self) -> tuple[T, ...]:
        if self._items is None:
            self._items = self._compute(*self._arguments)
        return self._items

    def __len__(self) -> int:
        return len(self._read())

    def __iter__(self) -> Iterator[T]:
        return iter(self._read())

    def __getitem__(self, index: Any) -> Any:
        return self._read()[index]
