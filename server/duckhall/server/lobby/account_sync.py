"""Keeps this server's sockets in step with their players' accounts, which any server may change."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice
from typing import Protocol

from duckhall.protocol.messages import Message, Renamed

from ..storage.accounts import Accounts, SignedOut
from ..storage.pipeline import Damaged, Unavailable
from .identity import identity_of

BATCH = 50
RETRY_SECONDS = 0.5
SWEEP_SECONDS = 300
"""Every account is read this often, since a cluster may lose a notice without any sign."""


class Device(Protocol):
    """A socket that has said hello."""

    name: str
    token: str

    def send(self, message: Message) -> None: ...

    def sign_out(self) -> None: ...


def give_name(device: Device, name: str) -> None:
    if name and name != device.name:
        device.name = name
        device.send(Renamed(name))


class AccountSync:
    def __init__(self, accounts: Accounts, devices: Mapping[str, Collection[Device]]) -> None:
        """`devices` is a live view of this server's sockets, by player."""
        self.changes = 0
        """A count of notices, by which a socket that is signing in can tell that it may have missed one."""
        self._accounts = accounts
        self._devices = devices
        self._stale: set[str] = set()
        self._wake = asyncio.Event()

    def on_change(self, player: str) -> None:
        self.changes += 1
        self.check([player])

    def on_gap(self) -> None:
        self.changes += 1
        self.check(self._devices)

    def check(self, players: Collection[str]) -> None:
        self._stale.update(player for player in players if player in self._devices)
        self._wake.set()

    async def run(self) -> None:
        """Run for ever."""
        while True:
            while batch := list(islice(self._stale, BATCH)):
                self._stale.difference_update(batch)
                try:
                    await asyncio.gather(*map(self._refresh, batch))
                except Unavailable:
                    self._stale.update(batch)
                    await asyncio.sleep(RETRY_SECONDS)
            self._wake.clear()
            try:
                await asyncio.wait_for(self._wake.wait(), SWEEP_SECONDS)
            except TimeoutError:
                self.check(self._devices)

    async def _refresh(self, player: str) -> None:
        for device in list(self._devices.get(player, ())):
            try:
                with suppress(Damaged):
                    give_name(device, (await self._accounts.read(*identity_of(device.token))).name)
            except SignedOut:
                device.sign_out()
