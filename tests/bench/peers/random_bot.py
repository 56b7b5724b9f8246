"""The arena's side of the comparison: a bot that is loaded from a file, as an author's is."""

from random import choice


def play(turn):
    return choice(turn.actions)
