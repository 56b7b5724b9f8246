"""Runs the conformance suite on a game, with what it needs of the machine: a clock, and a second process."""

import contextlib
import multiprocessing
import os
import signal
import traceback
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from duckhall import engine
from duckhall.engine import Game
from duckhall.engine.conformance import Playthrough, Rule, Violation, blind_spots, playthroughs
from duckhall.engine.log import write_log
from duckhall.games import add_files, added_files
from duckhall.protocol import DuckhallError
from duckhall.protocol.text import plain

from .replay import load_log, replay

STUCK_SECONDS = 20
"""CPU time without a new step, after which the rules count as stuck."""
REPLAYED_APART = 20


@dataclass
class Report:
    game: Game
    played: list[Playthrough]
    violation: Violation | None = None
    """It is in the last of `played`."""

    def text(self) -> str:
        if self.violation is None:
            actions = sum(len(one.moves) for one in self.played)
            lines = [
                f"{self.game.title} passes: {len(self.played):,} random games, with {actions:,} actions."
            ]
            if spots := blind_spots(self.game):
                lines += ["It cannot judge these, so check them yourself:", *(f"- {spot}" for spot in spots)]
            return "\n".join(lines)
        last, rule = self.played[-1], self.violation.rule
        options = "".join(f", {name}={value}" for name, value in last.options.items())
        lines = [
            f"{self.game.title} breaks the rule of {rule.name.lower()}. {rule.value}",
            "",
            *_traceback(self.violation),
            *self.violation.detail.splitlines(),
            "",
            f"Found with {last.seats} seats{options}, after {len(last.moves):,} actions.",
        ]
        return "\n".join(map(plain, lines))

    def log(self) -> bytes | None:
        """The failing game's log. Where its facts cannot be stored, it ends before them."""
        last = self.played[-1]
        if last.match is None:
            return None
        match = last.match
        for length in range(min(match.step, len(last.moves) + 1), -1, -1):
            del match.steps[length:], match.prompts[length:]
            try:
                return write_log(match, attempt=last.attempt if length > len(last.moves) else None)
            except TypeError, ValueError, OverflowError:
                last.attempt = None
        return None


def check(game: Game, seed: str = "check", games: int | None = None) -> Report:
    """Play random games until one breaks a rule. Call it from the main thread."""
    report = Report(game, [])
    try:
        for playthrough in playthroughs(game, seed, games):
            report.played.append(playthrough)
            with _watched(playthrough):
                playthrough.run()
        _replay_apart(report)
    except Violation as violation:
        report.violation = violation
    return report


@contextmanager
def _watched(playthrough: Playthrough) -> Iterator[None]:
    """Interrupt rules that loop for ever."""
    seen = -1

    def look(number: int, frame: FrameType | None) -> None:
        nonlocal seen
        if seen == len(playthrough.moves):
            raise Violation(Rule.ENDING, f"One step took over {STUCK_SECONDS} s.")
        seen = len(playthrough.moves)

    before = signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, STUCK_SECONDS / 100, STUCK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _replay_apart(report: Report) -> None:
    """Sets of strings have another order in each process, so a game may agree only with itself."""
    some = report.played[:REPLAYED_APART]
    logs = [write_log(one.match) for one in some if one.match]
    own = os.environ.get("PYTHONHASHSEED", "")
    for hash_seed in [seed for seed in "123" if seed != own][:2]:
        os.environ["PYTHONHASHSEED"] = hash_seed
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                failure = pool.submit(_first_failure, added_files(), logs).result()
        finally:
            os.environ["PYTHONHASHSEED"] = own
        if failure:
            number, cause = failure
            del report.played[number + 1 :]
            hint = "Sort a set before its order matters."
            raise Violation(Rule.DETERMINISM, f"Another process plays this game differently. {hint}\n{cause}")


def _first_failure(files: tuple[Path, ...], logs: list[bytes]) -> tuple[int, str] | None:
    add_files(files)
    for number, log in enumerate(logs):
        try:
            replay(load_log(log))
        except DuckhallError as error:
            return number, str(error)
    return None


def _traceback(violation: Violation) -> list[str]:
    """The game's own frames."""
    ours = (str(Path(engine.__file__).parent), __file__, contextlib.__file__)
    frames = traceback.extract_tb((violation.__cause__ or violation).__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(ours)]
    return "".join(traceback.format_list(own)).splitlines()
