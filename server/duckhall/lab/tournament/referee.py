"""A process that holds a game's true state, and asks each entrant's process for its moves."""

import os
import tempfile
from collections.abc import Callable
from threading import Lock, Thread
from time import sleep
from typing import Any

from duckhall.bots import random
from duckhall.bots.entrants import Entrant, Player, PythonBot
from duckhall.bots.faults import BotError
from duckhall.bots.hosting import become_child, kill_group, lead_group, seed_bots
from duckhall.bots.isolated import Isolated, preload
from duckhall.bots.loading import is_program, load_entrant
from duckhall.engine.log import write_log
from duckhall.protocol import DuckhallError, Outcome, Turn

from ..offline.playout import Stop, blaming_the_game, play_out, tell_ending
from .plan import Job, Plan
from .results import Fault, Game, NotLoaded
from .schedule import FILLER

TICK_SECONDS = 0.05

_RANDOM = PythonBot(random)

type Played = tuple[Game, list[bytes], bytes]
"""A game, a log for each of its faults, and its whole log if that is wanted."""


class Watchdog:
    """Interrupts an entrant that takes too long. It counts ticks, so time spent suspended is not charged."""

    def __init__(self) -> None:
        self._watched: tuple[Entrant, float] | None = None
        self._fired = False
        self._lock = Lock()
        Thread(target=self._watch, daemon=True).start()

    def call(self, entrant: Entrant, seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
        self._watched = entrant, seconds
        traceback = ""
        try:
            return function(*arguments)
        except BotError as error:
            traceback = error.traceback
            raise
        finally:
            with self._lock:
                self._watched, fired, self._fired = None, self._fired, False
            if fired:
                entrant.close()
                raise BotError("hung", BotError.hung(seconds).message, traceback)

    def _watch(self) -> None:
        last, waited = None, 0.0
        while True:
            sleep(TICK_SECONDS)
            with self._lock:
                waited = waited + TICK_SECONDS if self._watched is last else 0
                last = self._watched
                if last and 0 < last[1] < waited and not self._fired:
                    self._fired = True
                    last[0].interrupt()


class _Timed:
    """A player with a time limit. Its first call may have longer, for its process to start."""

    def __init__(self, watchdog: Watchdog, entrant: Entrant, first: float, later: float) -> None:
        self._call = watchdog.call
        self._entrant = entrant
        self._player = entrant.new()
        self._seconds, self._later = first, later

    def __call__(self, turn: Turn) -> Any:
        seconds, self._seconds = self._seconds, self._later
        return self._call(self._entrant, seconds, self._player, turn)

    def ended(self, seat: int, outcome: Outcome) -> None:
        self._call(self._entrant, self._seconds, self._player.ended, seat, outcome)


class Referee:
    """It keeps a process for each seat that an entrant takes at once, so that no two seats share memory."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._entrants: dict[tuple[int, int], Entrant] = {}
        self._warm: set[Entrant] = set()
        self._watchdog = Watchdog()

    def close(self) -> None:
        for entrant in list(self._entrants.values()):
            entrant.close()

    def check(self, one: int) -> NotLoaded | None:
        try:
            self._loaded(one, 0)
        except BotError as error:
            return NotLoaded(one, error.message)
        return None

    def play(self, job: Job) -> Played:
        """After a fault, `random` finishes the game in that seat."""
        plan, setup, seating = self._plan, self._plan.setup, job.seating
        seed_bots(plan.chance(job.number, -1))
        match, names = setup.deal(plan.seats, job.deal), [plan.name(one) for one in seating]
        players: list[Player] = [_RANDOM.new() for _ in seating]
        faults: list[Fault] = []
        logs: list[bytes] = []

        def record(stop: Stop, fatal: bool = False) -> None:
            seat, error = stop.seat, stop.error
            faults.append(
                Fault(seat, error.kind, error.message, error.traceback, fatal or error.kind == "hung")
            )
            logs.append(write_log(match, names, stop.attempt))
            for other, one in enumerate(seating):
                if one == seating[seat]:
                    players[other] = _RANDOM.new()
            self._restart_program(seating[seat], seating[:seat].count(seating[seat]))

        for seat, one in enumerate(seating):
            try:
                if one != FILLER and not any(seating[fault.seat] == one for fault in faults):
                    players[seat] = self._player(
                        one, seating[:seat].count(one), plan.chance(job.number, seat)
                    )
            except BotError as error:
                record(Stop(seat, error), fatal=True)
        while stop := play_out(match, players, f"game-{job.number}", setup.ms_left):
            record(stop)
        for seat in range(plan.seats):
            if stop := tell_ending(match, players[seat], seat):
                record(stop)

        assert match.ending
        failed = {seating[fault.seat] for fault in faults}
        winners = tuple(seat for seat in match.ending.winners if seating[seat] not in failed)
        game = Game(job.number, seating, winners, match.step - 1, tuple(faults))
        return game, logs, write_log(match, names) if plan.logs else b""

    def _player(self, one: int, copy: int, chance: str) -> Player:
        entrant, setup = self._loaded(one, copy), self._plan.setup
        if isinstance(entrant, Isolated):
            entrant.chance = chance
        first = setup.move_seconds if entrant in self._warm else setup.load_seconds
        self._warm.add(entrant)
        return _Timed(self._watchdog, entrant, first, setup.move_seconds)

    def _loaded(self, one: int, copy: int) -> Entrant:
        name, setup = self._plan.bots[one], self._plan.setup
        if (one, copy) not in self._entrants:
            try:
                self._entrants[one, copy] = (
                    load_entrant(name) if is_program(name) else Isolated(name, setup.source)
                )
            except DuckhallError as error:
                raise BotError("raised", str(error)) from None
        entrant = self._entrants[one, copy]
        if isinstance(entrant, Isolated) and not entrant.loaded:
            try:
                self._watchdog.call(entrant, setup.load_seconds, entrant.load)
            except BotError as error:
                raise BotError.hung_loading(setup.load_seconds) if error.kind == "hung" else error from None
            self._warm.add(entrant)
        return entrant

    def _restart_program(self, one: int, copy: int) -> None:
        """After a fault, a program's lines may be out of step with its turns."""
        if is_program(self._plan.bots[one]) and (program := self._entrants.get((one, copy))):
            program.interrupt()
            self._warm.discard(program)


# What a process pool calls.

_referee: Referee


def begin(plan: Plan, scratch: str) -> None:
    global _referee
    tempfile.tempdir = scratch  # the parent removes it, however this process ends
    _referee = Referee(plan)

    def clean_up() -> None:
        _referee.close()
        kill_group(os.getpid())

    lead_group()
    become_child(clean_up)
    preload(plan.setup.game)


def check(entrant: int) -> NotLoaded | None:
    return _referee.check(entrant)


def play(job: Job) -> Played:
    with blaming_the_game():
        return _referee.play(job)
