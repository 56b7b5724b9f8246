from importlib.resources import files

import pytest
from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.web.browsing import NODE_MODULES, PHONE, assert_usable, button, from_hall, lobby_of_two, scan
from tests.web.quests import ONE_ROOM
from tests.web.sitting_ducks import expect_turn
from tests.web.tap import creating

CHOSEN_SEED = "The creator chose the seed, and can know every card."


def test_a_chosen_seed_is_told_on_every_screen_to_players_and_spectators(visit, duckhall_server):
    url = duckhall_server.http_url
    ada = visit(url, name="Seeder", before=creating(seed="1", public=True))
    from_hall(ada, "Sitting Ducks", "Make a room")
    bo = visit(url, device=PHONE)
    expect(bo.locator("li", has_text="Seeder")).to_contain_text(CHOSEN_SEED)
    bo.goto(ada.url)
    expect(bo.get_by_text(CHOSEN_SEED)).to_be_in_viewport()
    bo.get_by_label("Your name").fill("Bo")
    button(bo, "Join").click()
    expect(bo.locator(".lobby").get_by_text(CHOSEN_SEED)).to_be_in_viewport()
    bo.get_by_label("Message").scroll_into_view_if_needed()
    button(ada, "Start the game").click()
    for page in (bo, visit(ada.url, name="Cy", device=PHONE)):
        expect(page.locator(".board")).to_be_visible()
        expect(page.get_by_text(CHOSEN_SEED)).to_be_in_viewport(ratio=1)


def test_the_qr_code_is_the_invite_link(visit, duckhall_server):
    page = visit(duckhall_server.http_url, device=PHONE)
    from_hall(page, "Sitting Ducks", "Make a room")
    button(page, "Show QR code").click()
    assert scan(page) == page.url
    assert_usable(page)


def test_the_served_qr_library_is_the_package_unchanged():
    served = files("duckhall.web") / "vendor/lean-qr.mjs"
    assert served.read_bytes() == (NODE_MODULES / "lean-qr/index.mjs").read_bytes()


def test_a_newcomer_is_told_who_invites_them_or_that_the_room_is_gone(visit, duckhall_server):
    ada = visit(duckhall_server.http_url, name="Ada")
    from_hall(ada, "Duckgeon", "Make a room")
    bo = visit(f"{duckhall_server.http_url}/?room=22222222")
    expect(bo.get_by_role("alert")).to_contain_text("22222222")
    expect(bo.get_by_label("Your name")).to_have_count(0)
    bo.goto(f"{ada.url}).")
    expect(bo.get_by_text("Duckgeon, with Ada")).to_be_visible()
    bo.get_by_label("Your name").fill("\u200b\u3164")
    button(bo, "Join").click()
    bo.get_by_label("Your name").fill("Bo")
    button(bo, "Join").click()
    expect(ada.locator(".seats bdi")).to_have_text(["Ada", "Bo"])


def test_a_bot_sits_under_its_buttons_name_and_the_focus_stays_on_its_seat(visit, duckhall_server):
    page = visit(duckhall_server.http_url)
    from_hall(page, "Sitting Ducks", "Make a room")
    add, seat = button(page, "Search, hard bot in seat 3"), page.locator(".seats li").nth(2)
    expect(add).to_have_text("Search hard")
    add.press("Enter")
    expect(seat).to_contain_text("Search Bothard")
    expect(seat).to_be_focused()


def test_a_toast_covers_no_button_above_the_board_and_goes_with_its_screen(visit, duckhall_server):
    page = visit(duckhall_server.http_url, device=PHONE)
    from_hall(page, "Sitting Ducks", "Make a room")
    button(page, "Copy link").click()
    expect(page.locator(".toast")).to_be_visible()
    bar = page.locator(".top").bounding_box()
    assert page.locator(".toast").bounding_box()["y"] > bar["y"] + bar["height"]
    page.get_by_role("link", name="Duckhall").click()
    expect(page.locator(".masthead")).to_be_visible()
    assert page.locator(".toast").count() == 0


@pytest.mark.parametrize(("clock", "timers"), [(None, 0), ("1 min", 1)])
def test_a_lone_person_has_no_clock_unless_they_ask(visit, duckhall_server, clock, timers):
    page = visit(duckhall_server.http_url)
    from_hall(page, "Duckgeon", "Make a room")
    if clock:
        page.get_by_label("Time to decide").select_option(clock)
        page.reload()
    button(page, "Start the game").click()
    expect_turn(page)
    expect(page.get_by_role("timer")).to_have_count(timers)


def test_two_people_have_a_clock_by_default(visit, duckhall_server):
    ada, bo = lobby_of_two(visit, duckhall_server.http_url)
    expect(bo.get_by_label("Time to decide")).to_have_value("60")
    button(ada, "Start the game").click()
    expect(bo.get_by_role("timer")).to_be_visible()


def test_a_lobby_says_that_its_quest_is_gone(visit, tmp_path):
    (quest := tmp_path / "short.toml").write_text(ONE_ROOM)
    (tmp_path / "other.toml").write_text(ONE_ROOM.replace("Short", "Other"))
    with ServerProcess("--quests", str(tmp_path)) as server:
        page = visit(server.http_url)
        from_hall(page, "Duckgeon", "Make a room")
        page.get_by_label("Quest").select_option("Short")
        button(page, "Greedy, medium bot in seat 2").click()
        expect(button(page, "Remove Greedy Bot")).to_be_visible()
        server.stop()
        quest.unlink()
        server.start()
        expect(page.get_by_text('The quest "short" is gone')).to_be_visible()
        expect(button(page, "Start the game")).to_be_disabled()
        page.get_by_label("Quest").select_option(index=1)
        button(page, "Start the game").click()
        expect(page.locator(".board")).to_be_visible()


def test_a_full_room_waits_for_its_host(visit, duckhall_server):
    ada, bo = lobby_of_two(visit, duckhall_server.http_url)
    ada.get_by_label("Seats").select_option("2")
    expect(bo.locator(".seats li")).to_have_count(2)
    expect(bo.get_by_text("The game starts when the host says so.")).to_be_visible()
    button(ada, "Start the game").click()
    expect(bo.locator(".board")).to_be_visible()


def test_a_removal_is_confirmed_told_silencing_and_reversible(visit, duckhall_server):
    ada, bo = lobby_of_two(visit, duckhall_server.http_url)
    button(ada, "Remove Bo").click()
    button(ada, "Close").click()
    button(ada, "Search, hard bot in seat 3").dblclick(delay=150)
    expect(bo.locator(".seats .taken")).to_have_count(3)
    button(ada, "Remove Bo").click()
    button(ada, "Remove them").click()
    expect(bo.get_by_text("The host removed you, so")).to_be_visible()
    bo.get_by_label("Message").fill("Hey")
    button(bo, "Send").click()
    expect(bo.locator(".toast")).to_contain_text("removed")
    assert_usable(ada)
    button(ada, "Let back in: Bo").click()
    button(bo, "Sit down").click()
    expect(ada.locator(".seats bdi")).to_have_text(["Ada", "Bo", "Search Bot"])
    expect(ada.locator(".chat li")).to_have_count(0)


def test_a_new_name_holds_in_the_seat_and_in_every_tab(visit, duckhall_server):
    ada, bo = lobby_of_two(visit, duckhall_server.http_url)
    other_tab = bo.context.new_page()
    other_tab.goto(duckhall_server.http_url)
    expect(other_tab.get_by_label("Your name")).to_have_value("Bo")
    bo.get_by_label("Your name").fill("Bonnie")
    bo.keyboard.press("Enter")
    expect(ada.locator(".seats bdi")).to_have_text(["Ada", "Bonnie"])
    button(other_tab, "Return").click()
    expect(other_tab.locator(".seats bdi")).to_have_text(["Ada", "Bonnie"])
    other_tab.get_by_label("Your name").fill("\u200b")
    other_tab.keyboard.press("Enter")
    expect(other_tab.get_by_label("Your name")).to_have_value("Bonnie")


def test_someone_who_sits_down_too_late_is_told_why_they_watch(visit, duckhall_server):
    ada = visit(duckhall_server.http_url, name="Early Ada", before=creating(public=True))
    from_hall(ada, "Duckgeon", "Make a room")
    bo = visit(duckhall_server.http_url, name="Bo", before=lambda page: page.clock.install())
    sit = button(bo.locator("li", has_text="Early Ada"), "Sit down")
    expect(sit).to_be_visible()
    bo.clock.pause_at(bo.evaluate("Date.now()") / 1000 + 3)
    button(ada, "Start the game").click()
    expect_turn(ada)
    sit.click()
    bo.clock.resume()
    expect(bo.locator(".note")).to_contain_text("started")
    expect(bo.get_by_text("Watching", exact=True)).to_be_visible()
