"""Search for any game: Monte Carlo tree search over the information sets of one seat."""

import random as shared
from math import log, sqrt
from random import Random

from duckhall.engine import Match
from duckhall.games.world import World, typed
from duckhall.protocol import Action, Ended, Turn
from duckhall.protocol.wire import SecretAction

BUDGET = 2500
"""Moves to simulate for one decision. It counts work and not time, so a seeded run repeats."""
LONGEST_TRIAL = 500
WORLDS = 24
EXPLORATION = 0.7


class _Node:
    """A move in the tree, with what it has earned the seat that makes it."""

    __slots__ = ("children", "offered", "reward", "visits")

    def __init__(self) -> None:
        self.children: dict[tuple[int, Action], _Node] = {}
        self.offered = self.visits = 0
        self.reward = 0.0

    def promise(self) -> float:
        if not self.visits:
            return float("inf")
        return self.reward / self.visits + EXPLORATION * sqrt(log(self.offered) / self.visits)


def search(turn: Turn) -> Action:
    """The action that was tried most, in trials that favour what has turned out well."""
    turn, random = typed(turn), Random(shared.getrandbits(64))
    if len(turn.actions) == 1:
        only: Action = turn.actions[0]
        return only
    root, spent, worlds = _Node(), 0, list[World]()
    while spent < BUDGET:
        if len(worlds) < WORLDS:
            worlds.append(World.sample(turn, random))
        world = worlds[root.visits % len(worlds)].copy()
        world.match.reseed(str(random.getrandbits(64)))
        spent += _trial(root, world, turn.you.seat, random)
    tried = root.children
    return max(tried, key=lambda move: (tried[move].visits, tried[move].reward))[1]


def _trial(root: _Node, world: World, me: int, random: Random) -> int:
    """Go down the tree as far as a new move, play on at random, and credit the result. It counts moves."""
    node, moves, path = root, 0, list[tuple[int, _Node]]()
    root.visits += 1
    while world.ending is None and moves < LONGEST_TRIAL:
        seat, actions = world.seat, world.actions
        action = random.choice(actions)
        # Another seat's secret stays out of the tree, or later choices would be made knowing it.
        if node.visits and (seat == me or not isinstance(action, SecretAction)):
            node, action = _select(node, seat, random.sample(actions, len(actions)))
            path.append((seat, node))
        world.play(action)
        moves += 1
    for seat, node in path:
        node.visits += 1
        node.reward += _reward(world.ending, seat, world.match)
    return moves


def _select(parent: _Node, seat: int, actions: list[Action]) -> tuple[_Node, Action]:
    options = [(parent.children.get((seat, one)) or _add(parent, seat, one), one) for one in actions]
    for node, _ in options:
        node.offered += 1
    return max(options, key=lambda option: option[0].promise())


def _add(parent: _Node, seat: int, action: Action) -> _Node:
    node = parent.children[seat, action] = _Node()
    return node


def _reward(ending: Ended | None, seat: int, match: Match) -> float:
    """From 0 to 1: the share of rivals beaten, with a tie as half. A trial that was cut short is a tie."""
    rivals = [other for other in range(match.rules.seats) if other != seat]
    if ending is None:
        return 0.5
    if match.game.cooperative or not rivals:
        return seat in ending.winners
    own = ending.place(seat)
    return sum((own < place) + (own == place) / 2 for place in map(ending.place, rivals)) / len(rivals)
