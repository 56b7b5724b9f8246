import json
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator, ValidationError

from duckhall.cli import main
from duckhall.protocol import Code
from duckhall.protocol.codec import decode_request, encode
from scripts.reference import TYPES, UNIONS, documents, examples
from tests.protocol.validation import DEFINITIONS, check
from tests.rigs.games import GAMES

ROOT = Path(__file__).parents[2]
PARSE = """
import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";
const { document, diagnostics } = await new Parser().parse(readFileSync(0, "utf8"));
const problems = diagnostics.filter(({ severity }) => severity < 2).map(({ message }) => message);
console.log(JSON.stringify({ problems, messages: document?.allMessages().all().map((one) => one.name()) }));
"""


def printed(*flags):
    return CliRunner().invoke(main, ["schema", *flags], catch_exceptions=False).output


def tags(*unions):
    return [TYPES[name]["properties"]["type"]["enum"][0] for union in unions for name in UNIONS[union]]


def test_the_command_prints_a_schema_of_any_frame():
    schema = json.loads(printed())
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    assert validator.is_valid({"type": "hello", "protocol": 1})
    assert validator.is_valid({"type": "ok", "id": "1", "newer": True})
    assert not validator.is_valid({"type": "quack"})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Request", {"type": "hello"}),
        ("Request", {"type": "ping", "id": "1", "newer": True}),
        ("Request", {"type": "ping", "id": "1" * 65}),
        ("Request", {"type": "act", "id": "1", "room": "R", "prompt": 1, "action": {"type": "shoot"}}),
        ("Message", {"type": "update", "room": "R", "seq": 1, "mark": "", "events": [{"type": "aimed"}]}),
        ("Message", {"type": "update", "room": "R", "seq": 1, "mark": "", "events": [{"type": "draw_pile"}]}),
    ],
)
def test_a_wrong_frame_does_not_fit(name, value):
    with pytest.raises(ValidationError):
        check(name, [value])


def test_fields_keep_their_docstrings_even_when_inherited():
    assert DEFINITIONS["Welcome"]["properties"]["token"]["description"].startswith("Secret.")
    assert DEFINITIONS["Watch"]["properties"]["after"]["description"].startswith("Send every update since")


def test_the_guides_fit():
    check("Guide", json.loads(encode([game.guide for game in GAMES.values()])))


def test_the_official_parser_accepts_the_asyncapi_document():
    command = ["node", "--input-type=module", "--eval", PARSE]
    parsed = json.loads(subprocess.check_output(command, input=printed("--asyncapi"), cwd=ROOT, text=True))
    assert parsed["problems"] == []
    assert sorted(parsed["messages"]) == sorted(tags("Request", "Message"))


def test_the_generated_documents_are_fresh():
    stale = [path.name for path, text in documents().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run `make reference`."


def test_every_action_view_event_and_hint_has_a_real_example():
    assert {name for union in ("Action", "View", "Event", "Hint") for name in UNIONS[union]} <= set(
        examples()
    )


def test_the_protocol_page_is_complete_and_its_frames_are_valid():
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    assert [name for name in (*Code, *tags("Request", "Message")) if f"`{name}`" not in page] == []
    sent, heard = (re.findall(rf"^{arrow} (\{{.*(?:\n   .*)*)", page, re.M) for arrow in "><")
    assert len(sent) > 4 < len(heard)
    for frame in sent:
        decode_request(frame.encode())
    check("Message", map(json.loads, heard))
