from playwright.sync_api import expect

from tests.web.browsing import button, from_hall, lobby_of_two
from tests.web.tap import Tap, creating


def say(page, *lines):
    for line in lines:
        page.get_by_label("Message").fill(line)
        page.keyboard.press("Enter")


def test_unsent_lines_show_as_pending_and_arrive_in_order(visit, duckhall_server):
    wire = Tap()
    ada, bo = lobby_of_two(visit, duckhall_server.http_url, before=wire)

    def refuse_once(sent):
        wire.up = lambda sent: [sent]
        wire.tell({"type": "error", "id": sent["id"], "code": "rate_limited", "message": "Slow down."})
        return []

    ada.clock.pause_at(ada.evaluate("Date.now()") / 1000 + 5)
    wire.up = refuse_once
    say(ada, "one", "two", "three")
    expect(ada.locator(".chat .pending")).to_have_text([f"Ada {n} sending…" for n in ("one", "two", "three")])
    ada.clock.resume()
    for page in (ada, bo):
        expect(page.locator(".chat li")).to_have_text(["Ada one", "Ada two", "Ada three"])


def test_lines_that_cannot_be_sent_return_to_the_field(visit, duckhall_server):
    wire = Tap(up=lambda sent: [] if sent["type"] == "chat" else [sent])
    page = visit(duckhall_server.http_url, before=wire)
    from_hall(page, "Sitting Ducks", "Make a room")
    say(page, "one", "two")
    (chat,) = wire.until(lambda: wire.requests("chat"))
    wire.tell({"type": "error", "id": chat["id"], "code": "not_in_room", "message": "No."})
    expect(page.get_by_label("Message")).to_have_value("one two")
    page.keyboard.press("Enter")
    expect(page.locator(".chat .pending")).to_have_count(1)
    page.go_back()
    page.go_forward()
    expect(page.get_by_label("Message")).to_have_value("one two")


def test_typing_goes_on_through_the_start_and_the_end_of_a_game(visit, duckhall_server):
    ada, bo = lobby_of_two(visit, duckhall_server.http_url, before=creating(turn_seconds=0.1))
    bo.get_by_label("Message").press_sequentially("good ")
    button(ada, "Start the game").click()
    expect(bo.locator(".board")).to_be_visible()
    bo.keyboard.type("game ")
    expect(ada.get_by_role("dialog")).to_be_visible()
    expect(button(bo, "Result")).to_be_visible()
    bo.keyboard.type("all\n")
    expect(ada.locator(".chat li")).to_have_text("Bo good game all")


def test_a_line_has_the_colour_of_its_authors_present_seat(visit, duckhall_server):
    ada = visit(duckhall_server.http_url, name="Ada")
    from_hall(ada, "Sitting Ducks", "Make a room")
    button(ada, "Random, easy bot in seat 2").click()
    expect(button(ada, "Remove Random Bot")).to_be_visible()
    say(visit(ada.url, name="Bo"), "Hi")
    expect(ada.locator(".chat .name")).to_contain_class("seat-2")
    button(ada, "Remove Random Bot").click()
    button(ada, "Start the game").click()
    expect(ada.locator(".chat .name")).to_contain_class("seat-1")
