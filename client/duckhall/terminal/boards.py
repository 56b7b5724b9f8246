"""Finds a game's board. A package installs one under the game's id, and any other game has the generic."""

from collections.abc import Callable
from importlib.metadata import entry_points

from duckhall.protocol import Update
from duckhall.protocol.guide import Guide

from .board import Board
from .generic.board import GenericBoard
from .seating import Seating

ENTRY_POINTS = "duckhall.boards"


def board_of(game: str) -> Callable[[Seating, Guide, Update], Board]:
    return next((point.load() for point in entry_points(group=ENTRY_POINTS, name=game)), GenericBoard)
