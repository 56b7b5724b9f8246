import pickle
import random
import subprocess
import sys
from hashlib import sha256

import msgspec
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from duckhall.bots import greedy
from duckhall.games.world import World
from duckhall.lab.rl import as_bot, env, hashed
from duckhall.lab.rl import sitting_ducks as pond
from duckhall.lab.rl.lookup import encodings_of
from duckhall.protocol import Refused, Turn
from duckhall.protocol.record import frozen
from duckhall.protocol.sitting_ducks.actions import DisorderlyConduct, Shoot
from duckhall.protocol.sitting_ducks.view import SittingDucksView, SittingDucksYou, Space
from tests.rigs.games import GAMES, GOOFSPIEL, TIC_TAC_TOE

SET_UPS = [
    (id, seats) for id, game in GAMES.items() for seats in (game.guide.min_seats, game.guide.max_seats)
]


# PettingZoo warns of masked observations in any game but its own.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@pytest.mark.parametrize(
    ("game", "seats", "encoding"),
    [
        *[(*one, None) for one in SET_UPS],
        ("sitting-ducks", 3, "v1"),
        (TIC_TAC_TOE, 2, None),
        (GOOFSPIEL, 3, None),
    ],
)
def test_passes_pettingzoos_own_tests(game, seats, encoding):
    api_test(env(game, seats, encoding=encoding), num_cycles=100)
    seed_test(lambda: env(game, seats, encoding=encoding), num_cycles=100)


@pytest.mark.parametrize(("game", "seats"), SET_UPS)
def test_the_mask_is_the_legal_actions_and_the_winners_are_rewarded(game, seats):
    random.seed(1)
    table = env(game, seats)
    table.reset(seed=1)
    rewards = {}
    for agent in table.agent_iter():
        seen, rewards[agent], over, _, _ = table.last()
        assert table.observation_space(agent).contains(seen)
        if over:
            assert not seen["action_mask"].any()
            table.step(None)
            continue
        turn = table.turn()
        orders = 719 * any(isinstance(action, DisorderlyConduct) for action in turn.actions)
        assert seen["action_mask"].sum() == len(turn.actions) + orders
        assert all(seen["action_mask"][table.number(action)] for action in turn.actions)
        table.step(table.number(greedy(turn)))
    winners = table.turn().history[-1].winners
    assert rewards == {f"seat_{seat}": 1 if seat in winners else -1 for seat in range(seats)}


@pytest.mark.parametrize(("game", "encoding"), [(id, name) for id in GAMES for name in encodings_of(id)])
def test_an_observation_holds_nothing_that_the_seat_cannot_see(game, encoding):
    table = env(game, encoding=encoding)
    table.reset(seed=2)
    for _ in range(15):
        table.step(max(table.legal))
    seen = table.observe(table.agent_selection)["observation"]
    for _ in range(5):
        other = World.sample(table.turn()).turn()
        assert np.array_equal(seen, encodings_of(game)[encoding].observe(other))
    waiting = [agent for agent in table.agents if agent != table.agent_selection]
    assert not any(table.observe(agent)["action_mask"].any() for agent in waiting)


def test_seats_are_counted_from_the_observer():
    line = (Space(1, hidden=0), *[Space()] * 4, Space(2, diving=1))
    seen = pond.ENCODINGS["v0"].observe(
        Turn(
            SittingDucksView(2, line, (5,), (3, 4, 5)),
            SittingDucksYou(1, ("shoot", "shoot")),
            *[()] * 4,
            None,
        )
    )
    marked = {place: value for place, value in enumerate(seen) if value}
    assert marked == {0: 1, 8: 1, 96: 1, 107: 1, 113: 1, 114: 4, 115: 5, 116: 3, 121: 1, 127: 2}


def test_a_masked_action_is_refused_and_changes_nothing():
    table = env("sitting-ducks")
    table.reset(seed=3)
    before = table.turn()
    with pytest.raises(Refused, match="not in the mask"):
        table.step(pond.ACTIONS.index(Shoot(0)))
    assert table.turn() == before


def test_without_the_extra_the_error_names_it():
    code = "import sys; sys.modules['pettingzoo'] = None; import duckhall.lab.rl"
    assert (
        "duckhall[rl]" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize(
    ("game", "released"), [("sitting-ducks", "13160cc2d1c2a1dd"), ("duckgeon", "28516cb1054bc7fe")]
)
def test_the_default_encoding_gives_the_numbers_of_version_0_1(game, released):
    table, total = env(game, 3), sha256()
    table.reset(seed=1)
    for step, _ in enumerate(table.agent_iter(300)):
        seen, reward, over, _, _ = table.last()
        total.update(seen["observation"].tobytes() + seen["action_mask"].tobytes() + b"%d" % reward)
        table.step(None if over else sorted(table.legal)[step * 7 % len(table.legal)])
    assert total.hexdigest()[:16] == released


def test_v1_counts_the_cards_played_since_the_last_reshuffle():
    random.seed(1)
    table, names = env("sitting-ducks", 3, encoding="v1"), list(pond.PLAYS)
    table.reset(seed=1)
    counts, reshuffles = np.zeros((3, len(names))), 0
    while not table.terminations["seat_0"]:
        seen = table.observe("seat_1")["observation"][pond.FEATURES :].reshape(7, -1)
        assert np.array_equal(seen[:4], [counts.sum(0), *counts[[1, 2, 0]]])
        turn = table.turn()
        action = random.choice(turn.actions)
        table.step(action)
        counts[turn.you.seat, names.index(getattr(action, "card", action.type))] += 1
        if "reshuffled" in [event.type for event in table.turn().history[len(turn.history) :]]:
            counts, reshuffles = counts * 0, reshuffles + 1
    assert reshuffles


def test_v1_offers_one_order_of_the_line_for_each_rival():
    view = SittingDucksView(1, tuple(map(Space, (1, 0, 2, None, 1, None))), (4,), (5, 5, 5))
    listed = DisorderlyConduct((0, 1, 2, 3, 4, 5))
    turn = Turn(view, SittingDucksYou(1, ("disorderly_conduct",)), (listed,), (), (), (), None)
    legal = pond.ENCODINGS["v1"].number(turn)
    assert {number: view.line[one.order[4]].duck for number, one in legal.items()} == {98: 1, 99: 2, 100: 0}
    assert pond.ENCODINGS["v1"].actions == 104


def test_a_seat_that_decides_at_once_cannot_observe_an_earlier_secret_bid():
    observations = []
    for pick in (min, max):
        table = env(GOOFSPIEL, 2)
        table.reset(seed=1)
        table.step(pick(table.legal))
        assert table.agent_selection == "seat_1"
        observations.append(table.last()[0]["observation"])
    assert np.array_equal(*observations)


def test_a_hashed_action_keeps_its_number_and_a_draw_is_worth_nothing():
    table = env(TIC_TAC_TOE)
    table.reset(seed=1)
    numbers, positions = (
        {action.row * 3 + action.column: number for number, action in table.legal.items()},
        set(),
    )
    for cell in (0, 1, 2, 4, 3, 5, 7, 6, 8):
        positions.add(table.observe("seat_0")["observation"].tobytes())
        table.step(numbers[cell])
    assert len(positions) == 9
    assert all(table.terminations.values()) and set(table.rewards.values()) == {0}


def test_hashed_actions_that_collide_all_get_a_number_or_else_an_error():
    table = env(TIC_TAC_TOE, encoding=hashed(actions=9))
    table.reset(seed=1)
    assert sorted(table.legal) == list(range(9))
    with pytest.raises(Refused, match=r"offers 9 actions.*hashed\(actions="):
        hashed(actions=8).number(table.turn())


def test_a_policy_sees_the_same_numbers_where_the_games_types_are_not_installed():
    table = env(GOOFSPIEL)
    table.reset(seed=1)
    turn, seen = table.turn(), []
    view, you, actions = frozen(msgspec.json.decode(msgspec.json.encode([turn.view, turn.you, turn.actions])))
    bot = as_bot(lambda observation: seen.append(observation) or observation["action_mask"].argmax())
    answer = bot(Turn(view, you, actions, (), (), (), None))
    assert all(np.array_equal(seen[0][key], expected) for key, expected in table.last()[0].items())
    assert actions.index(answer) == turn.actions.index(table.legal[min(table.legal)])


@pytest.mark.parametrize("game", [*GAMES, GOOFSPIEL])
def test_a_pickled_environment_goes_on_from_the_same_position(game):
    table = pickle.loads(pickle.dumps(env(game)))
    table.reset(seed=1)
    for _ in range(10):
        table.step(max(table.legal))
    twin = pickle.loads(pickle.dumps(table))
    for each in (table, twin):
        each.step(min(each.legal))
    assert twin.turn() == table.turn()


def test_copies_of_a_new_environment_deal_different_games():
    pickled = pickle.dumps(env("sitting-ducks"))
    tables = [pickle.loads(pickled) for _ in range(3)]
    for table in tables:
        table.reset()
    assert len({(table.turn().view, table.turn().you) for table in tables}) > 1


@pytest.mark.parametrize(
    ("game", "steps", "shown"),
    [("sitting-ducks", 0, "Ducks: blue 5, green 5"), ("duckgeon", 3, ". . ."), (TIC_TAC_TOE, 1, "cells=")],
)
def test_human_mode_shows_the_board(game, steps, shown, capsys):
    table = env(game, render_mode="human")
    table.reset(seed=1)
    for _ in range(steps):
        table.step(min(table.legal))
    assert shown in capsys.readouterr().out
    assert table.render() is None
    assert shown in capsys.readouterr().out


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"render_mode": "rgb_array"}, "ansi or human"),
        ({"encoding": "v9"}, "v0, v1, hashed"),
        ({"rule": 1}, "'rule'"),
    ],
)
def test_a_mistaken_argument_is_named(mistake, cause):
    with pytest.raises(Refused, match=cause):
        env("sitting-ducks", **mistake)
