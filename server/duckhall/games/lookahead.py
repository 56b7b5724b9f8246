"""Successive halving: try each candidate in sampled worlds, and spend the most work on the most promising."""

import random as shared
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, log2
from random import Random

from duckhall.protocol import Action, Turn, View

from .world import World


@dataclass(frozen=True)
class Search:
    """A bot, made from what it needs to know of one game."""

    candidates: Callable[[Turn], dict[Action, float]]
    """The actions worth trying, each with a head start that the trials must make up."""
    policy: Callable[[Turn, Callable[[], float]], Action]
    """How every seat is taken to play afterwards, given a source of chance for its ties."""
    far_enough: Callable[[Turn, World, int], bool]
    """Whether a trial from this turn may stop, after so many moves."""
    value: Callable[[Turn, View], float]
    """How good the place where it stopped is, for the seat whose turn this was."""
    budget: int
    """Moves to simulate for one decision. It counts work and not time, so a seeded run repeats."""

    def __call__(self, turn: Turn) -> Action:
        totals = self.candidates(turn)
        spent = 0
        while len(totals) > 1:
            limit = spent + max(1, (self.budget - spent) / ceil(log2(len(totals))))
            while spent < limit:
                # All candidates meet the same cards, dice and ties, so most of the luck cancels out.
                world, ties = World.sample(turn), shared.getrandbits(32)
                for action in totals:
                    trial = world.copy()
                    spent += self._play_out(turn, trial, action, Random(ties))
                    totals[action] += self.value(turn, trial.view)
            better_half = sorted(totals, key=totals.__getitem__, reverse=True)[: ceil(len(totals) / 2)]
            totals = {action: totals[action] for action in better_half}
        return next(iter(totals))

    def _play_out(self, turn: Turn, world: World, action: Action, random: Random) -> int:
        world.play(action)
        moves = 1
        while world.ending is None and not self.far_enough(turn, world, moves):
            world.play(self.policy(world.turn(), random.random))
            moves += 1
        return moves
