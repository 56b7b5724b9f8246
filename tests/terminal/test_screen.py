import shutil
from asyncio import to_thread

import pytest

from duckhall.client import connect
from duckhall.lab.process import ServerProcess
from duckhall.protocol import Played
from duckhall.protocol.duckgeon.actions import PickClass
from duckhall.terminal.entrance import Entrance
from tests.terminal.driving import terminal


async def test_a_newcomer_is_in_a_game_against_bots_at_once(duckhall_server):
    async with terminal(duckhall_server) as ada:
        await ada.shows("Pick a card", "Pick one to discard")
        assert "Your turn  no clock" in ada.lines[0]
        assert [seat.bot for seat in ada.visit.room.table.seats] == ["", "greedy", "greedy", "greedy"]
        await ada.press("?")
        await ada.shows("You have five ducks.")
        await ada.press("escape")
        await ada.shows("? rules")


async def test_the_host_invites_removes_adds_a_bot_and_starts(duckhall_server):
    async with terminal(duckhall_server, friends=3, options={"rulebook": "on"}) as ada:
        room = ada.visit.room
        await ada.shows(room.link)
        assert f"duckhall play --join {room.code}" in ada.text
        assert "only on this machine" in ada.text
        assert "60 seconds a decision · Publisher's rulebook" in ada.text
        await ada.press("c")
        assert ada.app.clipboard == room.link
        async with terminal(duckhall_server, Entrance(join=room.code.lower()), name="Bo") as bo:
            await bo.shows("when the host starts it")
            await ada.shows("2  Bo")
            await ada.press("down", "x", "y")
            await ada.hides("2  Bo")
            await bo.shows("The host removed you")
        await ada.press("s")
        await ada.shows("takes 2 to 6 seats, not 1.")
        await ada.click("b add bot")
        await ada.shows("2  Greedy Bot")
        await ada.press("s")
        await ada.shows("Your turn  1:00", "Your turn  0:")
        assert len(room.table.seats) == 2


@pytest.mark.parametrize("game", ["sitting-ducks", "duckgeon"])
async def test_names_and_chat_are_plain_text(duckhall_server, game):
    odd = "[b]:duck:{0}"
    async with (
        terminal(duckhall_server, game=game, friends=1) as ada,
        connect(duckhall_server.url, name=odd) as other,
    ):
        room = await other.join(ada.visit.room.code)
        await ada.hides("free seat")
        await ada.shows(odd)
        await room.chat("[/red][@click=app.quit]🦆 שלום \x1b[2J\u202eend")
        await ada.shows(f"» {odd}: [/red][@click=app.quit]🦆 שלום ")
        assert "[2J" in ada.text
        assert not {"\x1b", "\u202e"} & set(ada.text)

        await ada.press("t", *"q[i]1", "enter")
        await ada.shows("» Ada: q[i]1")


async def test_it_shows_who_is_away_and_who_watches(duckhall_server):
    async with terminal(duckhall_server, friends=1) as ada:
        code = ada.visit.room.code
        async with connect(duckhall_server.url, name="Bo") as bo:
            await bo.join(code)
            await ada.shows("●●●●● Bo  ")
        await ada.shows("Bo away")
        async with terminal(duckhall_server, Entrance(watch=code), name="Cy", size=(160, 30)) as cy:
            await cy.shows("Waiting for ")
            await ada.shows("1 watching")
            assert "Pick" not in cy.text


async def test_a_seat_is_taken_back_from_a_stand_in(duckhall_server):
    async with (
        terminal(duckhall_server, game="duckgeon", friends=1, turn_seconds=0) as ada,
        connect(duckhall_server.url, name="Bo") as bo,
        connect(duckhall_server.url, token=ada.visit.client.token) as ada_elsewhere,
    ):
        await bo.join(ada.visit.room.code)
        await ada.shows("Pick your Class")
        await (await ada_elsewhere.join(ada.visit.room.code)).leave()
        await ada.shows("a bot is playing for you. Press r")
        await ada.hides("Pick your Class")
        await ada.press("r")
        await ada.hides("a bot is playing for you")
        assert ada.visit.room.table.seats[0].bot == ""


async def test_a_timeout_is_told(duckhall_server):
    async with terminal(duckhall_server, game="duckgeon", friends=1, turn_seconds=1, size=(80, 50)) as ada:
        async with connect(duckhall_server.url, name="Bo") as bo:
            await bo.join(ada.visit.room.code)
        await ada.shows("Ada is out of time, so a bot moves.")


async def test_quitting_keeps_the_game_and_giving_up_does_not(duckhall_server):
    async with terminal(duckhall_server, game="duckgeon", seats=1) as ada:
        await ada.click("Duckwiz")
        await ada.shows("Spend a die.")
        await ada.press("q", "e")
        await ada.shows("4 left")
        await ada.press("q", "q")
    assert ada.visit.seat_kept
    code, token = ada.visit.room.code, ada.visit.client.token

    async with terminal(duckhall_server, token=token, size=(80, 40)) as ada:
        await ada.shows("Spend a die.")
        assert code in ada.lines[0]
        assert "Back in your unfinished game" in ada.text
        assert "Ada is a Duckwiz." in ada.text
        await ada.press("q", "g")
        await ada.app.workers.wait_for_complete()
    assert not ada.visit.seat_kept

    async with terminal(duckhall_server, token=token) as ada:
        assert ada.visit.room.code != code


async def test_moves_are_held_for_a_person_until_space_skips_them(duckhall_server):
    async with terminal(duckhall_server, game="duckgeon", seats=6, speed=0.001) as ada:
        await ada.shows("Pick your Class")
        await ada.press("1")
        await ada.shows("Ada is a Ducknight.")
        await ada.shows("You are next")
        assert "Room 1" not in ada.text
        await ada.press("space")
        await ada.shows("Spend a die.")


async def test_it_says_when_it_is_offline_and_follows_a_server_restored_from_a_backup(tmp_path):
    with ServerProcess() as server:
        async with terminal(server, game="duckgeon", seats=1) as ada:
            await ada.shows("Pick your Class")
            await to_thread(server.stop)
            await ada.shows("Offline, and trying to reconnect.")
            assert "Your turn" not in ada.text
            await ada.press("1")
            shutil.copytree(server.data, tmp_path / "backup", ignore=shutil.ignore_patterns("*.sock"))
            await to_thread(server.start)
            await ada.hides("Offline")
            await ada.press("3")
            await ada.shows("Spend a die.")
            played = [event for event in ada.visit.room.history if isinstance(event, Played)]
            assert played == [Played(0, PickClass("duckwiz"))]

            await to_thread(server.stop)
            shutil.rmtree(server.data)
            shutil.copytree(tmp_path / "backup", server.data)
            await to_thread(server.start)
            await ada.shows("Pick your Class")
            await ada.hides("Offline")
            assert "The server has gone back" in ada.text
            await ada.press("6")
            await ada.shows("Ada you Boomer")
