"""Finding the bot that someone named."""

import sys
import traceback
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isfunction, signature
from itertools import count
from pathlib import Path
from types import ModuleType

from duckhall.protocol import Bot, DuckhallError

from . import BOTS

_copies = count()


def load_bot(name: str) -> Bot:
    """A built-in bot, or the function that `file.py:name` or `module:name` points at."""
    name = name.strip()
    if name.lower() in BOTS:
        return BOTS[name.lower()]
    source, _, attribute = name.rpartition(":")
    if not source or not attribute.isidentifier():
        example = f"{name}:play" if name.endswith(".py") else "mybot.py:play"
        raise DuckhallError(
            f"There is no bot {name!r}. Name one of {', '.join(BOTS)}, or a function, as in {example}."
        )
    module = _load(source)
    bot: Bot | None = getattr(module, attribute, None)
    if not callable(bot):
        own = [key for key, it in vars(module).items() if isfunction(it) and it.__module__ == module.__name__]
        raise DuckhallError(f"{source} has no function {attribute!r}. It has: {', '.join(own) or 'none'}.")
    try:
        signature(bot).bind(None)
    except TypeError, ValueError:
        raise DuckhallError(f"{name} must take one argument, the turn.") from None
    return bot


def _load(source: str) -> ModuleType:
    path = Path(source).expanduser()
    if path.suffix == ".py" and not path.is_file():
        raise DuckhallError(f"There is no file {source}.")
    try:
        if path.suffix == ".py":
            return _run_file(path.resolve())
        sys.path.insert(0, str(Path.cwd()))
        return import_module(source)
    except (Exception, SystemExit) as error:
        lines = [
            f" ({Path(frame.filename).name}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.name == "<module>"
        ]
        cause = f"{type(error).__name__}: {error}{''.join(lines[-1:])}"
        raise DuckhallError(f"{source} cannot be loaded. {cause}") from None


def _run_file(path: Path) -> ModuleType:
    """Each load has globals of its own, so two seats that share a file share no secrets."""
    spec = spec_from_file_location(f"_bot{next(_copies)}_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    spec.loader.exec_module(module)
    return module
