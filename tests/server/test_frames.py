"""Bad input gets a typed error or a proper close code, and disturbs no one else."""

import asyncio
import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from duckhall.protocol import Code
from duckhall.protocol.requests import MESSAGE_BYTES
from tests.rigs.wire import Wires, step


def frame(opcode, data, **bits):
    return Frame(opcode, data, **bits).serialize(mask=True)


async def close_code(wire):
    with suppress(ConnectionClosed):
        while True:
            await wire.read()
    return wire.socket.close_code


@pytest.mark.parametrize(
    ("text", "id", "cause"),
    [
        ("", None, "truncated"),
        ("quack", None, "malformed"),
        ("[]", None, "Expected `object`"),
        ('{"type":"dance","id":"1"}', "1", "'dance'"),
        ('{"type":"join","id":"1"}', "1", "missing required field `room`"),
        ('{"type":"join","id":"1","room":"A","colour":1}', "1", "unknown field `colour`"),
        ('{"type":"join","id":7,"room":"A"}', None, "$.id"),
        ('{"type":"chat","id":"1","room":"A","text":"\\ud800"}', None, "cannot be read"),
        ('{"x":' + "[" * 8000 + "]" * 8000 + "}", None, "nested too deeply"),
        ('{"type":"hello","protocol":1}', None, "hello once"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_malformed_message_is_an_error_and_the_socket_goes_on(pair, wires, text, id, cause):
    players = await wires.table(*pair)
    await players[0].socket.send(text)
    error = await players[0].expect("error")
    assert (error["code"], error.get("id")) == ("bad_message", id)
    assert cause in error["message"]
    await step(players)


async def test_a_games_own_parts_are_read_as_strictly_as_the_envelope(pair, wires):
    players = await wires.table(*pair)
    error = await players[0].ask("create", game="sitting-ducks", options={"rulebok": True})
    assert (error["code"], error["message"]) == ("bad_options", "Sitting Ducks has no option 'rulebok'.")
    for action, cause in [
        ({"type": "shoot", "space": "4"}, "space"),
        ({"type": "loot"}, "loot"),
        (7, "object"),
    ]:
        error = await players[0].ask("act", **players[0].move() | {"action": action})
        assert (error["code"], cause in error["message"]) == ("bad_message", True)
    await step(players)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (frame(Opcode.TEXT, b" " * (MESSAGE_BYTES + 1)), 1009),
        (frame(Opcode.TEXT, b" " * 2**20)[:100], 1009),
        (frame(Opcode.TEXT, b" " * MESSAGE_BYTES, fin=False) + frame(Opcode.CONT, b" "), 1009),
        (frame(Opcode.BINARY, b"{}"), 1003),
        (frame(Opcode.TEXT, b"\xff"), 1007),
        (frame(Opcode.TEXT, b'{"type":"ping","id":"\xff"}'), 1007),
        (frame(Opcode.CONT, b"{}"), 1002),
        (frame(Opcode.TEXT, b"{", fin=False) + frame(Opcode.TEXT, b"}"), 1002),
        (Frame(Opcode.TEXT, b"{}").serialize(mask=False), 1002),
        (frame(Opcode.CLOSE, b"\x00\x01"), 1002),
    ],
    ids=lambda value: value if isinstance(value, int) else "frame",
)
async def test_bad_frame_closes_only_its_own_socket(pair, wires, data, code):
    players, vandal = await wires.table(*pair), await wires(pair[0])
    vandal.socket.transport.write(data)
    assert await close_code(vandal) == code
    await step(players)


async def test_fragments_pings_and_requests_sent_without_waiting_all_work(pair, wires):
    wire = await wires.bare(pair[0])
    assert await wire.refusal("list_rooms") == "bad_message"
    await wire.socket.send(['{"type":"hel', 'lo","protocol":1}'])
    await wire.create(seats=2)
    await (await wire.socket.ping())
    assert [message["type"] for message in wire.heard[1:4]] == ["welcome", "ok", "update"]


@pytest.mark.parametrize("extra", [{}, {"new_field": 1}])
async def test_other_protocol_version_is_named(pair, wires, extra):
    error = await (await wires.bare(pair[0])).hello(protocol=2, **extra)
    assert error["code"] == "unsupported_protocol"


ROOM = "<the room>"
numbers = st.integers(-1, 7) | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
junk = st.recursive(
    st.none() | st.booleans() | numbers | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)
games = st.sampled_from(["sitting-ducks", "duckgeon", ""])
bots = st.sampled_from(["random", "greedy", ""])
options = st.fixed_dictionaries({}, optional={"rulebook": st.booleans(), "quest": st.text(max_size=3)})
actions = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["shoot", "take_aim", "quick_shot", "move_ahead", "bottoms_up"]),
        "space": numbers,
    }
) | st.fixed_dictionaries({"type": st.just("disorderly_conduct"), "order": st.lists(st.integers(-1, 6))})
room = {"room": st.just(ROOM)}
set_up = {"seats": numbers, "options": options, "turn_seconds": numbers, "public": st.booleans()}
position = {"after": numbers, "mark": st.text(max_size=8)}
SHAPES = {
    "create": ({"game": games}, {**set_up, "bots": st.lists(bots), "seed": st.text(), "key": st.text()}),
    "join": (room, position),
    "watch": (room, position),
    "act": ({**room, "prompt": numbers, "action": actions}, {}),
    "chat": ({**room, "text": st.text()}, {}),
    "add_bot": ({**room, "seat": numbers}, {"bot": bots}),
    "remove": ({**room, "seat": numbers}, {}),
    "configure": (room, set_up),
    **dict.fromkeys(("leave", "start", "rematch"), (room, {})),
    **dict.fromkeys(("list_rooms", "ping"), ({}, {})),
}
shaped = st.one_of(
    st.fixed_dictionaries({"type": st.just(kind), **needed}, optional=optional)
    for kind, (needed, optional) in SHAPES.items()
)
spoiled = st.builds(
    lambda request, field, value: request | {field: value},
    shaped,
    st.sampled_from(["room", "seat", "x"]),
    junk,
)
frames = st.binary(max_size=30) | st.builds(
    frame,
    st.sampled_from([Opcode.TEXT, Opcode.CONT, Opcode.BINARY]),
    st.binary(max_size=30),
    fin=st.booleans(),
)


@settings(
    max_examples=150, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.integers(2, 4), st.lists(shaped | shaped | spoiled, max_size=12), st.lists(frames, max_size=3))
def test_any_requests_and_frames_get_typed_answers_and_proper_close_codes(pair, seats, requests, frames):
    async def session():
        async with Wires() as wires:
            wire = await wires(pair[0])
            code = await wire.create(seats=seats, bots=["random"])
            ids = [f"fuzz {number}" for number in range(len(requests))]
            for id, request in zip(ids, requests, strict=True):
                await wire.socket.send(json.dumps(request | {"id": id}).replace(ROOM, code))

            def answered():
                return [
                    id for message in wire.heard if (id := message.get("id") or message.get("ack")) in ids
                ]

            while len(answered()) < len(ids):
                await wire.read()
            # The padding completes any frame that was cut short, and is itself a frame with no mask.
            wire.socket.transport.write(b"".join(frames) + bytes(MESSAGE_BYTES + 20))
            assert await close_code(wire) in (1002, 1003, 1005, 1007, 1009)
            assert sorted(answered()) == sorted(ids)
            assert {error["code"] for error in wire.of_type("error")} <= set(Code) - {Code.INTERNAL}

    asyncio.run(session())
