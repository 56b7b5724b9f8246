from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from duckhall import web
from duckhall.lab.process import ServerProcess
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.content import Look
from duckhall.protocol.duckgeon.story import space_name
from tests.logs.golden import golden
from tests.web.browsing import PHONE, assert_usable, button, from_hall, seat_two_and_a_bot, tab_to
from tests.web.ordeal import play_to_the_end
from tests.web.sitting_ducks import click, moves, tap
from tests.web.tap import creating

GOLDEN = golden("duckgeon")
LOAF = "<img src=x onerror=alert(1)> רע 🥖"
QUEST = f'''
format = 1
title = "<b>Short</b>"
loot_price = 1
booster = {{ end = 6, every = 3 }}
duckthulhu = {{ quack = 1, fatty = 3, lives = 2 }}
legend = {{ b = "loaf" }}

[beasties.loaf]
title = "{LOAF}"
look = "tentacle"
size = 2
quack = 0
fatty = 1
peanut_brain = 0
attaccs = [{{ kind = "choppy" }}]

[[rooms]]
title = "<i>The Shop</i>"
map = """
@ b b | . .
@ @ . | . .
@ @ @ . . =
"""

[[rooms]]
title = "The Cellar"
map = """
@ @ . . D D
@ @ . . D D
@ @ . | . #
"""
'''
HOPELESS = """
format = 1
title = "Hopeless"
booster = { end = 1 }
rooms = [{ title = "The Wall", map = "@ @ @ # D D\\n@ @ @ . D D" }]
duckthulhu = { lives = 99 }
"""
MICE = """
format = 1
title = "Mice"
legend = { m = "furry_ghost_mouse" }
rooms = [{ title = "The Larder", map = "m @ m . @ @ D D\\n. . . @ @ @ D D" }]
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    quests = tmp_path_factory.mktemp("quests")
    (quests / "short.toml").write_text(QUEST)
    (quests / "hopeless.toml").write_text(HOPELESS)
    (quests / "mice.toml").write_text(MICE)
    with ServerProcess("--quests", str(quests), "--no-rate-limits") as server:
        yield server


def at_the_classes(visit, server, bots=(), quest="short", **how):
    """The page of seat 0 in a new game of a quest, and a tap on its wire."""
    wire = creating(options={"quest": quest}, seats=1 + len(bots), bots=bots, seed="1")
    page = visit(server.http_url, before=wire, **how)
    from_hall(page, "Duckgeon", "Play with bots")
    expect(page.locator(".pick.ready")).to_have_count(len(COMPENDIUM.classes))
    return page, wire


def tile(page, id):
    return page.locator(f".tile[data-tile={id}]")


def figures(page):
    return page.locator(".token .unseen").all_text_contents()


def hints(wire, kind):
    return [hint for hint in wire.update["prompt"]["hints"] if hint["type"] == kind]


def acts(wire):
    return [request["action"] for request in wire.requests("act")]


def decide(page, press):
    """Take the first of these that is on offer, and confirm it if the page asks."""
    wishes = (
        ".pick.ready",
        ".ready[data-tile=loot]",
        ".beastie.lit",
        ".reach.contact",
        ".reach",
        ".tile.ready",
    )
    wish = page.evaluate("(wishes) => wishes.find((wish) => document.querySelector(wish))", wishes)
    press(page.locator(wish).last if wish == ".reach" else page.locator(wish).first)
    if (confirm := page.locator(".confirm")).count():
        press(confirm)


def test_two_people_and_a_bot_play_to_the_end_through_a_reload_and_a_restart(visit, server):
    def visit_for_the_short_quest(url, **how):
        return visit(url, before=creating(options={"quest": "short"}), **how)

    ada, bo = seat_two_and_a_bot(visit_for_the_short_quest, server.http_url, "Duckgeon", device=PHONE)
    play_to_the_end(server, {ada: click, bo: tap}, ready=".ready, .reach", decide=decide, position=figures)
    won = "The party wins" in moves(ada)[-1]
    expect(bo.locator(".announcement")).to_have_text(
        "King Goscock is free!" if won else "Duckthulhu keeps the King"
    )
    assert figures(ada) == figures(bo) != []


def test_a_finger_sees_the_odds_and_the_reasons_before_anything_is_spent(visit, server):
    page, wire = at_the_classes(visit, server, bots=["greedy"], device=PHONE)
    assert_usable(page)
    page.locator(".pick", has_text="Boomer").tap()
    expect(page.locator(".where h3")).to_have_text("<i>The Shop</i>")
    expect(page.locator(".chamber")).to_be_in_viewport(ratio=1)

    tile(page, "pondwater_potion").tap()
    (unusable,) = hints(wire, "unusable")
    expect(page.locator(".advice strong")).to_have_text(unusable["why"])

    page.locator(".beastie.lit").tap()
    odds = hints(wire, "odds")[0]
    assert odds["friendly"] == 1, "the bazooka splashes the bot, who stands next to the target"
    shown = [f"{min(round(odds[key] * 100), 99) if odds[key] < 1 else 100}%" for key in ("chance", "kill")]
    expect(page.locator(".forecast b")).to_have_text([*shown, f"{odds['damage']:.1f}", "100%"])
    expect(page.locator(".lines .aimed.risky")).to_have_count(1)
    expect(page.locator(".details h3")).to_have_text(LOAF)
    assert_usable(page)

    spectator = visit(page.url, name="Cy")
    expect(spectator.locator(".tile b")).to_have_text(page.locator(".tile b").all_inner_texts()[1:5])
    expect(spectator.locator(".ready, .lit")).to_have_count(0)

    tile(page, "soup_ladle").tap()
    expect(page.locator(".forecast .risky")).to_have_count(0)
    assert len(acts(wire)) == 1
    button(page, "Attack").tap()
    expect(spectator.locator(".log")).to_contain_text(f"chops {LOAF} with Soup Ladle")
    assert acts(wire)[1:] == [{"type": "fight", "card": "soup_ladle", "target": LOAF}]


def test_the_keyboard_alone_picks_moves_attacks_and_loots(visit, server):
    page, wire = at_the_classes(visit, server)

    def press(*keys, focus):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(focus).first).to_be_focused()

    tab_to(page.locator(".pick").first)
    press(focus="[data-tile=roll_move]")
    press("Enter", focus=".reach[aria-label^=A1]")
    offered = [space_name(action["to"]) for action in wire.update["prompt"]["actions"]]
    (vantage,) = hints(wire, "vantage")
    for selector, numbers in ((".reach", range(len(offered))), (".reach.contact", vantage["contact"])):
        lit = page.locator(selector).evaluate_all("(all) => all.map((one) => one.ariaLabel.slice(0, 2))")
        assert lit == [offered[number] for number in numbers]
    press("ArrowDown", "ArrowRight", focus=".reach[aria-label^=B2]")
    expect(page.locator(".lines line")).to_have_count(1)
    assert_usable(page)
    press("Enter", focus="[data-tile=roll_move]")
    press("Tab", "Enter", focus=".confirm")
    press("Escape", focus="[data-tile=ducksword]")
    press("Enter", "Enter", focus="[data-tile=roll_move]")
    expect(page.locator(".advice")).to_contain_text("each 1 that the pool rolls buys a Funkard, up to 2.")
    tab_to(page.locator(".ready[data-tile=loot]"))
    press(focus=".loot-picks .pick")
    assert_usable(page)
    page.keyboard.press("Enter")
    wire.until(lambda: len(acts(wire)) == 6)
    kinds = ["pick_class", "roll_move", "move", "fight", "loot", "pick_loot"]
    assert [action["type"] for action in acts(wire)] == kinds
    assert acts(wire)[2]["to"] == [1, 1]


def test_the_rules_tell_of_the_loot_cap_and_of_duckthulhus_lives(visit, server):
    page = visit(server.http_url)
    button(page.get_by_role("region", name="Duckgeon"), "Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("at most 2 for each living duck")
    expect(page.get_by_role("dialog")).to_contain_text("He has several lives")


def test_a_sweep_lights_all_of_its_targets_and_keeps_its_weapon(visit, server):
    page, wire = at_the_classes(visit, server, quest="mice")
    page.locator(".pick", has_text="Slaughterduck").click()
    tile(page, "whirlywing").dblclick()
    expect(page.locator(".beastie.lit[aria-pressed=true]")).to_have_count(2)
    expect(page.locator(".advice > b")).to_have_text("Whirlywing at all 2 in reach")
    page.locator(".beastie.lit").last.click()
    wire.until(lambda: len(acts(wire)) == 2)
    assert acts(wire)[1]["card"] == "whirlywing"


def test_strays_are_shown_apart_from_the_targets_own_odds(visit, server):
    page, wire = at_the_classes(visit, server, quest="mice", device=PHONE)
    page.locator(".pick", has_text="Drakagorn").tap()
    tile(page, "featherbow").tap()
    odds = hints(wire, "odds")[0]
    assert odds["overall"]["kill"] == pytest.approx(2 * odds["kill"]), "the shot may hit either mouse"
    expect(page.locator(".forecast b").nth(1)).to_have_text(f"{odds['kill']:.0%}")
    expect(page.locator(".strays")).to_contain_text(f"{odds['others']['kill']:.0%} to kill")
    assert_usable(page)


def test_an_action_that_is_not_on_offer_gives_the_servers_reason(visit, server):
    page, _ = at_the_classes(visit, server, quest="hopeless")
    page.locator(".pick", has_text="Ducknight").click()
    for left in ("3 dice", "2 dice", "1 die"):
        tile(page, "goose").click()
        button(page, "Do it").click()
        expect(page.locator(".guidance .dice-left")).to_contain_text(left)
    expect(page.locator(".advice > b")).to_have_text("No Beastie is in your reach.")
    for id, why in (("goose", "already has 3 goose dice"), ("loot", "There is no loot in the last Room.")):
        tile(page, id).click()
        expect(page.locator(".advice strong")).to_contain_text(why)


def test_a_double_click_or_a_held_key_ends_one_turn(visit, server):
    page, wire = at_the_classes(visit, server)
    page.locator(".pick", has_text="Ducknight").click()
    page.locator(".ready[data-tile=end_turn]").hover()
    for half in (1, 2):  # the server answers between the two
        page.mouse.down(click_count=half)
        page.mouse.up(click_count=half)
        expect(page.locator(".where")).to_contain_text("Round 2")
        expect(page.locator(".ready[data-tile=end_turn]")).to_be_visible()
    for _ in range(3):
        page.keyboard.down("Enter")
        expect(page.locator(".where")).to_contain_text("Round 3")
        expect(page.locator(".ready[data-tile=end_turn]")).to_be_visible()
    assert [action["type"] for action in acts(wire)] == ["pick_class", "end_turn", "end_turn"]


def test_a_finger_reads_about_a_beastie_without_attacking_it(visit, server):
    page, wire = at_the_classes(visit, server, device=PHONE)
    page.locator(".pick", has_text="Boomer").tap()
    for _ in range(2):
        page.locator(".beastie.lit").tap()
    expect(page.locator(".details.pinned h3")).to_have_text(LOAF)
    expect(page.locator(".details.pinned")).to_be_in_viewport(ratio=1)
    assert len(acts(wire)) == 1


def test_the_result_says_why_the_party_lost_and_names_all_six(visit, server):
    wire = creating(options={"quest": "hopeless"}, seats=6, bots=["greedy"] * 5, seed="1")
    page = visit(server.http_url, before=wire, device=PHONE)
    from_hall(page, "Duckgeon", "Play with bots")
    page.locator(".pick.ready").first.tap()
    page.locator(".ready[data-tile=end_turn]").tap()
    expect(page.locator(".reason")).to_contain_text("The Booster-Wooster has reached its end")
    cut = page.locator(".podium .name").evaluate_all(
        "(all) => all.map((one) => one.scrollWidth > one.clientWidth)"
    )
    assert cut == [False] * 6


# Acts out a log on a real board. It returns each step that left the map unlike the view, and each attack
# whose dice, read off the page, do not explode on a 6, do not make the totals or are told too soon.
_ACT_OUT = """async (log) => {
  const [{ mount }, { Pace }] = await Promise.all([import("./duckgeon/board.js"), import("./pace.js")]);
  const guide = (await (await fetch("games")).json()).find(({ id }) => id === "duckgeon");
  const lines = await (await fetch("replay", { method: "POST", body: log })).text();
  const [deal, ...updates] = lines.trim().split("\\n").map((line) => JSON.parse(line));
  const [root, pace] = [document.createElement("div"), new Pace()];
  pace.skip();
  const board = mount(root, { pace });
  const scene = ({ view }) => ({ view, guide, table: deal.table, hands: [], absent: [] });
  const all = (selector, within = root) => [...within.querySelectorAll(selector)];
  const textOf = (element) => element.textContent;
  const looks = () => all(".token .unseen").map(textOf).join();
  const pips = (part) => part.querySelector(".die path")?.getAttribute("d").match(/M/g).length;
  const value = (part) => pips(part) ?? Number(part.textContent.replace("\\u2212", "-").match(/-?\\d+/)[0]);
  const add = (sum) => all(".part", sum).slice(0, -1).reduce((total, part) => total + value(part), 0);
  const found = { wrong: [], explosions: 0 };
  let { view } = deal;
  board.draw(scene(deal));
  for (const update of updates) {
    for (const [index, event] of update.events.entries()) {
      let told;
      view = { ...view, ...update.changes[index] };
      const tell = () => (told ??= all(".part:not(.waiting)").map(textOf));
      await board.animate(event, scene(update), tell, view);
      if (!told) found.wrong.push(["never told", event]);
      if (event.type !== "attack") continue;
      const sixes = event.dice.flat().filter((face) => face === 6).length;
      if (`${told}` !== `${all(".part").map(textOf)}`) found.wrong.push(["told before the roll", event]);
      const seen = [...all(".sum").map(add), all(".boom").length, value(all(".verdict")[0])];
      if (`${seen}` !== `${[event.total, event.resist.total, sixes, event.damage]}`) found.wrong.push(event);
      found.explosions += sixes;
    }
    const actedOut = looks();
    board.draw(scene(update));
    if (looks() !== actedOut) found.wrong.push([update.seq, actedOut, looks()]);
  }
  return found;
}"""


def test_acting_out_a_game_adds_up_each_roll_and_ends_in_each_true_position(visit, server):
    page = visit(server.http_url)
    games = [page.evaluate(_ACT_OUT, log.read_text()) for log in GOLDEN]
    assert [step for game in games for step in game["wrong"]] == []
    assert any(game["explosions"] for game in games)


def test_every_class_and_look_has_a_picture():
    sheet = ElementTree.parse(Path(web.__path__[0]) / "duckgeon/figures.svg").getroot()
    wanted = {f"class-{id}" for id in COMPENDIUM.classes} | {
        f"look-{look}" for look in get_args(Look.__value__)
    }
    assert wanted <= {picture.get("id") for picture in sheet}
