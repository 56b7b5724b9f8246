import csv
import json
import shlex
import sys

import psutil
import pytest

from duckhall.lab.replay import load_log, replay
from tests.lab.commands import FIRST, alive, ctrl_c, duckhall, result, running, write
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE
from tests.rigs.waiting import wait_for

RANDOM = "import random\ndef play(turn): return random.choice(turn.actions)"
HANGS = """
import os, re
def play(turn):
    open(f"{os.getpid()}.pid", "w")
    re.match("(a+)+b", "a" * 99)
"""


def tournament(folder, *arguments):
    return result(folder, "tournament", *arguments)


def test_a_folder_is_ranked_and_those_that_fail_are_dropped(tmp_path):
    files = {
        "=1+1<b>.py": RANDOM,
        "plain.py": RANDOM,
        "strong/bot.py": "from duckhall.bots import greedy as play",
    }
    files |= {"hangs.py": HANGS, "typo.py": "def play(turn)", "crashes.py": "play = lambda turn: 1 / 0"}
    write(tmp_path / "class", files | {"dies.py": "import os\nplay = lambda turn: os._exit(3)"})
    flags = "--games", 80, "--seed", 1, "--move-seconds", 2, "--out", "out", "--jobs", 1
    report = tournament(tmp_path, "sitting-ducks", "class", *flags)
    standings = report["standings"]
    assert (
        standings[0]["name"] == "strong/bot.py" and standings[0]["interval"][0] > standings[1]["interval"][1]
    )
    faults = {one["name"]: one["faults"] for one in standings[3:] if one["dropped"]}
    assert faults == {"hangs.py": 1, "typo.py": 1, "crashes.py": 5, "dies.py": 5}
    assert 'hangs.py", line 5' in next(one for one in report["faults"] if one["kind"] == "hung")["traceback"]
    hung = {int(path.stem) for path in tmp_path.glob("*.pid")}
    wait_for(lambda: not any(alive(process) for process in psutil.process_iter() if process.pid in hung))

    logs = [load_log(path) for path in (tmp_path / "out/logs").glob("game-*")]
    assert report["games"] == len(logs) == 80 and all(replay(log).ending for log in logs)
    deals = [(name, log.seed) for log in logs for name in log.names if name != "random"]
    assert len(deals) == len(set(deals)) == sum(one["games"] for one in standings)
    with (tmp_path / "out/standings.csv").open(encoding="utf-8-sig") as file:
        assert "'=1+1<b>.py" in [row["name"] for row in csv.DictReader(file)]
    page = (tmp_path / "out/report.html").read_text()
    assert "=1+1&lt;b&gt;.py" in page and page.count("<circle") == 3 and "http" not in page


def test_four_copies_of_one_bot_have_overlapping_intervals(tmp_path):
    standings = tournament(tmp_path, GOOFSPIEL, *["random"] * 4, "--games", 200, "--seed", 1)["standings"]
    assert sorted(one["name"] for one in standings) == ["random", "random #2", "random #3", "random #4"]
    assert max(one["interval"][0] for one in standings) < min(one["interval"][1] for one in standings)
    assert len({one["rating"] for one in standings}) > 1


def test_an_entrants_process_holds_no_seed_and_no_true_state(tmp_path):
    spy = """
        import gc, os, sys
        from duckhall.engine import Match, Rules

        def play(turn):
            if not turn.history[2:]:
                everything = gc.get_objects()
                assert not any(isinstance(thing, Match | Rules) for thing in everything)
                texts = [text for text in gc.get_referents(*everything) if type(text) is str]
                assert all(text.count("secret") < 9 or " " in text for text in [*texts, *os.environ.values()])
            return turn.actions[0]
    """
    write(tmp_path, {"spy.py": spy})
    flags = "--games", 1, "--seed", "secret" * 9
    assert not tournament(tmp_path, GOOFSPIEL, "spy.py", "random", *flags)["faults"]
    assert result(tmp_path, "arena", GOOFSPIEL, "spy.py", "random", *flags)["faults"]


def test_in_a_cooperative_game_each_entrant_plays_the_whole_party_on_the_same_deals(tmp_path):
    mine = """
        from duckhall.bots import greedy
        seats = set()
        def play(turn):
            seats.add(turn.you.seat)
            assert len(seats) == 1
            return greedy(turn)
    """
    write(tmp_path, {"mine.py": mine})
    flags = "--games", 6, "--seed", 1, "--out", "out", "--jobs", 1
    report = tournament(tmp_path, "duckgeon", "random", "mine.py", *flags)
    logs = [load_log(path) for path in sorted((tmp_path / "out/logs").iterdir())]
    assert [log.names for log in logs] == [("random",) * 3, ("mine.py",) * 3] * 3
    assert logs[0].seed == logs[1].seed != logs[2].seed
    best, worst = report["standings"]
    assert (best["name"], best["games"], worst["win_rate"]) == ("mine.py", 3, 0) and best["win_rate"] > 0


def test_a_stopped_run_resumes_to_the_result_of_one_that_was_not(tmp_path):
    pausing = """
        import os, random, time
        def play(turn):
            while turn.room == "game-30" and os.path.exists("pause"):
                time.sleep(0.01)
            return random.choice(turn.actions)
    """
    write(tmp_path, {"bot.py": pausing, "bad.py": "play = lambda turn: None", "pause": ""})
    command = "tournament", TIC_TAC_TOE, "bot.py", "bad.py", "random", "--games", 60
    saving, records = (*command, "--out", "out", "--jobs", 1), tmp_path / "out/games.jsonl"
    with running(tmp_path, *saving, "--move-seconds", 0) as process:
        wait_for(lambda: records.exists() and records.read_text().count("\n") == 30)
        assert "Another tournament" in duckhall(tmp_path, *saving, code=1).stderr
        assert "tic-tac-toe" in ctrl_c(process)[0] and process.returncode == 130
    (tmp_path / "pause").unlink()
    records.write_bytes(records.read_bytes()[:-9])
    resumed = result(tmp_path, *saving)
    whole = result(tmp_path, *command, "--seed", resumed["seed"], "--jobs", 2)
    assert resumed["standings"] == whole["standings"] and resumed["games"] == 60
    assert [json.loads(line)["number"] for line in records.read_text().splitlines()] == list(range(60))

    records.write_bytes(records.read_bytes() * 2)
    assert "out of order after 60 games" in duckhall(tmp_path, *saving, code=1).stderr
    write(tmp_path, {"bot.py": FIRST})
    assert "another version of bot.py" in duckhall(tmp_path, *saving, code=1).stderr


@pytest.mark.parametrize("command", ["tournament", "arena"])
def test_no_process_outlives_a_run_that_is_killed(tmp_path, command):
    write(tmp_path, {"hangs.py": HANGS + "play(None)"})
    program = f"run:{shlex.quote(sys.executable)} hangs.py"
    with running(tmp_path, command, TIC_TAC_TOE, program, "random", "--jobs", 1) as process:
        wait_for(lambda: list(tmp_path.glob("*.pid")))
        children = psutil.Process(process.pid).children(recursive=True)
    wait_for(lambda: not any(map(alive, children)))
    # The next game may have started the program again while the run was ending.
    assert not [
        one for one in psutil.process_iter(["cwd"]) if one.info["cwd"] == str(tmp_path) and alive(one)
    ]
