"""Serves the folders in which games ship their own browser boards."""

from collections.abc import Iterable
from http import HTTPStatus
from pathlib import PurePath

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from duckhall.engine import Game

SUFFIXES = (".js", ".mjs", ".css", ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".woff2", ".mp3", ".ogg")
_FILES = {"board": "board.js", "styles": "board.css", "poster": "poster.svg"}


class BoardFiles(StaticFiles):
    """Only scripts, styles and media, since the folder may also hold the game's source and its secrets."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        file = PurePath(path)
        if file.suffix.lower() not in SUFFIXES or any(part.startswith(".") for part in file.parts):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return await super().get_response(path, scope)


def board_routes(games: Iterable[Game]) -> list[Mount]:
    return [Mount(f"/{_folder(game)}", BoardFiles(directory=game.board)) for game in games if game.board]


def board_urls(game: Game) -> dict[str, str]:
    """The fields of a guide that name the game's files, for each file that it has."""
    return {
        field: f"{_folder(game)}/{file}"
        for field, file in _FILES.items()
        if game.board and (game.board / file).is_file()
    }


def _folder(game: Game) -> str:
    """No id has a dot, so this is never the name of another route. `../dom.js` is the page's own module."""
    return f"{game.id}.board"
