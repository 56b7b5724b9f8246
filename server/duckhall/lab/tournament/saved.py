"""A tournament's `--out` folder: its settings, a record of each game, its logs and its reports."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from duckhall.bots.faults import encodable
from duckhall.bots.loading import files_of
from duckhall.protocol import DuckhallError

from .page import html
from .plan import Plan
from .report import Report
from .results import Record

VERSION = 1
SETTINGS, RECORDS, PAGE, TABLE = "tournament.json", "games.jsonl", "report.html", "standings.csv"


class _Settings(Struct):
    """All that must be the same for a run to resume."""

    version: int
    game: str
    rules: str
    options: dict[str, Any]
    seats: int
    seed: str
    entrants: dict[str, str]
    """A hash of each one's file."""

    @classmethod
    def of(cls, plan: Plan) -> Self:
        setup = plan.setup
        rules = sha256(msgspec.json.encode([setup.game.version, setup.content])).hexdigest()[:16]
        entrants = dict(zip(plan.names, map(_fingerprint, plan.bots), strict=True))
        return cls(
            VERSION,
            setup.game.id,
            rules,
            msgspec.to_builtins(setup.rules_options),
            plan.seats,
            setup.seed,
            entrants,
        )

    def difference(self, other: Self) -> str | None:
        if list(self.entrants) != list(other.entrants):
            return "other entrants"
        if changed := [name for name, digest in self.entrants.items() if other.entrants[name] != digest]:
            return f"another version of {changed[0]}"
        fields = (field for field in self.__struct_fields__ if getattr(self, field) != getattr(other, field))
        return next((f"other settings ({field})" for field in fields), None)


def _fingerprint(bot: str) -> str:
    digest = sha256()
    for path in files_of(bot):
        with suppress(OSError):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def saved_seed(path: Path) -> str | None:
    """The seed of the tournament in a folder, if there is one."""
    settings = _read_settings(path)
    return settings.seed if settings else None


def _read_settings(path: Path) -> _Settings | None:
    try:
        fields = msgspec.json.decode((path / SETTINGS).read_text("utf-8-sig"), type=dict)
        if fields.get("version") != VERSION:
            raise ValueError(f"this Duckhall reads version {VERSION} only")
        return msgspec.convert(fields, _Settings)
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise DuckhallError(f"{path / SETTINGS} cannot be read: {error}.") from None


class Folder:
    """An open folder, which no other run can use meanwhile."""

    def __init__(self, path: Path, records: BinaryIO) -> None:
        self.path = path
        self.logs = path / "logs"
        self._records = records

    @classmethod
    @contextmanager
    def open(cls, path: Path, plan: Plan) -> Iterator[Self]:
        try:
            path.mkdir(parents=True, exist_ok=True)
            with FileLock(path / ".lock", blocking=False):
                _claim(path, _Settings.of(plan))
                with (path / RECORDS).open("a+b") as records:
                    yield cls(path, records)
        except Timeout:
            raise DuckhallError(f"Another tournament is running in {path}.") from None
        except OSError as error:
            raise DuckhallError(encodable(f"The folder {path} cannot be used: {error}.")) from None

    def records(self) -> Iterator[Record]:
        """Those of earlier runs. A last line that was cut short is removed, and its game is played again."""
        decode = msgspec.json.Decoder(Record).decode
        self._records.seek(0)
        for number, line in enumerate(self._records, 1):
            if not line.endswith(b"\n"):
                self._records.truncate(self._records.tell() - len(line))
            elif text := line.decode("utf-8-sig", "replace").strip():
                try:
                    yield decode(text)
                except msgspec.DecodeError as error:
                    raise DuckhallError(
                        f"{self.path / RECORDS}, line {number}, cannot be read: {error}."
                    ) from None

    def append(self, record: Record) -> None:
        self._records.write(msgspec.json.encode(record) + b"\n")
        self._records.flush()

    def publish(self, report: Report) -> None:
        (self.path / PAGE).write_text(html(report), "utf-8")
        (self.path / TABLE).write_text(report.csv(), "utf-8-sig", newline="")


def _claim(path: Path, wanted: _Settings) -> None:
    """Begin a tournament in the folder, or make sure that it holds this one."""
    if found := _read_settings(path):
        if difference := found.difference(wanted):
            raise DuckhallError(f"{path} holds a tournament with {difference}. Choose another --out.")
    elif taken := [name for name in (RECORDS, PAGE, TABLE) if (path / name).exists()]:
        raise DuckhallError(f"{path} holds a {taken[0]} and no {SETTINGS}. Choose another --out.")
    else:
        draft = path / f"{SETTINGS}.new"
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(wanted)))
        draft.replace(path / SETTINGS)
