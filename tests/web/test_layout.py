"""On a small phone and a low laptop, the board and the player's choices are in view together."""

import pytest
from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.logs.golden import golden
from tests.web.browsing import PHONE, button, from_hall
from tests.web.tap import creating

LAPTOP = {"viewport": {"width": 1366, "height": 650}}
MAPS = {"wide": (20, 14), "tall": (3, 13)}

on_both = pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])


def quest(width, height):
    """One Room, with the ducks and Duckthulhu in opposite corners."""
    rows = ["@" * 3 + "." * (width - 3)] * 2 + ["." * width] * (height - 4) + ["." * (width - 2) + "DD"] * 2
    drawn = "\n".join(map(" ".join, rows))
    return f'format = 1\ntitle = "{width} wide"\n[[rooms]]\ntitle = "Hall"\nmap = """\n{drawn}\n"""\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    quests = tmp_path_factory.mktemp("quests")
    for name, size in MAPS.items():
        (quests / f"{name}.toml").write_text(quest(*size))
    with ServerProcess("--quests", str(quests), "--no-rate-limits") as server:
        yield server


def expect_in_view(page, *selectors):
    for selector in selectors:
        for end in (page.locator(selector).first, page.locator(selector).last):
            expect(end).to_be_in_viewport(ratio=0.99)


@on_both
@pytest.mark.parametrize("name", MAPS)
def test_the_largest_maps_fit_beside_the_controls(visit, server, device, name):
    wire = creating(options={"quest": name}, seats=6, bots=["greedy"] * 5, seed="1")
    page = visit(server.http_url, before=wire, device=device)
    from_hall(page, "Duckgeon", "Play with bots")
    page.locator(".pick", has_text="Boomer").click()
    page.locator(".ready[data-tile=egg_bazooka]").dispatch_event("click")
    expect_in_view(page, ".status", ".chamber", ".token", ".forecast", ".confirm", ".tile")


@on_both
def test_a_lobby_of_six_shows_its_start_button_with_the_invite(visit, server, device):
    page = visit(server.http_url, device=device)
    from_hall(page, "Sitting Ducks", "Make a room")
    expect_in_view(page, ".invite", ".next-step .button")


@on_both
def test_a_game_opens_at_the_top_however_far_the_lobby_was_scrolled(visit, server, device):
    page = visit(server.http_url, before=creating(seats=6, bots=["greedy"] * 4, seed="1"), device=device)
    from_hall(page, "Sitting Ducks", "Make a room")
    expect(button(page, "Start the game")).to_be_enabled()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    button(page, "Start the game").dispatch_event("click")
    expect_in_view(page, ".top", ".players", ".gallery", ".card")


@on_both
def test_a_replay_shows_the_hand_with_the_pond(visit, server, device):
    page = visit(server.http_url, device=device)
    page.get_by_label("Open a log file").set_input_files(golden("sitting-ducks")[0])
    page.get_by_label("Seen by").select_option("seat=1")
    expect(page.locator(".card")).to_have_count(3)
    page.evaluate("scrollTo(0, 0)")
    expect_in_view(page, ".transport", ".gallery", ".card")
