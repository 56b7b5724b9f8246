"""The process in which bots play."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

from duckhall.bots import random
from duckhall.bots.entrants import Entrant, PythonBot
from duckhall.bots.faults import BotError
from duckhall.bots.hosting import become_child, dump_stack_at_end, seed_bots
from duckhall.bots.loading import load_entrant
from duckhall.engine.log import write_log
from duckhall.protocol import DuckhallError, Turn

from ..offline.failures import save_log
from ..offline.playout import blaming_the_game, play_out, tell_ending
from .contest import Contest, Fault, Job, Score
from .journal import ENDED, Journal

_STAND_IN = PythonBot(random)


def serve(
    contest: Contest, hung: Mapping[str, BotError], pipe: Connection, journal_path: Path, stack_path: Path
) -> None:
    """Load the bots, and answer each batch of jobs with their scores and faults, until one is empty.

    It sends how many bots it has loaded before the first and after each. Those in `hung` never finished
    loading before, so they fail every game instead.
    """
    entrants: list[Entrant] = []

    def kill_programs() -> None:
        for entrant in entrants:
            entrant.interrupt()

    become_child(kill_programs)
    with stack_path.open("w") as stack, suppress(EOFError, ConnectionError):
        dump_stack_at_end(stack)
        journal = Journal(journal_path)
        try:
            with blaming_the_game():
                game = contest.setup.game
                seed_bots(contest.setup.seed)
                for name in contest.bots:
                    pipe.send(len(entrants))
                    entrants.append(
                        PythonBot(partial(_fail, hung[name])) if name in hung else load_entrant(name, game)
                    )
                pipe.send(len(entrants))
                while jobs := pipe.recv():
                    results = []
                    for index, job in enumerate(jobs):
                        journal.note(b"%d\n" % index)
                        results.append(play(contest, job, entrants, journal))
                        journal.clear()
                    pipe.send(results)
        except DuckhallError as error:
            pipe.send(DuckhallError(str(error)))
        finally:
            for entrant in entrants:
                entrant.close()


def _fail(error: BotError, turn: Turn) -> NoReturn:
    raise BotError(*error.args)


def play(contest: Contest, job: Job, entrants: Sequence[Entrant], journal: Journal) -> Score | Fault:
    seed_bots(contest.chance(job.number))
    seating = contest.seating(job.number)
    players = [(_STAND_IN if bot in job.out else entrants[bot]).new() for bot in seating]
    match = contest.match(job.number)
    stop = play_out(match, players, job.room, contest.setup.ms_left, journal.note)
    for seat, player in enumerate(players):
        if stop is None:
            journal.note(ENDED + b"\n")
            stop = tell_ending(match, player, seat)
    if stop:
        entrants[seating[stop.seat]].interrupt()
        log = write_log(match, contest.names(job), stop.attempt)
        return Fault(job, seating[stop.seat], stop.seat, stop.error, log)
    if contest.logs:
        save_log(contest.logs / f"game-{job.number:05}.jsonl", write_log(match, contest.names(job)))
    assert match.ending
    return Score(
        job.number, frozenset(seating[seat] for seat in match.ending.winners) - job.out, match.step - 1
    )
