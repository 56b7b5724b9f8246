from playwright.sync_api import expect

from tests.web.browsing import button, from_hall
from tests.web.sitting_ducks import against_bots, expect_turn, moves, take_turn

COUNT_NOTES = """
    window.notes = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""


def listening(page):
    page.add_init_script(COUNT_NOTES)


def notes_in_a_round(page):
    before, told = page.evaluate("notes"), len(moves(page))
    take_turn(page)
    expect(page.locator(".log li").nth(told + 3)).to_be_attached()
    expect_turn(page)
    return page.evaluate("notes") - before


def test_each_turn_chimes_once_unless_muted_and_the_mute_is_remembered(visit, duckhall_server):
    page = against_bots(visit, duckhall_server.http_url, before=listening)
    notes_in_a_round(page)  # the audio starts a moment after the first click
    assert notes_in_a_round(page) == 2
    button(page, "Mute the turn chime").click()
    page.reload()
    expect_turn(page)
    assert notes_in_a_round(page) == 0
    button(page, "Unmute the turn chime").click()
    notes_in_a_round(page)
    assert notes_in_a_round(page) == 2


def test_a_decision_that_follows_your_own_move_is_silent(visit, duckhall_server):
    page = visit(duckhall_server.http_url, name="Ada", before=listening)
    from_hall(page, "Duckgeon", "Play alone")
    expect_turn(page)
    before = page.evaluate("notes")
    page.locator(".pick.ready").first.click()
    if (confirm := page.locator(".confirm")).count():
        confirm.click()
    expect(page.locator(".log")).to_contain_text("Ada")
    expect_turn(page)
    assert page.evaluate("notes") == before
