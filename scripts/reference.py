"""Write docs/reference.md and docs/asyncapi.json, from the wire types and the golden logs."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from duckhall.games import find_game
from duckhall.lab.replay import load_log
from duckhall.protocol import PlayedSecretly
from duckhall.protocol.codec import encode
from duckhall.protocol.schema import asyncapi, definitions, wire_types
from duckhall.protocol.story import tell

ROOT = Path(__file__).parent.parent
WIDTH = 110
OPENING = """# Protocol reference

Every type on the wire. `make reference` generates this page from the types, with examples from the games in
`tests/logs`. [The protocol](protocol.md) tells how the messages fit together. The same types are in
[asyncapi.json](asyncapi.json), and `duckhall schema` prints them as JSON Schema.

A heading in `code` is the value of the object's `type` field. A field with a default may be left out.
Seats count from 0, and in an event's words `{2}` stands for the name of seat 2.
"""

Schema = dict[str, Any]
GAMES = [find_game("sitting-ducks"), find_game("duckgeon")]
GAME_TYPES = [game.types for game in GAMES]
TYPES: dict[str, Schema] = definitions(GAME_TYPES, "")
UNIONS = {
    union: [ref["$ref"] for ref in TYPES[union]["anyOf"]]
    for union in ("Request", "Message", "Action", "View", "Event", "Hint")
}


def documents() -> dict[Path, str]:
    return {
        ROOT / "docs/reference.md": reference(),
        ROOT / "docs/asyncapi.json": json.dumps(asyncapi(GAME_TYPES), indent=2) + "\n",
    }


def reference() -> str:
    shown = examples()
    chapters = sections()
    parts = [OPENING, *(f"- [{title}](#{anchor(title)})" for title in chapters), ""]
    for title, names in chapters.items():
        parts += [f"## {title}\n", *(entry(name, shown.get(name)) for name in names)]
    return "\n".join(parts)


def sections() -> dict[str, list[str]]:
    owners = {f"duckhall.protocol.{game.id.replace('-', '_')}": game.title for game in GAMES}
    kinds = [*(f"{union.lower()}s" for union in UNIONS), "values"]
    found: dict[str, list[str]] = {
        f"{owner}: {kind}": [] for owner in ("Every game", *owners.values()) for kind in kinds
    }
    for struct in wire_types(GAME_TYPES):
        owner = owners.get(struct.__module__.rpartition(".")[0], "Every game")
        union = next((union for union, names in UNIONS.items() if struct.__name__ in names), "value")
        found[f"{owner}: {union.lower()}s"].append(struct.__name__)
    return {title: names for title, names in found.items() if names}


@cache
def examples() -> dict[str, tuple[Struct, str]]:
    """For each type, the shortest of its fullest uses in the golden games, with its words if it has any."""
    uses: dict[Struct, str] = {PlayedSecretly(1): tell(PlayedSecretly(1))}  # neither of our games has it
    for path in sorted(ROOT.glob("tests/logs/*.jsonl")):
        log = load_log(path)
        match = log.match()
        for _, facts in log.facts():
            match.fold(facts)
            view = match.rules.view()
            for event in match.events():
                uses.setdefault(event, log.game.types.tell(event, view))
            for value in within((view, match.events(), *map(match.hints, match.awaited))):
                uses.setdefault(value, "")
    ranked = sorted(uses, key=lambda value: (len(json.loads(text := encode(value))), -len(text)))
    return {type(value).__name__: (value, uses[value]) for value in ranked}


def within(value: Any) -> Iterator[Struct]:
    if isinstance(value, Struct):
        yield value
        value = structs.astuple(value)
    for part in value if isinstance(value, tuple | list) else ():
        yield from within(part)


def entry(name: str, example: tuple[Struct, str] | None) -> str:
    schema = TYPES[name]
    lines = [f"### {heading(name)}", "", " ".join(schema.get("description", "").split()), ""]
    if fields := {
        key: field for key, field in schema["properties"].items() if key != "type" or not tag(name)
    }:
        lines += ["| Field | Type | Default | Meaning |", "| --- | --- | --- | --- |"]
        for key, field in fields.items():
            default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
            meaning = field.get("description", "").replace("|", r"\|")
            lines.append(f"| `{key}` | {type_name(field)} | {default} | {meaning} |")
        lines.append("")
    if example:
        value, words = example
        lines += ["```json", laid_out(json.loads(encode(value))), "```", ""]
        lines += [f"> {words}", ""] if words else []
    return "\n".join(lines)


def tag(name: str) -> str:
    tagged = any(name in names for names in UNIONS.values())
    return TYPES[name]["properties"]["type"]["enum"][0] if tagged else ""


def heading(name: str) -> str:
    return f"`{tag(name)}`" if tag(name) else name


def anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def type_name(field: Schema) -> str:
    match field:
        case {"$ref": "You" | "Options" as name}:
            return f"the game's own {name}"
        case {"$ref": name} if name in UNIONS:
            return f"any {name.lower()}"
        case {"$ref": name} if "enum" in TYPES[name]:
            return type_name(TYPES[name])
        case {"$ref": name}:
            return f"[{name}](#{anchor(heading(name))})"
        case {"anyOf": options}:
            return " or ".join(map(type_name, options))
        case {"enum": values}:
            return ", ".join(f"`{json.dumps(value)}`" for value in values)
        case {"prefixItems": items}:
            return f"\\[{', '.join(map(type_name, items))}\\]"
        case {"items": item}:
            return f"list of ({type_name(item)})" if "anyOf" in item else f"list of {type_name(item)}"
        case {"maxLength": most}:
            return f"string (at most {most} characters)"
        case {"minimum": least, "maximum": most}:
            return f"{field['type']} ({least} to {most})"
    return str(field.get("type", "any"))


def laid_out(value: Any, indent: str = "") -> str:
    """JSON with each object or list on one line, if it fits."""
    flat = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if len(indent + flat) <= WIDTH or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        parts = [f'"{key}":{laid_out(part, inner)}' for key, part in value.items()]
    else:
        parts = [laid_out(part, inner) for part in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{flat[-1]}"


if __name__ == "__main__":
    for path, text in documents().items():
        path.write_text(text, encoding="utf-8")
