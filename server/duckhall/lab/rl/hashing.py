"""The encoding that suits any game: feature hashing over the JSON that a seat is sent.

It reads no types, so a policy sees the same numbers on a machine that lacks the game's code.
"""

from collections.abc import Iterator
from functools import partial
from hashlib import blake2b
from math import log1p
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from duckhall.protocol import Action, Code, Refused, Turn

from .encoding import LARGEST, Encoding


def hashed(features: int = 1024, actions: int = 512) -> Encoding:
    """An encoding of these sizes, for any game. Larger ones have fewer collisions."""
    if min(features, actions) < 1:
        raise Refused(Code.BAD_OPTIONS, "An encoding needs at least one feature and one action.")
    return Encoding(actions, partial(_number, actions), features, partial(_observe, features))


def _number(size: int, turn: Turn) -> dict[int, Action]:
    """An action's number is its hash, or the next free number if an earlier action on offer has that."""
    if len(turn.actions) > size:
        problem = f"The game offers {len(turn.actions):,} actions at once, and the encoding has {size:,}."
        raise Refused(Code.BAD_OPTIONS, f"{problem} Pass a larger one: encoding=hashed(actions=...).")
    numbered: dict[int, Action] = {}
    for action in turn.actions:
        number = _hash(msgspec.json.encode(action, order="sorted")) % size
        while number in numbered:
            number = (number + 1) % size
        numbered[number] = action
    return numbered


def _observe(size: int, turn: Turn) -> NDArray[np.float32]:
    seen = np.zeros(size, np.float32)
    for name, amount in _features("", msgspec.json.decode(msgspec.json.encode([turn.view, turn.you]))):
        seen[_hash(name.encode()) % size] += amount
    return seen.clip(max=LARGEST)


def _features(path: str, value: Any) -> Iterator[tuple[str, float]]:
    """Each value at its path. A number also gives its size, and a list how often each value is in it."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _features(f"{path}.{key}", part)
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from _features(f"{path}.{index}", part)
            if not isinstance(part, dict | list):
                yield f"{path} has {part}", 1
    else:
        if not isinstance(value, float):
            yield f"{path}={value}", 1
        if type(value) in (int, float):
            yield path + "+-"[value < 0], log1p(abs(value))


def _hash(name: bytes) -> int:
    return int.from_bytes(blake2b(name, digest_size=4).digest())
