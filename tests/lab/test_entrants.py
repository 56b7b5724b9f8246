"""Functions, classes and programs in the arena, and what comes of their faults."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.lab.commands import FIRST, ctrl_c, duckhall, result, running, write
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE
from tests.rigs.waiting import wait_for

HUNTER = Path(__file__).parents[2] / "client/examples/hunter.mjs"
PYTHON = f"run:{shlex.quote(sys.executable)}"

RECORDER = """
    import json, sys

    class Bot:
        def __init__(self):
            self.turns = []

        def __call__(self, turn):
            self.turns.append(turn)
            return turn.actions[0]

        def ended(self, seat, outcome):
            assert sum((turn.events for turn in self.turns), ()) == self.turns[-1].history
            rooms = list({turn.room for turn in self.turns})
            with open("class.jsonl", "a") as file:
                print(json.dumps([rooms, len(self.turns), seat, outcome.scores, outcome.seed]), file=file)

    if __name__ == "__main__":
        heard = open("program.jsonl", "a")
        print('{"type": "started"}', file=heard)
        for line in sys.stdin:
            heard.write(line)
            heard.flush()
            if (message := json.loads(line))["type"] == "turn":
                print("\\n\\ufeff", json.dumps(message["actions"][-1]), end="\\r\\n", flush=True)
"""


def arena(folder, game, *arguments, games=2):
    return result(folder, "arena", game, *arguments, "--games", games, "--jobs", 1, "--seed", 7)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("command", ["arena", "tournament"])
def test_a_class_has_an_object_for_each_game_and_a_program_one_process_for_all(tmp_path, command):
    write(tmp_path, {"bot.py": RECORDER})
    bots = "bot.py:Bot", f"{PYTHON} bot.py"
    report = result(tmp_path, command, GOOFSPIEL, *bots, "--option", "cards = 5", "--games", 4, "--jobs", 1)
    assert not report["faults"] and report["options"] == {"cards": 5}
    rooms, turns, seats, scores, seeds = zip(*lines(tmp_path / "class.jsonl"), strict=True)
    assert len({room for [room] in rooms} - {""}) == 4
    assert (turns, sorted(seats), seeds) == ((5,) * 4, [0, 0, 1, 1], ("",) * 4)
    heard = lines(tmp_path / "program.jsonl")
    assert [message["type"] for message in heard] == ["started", *(["turn"] * 5 + ["ended"]) * 4]
    assert heard[1]["you"]["cards"] == [1, 2, 3, 4, 5] and heard[6]["outcome"]["scores"] == scores[0]
    bids = [(turn, event) for turn in heard for event in turn.get("events", ()) if event["type"] == "played"]
    assert bids and all(event["seat"] == turn["you"]["seat"] for turn, event in bids)


def test_the_javascript_example_beats_random(tmp_path):
    report = arena(tmp_path, "sitting-ducks", f"run:node {shlex.quote(str(HUNTER))}", "random", games=60)
    assert not report["faults"] and report["bots"][0]["win_rate"] > 0.6


@pytest.mark.parametrize(
    ("source", "kind", "message"),
    [
        ("print('hello', flush=True); input(); input()", "illegal", "'hello', which is not an action"),
        ("raise SystemExit(4)", "exited", "code 4"),
    ],
)
def test_a_program_that_fails_is_started_again(tmp_path, source, kind, message):
    write(tmp_path, {"bot.py": source})
    [fault] = arena(tmp_path, TIC_TAC_TOE, f"{PYTHON} bot.py", "random")["faults"]
    assert (fault["kind"], fault["count"]) == (kind, 2) and message in fault["message"]


def test_a_game_that_is_played_again_after_a_fault_has_a_new_room(tmp_path):
    careful = """
        marks = {}
        def play(turn):
            count = sum(map(bool, sum(turn.view.cells, ())))
            assert count > marks.get(turn.room, -1)
            marks[turn.room] = count
            return turn.actions[0]
    """
    write(tmp_path, {"careful.py": careful, "bad.py": "def play(turn): pass"})
    report = arena(tmp_path, TIC_TAC_TOE, "careful.py", "bad.py", games=4)
    assert [bot["faults"] for bot in report["bots"]] == [0, 4]


def test_no_fault_is_lost_to_its_text_or_to_a_later_run(tmp_path):
    source = """
        class Mute(Exception):
            def __str__(self): raise self
            __repr__ = __str__
        def surrogate(turn): raise ValueError("bad \\udc80 byte" + "!" * 10**6)
        def mute(turn): raise Mute
        def returns(turn): return Mute()
    """
    write(tmp_path, {"bot.py": source})
    bots = "bot.py:surrogate", "bot.py:mute", "bot.py:returns"
    first = arena(tmp_path, "sitting-ducks", *bots)["faults"]
    assert first[0]["message"].startswith("ValueError: bad \\udc80 byte") and len(first) == 3
    logs = {fault["log"]: (tmp_path / fault["log"]).read_bytes() for fault in first}
    text = duckhall(tmp_path, "arena", "sitting-ducks", *bots, "--games", 1, "--seed", 8).stdout
    assert "bad \\udc80 byte" in text and "fault-00000-bot-0-2.jsonl" in text
    assert logs == {name: (tmp_path / name).read_bytes() for name in logs}


def test_a_report_outlives_a_folder_that_cannot_be_written(tmp_path):
    write(tmp_path, {"bot.py": "def play(turn): pass", "arena-faults": ""})
    assert arena(tmp_path, TIC_TAC_TOE, "bot.py", "random")["faults"][0]["count"] == 2


def test_a_bot_that_hangs_while_loading_has_a_fault(tmp_path):
    write(tmp_path, {"bot.py": f"import time\ntime.sleep(600)\n{FIRST}"})
    [fault] = arena(tmp_path, TIC_TAC_TOE, "bot.py", "random", "--move-seconds", 1)["faults"]
    assert (fault["kind"], fault["count"]) == ("hung", 2)
    assert "did not load in 6 s" in fault["message"] and 'bot.py", line 2' in fault["traceback"]


@pytest.mark.parametrize("command", ["arena", "tournament", "compare"])
def test_ctrl_c_while_a_bot_loads_is_a_clean_stop(tmp_path, command):
    write(tmp_path, {"bot.py": "import time\nopen('loading', 'w')\ntime.sleep(600)"})
    with running(tmp_path, command, TIC_TAC_TOE, "bot.py", "random", "--move-seconds", 0) as process:
        wait_for((tmp_path / "loading").exists)
        _, errors = ctrl_c(process)
    assert process.returncode == 130 and errors.startswith("Stopped after 0") and errors.count("\n") == 1


FORGETFUL = """
    import random

    class play:
        def __init__(self):
            self.memory = []

        def __call__(self, turn):
            self.memory.append(random.randrange(1000))
            if len(self.memory) == 8:
                {}
            return random.choice(turn.actions)
"""


@pytest.mark.parametrize("command", ["arena", "tournament"])
def test_the_printed_command_replays_a_bots_memory_up_to_its_fault(tmp_path, command):
    write(tmp_path, {"bot.py": FORGETFUL.format("raise ValueError(self.memory)")})
    [fault] = result(tmp_path, command, GOOFSPIEL, "random", "bot.py", "--games", 1)["faults"]
    printed = duckhall(tmp_path, *shlex.split(fault["debug"])[1:], code=1).stdout
    assert fault["message"] in printed and fault["message"].count(",") == 7


def test_a_breakpoint_is_reported_with_a_command_that_stops_at_it(tmp_path):
    write(tmp_path, {"bot.py": FORGETFUL.format("breakpoint()")})
    [fault] = arena(tmp_path, "sitting-ducks", "bot.py", "random", games=1)["faults"]
    assert "`duckhall debug` will stop at it" in fault["message"]
    done = duckhall(tmp_path, *shlex.split(fault["debug"])[1:], typed="p len(self.memory) * 111\ncontinue\n")
    assert "888" in done.stdout and "Every turn was answered" in done.stdout
