"""Games whose types and boards the terminal lacks, and their options."""

import re

import pytest
from click.testing import CliRunner

from duckhall.cli.play import play
from duckhall.lab.process import ServerProcess
from duckhall.protocol import Refused
from duckhall.terminal.entrance import Entrance
from duckhall.terminal.settings import read_options
from tests.rigs.games import GOOFSPIEL, HOP, ODD, TIC_TAC_TOE
from tests.rigs.odd_game import MARKUP
from tests.rigs.odd_game import game as oddments
from tests.terminal.driving import terminal


@pytest.fixture(scope="module")
def server():
    flags = [f"--game={file}" for file in (GOOFSPIEL, HOP, ODD, TIC_TAC_TOE)]
    with ServerProcess(*flags, "--no-rate-limits") as server:
        yield server


def friend_of(server, host):
    return terminal(server, Entrance(join=host.visit.room.code), name="Bo")


async def test_tic_tac_toe_is_played_on_the_grid_or_from_the_list(server):
    async with terminal(server, game="Tic Tac Toe", friends=1) as ada, friend_of(server, ada) as bo:
        moves = [["down", "right"], [], [], ["tab", "left"], ["down", "down", "left"]]
        for turn, keys in enumerate(moves):
            mover = (ada, bo)[turn % 2]
            await mover.shows("Pick a lit cell.")
            await mover.press(*keys, "enter")
            await mover.hides("Pick a lit cell.")
        await ada.shows("You win!")
        assert "1st Ada  2nd Bo" in ada.text
        assert [" ".join(line.split()) for line in ada.lines[3:6]] == ["0 O X ·", "1 · X ·", "2 · X O"]


async def test_goofspiel_is_told_in_the_games_words_and_may_be_drawn(server):
    setup = {"game": "goofspiel", "friends": 1, "options": {"Cards": "2"}}
    async with terminal(server, **setup) as ada, friend_of(server, ada) as bo:
        for card in "21":
            await ada.shows(f"Bid {card}")
            await ada.press(card, "enter")
            await ada.shows("Waiting for Bo")
            await bo.shows("Ada has chosen in secret.")
            assert "Your turn" in bo.lines[0]
            await bo.click(f"Bid {card}")
            await ada.shows(f"Ada bid {card}, Bo bid {card}. No one takes the prize.")
        await ada.shows("A draw")
        assert "1st Ada (0)  1st Bo (0)" in ada.text
        assert "Prize: none │ Prizes left: none" in ada.text


async def test_players_values_line_up_and_no_place_is_split_between_lines(server):
    async with terminal(server, game="goofspiel", seats=5, options={"cards": "2"}) as ada:
        for card in "12":
            await ada.click(f"Bid {card}")
            await ada.shows(f"Ada bids {card}.")
        await ada.shows("r rematch")
        players = [line for line in ada.lines if "Scores:" in line]
        assert len(players) == 5
        assert len({(line.index("│ Scores:"), line.index("│ Last bids:")) for line in players}) == 1
        assert len(re.findall(r"\d(?:st|nd|rd|th) (?:Ada|Random Bot \d) \(\d\)", ada.text)) == 5


async def test_hundreds_of_actions_are_narrowed_while_another_seat_acts(server):
    async with terminal(server, game="table", friends=1) as ada, friend_of(server, ada) as bo:
        await ada.shows("[Rob Bo]")
        await ada.click("Bet…")
        await ada.click(MARKUP[:8] + "鴨 🦆…")
        await ada.press("1", "7")
        await bo.click("·4")
        await ada.shows("Bo chooses: Claim 4.")
        await ada.press("7", "enter")
        await ada.shows("1st Ada (177)")


async def test_sixteen_seats_and_a_long_view_scroll_above_the_controls(server):
    async with terminal(server, game="table", seats=16) as ada:
        await ada.shows("j and k scroll")
        await ada.shows("Pick a lit cell.")
        await ada.press(*"j" * 8)
        await ada.shows("16 Random Bot 16")
        await ada.press("enter")
        await ada.shows("r rematch")


async def test_cells_that_do_not_fit_the_grid_are_offered_as_buttons(server):
    async with terminal(server, game="table", seats=1, options={"fog": "on"}) as ada:
        await ada.shows("Claim…")
        assert "lit cell" not in ada.text


async def test_a_move_is_two_cells(server):
    async with terminal(server, game="hop") as ada:
        await ada.shows("Pick a lit cell.")
        await ada.press("enter")
        await ada.shows("Pick the next lit cell.")
        await ada.press(*["down"] * 9, "enter")
        await ada.shows("Hop: source (0, 0), target (7, 1)")


async def test_the_host_changes_options_in_the_lobby(server):
    async with terminal(server, game="table", friends=2) as ada:
        await ada.shows("Size: 3 · Rounds: 1")
        await ada.press("o")
        await ada.shows("How long it lasts.")
        await ada.press("3", "0", "tab", "space", "tab", "space", "tab", "tab", "1", "2", "enter")
        await ada.shows("Rounds must be a whole number from 1 up to 9, not '12'.")
        await ada.press("backspace", "backspace", "4", "enter")
        await ada.shows("30 seconds a decision · Fog · Size: 3 · Rounds: 4")
        table = ada.visit.room.table
        assert table.public
        assert table.options == {"fog": True, "size": 3, "rounds": 4, "odds": 0.5, "motto": "quack"}


def test_options_are_read_as_people_type_them():
    typed = {"FOG": "Yes", " size ": "4", "Rounds": " 2", "odds": "1e-1", "motto": "a=b"}
    expected = {"fog": True, "size": 4, "rounds": 2, "odds": 0.1, "motto": "a=b"}
    assert read_options(oddments.guide, typed) == expected


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("fog", "maybe", "Fog must be on or off"),
        ("rounds", "1.5", "a whole number from 1 up to 9"),
        ("odds", "inf", "Odds must be a number"),
        ("mist", "on", "Its options are fog, size, rounds, odds, motto."),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(name, value, cause):
    with pytest.raises(Refused, match=cause):
        read_options(oddments.guide, {name: value})


def test_an_option_needs_a_value():
    assert "'fog' is not NAME=VALUE" in CliRunner().invoke(play, ["--option", "fog"]).output
