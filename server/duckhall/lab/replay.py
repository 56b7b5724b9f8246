"""Loading a log of any installed game, replaying it, and putting it into words."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from duckhall.engine import Game
from duckhall.engine.log import MAX_BYTES, Log, read_log
from duckhall.engine.replay import replay
from duckhall.games import find_game
from duckhall.protocol import Event, Refused, View
from duckhall.protocol.story import with_names
from duckhall.protocol.text import plain

__all__ = ["load_log", "replay", "story"]


def load_log(source: str | Path | bytes | BinaryIO) -> Log:
    """The log at a path, in an open file or in these bytes."""
    if isinstance(source, str | Path):
        with open(source, "rb") as file:
            return load_log(file)
    return read_log(source if isinstance(source, bytes) else source.read(MAX_BYTES + 1), _local_game)


def _local_game(id: str) -> Game:
    try:
        return find_game(id)
    except Refused as refusal:
        advice = "Install the game here, or name its file with --game FILE.py (in pytest, `duckhall_games`)."
        raise Refused(refusal.code, f"{refusal.message} {advice}") from None


def story(log: Log, events: Sequence[Event], view: View) -> str:
    """One step of a log in words, safe to print."""
    sentences = (log.game.types.tell(event, view) for event in events)
    return plain(with_names(" ".join(filter(None, sentences)), log.names))
