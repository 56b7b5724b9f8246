"""From a bot's failure to a log, and from that log back to the turn at which it failed."""

from pathlib import Path

from duckhall.engine import Match
from duckhall.engine.log import read_log, write_log
from duckhall.games import find_game
from duckhall.protocol import Action, Refused, Turn

from .contest import Contest, Fault


def retrace(contest: Contest, number: int, actions: bytes) -> tuple[Match, tuple[int, Action] | None]:
    """The match after these actions, and the one that the rules refused, if any."""
    match = contest.match(number)
    match.deal()
    for action in map(match.game.types.read_action, actions.split(b"\n")[:-1]):
        try:
            match.play(match.seat, action)
        except Refused:
            return match, (match.seat, action)
    return match, None


def fault_log(contest: Contest, fault: Fault) -> bytes:
    match, attempt = retrace(contest, fault.number, fault.actions)
    return write_log(match, contest.by_seat(fault.number, contest.bots), attempt)


def last_turn(path: str | Path) -> Turn:
    """The decision at which an unfinished log stops, to hand to a bot."""
    log = read_log(Path(path).read_bytes(), find_game)
    match = log.match()
    for _, facts in log.facts():
        if facts or not match.steps:
            match.fold(facts)
    return match.turn(match.seat)
