"""The session of protocol 1 frames that the released protocol page shows, on a bare socket."""

import json
import re

from tests.released.conftest import DOCS
from tests.rigs.examples import blocks

FRAMES = [
    (direction, json.loads(frame))
    for block in blocks(DOCS / "protocol.md", "text")
    for direction, frame in re.findall(r"^([<>]) (.*(?:\n .*)*)", block, re.M)
]
SEED = "docs-2"
"""It deals seat 0 the first turn and the cards that the page plays."""
FIXED = {"type", "id", "ack", "seq", "code", "game", "name", "bot", "seat", "turn", "action", "targets"}
"""The fields whose values depend on neither the deal, the player nor the time."""


def check(got, shown):
    """Every field shown is there, with the same kind of value. The page shortens lists, in any order."""
    if isinstance(shown, dict):
        assert shown.keys() <= got.keys()
        for key in shown:
            check(got[key], shown[key])
            assert key not in FIXED or got[key] == shown[key]
    elif isinstance(shown, list):
        for item in shown:
            assert any(fits(other, item) for other in got), (item, got)
    else:
        assert isinstance(got, str if isinstance(shown, str) else int | float)


def fits(got, shown):
    try:
        check(got, shown)
    except AssertionError:
        return False
    return True


async def answer(wire, shown):
    """The next frame, but for presence and the messages of later releases, which a client skips."""
    while (got := await wire.read())["type"] not in ("welcome", "ok", "error", "update"):
        pass
    check(got, shown)
    return got


async def test_the_session_runs_as_shown(duckhall_server, wires):
    wire, known = await wires.bare(duckhall_server), {}
    for direction, frame in FRAMES:
        if direction == "<":
            known |= await answer(wire, frame)
            continue
        if frame["type"] == "create":
            frame = frame | {"seed": SEED}
        if frame["type"] == "join":
            await wire.reach(3)  # the bot's move, which the resumed socket is told again
            wire = await wires(duckhall_server, token=known["token"])
        await wire.socket.send(
            json.dumps(frame | {key: known[key] for key in {"room", "mark"} & frame.keys()})
        )
    assert (await wire.reach(3))["prompt"]["id"] == 3
