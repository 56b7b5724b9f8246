"""A log, played again by the rules."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from duckhall.protocol import Event, Refused, View

from .divergence import check_end, check_seed, claims, excusing_older_rules
from .log import BadLog, Log
from .match import Match

type Listener = Callable[[Sequence[Event], View], object]
"""Hears of each step that matched: its public events, and the position after them."""


def replay(log: Log, listener: Listener | None = None) -> Match:
    """Play a log's actions, and return the match where they end. It raises `Diverged` at any difference."""
    check_seed(log, "rules")
    with excusing_older_rules(log):
        return _replay(log, listener)


def _replay(log: Log, listener: Listener | None) -> Match:
    with _sound_content(1):
        match = log.match()
    for claim in claims(log, "rules"):
        move = claim.move(match.prompt, match.awaited) if claim.number else None
        try:
            with _sound_content(claim.line):
                facts = match.play(*move) if move else match.deal()
                view = match.rules.view()
        except Refused as refusal:
            raise claim.refused(refusal) from None
        claim.check(facts)
        if listener:
            listener(match.events(), view)
    check_end(log, "rules", match.awaited)
    return match


@contextmanager
def _sound_content(line: int) -> Iterator[None]:
    """The rules trust their content, and a log brings its own, which may have been edited."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        raise BadLog(line, f"The rules cannot play this with the header's content: {error!r}.") from error
