"""A match behind PettingZoo's turn-by-turn interface."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from duckhall.engine import Game, Match
from duckhall.games import load_game, with_quests
from duckhall.protocol import Action, Bot, Code, Options, Refused, Turn, View, You

from . import duckgeon, sitting_ducks

ENCODINGS = {"sitting-ducks": sitting_ducks.ENCODING, "duckgeon": duckgeon.ENCODING}

type Observation = dict[str, NDArray[Any]]


def env(
    game: str,
    seats: int | None = None,
    *,
    rulebook: bool = False,
    quest: str = "",
    quests: Path | str | None = None,
    render_mode: str | None = None,
) -> Environment:
    """An environment for a game. By default it has the game's usual number of seats."""
    rules = with_quests(load_game(game), None if quests is None else Path(quests))
    seats = rules.guide.usual_seats if seats is None else seats
    return Environment(rules, seats, rules.read_options({"rulebook": rulebook, "quest": quest}), render_mode)


def as_bot(policy: Callable[[Observation], int]) -> Bot:
    """A bot, from a function that answers an observation with an action's number."""

    def bot(turn: Turn) -> Action:
        legal = ENCODINGS[turn.view.type].number(turn.actions, turn.view)
        return _unmasked(legal, policy(_observation(turn.view, turn.you, legal)))

    return bot


def _observation(view: View, you: You, legal: Iterable[int]) -> Observation:
    encoding = ENCODINGS[view.type]
    mask = bytearray(encoding.actions)
    for number in legal:
        mask[number] = 1
    return {
        "observation": np.frombuffer(encoding.observe(view, you), np.uint8).astype(np.float32),
        "action_mask": np.frombuffer(mask, np.int8),
    }


def _unmasked(legal: dict[int, Action], number: int | None) -> Action:
    action = None if number is None else legal.get(int(number))
    if action is None:
        raise Refused(Code.ILLEGAL_ACTION, f"Action {number} is not in the mask.")
    return action


class Environment(AECEnv):  # type: ignore[misc]
    """Each seat is an agent. At the end each winner gets 1, and everyone else -1."""

    _match: Match

    def __init__(self, game: Game, seats: int, options: Options, render_mode: str | None = None) -> None:
        game.check_seats(seats)
        self.metadata = {"name": f"{game.id}_v0", "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self._game, self._options, self._content = game, options, game.content(options)
        self._encoding = ENCODINGS[game.id]
        self._deals = Random()
        features, actions = self._encoding.features, self._encoding.actions
        self.action_spaces = {agent: Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, 255, (features,), np.float32), action_mask=Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a new game. A seed fixes this deal and those after it."""
        if seed is not None:
            self._deals.seed(int(seed))
        self.agents = agents = self.possible_agents.copy()
        deal = f"{self._deals.getrandbits(256):x}"
        self._match = Match.new(self._game, len(agents), self._options, deal, self._content)
        self._match.deal()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0), dict.fromkeys(agents, 0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._ask()

    def step(self, action: int | None) -> None:
        if self._match.ending is not None:
            self._was_dead_step(action)
            return
        self._match.play(self._match.seat, _unmasked(self.legal, action))
        self._ask()
        if ending := self._match.ending:
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = self._cumulative_rewards[agent] = 1 if seat in ending.winners else -1
                self.terminations[agent] = True

    def observe(self, agent: str) -> Observation:
        you = self._match.rules.you(self.possible_agents.index(agent))
        return _observation(self._view, you, self.legal if agent == self.agent_selection else ())

    def turn(self) -> Turn:
        """The open decision, for a seat that an ordinary bot plays."""
        return self._match.turn(self._match.seat)

    def number(self, action: Action) -> int:
        """The number of a legal action, to pass to `step`."""
        for number, legal in self.legal.items():
            if legal == action:
                return number
        raise Refused(Code.ILLEGAL_ACTION, f"{action!r} is not open to {self.agent_selection}.")

    def render(self) -> str | None:
        """In `ansi` mode, the public position as JSON."""
        return msgspec.json.encode(self._view).decode() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _ask(self) -> None:
        self._view = self._match.rules.view()
        self.legal = self._encoding.number(self._match.actions(self._match.seat), self._view)
        """The actions that the mask allows, by number."""
        self.agent_selection = self.possible_agents[self._match.seat]
