"""Games that ship no board, on a phone, and one that ships its own."""

import re

import pytest
from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.rigs.games import GOOFSPIEL, HOP, NIM, ODD, TIC_TAC_TOE
from tests.rigs.odd_game import MARKUP
from tests.web.browsing import PHONE, assert_usable, button, from_hall, lobby_of_two, tab_to
from tests.web.tap import creating


@pytest.fixture(scope="module")
def url():
    flags = [f"--game={file}" for file in (GOOFSPIEL, HOP, NIM, ODD, TIC_TAC_TOE)]
    with ServerProcess(*flags, "--no-rate-limits") as server:
        yield server.http_url


def headline(page):
    return page.locator(".status h2")


def player(page, name):
    return page.get_by_role("list", name="Players").get_by_role("listitem").filter(has_text=name)


def choose(page, label, value):
    page.get_by_label(label).fill(value)
    page.get_by_label(label).press("Enter")


def test_tic_tac_toe_is_drawn_by_taps_and_keys(visit, url):
    ada, bo = lobby_of_two(visit, url, "Tic-tac-toe", device=PHONE)
    button(ada, "Start the game").click()
    expect(headline(bo)).to_have_text("Ada's turn")
    expect(player(bo, "Ada")).to_contain_text("X")
    tab_to(button(ada, "Row 0, column 0: empty"), "ArrowDown", "ArrowRight", "Enter")
    expect(bo.locator(".cell.changed")).to_have_accessible_name("Row 1, column 1: X")
    expect(button(bo, "Row 1, column 1: X")).to_be_disabled()
    assert_usable(ada)
    for turn, (row, column) in enumerate(["00", "01", "21", "10", "12", "02", "20", "22"]):
        button((bo, ada)[turn % 2], f"Row {row}, column {column}: empty").click()
        if turn == 0:
            expect(ada.locator(".recap li")).to_contain_text(["Ada chooses", "Bo chooses"])
    for page in (ada, bo):
        expect(page.get_by_role("dialog")).to_contain_text("A draw")


def test_the_way_to_a_first_game_is_small(visit, url):
    page = visit(url)
    from_hall(page, "Goofspiel", "Play with bots")
    expect(headline(page)).to_have_text("Your turn")
    sizes = page.evaluate("performance.getEntries().map((one) => one.transferSize ?? 0)")
    assert 50_000 < sum(sizes) < 150_000


def test_goofspiel_is_bid_at_once_and_replayed(visit, url):
    ada, bo = lobby_of_two(visit, url, "Goofspiel", device=PHONE)
    choose(ada, "Cards", "2")
    expect(bo.get_by_label("Cards")).to_have_value("2")
    expect(bo.get_by_text("From 2 to 13.")).to_be_visible()
    button(ada, "Start the game").click()
    for page in (ada, bo):
        expect(headline(page)).to_have_text("Your turn")
    assert_usable(ada)
    button(ada, "Bid 2").tap()
    expect(bo.get_by_role("log", name="Moves")).to_contain_text("Ada has chosen in secret.")
    expect(bo.locator(".awaited")).to_have_text(["BoyoudecidingScores0"])
    expect(headline(ada)).to_have_text("Bo's turn")
    button(bo, "Bid 1").click()
    expect(player(bo, "Ada")).to_contain_text("Last bids2")
    expect(ada.locator(".status")).to_contain_text("Ada takes the prize.")
    button(bo, "Bid 2").click()
    button(ada, "Bid 1").tap()
    expect(ada.get_by_role("dialog")).to_contain_text("Score 2")

    ada.goto(ada.url.replace("room=", "replay="))
    expect(headline(ada)).to_have_text("Waiting for 2 players")
    expect(player(ada, "Bo")).to_contain_text("Cards12")


def test_a_phone_shows_all_that_happened_since_your_move(visit, url):
    page = visit(url, name="Ada", device=PHONE, before=creating(seats=5, bots=["random"] * 4))
    from_hall(page, "Goofspiel", "Play with bots")
    button(page, "Bid 5").tap()
    recap = page.get_by_role("group", name="Latest moves")
    expect(recap).to_have_text(re.compile(r"^Ada bids 5\. .* takes the prize\. The prize is \d+\. $"))
    button(page, "Bid 13").scroll_into_view_if_needed()
    expect(recap.locator("ol")).to_be_in_viewport(ratio=0.99)


def test_hundreds_of_actions_are_narrowed_while_another_seat_acts(visit, url):
    ada, bo = lobby_of_two(visit, url, "Oddments", device=PHONE)
    choose(ada, "Motto", MARKUP)
    expect(bo.get_by_label("Motto")).to_have_value(MARKUP)
    ada.get_by_label("Size").select_option("4")
    expect(bo.get_by_label("Size")).to_have_value("4")
    button(ada, "Start the game").click()
    expect(ada.locator(".cell")).to_have_count(16)
    expect(ada.locator(".offer")).to_have_text(["Bet…", "Rob Bo"])
    button(ada, "Bet…").tap()
    button(ada, f"{MARKUP}…").tap()
    ada.get_by_label("Find a choice").fill("177")
    button(bo, "Cell 5: none").click()
    expect(button(ada, "Cell 5: é")).to_be_visible()
    expect(ada.get_by_label("Find a choice")).to_be_focused()
    expect(headline(ada)).to_have_text("Your turn")
    assert_usable(ada)
    tab_to(button(ada, f"Bet: colour {MARKUP}, amount 177"))
    expect(ada.get_by_role("dialog")).to_contain_text("Score 177")


@pytest.mark.parametrize("seats", [1, 16])
def test_the_fewest_and_the_most_seats_fit_a_phone(visit, url, seats):
    page = visit(url, name="Ada", device=PHONE, before=creating(seats=seats, bots=["random"] * (seats - 1)))
    from_hall(page, "Oddments", "Play with bots")
    expect(page.locator(".seated > li")).to_have_count(seats)
    colours = page.locator(".seated .duck").evaluate_all(
        "(ducks) => ducks.map((duck) => getComputedStyle(duck).getPropertyValue('--seat'))"
    )
    assert len(set(filter(None, colours))) == seats
    expect(page.locator(".offer").first).to_be_in_viewport(ratio=1)
    assert_usable(page)
    button(page, "Cell 0: none").or_(button(page, "Cell 0: é")).tap()
    expect(page.locator(".podium > li")).to_have_count(seats)
    expect(page.get_by_role("log", name="Moves", include_hidden=True)).not_to_contain_text("{")


def test_options_set_in_a_hurry_all_hold_and_cells_that_do_not_fit_are_buttons(visit, url):
    page = visit(url, name="Ada")
    from_hall(page, "Oddments", "Make a room")
    page.get_by_label("Motto").evaluate(
        """(motto) => {
            motto.value = "hurry";
            motto.dispatchEvent(new Event("change"));
            motto.closest("section").querySelectorAll("[type=checkbox]")[1].click();
        }"""
    )
    button(page, "Start the game").click()
    expect(page.locator(".offer")).to_have_text(["Claim…", "Bet…"])
    expect(page.locator(".cell.open")).to_have_count(0)
    expect(page.locator(".board")).to_contain_text("Mottohurry")


def test_a_move_is_two_taps_and_the_first_can_be_taken_back(visit, url):
    page = visit(url, name="Ada", device=PHONE)
    from_hall(page, "Hop", "Play with bots")
    expect(page.locator(".cell.open")).to_have_count(2)
    button(page, "Row 0, column 0: Ada").tap()
    expect(page.locator(".cell.open")).to_have_count(61)
    button(page, "Back").tap()
    button(page, "Row 0, column 7: Ada").tap()
    button(page, "Row 7, column 2: none").tap()
    expect(page.get_by_role("dialog")).to_contain_text("You win!")
    expect(page.locator(".log")).to_contain_text("Hop: source (0, 7), target (7, 2)")


def test_a_game_may_ship_its_own_board(visit, url):
    page = visit(url, name="Ada", animated=True)
    from_hall(page, "Nim", "Play with bots")
    expect(page.get_by_role("img", name="13 eggs")).to_be_visible()
    expect(page.locator(".egg").first).to_have_css("width", "36px")
    button(page, "Take 3").click()
    expect(page.locator(".log")).to_contain_text("Random Bot chooses: Take")
    expect(page.get_by_role("img", name="13 eggs")).to_have_count(0)
