import pickle
from functools import cache

import pytest
from click.testing import CliRunner

from duckhall.cli import main
from duckhall.engine.divergence import Diverged
from duckhall.engine.log import BadLog
from duckhall.lab.replay import load_log, replay
from tests.logs.edits import EDITS, edited, parsed, stack_the_deck, written
from tests.logs.golden import play
from tests.rigs.games import GAMES

each_game = pytest.mark.parametrize("game", GAMES)


@cache
def opening(game):
    return play(game, 3, "opening", limit=12)


@cache
def whole():
    return play("sitting-ducks", 3, "whole")


def run(log, *flags):
    result = CliRunner().invoke(main, ["replay", "-", *flags], input=log, catch_exceptions=False)
    return result.exit_code, result.output


@each_game
@pytest.mark.parametrize("case", EDITS)
def test_an_edit_is_caught_at_its_step(game, case):
    edit, step, cause = EDITS[case]
    code, output = run(edited(opening(game), edit))
    headline, logged, found = output.splitlines()
    assert code == 1
    assert headline.startswith("The seed" if step is None else f"Step {step} ")
    assert (logged[:10], found[:10]) == ("  log:    ", "  rules:  ")
    assert cause in output


@each_game
def test_a_changed_secret_is_caught(game):
    with pytest.raises(Diverged, match=r"Step 0 .*\.(order|cards)\[") as caught:
        replay(load_log(edited(opening(game), stack_the_deck)))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_both_sides_of_a_difference_are_shown():
    seat = parsed(whole())[4]["events"][-1]["seat"]
    assert run(edited(whole(), lambda _, steps: steps[3]["events"][-1].update(seat=True)))[1].splitlines()[
        1:
    ] == [
        '  log:    {"type": "turn_began", "seat": true}',
        f'  rules:  {{"type":"turn_began","seat":{seat}}}',
    ]


def test_a_step_after_the_end_is_caught():
    code, output = run(edited(whole(), lambda _, steps: steps.append(steps[-1] | {"step": len(steps)})))
    assert code == 1
    assert "the game has already ended" in output


def test_a_whole_game_cannot_lose_its_last_step():
    code, output = run(edited(whole(), lambda _, steps: steps.pop()))
    assert code == 1
    assert output.startswith(f"Step {len(parsed(whole())) - 2} is missing")


def spell_out_defaults(header, steps):
    header.update(names=["Someone else"], saved="today")
    for step in steps:
        step["chat"] = "gg"
        for event in step["events"]:
            if event["type"] == "shot":
                event |= {"duck": None, "target": None} | event


SPELLINGS = {
    "BOM": lambda log: b"\xef\xbb\xbf" + log,
    "CRLF": lambda log: log.replace(b"\n", b"\r\n"),
    "CR": lambda log: log.replace(b"\n", b"\r"),
    "blank lines": lambda log: b"\n" + log.replace(b"\n", b" \n\t\n\n"),
    "no last newline": bytes.rstrip,
    "sorted keys": lambda log: written(parsed(log), sort_keys=True),
    "defaults, names and notes": lambda log: edited(log, spell_out_defaults),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_log_saved_another_way_replays_like_the_original(spelling):
    for log in (whole(), opening("duckgeon")):
        assert run(SPELLINGS[spelling](log)) == (0, run(log)[1])


def test_what_is_no_log_exits_2_with_its_line(tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_bytes(whole().replace(b'{"step":2,', b"{oops"))
    result = CliRunner().invoke(main, ["replay", str(path)], catch_exceptions=False)
    assert result.exit_code == 2
    assert result.stderr.startswith("Error: Line 4: The step cannot be read: JSON is malformed")
    for missing in (tmp_path / "nothing", tmp_path):
        assert CliRunner().invoke(main, ["replay", str(missing)], catch_exceptions=False).exit_code == 2


def test_a_quest_that_cannot_be_played_exits_2():
    code, output = run(edited(opening("duckgeon"), lambda header, _: header["content"].update(breeds={})))
    assert code == 2
    assert "cannot play this with the header's content" in output


def swellings(value):
    """Each copy of some JSON in which one number is absurd, or one list or table is far too long."""
    if type(value) is int:
        yield from (10**12, -(10**12))
    elif isinstance(value, list) and value:
        yield value * 200
        for place, item in enumerate(value):
            yield from ([*value[:place], swollen, *value[place + 1 :]] for swollen in swellings(item))
    elif isinstance(value, dict):
        yield from (value | {key: swollen} for key in value for swollen in swellings(value[key]))
        if all(isinstance(item, dict) for item in value.values()):
            yield {f"{key}{copy}": value[key] for key in value for copy in range(100)}


def test_no_number_or_list_in_a_quest_can_be_absurd():
    header = parsed(opening("duckgeon"))[0]
    quest = header["content"]
    quest["plans"] = [next(plan for plan in quest["plans"] if plan["traps"]), quest["plans"][-1]]
    load_log(written([header]))
    swollen = list(swellings(quest))
    assert len(swollen) > 300
    for content in swollen:
        with pytest.raises(BadLog, match="Line 1: The header's content cannot be read"):
            load_log(written([header | {"content": content}]))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (
            lambda quest: quest["funkards"]["preen"].update(copies=10**12),
            "<= 30 - at `$.funkards[...].copies`",
        ),
        (lambda quest: quest["funkards"].update({"x" * 999: quest["funkards"]["preen"]}), "length <= 40"),
        (lambda quest: quest["plans"][0]["spawns"][0].update(width=10**9), "$.plans[0].spawns[0].width"),
        (lambda quest: quest["plans"][0]["room"].update(map=["." * 10**6]), "width must be from 1 to 20"),
    ],
)
def test_a_quest_past_its_limits_exits_2_with_the_cause(edit, cause):
    code, output = run(edited(opening("duckgeon"), lambda header, _: edit(header["content"])))
    assert code == 2
    assert cause in output


def test_the_story_names_the_players_and_obeys_none_of_them():
    code, output = run(
        edited(whole(), lambda header, _: header.update(names=["\x1b[2JAda", "{0}"])), "--story"
    )
    lines = output.splitlines()
    assert code == 0
    assert lines[0].startswith("   0  The duck deck is shuffled")
    assert all(f"{name} plays " in output for name in ("\ufffd[2JAda", "{0}", "Seat 2"))
    assert lines[-2].endswith(" wins!")
    assert lines[-1] == f"The log matches the rules: {len(lines) - 1} steps of a whole game of Sitting Ducks."


def test_the_story_tells_namesakes_apart_by_their_seats():
    _, output = run(edited(whole(), lambda header, _: header.update(names=["Bot", "Ada", "Bot"])), "--story")
    assert all(f"  {name} plays " in output for name in ("Bot 1", "Ada", "Bot 3"))


def test_the_story_stops_where_the_log_diverges():
    code, output = run(edited(whole(), EDITS["missing step"][0]), "--story")
    assert code == 1
    assert [line.split()[0] for line in output.splitlines()] == ["0", "1", "2", "3", "Step", "log:", "rules:"]
