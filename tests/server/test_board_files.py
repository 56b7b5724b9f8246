"""The folder of a game's own browser board."""

import json
import shutil
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path

import pytest

from duckhall.engine import BrokenRules
from duckhall.lab.process import ServerProcess
from tests.rigs.games import HOP, NIM
from tests.rigs.hop_game import game as hop


@pytest.fixture(scope="module")
def get(tmp_path_factory):
    folder = shutil.copytree(Path(NIM).parent, tmp_path_factory.mktemp("game") / "nim")
    for name in ("outside.js", "board/rules.py", "board/.hidden.js"):
        (folder / name).write_text("secret")
    (folder / "board/link.js").symlink_to(folder / "outside.js")
    with ServerProcess("--game", str(folder / "nim.py"), "--game", HOP) as server:
        connection = HTTPConnection("127.0.0.1", server.port)  # it sends a path just as it is

        def get(path):
            connection.request("GET", path)
            response = connection.getresponse()
            return response, response.read()

        yield get
        connection.close()


def test_the_guide_names_the_files_that_a_game_has(get):
    guides = {guide["id"]: guide for guide in json.loads(get("/games")[1])}
    files = {id: [guides[id].get(field) for field in ("board", "styles", "poster")] for id in ("nim", "hop")}
    assert files == {"nim": ["nim.board/board.js", "nim.board/board.css", None], "hop": [None] * 3}
    response, script = get("/nim.board/board.js")
    assert b"export function mount" in script
    assert response.headers["Content-Security-Policy"] == get("/")[0].headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "path",
    [
        "",
        "rules.py",
        ".hidden.js",
        "link.js",
        "../outside.js",
        "%2e%2e%2foutside.js",
        "..%5coutside.js",
        "%00.js",
    ],
)
def test_nothing_else_is_served(get, path):
    assert get(f"/nim.board/{path}")[0].status == 404


def test_a_missing_folder_is_refused_at_once(tmp_path):
    with pytest.raises(BrokenRules, match="not the Path of a folder"):
        replace(hop, board=tmp_path / "nowhere")
