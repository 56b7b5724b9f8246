"""The guide of a game that writes none, from its docstring and its options."""

from collections.abc import Iterable, Iterator
from inspect import cleandoc
from typing import Any

import msgspec
from msgspec import inspect

from duckhall.protocol.guide import Entry, Setting
from duckhall.protocol.story import titled


def paragraphs(doc: str | None) -> list[str]:
    return [" ".join(part.split()) for part in cleandoc(doc or "").split("\n\n") if part]


def settings_of(options: Any) -> Iterator[Setting]:
    """A setting for each option. `Meta` gives it a title, a description and bounds."""
    struct = inspect.type_info(options)
    assert isinstance(struct, inspect.StructType)
    for field in struct.fields:
        meta = field.type if isinstance(field.type, inspect.Metadata) else inspect.Metadata(field.type)
        kind, texts = meta.type, meta.extra_json_schema or {}
        yield Setting(
            field.encode_name,
            texts.get("title", titled(field.name)),
            texts.get("description", ""),
            tuple(Entry(str(value), str(value), "") for value in _choices(kind)),
            msgspec.to_builtins(field.default),
            *_range(kind),
        )


def _choices(kind: inspect.Type) -> Iterable[object]:
    match kind:
        case inspect.LiteralType(values=values):
            return values
        case inspect.EnumType(cls=cls):
            return [member.value for member in cls]
    return ()


def _range(kind: inspect.Type) -> tuple[float | None, float | None, float | None]:
    """A number's least, most and step."""
    match kind:
        case inspect.IntType(gt=gt, lt=lt):
            least, most = kind.ge if gt is None else gt + 1, kind.le if lt is None else lt - 1
            return least, most, kind.multiple_of or 1
        case inspect.FloatType(gt=gt, lt=lt):
            return kind.ge if gt is None else gt, kind.le if lt is None else lt, kind.multiple_of
    return None, None, None
