"""The guide of a game that writes none, from its docstring and its options."""

from collections.abc import Iterator
from inspect import cleandoc
from typing import Any

import msgspec
from msgspec import inspect

from duckhall.protocol.guide import Entry, Setting


def paragraphs(doc: str | None) -> list[str]:
    return [" ".join(part.split()) for part in cleandoc(doc or "").split("\n\n") if part]


def settings_of(options: Any) -> Iterator[Setting]:
    """A setting for each option. `Meta` gives it a title, a description and bounds."""
    struct = inspect.type_info(options)
    assert isinstance(struct, inspect.StructType)
    for field in struct.fields:
        meta = field.type if isinstance(field.type, inspect.Metadata) else inspect.Metadata(field.type)
        kind, texts = meta.type, meta.extra_json_schema or {}
        values = kind.values if isinstance(kind, inspect.LiteralType) else ()
        yield Setting(
            field.encode_name,
            texts.get("title", field.name.replace("_", " ").capitalize()),
            texts.get("description", ""),
            tuple(Entry(str(value), str(value), "") for value in values),
            msgspec.to_builtins(field.default),
            getattr(kind, "ge", None),
            getattr(kind, "le", None),
        )
