"""The class that a game's rules extend."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, Self

from duckhall.protocol import Action, DuckhallError, Hint, View, You

from .chance import Chance
from .facts import Facts


class BrokenRules(DuckhallError):
    """A game did something that the engine does not allow."""


class UndeclaredFact(BrokenRules):
    """The rules yielded a fact that could not be read back."""


class Rules(ABC):
    """The true state of one game, and the rules that play on it. Only `apply` changes it.

    `deal`, `resolve` and `settle` yield facts. Each is applied before the generator goes on,
    so a rule always reads the state as it now stands.
    """

    def __init__(self, seats: int, options: Any = None, content: Any = None) -> None:
        self.seats = seats
        self.options = options
        self.content = content
        self.setup()

    def setup(self) -> None:  # noqa: B027
        """Set the state as it is before the deal, from `seats`, `options` and `content`."""

    def deal(self, chance: Chance) -> Facts:
        """All that happens before the first decision."""
        return ()

    @abstractmethod
    def deciding(self) -> Iterable[int]:
        """The seats to prompt: one, or several at once. It is asked again when all of them have acted."""

    @abstractmethod
    def actions(self, seat: int) -> Iterable[Action]:
        """What a prompted seat may do, each once."""

    def resolve(self, seat: int, action: Any, chance: Chance) -> Facts:
        """All that follows one seat's action, whose `Played` has been applied."""
        return ()

    def settle(self, chance: Chance) -> Facts:
        """All that follows once every prompted seat has acted."""
        return ()

    @abstractmethod
    def apply(self, fact: Any) -> None:
        """Fold in one fact. It uses no chance and judges nothing, so a stored game outlives a rule's fix."""

    @abstractmethod
    def view(self) -> View:
        """What everyone may know."""

    def you(self, seat: int) -> You:
        """What one seat alone may know."""
        return You(seat)

    def hints(self, seat: int) -> Sequence[Hint]:
        """Advice to go with a prompt."""
        return ()

    def objection(self, seat: int, action: Any) -> str | None:
        """Why an action that is not listed is refused. None accepts it all the same."""
        return "That is not one of the actions on offer."

    def copy(self) -> Self:
        """A state that goes on separately. Search copies often, so a faster one makes it faster."""
        return deepcopy(self)
