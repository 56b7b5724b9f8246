"""The built-in bots. Their own chance comes from the `random` module, never from the game's seed."""

from collections.abc import Callable
from random import choice

from duckhall.engine import Game
from duckhall.games import find_game
from duckhall.games.world import can_sample, typed
from duckhall.protocol import Action, Code, Refused, Turn

from . import mcts

type BuiltIn = Callable[[Turn], Action]


def random(turn: Turn) -> Action:
    """Any listed action."""
    action: Action = choice(turn.actions)
    return action


def greedy(turn: Turn) -> Action:
    """The action that does most for it at once, in a game that has such a bot."""
    return bot_of(find_game(turn.view.type), "greedy")(typed(turn))


def search(turn: Turn) -> Action:
    """The action that turns out best in sampled games."""
    return bot_of(find_game(turn.view.type), "search")(typed(turn))


BOTS: dict[str, BuiltIn] = {"random": random, "greedy": greedy, "search": search}
"""The names that mean a built-in bot in any game."""
QUICK = frozenset({"random", "greedy"})
"""A server runs these on its loop, and every other bot in another process."""


def bots_of(game: Game) -> dict[str, BuiltIn]:
    """The bots that can play a game, by name."""
    bots: dict[str, BuiltIn] = {"random": random, **game.bots}
    if can_sample(game):
        bots.setdefault("search", mcts.search)
    return bots


def bot_of(game: Game, name: str) -> BuiltIn:
    bot = game.bots.get(name) or bots_of(game).get(name)
    if bot is None:
        message = f"There is no bot {name[:40]!r} for {game.title}. The bots are {', '.join(bots_of(game))}."
        raise Refused(Code.BAD_OPTIONS, message)
    return bot


def stand_in(game: Game) -> str:
    """The name of the bot that fills a seat when no one says which."""
    return "greedy" if "greedy" in game.bots else "random"
