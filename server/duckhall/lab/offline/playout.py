"""Playing one match with a bot in each seat."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from duckhall.bots.entrants import Player
from duckhall.bots.faults import BotError
from duckhall.bots.hosting import awaited, checked
from duckhall.engine import BrokenRules, Match
from duckhall.protocol import Action, DuckhallError, Outcome, Refused, Turn
from duckhall.protocol.codec import encode

MAX_MOVES = 200_000

type Note = Callable[[bytes], object]


class Stop(NamedTuple):
    """The seat whose bot failed, and any action of its that the rules refused."""

    seat: int
    error: BotError
    attempt: tuple[int, Action] | None = None


def play_out(
    match: Match, players: Sequence[Player], room: str, ms_left: int | None, note: Note = len
) -> Stop | None:
    """Play to the end, or to a fault. Seats that decide at once are asked in order.

    `note` is given a line for each action, from which `retrace` can play the match again.
    """
    bots = [player.__call__ for player in players]  # a bound method is the quicker to call
    if (stop := _play(match, bots, MAX_MOVES, room, ms_left, note)) or match.ending:
        return stop
    raise BrokenRules(f"A game of {match.game.title} has not ended after {MAX_MOVES:,} moves.")


def ask(match: Match, player: Player, seat: int, room: str) -> Stop | None:
    """Ask the bot of one awaited seat for its action, and play it."""
    match.seat = seat
    return _play(match, [player] * match.rules.seats, 1, room, None, len)


def _play(
    match: Match,
    bots: Sequence[Callable[[Turn], object]],
    moves: int,
    room: str,
    ms_left: int | None,
    note: Note,
) -> Stop | None:
    for _ in range(moves):
        if not match.awaited:
            break
        seat = match.seat
        turn = match.turn(seat, room, ms_left)
        try:
            answer = bots[seat](turn)
            try:
                index = turn.actions.index(answer)
            except ValueError:
                index = -1
            action = turn.actions[index] if index >= 0 else checked(awaited(answer), match.game)
        except BaseException as error:
            return Stop(seat, BotError.raised(error))
        try:
            if index >= 0:
                note(b"%d\n" % index)
                match.play_legal(seat, action)
            else:
                note(encode(action) + b"\n")
                match.play(seat, action)
        except Refused as refusal:
            return Stop(seat, BotError.illegal(action, refusal), (seat, action))
    return None


def tell_ending(match: Match, player: Player, seat: int) -> Stop | None:
    assert match.ending
    try:
        awaited(player.ended(seat, outcome_of(match)))
    except BaseException as error:
        return Stop(seat, BotError.raised(error))
    return None


def outcome_of(match: Match) -> Outcome:
    """How a match ended, without its seed."""
    assert match.ending
    return Outcome(winners=match.ending.winners, places=match.ending.places, scores=match.ending.scores)


def retrace(match: Match, lines: Sequence[bytes]) -> None:
    """Make the moves that `play_out` noted."""
    for line in lines:
        seat = match.awaited[0]
        match.play(
            seat, match.actions(seat)[int(line)] if line.isdigit() else match.game.types.read_action(line)
        )


@contextmanager
def blaming_the_game() -> Iterator[None]:
    """An error that no bot raised comes from the rules, and ends the run."""
    try:
        yield
    except DuckhallError, EOFError, ConnectionError:
        raise
    except Exception as error:
        traceback.print_exception(error)
        raise BrokenRules(f"The game itself failed, with {BotError.raised(error)}") from None
