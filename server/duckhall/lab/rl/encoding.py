"""How a game's turns and actions are written as numbers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, SupportsInt

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import ArrayLike, NDArray
from rich.pretty import pretty_repr

from duckhall.protocol import Action, Code, Refused, Turn

LARGEST = 255

type Observation = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Encoding:
    """A game's observation and action spaces. Its functions get only what a seat may see."""

    actions: int
    """How many action numbers there are."""
    number: Callable[[Turn], dict[int, Action]]
    """The legal actions, by their numbers."""
    features: int
    """The length of an observation."""
    observe: Callable[[Turn], ArrayLike]
    """The observation, as numbers from 0 to 255. It is also asked of seats that are not deciding."""
    draw: Callable[[Any], str] = pretty_repr
    """From a view to the board, as text."""

    def action_space(self) -> Discrete[np.int64]:
        return Discrete(self.actions)

    def observation_space(self) -> Dict:
        return Dict(
            observation=Box(0, LARGEST, (self.features,), np.float32),
            action_mask=Box(0, 1, (self.actions,), np.int8),
        )

    def mask(self, legal: Iterable[int]) -> NDArray[np.int8]:
        mask = bytearray(self.actions)
        for number in legal:
            mask[number] = 1
        return np.frombuffer(mask, np.int8)

    def observation(self, turn: Turn, legal: Iterable[int]) -> Observation:
        return {"observation": np.array(self.observe(turn), np.float32), "action_mask": self.mask(legal)}


def unmasked(legal: Mapping[int, Action], number: SupportsInt | None) -> Action:
    """The action with this number. It raises `Refused` if the mask does not allow it."""
    action = None if number is None else legal.get(int(number))
    if action is None:
        raise Refused(Code.ILLEGAL_ACTION, f"Action {number} is not in the mask.")
    return action
