"""What a guide tells a generic board, from a game's annotations and its fields' names."""

from msgspec import defstruct

from duckhall.engine import Action, BySeat, Column, Event, Grid, Private, Row, Seat, Value, View, You
from duckhall.engine.shapes import shapes_of
from duckhall.protocol.shapes import Shape, shape_of
from duckhall.protocol.story import tell

FLAT, ROWS = tuple[str, ...], tuple[tuple[str, ...], ...]


class Node(Value):
    owner: Seat | None
    children: tuple[Node, ...]
    either: Seat | str


def kinds(view, action):
    """The kind of each field that has one, in a game with these fields."""
    structs = (
        defstruct("V", view.items(), bases=(View,)),
        You,
        defstruct("A", action.items(), bases=(Action,)),
    )
    shapes = shapes_of(*structs)
    fields = (shapes.of("view").fields or {}) | (shapes.of("actions").of("a").fields or {})
    return {name: shape.kind for name, shape in fields.items()}


def test_annotations_are_found_at_any_depth():
    node = Shape(fields={"owner": Shape("seat")})
    assert shape_of(BySeat[Node]) == Shape("by_seat", node)
    assert shape_of(dict[Seat, tuple[int, Seat]]) == Shape("by_seat", Shape(fields={"1": Shape("seat")}))


def test_a_grid_is_found_by_the_names_of_an_actions_fields():
    assert kinds({"marks": FLAT}, {"cell": int}) == {"marks": "grid", "cell": "cell"}
    assert kinds({"board": FLAT, "scores": FLAT}, {"square": int}) == {"board": "grid", "square": "cell"}
    assert kinds({"slots": ROWS, "scores": FLAT}, {"col": int}) == {"slots": "grid", "col": "column"}


def test_what_is_unclear_is_not_guessed():
    assert kinds({"cells": ROWS}, {"x": int, "y": int}) == {}
    assert kinds({"ours": ROWS, "theirs": ROWS}, {"row": int, "column": int}) == {}
    assert kinds({"marks": FLAT}, {"cell": str}) == {}
    assert kinds({"hands": BySeat[FLAT]}, {"row": int}) == {"hands": "by_seat"}


def test_annotations_settle_it():
    found = kinds({"ours": ROWS, "theirs": Grid[str]}, {"x": Column, "y": Row})
    assert found == {"theirs": "grid", "x": "column", "y": "row"}


def test_default_words_name_seats():
    class Paid(Event):
        seat: int
        payee: Seat
        shares: BySeat[int]
        amount: int

    class Dealt(Private):
        card: int

    assert tell(Paid(1, 12, (5, 6), 2)) == "Paid: {1}, payee {12}, shares ({0} 5, {1} 6), amount 2."
    assert tell(Dealt(0, 7)) == "Dealt 7."
