import re
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from msgspec import json

from duckhall import bots
from duckhall.cli import main
from duckhall.engine import Match
from duckhall.games import installed
from duckhall.games.duckgeon.grid import cover, grid_of, overlapping, ripples, within
from duckhall.games.duckgeon.library import SHIPPED, own_quests, shipped_quest
from duckhall.games.duckgeon.quest import MAX_BEASTIES
from duckhall.games.duckgeon.questfile import read_quest
from duckhall.protocol import DuckhallError, Refused
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.story import label
from duckhall.protocol.duckgeon.texts import QUESTS
from tests.games.duckgeon.drawing import only
from tests.games.duckgeon.extremes import extreme_quest
from tests.rigs.games import GAMES

MANUAL = (Path(__file__).parents[3] / "docs" / "quests.md").read_text()
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1]


def host(folder, text=EXAMPLE):
    (folder / "bakery.toml").write_text(text)
    return installed(folder)["duckgeon"]


def test_the_guide_lists_the_shipped_quests_as_their_files_have_them():
    assert {path.stem for path in SHIPPED.iterdir()} == {entry.id for entry in QUESTS}
    for entry in QUESTS:
        assert (shipped_quest(entry.id).title, shipped_quest(entry.id).blurb) == (entry.title, entry.text)


def test_every_shipped_thing_can_come_into_play():
    quests = [shipped_quest(entry.id) for entry in QUESTS]
    assert {breed for quest in quests for breed in quest.breeds} == COMPENDIUM.beasties.keys()
    traps = {trap for quest in quests for plan in quest.plans for trap in plan.traps}
    assert traps == set(COMPENDIUM.snares.values())
    kits = {card for duck in COMPENDIUM.classes.values() for card in duck.cards}
    assert (
        kits | {id for id, card in COMPENDIUM.funkards.items() if card.copies} == COMPENDIUM.funkards.keys()
    )


@pytest.mark.parametrize("entry", QUESTS)
def test_no_shipped_beastie_is_too_large_to_get_at_the_ducks(entry):
    for plan in shipped_quest(entry.id).plans:
        floor = grid_of(plan.room.map).floor
        for spawn in plan.spawns:
            size = spawn.width, spawn.height
            anywhere = sum(ripples(cover(spawn.at), within(floor, *size)))
            assert all(overlapping(cover(at), *size) & anywhere for at in plan.starts), (
                plan.room.title,
                spawn,
            )


def test_every_combat_rule_comes_up_in_the_default_quest():
    history = []
    for seed in range(12):
        match, random = Match.new(GAMES["duckgeon"], 6, {}, str(seed)), Random(seed)
        match.deal()
        while match.actions(match.seat):
            turn = match.turn(match.seat)
            assert len({label(action, turn.view) for action in turn.actions}) == len(turn.actions)
            match.play(
                match.seat,
                bots.greedy(turn) if seed % 3 and turn.view.phase != "class" else random.choice(turn.actions),
            )
        history += match.history
    attacks = only(e.Attack, history)
    assert set(e.Event.__args__) <= set(map(type, history))
    assert {attack.kind for attack in attacks} == {"choppy", "shooty", "zappy", "feat", "item"}
    assert {"Spectral Beak", "Flaming Feathers"} <= {attack.using for attack in attacks}
    assert any(attack.hit != attack.target for attack in attacks)
    assert any(attack.resist.total == 0 for attack in attacks)


def test_a_hosts_quest_is_offered_played_and_imagined_without_its_file(tmp_path):
    game = host(tmp_path)
    assert [choice.id for choice in game.guide.settings[0].choices] == [
        "royal-rescue",
        "long-waddle",
        "bakery",
    ]
    match = Match.new(game, 3, {"quest": " Bakery"}, "seed")
    stored = json.encode(match.rules.content)
    (tmp_path / "bakery.toml").unlink()

    elsewhere = GAMES["duckgeon"]
    again = Match.new(
        elsewhere, 3, match.rules.options, "seed", json.decode(stored, type=elsewhere.content_type)
    )
    assert again.deal() == match.deal()
    while match.actions(match.seat):
        turn = match.turn(match.seat)
        imagined = elsewhere.sample(turn, Random(match.step))
        assert (imagined.view(), imagined.actions(match.seat), imagined.hints(match.seat)) == (
            turn.view,
            turn.actions,
            turn.hints,
        )
        action = bots.greedy(turn)
        Match.at(elsewhere, imagined, turn, "imagined").play(match.seat, action)
        assert again.play(again.seat, action) == match.play(match.seat, action)
    assert [note.title for note in only(e.Entered, match.history)[0].room.notes] == ["Angry Baguette"]


def test_an_unknown_quest_is_refused_with_the_choices():
    with pytest.raises(Refused, match=r"no quest 'bakery'\. The quests are royal-rescue, long-waddle\."):
        Match.new(GAMES["duckgeon"], 1, {"quest": "bakery"}, "seed")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + EXAMPLE,
        EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace('title = "', 'title = " \\n'),
        EXAMPLE.replace("\n", "  \n\n\t"),
        EXAMPLE.replace('"furry_ghost_mouse"', '" Furry Ghost Mouse"'),
        re.sub(r'(?s)(?<=map = """).*?(?=""")', lambda drawing: drawing[0].replace(" ", ""), EXAMPLE),
    ],
    ids=["bom", "crlf", "padded titles", "blank space", "title for id", "packed map"],
)
def test_a_file_as_people_save_it_is_the_same_quest(saved):
    assert saved != EXAMPLE
    assert read_quest(saved.encode()) == read_quest(EXAMPLE.encode())


@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [
        (
            "ghost_mouse",
            "gost_mouse",
            "legend.m: unknown Beastie 'furry_gost_mouse'. Did you mean 'furry_ghost",
        ),
        (
            "@  @  .  .  m  .  .",
            "@  @  .  .  m  .",
            "room 1: the map is ragged: row 2 has 6 spaces, and row 1",
        ),
        ("@  @  .  .  m  .  .", "@  @  .  .  m  #  .", "room 1: space G1 is unreachable from A1."),
        ("@  @  .  .  m ", "@  @  .  .  x ", "room 1: space E2: 'x' is not in the legend"),
        (
            "@  @  .  .  m ",
            "@  .  .  .  m ",
            "room 1: the map needs 6 starting spaces (@), one a seat, and has 5",
        ),
        ("m2", "m7", "'m7' cannot be read"),
        ("b  b", "b  .", "room 1: space E3: draw Angry Baguette with 'b' as two side by side"),
        ("D  D", "m  m", "room 2: draw Duckthulhu (D) once"),
        ("speed =", "sped =", "beasties.baguette: unknown key 'sped'. Did you mean 'speed'?"),
        ("blurb =", "blrub =", "unknown key 'blrub'. Did you mean 'blurb'?"),
        ("rounds =", "round =", "room 1: snares 1: unknown key 'round'. Did you mean 'rounds'?"),
        ("every =", "evry =", "booster: unknown key 'evry'. Did you mean 'every'?"),
        ('"choppy"', '"chopy"', "beasties.baguette: attaccs 1.kind: unknown value 'chopy'. Did you mean"),
        ('"fatty"', '"fat"', "snares.oven: strike.against: unknown value 'fat'. Did you mean 'fatty'?"),
        (', against = "fatty"', "", "snares.oven: an attack of kind 'item' must name its resisting stat"),
        ('"choppy"', '"choppy", reach = "sight"', "Choppy always needs contact"),
        ('snare = "oven"', 'snare = "hob"', "room 1: unknown Snare 'hob'. The choices are dart_wall,"),
        ('"boomer"', '"bomber"', "unknown Class 'bomber'"),
        ("fatty = 6", "fatty = 600", "beasties.baguette: fatty: Expected `int` <= 30"),
        ("fatty = 6", "", "beasties.baguette: missing key `fatty`"),
        ("[1, 2, 3, 4, 5, 6]", "[1, 2]", "duckthulhu.lives: Expected `array` of length >= 6"),
        ("Angry Baguette", "Furry Ghost Mouse", "is already the title of beasties.furry_ghost_mouse"),
        ("Angry Baguette", "duck:0", "with no colon"),
        ("Angry Baguette", "{0}", "cannot hold braces"),
        ("The Shop", "\\u001b[2J", "room 1: title: text cannot hold braces or control characters"),
        ("format = 1", "format = 2", "format: it must be the number 1"),
        ("format = 1", "format = ", "the file is not TOML: Invalid value (at line 1,"),
        ("end = 12", "end = 1", "booster.end: at 1, the party cannot get to room 2"),
        pytest.param("format", "#" * 100_000, "over the limit of 100,000 bytes", id="huge"),
        pytest.param(
            "format = 1", "format = " + "[" * 9000, "its lists and tables are nested too deeply", id="deep"
        ),
    ],
)
def test_an_error_names_the_file_the_place_and_the_cause(tmp_path, right, wrong, error):
    assert right in EXAMPLE
    with pytest.raises(DuckhallError) as caught:
        host(tmp_path, EXAMPLE.replace(right, wrong))
    assert str(caught.value).startswith(f"{tmp_path / 'bakery.toml'}: ")
    assert error in str(caught.value)


def test_a_quest_at_the_limits_is_played_and_one_past_them_is_refused():
    match, random = Match.new(GAMES["duckgeon"], 6, {}, "seed", extreme_quest(size=4)), Random(0)
    match.deal()
    while match.actions(match.seat):
        match.play(match.seat, random.choice(match.actions(match.seat)))
    assert len(only(e.Entered, match.history)[0].beasties) == MAX_BEASTIES
    with pytest.raises(DuckhallError, match="21 Beasties, and the limit is 20"):
        extreme_quest(size=1, beasties=MAX_BEASTIES + 1)
    with pytest.raises(DuckhallError, match="21 by 4, and the limit is 20 by 14"):
        read_quest(re.sub(r"(?m)^[.@]  .*", lambda row: row[0] + "." * 14, EXAMPLE).encode())


def test_a_folder_must_hold_quests_with_names_of_their_own(tmp_path):
    with pytest.raises(DuckhallError, match="No such file or directory"):
        installed(tmp_path / "missing")
    with pytest.raises(DuckhallError, match="no quest in this folder"):
        installed(tmp_path)
    (tmp_path / "Royal Rescue.TOML").write_text(EXAMPLE)
    with pytest.raises(DuckhallError, match="already a quest named 'royal-rescue'"):
        installed(tmp_path)


def test_the_command_prints_what_the_manual_says(tmp_path):
    host(tmp_path)
    checked = CliRunner().invoke(main, ["quest", str(tmp_path)])
    assert checked.exit_code == 0
    assert checked.output.count("\n") == 3 and checked.output in MANUAL

    (tmp_path / "bakery.toml").write_bytes(EXAMPLE.encode("utf-16"))
    checked = CliRunner().invoke(main, ["quest", str(tmp_path / "bakery.toml")])
    assert (checked.exit_code, "not UTF-8" in checked.output) == (1, True)


def test_a_blank_or_repeated_title_still_opens_and_can_be_told_apart(tmp_path):
    shipped = (SHIPPED / "royal-rescue.toml").read_text()
    (tmp_path / "copy.toml").write_text(shipped)
    (tmp_path / "mute.toml").write_text(
        shipped.replace("The Royal Rescue", " ").replace("The Royal Pantry", " ")
    )
    quests = own_quests(sorted(tmp_path.iterdir()))
    assert [quest.title for quest in quests.values()] == ["The Royal Rescue (copy)", "mute"]
    assert quests["mute"].plans[0].room.title == "A nameless Room"
