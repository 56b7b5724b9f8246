"""Looking ahead: whole games that agree with what one seat has seen."""

import random as shared
from random import Random
from typing import Any, Self

from duckhall.engine import Game, Match, Rules
from duckhall.protocol import Action, Code, DuckhallError, Ended, Record, Refused, Turn

from . import find_game


def can_sample(game: Game) -> bool:
    return game.sample is not None or not game.has_secrets


def impossible(cause: str) -> Refused:
    """What a game's `sample` raises for a turn that no game could reach."""
    return Refused(Code.BAD_MESSAGE, f"The position is impossible: {cause}.")


def typed(turn: Turn) -> Turn:
    """The turn with its game's own types, which a client may have lacked."""
    return find_game(turn.view.type).types.typed_turn(turn) if type(turn.view) is Record else turn


class World:
    """One way that the game might really stand, with every hidden card and all later chance filled in."""

    __slots__ = ("match",)

    def __init__(self, match: Match) -> None:
        self.match = match

    @classmethod
    def sample(cls, turn: Turn, random: Random | None = None) -> Self:
        """A world in which this turn could have arisen. By default its chance comes from `random`."""
        random = random or Random(shared.getrandbits(64))
        game, turn = find_game(turn.view.type), typed(turn)
        rules = game.sample(turn, random) if game.sample else _folded(game, turn)
        if turn.you.seat not in rules.deciding():
            raise impossible(f"seat {turn.you.seat} has nothing to decide")
        for told, sampled in ((turn.view, rules.view()), (turn.you, rules.you(turn.you.seat))):
            if told != sampled:
                raise impossible(f"its history leads to {sampled!r:.300}, and not to {told!r:.300}")
        return cls(Match.at(game, rules, turn, str(random.getrandbits(64))))

    @property
    def seat(self) -> int:
        """Who must decide. Seats that decide at once are asked one after another."""
        return self.match.seat

    @property
    def actions(self) -> tuple[Action, ...]:
        """What that seat may do. It is empty once the game is over."""
        return self.match.actions(self.match.seat)

    @property
    def view(self) -> Any:
        return self.match.rules.view()

    @property
    def ending(self) -> Ended | None:
        """The winners, once the game is over."""
        return self.match.ending

    def turn(self) -> Turn:
        """The open decision, as the deciding seat sees it, to hand to any bot."""
        return self.match.turn(self.match.seat)

    def play(self, action: Action) -> None:
        """Make the open decision. It raises `Refused` if the action is illegal."""
        self.match.play(self.match.seat, action)

    def copy(self) -> Self:
        """A world that goes on separately. The same actions bring the same cards and dice in both."""
        return type(self)(self.match.copy())


def _folded(game: Game, turn: Turn) -> Rules:
    """Without secrets, a seat's history holds every fact."""
    if game.has_secrets:
        raise DuckhallError(f"{game.title} has secrets and no `sample` function, so no world can be drawn.")
    rules = game.rules(turn.seats, turn.options, game.content(turn.options))
    for event in turn.history:
        rules.apply(event)
    return rules
