"""Seats that decide at once, audiences, options and versions."""

import json
import pickle
import random
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest
from msgspec.json import schema_components

from duckhall import games
from duckhall.bots import bots_of, greedy, search
from duckhall.engine import Ended, Match, Played, PlayedSecretly
from duckhall.engine.divergence import Diverged
from duckhall.engine.log import BadLog, read_log, write_log
from duckhall.games import load_game
from duckhall.games.sitting_ducks import cards
from duckhall.games.world import World
from duckhall.lab.replay import replay
from duckhall.protocol import Code, DuckhallError, Record, Refused
from duckhall.protocol.record import frozen
from duckhall.protocol.sitting_ducks import actions, texts
from tests.engine import dice
from tests.engine.dice import Dice, Guess, Pass, Rolled
from tests.rigs.games import GAMES, GOOFSPIEL, TIC_TAC_TOE


def dealt(game=dice.game, seats=3, options=None):
    match = Match.new(game, seats, options, "seed")
    match.deal()
    return match


def finished(game):
    match = dealt(game, 2)
    while match.awaited:
        match.play(match.awaited[-1], match.actions(match.awaited[-1])[1])
    return match


def test_a_prompt_stays_open_until_every_seat_has_answered():
    match = dealt()
    match.play(2, Pass())
    assert (match.prompt, match.awaited, match.actions(2)) == (1, (0, 1), ())
    with pytest.raises(Refused) as refusal:
        match.play(2, Pass())
    assert refusal.value.code is Code.NOT_YOUR_TURN
    match.play(0, Guess(9))
    match.play(1, Pass())
    assert (match.prompt, match.awaited, match.prompts) == (4, (0, 1, 2), [0, 1, 1, 1])
    assert (match.answer(1, 0), match.answer(2, 0), match.answer(4, 0)) == ((2, Guess(9)), None, None)


def test_the_order_of_acts_changes_no_roll():
    rolling = type(
        "Rolling", (Dice,), {"resolve": lambda self, seat, _, chance: [Rolled(seat, (chance.below(10**9),))]}
    )
    results = set()
    for order in permutations(range(3)):
        match = dealt(replace(dice.game, rules=rolling))
        results.add(frozenset(fact for seat in order for fact in match.play(seat, Pass())))
    [facts] = results
    assert len({fact.dice for fact in facts if isinstance(fact, Rolled) and len(fact.dice) == 1}) == 3


def test_each_seat_is_told_only_what_is_meant_for_it():
    match = dealt()
    assert [[event.to for event in match.events(seat)] for seat in (0, 2, None)] == [[0], [2], []]
    match.play(1, Guess(9))
    assert match.events(1) == [Played(1, Guess(9))]
    assert match.events(0) == match.events() == [PlayedSecretly(1)]
    turn = match.turn(0)
    assert turn.events == tuple(turn.history) == (Rolled(0, turn.you.dice), PlayedSecretly(1))
    assert (turn.seats, turn.awaited) == (3, (0, 2))


def test_a_log_names_a_prompt_only_where_it_is_not_the_step_and_replays():
    data = write_log(finished(dice.game))
    assert [json.loads(line).get("prompt") for line in data.splitlines()[1:6]] == [None, None, 1, None, 3]
    assert replay(read_log(data, lambda _: dice.game)).ending
    with pytest.raises(Diverged, match="another prompt"):
        replay(read_log(data.replace(b'"prompt":3', b'"prompt":1'), lambda _: dice.game))


def test_older_facts_are_upgraded_and_older_rules_are_not_called_a_divergence():
    now = finished(dice.game)
    old = write_log(now).replace(b'"points"', b'"won"')

    def upgrade(fact, version):
        assert version == 1
        return {"points" if key == "won" else key: value for key, value in fact.items()}

    second = replace(dice.game, version=2, upgrade=upgrade)
    log = read_log(old, lambda _: second)
    assert [facts for _, facts in log.facts()] == now.steps
    with pytest.raises(DuckhallError, match="played under older rules") as error:
        replay(log)
    assert not isinstance(error.value, Diverged)
    with pytest.raises(BadLog, match="version 2 of Dice"):
        read_log(write_log(finished(second)), lambda _: dice.game)


def test_options_are_read_from_typed_text_and_refused_with_the_cause():
    goofspiel = load_game(GOOFSPIEL)
    assert goofspiel.read_options({"cards": "5", "rulebook": False}).cards == 5
    [setting] = goofspiel.guide.settings
    assert (setting.id, setting.default, setting.least, setting.most) == ("cards", 13, 2, 13)
    for options, cause in [({"cards": 14}, "<= 13"), ({"jokers": 2}, "no option 'jokers'")]:
        with pytest.raises(Refused, match=cause):
            goofspiel.read_options(options)


@pytest.mark.parametrize(
    ("scores", "winners", "places"),
    [((3, 9, 3), (1,), (2, 1, 2)), ((9, 9, 3), (0, 1), (1, 1, 3)), ((4, 4), (), (1, 1)), ((0,), (0,), (1,))],
)
def test_an_ending_by_score(scores, winners, places):
    assert Ended.by_score(scores) == Ended(winners, places, scores)


def test_a_world_asks_again_for_a_bid_that_the_seat_did_not_see():
    match = dealt(load_game(GOOFSPIEL))
    match.play(0, match.actions(0)[4])
    world = World.sample(match.turn(2))
    assert world.match.awaited == (2, 0, 1)
    assert len(world.match.actions(0)) == 13


def test_search_needs_no_code_without_secrets_and_takes_or_blocks_a_line():
    game = load_game(TIC_TAC_TOE)
    random.seed(0)
    for cells, best in [([(0, 0), (1, 1), (0, 1)], (0, 2)), ([(0, 0), (1, 0), (0, 1), (1, 1)], (0, 2))]:
        match = dealt(game, 2)
        for row, column in cells:
            match.play(match.seat, {"type": "mark", "row": row, "column": column})
        choice = search(match.turn(match.seat))
        assert (choice.row, choice.column) == best
    assert (list(bots_of(game)), list(bots_of(dice.game))) == (["random", "search"], ["random"])
    with pytest.raises(Refused, match="The bots are random, search"):
        greedy(match.turn(match.seat))


def test_a_record_reads_like_a_struct():
    record = frozen({"type": "shop", "items": [{"values": [1, 2]}]})
    assert (record.type, record.items[0].values, getattr(record, "price", None)) == ("shop", (1, 2), None)
    assert {record: 1}[pickle.loads(pickle.dumps(record))] == 1 and type(record.items[0]) is Record
    with pytest.raises(TypeError):
        record["type"] = "inn"


def test_a_file_named_like_another_module_is_still_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr(games, "_files", {})
    monkeypatch.setattr(games, "_loaded", {})
    (tmp_path / "random.py").write_text("\ufeff" + Path(TIC_TAC_TOE).read_text(), newline="\r\n")
    assert load_game(f" {tmp_path}/random.py ").title == "Tic-tac-toe"
    assert games.find_game("Tic Tac_Toe") is games.installed()["tic-tac-toe"]
    with pytest.raises(DuckhallError, match="both have a game"):
        load_game(TIC_TAC_TOE)


@pytest.mark.parametrize(("path", "most"), [(TIC_TAC_TOE, 60), (GOOFSPIEL, 120)])
def test_the_examples_are_short(path, most):
    assert sum(bool(line.strip()) for line in Path(path).read_text().splitlines()) <= most


@pytest.mark.parametrize("forgotten", ["card", "action", "text"])
def test_forgetting_part_of_a_card_is_an_error(forgotten):
    table = [card for name, card in cards.CARDS.items() if (name, forgotten) != ("shoot", "card")]
    named = [name for name in texts.CARDS if (name, forgotten) != ("shoot", "text")]
    with pytest.raises(ValueError, match="shoot"):
        cards.by_name(table, actions.TakeAim if forgotten == "action" else actions.Action, named)


def stored_shapes(game):
    """The tag and the fields of each fact and action, and of each struct within them."""
    _, named = schema_components([game.fact_type, game.options])
    return {
        one["properties"].get("type", {}).get("enum", [name])[0]: " ".join(
            key for key in one["properties"] if key != "type"
        )
        for name, one in named.items()
    }


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_stored_tags_and_fields_change_only_with_the_version(game):
    """To rename or drop one, raise the game's version, write its `upgrade`, and pin the new version."""
    pinned = json.loads(Path(__file__).with_name("stored.json").read_text())[f"{game.id} {game.version}"]
    assert stored_shapes(game) == pinned
