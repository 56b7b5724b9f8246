"""Bots' faults in a report: like ones together, with a log and a command to debug the earliest."""

import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from duckhall.bots.faults import VERBS, BotError, Kind, encodable
from duckhall.protocol import DuckhallError

from .setup import Setup

FAULT_LOGS = Path("arena-faults")


class Failure(Struct):
    """Faults of one sort, with the details of the earliest."""

    bot: str
    kind: Kind
    count: int
    game: int
    message: str
    traceback: str
    log: str = ""
    debug: str = ""
    """The command that replays the bot's turns up to the fault."""

    def lines(self) -> list[str]:
        games = f"game {self.game}" if self.count == 1 else f"{self.count:,} games, first {self.game}"
        lines = [f"{self.bot} {VERBS[self.kind]} in {games}. {self.message}", *self.traceback.splitlines()]
        return [*lines, f"Log: {self.log}", f"Debug: {self.debug}", ""] if self.log else [*lines, ""]


def sort_of(bot: int, error: BotError) -> tuple[int, Kind, str]:
    """Faults are alike if they have one bot, one kind and, for exceptions, one line of code."""
    frames = [line for line in error.traceback.splitlines() if line.startswith("  File")]
    return bot, error.kind, frames[-1] if frames and error.kind == "raised" else ""


def debug_command(setup: Setup, log: Path, bots: Sequence[str], seat: int, chance: str) -> str:
    game = [] if setup.source == setup.game.id else ["--game", setup.source]
    words = ["duckhall", "debug", str(log), *bots, "--seat", str(seat), "--chance", chance, *game]
    return encodable(shlex.join(words))


def save_log(path: Path, log: bytes) -> Path:
    """Write a log and give its path. If another has that name, this one gets `-2`, `-3` and so on."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for copy in count(1):
            free = path if copy == 1 else path.with_stem(f"{path.stem}-{copy}")
            try:
                with free.open("xb") as file:
                    file.write(log)
                break
            except FileExistsError:
                if free.read_bytes() == log:
                    break
    except OSError as error:
        raise DuckhallError(f"The log {path} cannot be written: {error.strerror}.") from None
    return free
