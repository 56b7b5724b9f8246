"""A log, played again by the rules."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from duckhall.games import Match
from duckhall.games.log import MAX_BYTES, BadLog, Log, read_log
from duckhall.protocol import Event, Refused, View
from duckhall.protocol.story import tell, with_names
from duckhall.protocol.text import plain

from .divergence import check_end, check_seed, claims

type Listener = Callable[[Sequence[Event], View], object]
"""Hears of each step that matched: its public events, and the position after them."""


def load_log(source: str | Path | bytes | BinaryIO) -> Log:
    """The log at a path, in an open file or in these bytes."""
    if isinstance(source, str | Path):
        with open(source, "rb") as file:
            return load_log(file)
    return read_log(source if isinstance(source, bytes) else source.read(MAX_BYTES + 1))


def replay(log: Log, listener: Listener | None = None) -> Match:
    """Play a log's actions, and return the match where they end. It raises `Diverged` at any difference."""
    check_seed(log, "rules")
    with _sound_content(1):
        match = log.match()
    for claim in claims(log, "rules"):
        action = claim.action(_deciding(match)) if claim.number else None
        try:
            with _sound_content(claim.line):
                facts = match.deal() if action is None else match.play(action)
                view = match.state.view()
        except Refused as refusal:
            raise claim.refused(refusal) from None
        claim.check(facts)
        if listener:
            listener(match.events(), view)
    check_end(log, "rules", _deciding(match))
    return match


def story(events: Sequence[Event], view: View, names: Sequence[str]) -> str:
    """One step in words, safe to print."""
    return plain(with_names(" ".join(filter(None, (tell(event, view) for event in events))), names))


def _deciding(match: Match) -> int | None:
    return None if match.state.ending else match.state.seat


@contextmanager
def _sound_content(line: int) -> Iterator[None]:
    """The rules trust their content, and a log brings its own, which may have been edited."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        raise BadLog(line, f"The rules cannot play this with the header's content: {error!r}.") from error
