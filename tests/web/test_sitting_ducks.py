from pathlib import Path

import pytest
from playwright.sync_api import expect

from duckhall.lab.process import ServerProcess
from tests.logs.golden import golden
from tests.web.browsing import DESKTOP, PHONE, assert_usable, button, from_hall, seat_two_and_a_bot, tab_to
from tests.web.ordeal import play_to_the_end
from tests.web.sitting_ducks import (
    against_bots,
    click,
    expect_turn,
    line,
    moves,
    offering,
    seed_where,
    take_turn,
    tap,
)
from tests.web.tap import creating

GOLDEN = golden("sitting-ducks")


def card(page, title):
    return page.locator(".card", has=page.get_by_text(title, exact=True)).first


def position(page):
    return line(page), page.locator(".card").all_inner_texts()


def test_two_people_and_a_bot_play_to_the_end_through_a_reload_and_a_restart(visit):
    with ServerProcess() as server:
        ada, bo = seat_two_and_a_bot(visit, server.http_url, "Sitting Ducks", device=PHONE)
        play_to_the_end(
            server, {ada: click, bo: tap}, ready=".card.playable", decide=take_turn, position=position
        )
        winner = ada.locator(".podium .won bdi").first.inner_text()
        assert winner in moves(ada)[-1] and " win" in moves(ada)[-1]

        bo.get_by_text("Was it fair?").tap()
        expect(bo.get_by_text("Its SHA-256")).to_be_visible()
        with bo.expect_download() as download:
            bo.get_by_role("link", name="Download the log").tap()
        assert len(Path(download.value.path()).read_text().splitlines()) == len(moves(ada)) + 1

        finished = ada.url
        button(ada, "Rematch").click()
        button(bo, "Join the rematch").tap()
        for page in (ada, bo):
            expect(page.get_by_role("img", name="5 of 5 ducks left").first).to_be_visible()
        assert ada.url == bo.url != finished

        ada.go_back()
        ada.get_by_role("link", name="Watch the replay").click()
        expect(ada.get_by_label("Move", exact=True)).to_have_value("0")


def test_a_game_starts_and_is_played_by_keyboard_alone(visit, duckhall_server):
    wire = creating(seed=seed_where(offering("duck_and_cover")))
    page = visit(duckhall_server.http_url, before=wire)
    tab_to(button(page.get_by_role("region", name="Sitting Ducks"), "Play with bots"))
    expect_turn(page)
    assert page.title().startswith("● Your turn")
    offered = wire.update["prompt"]["actions"]
    tab_to(card(page, "Duck and Cover"))
    page.keyboard.press("Escape")
    expect(page.locator(".space.lit")).to_have_count(0)
    for _ in ("card", "duck", "cover"):
        page.keyboard.press("Enter")
    (act,) = wire.until(lambda: wire.requests("act"))
    assert act["action"] == next(action for action in offered if action["type"] == "duck_and_cover")
    expect(page.locator(".card:focus")).to_have_count(1)


def test_only_legal_spaces_light_up_and_an_unplayable_card_says_why(visit, duckhall_server):
    seed = seed_where(lambda match: offering("bottoms_up")(match) and "shoot" in match.rules.you(0).hand)
    page = against_bots(visit, duckhall_server.http_url, before=creating(seed=seed))
    card(page, "Shoot").click()
    expect(page.locator(".advice")).to_contain_text("It cannot be played. There is no target to shoot at.")
    expect(page.locator(".space:enabled")).to_have_count(0)
    card(page, "Bottoms Up").click()
    lit = page.locator(".space").evaluate_all("(spaces) => spaces.map((space) => !space.disabled)")
    assert lit == ["water" not in space for space in line(page)]
    assert_usable(page)


def test_a_card_stays_under_a_resting_pointer_and_its_sticker_leaves_its_text_clear(visit, duckhall_server):
    seed = seed_where(lambda match: offering("take_aim")(match) and "shoot" in match.rules.you(0).hand)
    page = against_bots(visit, duckhall_server.http_url, before=creating(seed=seed))
    aim = card(page, "Take Aim")
    box = aim.bounding_box()
    aim.hover(position={"x": box["width"] / 2, "y": box["height"] - 4})
    page.wait_for_timeout(300)
    assert aim.bounding_box() == box

    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size["viewport"])
        sticker, text = (card(page, "Shoot").locator(part).bounding_box() for part in (".why", ".text"))
        assert sticker["y"] + sticker["height"] <= text["y"]


def test_the_line_is_rearranged_by_tap_and_by_drag(visit, duckhall_server):
    wire = creating(seed=seed_where(offering("disorderly_conduct")))
    page = against_bots(visit, duckhall_server.http_url, before=wire, device=PHONE)
    spaces = page.locator(".space")
    card(page, "Disorderly Conduct").tap()
    spaces.nth(0).tap()
    spaces.nth(5).tap()
    spaces.nth(1).drag_to(spaces.nth(3))

    finger = page.context.new_cdp_session(page)
    for kind, space in (("touchStart", 5), ("touchMove", 4), ("touchMove", 3), ("touchEnd", None)):
        box = space and spaces.nth(space).bounding_box()
        points = [{"x": box["x"] + 20, "y": box["y"] + 40}] if box else []
        if not points:
            # A finger that does not rest makes a fling, and the next tap would only stop that.
            page.wait_for_timeout(200)
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert_usable(page)
    button(page, "Play this order").tap()
    (act,) = wire.until(lambda: wire.requests("act"))
    assert act["action"] == {"type": "disorderly_conduct", "order": [5, 2, 3, 0, 1, 4]}


def test_a_drag_with_the_mouse_leaves_nothing_selected(visit, duckhall_server):
    wire = creating(seed=seed_where(offering("disorderly_conduct")))
    page = against_bots(visit, duckhall_server.http_url, before=wire)
    spaces = page.locator(".space")
    card(page, "Disorderly Conduct").click()
    spaces.nth(0).drag_to(spaces.nth(3))
    expect(page.locator(".space.chosen")).to_have_count(0)
    spaces.nth(4).dblclick()
    expect(page.locator(".space.chosen")).to_have_text(["5"])
    button(page, "Play this order").click()
    (act,) = wire.until(lambda: wire.requests("act"))
    assert act["action"]["order"] == [1, 2, 3, 0, 4, 5]


def test_a_pick_outlasts_a_double_click_and_an_update_that_keeps_the_prompt(visit, duckhall_server):
    wire = creating(seed=seed_where(offering("take_aim")))
    page = against_bots(visit, duckhall_server.http_url, before=wire)
    card(page, "Take Aim").dblclick()
    expect(page.locator(".space.lit")).to_have_count(6)
    update = wire.update
    table = next(message["table"] for message in reversed(wire.heard) if "table" in message)
    table["seats"][1]["name"] = "Newcomer"
    wire.tell(update | {"seq": update["seq"] + 1, "events": [], "words": [], "table": table})
    expect(page.locator(".players")).to_contain_text("Newcomer")
    expect(page.locator(".space.lit")).to_have_count(6)


def test_the_rulebooks_double_barrel_asks_for_one_space(visit, duckhall_server):
    wire = creating(
        seed=seed_where(lambda match: "double_barrel" in match.rules.you(0).hand), options={"rulebook": True}
    )
    page = against_bots(visit, duckhall_server.http_url, before=wire)
    card(page, "Double Barrel").click()
    expect(page.locator(".advice p")).to_have_text(
        "Pick a space. The one behind it gets a target too, if it is free."
    )


@pytest.mark.parametrize("way", ["skip", "wait"])
def test_bots_moves_are_paced_but_never_hide_your_turn_for_long(visit, duckhall_server, way):
    wire = creating(seed=seed_where(offering("take_aim")))
    page = against_bots(visit, duckhall_server.http_url, before=wire, animated=True)
    page.get_by_label("Speed of moves").select_option("Slow")
    card(page, "Take Aim").click()
    # With the page's timers stopped, the moves stay queued however slow this machine is.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 9)
    click(page.locator(".space.lit").first)
    expect(button(page, "Skip to my turn")).to_be_visible()
    page.clock.run_for(10)
    expect(page.locator(".sign")).to_contain_text("Take Aim")
    assert page.title().startswith("● Your turn") and len(moves(page)) == 2
    expect(page.locator(".card.playable")).to_have_count(0)
    if way == "skip":
        click(button(page, "Skip to my turn"))
    else:
        page.clock.fast_forward(15_000)
    expect_turn(page)
    assert len(moves(page)) == 5


# Acts out each update on a real board, and returns the steps after which it did not look like the view.
_ACT_OUT = """async (log) => {
  const [{ mount }, { Pace }] = await Promise.all([import("./sitting-ducks/board.js"), import("./pace.js")]);
  const guide = (await (await fetch("games")).json()).find(({ id }) => id === "sitting-ducks");
  const lines = await (await fetch("replay?seat=0", { method: "POST", body: log })).text();
  const [deal, ...updates] = lines.trim().split("\\n").map((line) => JSON.parse(line));
  const [root, pace] = [document.createElement("div"), new Pace()];
  pace.skip();
  const board = mount(root, { pace });
  const scene = ({ view, you }) => ({ view, you, guide, table: deal.table, hands: [], absent: [] });
  const looks = () => [...root.querySelectorAll(".space, .flock")].map((part) => part.ariaLabel).join();
  const wrong = [];
  let { view } = deal;
  board.draw(scene(deal));
  for (const update of updates) {
    for (const [index, event] of update.events.entries()) {
      view = { ...view, ...update.changes[index] };
      await board.animate(event, scene(update), () => {}, view);
    }
    const actedOut = looks();
    board.draw(scene(update));
    if (looks() !== actedOut) wrong.push(update.seq);
  }
  return { wrong, steps: updates.length };
}"""


def test_acting_out_each_card_ends_in_the_true_position(visit, duckhall_server):
    page = visit(duckhall_server.http_url)
    assert GOLDEN
    for log in map(Path.read_text, GOLDEN):
        assert page.evaluate(_ACT_OUT, log) == {"wrong": [], "steps": len(log.splitlines()) - 2}


def test_reduced_motion_stills_the_page_and_keeps_the_pauses(visit, duckhall_server):
    page = visit(
        duckhall_server.http_url, animated=True, before=creating(seed=seed_where(offering("take_aim")))
    )
    from_hall(page, "Sitting Ducks", "Play with bots")
    expect_turn(page)
    assert page.evaluate("document.getAnimations().length") > 0
    page.emulate_media(reduced_motion="reduce")
    page.evaluate("() => { Element.prototype.animate = () => console.error('Something moved.'); }")
    take_turn(page)
    expect(page.locator(".sign", has_text="Bot")).to_be_visible()
    assert page.evaluate("document.getAnimations().length") == 0
