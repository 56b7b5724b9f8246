import re

import pytest
from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.rigs.nginx import SITE, NginxProcess
from tests.web.browsing import button, from_hall
from tests.web.sitting_ducks import against_bots, expect_turn, moves, seed_where, take_turn
from tests.web.tap import Tap, creating

FIRST_TO_MOVE = seed_where(lambda match: True)


def table(visit, server):
    """A game against bots, in which no one has moved."""
    wire = creating(seed=FIRST_TO_MOVE)
    return against_bots(visit, server.http_url, before=wire), wire


def expect_a_round(page):
    expect(page.locator(".log li")).to_have_count(5)
    expect_turn(page)


def test_when_the_server_falls_silent_the_heartbeat_resumes_and_the_move_counts_once(visit, duckhall_server):
    page, wire = table(visit, duckhall_server)
    seen = wire.update
    wire.mute()
    take_turn(page)
    page.get_by_label("Message").fill("Anyone there?")
    button(page, "Send").click()
    wire.until(lambda: wire.update["seq"] == seen["seq"] + 4)
    page.clock.fast_forward(10_000)
    wire.until(lambda: wire.requests("ping"))
    page.clock.fast_forward(5000)
    expect_a_round(page)
    assert wire.requests("join")[-1].items() >= {"after": seen["seq"], "mark": seen["mark"]}.items()
    wire.until(lambda: len(wire.requests("act")) == len(wire.requests("chat")) == 2)
    page.reload()
    expect_a_round(page)
    expect(page.locator(".chat li")).to_have_count(1)


def test_a_tab_that_slept_shows_the_true_turn_and_clock_or_says_that_it_is_offline(visit, duckhall_server):
    wire = creating(seed=FIRST_TO_MOVE, turn_seconds=300)
    page = against_bots(visit, duckhall_server.http_url, before=wire)

    def sleep_and_wake():
        pings = len(wire.requests("ping"))
        page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 120)  # and no timer fires
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        assert len(wire.until(lambda: wire.requests("ping")[pings:])) == 1
        page.clock.fast_forward(5000)

    wire.mute()
    take_turn(page)
    sleep_and_wake()
    expect_a_round(page)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"5:00|4:\d\d"))

    wire.down = lambda message: []
    sleep_and_wake()
    expect(page.locator(".banner")).to_contain_text("You are offline")
    expect(page.get_by_role("timer")).to_have_count(0)


def test_new_fields_events_and_messages_are_skipped(visit, duckhall_server):
    def from_the_future(message):
        if message.get("events"):
            events, words = [{"type": "honked"}, *message["events"]], ["", *message["words"]]
            message |= {"events": events, "words": words, "view": message["view"] | {"weather": "rain"}}
        return [{"type": "fanfare", "room": message.get("room")}, message | {"mood": "good"}]

    wire = creating(seed=FIRST_TO_MOVE)
    wire.down = from_the_future
    page = against_bots(visit, duckhall_server.http_url, before=wire, animated=True)
    page.get_by_label("Speed of moves").select_option("Fast")
    take_turn(page)
    expect_a_round(page)


def test_a_new_protocol_is_explained_and_not_retried(visit, duckhall_server):
    wire = Tap(up=lambda hello: [hello | {"protocol": 0}])
    page = visit(duckhall_server.http_url, before=wire)
    expect(page.locator(".banner")).to_contain_text("This server speaks protocol 1")
    expect(button(page, "Reload")).to_be_visible()
    page.clock.run_for(60_000)
    assert len(wire.sockets) == 1


def test_a_reset_forgets_the_old_history_and_the_act_meant_for_it(visit, duckhall_server):
    page, wire = table(visit, duckhall_server)
    take_turn(page)
    expect_a_round(page)
    wire.up = lambda sent: (
        [] if sent["type"] == "act" else [sent | {"mark": "other"} if "mark" in sent else sent]
    )
    take_turn(page)
    wire.until(lambda: len(wire.requests("act")) == 2)
    wire.sockets[-1].close(code=1012)
    expect(page.locator(".log li")).to_have_count(1)
    expect_turn(page)
    expect(page.locator(".banner")).to_have_count(0)
    assert len(wire.requests("act")) == 2

    wire.tell(next(heard for heard in wire.heard if "view" in heard) | {"reset": True})
    expect(page.locator(".log li")).to_contain_text("a new line is dealt")
    wire.tell(
        {"type": "error", "code": "no_such_room", "room": wire.update["room"], "message": "It is gone."}
    )
    expect(page.get_by_role("alert")).to_have_text("It is gone.")


def test_a_busy_server_is_asked_again_and_a_refusal_gives_the_turn_back(visit, duckhall_server):
    page, wire = table(visit, duckhall_server)
    refusals = ["illegal_action", "unavailable", "rate_limited"]

    def refuse(sent):
        if sent["type"] != "act" or not refusals:
            return [sent]
        wire.tell(
            {"type": "error", "id": sent["id"], "code": refusals[0], "message": f"No: {refusals.pop(0)}."}
        )
        return []

    wire.up = refuse
    take_turn(page)
    expect(page.locator(".toast")).to_have_text("No: illegal_action.")
    assert len(moves(page)) == 1
    take_turn(page)
    expect(page.locator(".banner")).to_contain_text("Trying again")
    expect_a_round(page)
    expect(page.locator(".banner")).to_have_count(0)


def test_a_create_whose_answer_was_lost_makes_one_room(visit, duckhall_server):
    wire = Tap()
    page = visit(duckhall_server.http_url, before=wire)
    expect(button(page, "Make a room").first).to_be_visible()
    wire.mute()
    button(page, "Make a room").first.dblclick()
    made = wire.until(lambda: [heard["room"] for heard in wire.heard if heard.get("room")])[0]
    wire.sockets[-1].close(code=1012)
    page.wait_for_url(f"**/?room={made}")
    assert len(wire.requests("create")) == 2


def test_a_spoilt_token_is_replaced(visit, duckhall_server):
    page = visit(duckhall_server.http_url)
    page.wait_for_function("() => localStorage['duckhall.1:/:token']")
    page.evaluate("localStorage['duckhall.1:/:token'] = 'spoilt'")
    page.reload()
    from_hall(page, "Sitting Ducks", "Play with bots")
    expect_turn(page)


def test_a_lost_update_is_noticed_and_fetched_again(visit, duckhall_server):
    page, wire = table(visit, duckhall_server)
    lost = [wire.update["seq"] + 2]
    wire.down = lambda message: [] if message.get("seq") in lost and lost.pop() else [message]
    take_turn(page)
    expect_a_round(page)
    assert (lost, len(wire.sockets)) == ([], 1)


def test_a_button_pressed_offline_says_so_and_works_once_the_server_is_back(visit):
    with ServerProcess() as server:
        page = visit(server.http_url)
        make = button(page.get_by_role("region", name="Sitting Ducks"), "Make a room")
        expect(make).to_be_visible()
        server.stop()
        expect(page.locator(".banner")).to_contain_text("You are offline")
        make.click()
        expect(page.locator(".toast")).to_contain_text("once you are back")
        server.start()
        page.wait_for_url("**/?room=*")
        expect(page.locator(".toast")).to_have_count(0)


@pytest.mark.parametrize(
    ("header", "wrong", "cause"),
    [("Host", "elsewhere.example", "--public-url"), ("Upgrade", '""', "does not pass websockets")],
)
def test_a_proxy_that_spoils_the_handshake_is_named(visit, duckhall_server, header, wrong, cause):
    site = re.sub(rf"(proxy_set_header {header}) \S+;", rf"\1 {wrong};", SITE.read_text())
    with NginxProcess(duckhall_server.port, site=site) as nginx:
        page = visit(f"{nginx.url}/")
        expect(page.locator(".banner")).to_contain_text(cause)
