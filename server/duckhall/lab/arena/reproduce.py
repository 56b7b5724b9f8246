"""From a log back to the turns that bots were given in it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from duckhall.bots.entrants import Player
from duckhall.engine import Match
from duckhall.engine.log import Log
from duckhall.protocol import DuckhallError, Played, Turn

from ..offline.playout import Stop, ask, tell_ending
from ..replay import load_log

ROOM = "debug"


def last_turn(path: str | Path) -> Turn:
    """The decision at which an unfinished log stops, to hand to a bot."""
    match = last_position(load_log(path))
    if not match.awaited:
        raise DuckhallError(f"The game in {path} has ended, so it has no open decision.")
    return match.turn(match.awaited[0], ROOM)


def last_position(log: Log) -> Match:
    *_, (match, _) = _decisions(log)
    return match


def replay_turns(log: Log, players: Mapping[int, Player]) -> tuple[Match, Stop | None]:
    """Give each seat's bot its turns, until one fails. The game goes as logged, whatever they answer."""
    for match, seat in _decisions(log):
        if seat is not None and seat in players and (stop := ask(match.copy(), players[seat], seat, ROOM)):
            return match, stop
    stops = (tell_ending(match, player, seat) for seat, player in players.items() if match.ending)
    return match, next(filter(None, stops), None)


def _decisions(log: Log) -> Iterator[tuple[Match, int | None]]:
    """The one match before each move and at the log's end, with the seat that is to decide."""
    match = log.match()
    for _, facts in log.facts():
        if facts and isinstance(facts[0], Played):
            yield match, facts[0].seat
        if facts or not match.steps:
            match.fold(facts)
    yield match, match.awaited[0] if match.awaited else None
