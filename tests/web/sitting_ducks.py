"""Playing Sitting Ducks as a person would: by what is lit on the page."""

from itertools import count

from playwright.sync_api import expect

from duckhall.engine import Match
from tests.rigs.games import GAMES
from tests.web.browsing import from_hall


def seed_where(test):
    """A seed with which seat 0 of four starts, and whose deal passes the test."""

    def suits(seed):
        match = Match.new(GAMES["sitting-ducks"], 4, {}, seed)
        match.deal()
        return match.rules.seat == 0 and test(match)

    return next(filter(suits, map(str, count())))


def offering(card):
    return lambda match: any(action.type == card for action in match.actions(match.seat))


def against_bots(visit, url, **how):
    page = visit(url, **how)
    from_hall(page, "Sitting Ducks", "Play with bots")
    expect_turn(page)
    return page


def expect_turn(page):
    expect(page.locator(".status h2")).to_have_text("Your turn")


def click(target):
    target.click(force=True)  # which saves waiting for two frames


def tap(target):
    target.tap(force=True)


def take_turn(page, press=click):
    """Play the first playable card, on the last lit spaces."""
    press(page.locator(".card.playable").first)
    while (steps := page.locator(".confirm, .space.lit")).count():
        press(steps.last)


def line(page):
    """Each space in words, as a screen reader tells it."""
    return page.locator(".space").evaluate_all("(spaces) => spaces.map((space) => space.ariaLabel)")


def moves(page):
    return page.locator(".log li").all_inner_texts()
