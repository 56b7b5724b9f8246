"""One random case for each parser. It returns whether the input was accepted, and any crash is a fault."""

import json
from contextlib import contextmanager, suppress
from functools import cache
from itertools import pairwise
from secrets import token_hex

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect

from duckhall.client.address import Address
from duckhall.engine import Match
from duckhall.engine.log import write_log
from duckhall.games import load_game
from duckhall.games.duckgeon.floorplan import Flaw
from duckhall.games.duckgeon.library import SHIPPED
from duckhall.games.duckgeon.questfile import read_quest
from duckhall.lab.replay import load_log, replay, story
from duckhall.protocol import DuckhallError
from duckhall.protocol.text import CODE_ALPHABET, link_code, plain, room_code
from duckhall.server.transport.replay_worker import updates_of
from tests.logs.golden import play
from tests.rigs.games import GAMES, GOOFSPIEL
from tests.rigs.waiting import PATIENCE

from .mutation import ODD, mutated_bytes, mutated_value

REQUESTS = [
    {"type": "ping"},
    {"type": "list_rooms"},
    {"type": "history"},
    {"type": "link"},
    {
        "type": "create",
        "game": "duckgeon",
        "seats": 2,
        "bots": ["random"],
        "options": {"quest": "long-waddle"},
    },
    {"type": "create", "game": "sitting-ducks", "turn_seconds": 9, "seed": "s", "key": "k", "public": True},
    {"type": "quick", "game": "sitting-ducks", "key": "k"},
    {"type": "rename", "name": "Amber"},
    *(
        {"room": "ROOM"} | request
        for request in (
            *({"type": kind, "after": 1, "mark": "m"} for kind in ("join", "watch")),
            *({"type": kind} for kind in ("leave", "start", "rematch")),
            *({"type": kind, "seat": 1} for kind in ("remove", "stand_in")),
            {"type": "add_bot", "seat": 1, "bot": "greedy"},
            {
                "type": "configure",
                "seats": 3,
                "options": {"rulebook": True},
                "turn_seconds": 5,
                "public": False,
            },
            {"type": "chat", "text": "quack", "key": "k"},
            {"type": "act", "prompt": 1, "action": {"type": "take_aim", "space": 2}},
            {
                "type": "act",
                "prompt": 1,
                "action": {"type": "disorderly_conduct", "order": [5, 4, 3, 2, 1, 0]},
            },
        )
    ),
]
TYPED = [
    b"k7qf-2mxd",
    b"Come to https://example.org/games/?room=K7QF2MXD.",
    b"http://[::1]:80/#link=K7QF2MXDK7QF",
]


@contextmanager
def _greeted(url):
    with connect(f"{url}/ws", proxy=None, ping_interval=None, close_timeout=0.1, max_queue=None) as socket:
        socket.send('{"type":"hello","protocol":1}')
        yield socket


def _until(socket, id):
    heard = []
    while not heard or heard[-1].get("id") != id:
        heard.append(json.loads(socket.recv(PATIENCE)))
    return heard


def requests(random, url):
    """Each request gets exactly one answer, which is never `internal`, and the socket stays open."""
    with _greeted(url) as socket:
        create = {"type": "create", "id": "room", "game": "sitting-ducks", "seats": random.randint(2, 3)}
        socket.send(json.dumps(create | {"bots": ["random"]}))
        code = _until(socket, "room")[-1]["room"]
        for _ in range(10):
            request = random.choice(REQUESTS) | {"id": "fuzzed"}
            data = json.dumps(mutated_value(request, random) if random.random() < 0.6 else request).encode()
            data = mutated_bytes(data, random) if random.random() < 0.2 else data
            socket.send(data.decode(errors="replace").replace("ROOM", code))
        socket.send('{"type":"list_rooms","id":"last"}')
        heard = _until(socket, "last")
        while len(answers := [one for one in heard if one["type"] in ("ok", "error") or "ack" in one]) < 11:
            heard.append(json.loads(socket.recv(PATIENCE)))
    assert len(answers) == 11 and "internal" not in [one.get("code") for one in answers], answers
    return any(one["type"] == "ok" for one in answers[:-1])


def fragments(random, url):
    """A message in any pieces is read whole. Broken pieces close the socket with a proper code."""
    id = f"é{token_hex(random.randrange(30))}"
    text = json.dumps({"type": "ping", "id": id}, ensure_ascii=False).encode() + b" " * random.choice(
        (0, 90, 9000)
    )
    cuts = [0, *sorted(random.choices(range(len(text)), k=random.randrange(4))), len(text)]
    stream = b""
    for number, (start, end) in enumerate(pairwise(cuts)):
        stream += Frame(Opcode.PING, b"p").serialize(mask=True) * random.randrange(2)
        last = number == len(cuts) - 2
        stream += Frame(Opcode.CONT if number else Opcode.TEXT, text[start:end], last).serialize(mask=True)
    whole = random.random() < 0.5
    # The zeros complete any frame that was cut short, and are themselves a frame with no mask.
    stream = stream if whole else mutated_bytes(stream[:20], random) + stream[20:] + bytes(17_000)
    with _greeted(url) as socket:
        _until(socket, None)
        try:
            for start, end in pairwise([0, *sorted(random.choices(range(len(stream)), k=2)), None]):
                socket.socket.sendall(stream[start:end])
            _until(socket, id if whole else "never")
        except ConnectionClosed, OSError:
            assert not whole
            with pytest.raises(ConnectionClosed) as closed:
                _until(socket, "never")
            assert closed.value.rcvd, "The server dropped the socket without a close frame."
    return whole


@cache
def _logs():
    goofspiel = Match.new(load_game(GOOFSPIEL), 3, {"cards": 2}, "fuzz")
    goofspiel.deal()
    while goofspiel.awaited:
        goofspiel.play(goofspiel.seat, goofspiel.actions(goofspiel.seat)[0])
    logs = [
        play("sitting-ducks", 3, "fuzz", limit=25),
        play("duckgeon", 2, "fuzz", limit=15),
        write_log(goofspiel),
    ]
    return [log.splitlines() for log in logs]


def logs(random, url):
    """Both readers of a log give a result or a plain refusal: `duckhall replay`, and the viewer's server."""
    lines = random.choice(_logs()).copy()
    at = 0 if random.random() < 0.3 else random.randrange(len(lines))
    by_value = random.random() < 0.8
    lines[at] = (
        json.dumps(mutated_value(json.loads(lines[at]), random)).encode()
        if by_value
        else mutated_bytes(lines[at], random)
    )
    try:
        log = load_log(b"\n".join(lines))
        with suppress(DuckhallError):
            replay(log, lambda events, view: story(log, events, view))
        return bool([json.loads(update) for update in updates_of(log, 0, hands=True)])
    except DuckhallError as error:
        return not plain(str(error)).encode()


def quests(random, url):
    """A quest that is accepted can be played."""
    lines = random.choice(sorted(SHIPPED.glob("*.toml"))).read_bytes().splitlines()
    for at in random.choices(range(len(lines)), k=random.choice((1, 1, 2))):
        key, equals, _ = lines[at].partition(b"=")
        odd = key + equals + json.dumps(random.choice(ODD)).encode()
        redrawn = lines[at].replace(b".", random.choice((b"#", b"|", b"=", b"m", b"D")), random.randint(1, 9))
        lines[at] = random.choice((odd, redrawn, b"", random.choice(lines), mutated_bytes(lines[at], random)))
    try:
        quest = read_quest(b"\n".join(lines))
    except Flaw:
        return False
    match = Match.new(GAMES["duckgeon"], random.randint(1, 6), {}, "fuzz", quest)
    match.deal()
    while match.awaited and match.step < 30:
        match.hints(match.seat)
        match.play(match.seat, random.choice(match.actions(match.seat)))
    return load_log(write_log(match)).content == quest or pytest.fail("The quest does not survive in a log.")


def codes(random, url):
    """What is read as a code is one, and reads the same again."""
    typed, accepted = mutated_bytes(random.choice(TYPED), random).decode(errors="surrogateescape"), False
    for read in (room_code, link_code):
        with suppress(DuckhallError):
            code = read(typed)
            assert set(code) <= set(CODE_ALPHABET) and read(code) == code
            accepted = True
    with suppress(DuckhallError):
        address = Address.parse(typed)
        assert address.socket.startswith("ws") and address.http.startswith("http")
    return accepted


TARGETS = {target.__name__: target for target in (requests, fragments, logs, quests, codes)}
