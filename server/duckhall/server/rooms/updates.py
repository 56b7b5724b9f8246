"""Encodes a room's latest step as an update. The shared part is encoded once for everyone."""

from duckhall.protocol import Event, Outcome, Prompt, Update, Waiting, You
from duckhall.protocol.codec import encode
from duckhall.protocol.story import tell

from ..storage.steps import CLOCK, MARK_LENGTH, PLAYER
from .state import RoomState


def shared_update(
    state: RoomState, waiting: Waiting | None, first: bool = False, words: bool = False, reset: bool = False
) -> Update:
    """What anyone may know. A recipient's `first` update always has the table."""
    match, step, entries = state.match, state.last, state.entries
    events: tuple[Event, ...] = ()
    view = ending = None
    if match:
        view, ending = match.state.view(), match.state.ending
        if step.facts:
            events = tuple(match.events())
    return Update(
        state.code,
        len(entries),
        entries[-1][:MARK_LENGTH].decode(),
        events,
        view,
        waiting,
        state.table if first else step.table,
        Outcome(ending.winners, ending.places, state.seed) if ending else None,
        step.by == CLOCK,
        reset,
        tuple([tell(event, view) for event in events]) if words and view else (),
    )


def for_seat(shared: bytes, state: RoomState, seat: int, waiting: Waiting | None, ack: bytes = b"") -> bytes:
    """An encoded update, with what one seat alone may know. Without `waiting` there is no prompt."""
    match, prompt = state.match, b""
    if match and waiting and state.movers.get(seat) == PLAYER:
        prompt = b',"prompt":' + encode(
            Prompt(state.prompt, match.actions, waiting.ms_left, match.state.hints())
        )
    you = encode(match.state.you(seat) if match else You(seat))
    return b"".join((shared[:-1], b',"you":', you, prompt, ack, b"}"))


def ack_of(id: str) -> bytes:
    return b',"ack":' + encode(id)
