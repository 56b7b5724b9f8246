"""Finds a secret's copies: places whose value follows it from one variant of a game to the next."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import json, to_builtins

from duckhall.protocol.wire import Ended, Played, Private, TurnBegan, You

from ..facts import Fact, Secret
from .violation import Rule, Violation

CONVINCING = 9
"""Two places that never change apart, and earn this many points by changing alike, do not do so by luck."""
NEW_VALUE = 3
"""The points for following a secret to a value not seen before. A repeat earns one at most."""


class Place(NamedTuple):
    step: int
    holder: str
    """A fact's class, or a seat's `you`."""
    number: int
    """Which of the step's facts of that class."""
    path: str

    def __str__(self) -> str:
        return f"{self.holder}.{self.path} of step {self.step}"


type Texts = dict[Place, str]
type Change = tuple[str, str]


class Fields:
    """What some steps' facts hold, as text, by who may know it."""

    def __init__(self, steps: Sequence[Sequence[Fact]], first: int) -> None:
        self.hidden: Texts = {}
        self.public: Texts = {}
        self.meant: set[Place] = set()
        """The public places that are free to repeat a secret."""
        for step, facts in enumerate(steps, first):
            if facts and isinstance(facts[-1], Ended):
                break  # the log is about to show every secret
            numbers: Counter[str] = Counter()
            for fact in facts:
                name = type(fact).__name__
                numbers[name] += 1
                self._add(fact, Place(step, name, numbers[name], ""))

    def first_difference(self, other: Fields) -> Place | None:
        """Where everyone can first tell two games apart. Within a step, a deliberate reveal comes first."""
        for one, another in zip(self.public, other.public, strict=False):
            if one != another:
                return None
            if self.public[one] != other.public[one]:
                changed = _changes(self.public, other.public)
                return next(
                    (place for place in changed if place in self.meant and place.step == one.step), one
                )
        return None

    def _add(self, fact: Fact, place: Place) -> None:
        if isinstance(fact, Private | Secret):
            # Turning up some of a deck is what it is for, so only the whole of a `Secret`'s field counts.
            self.hidden |= _texts(fact, place, parts=isinstance(fact, Private))
        elif not isinstance(fact, Played):
            texts = _texts(fact, place, parts=False)
            self.public |= texts
            self.meant |= {one for one in texts if isinstance(fact, TurnBegan) or one.path in _revealed(fact)}


class Copies:
    """The evidence from the variants of one step. It raises `Violation` once a copy is beyond doubt."""

    def __init__(self) -> None:
        self.points: Counter[tuple[Place, Place]] = Counter()
        """By a secret's place, and a place that has followed it."""
        self._seen: set[tuple[Place, Place, Change]] = set()
        self._cleared: set[tuple[Place, Place]] = set()

    def in_events(self, real: Fields, twin: Fields) -> None:
        """Look for public events that repeat a `Private` or a `Secret`, in its step or a later one."""
        hidden, first = _changes(real.hidden, twin.hidden), real.first_difference(twin)
        for source, change in hidden.items():
            if change == hidden.get(source._replace(path="to")):
                continue  # it only names the seat that is told
            shown = [
                (place, _follows(change, (text, twin.public[place])))
                for place, text in real.public.items()
                if place in twin.public
            ]
            told = [
                place.step
                for place, follows in shown
                if follows and (place in real.meant or place.step < source.step)
            ]
            for place, follows in shown:
                unknown = place.step >= source.step and all(place.step < step for step in told)
                if unknown and self._convinces(source, place, change, follows, direct=place == first):
                    raise Violation(
                        Rule.SECRECY,
                        f"Everyone is told {place}, which repeats the hidden {source}.\n"
                        f'If that is meant, add to {place.holder}: reveals = ("{place.path}",)',
                    )

    def in_yous(self, step: int, real: Sequence[You], twin: Sequence[You]) -> None:
        """Look for a secret that two of these seats are shown, though neither was told it."""
        pairs = list(zip(real, twin, strict=True))
        for owner, varied in pairs:
            if owner == varied:
                continue
            hidden = _changes(_you_texts(step, owner, parts=True), _you_texts(step, varied, parts=True))
            for one, other in pairs:
                if one is owner:
                    continue
                before, after = _you_texts(step, one, parts=False), _you_texts(step, other, parts=False)
                for source, change in hidden.items():
                    for place, text in before.items():
                        follows = _follows(change, (text, after.get(place, "")))
                        if self._convinces(source, place, change, follows, direct=True):
                            raise Violation(
                                Rule.SECRECY,
                                f"One secret is in both {source} and {place}.\n"
                                "If both may know it, tell them in a `Private` fact.",
                            )

    def _convinces(
        self, source: Place, place: Place, change: Change, follows: bool | None, direct: bool
    ) -> bool:
        """A repeat counts only if it is `direct`: games that have parted repeat their coincidences."""
        pair = source, place
        if follows is False:
            self._cleared.add(pair)
        if not follows or pair in self._cleared:
            return False
        self.points[pair] += int(direct) if (*pair, change) in self._seen else NEW_VALUE
        self._seen.add((*pair, change))
        return self.points[pair] >= CONVINCING


def _revealed(event: Fact) -> Sequence[str]:
    """The fields that an event's class names in `reveals`."""
    names = getattr(type(event), "reveals", ())
    return [names] if isinstance(names, str) else list(names) if isinstance(names, tuple | list) else []


def _follows(secret: Change, shown: Change) -> bool | None:
    """Whether a text swapped a secret's old value for its new one. None if it holds both either way."""
    (old, new), (before, after) = secret, shown
    if not (had := _count(old, before)) or not (has := _count(new, after)):
        return False
    lost, gained = had - _count(old, after), has - _count(new, before)
    return None if lost == gained == 0 else lost > 0 and gained > 0


def _count(value: str, text: str) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(value)}(?!\w)", text)) if value and value in text else 0


def _changes(real: Texts, twin: Texts) -> dict[Place, Change]:
    return {place: (text, twin[place]) for place, text in real.items() if twin.get(place, text) != text}


def _you_texts(step: int, you: You, parts: bool) -> Texts:
    return _texts(you, Place(step, f"you({you.seat})", 0, ""), parts)


def _texts(holder: Fact | You, place: Place, parts: bool) -> Texts:
    """Each field as text, and with `parts` all that is inside it too."""
    texts = {}
    for name in holder.__struct_fields__:
        value = getattr(holder, name)
        for path, part in _parts(name, to_builtins(value)) if parts else [(name, value)]:
            texts[Place(*place[:3], path)] = json.encode(part).decode().strip('"').lower()
    return texts


def _parts(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    yield path, value
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _parts(f"{path}.{key}", part)
    elif isinstance(value, list | tuple):
        for index, part in enumerate(value):
            yield from _parts(f"{path}[{index}]", part)
