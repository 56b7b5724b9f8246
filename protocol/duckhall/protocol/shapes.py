"""Annotations that say what a game's numbers and tuples mean, and the shapes that carry them to clients."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any

from msgspec import Meta, inspect

from .wire import Sparse

type Seat = Annotated[int, Meta(extra={"kind": "seat"})]
"""A seat's number, which is shown as its player."""
type BySeat[T] = Annotated[tuple[T, ...], Meta(extra={"kind": "by_seat"})]
"""One item for each seat, in order."""
type Grid[T] = Annotated[tuple[tuple[T, ...], ...], Meta(extra={"kind": "grid"})]
"""The rows of the grid whose cells the actions name."""
type Row = Annotated[int, Meta(extra={"kind": "row"})]
"""In an action: a row of the grid, from 0."""
type Column = Annotated[int, Meta(extra={"kind": "column"})]
"""In an action: a column of the grid, from 0."""
type Cell = Annotated[tuple[int, int], Meta(extra={"kind": "cell"})]
"""In an action: a row and a column of the grid."""


class Shape(Sparse, frozen=True):
    """What is known of a value beyond its JSON. A part of which nothing is known is left out."""

    kind: str = ""
    """`seat`, `by_seat` (a list, or an object whose keys are seats) or `grid` (a list of rows, or of cells).
    In an action, also `row`, `column` or `cell` (a row and a column, or an index into a list of cells)."""
    item: Shape | None = None
    """The shape of each item of a list, or of each value of a mapping."""
    fields: dict[str, Shape] | None = None

    def of(self, key: str | int) -> Shape:
        """The shape of one field or item."""
        return self.item or (self.fields or {}).get(str(key), PLAIN)


PLAIN = Shape()


@cache
def shape_of(kind: Any) -> Shape:
    """The shape of a type, from its annotations. An integer field named `seat` needs none."""
    return _shape(inspect.type_info(kind), ())


def record(fields: Iterable[tuple[str, Shape]]) -> Shape:
    return Shape(fields={name: shape for name, shape in fields if shape != PLAIN} or None)


def bare(info: inspect.Type) -> inspect.Type:
    """A type without its metadata, and without `None` as an alternative."""
    match info:
        case inspect.Metadata(type=inner):
            return bare(inner)
        case inspect.UnionType(types=(one, other)) if info.includes_none:
            return bare(other if isinstance(one, inspect.NoneType) else one)
    return info


def item_of(info: inspect.Type) -> inspect.Type | None:
    """The type of a sequence's items, if they have one."""
    match bare(info):
        case inspect.CollectionType(item_type=item):
            return item
        case inspect.TupleType(item_types=(item, *others)) if all(other == item for other in others):
            return item
    return None


def _shape(info: inspect.Type, within: tuple[type, ...], name: str = "") -> Shape:
    match info:
        case inspect.Metadata(type=inner, extra=extra):
            shape = _shape(inner, within, name)
            return Shape((extra or {}).get("kind", shape.kind), shape.item, shape.fields)
        case inspect.IntType() if name == "seat":
            return Shape("seat")
        case inspect.UnionType(types=types):
            return _common([_shape(one, within, name) for one in types if one != inspect.NoneType()])
        case inspect.CollectionType(item_type=item):
            return _holding(_shape(item, within))
        case inspect.DictType(key_type=key, value_type=value):
            return _holding(_shape(value, within), "by_seat" if _shape(key, within).kind == "seat" else "")
        case inspect.TupleType(item_types=items):
            return record((str(place), _shape(item, within)) for place, item in enumerate(items))
        case inspect.StructType(cls=cls) | inspect.DataclassType(cls=cls) | inspect.TypedDictType(cls=cls):
            fields = () if cls in within else info.fields
            return record((one.encode_name, _shape(one.type, (*within, cls), one.name)) for one in fields)
    return PLAIN


def _holding(item: Shape, kind: str = "") -> Shape:
    return Shape(kind, None if item == PLAIN else item)


def _common(shapes: list[Shape]) -> Shape:
    """The shape of a union is that of its members, if they agree."""
    return shapes[0] if all(shape == shapes[0] for shape in shapes) else PLAIN
