"""Where a log and a second playing of it part ways, whether the rules or a server played it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Raw, Struct

from duckhall.protocol import Action, DuckhallError, Refused
from duckhall.protocol.codec import encode
from duckhall.protocol.text import plain

from .chance import seed_hash
from .facts import Fact, seen_by
from .log import Log, Step

SHOWN = 2000


class Diverged(DuckhallError):
    """A log does not match. `step` is the first that differs, or None for the seed's hash."""

    def __init__(self, step: int | None, what: str, logged: str, judge: str, found: str) -> None:
        super().__init__(step, what, logged, judge, found)
        self.step = step
        self.what = what
        self.sides = {"log": logged, judge: found}

    def __str__(self) -> str:
        sides = [f"  {name + ':':7} {side[:SHOWN]}" for name, side in self.sides.items()]
        return "\n".join(map(plain, [self.what, *sides]))


@dataclass(frozen=True)
class Claim:
    """What a log says of one step, to be held against what its `judge` finds: "rules" or "server"."""

    log: Log
    judge: str
    number: int
    line: int
    step: Step

    def move(self, prompt: int, awaited: Sequence[int]) -> tuple[int, Action]:
        """The seat and the action to play next, given the open prompt. After the end, no seat is awaited."""
        seat = self.step.seat
        logged = f"seat {seat}: {_text(self.step.action)}"
        if not awaited:
            raise self.differs("the game has already ended", logged, "no more steps")
        if seat is None or seat not in awaited:
            raise self.differs("another seat must decide", logged, _seats(awaited))
        if (answered := self.number if self.step.prompt is None else self.step.prompt) != prompt:
            raise self.differs("it answers another prompt", f"prompt {answered}", f"prompt {prompt}")
        try:
            return seat, self.log.game.types.read_action(self.step.action)
        except Refused:
            raise self.differs("its action is malformed", logged, "no such action") from None

    def refused(self, refusal: Refused) -> Diverged:
        return self.differs("its action is refused", _text(self.step.action), refusal.message)

    def check(self, found: Sequence[Fact]) -> None:
        """Compare every fact."""
        self._compare(list(enumerate(self.step.events)), found)

    def check_seen(self, found: Sequence[Fact], seat: int) -> None:
        """Compare the events that one seat is told."""
        events = []
        for index, raw in enumerate(self.step.events):
            fact = _decoded(raw, self.log.game.fact_type)
            seen = [fact] if fact is None else seen_by([fact], seat)
            events += [(index, raw if event is fact else Raw(encode(event))) for event in seen]
        self._compare(events, found)

    def _compare(self, events: list[tuple[int, Raw]], found: Sequence[Fact]) -> None:
        for event, fact in zip_longest(events, found):
            index, raw = event or (len(self.step.events), None)
            logged = "no more events" if raw is None else _text(raw)
            given = "no more events" if fact is None else encode(fact).decode()
            if logged != given:
                path = "" if raw is None or fact is None else _difference(_decoded(raw, Any), fact)
                if path is not None:
                    raise self.differs(f"at events[{index}]{path}", logged, given)

    def differs(self, how: str, logged: str, found: str) -> Diverged:
        what = f"Step {self.number} (line {self.line}) differs: {how}."
        return Diverged(self.number, what, logged, self.judge, found)


def claims(log: Log, judge: str) -> Iterator[Claim]:
    """Each step of a log, while they are in order."""
    for number, (line, step) in enumerate(log.steps.items()):
        claim = Claim(log, judge, number, line, step)
        if step.step != number:
            raise claim.differs("it is missing or out of order", f"step {step.step}", f"step {number}")
        if number == 0 and (step.seat is not None or bytes(step.action) != b"null"):
            raise claim.differs(
                "the deal is no decision", f"seat {step.seat}: {_text(step.action)}", "the deal"
            )
        yield claim


def check_seed(log: Log, judge: str, announced: str | None = None) -> None:
    """Hold the log's hash against its seed, or against what a server `announced` for that seed."""
    found = seed_hash(log.seed) if announced is None else announced
    if log.seed_hash.lower() != found:
        raise Diverged(None, "The seed does not have its announced hash.", log.seed_hash, judge, found)


def check_end(log: Log, judge: str, awaited: Sequence[int]) -> None:
    """After the last line: a whole log has reached the end, and any log has its deal."""
    number = len(log.steps)
    if number == 0 or (log.whole and awaited):
        found = f"{_seats(awaited)} must decide" if number else "the deal"
        raise Diverged(
            number, f"Step {number} is missing: the log stops early.", "no more steps", judge, found
        )


@contextmanager
def excusing_older_rules(log: Log) -> Iterator[None]:
    """A log from before the rules changed is not at fault if it differs from them."""
    try:
        yield
    except Diverged:
        if log.dealt_under == log.game.version:
            raise
        raise DuckhallError(
            f"The log was played under older rules: version {log.dealt_under} of {log.game.title}, "
            f"and this is version {log.game.version}. It can be viewed, and not checked."
        ) from None


def _seats(seats: Sequence[int]) -> str:
    return f"seat {' or '.join(map(str, seats))}"


def _text(raw: Raw) -> str:
    return bytes(raw).decode()


def _decoded(raw: Raw, kind: Any) -> Any:
    try:
        return msgspec.json.decode(raw, type=kind)
    except msgspec.DecodeError:
        return None


def _difference(logged: Any, found: Any) -> str | None:
    """The path at which JSON first differs from a value. Key order and spelled-out defaults do not count."""
    parts: list[tuple[str, Any, Any]]
    if isinstance(found, Struct) and isinstance(logged, dict):
        written = msgspec.to_builtins(found)
        fields = written | {
            field.encode_name: getattr(found, field.name) for field in msgspec.structs.fields(found)
        }
        parts = [(f".{key[:40]}", logged.get(key, ...), fields.get(key, ...)) for key in written | logged]
    elif isinstance(found, tuple | list) and isinstance(logged, list):
        parts = [
            (f"[{index}]", *pair) for index, pair in enumerate(zip_longest(logged, found, fillvalue=...))
        ]
    else:
        found = found if found is ... else msgspec.json.decode(encode(found))
        return None if logged == found and isinstance(logged, bool) == isinstance(found, bool) else ""
    return next((step + rest for step, *pair in parts if (rest := _difference(*pair)) is not None), None)
