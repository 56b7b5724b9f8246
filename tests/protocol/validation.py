"""The schema, as an independent validator reads it."""

import json

from jsonschema import Draft202012Validator, validators

from duckhall.protocol.schema import schema
from tests.rigs.games import GAMES

DEFINITIONS = schema([game.types for game in GAMES.values()])["$defs"]
_passed = set()


def _ref_once(validator, ref, value, schema):
    """A game's frames repeat most of their parts, and a part that has passed need not be checked again."""
    key = ref, json.dumps(value)
    if key not in _passed:
        errors = list(Draft202012Validator.VALIDATORS["$ref"](validator, ref, value, schema))
        if not errors:
            _passed.add(key)
        yield from errors


_Validator = validators.extend(Draft202012Validator, {"$ref": _ref_once})


def check(name, values):
    """Raise unless each value fits the definition of that name."""
    validator = _Validator({"$ref": f"#/$defs/{name}", "$defs": DEFINITIONS})
    for value in values:
        validator.validate(value)
