"""Background work on results: it settles what crashes left, ends abandoned rated games, and trims."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from time import time

import structlog

from duckhall.bots import QUICK, bot_of, stand_in
from duckhall.protocol import Refused

from ..ops.fairness import Scheduler
from ..rooms import seating
from ..rooms.registry import Rooms
from ..rooms.state import RoomState
from ..storage.history import Histories
from ..storage.ladders import LadderStore
from ..storage.pipeline import Pipeline, Unavailable
from ..storage.results import Result, Unfinished, Unreadable, attended, delete_room, look_up
from ..storage.steps import BOT
from ..storage.unsettled import BotGame, BotGames, Unsettled
from .settlement import Settlement

SWEEP_SECONDS = 1
AGAIN_MS = 10_000
"""How soon a room that stays unsettled is looked at again."""
BATCH = 50
PAUSE_SECONDS = 120
"""A rated game that has not moved for this long, and has no one in it, is abandoned."""
STALL_SECONDS = 600
"""After this long it is abandoned whoever is in it, since each return starts the clock again."""
CALM_SECONDS = 60
"""The players get this long to come back after the server starts, or has trouble with Redis."""
KEPT_BOT_GAMES = 10_000
MOVE_COST = 0.0002
OWNER = ("", "")

log = structlog.get_logger()


@dataclass(frozen=True)
class Sweeper:
    redis: Pipeline
    rooms: Rooms
    scheduler: Scheduler
    settlement: Settlement
    kept_bot_games: int = KEPT_BOT_GAMES
    started_at: float = field(default_factory=time)

    async def run(self) -> None:
        """Run for ever."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            with suppress(Unavailable):
                await self.sweep()
            with suppress(Unavailable):
                await self.trim()

    async def sweep(self) -> None:
        """Look at each unsettled room that is due."""
        while codes := await Unsettled(self.redis).claim(BATCH, AGAIN_MS):
            await asyncio.gather(*map(self._look_at, codes))

    async def trim(self) -> None:
        """Delete all but the latest of the games that had no person in them."""
        while games := await BotGames(self.redis).beyond(self.kept_bot_games, BATCH):
            await asyncio.gather(*map(self._delete, games))

    async def _look_at(self, code: str) -> None:
        await self.scheduler.pace(OWNER, MOVE_COST)
        with suppress(Refused):  # it stays unsettled, for a better time or another server
            match await look_up(self.redis, code):
                case Result() as result:
                    await self.settlement.settle(result)
                case Unfinished(moved_at) if await self._abandoned(code, moved_at / 1000):
                    await self._play_out(code, moved_at)
                case Unreadable(newer=False):
                    log.warning("result_unreadable", room=code)
                    Unsettled(self.redis).clear(code)
                case None:
                    Unsettled(self.redis).clear(code)

    async def _abandoned(self, code: str, moved_at: float) -> bool:
        now = time()
        if (
            now - max(self.started_at, self.redis.troubled_at) < CALM_SECONDS
            or now - moved_at < PAUSE_SECONDS
        ):
            return False
        return now - moved_at > STALL_SECONDS or not await attended(self.redis, code)

    async def _play_out(self, code: str, moved_at: int) -> None:
        """Take the players of a rated game as having left, and have bots finish it."""

        def still_abandoned(state: RoomState) -> bool:
            return state.match is not None and state.table.rated and state.last.at == moved_at

        def play_on(state: RoomState, now: float) -> None:
            if state.match and not state.over and all(seat.bot for seat in state.table.seats):
                seat, usual = state.match.awaited[0], stand_in(state.game)
                bot = bot_of(state.game, usual if usual in QUICK else "random")
                state.move(state.match, seat, bot(state.match.turn(seat, code)), BOT, now)

        with self.rooms.held():
            commits = self.rooms.get(code).commits
            if not await commits.read(still_abandoned, fresh=True):
                return
            for player in [seat.player for seat in commits.state.table.seats if seat.player]:
                await commits.commit(lambda state, now, player=player: seating.leave(state, player, now))  # type: ignore[misc]
            seq = 0
            while seq < commits.seq:  # until the game ends, or a player takes their seat back
                seq = commits.seq
                await self.scheduler.pace(OWNER, MOVE_COST)
                await commits.commit(play_on)

    async def _delete(self, game: BotGame) -> None:
        """The room goes first, so that the game cannot be settled again, and the note of it last."""
        await delete_room(self.redis, game.entry.code)
        for player in game.players:
            await Histories(self.redis).remove(player, game.entry)
        await LadderStore(self.redis, game.game).forget(game.entry.code)
        await BotGames(self.redis).remove(game)
