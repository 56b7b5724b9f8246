"""The rules that a game must keep, and the error for a broken one."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from duckhall.protocol import DuckhallError


class Rule(Enum):
    DETERMINISM = "The same seed and actions give the same game. Draw all chance from `chance`."
    FOLD = "A game is the fold of its facts. Only `apply` changes the state."
    STORAGE = "Facts, actions and views survive being stored and sent. Each must fit its declared type."
    ACTIONS = "A prompted seat has actions, and every action on offer can be played."
    ORDER = "Where seats decide at once, the order of their acts changes nothing. Use `settle`."
    ENDING = "A game ends, with an `Ended` that fits its seats."
    SECRECY = "A secret reaches only the seats that may know it."
    COPY = "A copy goes on separately, and as the first would."
    SAMPLING = "A sampled state shows a seat what the true one does, and can be played on."
    WORDS = "`tell` and `label` give text or None for every event and action."
    BOTS = "A game's own bots choose legal actions."
    ERRORS = "The rules never raise."


class Violation(DuckhallError):
    """A game broke a rule. If it raised, that error is the `__cause__`."""

    def __init__(self, rule: Rule, detail: str) -> None:
        super().__init__(rule, detail)
        self.rule = rule
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.rule.name.lower()}: {self.detail}"


@contextmanager
def blaming(rule: Rule, doing: str) -> Iterator[None]:
    """Count any error as a violation of this rule."""
    try:
        yield
    except Violation:
        raise
    except (Exception, SystemExit) as error:
        raise Violation(rule, f"{doing} raised {type(error).__name__}: {error}") from error


def require_same(rule: Rule, what: str, one: object, other: object) -> None:
    """Require two values to be equal. Of two dicts, it names the first key at which they differ."""
    if one == other:
        return
    if isinstance(one, dict) and isinstance(other, dict):
        key = next(key for key in one | other if one.get(key) != other.get(key))
        what, one, other = f"{what}, in {key}", one.get(key), other.get(key)
    raise Violation(rule, f"{what}:\n  {one!r:.600}\n  {other!r:.600}")
