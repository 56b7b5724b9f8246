"""`duckhall play` itself, in a pseudo-terminal."""

import os
import pty
import re
import select
import socket
import subprocess
import sys
import termios
from contextlib import contextmanager, suppress
from time import monotonic

import pytest
from click.testing import CliRunner

from duckhall.cli import main
from duckhall.client import Refused, connect
from duckhall.terminal.entrance import Entrance, Setup

ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.delenv("DUCKHALL_URL", raising=False)


@contextmanager
def playing(*arguments):
    """Yields `until(pattern, key)`, which reads until the pattern is drawn, pressing the key at each lull."""
    keyboard, line = pty.openpty()
    termios.tcsetwinsize(line, (24, 80))
    command = [sys.executable, "-m", "duckhall.cli", "play", "--speed", "1000", *arguments]
    process = subprocess.Popen(command, stdin=line, stdout=line, stderr=line, start_new_session=True)
    os.close(line)

    def until(pattern, key=""):
        drawn, deadline = b"", monotonic() + 120
        while not (found := re.search(pattern, ESCAPES.sub(b"", drawn).decode(errors="replace"))):
            assert monotonic() < deadline, drawn
            if select.select([keyboard], [], [], 0.04)[0]:
                drawn = drawn[-4000:] + os.read(keyboard, 2**16)
            else:
                os.write(keyboard, key.encode())
        return found

    try:
        yield until
        with suppress(OSError):  # the terminal closes with the process
            while os.read(keyboard, 2**16):
                pass
        assert process.wait() == 0
    finally:
        process.kill()
        process.wait()
        os.close(keyboard)


@pytest.mark.parametrize("setup", [("sitting-ducks", "--seats", "2"), ("duckgeon", "--seats", "1")])
def test_a_whole_game_a_rematch_and_a_return(duckhall_server, setup):
    with playing(*setup, "--seed", "terminal", "--url", duckhall_server.url) as until:
        first = until(r"  ([A-Z2-9]{8}) ")[1]
        until("You win!|You lose", "\r")
        second = until(rf"  (?!{first})([A-Z2-9]{{8}}) ", "r")[1]
        until(f"To return: duckhall play --join {second} --url", "q")
    listed = CliRunner().invoke(main, ["play", "--rooms", "--url", duckhall_server.url])
    assert f"Your unfinished rooms:\n  {second}  {setup[0]}" in listed.output
    stranger = CliRunner().invoke(main, ["play", "--rooms", "--url", duckhall_server.url, "--name", "../Bo"])
    assert "Your unfinished rooms:\n  none" in stranger.output


def test_no_server_is_one_line_that_says_how_to_start_one():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = CliRunner().invoke(main, ["play", "--url", f"127.0.0.1:{deaf.getsockname()[1]}"])
    assert result.exit_code == 1
    assert "duckhall serve" in result.output
    assert result.output.count("\n") == 1


def test_without_a_terminal_it_says_so(duckhall_server):
    result = CliRunner().invoke(main, ["play", "--url", duckhall_server.url])
    assert (result.exit_code, "This needs a terminal" in result.output) == (1, True)


def test_a_spoilt_token_file_is_named(duckhall_server, tmp_path):
    (tmp_path / "mine").write_text("junk")
    flags = ["--url", duckhall_server.url, "--token-file", str(tmp_path / "mine")]
    result = CliRunner().invoke(main, ["play", "--rooms", *flags])
    assert result.exit_code == 1
    assert result.output == f"Error: {tmp_path}/mine does not hold a token. Delete it to be a new player.\n"


def test_an_invite_link_names_its_server(duckhall_server):
    result = CliRunner().invoke(main, ["play", "--join", f"{duckhall_server.http_url}/?room=K7QF2MXD"])
    assert "This needs a terminal" in result.output


def test_flags_for_a_new_game_do_not_go_with_joining():
    result = CliRunner().invoke(main, ["play", "--join", "K7QF2MXD", "--turn-seconds", "0"])
    assert (result.exit_code, "--join cannot be used with --turn-seconds." in result.output) == (2, True)


@pytest.mark.parametrize(
    ("entrance", "game", "bots", "seconds"),
    [
        (Entrance(" Sitting Ducks", setup=Setup(seats=2)), "sitting-ducks", ["greedy"], 0),
        (Entrance(setup=Setup(bots="random, greedy")), "sitting-ducks", ["random", "greedy"], 0),
        (
            Entrance(setup=Setup(seats=4, friends=1, bots="random")),
            "sitting-ducks",
            ["random", "random", ""],
            60,
        ),
        (
            Entrance(setup=Setup(options={"quest": "long-waddle"}, turn_seconds=9)),
            "duckgeon",
            ["greedy", "greedy"],
            9,
        ),
    ],
)
async def test_flags_make_the_table(duckhall_server, entrance, game, bots, seconds):
    async with connect(duckhall_server.url) as client:
        table = (await entrance.enter(client)).room.table
    assert (table.game, [seat.bot for seat in table.seats[1:]], table.turn_seconds) == (game, bots, seconds)


@pytest.mark.parametrize(
    ("entrance", "cause"),
    [
        (Entrance("chess"), "There is no game 'chess'. The games are sitting-ducks, duckgeon."),
        (Entrance(setup=Setup(seats=10**12)), "takes 2 to 6 seats"),
        (Entrance(setup=Setup(seats=2, friends=2)), "need 3 seats, not 2"),
        (Entrance(setup=Setup(bots="clever")), "There is no bot 'clever'"),
        (Entrance(join="hello"), "is not a room code"),
    ],
)
async def test_a_bad_request_names_its_cause(duckhall_server, entrance, cause):
    async with connect(duckhall_server.url) as client:
        with pytest.raises(Refused, match=re.escape(cause)):
            await entrance.enter(client)
