"""A public room's entry in the list of open rooms."""

from contextlib import suppress
from time import monotonic

from duckhall.protocol import Refused

from .broadcast import Audience
from .services import Services
from .state import RoomState

RENEW_SECONDS = 5
"""An entry is renewed at most this often, however often the room changes."""


class Listing:
    __slots__ = ("_entry", "_renewed_at", "_services")

    def __init__(self, services: Services) -> None:
        self._services = services
        self._entry = b""
        self._renewed_at = 0.0

    def update(self, state: RoomState, audience: Audience) -> None:
        """Keep an open room listed while a player is in it, on its host's account if possible."""
        if not state.listed:
            if self._entry:
                self._services.store.withdraw(self._entry)
                self._entry, self._renewed_at = b"", 0.0
        elif monotonic() - self._renewed_at >= RENEW_SECONDS and (seated := audience.seated()):
            host = state.table.host
            client = next((one for one in seated if one.client.player == host), seated[0]).client
            with suppress(Refused):
                self._services.limits.listings.spend(client.address, client.player)
                self._entry = self._services.store.advertise(state.code, client.address, host)
                self._renewed_at = monotonic()
