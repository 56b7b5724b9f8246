"""The ladder bots that are connected to this server and take invitations."""

import asyncio
from typing import Protocol

from msgspec import json

from duckhall.protocol import Invitation
from duckhall.protocol.codec import encode

from ..rooms.broadcast import Client
from ..storage.online import Online, OnlineBots
from ..storage.steps import now_ms
from ..storage.store import PRESENCE_MS, Store

INVITED = b"i"
"""The notice that carries an invitation to the bot's server."""
CHECK_SECONDS = 0.5


class Bot(Client, Protocol):
    name: str


class AvailableBots:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._bots: dict[tuple[str, str], dict[Bot, Online]] = {}
        """By game and player. The socket that asked last gets the invitations."""

    def add(self, game: str, bot: Bot) -> None:
        sockets = self._bots.setdefault((game, bot.player), {})
        sockets.pop(bot, None)
        sockets[bot] = OnlineBots(self._store, game).renew(bot.player, bot.name)

    def remove(self, game: str, bot: Bot) -> None:
        sockets = self._bots.get((game, bot.player), {})
        if online := sockets.pop(bot, None):
            if sockets:
                self.add(game, next(reversed(sockets)))
            else:
                del self._bots[game, bot.player]
                OnlineBots(self._store, game).remove(bot.player, online)

    def invite(self, player: str, online: Online, invitation: Invitation) -> None:
        """Send an invitation to a bot on any server."""
        self._store.notify(INVITED, encode((player, invitation)), [online.channel])

    def on_notice(self, text: str) -> None:
        player, invitation = json.decode(text, type=tuple[str, Invitation])
        if sockets := self._bots.get((invitation.game, player)):
            next(reversed(sockets)).send(invitation)

    async def run(self) -> None:
        """Run for ever, dropping the bots that have gone, and renewing the others' entries in Redis."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            soon = now_ms() + PRESENCE_MS // 2
            for game, bot, online in self._each():
                if bot.closed:
                    self.remove(game, bot)
                elif online.until < soon:
                    self.add(game, bot)

    def close(self) -> None:
        for game, bot, _ in self._each():
            self.remove(game, bot)

    def _each(self) -> list[tuple[str, Bot, Online]]:
        return [(game, *entry) for (game, _), sockets in self._bots.items() for entry in sockets.items()]
