"""Finding the bot that someone named."""

import shlex
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isclass, isfunction, signature
from itertools import count
from os.path import isfile
from pathlib import Path
from types import ModuleType
from typing import Any

from duckhall.engine import Game
from duckhall.games import find_game
from duckhall.protocol import DuckhallError, Refused

from . import BOTS, bot_of, bots_of
from .entrants import Entrant, Player, PythonBot
from .faults import BotError, encodable
from .imports import UNIQUE, Imports
from .program import Program

RUN = "run:"

_copies = count()


def load_entrant(name: str, game: Game | None = None) -> Entrant:
    """A built-in name, `file.py`, `file.py:name`, `module:name` or `run:COMMAND`.

    Each load of a file has its own globals and its own copies of the modules beside it.
    """
    name = name.strip()
    built_in = bots_of(game) if game else BOTS
    if name.lower() in built_in:
        return PythonBot(built_in[name.lower()])
    if is_program(name):
        return Program(name[len(RUN) :])
    source, attribute = _split(name)
    if not source or not attribute.isidentifier():
        whose = f" for {game.title}" if game else ""
        raise DuckhallError(
            f"There is no bot {name!r}{whose}. Name one of {', '.join(built_in)}, a Python file such as "
            "mybot.py, or a program such as 'run:node mybot.mjs'."
        )
    module, imports = _load(source)
    return PythonBot(_target(module, source, attribute), imports)


def load_bot(name: str, game: Game | None = None) -> Player:
    """The named bot, for one seat of one game."""
    return load_entrant(name, game).new()


def needs_rules(name: str) -> bool:
    """Whether it is a built-in bot that cannot play from the listed actions alone."""
    return name.strip().lower() in BOTS.keys() - {"random"}


def check_plays(name: str, id: str) -> None:
    """Refuse a built-in bot that this machine does not have for a server's game."""
    name = name.strip().lower()
    try:
        game = find_game(id)
    except Refused as refusal:
        advice = (
            f"`{name}` needs the game's rules on this machine: install its package, or pass --game file.py."
        )
        raise DuckhallError(f"{refusal.message} {advice}") from None
    bot_of(game, name)


def is_program(name: str) -> bool:
    return name.strip().lower().startswith(RUN)


def short_name(name: str) -> str:
    """A name to show other players, without folders."""
    files = files_of(name)
    if is_program(name):
        return encodable(files[-1].stem) if files else "program"
    return encodable(Path(name).name.replace(".py:", ":").removesuffix(":play").removesuffix(".py"))


def files_of(name: str) -> list[Path]:
    """The files that a bot's name mentions."""
    if is_program(name):
        with suppress(ValueError):
            return [path for word in shlex.split(name.strip()[len(RUN) :]) if isfile(path := Path(word))]
    source, _ = _split(name)
    return [Path(source).expanduser()] if _is_file(source) else []


def _split(name: str) -> tuple[str, str]:
    """A Python bot's file or module, and its name there."""
    source, _, attribute = f"{name}:play".rpartition(":") if _is_file(name) else name.rpartition(":")
    return source.strip(), attribute.strip()


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")


def _target(module: ModuleType, source: str, attribute: str) -> Callable[..., Any]:
    target: Callable[..., Any] | None = getattr(module, attribute, None)
    if not callable(target):
        own = [
            key
            for key, it in vars(module).items()
            if (isfunction(it) or isclass(it)) and it.__module__ == module.__name__
        ]
        raise DuckhallError(f"{source} has no function {attribute!r}. It has: {', '.join(own) or 'none'}.")
    if not isclass(target):
        if not _takes(target, 1):
            raise DuckhallError(f"{source}:{attribute} must take one argument, the turn.")
    elif "__call__" not in dir(target) or not _takes(target, 0):
        raise DuckhallError(
            f"The class {source}:{attribute} must take no arguments, and have __call__(self, turn)."
        )
    return target


def _takes(function: Callable[..., Any], arguments: int) -> bool:
    with suppress(ValueError):  # compiled code may have no signature
        try:
            signature(function).bind(*[None] * arguments)
        except TypeError:
            return False
    return True


def _load(source: str) -> tuple[ModuleType, Imports]:
    path = Path(source).expanduser()
    if _is_file(source) and not path.is_file():
        raise DuckhallError(f"There is no file {encodable(source)}.")
    imports = Imports(path.resolve().parent) if _is_file(source) else _module_imports(Path.cwd())
    imports.activate()
    try:
        return _run_file(path.resolve()) if _is_file(source) else import_module(source), imports
    except (Exception, SystemExit) as error:
        lines = [
            f" ({Path(frame.filename).name}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.name == "<module>"
        ]
        cause = f"{BotError.raised(error)}{''.join(lines[-1:])}"
        raise DuckhallError(encodable(f"{source} cannot be loaded. {cause}")) from None


_module_imports = cache(Imports)
"""Bots that are named by module share the current folder's."""


def _run_file(path: Path) -> ModuleType:
    name = f"{UNIQUE}{next(_copies)}_{path.stem.replace('.', '_')}"
    spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
