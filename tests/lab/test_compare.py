from collections import Counter
from random import Random

import pytest

from duckhall.lab.compare import Duel
from duckhall.lab.compare.sequential import SequentialTest
from duckhall.lab.offline.setup import Setup
from tests.lab.commands import duckhall, result
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE


def verdicts(runs, margin, gap, draws=0):
    """Of simulated runs, in which the new bot wins `gap` more of the games than the old."""
    random, found = Random(1), Counter()
    new, old = (1 - draws + gap) / 2, (1 - draws - gap) / 2
    pair = {1: new**2, 0.5: 2 * new * draws, 0: 2 * new * old + draws**2, -0.5: 2 * old * draws, -1: old**2}
    for _ in range(runs):
        test = SequentialTest(margin)
        while test.verdict == "undecided":
            for sample in random.choices(list(pair), list(pair.values()), k=100):
                if test.verdict == "undecided":
                    test.add(sample)
        found[test.verdict] += 1
    return found


@pytest.mark.parametrize(("margin", "draws", "least"), [(0.05, 0, 35), (0.2, 0, 20), (0.05, 0.9, 0)])
def test_equal_bots_are_called_different_in_at_most_about_50_runs_of_1000(margin, draws, least):
    found = verdicts(1000, margin, 0, draws)
    assert least <= found["stronger"] + found["weaker"] <= 65


def test_a_gap_as_large_as_the_margin_is_found_in_95_runs_of_100():
    found = verdicts(300, 0.1, -0.1)
    assert found["weaker"] >= 280 and not found["stronger"]


@pytest.mark.parametrize(
    ("game", "seats", "taken"), [("sitting-ducks", 4, 2), ("sitting-ducks", 5, 3), ("duckgeon", 3, 3)]
)
def test_the_bots_swap_seats_on_each_deal(game, seats, taken):
    duel = Duel.between(Setup(game, "seed"), "new", "old", seats, 20)
    for number in range(0, 20, 2):
        one, other = ([duel.bots[bot] for bot in duel.seating(game)] for game in (number, number + 1))
        assert one.count("new") == taken and all(a != b for a, b in zip(one, other, strict=True))
        assert duel.match(number).seed == duel.match(number + 1).seed != duel.match(number + 2).seed


def test_it_stops_as_soon_as_it_knows_with_any_number_of_jobs(tmp_path):
    command = "compare", "sitting-ducks", "greedy", "random", "--seed", 1
    one, three = (result(tmp_path, *command, "--jobs", jobs) | {"seconds": 0} for jobs in (1, 3))
    assert one == three and one["verdict"] == "stronger" and one["games"] < 100


def test_it_says_when_a_bot_is_weaker_no_different_or_not_yet_known(tmp_path):
    def says(*arguments):
        return duckhall(tmp_path, "compare", *arguments, "--seed", 1).stdout

    assert says("duckgeon", "random", "greedy", "--margin", 30).startswith("random is weaker than greedy.")
    assert says(GOOFSPIEL, "random", "random", "--margin", 20).startswith("No difference found.")
    assert says(TIC_TAC_TOE, "random", "random", "--games", 10).startswith("Undecided")
