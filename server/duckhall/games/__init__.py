"""Finding games: those that packages install, and those in files. Ours are installed like any other."""

import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

from duckhall.engine import Game
from duckhall.protocol import Code, DuckhallError, Refused

ENTRY_POINTS = "duckhall.games"

_loaded: dict[str, Game] = {}
_files: dict[Path, Game] = {}


def installed(quests: Path | None = None) -> dict[str, Game]:
    """Every game by id, Duckhall's own first. Those that take quests are given the ones in a folder."""
    own = {id for id, point in _points().items() if point.dist and point.dist.name == "duckhall"}
    games = sorted(map(find_game, _points() | _loaded), key=lambda one: (one.id not in own, one.cooperative))
    return {game.id: with_quests(game, quests) for game in games}


def with_quests(game: Game, folder: Path | None) -> Game:
    return game.with_quests(folder) if folder and game.with_quests else game


def own_board(id: str) -> Path:
    """The folder of the browser board of one of our games, which ships with the page."""
    spec = find_spec("duckhall.web")
    assert spec and spec.submodule_search_locations
    return Path(spec.submodule_search_locations[0], id)


def find_game(name: str, among: Mapping[str, Game] | None = None) -> Game:
    """The game that someone named, in any letter case. By default it is sought among all that are known."""
    games = _loaded if among is None else among
    if name in games:
        return games[name]
    id = "-".join(name.lower().replace("_", " ").split())
    if among is None and id not in _loaded and id in _points():
        _loaded[id] = _load_point(_points()[id])
    if id not in games:
        known = ", ".join(sorted(_points() | _loaded) if among is None else among)
        raise Refused(Code.BAD_OPTIONS, f"There is no game {name[:64]!r}. The games are {known}.")
    return games[id]


def load_game(name: str) -> Game:
    """An installed game's id, or `file.py`. It runs the file, so it is never for a name from the network."""
    name = name.strip()
    return _add_file(Path(name)) if name.lower().endswith(".py") else find_game(name)


def add_files(paths: Iterable[Path | str]) -> None:
    """Make the `game` in each file known to this process. It takes the place of an installed namesake."""
    for path in paths:
        _add_file(Path(path))


def added_files() -> tuple[Path, ...]:
    """What to pass to `add_files` in a child process."""
    return tuple(_files)


@cache
def _points() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=ENTRY_POINTS)}


def _load_point(point: EntryPoint) -> Game:
    with _loading(f"The game {point.name} ({point.value})"):
        game = point.load()
    if not (isinstance(game, Game) and game.id == point.name):
        raise DuckhallError(f"The entry point {point.name} = {point.value} must name a Game with that id.")
    return game


def _add_file(typed: Path) -> Game:
    path = typed.expanduser().resolve()
    if path not in _files:
        if not path.is_file():
            raise DuckhallError(f"There is no file {typed}.")
        with _loading(str(typed)):
            game = _run(path)
        if not isinstance(game, Game):
            raise DuckhallError(f"{typed} has no game. It needs a line such as: game = Game(...)")
        if rival := next((file for file, other in _files.items() if other.id == game.id), None):
            raise DuckhallError(f"{typed} and {rival} both have a game with the id {game.id}.")
        _files[path] = _loaded[game.id] = game
    return _files[path]


def _run(path: Path) -> object:
    """Import a file under its own name where that is free, so that a bot may import the game's classes."""
    name = path.stem.replace(".", "_")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    if getattr(sys.modules.get(name), "__file__", None) == str(path):
        return getattr(sys.modules[name], "game", None)
    if name in sys.modules or ((taken := find_spec(name)) and taken.origin != str(path)):
        name = f"_game{len(_files)}_{name}"
    spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return getattr(module, "game", None)


@contextmanager
def _loading(what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        cause = error if isinstance(error, DuckhallError) else f"{type(error).__name__}: {error}"
        raise DuckhallError(f"{what} cannot be loaded. {cause}{place}") from None
