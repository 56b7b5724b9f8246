"""A game as a PettingZoo environment, in which each seat is an agent."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any, SupportsInt

import numpy as np
from gymnasium.spaces import Dict, Discrete
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from duckhall.protocol import Action, Code, Refused, Turn

from .encoding import Encoding, Observation, unmasked
from .episodes import RENDER_MODES, Episodes, Setup


def env(
    game: str,
    seats: int | None = None,
    *,
    encoding: str | Encoding | None = None,
    quests: Path | str | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> Environment:
    """An environment for a game's id or file, with its options. By default it has its usual seats."""
    return Environment(Setup(game, seats, encoding, quests, render_mode, options))


class Environment(AECEnv):  # type: ignore[misc]
    """PettingZoo's turn-by-turn interface. Seats that decide at once are stepped one after another."""

    def __init__(self, setup: Setup) -> None:
        self._episodes = episodes = Episodes(setup)
        self.metadata = {"name": episodes.name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = setup.render_mode
        self.possible_agents = agents = [f"seat_{seat}" for seat in range(episodes.seats)]
        self.action_spaces = {agent: episodes.encoding.action_space() for agent in agents}
        self.observation_spaces = {agent: episodes.encoding.observation_space() for agent in agents}
        self._deals: Random | None = None
        self._seat = 0

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a new game. A seed fixes this deal and those after it."""
        # The generator is made here, so that copies of a new environment do not all deal the same games.
        if seed is not None or self._deals is None:
            self._deals = Random(None if seed is None else int(seed))
        self._episodes.deal(f"{self._deals.getrandbits(256):x}")
        self.agents = agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0), dict.fromkeys(agents, 0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._advance()

    def step(self, action: SupportsInt | Action | None) -> None:
        """Play an action's number, or a bot's action as it stands."""
        if self._episodes.match.ending:
            self._was_dead_step(action)
            return
        self._episodes.play(
            self._seat, action if isinstance(action, Action) else unmasked(self.legal, action)
        )
        self._advance()

    def observe(self, agent: str) -> Observation:
        turn = self._episodes.match.turn(self.possible_agents.index(agent))
        return self._episodes.encoding.observation(turn, self.legal if agent == self.agent_selection else ())

    @property
    def legal(self) -> dict[int, Action]:
        """The actions that the mask allows, by number."""
        return self._episodes.legal(self._seat)

    def turn(self) -> Turn:
        """The open decision, for a seat that an ordinary bot plays."""
        return self._episodes.match.turn(self._seat)

    def number(self, action: Action) -> int:
        """The number of a legal action."""
        for number, legal in self.legal.items():
            if legal == action:
                return number
        raise Refused(Code.ILLEGAL_ACTION, f"{action!r} has no number in the mask of {self.agent_selection}.")

    def render(self) -> str | None:
        return self._episodes.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _advance(self) -> None:
        """Select the next agent, or hand out the rewards."""
        if awaited := self._episodes.match.awaited:
            self._seat = awaited[0]
        else:
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = self._cumulative_rewards[agent] = self._episodes.reward(seat)
                self.terminations[agent] = True
        self.agent_selection = self.possible_agents[self._seat]
        if self.render_mode == "human":
            self.render()
