"""The protocol as JSON Schema and as AsyncAPI, generated from the types."""

import ast
import inspect
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import msgspec

from .guide import Guide
from .ladder import Standings
from .messages import Message
from .requests import PROTOCOL, Request
from .types import GameTypes, members
from .wire import Ended, Played, PlayedSecretly, TurnBegan, Value

UNIONS = {
    "Request": "What a client sends.",
    "Message": "What a server sends. Skip any type or field that you do not know.",
    "Action": "Something that a seat may decide to do. A prompt lists the legal ones.",
    "Event": "Something that happened. Skip any type that you do not know.",
    "View": "The whole public position. Its `type` is the game's id.",
    "Hint": "Advice beside a prompt's actions.",
    "You": "What one seat alone may know.",
    "Options": "A room's choice of rules. Each game has its own.",
}
_ABOUT = (
    "JSON text frames on /ws, one message a frame, tagged by `type`. A field at its default may be left out."
)


def schema(games: Sequence[GameTypes]) -> dict[str, Any]:
    """The JSON Schema of any one frame. `$defs` has every type, and `Request` and `Message` for each side."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Duckhall protocol {PROTOCOL}",
        "description": _ABOUT,
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Message"}],
        "$defs": definitions(games, "#/$defs/"),
    }


def asyncapi(games: Sequence[GameTypes]) -> dict[str, Any]:
    """The AsyncAPI document, which describes the server: it receives requests and sends messages."""
    schemas = definitions(games, "#/components/schemas/")
    sides = {
        action: [ref["$ref"].rpartition("/")[2] for ref in schemas[union]["anyOf"]]
        for action, union in (("receive", "Request"), ("send", "Message"))
    }
    messages = {
        name: {
            "name": schemas[name]["properties"]["type"]["enum"][0],
            "summary": schemas[name]["description"],
            "payload": {"$ref": f"#/components/schemas/{name}"},
        }
        for names in sides.values()
        for name in names
    }
    return {
        "asyncapi": "3.0.0",
        "id": "urn:duckhall",
        "info": {"title": "Duckhall", "version": str(PROTOCOL), "description": _ABOUT},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "localhost:8000", "protocol": "ws"}},
        "channels": {"socket": {"address": "/ws", "messages": messages}},
        "operations": {
            action: {
                "action": action,
                "channel": {"$ref": "#/channels/socket"},
                "messages": [{"$ref": f"#/channels/socket/messages/{name}"} for name in names],
            }
            for action, names in sides.items()
        },
        "components": {"schemas": schemas},
    }


def definitions(games: Sequence[GameTypes], prefix: str) -> dict[str, Any]:
    """The schema of every wire type, by name. References to them start with `prefix`."""
    structs = wire_types(games)
    refs, named = msgspec.json.schema_components(structs, ref_template=prefix + "{name}")
    ref_of = {struct: ref["$ref"] for struct, ref in zip(structs, refs, strict=True)}
    named = {name: _with_unions(one, prefix, top=True) for name, one in named.items()}
    for struct, ref in ref_of.items():
        for field, text in _field_docs(struct).items():
            named[ref.removeprefix(prefix)]["properties"][field]["description"] = text
    for name, union in _unions(games).items():
        # A game that adds nothing to `You` or `Options` has a struct of the union's own name.
        options = [named[name] if ref_of[one] == prefix + name else {"$ref": ref_of[one]} for one in union]
        named[name] = {"title": name, "description": UNIONS[name], "anyOf": options or [False]}
    found: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(dict.fromkeys(UNIONS) | named))
    return found


def wire_types(games: Sequence[GameTypes]) -> list[type]:
    """Every struct that is sent over the socket or over HTTP."""
    roots = [one for union in _unions(games).values() for one in union]
    served = [Guide, Standings, *(game.guide for game in games)]
    return list(_structs(msgspec.inspect.multi_type_info([*roots, *served]), {}))


def _unions(games: Sequence[GameTypes]) -> dict[str, list[type]]:
    unions = {
        "Request": [Request],
        "Message": [Message],
        "Action": [game.actions for game in games],
        "Event": [Played | PlayedSecretly | TurnBegan | Ended, *(game.events for game in games)],
        "View": [game.view for game in games],
        "Hint": [game.hints for game in games],
        "You": [game.you for game in games],
        "Options": [game.options for game in games],
    }
    return {
        name: list(dict.fromkeys(one for union in parts for one in members(union)))
        for name, parts in unions.items()
    }


def _structs(types: Iterable[Any], found: dict[type, None]) -> dict[type, None]:
    """Every struct within these types, in the order that they are met."""
    for kind in types:
        match kind:
            case msgspec.inspect.StructType() if kind.cls not in found:
                found[kind.cls] = None
                _structs([field.type for field in kind.fields], found)
            case msgspec.inspect.CollectionType():
                _structs([kind.item_type], found)
            case msgspec.inspect.UnionType():
                _structs(kind.types, found)
            case msgspec.inspect.Metadata():
                _structs([kind.type], found)
    return found


def _with_unions(node: Any, prefix: str, top: bool = False) -> Any:
    """A schema in which each part that belongs to a game refers to its union, without `discriminator`."""
    if isinstance(node, list):
        return [_with_unions(item, prefix) for item in node]
    if not isinstance(node, dict):
        return node
    if not top and isinstance(title := node.get("title"), str) and title in UNIONS:
        return {"$ref": prefix + title} | ({"default": node["default"]} if "default" in node else {})
    return {key: _with_unions(value, prefix) for key, value in node.items() if key != "discriminator"}


def _field_docs(struct: type) -> dict[str, str]:
    """The string under each field, which Python does not keep, by the field's name on the wire."""
    docs = {}
    for owner in reversed(struct.__mro__):
        if issubclass(owner, Value) and (node := _classes(owner.__module__).get(owner.__name__)):
            for field, below in pairwise(node.body):
                match field, below:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(text))):
                        docs[name] = " ".join(text.split())
    return {
        field.encode_name: docs[field.name] for field in msgspec.structs.fields(struct) if field.name in docs
    }


@cache
def _classes(module: str) -> dict[str, ast.ClassDef]:
    body = ast.parse(inspect.getsource(sys.modules[module])).body
    return {node.name: node for node in body if isinstance(node, ast.ClassDef)}
