"""A game as a Gymnasium environment, in which bots play every seat but one."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from numpy.typing import NDArray

from duckhall.bots import stand_in
from duckhall.bots.entrants import Entrant, Player, PythonBot
from duckhall.bots.hosting import awaited, checked
from duckhall.bots.loading import load_entrant
from duckhall.lab.offline.playout import outcome_of
from duckhall.protocol import Code, Refused

from .encoding import Encoding, Observation
from .episodes import RENDER_MODES, Episodes, Setup

MAX_DEALS = 1000
"""How many games in a row may end before the agent's first decision."""

type Opponent = str | Callable[..., Any]


class SingleAgentEnv(gymnasium.Env[dict[str, Any], SupportsInt]):
    """One seat of a game. `opponents` is one bot for every other seat, or a list in the order of play."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        opponents: Opponent | Sequence[Opponent] | None = None,
        seats: int | None = None,
        *,
        seat: int | None = None,
        encoding: str | Encoding | None = None,
        quests: Path | str | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        listed = None if opponents is None or isinstance(opponents, str) or callable(opponents) else opponents
        seats = len(listed) + 1 if seats is None and listed is not None else seats
        self._episodes = episodes = Episodes(Setup(game, seats, encoding, quests, render_mode, options))
        others = episodes.seats - 1
        self._opponents: list[Any] = (
            [opponents or stand_in(episodes.game)] * others if listed is None else [*listed]
        )
        if len(self._opponents) != others:
            message = f"{episodes.seats} seats take {others} opponents, not {len(self._opponents)}."
            raise Refused(Code.BAD_OPTIONS, message)
        if seat not in (None, *range(episodes.seats)):
            raise Refused(Code.BAD_OPTIONS, f"There is no seat {seat!r}. The seats are 0 to {others}.")
        self.render_mode = render_mode
        self.action_space = episodes.encoding.action_space()
        self.observation_space = episodes.encoding.observation_space()
        self._fixed_seat, self._seat, self._room = seat, 0, ""
        self._load_opponents()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal, and let the bots play up to the agent's first decision."""
        super().reset(seed=seed)
        for _ in range(MAX_DEALS):
            drawn = int(self.np_random.integers(self._episodes.seats))
            self._seat = drawn if self._fixed_seat is None else self._fixed_seat
            self._room = self.np_random.bytes(8).hex()
            self._players.clear()
            self._episodes.deal(self.np_random.bytes(32).hex())
            self._play_opponents()
            if not self._episodes.match.ending:
                return self._observation(), {"seat": self._seat}
        raise Refused(Code.BAD_OPTIONS, f"{MAX_DEALS:,} games ended before the agent had a decision.")

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play an action, and then the bots. A masked action loses the episode, and sets `illegal`."""
        episodes = self._episodes
        chosen = episodes.legal(self._seat).get(int(action))
        if chosen is None:
            return self._observation(), -1.0, True, False, {"seat": self._seat, "illegal": True}
        episodes.play(self._seat, chosen)
        self._play_opponents()
        reward, over = float(episodes.reward(self._seat)), episodes.match.ending is not None
        return self._observation(), reward, over, False, {"seat": self._seat, "illegal": False}

    def action_masks(self) -> NDArray[np.bool]:
        """The mask, under the name that sb3-contrib asks for."""
        return self._episodes.encoding.mask(self._episodes.legal(self._seat)).astype(bool)

    def render(self) -> Any:
        return self._episodes.render()

    def close(self) -> None:
        for entrant in self._entrants:
            entrant.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy loads its own opponents."""
        return {name: value for name, value in vars(self).items() if name not in ("_entrants", "_players")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._load_opponents()

    def _load_opponents(self) -> None:
        self._players: dict[int, Player] = {}
        self._entrants: list[Entrant] = [
            PythonBot(bot) if callable(bot) else load_entrant(bot, self._episodes.game)
            for bot in self._opponents
        ]

    def _player(self, seat: int) -> Player:
        if seat not in self._players:
            self._players[seat] = self._entrants[(seat - self._seat - 1) % self._episodes.seats].new()
        return self._players[seat]

    def _play_opponents(self) -> None:
        """Where seats decide at once, the agent goes first."""
        episodes, match = self._episodes, self._episodes.match
        with _seeded(int(self.np_random.integers(2**63))):
            while match.awaited and self._seat not in match.awaited:
                seat = match.awaited[0]
                answer = awaited(self._player(seat)(match.turn(seat, self._room)))
                episodes.play(seat, checked(answer, episodes.game))
            for seat, player in self._players.items() if match.ending else ():
                awaited(player.ended(seat, outcome_of(match)))

    def _observation(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._episodes.encoding.observation(
            self._episodes.match.turn(self._seat), self._episodes.legal(self._seat)
        )


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Bots draw from the `random` module. Lend it a seed, and give the program its own state back."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)


gymnasium.register("Duckhall-v0", f"{__name__}:SingleAgentEnv")
