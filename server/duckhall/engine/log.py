"""A game as JSON Lines: a header, the deal, and a line for each action. docs/log-format.md has the format."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from duckhall.protocol import Action, DuckhallError, Played, Refused
from duckhall.protocol.codec import MAX_DEPTH, encode, too_deep
from duckhall.protocol.requests import NAME_LENGTH, Seed

from .chance import seed_hash
from .facts import Fact
from .game import Game
from .match import Match

FORMAT = "duckhall-log"
VERSION = 1
MAX_BYTES = 16 * 2**20
MAX_LINE_BYTES = 2**20
MAX_STEPS = 20_000

_NULL = Raw(b"null")
_LINE = re.compile(rb"\S[^\r\n]*")


class BadLog(DuckhallError):
    """A file that cannot be read as a log."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        return f"Line {self.line}: {self.cause}"


class _Label(Struct):
    format: str = ""
    version: int = 0


class _Header(Struct, kw_only=True, omit_defaults=True):
    format: str
    version: int
    game: Annotated[str, Meta(max_length=64)]
    rules: Annotated[int, Meta(ge=1)] = 1
    dealt_under: int | None = None
    options: dict[str, Any]
    seats: int
    names: tuple[str, ...] = ()
    seed: Seed
    seed_hash: str
    whole: bool
    content: Raw = _NULL


class Step(Struct, kw_only=True, omit_defaults=True):
    """One line after the header. Its action and events stay as JSON, for replay to check."""

    step: int
    prompt: int | None = None
    seat: int | None = None
    action: Raw = _NULL
    by: str | None = None
    """`timeout` or `stand_in`, if a bot moved in a player's place. It is never checked."""
    event_list: Raw = msgspec.field(name="events")

    def __post_init__(self) -> None:
        if memoryview(self.event_list)[0] != ord("["):
            raise ValueError("`events` must be a list")

    @property
    def events(self) -> list[Raw]:
        """Split only when asked, since many tiny events take far more memory apart than together."""
        return msgspec.json.decode(self.event_list, type=list[Raw])


@dataclass(frozen=True)
class Log:
    """A log that has been read, and not yet checked against the rules."""

    game: Game
    rules: int
    """The version of the game in whose form the facts are written."""
    dealt_under: int
    """The version under which play began."""
    options: Any
    seats: int
    names: tuple[str, ...]
    """One for each seat."""
    seed: str
    seed_hash: str
    whole: bool
    """The log runs to the end of the game."""
    content: Any
    steps: dict[int, Step]
    """By line number, in the order of the file."""

    def match(self) -> Match:
        """The log's game, before its deal."""
        return Match.new(self.game, self.seats, self.options, self.seed, self.content)

    def facts(self) -> Iterator[tuple[int, list[Fact]]]:
        """Each step's line number and facts, to be folded without asking the rules."""
        decode = msgspec.json.Decoder(self.game.fact_type).decode
        for line, step in self.steps.items():
            with _reading(line, "An event"):
                if self.rules == self.game.version:
                    facts = [decode(event) for event in step.events]
                else:
                    facts = self.game.upgraded(msgspec.json.decode(step.event_list), self.rules)
            yield line, facts


def write_log(
    match: Match,
    names: Sequence[str] = (),
    attempt: tuple[int, Action] | None = None,
    dealt_under: int | None = None,
    by: Mapping[int, str] | None = None,
) -> bytes:
    """The log of a match so far.

    `attempt` is a seat's action that the rules refused next. It becomes a last step, with no events.
    `by` marks, by their numbers, the steps that a bot made in a player's place.
    """
    game, rules = match.game, match.rules
    header = _Header(
        format=FORMAT,
        version=VERSION,
        game=game.id,
        rules=game.version,
        dealt_under=None if dealt_under == game.version else dealt_under,
        options=msgspec.to_builtins(rules.options),
        seats=rules.seats,
        names=tuple(names),
        seed=match.seed,
        seed_hash=seed_hash(match.seed),
        whole=match.ending is not None,
        content=_NULL if rules.content is None else Raw(encode(rules.content)),
    )
    lines: list[Any] = [header]
    for number, (prompt, facts) in enumerate(zip(match.prompts, match.steps, strict=True)):
        lines.append(_step(number, prompt, facts[0] if number else None, facts))
        lines[-1].by = by.get(number) if by else None
    if attempt is not None:
        lines.append(_step(match.step, match.prompt, Played(*attempt), ()))
    return msgspec.json.Encoder().encode_lines(lines)


def _step(number: int, prompt: int, played: Fact | None, facts: Sequence[Fact]) -> Step:
    step = Step(step=number, prompt=None if prompt == number else prompt, event_list=Raw(encode(facts)))
    if isinstance(played, Played):
        step.seat, step.action = played.seat, Raw(encode(played.action))
    return step


def read_log(data: bytes, find_game: Callable[[str], Game]) -> Log:
    """The log in these bytes. It raises `BadLog`, with the line and the cause, if there is none."""
    if len(data) > MAX_BYTES:
        raise BadLog(data.count(b"\n", 0, MAX_BYTES) + 1, f"A log may take at most {MAX_BYTES >> 20} MiB.")
    lines = _lines(data)
    first, text = next(lines, (1, b""))
    header = _read_header(first, text)
    with _reading(first, "The header"):
        game = find_game(header.game)
        game.check_version(header.rules)
        game.check_seats(header.seats)
        options = game.read_options(header.options)
    with _reading(first, "The header's content"):
        content = msgspec.json.decode(header.content, type=game.content_type)
    steps: dict[int, Step] = {}
    for line, text in lines:
        if len(steps) == MAX_STEPS:
            raise BadLog(line, f"A log may have at most {MAX_STEPS:,} steps.")
        with _reading(line, "The step"):
            steps[line] = msgspec.json.decode(text, type=Step)
    given = dict(enumerate(header.names[: header.seats]))
    names = tuple(given.get(seat, "")[:NAME_LENGTH] or f"Seat {seat}" for seat in range(header.seats))
    versions, seeds = (header.rules, header.dealt_under or header.rules), (header.seed, header.seed_hash)
    return Log(game, *versions, options, header.seats, names, *seeds, header.whole, content, steps)


def _read_header(line: int, text: bytes) -> _Header:
    if not text:
        raise BadLog(line, "This is not a Duckhall log: it is empty.")
    try:
        label = msgspec.json.decode(text, type=_Label)
    except msgspec.DecodeError:
        raise BadLog(line, "This is not a Duckhall log: it does not start with a log's header.") from None
    if label.format != FORMAT:
        raise BadLog(line, f'This is not a Duckhall log: its first line lacks "format":"{FORMAT}".')
    if label.version != VERSION:
        raise BadLog(line, f"The log has version {label.version}, and this Duckhall reads version {VERSION}.")
    with _reading(line, "The header"):
        return msgspec.json.decode(text, type=_Header)


def _lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    line, end = 1, 0
    for found in _LINE.finditer(data):
        gap = end, found.start()
        line += data.count(b"\n", *gap) + data.count(b"\r", *gap) - data.count(b"\r\n", *gap)
        end = found.end()
        if end - found.start() > MAX_LINE_BYTES:
            raise BadLog(line, f"A line may take at most {MAX_LINE_BYTES >> 20} MiB.")
        try:
            text = found[0].decode("utf-8-sig").strip().encode()
        except UnicodeDecodeError:
            raise BadLog(line, "This is not a Duckhall log: it is not UTF-8 text.") from None
        if too_deep(text):
            raise BadLog(line, f"It is nested too deeply: past {MAX_DEPTH} levels.")
        if text:
            yield line, text


@contextmanager
def _reading(line: int, what: str) -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError as error:
        raise BadLog(line, f"{what} cannot be read: {str(error)[:200]}.") from None
    except Refused as error:
        raise BadLog(line, error.message) from None
