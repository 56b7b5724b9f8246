"""A bot in any language: a program that reads turns and writes actions, as JSON lines."""

import os
import shlex
import shutil
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Lock
from typing import Any

import msgspec

from duckhall.protocol import DuckhallError, Outcome, Turn

from .entrants import Player
from .faults import BotError
from .hosting import kill_group, may_start

LINE_BYTES = 65536
EXIT_SECONDS = 1

_encode = msgspec.json.Encoder().encode


class Program:
    """An entrant whose one process plays all its games. It starts at the first turn, and after a fault."""

    def __init__(self, command: str) -> None:
        try:
            self._arguments = [
                os.path.expanduser(word) for word in shlex.split(command, posix=os.name != "nt")
            ]
        except ValueError as error:
            raise DuckhallError(f"run:{command} cannot be read: {error}.") from None
        if not self._arguments:
            raise DuckhallError("run: needs a command, as in 'run:node mybot.mjs'.")
        if not shutil.which(self._arguments[0]):
            raise DuckhallError(f"There is no program {self._arguments[0]!r}, or it is not executable.")
        self._process: Popen[bytes] | None = None
        self._lock = Lock()
        """Online, several rooms share the process, and take turns with it."""
        self._killed = False

    def new(self) -> Player:
        return _ProgramPlayer(self)

    def interrupt(self) -> None:
        if process := self._process:
            self._killed = True
            kill_group(process.pid)

    def close(self) -> None:
        """The program gets the end of its input, and a moment to save its work."""
        process, self._process = self._process, None
        if process is None:
            return
        assert process.stdin and process.stdout
        with suppress(OSError, RuntimeError):  # a signal's handler may have interrupted a write, or a read
            process.stdin.close()
        with suppress(TimeoutExpired):
            process.wait(EXIT_SECONDS)
        kill_group(process.pid)
        with suppress(TimeoutExpired):
            process.wait(EXIT_SECONDS)
        with suppress(RuntimeError):
            process.stdout.close()

    def _running(self) -> Popen[bytes]:
        if self._killed:
            self.close()
        if self._process is None:
            self._killed = False
            try:
                with may_start:
                    self._process = Popen(self._arguments, stdin=PIPE, stdout=PIPE, process_group=0)
            except OSError as error:
                raise BotError("exited", f"It cannot be started: {error.strerror}.") from None
        return self._process

    def _write(self, process: Popen[bytes], message: dict[str, Any]) -> None:
        assert process.stdin
        with suppress(OSError):  # the next read will find that it has ended
            process.stdin.write(_encode(message) + b"\n")
            process.stdin.flush()

    def _read(self, process: Popen[bytes]) -> str:
        """The next line that is not blank."""
        assert process.stdout
        while line := process.stdout.readline(LINE_BYTES):
            if text := line.decode("utf-8-sig", "replace").strip():
                return text
        self.close()
        raise BotError.exited(process.returncode)


class _ProgramPlayer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._told: Popen[bytes] | None = None
        """The process that has heard this game's earlier events."""
        self._room = ""

    def __call__(self, turn: Turn) -> Any:
        program = self._program
        with program._lock:
            process = program._running()
            message = {"type": "turn", **msgspec.structs.asdict(turn), "hints": tuple(turn.hints)}
            history = message.pop("history")
            message["events"] = tuple(turn.events if process is self._told else history)
            self._told, self._room = process, turn.room
            program._write(process, message)
            text = program._read(process)
        try:
            return msgspec.json.decode(text, type=dict)
        except msgspec.DecodeError, RecursionError:
            raise BotError.no_action(
                text, "an action is one line of JSON; print all else to stderr"
            ) from None

    def ended(self, seat: int, outcome: Outcome) -> None:
        with self._program._lock:
            if self._told and self._told is self._program._process:
                message = {"type": "ended", "room": self._room, "seat": seat, "outcome": outcome}
                self._program._write(self._told, message)
