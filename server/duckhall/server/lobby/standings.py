"""A page of a game's ladder."""

from math import inf

from duckhall.engine import Game
from duckhall.games import find_game
from duckhall.protocol import Code, Refused
from duckhall.protocol.ladder import OnlineBot, Standing, Standings

from ..ops.fairness import current_owner
from ..storage.ladders import LadderStore
from ..storage.online import OnlineBots
from .context import Lobby
from .ratings import has_ladder

PAGE = 50
LISTED_BOTS = 200
COST = 0.001
"""The seconds that a page is charged as."""


def ladder_game(lobby: Lobby, typed: str) -> Game:
    """The game that someone named, if it has a ladder."""
    game = find_game(typed, lobby.games)
    if not has_ladder(game):
        raise Refused(Code.BAD_OPTIONS, f"{game.title} has no ladder, since its players do not compete.")
    return game


async def standings(lobby: Lobby, game: Game, offset: int, player: str) -> Standings:
    """The page that starts after `offset` players, with this player's own row."""
    await lobby.scheduler.pace(current_owner.get(), COST)
    ladder, bots = LadderStore(lobby.store.redis, game.id), OnlineBots(lobby.store, game.id)
    page, total = await ladder.best(offset, PAGE), await ladder.size()
    ranks = {one: rank for rank, one in enumerate(page, offset + 1)}
    if player and player not in ranks and (rank := await ladder.rank(player)):
        ranks[player] = rank
    online, invitable = await bots.among([*ranks]), await bots.sample(LISTED_BOTS)
    rated = await ladder.read([*ranks, *invitable])
    ratings = {one: round(entry.rating) for one, entry in rated.items()}
    rows = {
        one: Standing(one, entry.name, ratings[one], entry.games, one in online, entry.bot, ranks[one])
        for one, entry in rated.items()
        if one in ranks
    }
    best_first = sorted(invitable, key=lambda one: (-ratings.get(one, -inf), invitable[one].name, one))
    return Standings(
        tuple(rows[one] for one in page if one in rows),
        total,
        offset + PAGE if offset + PAGE < total else None,
        rows.get(player),
        tuple(OnlineBot(one, invitable[one].name, ratings.get(one)) for one in best_first),
    )
