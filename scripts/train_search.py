"""Train the value network of Sitting Ducks' `search`, by TD(λ) on afterstates, against `greedy`."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import click
import numpy as np

from duckhall.engine import Match
from duckhall.games.sitting_ducks import game
from duckhall.games.sitting_ducks.greedy import greedy
from duckhall.games.sitting_ducks.rules import SittingDucks
from duckhall.games.sitting_ducks.search.afterstates import afterstates
from duckhall.games.sitting_ducks.search.features import Floats, Inputs, features
from duckhall.games.sitting_ducks.search.memory import Memory
from duckhall.games.sitting_ducks.search.network import WEIGHTS, Weights, chances, forward

TABLES = {4: 0.72, 2: 0.1, 3: 0.05, 5: 0.04, 6: 0.09}
"""The share of the games, by number of seats."""
RULEBOOK = 0.2
ORDERS = 24
HIDDEN = 128, 32
LAMBDA = 0.35
RATE = 0.004
DECAY = 0.1
BATCH = 1024
REPLAYED = 3
"""How many older rounds are learned from again, beside each new one."""


@dataclass(frozen=True)
class Games:
    """Games that were played side by side, at tables of one size."""

    seats: int
    chosen: bytes
    """The learner's afterstates, step by step."""
    playing: list[list[int]]
    """The games that each step has an afterstate of."""
    outcomes: Floats
    """Each seat's share of the ducks when the learner won or lost, counted from the learner."""


def play(weights: Weights, seats: int, count: int) -> Games:
    """Play games in step, so that one pass of the network decides for all of them."""
    matches = [deal(seats) for _ in range(count)]
    memories = [Memory(seats) for _ in matches]
    chosen, steps, playing = bytearray(), [], list(range(count))
    while playing := [number for number in playing if advance(matches[number], number % seats)]:
        offers = []
        for number in playing:
            turn = matches[number].turn(number % seats)
            memories[number].see(turn.events)
            offers.append(afterstates(turn, memories[number], ORDERS))
        wins = iter(values(weights, [state for offer in offers for state in offer], seats))
        for number, offer in zip(playing, offers, strict=True):
            _, best = max((next(wins), state) for state in offer)
            matches[number].play(number % seats, offer[best])
            chosen += best
        steps.append(playing)
    ducks = [np.roll(ducks_of(match), -number) for number, match in enumerate(matches)]
    shares = np.array(ducks, np.float32) + 1e-6
    return Games(seats, bytes(chosen), steps, shares / shares.sum(1, keepdims=True))


def deal(seats: int) -> Match:
    match = Match.new(game, seats, {"rulebook": random.random() < RULEBOOK}, str(random.getrandbits(64)))
    match.deal()
    return match


def advance(match: Match, learner: int) -> bool:
    """Play the other seats, and say whether the learner is then to decide, with a duck left."""
    while match.awaited and (seat := match.awaited[0]) != learner:
        match.play(seat, greedy(match.turn(seat)))
    return not match.ending and ducks_of(match)[learner] > 0


def ducks_of(match: Match) -> tuple[int, ...]:
    assert isinstance(match.rules, SittingDucks)
    return match.rules.ducks


def values(weights: Weights, states: Sequence[bytes], seats: int) -> Iterator[float]:
    """The learner's chance to win from each afterstate, in batches that fit the processor's cache."""
    for start in range(0, len(states), BATCH):
        yield from chances(weights, features(b"".join(states[start : start + BATCH]), seats))[:, 0].tolist()


def examples(weights: Weights, games: Games) -> tuple[Floats, ...]:
    """The inputs of the chosen afterstates, and their λ-returns under these weights."""
    inputs = features(games.chosen, games.seats)
    predicted = chances(weights, inputs)
    returns, targets, end = games.outcomes.copy(), np.empty_like(predicted), len(predicted)
    for playing in reversed(games.playing):
        step = slice(end - len(playing), end)
        targets[step] = returns[playing]
        returns[playing] = LAMBDA * returns[playing] + (1 - LAMBDA) * predicted[step]
        end = step.start
    return *inputs, targets


def gradients(weights: Weights, inputs: Inputs, targets: Floats) -> Weights:
    """Of the mean cross-entropy between the targets and the network's chances."""
    first, second, last, predicted = forward(weights, inputs)
    error = ((predicted - targets) / len(targets)).reshape(-1, 1)
    at_second = error * last * (second > 0)
    at_first = at_second @ weights["second"].T * (first > 0)
    return {
        "own": inputs.own.reshape(len(error), -1).T @ at_first,
        "shared": inputs.shared.T @ at_first.reshape(*targets.shape, -1).sum(1),
        "second": first.T @ at_second,
        "bias": at_second.sum(0, keepdims=True),
        "stakes": inputs.stakes.reshape(len(error), -1).T @ (error * second),
    }


class Soap:
    """The SOAP optimiser for one matrix: AdamW, in the eigenbasis of its gradients' rows and columns.

    The inputs are strongly correlated, and it learns far more from each game than plain Adam does.
    """

    def __init__(self, layer: Floats) -> None:
        self.layer, self.steps = layer.copy(), 0
        self._mean, self._square = np.zeros_like(layer), np.zeros_like(layer)
        self._rows, self._columns = (np.zeros((size, size), np.float32) for size in layer.shape)

    def step(self, slope: Floats, rate: float) -> None:
        self._rows += 0.01 * (slope @ slope.T - self._rows)
        self._columns += 0.01 * (slope.T @ slope - self._columns)
        if self.steps < 20 or self.steps % 50 == 0:
            self._basis = [np.linalg.eigh(one).eigenvectors for one in (self._rows, self._columns)]
        self.steps += 1
        left, right = self._basis
        self._mean += 0.1 * (slope - self._mean)
        self._square += max(0.02, 1 / self.steps) * ((left.T @ slope @ right) ** 2 + 1e-20 - self._square)
        change = left.T @ self._mean @ right / (np.sqrt(self._square) + 1e-7)
        self.layer -= rate * (left @ change @ right.T + DECAY * self.layer)


class Learner:
    """The weights in training. Their moving average plays, and is what gets saved."""

    def __init__(self, generator: np.random.Generator) -> None:
        match = deal(2)
        inputs = features(b"".join(afterstates(match.turn(match.awaited[0]), Memory(2), 0)), 2)
        first, second = HIDDEN
        self.average: Weights = {
            "own": 0.04 * generator.standard_normal((inputs.own.shape[-1], first), np.float32),
            "shared": 0.01 * generator.standard_normal((inputs.shared.shape[-1], first), np.float32),
            "second": 0.1 * generator.standard_normal((first, second), np.float32),
            "bias": 0.01 * generator.standard_normal((1, second), np.float32),
            "stakes": 0.01 * generator.standard_normal((inputs.stakes.shape[-1], second), np.float32),
        }
        self._optimisers = {name: Soap(layer) for name, layer in self.average.items()}
        self._generator = generator

    def learn(self, rounds: Sequence[Sequence[Games]], rate: float) -> None:
        """One shuffled pass over these rounds. A batch is of one table size."""
        batches = []
        for same_size in zip(*rounds, strict=True):
            parts = [examples(self.average, games) for games in same_size]
            columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
            order = self._generator.permutation(len(columns[0]))
            batches += [(columns, rows) for rows in np.array_split(order, max(1, len(order) // BATCH))]
        random.shuffle(batches)
        for columns, rows in batches:
            *inputs, targets = (column[rows] for column in columns)
            weights = {name: soap.layer for name, soap in self._optimisers.items()}
            for name, slope in gradients(weights, Inputs(*inputs), targets).items():
                soap = self._optimisers[name]
                soap.step(slope, rate)
                self.average[name] += max(0.01, 3 / (soap.steps + 2)) * (soap.layer - self.average[name])


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--rounds", type=click.IntRange(1), default=720, help="Rounds of playing and then learning.")
@click.option("--games", type=click.IntRange(1), default=1000, help="Games in a round.")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="[default: the bot's own file]")
def train(rounds: int, games: int, seed: int, out: Path | None) -> None:
    random.seed(seed)
    learner = Learner(np.random.default_rng(seed))
    past: list[list[Games]] = []
    for number in range(rounds):
        past.append([play(learner.average, seats, ceil(games * share)) for seats, share in TABLES.items()])
        replayed = random.choices(past[len(past) // 3 :], k=REPLAYED)
        learner.learn([past[-1], *replayed], RATE * (1 - number / rounds))
        wins = ", ".join(f"{one.outcomes[:, 0].mean():.0%} at {one.seats} seats" for one in past[-1])
        click.echo(f"Round {number + 1}: won {wins}")
    np.savez(
        out or WEIGHTS,
        allow_pickle=False,
        **{name: layer.astype(np.float16) for name, layer in learner.average.items()},
    )


if __name__ == "__main__":
    train()
