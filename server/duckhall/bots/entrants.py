"""Entrants: other people's bots, in one form for the arena, tournaments and servers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from duckhall.protocol import Outcome, Turn

from .imports import Imports


class Player(Protocol):
    """A bot in one seat of one game. Either method may return an awaitable."""

    def __call__(self, turn: Turn) -> Any: ...

    def ended(self, seat: int, outcome: Outcome) -> Any: ...


class Entrant(Protocol):
    """A bot that plays many games."""

    def new(self) -> Player:
        """Its player for one seat of one game. None of the bot's code runs until that is called."""

    def interrupt(self) -> None:
        """Kill any process of its own, from any thread. The next decision starts another."""

    def close(self) -> None:
        """Let any process of its own end."""


@dataclass(frozen=True)
class PythonBot:
    """A function, or a class that gets an object for each seat of each game."""

    target: Callable[..., Any]
    imports: Imports | None = None

    def new(self) -> Player:
        return _PythonPlayer(self.target, self.imports)

    def interrupt(self) -> None:
        """It has no process."""

    def close(self) -> None:
        """It has no process."""


class _PythonPlayer:
    __slots__ = ("_bot", "_imports", "_target")

    def __init__(self, target: Callable[..., Any], imports: Imports | None) -> None:
        self._target = target
        self._imports = imports
        self._bot: Callable[[Turn], Any] | None = None

    def __call__(self, turn: Turn) -> Any:
        if self._imports is not None:
            self._imports.activate()
        bot = self._bot
        if bot is None:
            bot = self._bot = self._target() if isinstance(self._target, type) else self._target
        return bot(turn)

    def ended(self, seat: int, outcome: Outcome) -> Any:
        if self._bot is not self._target and (ended := getattr(self._bot, "ended", None)):
            if self._imports:
                self._imports.activate()
            return ended(seat, outcome)
