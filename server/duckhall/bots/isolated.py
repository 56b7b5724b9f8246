"""A Python bot in a process of its own, which is sent only what its seat may see."""

import multiprocessing
import os
import socket
import sys
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import sleep
from typing import Any

import msgspec
from msgspec import Struct

from duckhall.engine import Game
from duckhall.engine.past import Past
from duckhall.games import load_game
from duckhall.protocol import DuckhallError, Ended, Outcome, Played, PlayedSecretly, Turn, TurnBegan
from duckhall.protocol.codec import encode
from duckhall.protocol.types import members, union_of

from .entrants import Entrant, Player
from .faults import BotError
from .hosting import (
    as_json,
    awaited,
    become_child,
    checked,
    dump_stack_at_end,
    kill_group,
    lead_group,
    may_start,
    seed_bots,
)
from .loading import load_entrant

DUMP_SECONDS = 0.3
"""The time that an interrupted process has to write its stack."""
READ_BYTES = 16384

_encode_lines = msgspec.json.Encoder().encode_lines
_CONTEXT: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_FAILED = b"!"
"""Begins a reply that holds a `BotError`'s arguments, and not an answer."""


class _Begin(Struct, array_like=True, tag=True):
    """What stays the same through a game. It comes before the first turn, and gets no reply."""

    chance: str
    room: str
    ms_left: int | None
    seats: int
    options: dict[str, Any]


class _Ask[V, Y, A, H, E](Struct, array_like=True, tag="ask", gc=False):
    view: V
    you: Y
    actions: tuple[A, ...]
    hints: tuple[H, ...]
    events: tuple[E, ...]
    awaited: tuple[int, ...]


class _End(Struct, array_like=True, tag=True):
    seat: int
    outcome: Outcome


class _Lines:
    """One end of a socket. A read ends where a line does, and most take one system call."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection

    def read(self) -> bytes:
        parts = [self.socket.recv(READ_BYTES)]
        while not parts[-1].endswith(b"\n"):
            if not parts[-1]:
                raise EOFError
            parts.append(self.socket.recv(READ_BYTES))
        return b"".join(parts)


def preload(game: Game) -> None:
    """Have later processes share one import of the game, and keep this one's command line from them."""
    _CONTEXT.set_forkserver_preload(["__main__", __name__, game.rules.__module__])
    del sys.argv[1:]


class Isolated:
    """An entrant whose process plays one seat of one game at a time."""

    def __init__(self, name: str, game: str) -> None:
        self._name = name
        self._source = game
        self._process: BaseProcess | None = None
        self.chance = ""
        """Seeds the bot's own generators in the next game."""

    @property
    def loaded(self) -> bool:
        return self._process is not None

    def load(self) -> None:
        """Start the process, and wait for it to load the bot."""
        self._stack = NamedTemporaryFile("r", errors="replace", delete_on_close=False)  # noqa: SIM115
        ours, theirs = socket.socketpair()
        self._lines = _Lines(ours)
        process = _CONTEXT.Process(
            target=_serve, args=(self._name, self._source, theirs, Path(self._stack.name))
        )
        with may_start:
            process.start()
            self._process = process
        theirs.close()
        try:
            self._exchange()
        except BotError:
            self.close()
            raise

    def new(self) -> Player:
        return _IsolatedPlayer(self)

    def interrupt(self) -> None:
        if (process := self._process) and process.pid:
            process.terminate()
            sleep(DUMP_SECONDS)
            process.kill()
            kill_group(process.pid)

    def close(self) -> None:
        process, self._process = self._process, None
        if process and process.pid:
            process.kill()
            kill_group(process.pid)
            self._lines.socket.close()
            self._stack.__exit__(None, None, None)

    def _exchange(self, *messages: Struct) -> bytes:
        process = self._process
        assert process
        try:
            self._lines.socket.sendall(_encode_lines(messages))
            reply = self._lines.read()[:-1]
        except EOFError, OSError:
            process.join(1)
            error = BotError.exited(process.exitcode, self._stack.read())
            self.close()
            raise error from None
        if reply.startswith(_FAILED):
            raise BotError(*msgspec.json.decode(reply[1:]))
        return reply


class _IsolatedPlayer:
    def __init__(self, entrant: Isolated) -> None:
        self._entrant = entrant
        self._begun = False

    def __call__(self, turn: Turn) -> Any:
        ask = _Ask(turn.view, turn.you, turn.actions, tuple(turn.hints), tuple(turn.events), turn.awaited)
        if self._begun:
            reply = self._entrant._exchange(ask)
        else:
            self._begun = True
            begin = _Begin(self._entrant.chance, turn.room, turn.ms_left, turn.seats, turn.options)
            reply = self._entrant._exchange(begin, ask)
        return turn.actions[int(reply)] if reply.isdigit() else msgspec.json.decode(reply)

    def ended(self, seat: int, outcome: Outcome) -> None:
        if self._begun:
            self._entrant._exchange(_End(seat, outcome))


def _serve(name: str, source: str, connection: socket.socket, stack_path: Path) -> None:
    """Load the bot, and reply to that and to each turn and ending."""
    lead_group()
    become_child(lambda: kill_group(os.getpid()))
    with stack_path.open("w") as stack, suppress(EOFError, ConnectionError):
        dump_stack_at_end(stack)
        game = load_game(source)
        seed_bots("")
        try:
            host = _Host(load_entrant(name, game), game)
        except DuckhallError as error:
            return connection.sendall(_FAILED + _encode_lines([BotError("raised", str(error)).args]))
        connection.sendall(b"\n")
        lines, decode = _Lines(connection), _decoder(game).decode_lines
        while True:
            for message in decode(lines.read()):
                try:
                    reply = host.answer(message)
                except BaseException as error:
                    reply = _FAILED + encode(BotError.raised(error).args)
                if reply is not None:
                    connection.sendall(reply + b"\n")


class _Host:
    """The bot's side of the pipe. It builds each turn, and keeps the history."""

    _player: Player
    _fixed: tuple[Any, str, int | None, int]
    """The fields of a turn that stay the same through a game."""

    def __init__(self, entrant: Entrant, game: Game) -> None:
        self._entrant = entrant
        self._game = game
        self._history: list[Any] = []

    def answer(self, message: _Begin | _Ask[Any, Any, Any, Any, Any] | _End) -> bytes | None:
        match message:
            case _Ask(view, you, actions, hints, events, seats):
                self._history += events
                history = Past(self._history, len(self._history))
                answer = self._player(Turn(view, you, actions, hints, events, history, *self._fixed, seats))
                try:
                    return b"%d" % actions.index(answer)
                except ValueError:
                    pass
                return as_json(checked(awaited(answer), self._game))
            case _Begin(chance, room, ms_left, seats, options):
                seed_bots(chance)
                self._fixed = self._game.read_options(options), room, ms_left, seats
                self._history, self._player = [], self._entrant.new()
                return None
            case _End(seat, outcome):
                awaited(self._player.ended(seat, outcome))
                return b""


def _decoder(game: Game) -> msgspec.json.Decoder[Any]:
    played: Any = Played
    ask: Any = _Ask
    actions = union_of(*members(game.actions))
    events = union_of(played[actions], PlayedSecretly, TurnBegan, Ended, *members(game.types.events))
    return msgspec.json.Decoder(_Begin | ask[game.view, game.you, actions, game.hints or Any, events] | _End)
