"""The envelope of the wire protocol. It knows no game: each of ours has a subpackage for its own types."""

from .errors import Code, DuckhallError, Refused
from .messages import (
    Finished,
    Invitation,
    Listed,
    Outcome,
    Presence,
    Prompt,
    Said,
    Seat,
    Table,
    Tally,
    Update,
    Waiting,
)
from .record import Record
from .turn import Bot, Turn
from .wire import Action, Ended, Event, Hint, Options, Played, PlayedSecretly, TurnBegan, View, You

__all__ = [
    "Action",
    "Bot",
    "Code",
    "DuckhallError",
    "Ended",
    "Event",
    "Finished",
    "Hint",
    "Invitation",
    "Listed",
    "Options",
    "Outcome",
    "Played",
    "PlayedSecretly",
    "Presence",
    "Prompt",
    "Record",
    "Refused",
    "Said",
    "Seat",
    "Table",
    "Tally",
    "Turn",
    "TurnBegan",
    "Update",
    "View",
    "Waiting",
    "You",
]
