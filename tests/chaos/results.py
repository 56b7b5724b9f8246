"""Ladder bots that play through the faults, and the check of every history and rating against the logs."""

import asyncio
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import choice

from duckhall.client import connect
from duckhall.server.lobby.ratings import NEWCOMER
from duckhall.server.rooms.state import RoomState
from duckhall.server.storage.store import ROOM
from tests.chaos.checker import HISTORY, RATING, SEATS, stored_steps
from tests.chaos.crowd import HEARTBEAT
from tests.rigs.games import GAMES
from tests.rigs.waiting import PATIENCE

GAME = "sitting-ducks"
THINK_SECONDS = 0.02


@dataclass
class Climber:
    """A ladder bot, which plays one game after another."""

    client: object
    games: list = field(default_factory=list)
    last_game: bool = False

    async def play(self):
        while not (self.games and self.last_game):
            room = await self.client.ladder(GAME)
            await room.play(self._move)
            self.games.append(room.code)

    async def _move(self, turn):
        await asyncio.sleep(0 if self.last_game else THINK_SECONDS)
        return choice(turn.actions)


@asynccontextmanager
async def climbers_at(*urls):
    """Four ladder bots in play. On leaving, they finish their games."""
    async with AsyncExitStack() as stack:
        clients = [connect(url, heartbeat=HEARTBEAT) for url in islice(cycle(urls), 4)]
        climbers = [Climber(await stack.enter_async_context(client)) for client in clients]
        async with asyncio.TaskGroup() as group:
            for climber in climbers:
                group.create_task(climber.play())
            yield climbers
            for climber in climbers:
                climber.last_game = True


@dataclass
class Account:
    """What the servers tell one player of their results."""

    games: list
    records: tuple
    standing: object


async def account_of(client):
    page = await client.history()
    games, records = [*page.games], page.records
    while page.more:
        page = await client.history(page.more)
        games += page.games
    rated = any(record.rating is not None for record in records)
    return Account(games, records, (await client.standings(GAME)).you if rated else None)


def finished_games(redis):
    """The state of each stored game that is over, by each of its players."""
    by_player = defaultdict(list)
    for key in set(redis.scan_iter(ROOM + b"*", count=1000)):
        code = key.removeprefix(ROOM).decode()
        if (state := RoomState(code, GAMES, stored_steps(redis, code))).over:
            for seat in state.table.seats:
                by_player[seat.player].append(state)
    return by_player


def wrongs_of(player, account, states):
    """Each kind of wrong in a player's account, with where it is."""
    listed, stored = Counter(game.room for game in account.games), Counter(state.code for state in states)
    for code in (listed - stored) + (stored - listed):
        yield HISTORY, f"{code} is listed {listed[code]} times"
    played = Counter(state.table.game for state in states)
    won = Counter(one.table.game for one in states if one.table.seat_of(player) in one.match.ending.winners)
    if {(one.game, one.played, one.won) for one in account.records} != {
        (g, played[g], won[g]) for g in played
    }:
        yield HISTORY, f"the record is {account.records}"
    rated = sum(state.table.rated for state in states)
    rating = NEWCOMER.rating + sum(game.rating_change or 0 for game in account.games)
    standing = account.standing
    if (standing and (standing.games, standing.rating)) != ((rated, rating) if rated else None):
        yield RATING, f"{standing} after {rated} rated games"


async def check_results(verdict, url, clients, climbers, finished):
    """A killed server's last results are swept up a little later, so each account gets time to come right."""
    deadline = asyncio.get_running_loop().time() + PATIENCE
    for player in [*clients, *(climber.client for climber in climbers)]:
        async with connect(url, token=player.token) as client:
            while True:
                wrongs = [*wrongs_of(client.player, await account_of(client), finished[client.player])]
                if not wrongs or asyncio.get_running_loop().time() > deadline:
                    break
                await asyncio.sleep(0.2)
        for wrong, place in wrongs:
            verdict.wrongs.setdefault(wrong, []).append(f"player {client.player}: {place}")
    for climber in climbers:
        for code in {state.code for state in finished[climber.client.player]} ^ {*climber.games}:
            verdict.note(SEATS, code, [climber.client.player])
    verdict.tally["rated games"] = len({code for climber in climbers for code in climber.games})
