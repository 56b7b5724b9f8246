"""A player's history and a game's ladder, as plain text."""

from datetime import datetime

from duckhall.client import Client
from duckhall.protocol import Finished, Tally
from duckhall.protocol.ladder import Standing
from duckhall.protocol.text import plain


async def history(client: Client, most: int) -> str:
    """The player's record in each game, and their latest games."""
    page = await client.history()
    records, games = page.records, [*page.games]
    while page.more and len(games) < most:
        page = await client.history(page.more)
        games += page.games
    if not records:
        return "You have not finished a game here yet."
    cooperative = {guide.id for guide in await client.guides() if guide.cooperative}
    lines = ["Your record:", *map(_record, records), "Your games:"]
    lines += [_game(game, client.player, game.table.game in cooperative) for game in games[:most]]
    if page.more or len(games) > most:
        lines.append(f"For older games, add --last {5 * most}.")
    return "\n".join(map(plain, [*lines, "To save a game's log: duckhall log CODE"]))


async def ladder(client: Client, game: str) -> str:
    """The top of a ladder, the player's own row, and the bots that are online."""
    page = await client.standings(game)
    rows = [*page.players, *([page.you] if page.you and page.you not in page.players else [])]
    lines = ["Rank  Rating  Games  Player", *(_standing(row, client.player) for row in rows)]
    online = [f"Bots online: {', '.join(bot.name for bot in page.bots)}"] if page.bots else []
    return "\n".join(map(plain, [*(lines if rows else ["No one has played a rated game yet."]), *online]))


def _record(tally: Tally) -> str:
    rating = "" if tally.rating is None else f", rated {tally.rating}, rank {tally.rank}"
    return f"  {tally.game}: won {tally.won} of {tally.played}{rating}"


def _game(game: Finished, player: str, cooperative: bool) -> str:
    table, ended = game.table, datetime.fromtimestamp(game.ended / 1000)
    change = "" if game.rating_change is None else f" {game.rating_change:+}"
    others = ", ".join(seat.name for seat in table.seats if seat.player != player)
    company = f"with {others}" if others else "alone"
    result = _result(game, table.seat_of(player) or 0, cooperative) + change
    return f"  {ended:%Y-%m-%d %H:%M}  {game.room}  {table.game}  {result}  {company}"


def _result(game: Finished, seat: int, cooperative: bool) -> str:
    outcome = game.outcome
    if game.forfeited:
        return "forfeited"
    if seat in outcome.winners:
        return "won"
    if cooperative or len(game.table.seats) == 1:
        return "lost"
    place = outcome.places[seat] if outcome.places else None
    if not outcome.winners and place in (None, 1):
        return "drawn"
    return f"place {place} of {len(outcome.places)}" if place else "lost"


def _standing(row: Standing, player: str) -> str:
    notes = [
        note
        for note, true in (("you", row.player == player), ("bot", row.bot), ("online", row.online))
        if true
    ]
    return (
        f"{row.rank:4}  {row.rating:6}  {row.games:5}  {row.name}{f' ({", ".join(notes)})' if notes else ''}"
    )
