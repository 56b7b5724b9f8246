"""Sitting Ducks' `search`, and the script that trains its network."""

import random
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from duckhall.bots import greedy, search
from duckhall.engine import Match
from duckhall.games.sitting_ducks import game
from duckhall.games.sitting_ducks.search.afterstates import NOBODY, afterstates, layout
from duckhall.games.sitting_ducks.search.features import features
from duckhall.games.sitting_ducks.search.memory import UNSEEN, Memory
from duckhall.games.sitting_ducks.search.network import chances, trained
from duckhall.protocol.sitting_ducks.actions import DuckShuffle

SCRIPT = Path(__file__).parents[2] / "scripts/train_search.py"


def positions(seats, seed, rulebook=False):
    """Each position of a game between `greedy` bots, with a memory of it."""
    random.seed(seed)
    match, memory = Match.new(game, seats, {"rulebook": rulebook}, seed), Memory(seats)
    match.deal()
    while not match.ending:
        memory.see(match.events())
        yield match, memory
        match.play(match.seat, greedy(match.turn(match.seat)))


@pytest.mark.parametrize(("seats", "rulebook"), [(2, False), (4, True), (6, False)])
def test_an_afterstate_agrees_with_the_true_state_after_the_action(seats, rulebook):
    for match, memory in positions(seats, "afterstates", rulebook):
        assert sorted(memory.discards) == sorted(match.rules.discards)
        for record, action in afterstates(match.turn(match.seat), memory, 3).items():
            [state], after = np.frombuffer(record, layout(seats)), match.copy()
            after.play(match.seat, action)
            pond = after.rules
            assert tuple(state["ducks"]) == pond.ducks
            assert tuple(np.flatnonzero(state["targets"])) == pond.targets
            cards = [space.duck for space in pond.line] + pond.deck
            for known, card in zip(state["cards"][:, 0], cards, strict=False):
                assert known in (UNSEEN, NOBODY if card is None else card)
            if not isinstance(action, DuckShuffle):
                assert UNSEEN not in state["cards"][:4, 0]


def test_it_remembers_who_passed_up_a_shot():
    passes = 0
    for match, memory in positions(4, "passes"):
        seat = (match.seat - 1) % 4
        if memory.passed[seat] & 1 and not {"quick_shot", "misfire"} & set(memory.discards[-1:]):
            passes += 1
            assert "shoot" not in match.rules.hands[seat].hand[:2]
    assert passes


def test_it_only_draws_from_the_random_module(monkeypatch):
    turns = [match.turn(match.seat) for match, _ in positions(4, "draws")]
    assert any("disorderly_conduct" in turn.you.hand for turn in turns)
    random.seed(1)
    for name in ("seed", "setstate"):
        monkeypatch.setattr(random, name, lambda *_: pytest.fail("The generator was reseeded."))
    for turn in turns:
        search(turn)


def test_it_beats_three_greedy_bots():
    random.seed(1)
    seats, games, wins = 4, 200, 0
    for number in range(games):
        match, me = Match.new(game, seats, {}, f"strength {number}"), number % seats
        match.deal()
        while not match.ending:
            match.play(match.seat, (search if match.seat == me else greedy)(match.turn(match.seat)))
        wins += me in match.ending.winners
    assert wins / games > 1 / 3


def test_numpy_is_not_imported_until_it_decides():
    code = "import sys, duckhall.bots, duckhall.games.sitting_ducks; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_training_scripts_gradients_are_the_slopes_of_its_loss():
    turns = [afterstates(match.turn(match.seat), memory, 0) for match, memory in positions(3, "slopes")]
    inputs = features(b"".join(min(options) for options in turns[:20]), 3)
    weights = {name: layer.astype(np.float64) for name, layer in trained().items()}
    targets = np.tile([0.5, 0.3, 0.2], (20, 1))

    def loss(changed):
        return -(targets * np.log(chances(weights | changed, inputs))).sum(1).mean()

    for name, slope in runpy.run_path(SCRIPT)["gradients"](weights, inputs, targets).items():
        step = 1e-8 * np.random.default_rng(0).standard_normal(slope.shape)
        assert loss({name: weights[name] + step}) - loss({}) == pytest.approx((slope * step).sum(), rel=1e-3)


def test_the_training_script_writes_weights_that_fit_the_bot(tmp_path):
    out = tmp_path / "weights.npz"
    subprocess.run([sys.executable, SCRIPT, "--rounds", "2", "--games", "10", "--out", out], check=True)
    with np.load(out) as made:
        assert {name: made[name].shape for name in made} == {
            name: one.shape for name, one in trained().items()
        }
        assert all(np.isfinite(made[name]).all() for name in made)
