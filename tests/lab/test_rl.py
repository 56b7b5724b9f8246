import random
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from duckhall.bots import greedy
from duckhall.games.world import World
from duckhall.lab.rl import env
from duckhall.lab.rl import sitting_ducks as pond
from duckhall.lab.rl.environment import ENCODINGS
from duckhall.protocol import Refused
from duckhall.protocol.sitting_ducks.actions import DisorderlyConduct, Shoot
from duckhall.protocol.sitting_ducks.view import SittingDucksView, SittingDucksYou, Space
from tests.rigs.games import GAMES

SET_UPS = [
    (id, seats) for id, game in GAMES.items() for seats in (game.guide.min_seats, game.guide.max_seats)
]


# PettingZoo warns of masked observations in any game but its own.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@pytest.mark.parametrize(("game", "seats"), SET_UPS)
def test_passes_pettingzoos_own_tests(game, seats):
    api_test(env(game, seats), num_cycles=100)
    seed_test(lambda: env(game, seats), num_cycles=100)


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


@pytest.mark.parametrize("game", GAMES)
def test_an_observation_holds_nothing_that_the_seat_cannot_see(game):
    table = env(game)
    table.reset(seed=2)
    for _ in range(15):
        table.step(max(table.legal))
    seen = table.observe(table.agent_selection)["observation"]
    for _ in range(5):
        other = World.sample(table.turn()).turn()
        assert np.array_equal(seen, ENCODINGS[game].observe(other.view, other.you))
    waiting = [agent for agent in table.agents if agent != table.agent_selection]
    assert not any(table.observe(agent)["action_mask"].any() for agent in waiting)


def test_seats_are_counted_from_the_observer():
    line = (Space(1, hidden=0), *[Space()] * 4, Space(2, diving=1))
    seen = pond.ENCODING.observe(
        SittingDucksView(2, line, (5,), (3, 4, 5)), SittingDucksYou(1, ("shoot", "shoot"))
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
