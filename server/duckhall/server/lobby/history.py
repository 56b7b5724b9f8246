"""The `history` request."""

import asyncio

from duckhall.protocol import Code, Finished, Refused, Tally
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import History

from ..storage.history import Entry, Histories
from ..storage.ladders import LadderStore
from ..storage.results import Result, look_up
from .context import Caller, Lobby

PAGE = 20
GAME_COST = 0.0003
"""The seconds that listing one game is charged as."""


async def history(lobby: Lobby, caller: Caller, request: History) -> None:
    lobby.limits.lookups.spend(caller.address, caller.player)
    try:
        before = Entry.parse(request.before) if request.before else None
    except ValueError:
        raise Refused(Code.BAD_MESSAGE, "`before` must be the `more` of an earlier page.") from None
    histories = Histories(lobby.store.redis)
    entries = await histories.page(caller.player, before, PAGE + 1)
    games = await asyncio.gather(*(_finished(lobby, caller, entry) for entry in entries[:PAGE]))
    record = {} if before else await histories.record(caller.player)
    records = [await _tally(lobby, caller.player, game, *counts) for game, counts in record.items()]
    more = str(entries[PAGE - 1]) if len(entries) > PAGE else ""
    caller.send(Ok(request.id, games=tuple(filter(None, games)), more=more, records=tuple(records)))


async def _finished(lobby: Lobby, caller: Caller, entry: Entry) -> Finished | None:
    """None if the room has been deleted, or cannot be read."""
    await lobby.scheduler.pace((caller.address, caller.player), GAME_COST)
    result = await look_up(lobby.store.redis, entry.code)
    if not isinstance(result, Result) or result.ended != entry.ended:
        return None
    changes = (
        await LadderStore(lobby.store.redis, result.table.game).changes(entry.code)
        if result.table.rated
        else {}
    )
    points, forfeited = changes.get(caller.player, (None, False))
    return Finished(entry.code, result.table, result.outcome, entry.ended, points, forfeited)


async def _tally(lobby: Lobby, player: str, game: str, played: int, won: int) -> Tally:
    ladder = LadderStore(lobby.store.redis, game)
    rated = (await ladder.read([player])).get(player)
    if rated is None:
        return Tally(game, played, won)
    return Tally(game, played, won, round(rated.rating), await ladder.rank(player))
