"""Applies a finished game's result to its players' histories and ratings, exactly once.

These live in other slots than the room, so they cannot share its commit. Instead the room is noted as
unsettled before its last step can land, each write ignores a repeat, and the note is cleared at the end.
The server that commits the last step settles at once, and `Sweeper` finds what a crash left.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress

from duckhall.protocol import Outcome

from ..ops.tasks import Tasks
from ..rooms.state import RoomState
from ..storage.history import Entry, Histories
from ..storage.ladders import LadderStore
from ..storage.pipeline import Pipeline, Unavailable
from ..storage.results import Result, forfeits, room_exists
from ..storage.unsettled import BotGame, BotGames, Unsettled
from .ratings import rate


class Settlement:
    def __init__(self, redis: Pipeline, tasks: Tasks) -> None:
        self._redis = redis
        self._tasks = tasks
        self._histories = Histories(redis)
        self._unsettled = Unsettled(redis)
        self._rating = defaultdict[str, asyncio.Lock](asyncio.Lock)
        """By game, so that this server's results do not race each other for the same players."""

    def begin(self, state: RoomState) -> None:
        """Settle a game whose last step this server has just committed."""
        ending = state.match and state.match.ending
        assert ending
        outcome = Outcome(ending.winners, ending.places, state.seed, ending.scores)
        result = Result(state.code, state.table, outcome, state.last.at, state.entries)
        self._tasks.spawn(self._try(result))

    async def _try(self, result: Result) -> None:
        with suppress(Unavailable):  # the room stays unsettled, so it will be swept
            await self.settle(result)

    async def settle(self, result: Result) -> None:
        """Any number of servers may do this for a game, at any time, and stop at any point."""
        table, entry = result.table, Entry(result.ended, result.code)
        players = {seat.player: number for number, seat in enumerate(table.seats) if seat.player}
        if not table.rated or await self._rate(result, [*players]):
            wins = {player: seat in result.outcome.winners for player, seat in players.items()}
            await self._histories.add(entry, table.game, wins)
            if table.ladder:
                await BotGames(self._redis).add(BotGame(entry, table.game, tuple(players)))
        self._unsettled.clear(result.code)

    async def _rate(self, result: Result, players: list[str]) -> bool:
        """False if the room has been deleted, and with it the note that its game was counted."""
        ladder, forfeited = LadderStore(self._redis, result.table.game), forfeits(result)
        async with self._rating[result.table.game]:
            while True:
                old = await ladder.read(players)
                if not await room_exists(self._redis, result.code):
                    return False
                if await ladder.count(result.code, old, *rate(result.table, result.outcome, forfeited, old)):
                    return True
