import re

import pytest
from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.web.browsing import DESKTOP, PHONE, assert_usable, button, code_of, from_hall, seat_two_and_a_bot
from tests.web.sitting_ducks import against_bots, expect_turn, line
from tests.web.tap import creating

MARKUP = "<img src=x onerror=alert(1)>🦆{0}"
RIGHT_TO_LEFT = "\u202eبطة \x1b[31m" + "W" * 28


@pytest.mark.parametrize("game", ["Sitting Ducks", "Duckgeon"])
def test_the_way_to_a_first_game_is_small_and_from_this_host_alone(visit, duckhall_server, game):
    page = visit(duckhall_server.http_url)
    from_hall(page, game, "Play with bots")
    expect_turn(page)
    loads = page.evaluate(
        "performance.getEntries().filter((one) => one.transferSize).map((one) => one.toJSON())"
    )
    assert 50_000 < sum(load["transferSize"] for load in loads) < 150_000
    assert all(load["name"].startswith(duckhall_server.http_url) for load in loads)
    policy = page.request.get(duckhall_server.http_url).headers["content-security-policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy


def test_namesakes_are_told_apart_by_their_seats(visit, duckhall_server):
    page = against_bots(visit, duckhall_server.http_url, name="Ada")
    names = ["Ada", "Greedy Bot 2", "Greedy Bot 3", "Greedy Bot 4"]
    expect(page.locator(".board .nameplate bdi")).to_have_text(names)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_each_screen_fits_and_is_accessible_with_awkward_names(visit, duckhall_server, device):
    host = visit(duckhall_server.http_url, device=device)
    host.get_by_label("Your name").fill(MARKUP)
    button(host.get_by_role("region", name="Sitting Ducks"), "Rules").click()
    expect(host.get_by_role("dialog")).to_contain_text("Put a target on a space that has none.")
    assert_usable(host)
    host.keyboard.press("Escape")
    assert_usable(host)
    from_hall(host, "Sitting Ducks", "Make a room")

    guest = visit(host.url, device=device)
    guest.get_by_label("Your name").fill(RIGHT_TO_LEFT)
    assert_usable(guest)
    guest.keyboard.press("Enter")
    guest.get_by_label("Message").fill(MARKUP + "x" * 300)
    guest.keyboard.press("Enter")
    expect(host.locator(".chat li bdi").last).to_have_text(MARKUP + "x" * 300)
    expect(guest.locator(".seats bdi").first).to_have_text(MARKUP)
    assert_usable(host)

    button(host, "Start the game").click()
    expect(guest.locator(".players bdi").first).to_have_text(MARKUP)
    assert "\u202e" not in guest.locator("body").text_content()
    assert_usable(guest)
    expect(guest.locator("img")).to_have_count(0)

    guest.goto(f"{duckhall_server.http_url}/?room=22222222")
    expect(guest.get_by_role("alert")).to_contain_text("22222222")
    assert_usable(guest)


def test_the_host_arranges_a_public_room_that_others_find(visit, duckhall_server):
    ada = visit(duckhall_server.http_url, name="Ada the host")
    from_hall(ada, "Sitting Ducks", "Make a room")
    expect(button(ada, "Start the game")).to_be_disabled()
    ada.get_by_label("Public room").check()
    button(ada, "Random, easy bot in seat 2").click()
    button(ada, "Remove Random Bot").click()
    expect(ada.get_by_label("Seats")).to_have_value("6")
    ada.get_by_label("Seats").select_option("3")
    ada.get_by_label("Publisher's rulebook").check()

    bo = visit(duckhall_server.http_url, name="Bo")
    button(bo.locator("li", has_text="Ada the host"), "Sit down").click()
    expect(bo.locator(".seats li")).to_have_count(3)
    expect(bo.get_by_label("Publisher's rulebook")).to_be_checked()
    expect(bo.get_by_label("Seats")).to_be_disabled()
    button(bo, "Rules").click()
    expect(bo.get_by_role("dialog")).to_contain_text("Use up any target")
    button(bo, "Close").click()

    button(ada, "Remove Bo").click()
    button(ada, "Remove them").click()
    expect(bo.get_by_text("You are watching.")).to_be_visible()
    bo.reload()
    expect(bo.get_by_text("You are watching.")).to_be_visible()
    expect(ada.get_by_text("1 watching")).to_be_visible()


def test_a_code_is_taken_as_people_type_it(visit, duckhall_server):
    ada = visit(duckhall_server.http_url, name="Ada")
    from_hall(ada, "Sitting Ducks", "Make a room")
    code = code_of(ada)
    bo = visit(duckhall_server.http_url, name="Bo")
    links = (f"https://{'far.' * 20}example/?room={code}#", f"{ada.url}.", f"Come to {ada.url} at eight?")
    for typed in ("quack", f" {code[:4].lower()}-{code[4:]} ", f"{code}!", *links):
        bo.get_by_label("Room code or link").fill(typed)
        button(bo, "Join").click()
        if typed == "quack":
            expect(bo.locator(".toast")).to_contain_text("is not a room code")
            continue
        expect(button(ada, "Remove Bo")).to_be_visible()
        assert bo.url == ada.url
        button(bo, "Leave").click()
        expect(button(ada, "Remove Bo")).to_have_count(0)


def test_a_seat_can_be_left_watched_and_taken_back(visit, duckhall_server):
    ada, bo = seat_two_and_a_bot(visit, duckhall_server.http_url, "Sitting Ducks")
    room = ada.url
    bo.get_by_role("link", name="Duckhall").click()
    expect(ada.locator(".players")).to_contain_text("offline")
    bo.locator(".rooms.yours button").click()
    expect(ada.locator(".players")).not_to_contain_text("offline")

    other_tab = bo.context.new_page()
    other_tab.goto(room)
    button(other_tab, "Leave").click()
    button(other_tab, "Leave the game").click()
    expect(ada.locator(".players")).to_contain_text("stand-in")
    expect_turn(ada)
    cy = visit(room, name="Cy")
    expect(cy.get_by_text("Watching", exact=True)).to_be_visible()
    expect(cy.locator(".card")).to_have_count(0)
    assert line(cy) == [space.removesuffix(", yours") for space in line(ada)]

    button(bo, "Take my seat back").click()
    expect(ada.locator(".players")).not_to_contain_text("stand-in")


def test_a_player_is_told_of_timeouts(visit, duckhall_server):
    page = visit(duckhall_server.http_url, before=creating(turn_seconds=0.2))
    from_hall(page, "Sitting Ducks", "Play with bots")
    expect(page.locator(".log")).to_contain_text("Time ran out")
    expect(page.locator(".players > li").first).to_contain_text("you, stand-in")


def test_a_quick_match_fills_with_bots_and_links_name_the_public_address(visit):
    with ServerProcess("--quick-seconds", "2", "--public-url", "https://ducks.example/games") as server:
        page = visit(server.http_url)
        from_hall(page, "Sitting Ducks", "Quick match")
        expect(page.locator(".players > li")).to_have_count(4)
        page.get_by_role("link", name="Duckhall").click()
        from_hall(page, "Sitting Ducks", "Make a room")
        expect(page.get_by_label("Invite link")).to_have_value(
            f"https://ducks.example/games/?room={code_of(page)}"
        )
        expect(page.locator(".caution")).to_have_count(0)


def test_a_local_link_says_so_and_is_copied_without_the_clipboard_object(visit, duckhall_server):
    page = visit(
        duckhall_server.http_url,
        before=lambda page: page.add_init_script("delete Navigator.prototype.clipboard"),
    )
    from_hall(page, "Sitting Ducks", "Make a room")
    expect(page.locator(".caution")).to_contain_text(
        re.compile("only on this computer.*HOST=0.0.0.0.*--public-url")
    )
    button(page, "Copy link").click()
    page.get_by_label("Message").press("ControlOrMeta+v")
    expect(page.get_by_label("Message")).to_have_value(page.url)
