"""Checks the private Redis's append-only files before it starts.

Left to itself, Redis takes a folder with files missing for a new one, and drops a cut tail with no copy.
"""

import re
import shutil
import time
from pathlib import Path

import hiredis
import msgspec
import structlog
from msgspec import Struct

from duckhall.protocol import DuckhallError

FILES = "appendonlydir"
MANIFEST = "appendonly.aof.manifest"
BACKUP = "appendonly.aof"
"""Redis adopts a file of this name, if it has no files of its own."""
SIZES = "sizes.json"
CHUNK_BYTES = 1 << 20

_ENTRY = re.compile(r"file (\S+) seq \d+ type ([bih])(?: .*)?\n")

log = structlog.get_logger()


class _Sizes(Struct):
    """How long each file was when last seen. Redis only ever adds to one."""

    version: int
    sizes: dict[str, int]


def note_sizes(folder: Path) -> None:
    """Record that the folder has a store, and how large, so that a later loss can be seen."""
    sizes = {file.name: file.stat().st_size for file in (folder / FILES).glob("*.incr.aof")}
    (folder / SIZES).write_bytes(msgspec.json.encode(_Sizes(1, sizes)))


def check_files(folder: Path) -> None:
    """Refuse a store that is not whole, and change nothing. Only a damaged tail is mended."""
    if not any((folder / FILES).glob("*")):
        return _check_new(folder)
    if (folder / BACKUP).exists():
        raise DuckhallError(
            f"Redis would ignore {folder / BACKUP}, since the folder has games already. "
            f"To restore that backup, move {FILES} away. Otherwise, move the backup away."
        )
    noted, files = _noted_sizes(folder), _listed_files(folder)
    for file in files[:-1]:
        if file.stat().st_size < noted.get(file.name, 0):
            raise _refusal(folder, f"{FILES}/{file.name} is cut short")
    if files[-1].name.endswith(".incr.aof"):
        _mend_tail(folder, files[-1], noted.get(files[-1].name, 0))


def _refusal(folder: Path, fault: str, remedy: str = "Put it back from a copy") -> DuckhallError:
    return DuckhallError(
        f"The games in {folder} cannot be opened whole: {fault}. Nothing has been changed. {remedy}, or "
        'see "A damaged data folder" in docs/deployment.md. To start with no games, move the folder away.'
    )


def _check_new(folder: Path) -> None:
    if (folder / BACKUP).exists():
        return
    if (folder / "dump.rdb").is_file():
        raise _refusal(folder, "Redis would ignore dump.rdb", f"Rename it to {BACKUP}")
    if (folder / SIZES).exists():
        raise _refusal(folder, f"{FILES} is missing or empty")


def _noted_sizes(folder: Path) -> dict[str, int]:
    try:
        return msgspec.json.decode((folder / SIZES).read_bytes(), type=_Sizes).sizes
    except FileNotFoundError, msgspec.DecodeError:
        return {}


def _listed_files(folder: Path) -> list[Path]:
    """The files that Redis will load, in order: a snapshot, then the commands since."""
    files, manifest = folder / FILES, f"{FILES}/{MANIFEST}"
    if not (folder / manifest).exists():
        raise _refusal(folder, f"{manifest} is missing")
    lines = (folder / manifest).read_text(errors="replace").splitlines(keepends=True)
    entries = [_ENTRY.fullmatch(line) for line in lines if not line.startswith("#")]
    kinds = {entry[1]: entry[2] for entry in entries if entry}
    if not all(entries) or "b" not in kinds.values():
        raise _refusal(folder, f"{manifest} is damaged")
    for file in files.glob("appendonly.*.incr.aof"):
        if file.name not in kinds and file.stat().st_size:
            raise _refusal(folder, f"{manifest} does not list {file.name}")
    listed = [files / name for name, kind in kinds.items() if kind != "h"]
    for file in listed:
        if not file.exists():
            raise _refusal(folder, f"{FILES}/{file.name} is missing")
    if not listed[0].stat().st_size:
        raise _refusal(folder, f"{FILES}/{listed[0].name} is empty")
    return listed


def _mend_tail(folder: Path, file: Path, noted: int) -> None:
    size, written = file.stat().st_size, _before_zeros(file)
    if written == size == noted:
        return
    try:
        whole = _whole_commands(file, written)
    except hiredis.ProtocolError:
        raise _refusal(folder, f"{FILES}/{file.name} is damaged before its end") from None
    if lost := max(size, noted) - whole:
        copy = shutil.copy(file, folder / f"{file.name}.damaged-{time.time_ns()}")
        with file.open("r+b") as mended:
            mended.truncate(whole)
        note_sizes(folder)
        advice = "The end of the file was cut or blank, so the latest moves may be gone."
        log.warning("store_mended", file=str(file), lost_bytes=lost, copy=str(copy), advice=advice)


def _before_zeros(file: Path) -> int:
    """The file's length without the zeros at its end, which a power cut can leave."""
    with file.open("rb") as stream:
        for start in reversed(range(0, file.stat().st_size, CHUNK_BYTES)):
            stream.seek(start)
            if chunk := stream.read(CHUNK_BYTES).rstrip(b"\0"):
                return start + len(chunk)
    return 0


def _whole_commands(file: Path, length: int) -> int:
    """How many of the file's first `length` bytes are whole commands and whole transactions."""
    reader, parsed, whole, in_transaction = hiredis.Reader(), 0, 0, False
    with file.open("rb") as stream:
        while chunk := stream.read(min(CHUNK_BYTES, length - stream.tell())):
            reader.feed(chunk)
            while (command := reader.gets()) is not False:
                if not (command and type(command) is list and all(type(word) is bytes for word in command)):
                    raise hiredis.ProtocolError("not a command")
                parsed += len(hiredis.pack_command(tuple(command)))
                in_transaction = command[0] == b"MULTI" or (in_transaction and command[0] != b"EXEC")
                if not in_transaction:
                    whole = parsed
    return whole
