"""The shapes in a game's guide: what its annotations say, and the grid that its fields' names imply."""

from typing import Any

from msgspec import inspect
from msgspec.structs import replace

from duckhall.protocol.shapes import PLAIN, Shape, bare, item_of, record, shape_of
from duckhall.protocol.types import members

_COORDINATES = {"row": "row", "column": "column", "col": "column"}
_INDEXES = {"cell": "cell", "square": "cell"}
_GRIDS = ("board", "grid", "cells", "squares")


def shapes_of(view: Any, you: Any, actions: Any) -> Shape:
    """A record of `view`, `you` and `actions`, which has a field for each type of action."""
    shown, names = shape_of(view), dict[str, str]()
    if any(shape.kind == "grid" for shape in (shown.fields or {}).values()):
        names = _COORDINATES
    else:
        for depth, wanted in ((2, _COORDINATES), (1, _INDEXES)):
            named = any(_integers(action) & wanted.keys() for action in members(actions))
            if named and (grid := _only_grid(view, depth)):
                shown, names = _with_kinds(shown, {grid: "grid"}), wanted
                break
    offered = record(
        (
            str(action.__struct_config__.tag),
            _with_kinds(shape_of(action), {name: names[name] for name in names if name in _integers(action)}),
        )
        for action in members(actions)
    )
    return record([("view", shown), ("you", shape_of(you)), ("actions", offered)])


def _fields(struct: Any) -> dict[str, inspect.Type]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: field.type for field in info.fields}


def _integers(struct: Any) -> set[str]:
    return {name for name, kind in _fields(struct).items() if isinstance(bare(kind), inspect.IntType)}


def _depth(kind: inspect.Type) -> int:
    return 0 if (item := item_of(kind)) is None else 1 + _depth(item)


def _only_grid(view: Any, depth: int) -> str | None:
    """The one field of sequences nested this deep, or the one of them that has a grid's name."""
    fields, shape = _fields(view), shape_of(view)
    found = [name for name, kind in fields.items() if _depth(kind) == depth and not shape.of(name).kind]
    found = [name for name in found if name in _GRIDS] or found
    return found[0] if len(found) == 1 else None


def _with_kinds(shape: Shape, kinds: dict[str, str]) -> Shape:
    """An annotation comes before a guess."""
    fields = dict(shape.fields or {})
    for name, kind in kinds.items():
        field = fields.get(name, PLAIN)
        fields[name] = replace(field, kind=field.kind or kind)
    return record(fields.items())
