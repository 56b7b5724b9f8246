"""A value of a game whose types the terminal need not have."""

from dataclasses import dataclass
from typing import Any, Self

import msgspec
from rich.text import Text

from duckhall.protocol.codec import encode
from duckhall.protocol.shapes import Shape
from duckhall.protocol.story import spelled
from duckhall.protocol.text import plain

from ..seating import Seating

CHANGED = "on #005f87"


def as_json(value: object) -> Any:
    """A struct or a `Record`, as plain lists and dicts."""
    return msgspec.json.decode(encode(value))


def items_of(value: Any) -> dict[str, Any]:
    """A dict as it is, a list by index, and nothing for a plain value."""
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


@dataclass(frozen=True)
class Part:
    """Some JSON, what it was before its last change, and its shape."""

    value: Any
    before: Any
    shape: Shape

    @property
    def changed(self) -> bool:
        return bool(self.value != self.before)

    @property
    def scalar(self) -> bool:
        return not isinstance(self.value, list | dict)

    @property
    def parts(self) -> dict[str, Self]:
        before = items_of(self.before)
        return {
            key: type(self)(item, before.get(key), self.shape.of(key))
            for key, item in items_of(self.value).items()
        }

    def by_seat(self, seating: Seating) -> bool:
        """Whether it has only items that belong to seats at this table."""
        return self.shape.kind == "by_seat" and not self.scalar and all(map(seating.has, self.parts))

    def words(self, seating: Seating) -> Text:
        if self.shape.kind == "seat" and seating.has(str(self.value)):
            return seating.name(self.value)
        if self.value in ("", [], {}):
            return Text("empty" if self.scalar else "none")
        return (
            Text(plain(spelled(self.value)))
            if self.scalar
            else seating.sentence(spelled(self.value, self.shape))
        )
