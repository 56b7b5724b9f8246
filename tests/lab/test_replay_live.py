import socket

import pytest
from click.testing import CliRunner

from duckhall.cli import main
from duckhall.engine.divergence import Diverged
from duckhall.lab.replay import load_log
from duckhall.lab.replay_live import replay_live
from tests.logs.edits import EDITS, edited, parsed, stack_the_deck
from tests.logs.golden import golden, play
from tests.rigs.games import GAMES


def run(*words, input=None):
    return CliRunner().invoke(main, words, input=input, catch_exceptions=False)


@pytest.mark.parametrize("case", EDITS)
async def test_an_edit_is_caught_at_its_step(duckhall_server, case):
    edit, step, cause = EDITS[case]
    game = list(GAMES)[len(case) % len(GAMES)]
    with pytest.raises(Diverged, match=cause.replace("[", r"\[")) as caught:
        await replay_live(load_log(edited(play(game, 3, "opening", limit=12), edit)), duckhall_server.url)
    assert caught.value.step == step


async def test_a_changed_secret_is_caught_by_the_servers_own_log(duckhall_server):
    log = load_log(edited(golden("sitting-ducks")[0].read_bytes(), stack_the_deck))
    with pytest.raises(Diverged, match=r"(?s)Step 0 .*\.order\[.*\n  server: "):
        await replay_live(log, duckhall_server.url)


@pytest.mark.parametrize("game", GAMES)
def test_the_command_tells_the_same_story_live(duckhall_server, game):
    log = play(game, 3, "opening", limit=12)
    live = run("replay", "-", "--story", "--url", duckhall_server.http_url, input=log)
    assert live.exit_code == 0
    assert live.output == run("replay", "-", "--story", input=log).output.replace("the rules", "the server")
    assert (
        run("replay", "-", "--url", duckhall_server.url, input=edited(log, EDITS["truncated"][0])).exit_code
        == 1
    )


def test_a_quest_that_the_server_lacks_is_named(duckhall_server):
    log = edited(
        play("duckgeon", 1, "own", limit=5), lambda header, _: header["options"].update(quest="my-own")
    )
    assert run("replay", "-", input=log).exit_code == 0
    result = run("replay", "-", "--url", duckhall_server.url, input=log)
    assert result.exit_code == 2
    assert "cannot set up this log's game. There is no quest 'my-own'" in result.stderr


def test_no_server_is_no_divergence():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("replay", str(golden()[0]), "--url", f"127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 2
    assert "No Duckhall server answers" in result.stderr


def test_a_log_downloads_by_code_or_by_link(duckhall_server, duckhall_replay, tmp_path):
    original, saved = golden("sitting-ducks")[0], tmp_path / "saved.jsonl"
    code = duckhall_replay(original, duckhall_server.url)
    printed = run("log", f" {code.lower()} ", "--url", duckhall_server.url).stdout_bytes
    assert run("log", f"{duckhall_server.http_url}/?room={code}", "-o", str(saved)).exit_code == 0
    assert saved.read_bytes() == printed
    assert parsed(printed)[1:] == parsed(original.read_bytes())[1:]
    assert run("replay", str(saved)).exit_code == 0


def test_an_unfinished_game_does_not_download_or_spoil_a_file(duckhall_server, duckhall_replay, tmp_path):
    code = duckhall_replay(play("sitting-ducks", 3, "opening", limit=3), duckhall_server.url)
    saved = tmp_path / "saved.jsonl"
    saved.write_text("precious")
    result = run("log", code, "--url", duckhall_server.url, "-o", str(saved))
    assert result.exit_code == 1
    assert "once the game is over" in result.stderr
    assert saved.read_text() == "precious"
