"""For whoever runs bots: checking their answers, and ending their processes."""

from collections.abc import Callable
from multiprocessing import parent_process
from threading import Thread

from msgspec import json

from duckhall.protocol import Action, Code, Refused
from duckhall.protocol.codec import encode
from duckhall.protocol.record import frozen
from duckhall.protocol.types import GameTypes


def checked(answer: object, types: GameTypes) -> tuple[Action, bytes]:
    """A copy of a bot's answer, which the bot cannot change afterwards, and its JSON."""
    try:
        wire = encode(answer)
        return (types.read_action(wire) if types.actions else frozen(json.decode(wire))), wire
    except (TypeError, ValueError, RecursionError, Refused) as error:
        message = f"It returned {answer!r:.200}, which is not an action ({error})."
        raise Refused(Code.ILLEGAL_ACTION, message) from None


def when_orphaned(action: Callable[[], object]) -> None:
    """A child process would otherwise outlive a parent that was killed."""
    if parent := parent_process():

        def watch() -> None:
            parent.join()
            action()

        Thread(target=watch, daemon=True).start()
