"""A trained policy as a bot."""

from collections.abc import Callable
from typing import SupportsInt

from duckhall.protocol import Action, Turn

from .encoding import Encoding, Observation, unmasked
from .lookup import find_encoding


def as_bot(
    policy: Callable[[Observation], SupportsInt], encoding: str | Encoding | None = None
) -> Callable[[Turn], Action]:
    """A bot, from a function that answers an observation with an action's number.

    `encoding` is the one that the policy was trained with.
    """

    def bot(turn: Turn) -> Action:
        _, chosen = find_encoding(turn.view.type, encoding)
        legal = chosen.number(turn)
        return unmasked(legal, policy(chosen.observation(turn, legal)))

    return bot
