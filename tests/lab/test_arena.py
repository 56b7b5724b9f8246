import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from duckhall.cli import main
from duckhall.games import duckgeon
from duckhall.lab.arena import last_turn
from duckhall.lab.arena.tally import interval
from duckhall.lab.replay import load_log
from duckhall.protocol import Played
from tests.lab import arena_bots

BOTS = arena_bots.__file__


@pytest.fixture
def arena(tmp_path):
    def run(*arguments, games=4, jobs=1):
        command = [sys.executable, "-m", "duckhall.cli", "arena", *arguments, "--json", "--seed", "7"]
        command += ["--games", str(games), "--jobs", str(jobs)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def logs(folder):
    return [load_log(path.read_bytes()) for path in sorted(folder.iterdir())]


def replay(path):
    return CliRunner().invoke(main, ["replay", str(path)])


def test_greedy_beats_three_random_bots(arena):
    result = arena("sitting-ducks", "greedy", "random", "random", "random", games=400)
    assert [bot["name"] for bot in result["bots"]] == ["greedy", "random", "random", "random"]
    assert result["games"] == 400 and result["moves"] > 400 * 50 and result["seconds"] > 0
    low, high = result["bots"][0]["interval"]
    assert 0.7 < low < result["bots"][0]["win_rate"] < high


def test_a_seed_gives_one_result_at_any_number_of_jobs(arena):
    bots = f"{BOTS}:whimsical", "greedy", "random"
    one, three = (arena("sitting-ducks", *bots, games=31, jobs=jobs) | {"seconds": 0} for jobs in (1, 3))
    assert one == three


def test_each_deal_is_played_from_every_seat_and_its_log_replays(arena, tmp_path):
    result = arena("Sitting Ducks", "greedy", "random", "--rulebook", "--logs", "logs")
    saved = logs(tmp_path / "logs")
    assert [log.names for log in saved] == [("greedy", "random"), ("random", "greedy")] * 2
    assert saved[0].seed == saved[1].seed != saved[2].seed == saved[3].seed
    assert all(log.whole and log.options.rulebook for log in saved)
    assert sum(len(log.steps) - 1 for log in saved) == result["moves"]
    assert replay(tmp_path / "logs/game-00003.jsonl").exit_code == 0


def test_a_party_plays_a_quest_from_a_folder_and_shares_the_result(arena, tmp_path):
    shipped = min(Path(duckgeon.__file__).parent.rglob("*.toml"))
    (tmp_path / "mine.toml").write_bytes(shipped.read_bytes())
    result = arena("duckgeon", "greedy", "random", "--quests", ".", "--quest", "mine", "--logs", "logs")
    assert result["bots"][0]["wins"] == result["bots"][1]["wins"]
    assert [log.options.quest for log in logs(tmp_path / "logs")] == ["mine"] * 4


def test_printing_awaiting_and_mutating_change_nothing(arena, tmp_path):
    played = []
    for name in ("first", "noisy", "vandal"):
        assert not arena("sitting-ducks", f"{BOTS}:{name}", "random", "--logs", name)["faults"]
        played.append([log.steps for log in logs(tmp_path / name)])
    assert played[0] == played[1] == played[2]


@pytest.mark.parametrize(
    ("name", "kind", "message", "traced"),
    [
        ("raises", "raised", "ZeroDivisionError", True),
        ("quits", "raised", "SystemExit: 3", True),
        ("hangs", "hung", "no answer in 2 s", True),
        ("dies", "exited", "code 3", False),
        ("illegal", "illegal", "Shoot(space=9)", False),
        ("forgets", "illegal", "None, which is not an action", False),
    ],
)
def test_a_fault_is_reported_with_a_log_and_the_run_goes_on(arena, tmp_path, name, kind, message, traced):
    result = arena("sitting-ducks", "greedy", f"{BOTS}:{name}", "--move-seconds", "2", games=2)
    assert result["games"] == 2
    assert [bot["faults"] for bot in result["bots"]] == [0, 2]
    assert result["bots"][0]["wins"] > result["bots"][1]["wins"] == 0
    [fault] = result["faults"]
    assert (fault["kind"], fault["count"], fault["game"]) == (kind, 2, 0)
    assert message in fault["message"]
    assert (f"in {name}" in fault["traceback"]) == traced
    turn = last_turn(tmp_path / fault["log"])
    assert turn.you.seat == 1
    assert sum(isinstance(event, Played) for event in turn.history) in (6, 7)
    assert turn.events[0] == Played(1, turn.events[0].action)
    assert replay(tmp_path / fault["log"]).exit_code == (name == "illegal")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess random random", "There is no game 'chess'"),
        ("sitting-ducks random", "takes 2 to 6 seats, not 1"),
        ("sitting-ducks random nobody.py:play --jobs 1", "There is no file nobody.py"),
        ("duckgeon random --rulebook", "has no option 'rulebook'"),
        ("duckgeon random --quest nowhere", "nowhere"),
    ],
)
def test_a_bad_contest_is_refused_in_one_line(arguments, cause):
    result = CliRunner().invoke(main, ["arena", *arguments.split()])
    assert result.exit_code == 1
    assert cause in result.output and result.output.count("\n") == 1


def test_the_table_gives_each_bots_rate():
    result = CliRunner().invoke(main, "arena duckgeon random --games 2 --jobs 1 --seed 7")
    assert result.output.splitlines()[1].split() == ["random", "0.0%", "0.0%", "to", "65.8%", "0", "0"]


def test_independent_games_get_wilsons_interval():
    assert interval([(1, 1)] * 50 + [(0, 1)] * 50) == (0.4038, 0.5962)


def test_games_that_follow_their_deal_count_as_one():
    assert interval([(4, 4)] * 50 + [(0, 4)] * 50) == (0.4038, 0.5962)
