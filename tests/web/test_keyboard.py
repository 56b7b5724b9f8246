"""The screens around a game, with no pointer. Each table has a keyboard test of its own."""

import pytest
from playwright.sync_api import expect

from tests.logs.golden import golden
from tests.web.browsing import DESKTOP, PHONE, button, tab_to
from tests.web.tap import creating

pytestmark = pytest.mark.parametrize(
    "width", [DESKTOP, {"viewport": PHONE["viewport"]}], ids=["wide", "narrow"]
)


def test_from_the_hall_through_a_lobby_and_a_game_and_back(visit, duckhall_server, width):
    ada = visit(duckhall_server.http_url, name="Ada", device=width)
    game = ada.get_by_role("region", name="Sitting Ducks")
    tab_to(button(game, "Rules"))
    expect(ada.get_by_role("dialog")).to_be_visible()
    tab_to(button(ada, "Close"))
    expect(button(game, "Rules")).to_be_focused()
    tab_to(button(game, "Make a room"))
    tab_to(ada.get_by_label("Publisher's rulebook"), "Space")
    tab_to(ada.get_by_label("Seats"), "ArrowUp")

    bo = visit(ada.url, device=width)
    tab_to(bo.get_by_label("Your name"), *"Bo", "Enter")
    expect(bo.locator(".seats li")).to_have_count(5)
    expect(bo.get_by_label("Publisher's rulebook")).to_be_checked()
    tab_to(bo.get_by_label("Message"), *"Hi", "Enter")
    expect(ada.locator(".chat li")).to_have_text("Bo Hi")
    tab_to(button(ada, "Random, easy bot in seat 3"))
    tab_to(button(ada, "Remove Random Bot"))
    expect(ada.locator(".seats .taken")).to_have_count(2)
    tab_to(button(ada, "Start the game"))

    expect(bo.locator(".gallery")).to_be_visible()
    tab_to(button(bo, "Leave"))
    tab_to(button(bo, "Leave the game"))
    expect(ada.locator(".players")).to_contain_text("stand-in")
    tab_to(bo.get_by_label("Room code or link"), *ada.url.rpartition("=")[2], "Enter")
    expect(bo.locator(".card")).to_have_count(3)


def test_from_a_result_to_its_replay(visit, duckhall_server, width):
    page = visit(duckhall_server.http_url, device=width, before=creating(turn_seconds=0.1))
    tab_to(button(page.get_by_role("region", name="Sitting Ducks"), "Play with bots"))
    tab_to(page.get_by_text("Was it fair?"))
    expect(page.get_by_role("dialog").locator("code").first).to_be_visible()
    tab_to(page.get_by_role("link", name="Watch the replay"))
    move = page.get_by_label("Move", exact=True)
    tab_to(button(page, "Forward"), "Enter", "Enter")
    tab_to(move, "ArrowRight")
    expect(move).to_have_value("3")
    tab_to(page.get_by_label("Seen by"), "ArrowDown", "ArrowDown")
    expect(page.locator(".card")).to_have_count(3)
    tab_to(button(page, "Play"))
    tab_to(button(page, "Pause"))
    expect(button(page, "Play")).to_be_focused()


def test_opening_a_log_file(visit, duckhall_server, width):
    page = visit(duckhall_server.http_url, device=width)
    with page.expect_file_chooser() as chooser:
        tab_to(page.get_by_label("Open a log file"))
    chooser.value.set_files(golden("sitting-ducks")[0])
    expect(page.locator(".gallery")).to_be_visible()
