"""Values whose types this program does not have."""

from typing import Any, NoReturn


class Record(dict[str, Any]):
    """A JSON object that reads like a game's own struct: by attribute, immutable, with tuples for lists."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        # A field comes before a method, since a game may well have `items` or `values`.
        return self[name] if name in self else super().__getattribute__(name)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(dict.items(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Record, (list(dict.items(self)),)

    def _refuse(self, *args: Any, **named: Any) -> NoReturn:
        raise TypeError("A Record cannot be changed.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


def frozen(value: Any) -> Any:
    """Decoded JSON, with a `Record` for each object and a tuple for each list."""
    if isinstance(value, dict):
        return Record([(key, frozen(part)) for key, part in dict.items(value)])
    return tuple(map(frozen, value)) if isinstance(value, list) else value
