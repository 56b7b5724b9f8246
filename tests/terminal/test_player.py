"""Names, devices and absent players, in the terminal and with `duckhall player`."""

import asyncio
import re

import pytest
import segno
from click.testing import CliRunner
from msgspec.structs import replace

from duckhall.bots import random
from duckhall.cli import main
from duckhall.client import Refused, connect
from duckhall.protocol import Presence
from duckhall.terminal.entrance import Entrance
from duckhall.terminal.qr import qr_code
from tests.rigs.waiting import until
from tests.terminal.driving import terminal

LINK_CODE = r"\w{4}-\w{4}-\w{4}"


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.delenv("DUCKHALL_URL", raising=False)


async def duckhall(*words, input=None):
    return await asyncio.to_thread(CliRunner().invoke, main, words, input=input)


def test_the_qr_code_is_dark_on_light_with_a_margin():
    url = "https://hall.test/#link=W4TN-8RHC-2ZKE"
    lines = qr_code(url).plain.splitlines()
    drawn = [[int(char not in light) for char in line] for line in lines for light in ("█▀", "█▄")]
    modules = [list(row) for row in segno.make_qr(url, error="L").matrix_iter(border=2)]
    assert drawn[: len(modules)] == modules


async def test_a_terminal_links_both_ways_renames_and_signs_the_others_out(duckhall_server):
    server = ("--url", duckhall_server.url)
    assert "You are now Ada L" in (await duckhall("player", "rename", "Ada", "L", *server)).output
    code = re.search(LINK_CODE, (await duckhall("player", "link", *server)).output)[0]
    async with connect(duckhall_server.url, link=code) as phone:
        room = await phone.create("sitting-ducks")
        assert f"{room.code}  sitting-ducks  Ada L" in (await duckhall("play", "--rooms", *server)).output
        assert (await duckhall("player", "sign-out-others", *server)).exit_code == 0
        with pytest.raises(Refused, match="signed out"):
            await room.started()
    async with connect(duckhall_server.url, name="Bea") as browser:
        pasted = f"Open {(await browser.link()).url}."
        declined = await duckhall("player", "link", pasted, input="n\n")
        assert declined.exit_code == 1 and "This terminal is Ada L" in declined.output
        assert "is now Bea" in (await duckhall("player", "link", pasted, input="y\n")).output
        await browser.sign_out_others()
        assert "signed out. Link it again" in (await duckhall("play", "--rooms", *server)).output
        typed = (await browser.link()).code.lower().split("-")
        assert "is now Bea" in (await duckhall("player", "link", *typed, *server)).output


async def test_in_a_room_a_player_renames_links_a_device_and_signs_it_out(duckhall_server):
    async with terminal(duckhall_server, friends=1) as screen:
        await screen.press("i")
        await screen.shows("▀▄", "▄▀")
        await screen.press("escape", "p", "n", *"Quinn", "enter")
        await screen.shows("You are Quinn")
        await screen.press("l")
        await screen.shows("Whoever uses one")
        async with connect(duckhall_server.url, link=re.search(LINK_CODE, screen.text)[0]) as phone:
            room = await phone.join(screen.visit.room.code)
            await screen.press("escape", "s", "y")
            with pytest.raises(Refused, match="signed out"):
                await room.started()
        await screen.press("escape")
        await screen.shows("Quinn you host")


async def test_a_removal_is_confirmed_told_and_undone(duckhall_server):
    async with (
        terminal(duckhall_server, friends=2) as host,
        terminal(duckhall_server, Entrance(join=host.visit.room.code), name="Bea") as guest,
    ):
        await host.shows("Bea")
        await host.press("up", "x")
        await host.shows("the game starts at once")
        await host.press("n", "up", "x")
        await host.shows("Remove Bea from the room?")
        await host.press("y")
        await guest.shows("The host removed you")
        await host.shows("Bea was removed")
        await host.press("u")
        await guest.shows("Press j to sit down")
        await guest.press("j")
        await guest.shows("Bea you")


@pytest.mark.parametrize("seats", [2, 3])
async def test_a_guest_is_told_that_the_creator_chose_the_seed(duckhall_server, seats):
    async with connect(duckhall_server.url) as host:
        room = await host.create("sitting-ducks", seats=seats, seed="known")
        async with terminal(duckhall_server, Entrance(join=room.code)) as guest:
            await guest.shows("chosen seed")
            await guest.shows("can know every card")


async def test_a_player_who_has_gone_can_be_handed_to_a_bot(duckhall_server):
    async with connect(duckhall_server.url, name="Bea") as host:
        room = await host.create("sitting-ducks", seats=2, turn_seconds=0)
        async with terminal(duckhall_server, Entrance(join=room.code)) as guest:
            await until(lambda: len((guest.visit.room.presence or Presence("", (), 0)).players) == 2)
            guest.visit.room._hear(replace(guest.visit.room.presence, gone=(host.player,)))
            await guest.shows("Bea has gone. Press b")
            await guest.press("b")
            await guest.shows("Bea is connected.")


async def test_a_spectator_follows_a_rematch_whose_seats_are_kept(duckhall_server):
    async with connect(duckhall_server.url) as one, connect(duckhall_server.url, name="Bea") as other:
        room = await one.create("sitting-ducks", seats=2)
        await asyncio.gather(room.play(random), (await other.join(room.code)).play(random))
        async with terminal(duckhall_server, Entrance(watch=room.code)) as watcher:
            await room.rematch()
            await watcher.shows("Press w to watch it")
            await watcher.press("w")
            await watcher.shows("kept for Bea")
