"""The history and the ladder."""

import asyncio
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from duckhall.bots import random
from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from tests.rigs.games import TIC_TAC_TOE
from tests.web.browsing import PHONE, assert_usable, button, code_of, finish_a_game, from_hall
from tests.web.tap import Tap

TOKEN = "duckhall.1:/:token"
MARKUP = "<b>Bot</b>"


def test_a_finished_game_is_listed_for_each_player_with_its_result_and_replay(visit, duckhall_server):
    players = finish_a_game(visit, duckhall_server.http_url)
    code = code_of(players[0])
    for page in players:
        won = "You" in page.get_by_role("dialog").get_by_role("heading").inner_text()
        page.get_by_role("link", name="Back to the hall").click()
        history = page.get_by_role("region", name="Your finished games")
        expect(history.locator("li")).to_contain_text([f"{'Won' if won else 'Lost'}Sitting DucksAda, Bo"])
        expect(history.locator("dd")).to_have_text(f"Won {int(won)} of 1")
    assert_usable(page)
    history.get_by_role("link", name="Replay").click()
    expect(page.locator(".gallery")).to_be_visible()
    assert page.url.endswith(f"?replay={code}")


@pytest.mark.parametrize(
    ("game", "places", "result"),
    [
        ("sitting-ducks", [1, 1, 3], "Drawn"),
        ("sitting-ducks", [3, 1, 1], "3rd of 3"),
        ("sitting-ducks", [1], "Lost"),
        ("duckgeon", [1, 1, 1], "Lost"),
    ],
)
def test_a_game_that_no_one_won_is_drawn_only_for_rivals_in_first_place(
    visit, duckhall_server, game, places, result
):
    def with_that_game(heard):
        if wire.requests("history") and heard.get("id") == wire.requests("history")[-1]["id"]:
            player = next(one["player"] for one in wire.heard if one["type"] == "welcome")
            seats = [{"player": player, "name": "Ada"}] + [{"bot": "random", "name": "Bot"}] * len(places[1:])
            table, outcome = {"game": game, "seats": seats}, {"winners": [], "places": places}
            heard["games"] = [{"room": "22222222", "table": table, "outcome": outcome}]
        return [heard]

    wire = Tap(down=with_that_game)
    page = visit(duckhall_server.http_url, before=wire)
    expect(page.locator(".history .result")).to_have_text(result)


def test_older_games_come_a_page_at_a_time(visit, duckhall_server):
    async def play(client):
        room = await client.create("sitting-ducks", seats=2, bots=["greedy"])
        await room.play(random)
        return room.code

    async def play_many():
        async with connect(duckhall_server.url) as client:
            return client.token, await asyncio.gather(*(play(client) for _ in range(23)))

    with start_blocking_portal() as portal:
        token, codes = portal.call(play_many)
    page = visit(
        duckhall_server.http_url,
        before=lambda page: page.add_init_script(f"localStorage['{TOKEN}'] = '{token}'"),
    )
    expect(page.locator(".records")).to_contain_text("of 23")
    for shown in (5, 20):
        expect(page.locator(".history li")).to_have_count(shown)
        button(page, "Show older games").click()
    expect(page.locator(".history li")).to_have_count(23)
    replays = page.locator(".history li a").evaluate_all("(links) => links.map((link) => link.search)")
    assert sorted(replays) == sorted(f"?replay={code}" for code in codes)
    expect(button(page, "Show older games")).to_have_count(0)


def test_the_ladder_shows_a_bot_that_is_online_and_a_click_invites_it(visit):
    async def ladder_bot(url):
        async with connect(url, name=MARKUP) as client:
            await (await client.ladder("sitting-ducks")).play(random)
            async for invitation in client.invitations("sitting-ducks"):
                await client.join(invitation.room)

    with ServerProcess("--quick-seconds", "0.5") as server, start_blocking_portal() as portal:
        bot = portal.start_task_soon(ladder_bot, server.url)
        page = visit(server.http_url, name="Ada", device=PHONE)
        expect(page.get_by_role("link", name="Ladder")).to_have_count(1)  # Duckgeon is co-operative
        page.get_by_role("link", name="Ladder").click()
        expect(page.get_by_role("rowheader", name=MARKUP)).to_contain_text("bot, online")
        assert_usable(page)
        button(page, f"Play {MARKUP}").click()
        expect(page.locator(".seats bdi")).to_have_text(["Ada", MARKUP])

        page.get_by_role("link", name="Duckhall").click()
        from_hall(page, "Sitting Ducks", "Make a room")
        button(page, f"Invite {MARKUP}").click()
        expect(page.locator(".seats bdi")).to_have_text(["Ada", MARKUP])
        expect(page.get_by_role("region", name="Bots online")).to_have_count(0)

        page.goto(f"{server.http_url}/?ladder=duckgeon")
        expect(page.get_by_role("alert")).to_contain_text("Only a competitive game")
        bot.cancel()


def test_the_command_on_an_empty_ladder_puts_a_bot_on_that_ladder(visit, tmp_path):
    (tmp_path / "mybot.py").write_text("def play(turn):\n    return turn.actions[0]\n")
    with ServerProcess(f"--game={TIC_TAC_TOE}") as server:
        page = visit(f"{server.http_url}/?ladder=tic-tac-toe", device=PHONE)
        bots = page.get_by_role("region", name="Bots online")
        program, *arguments = shlex.split(bots.locator("code").inner_text())
        assert_usable(page)
        command = [Path(sys.executable).with_name(program), *arguments, "--token-file", "token"]
        with subprocess.Popen(command, cwd=tmp_path) as bot:
            try:
                expect(bots.get_by_role("button", name="Play")).to_be_visible()
            finally:
                bot.kill()


def test_the_ladder_offers_a_quick_match(visit, duckhall_server):
    page = visit(f"{duckhall_server.http_url}/?ladder=sitting-ducks", name="Ada")
    button(page, "Quick match").click()
    expect(page.get_by_text("Looking for players.")).to_be_visible()
    button(page, "Leave").click()
    expect(button(page, "Make a room").first).to_be_visible()
