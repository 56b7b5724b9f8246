"""For a bot's tests: a position that the test describes, and the bot's move in it."""

from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any

from duckhall.bots.entrants import PythonBot
from duckhall.bots.hosting import awaited, checked
from duckhall.bots.loading import load_entrant
from duckhall.engine import Game, Match
from duckhall.games import load_game
from duckhall.games.world import World
from duckhall.protocol import Action, Code, DuckhallError, Refused


def position(
    game: Game | str,
    *actions: Action | Mapping[str, Any],
    seats: int | None = None,
    options: Mapping[str, Any] | None = None,
    seed: str = "",
) -> World:
    """A game after its deal and these actions. Seats that decide at once take their actions in order."""
    game = load_game(game) if isinstance(game, str) else game
    match = Match.new(game, game.guide.usual_seats if seats is None else seats, options, seed)
    match.deal()
    world = World(match)
    for number, action in enumerate(actions, 1):
        try:
            world.play(checked(action, game))
        except DuckhallError as error:
            raise DuckhallError(f"Action {number}, {action!r}, cannot be played. {error}") from None
    return world


def ask(bot: str | Callable[..., Any], world: World) -> Action:
    """The move that a bot makes there. `bot` is a function, a class, or a name as in the arena.

    The world is left as it is. An illegal move raises `Refused`, and the bot's own exceptions pass through.
    """
    if world.ending:
        raise Refused(Code.ILLEGAL_ACTION, "The game is over.")
    game = world.match.game
    with closing(load_entrant(bot, game) if isinstance(bot, str) else PythonBot(bot)) as entrant:
        action = checked(awaited(entrant.new()(world.match.turn(world.seat, "test"))), game)
    world.copy().play(action)
    return action
