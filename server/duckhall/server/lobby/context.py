"""What a request's handler works with: the lobby's parts, and whoever asked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from duckhall.engine import Game

from ..ops.fairness import Scheduler
from ..ops.limits import Limits
from ..ops.settings import Settings
from ..rooms.broadcast import Client
from ..rooms.registry import Rooms
from ..rooms.room import Room
from ..storage.accounts import Accounts
from ..storage.store import Store
from .account_sync import AccountSync
from .available import AvailableBots


@dataclass(frozen=True, slots=True)
class Lobby:
    games: Mapping[str, Game]
    rooms: Rooms
    store: Store
    scheduler: Scheduler
    limits: Limits
    settings: Settings
    bots: AvailableBots
    accounts: Accounts
    account_sync: AccountSync


class Caller(Client, Protocol):
    """The connection that a request came from."""

    name: str
    token: str
    background: bool
    """It is a ladder bot's, so its requests get only the time that others leave."""
    rooms: dict[str, Room]
    """The rooms that it follows, by code."""
    opened_at: float
    """When it connected, in seconds since 1970."""
    last_removal: tuple[str, int, str | None] | None
    """The room, seat and id of its latest `remove`. The id is None if it never learned the outcome."""

    def sign_in(self, player: str, token: str) -> None: ...

    def sign_out(self) -> None: ...

    def follow(self, room: Room) -> None: ...
