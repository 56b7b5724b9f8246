import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from duckhall.bots import greedy
from duckhall.lab.rl import SingleAgentEnv, as_bot
from duckhall.protocol import Refused
from tests.rigs.games import GAMES, GOOFSPIEL, TIC_TAC_TOE


def episode(table, seed):
    """The observations, the reward and the info of a game in which the agent takes its first action."""
    seen, info = table.reset(seed=seed)
    trace, over = [], False
    while not over:
        assert np.array_equal(table.action_masks(), seen["action_mask"])
        seen, reward, over, _, info = table.step(seen["action_mask"].argmax())
        trace.append(seen["observation"].tobytes())
        assert not info["illegal"] and (over or reward == 0)
    return trace, reward, info


@pytest.mark.parametrize("game", [*GAMES, TIC_TAC_TOE, GOOFSPIEL])
def test_passes_gymnasiums_own_checks(game):
    check_env(gymnasium.make("duckhall.lab.rl:Duckhall-v0", game=game).unwrapped)


@pytest.mark.parametrize("game", ["sitting-ducks", GOOFSPIEL])
def test_a_seed_repeats_an_episode_and_leaves_the_random_module_alone(game):
    table, before = SingleAgentEnv(game, "random"), random.getstate()
    first = episode(table, 1)
    assert random.getstate() == before
    random.random()
    assert episode(table, 1) == first != episode(table, 2)


def test_listed_opponents_follow_the_agent_and_a_class_is_told_the_end():
    asked, told = set(), []

    def next_to_play(turn):
        asked.add(turn.you.seat)
        return greedy(turn)

    class Last:
        def __call__(self, turn):
            return greedy(turn)

        def ended(self, seat, outcome):
            told.append((seat, outcome.winners))

    _, reward, info = episode(SingleAgentEnv("sitting-ducks", [next_to_play, Last], seat=2), 1)
    [(last, winners)] = told
    assert (info["seat"], asked, last) == (2, {0}, 1)
    assert reward == (1 if 2 in winners else -1)


def test_the_agent_gets_every_seat_and_both_results():
    table = SingleAgentEnv(TIC_TAC_TOE)
    played = [episode(table, seed) for seed in range(30)]
    assert {(info["seat"], reward) for _, reward, info in played} >= {(0, 1), (0, -1), (1, 1), (1, -1)}


def test_a_masked_action_loses_the_episode():
    table = SingleAgentEnv("sitting-ducks")
    seen, _ = table.reset(seed=1)
    _, reward, over, _, info = table.step(seen["action_mask"].argmin())
    assert (reward, over, info["illegal"]) == (-1, True, True)


def test_a_policy_can_be_its_own_opponent():
    policy = as_bot(lambda seen: seen["action_mask"].argmax(), "v1")
    assert episode(SingleAgentEnv("sitting-ducks", policy, 2, encoding="v1"), 1)[1] in (1, -1)


def test_a_pickled_environment_goes_on_from_the_same_position():
    table = SingleAgentEnv("sitting-ducks", "greedy", rulebook=True)
    seen, _ = table.reset(seed=1)
    twin = pickle.loads(pickle.dumps(table))
    for _ in range(5):
        action = seen["action_mask"].argmax()
        seen = table.step(action)[0]
        assert np.array_equal(twin.step(action)[0]["observation"], seen["observation"])


def test_vector_environments_agree_in_one_process_and_in_several():
    traces = []
    for mode, settings in (("sync", {}), ("async", {"context": "spawn"})):
        tables = gymnasium.make_vec("duckhall.lab.rl:Duckhall-v0", 2, mode, settings, game=GOOFSPIEL)
        seen, _ = tables.reset(seed=1)
        rewards = []
        for _ in range(30):
            seen, reward, *_ = tables.step(seen["action_mask"].argmax(1))
            rewards.append(reward.tolist())
        tables.close()
        traces.append((rewards, seen["observation"].tolist()))
    assert traces[0] == traces[1]
    assert np.count_nonzero(traces[0][0]) >= 2


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"opponents": ["greedy"], "seats": 4}, "take 3 opponents"),
        ({"seat": 4}, "0 to 3"),
        ({"seats": 9}, "2 to 6"),
    ],
)
def test_a_mistaken_argument_is_named(mistake, cause):
    with pytest.raises(Refused, match=cause):
        SingleAgentEnv("sitting-ducks", **mistake)
