"""Where a log and a second playing of it part ways, whether the rules or a server played it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Raw, Struct

from duckhall.games.chance import seed_hash
from duckhall.games.game import Fact, Secret
from duckhall.games.log import Log, Step
from duckhall.protocol import Action, DuckhallError, Refused
from duckhall.protocol.codec import encode
from duckhall.protocol.text import plain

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

    def action(self, deciding: int | None) -> Action:
        """The action to play next, given the seat that must decide, or None after the end."""
        logged = f"seat {self.step.seat}: {_text(self.step.action)}"
        if deciding is None:
            raise self.differs("the game has already ended", logged, "no more steps")
        if self.step.seat != deciding:
            raise self.differs("another seat must decide", logged, f"seat {deciding}")
        action: Action | None = _decoded(self.step.action, Action)
        if action is None:
            raise self.differs("its action is malformed", logged, "no such action")
        return action

    def refused(self, refusal: Refused) -> Diverged:
        return self.differs("its action is refused", _text(self.step.action), refusal.message)

    def check(self, found: Sequence[Fact], secrets: bool = True) -> None:
        """Compare every event. Without `secrets`, pass over those that no seat is sent."""
        events = list(enumerate(self.step.events))
        if not secrets:
            kind = self.log.game.fact_type
            events = [(index, raw) for index, raw in events if not isinstance(_decoded(raw, kind), Secret)]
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


def check_end(log: Log, judge: str, deciding: int | None) -> None:
    """After the last line: a whole log has reached the end, and any log has its deal."""
    number = len(log.steps)
    if number == 0 or (log.whole and deciding is not None):
        found = f"seat {deciding} must decide" if number else "the deal"
        raise Diverged(
            number, f"Step {number} is missing: the log stops early.", "no more steps", judge, found
        )


def _text(raw: Raw) -> str:
    return bytes(raw).decode()


def _decoded(raw: Raw, kind: Any) -> Any:
    try:
        return msgspec.json.decode(raw, type=kind)
    except msgspec.DecodeError, RecursionError:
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
    elif isinstance(found, tuple) and isinstance(logged, list):
        parts = [
            (f"[{index}]", *pair) for index, pair in enumerate(zip_longest(logged, found, fillvalue=...))
        ]
    else:
        return None if logged == found and isinstance(logged, bool) == isinstance(found, bool) else ""
    return next((step + rest for step, *pair in parts if (rest := _difference(*pair)) is not None), None)
