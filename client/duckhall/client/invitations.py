"""The invitations that hosts send to a bot."""

import asyncio
from contextlib import suppress

from duckhall.protocol import DuckhallError, Invitation
from duckhall.protocol.requests import Available

from .connection import Connection

MOST_WAITING = 100


class Invitations:
    """One game's invitations that have not been read yet. Past `MOST_WAITING`, new ones are dropped."""

    def __init__(self, connection: Connection, game: str) -> None:
        self._connection = connection
        self._game = game
        self._waiting: asyncio.Queue[Invitation | DuckhallError] = asyncio.Queue()

    async def next(self) -> Invitation:
        if isinstance(item := await self._waiting.get(), DuckhallError):
            raise item
        return item

    def put(self, item: Invitation | DuckhallError) -> None:
        if isinstance(item, DuckhallError) or self._waiting.qsize() < MOST_WAITING:
            self._waiting.put_nowait(item)

    async def announce(self) -> None:
        """Tell the server that the bot is available, which each new socket must."""
        try:
            await self._connection.ask(lambda id: Available(id, self._game))
        except DuckhallError as error:
            self.put(error)

    async def withdraw(self) -> None:
        """It does not wait for a server that is away, since that has forgotten the bot."""
        with suppress(DuckhallError, TimeoutError):
            async with asyncio.timeout(1):
                await self._connection.ask(lambda id: Available(id, self._game, invitations=False))
