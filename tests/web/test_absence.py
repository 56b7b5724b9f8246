"""Whoever closes a tab, the others can go on."""

from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.web.browsing import assert_usable, button, finish_a_game, from_hall, lobby_of_two
from tests.web.sitting_ducks import against_bots, expect_turn
from tests.web.tap import Tap, creating

PAST_THE_ABSENCE_MS = 60_000


def test_a_guest_acts_as_host_and_a_frozen_seat_goes_to_a_bot(visit, duckhall_server):
    """One test, so that the two share their 30 s."""
    url = duckhall_server.http_url
    host, guest = lobby_of_two(visit, url)
    ada, bo = lobby_of_two(visit, url, "Duckgeon", before=creating(turn_seconds=0))
    button(ada, "Start the game").click()
    expect_turn(ada)
    for page in (host, ada):
        page.goto("about:blank")
    expect(guest.get_by_text("The host is offline.")).to_be_visible()
    expect(bo.locator(".note")).to_contain_text("Ada is offline")

    expect(button(guest, "Start the game")).to_be_visible(timeout=PAST_THE_ABSENCE_MS)
    expect(guest.locator(".seats small").nth(1)).to_have_text("you, acting host")
    host.go_back()
    expect(button(host, "Start the game")).to_be_visible()
    expect(button(guest, "Start the game")).to_have_count(0)

    expect(button(bo, "Let a bot play")).to_be_visible()
    assert_usable(bo)
    button(bo, "Let a bot play").click()
    expect_turn(bo)
    ada.go_back()
    expect(bo.locator(".board")).not_to_contain_text("stand-in")
    expect(ada.locator(".status h2")).to_have_text("Bo's turn")


def test_a_game_that_was_left_is_listed_and_can_be_taken_back(visit, duckhall_server):
    page = against_bots(visit, duckhall_server.http_url)
    button(page, "Leave").click()
    button(page, "Leave the game").click()
    expect(page.locator(".rooms.yours")).to_contain_text("a bot plays for you")
    page.locator(".rooms.yours button").click()
    expect_turn(page)


def test_a_quick_match_loses_whoever_goes_back_and_seats_again_whoever_dropped(visit):
    with ServerProcess("--quick-seconds", "120") as server:
        wire = Tap()
        ada, bo = visit(server.http_url, name="Ada"), visit(server.http_url, name="Bo", before=wire)
        for page in (ada, bo):
            from_hall(page, "Sitting Ducks", "Quick match")
        expect(bo.locator(".seats bdi")).to_have_text(["Ada", "Bo"])
        ada.go_back()
        expect(bo.locator(".seats bdi")).to_have_text(["Bo"])

        def too_late(sent):
            if sent["type"] != "join":
                return [sent]
            wire.up = lambda sent: [sent]
            wire.tell({"type": "error", "id": sent["id"], "code": "room_full", "message": "It has started."})
            return []

        wire.up = too_late
        wire.sockets[-1].close(code=1012)
        wire.until(lambda: len(wire.requests("quick")) == 2)
        expect(bo.get_by_text("Looking for players.")).to_be_visible()
        expect(bo.locator(".seats bdi")).to_have_text(["Bo"])


def test_a_rematch_keeps_its_seats_and_the_conversation(visit, duckhall_server):
    ada, bo = finish_a_game(visit, duckhall_server.http_url)
    cy = visit(ada.url, name="Cy")
    button(ada, "Rematch").click()
    cy.get_by_role("link", name="Watch the rematch").click()
    expect(cy.locator(".seats li").nth(1)).to_contain_text("Boseat kept for them")
    expect(button(cy, "Sit down")).to_have_count(0)

    button(bo, "Close").click()
    for page, text in ((bo, "One moment"), (ada, "No hurry")):
        page.get_by_label("Message").fill(text)
        button(page, "Send").click()
        for reader in (ada, bo):
            expect(reader.locator(".chat li:not(.pending)").last).to_contain_text(text)

    button(ada, "Free the seat of Bo").click()
    button(cy, "Sit down").click()
    expect(button(ada, "Remove Cy")).to_be_visible()
    button(ada, "Start the game").click()
    expect(cy.locator(".card").first).to_be_visible()
    button(bo, "Rematch?").click()
    button(bo, "Join the rematch").click()
    expect(bo.get_by_role("dialog")).to_contain_text("You have no seat in the rematch")
    bo.get_by_role("link", name="Watch the rematch").click()
    expect(bo.locator(".board .nameplate bdi")).to_have_text(["Ada", "Cy"])


def test_leaving_a_finished_game_frees_the_seat_kept_in_its_rematch(visit, duckhall_server):
    ada, bo = finish_a_game(visit, duckhall_server.http_url)
    button(ada, "Rematch").click()
    expect(button(bo, "Join the rematch")).to_be_visible()
    button(bo, "Close").click()
    button(bo, "Leave").click()
    expect(ada.locator(".seats li").nth(1)).to_contain_text("Add a bot")
