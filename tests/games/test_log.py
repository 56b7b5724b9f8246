import json

import pytest

from duckhall.engine import Match
from duckhall.engine.log import MAX_BYTES, MAX_STEPS, BadLog, write_log
from duckhall.lab.replay import load_log
from duckhall.protocol.sitting_ducks.actions import Shoot
from tests.logs.golden import play
from tests.rigs.games import GAMES

LOG = play("sitting-ducks", 3, "pond", limit=6)
HEADER, DEAL, *MOVES = LOG.splitlines()


def header_with(**changes):
    return json.dumps(json.loads(HEADER) | changes).encode()


@pytest.mark.parametrize("game", GAMES)
def test_a_log_gives_back_what_was_written(game):
    match = Match.new(GAMES[game], 3, {}, "ünïcode \u2028 seed")
    steps = [match.deal(), *(match.play(match.seat, match.actions(match.seat)[0]) for _ in range(12))]
    log = load_log(write_log(match, ["A\u2028da", ""]))
    assert (log.game, log.seats, log.seed, log.content) == (match.game, 3, match.seed, match.rules.content)
    assert log.names == ("A\u2028da", "Seat 1", "Seat 2")
    assert not log.whole
    assert list(log.facts()) == list(enumerate(steps, 2))


def test_the_lines_have_their_documented_keys():
    assert " ".join(json.loads(HEADER)) == "format version game options seats names seed seed_hash whole"
    assert list(json.loads(DEAL)) == ["step", "events"]
    assert list(json.loads(MOVES[0])) == ["step", "seat", "action", "events"]
    assert "draw_pile" in [event["type"] for event in json.loads(DEAL)["events"]]


def test_an_attempt_is_a_last_step_with_no_events():
    match = Match.new(GAMES["sitting-ducks"], 3, {}, "pond")
    match.deal()
    last = write_log(match, attempt=(match.seat, Shoot(4))).splitlines()[-1]
    action = {"type": "shoot", "space": 4}
    assert json.loads(last) == {"step": 1, "seat": match.rules.seat, "action": action, "events": []}


BAD = {
    "empty": (b"", 1, "it is empty"),
    "blank": (b"\xef\xbb\xbf \r\n\n", 1, "it is empty"),
    "prose": (b"\n\nhello", 3, "not a Duckhall log"),
    "other JSON": (b'{"name": "duck"}', 1, 'lacks "format"'),
    "a list": (b"[1]", 1, "not a Duckhall log"),
    "no header": (DEAL, 1, 'lacks "format"'),
    "a picture": (b"\x89PNG\r\n", 1, "UTF-8"),
    "UTF-16": (LOG.decode().encode("utf-16"), 1, "UTF-8"),
    "newer": (header_with(version=2, seats="many"), 1, "has version 2"),
    "unknown game": (header_with(game="chess"), 1, "no game 'chess'"),
    "too many seats": (header_with(seats=10**9), 1, "seats, not 1000000000"),
    "unknown option": (header_with(options={"jokers": True}), 1, "jokers"),
    "no seed": (header_with(seed=None), 1, "$.seed"),
    "no quest": (header_with(game="duckgeon"), 1, "content"),
    "cut in a line": (b"\n".join([HEADER, DEAL, MOVES[0][:50]]), 3, "truncated"),
    "no events": (HEADER + b'\r\n\r\n{"step": 0}', 3, "`events`"),
    "two logs": (LOG + LOG, 8, "`step`"),
    "deep": (HEADER + b'\n{"step":0,"events":' + b"[" * 200_000, 2, "nested too deeply"),
    "too long": (HEADER + b'\n{"step":0,"events":[]}' * (MAX_STEPS + 1), MAX_STEPS + 2, "20,000 steps"),
}


@pytest.mark.parametrize("case", BAD)
def test_what_is_no_log_is_refused_with_its_line_and_cause(case):
    data, line, cause = BAD[case]
    with pytest.raises(BadLog) as refusal:
        load_log(data)
    assert refusal.value.line == line
    assert cause in refusal.value.cause


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(BadLog, match="at most 16 MiB"):
        load_log(HEADER + b" " * MAX_BYTES)
