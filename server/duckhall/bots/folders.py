"""The bots in a folder."""

import os
import re
import shlex
from codecs import BOM_UTF8
from pathlib import Path

from duckhall.protocol import DuckhallError

from .loading import RUN

_IMPORTED = re.compile(rb"^\s*(?:from\s+([\w.]+)\s+import|import\s+([\w., ]+))", re.MULTILINE)
_PLAY = re.compile(rb"^(?:(?:async\s+)?def|class)\s+play\b|^play\s*[:=]", re.MULTILINE)


def bots_in(folder: Path) -> tuple[dict[str, str], list[str]]:
    """Each bot in a folder, by its path there, and the names of all else.

    A bot is a Python file, a subfolder's `bot.py`, a JavaScript file or an executable script.
    A Python file with no `play` is taken for a helper if another imports it, and else for a broken bot.
    """
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    except OSError as error:
        raise DuckhallError(f"The folder {folder} cannot be read: {error.strerror}.") from None
    sources = {path: _start_of(path) for path in paths if path.is_file()}
    imported = {
        word
        for source in sources.values()
        for found in _IMPORTED.finditer(source)
        for word in re.findall(rb"\w+", found[0])
    }
    bots, skipped = {}, []
    for path in paths:
        source, suffix = sources.get(path, b""), path.suffix.lower()
        if (path / "bot.py").is_file():
            bots[f"{path.name}/bot.py"] = str(path / "bot.py")
        elif suffix == ".py" and (_PLAY.search(source) or os.fsencode(path.stem) not in imported):
            bots[path.name] = str(path)
        elif suffix in (".js", ".mjs"):
            bots[path.name] = RUN + shlex.join(["node", str(path)])
        elif suffix != ".py" and source.startswith(b"#!") and os.access(path, os.X_OK):
            bots[path.name] = RUN + shlex.quote(os.path.join(".", path))
        else:
            skipped.append(path.name)
    if not bots:
        raise DuckhallError(f"There is no bot in the folder {folder}.")
    return bots, skipped


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return b"\n".join(file.read(2**20).removeprefix(BOM_UTF8).splitlines())
    except OSError:
        return b""  # loading it will name the cause
