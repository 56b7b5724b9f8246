"""From keys to one of the prompt's actions: first a card, and then its spaces."""

from msgspec.structs import astuple

from duckhall.protocol import Action, Prompt
from duckhall.protocol.sitting_ducks.actions import Discard, DisorderlyConduct
from duckhall.protocol.sitting_ducks.view import Unplayable

_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1}
_NUMBERS = {str(number + 1): number for number in range(9)}


class Picking:
    cursor: int | None

    def __init__(self, prompt: Prompt, hand: tuple[str, ...], spaces: int) -> None:
        self.prompt = prompt
        self.hand = hand
        self.line = range(spaces)
        self.whys = {hint.card: hint.why for hint in prompt.hints if isinstance(hint, Unplayable)}
        self.discarding = isinstance(prompt.actions[0], Discard)
        self.complaint = ""
        self._pick_card(None)

    @property
    def rearranging(self) -> bool:
        return self.card is not None and isinstance(self._plays(self.card)[0], DisorderlyConduct)

    @property
    def options(self) -> list[int | None]:
        """The cards, or the spaces, that can be picked next. None stands for playing the card as it is."""
        if self.card is None:
            return [place for place in range(len(self.hand)) if self._plays(place)]
        if self.rearranging:
            return [*self.line] if self.spaces else [None, *self.line]
        depth = len(self.spaces)
        ahead = [path[depth:] for path in self._paths() if path[:depth] == self.spaces]
        return list(dict.fromkeys(path[0] if path else None for path in ahead))

    def press(self, key: str) -> Action | None:
        self.complaint = ""
        options = self.options
        if key in _STEPS:
            self.cursor = options[(options.index(self.cursor) + _STEPS[key]) % len(options)]
        elif key in ("escape", "backspace"):
            self._pick_card(self.card if self.spaces else None, self.order)
        elif key == "enter":
            return self._pick(self.cursor)
        elif key.startswith("card "):
            place = int(key[5:])
            if place == self.card and None in options:
                return self._pick(None)
            self._pick_card(None)
            return self._pick(place)
        elif key in _NUMBERS or (key.startswith("space ") and self.card is not None):
            return self._pick(_NUMBERS[key[-1]])
        return None

    def _pick(self, option: int | None) -> Action | None:
        if option not in self.options:
            self.complaint = self._why_not(option or 0)
        elif self.card is None:
            self._pick_card(option)
        elif self.rearranging:
            return self._swap(option)
        else:
            self.spaces += () if option is None else (option,)
            if action := self._paths().get(self.spaces):
                return action
            self.cursor = self.options[0]
        return None

    def _pick_card(self, card: int | None, order: tuple[int, ...] = ()) -> None:
        self.card = card
        self.spaces: tuple[int, ...] = ()
        self.order: tuple[int, ...] = order if order and card is not None else tuple(self.line)
        self.cursor = self.options[0]

    def _swap(self, space: int | None) -> Action | None:
        if space is None:
            return DisorderlyConduct(self.order)
        if self.spaces:
            order, other = list(self.order), self.spaces[0]
            order[space], order[other] = order[other], order[space]
            self._pick_card(self.card, tuple(order))
        else:
            self.spaces, self.cursor = (space,), space
        return None

    def _why_not(self, option: int) -> str:
        if self.card is not None:
            return "It needs no space." if None in self.options else f"Not space {option + 1}."
        return self.whys.get(self.hand[option], "") if option < len(self.hand) else ""

    def _plays(self, place: int) -> list[Action]:
        card = self.hand[place]
        return [action for action in self.prompt.actions if action.type == card or action == Discard(card)]

    def _paths(self) -> dict[tuple[int, ...], Action]:
        """The picked card's actions, by the spaces that each names."""
        assert self.card is not None
        return {() if self.discarding else astuple(action): action for action in self._plays(self.card)}
