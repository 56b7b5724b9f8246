"""What a game's author imports. It is pure: no I/O, no clock and no asyncio."""

from duckhall.protocol.shapes import BySeat, Cell, Column, Grid, Row, Seat
from duckhall.protocol.wire import (
    Action,
    Ended,
    Event,
    Hint,
    Options,
    Played,
    PlayedSecretly,
    Private,
    SecretAction,
    TurnBegan,
    Value,
    View,
    You,
)

from .chance import Chance
from .facts import Fact, Facts, Secret
from .game import Game
from .match import Match
from .rules import BrokenRules, Rules

__all__ = [
    "Action",
    "BrokenRules",
    "BySeat",
    "Cell",
    "Chance",
    "Column",
    "Ended",
    "Event",
    "Fact",
    "Facts",
    "Game",
    "Grid",
    "Hint",
    "Match",
    "Options",
    "Played",
    "PlayedSecretly",
    "Private",
    "Row",
    "Rules",
    "Seat",
    "Secret",
    "SecretAction",
    "TurnBegan",
    "Value",
    "View",
    "You",
]
