import json

import pytest
from playwright.sync_api import expect

from tests.logs.edits import edited
from tests.logs.golden import golden
from tests.rigs.games import GAMES
from tests.web.browsing import DESKTOP, PHONE, assert_usable, button
from tests.web.sitting_ducks import line, moves


def opened(visit, server, log, **how):
    page = visit(server.http_url, **how)
    page.get_by_label("Open a log file").set_input_files(
        {"name": "game.jsonl", "mimeType": "", "buffer": log}
    )
    return page


@pytest.mark.parametrize("game", GAMES)
def test_a_log_file_plays_to_its_end(visit, duckhall_server, game):
    lines = golden(game)[0].read_text().splitlines()
    last = len(lines) - 2
    page = opened(visit, duckhall_server, "\r\n\r\n".join(lines).encode("utf-8-sig"), device=PHONE)
    expect(page.locator(".status")).to_contain_text(f"0 / {last}")
    page.get_by_label("Move", exact=True).fill(str(last - 2))
    assert_usable(page)
    button(page, "Play").tap()
    expect(page.locator(".status h2")).to_contain_text(
        " win" if json.loads(lines[-1])["events"][-1]["winners"] else "defeated"
    )
    expect(button(page, "Play")).to_be_visible()


def test_steps_and_sides(visit, duckhall_server):
    page = opened(visit, duckhall_server, golden("sitting-ducks")[0].read_bytes(), device=DESKTOP)
    page.get_by_label("Move", exact=True).fill("10")
    at_ten = line(page), moves(page)
    button(page, "Forward").click()
    expect(page.locator(".log li")).to_have_count(12)
    button(page, "Back").click()
    assert (line(page), moves(page)) == at_ten
    second_hand = page.locator(".players > li").nth(1).locator(".held li").all_inner_texts()
    assert len(second_hand) == 3
    assert_usable(page)

    page.get_by_label("Seen by").select_option("seat=1")
    expect(page.locator(".card b")).to_have_text(second_hand)
    expect(page.locator(".held")).to_have_count(0)
    page.get_by_label("Seen by").select_option("A spectator")
    expect(page.locator(".card")).to_have_count(0)
    assert (line(page), moves(page)) == at_ten


def test_the_viewer_says_whether_a_log_checks_out(visit, duckhall_server):
    log = golden("sitting-ducks")[0].read_bytes()
    expect(opened(visit, duckhall_server, log).locator("h1")).to_contain_text("This log checks out")
    forged = edited(log, lambda _, steps: steps[-1]["events"][-1].update(winners=[0, 1]))
    page = opened(visit, duckhall_server, forged, device=PHONE)
    page.get_by_label("Move", exact=True).press("End")
    expect(page.locator("h1")).to_contain_text("This log does not check out")
    expect(page.locator(".status h2")).to_contain_text("Unproven")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert_usable(page)


def test_a_bots_moves_for_a_player_are_told_as_such(visit, duckhall_server):
    def mark(_, steps):
        steps[1]["by"], steps[2]["by"] = "timeout", "stand_in"

    page = opened(visit, duckhall_server, edited(golden("sitting-ducks")[0].read_bytes(), mark))
    page.get_by_label("Move", exact=True).fill("3")
    expect(page.locator(".log li").nth(1)).to_contain_text("Time ran out, so a bot moves.")
    expect(page.locator(".log li").nth(2)).to_contain_text("A bot stands in.")
    expect(page.locator(".log li").nth(3)).not_to_contain_text("bot")


def test_a_side_that_cannot_be_fetched_leaves_the_replay_as_it_was(visit, duckhall_server):
    page = opened(visit, duckhall_server, golden("sitting-ducks")[0].read_bytes())
    page.get_by_label("Move", exact=True).fill("10")
    at_ten = line(page), moves(page)
    page.route("**/replay?*", lambda route: route.abort("connectionrefused"))
    page.get_by_label("Seen by").select_option("seat=1")
    expect(page.locator(".toast")).to_have_text("The server cannot be reached.")
    expect(page.get_by_label("Seen by")).to_have_value("hands=all")
    assert (line(page), moves(page)) == at_ten


def test_a_file_that_is_no_log_is_explained(visit, duckhall_server):
    page = opened(visit, duckhall_server, b"Dear diary")
    expect(page.get_by_role("alert")).to_have_text(
        "Line 1: This is not a Duckhall log: it does not start with a log's header."
    )
    page.get_by_label("Open a log file").set_input_files(golden("sitting-ducks")[0])
    expect(page.locator(".gallery")).to_be_visible()
