import asyncio

import pytest

from duckhall.client import connect
from tests.browsers.page import ENTER
from tests.rigs.waiting import wait_for
from tests.web.sitting_ducks import offering, seed_where

SAVE = "localStorage.setItem(`duckhall.1:/:${arguments[0]}`, arguments[1])"
DECISIONS = {
    "sitting-ducks": (".confirm", ".space.lit", ".card.playable"),
    "duckgeon": (".confirm", ".pick.ready", ".beastie.lit", ".reach.contact", ".reach", ".tile.ready"),
}
"""What to click, most wanted first."""
FIRST_ON_OFFER = "return ['.podium', ...arguments[0]].find((one) => document.querySelector(one))"
TABLES = {
    "sitting-ducks": {"seats": 2, "bots": ["greedy"], "seed": "1"},
    "duckgeon": {"seats": 2, "bots": ["greedy"], "seed": "1", "options": {"quest": "short"}},
}


def sit_down(page, site, server, game, pace, **table):
    """Open a game with a fixed seed, which the hall does not offer."""

    async def create():
        async with connect(server.url, name="Ada") as client:
            room = await client.create(game, turn_seconds=0, **table)
            return client.token, room.code

    token, code = asyncio.run(create())
    page.open(f"{site}/icon.svg")
    for key, value in {"token": token, "name": "Ada", "pace": pace}.items():
        page.run(SAVE, key, value)
    page.open(f"{site}/?room={code}")
    expect_turn(page)


def expect_turn(page):
    page.expect(".status h2", "Your turn")


def click_next(page, game):
    """Take one step of a decision. False once the game is over."""
    selector = wait_for(lambda: page.run(FIRST_ON_OFFER, DECISIONS[game]))
    if selector != ".podium":
        page.click(selector, index=-1)
    return selector != ".podium"


def make_a_move(page, game):
    told = page.texts(".log li")
    while page.texts(".status h2") == ["Your turn"] and page.texts(".log li") == told:
        click_next(page, game)


@pytest.mark.parametrize("game", TABLES)
def test_a_whole_game_and_its_replay(page, site, server, game):
    sit_down(page, site, server, game, "Fast", **TABLES[game])
    for _ in range(2):
        make_a_move(page, game)
        expect_turn(page)
    page.run(SAVE, "pace", "Instant")
    while click_next(page, game):
        pass
    story = page.texts(".log li")
    assert len(page.texts(".podium li")) == 2 and len(story) > 6
    page.press("Watch the replay")
    page.press("Forward")
    page.expect(".clock", "1 / ")


def test_a_duck_is_dragged_along_the_line(page, site, server):
    seed = seed_where(offering("disorderly_conduct"))
    sit_down(page, site, server, "sitting-ducks", "Instant", bots=["greedy"] * 3, seed=seed)

    def ducks():
        return [label.partition(": ")[2] for label in page.texts(".space")]

    before = ducks()
    after = [*before[1:4], before[0], *before[4:]]
    assert before != after
    hand = page.texts(".card")
    page.click(".card", next(card for card in hand if card.startswith("Disorderly Conduct")))
    page.drag(".space", 0, 3)
    wait_for(lambda: ducks() == after)
    page.press("Play this order")
    page.expect(".log", "Ada plays Disorderly Conduct")


def test_a_move_made_while_the_server_is_down_counts_once(page, site, server):
    sit_down(page, site, server, "sitting-ducks", "Instant", **TABLES["sitting-ducks"])
    server.kill()
    page.expect(".banner", "You are offline")
    make_a_move(page, "sitting-ducks")
    server.start()
    page.expect(".log", "Ada ")
    expect_turn(page)
    assert page.texts(".banner") == []
    assert sum(move.startswith("Ada ") for move in page.texts(".log li")) == 1


@pytest.mark.parametrize("title", ["Sitting Ducks", "Duckgeon"])
def test_back_and_forward_within_the_site_and_from_another_page(page, site, title):
    page.open(site)
    page.press("Play with bots", within=f'[aria-label="{title}"]')
    expect_turn(page)
    board = page.texts(".board button")
    assert board

    def expect_the_board():
        expect_turn(page)
        wait_for(lambda: page.texts(".board button") == board)

    page.go("Back")
    page.expect(".rooms.yours", title)
    page.go("Forward")
    expect_the_board()
    page.open(f"{site}/icon.svg")
    page.go("Back")
    expect_the_board()
    page.type("Message", "back" + ENTER)
    wait_for(lambda: page.texts(".chat li:not(.pending) bdi:last-child") == ["back"])
