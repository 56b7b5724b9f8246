"""The `search` bot: it looks one action ahead, and scores each result with a value network."""

from duckhall.protocol import Action, Turn

from ..greedy import greedy
from .memory import Memory

ORDERS = 240
"""How many of the 720 orders of Disorderly Conduct it tries."""


def search(turn: Turn) -> Action:
    """The action after which it is likeliest to win. With no ducks left, it plays as `greedy` does."""
    # These import NumPy, which would slow the start of every command.
    from .afterstates import afterstates
    from .features import features
    from .network import chances, trained

    if not turn.view.ducks[turn.you.seat]:
        return greedy(turn)
    memory = Memory(len(turn.view.ducks))
    memory.see(turn.history)
    options = afterstates(turn, memory, ORDERS)
    wins = chances(trained(), features(b"".join(options), memory.seats))[:, 0]
    return list(options.values())[int(wins.argmax())]
