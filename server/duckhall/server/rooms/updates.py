"""Encodes a room's latest step as an update. The shared part is encoded once for everyone."""

from duckhall.engine import Match
from duckhall.protocol import Action, Outcome, Prompt, Update, Waiting, You
from duckhall.protocol.codec import encode

from ..storage.steps import CLOCK, MARK_LENGTH, PLAYER
from .state import RoomState


def shared_update(
    state: RoomState,
    waiting: Waiting | None,
    first: bool = False,
    words: bool = False,
    reset: bool = False,
    seat: int | None = None,
) -> Update:
    """What anyone may know, with the events that `seat` is told. A `first` update always has the table."""
    match, step, entries = state.match, state.last, state.entries
    view, ending = (match.rules.view(), match.ending) if match else (None, None)
    events = tuple(match.events(seat)) if match and step.facts else ()
    return Update(
        state.code,
        len(entries),
        entries[-1][:MARK_LENGTH].decode(),
        events,
        view,
        waiting,
        state.table if first else step.table,
        Outcome(ending.winners, ending.places, state.seed, ending.scores) if ending else None,
        step.by == CLOCK,
        reset,
        tuple([state.game.types.tell(event, view) for event in events]) if words else (),
        changes=match.changes() if words and match and events else (),
        problem="" if match else state.problem,
    )


def for_seat(
    shared: bytes, state: RoomState, seat: int, waiting: Waiting | None, words: bool, ack: bytes = b""
) -> bytes:
    """An encoded update, with what one seat alone may know. Without `waiting` there is no prompt."""
    match, prompt = state.match, b""
    if match and waiting and state.movers.get(seat) == PLAYER:
        actions, ms_left = match.actions(seat), waiting.ms_left
        if ms_left and waiting.seat is None:  # `waiting` has the longest of several clocks
            behind = max(map(state.awaited_since, waiting.seats)) - state.awaited_since(seat)
            ms_left = max(0, ms_left - int(behind * 1000))
        offer = Prompt(
            state.prompt, actions, ms_left, match.hints(seat), _labels(match, actions) if words else ()
        )
        prompt = b',"prompt":' + encode(offer)
    you = encode(match.rules.you(seat) if match else You(seat))
    return b"".join((shared[:-1], b',"you":', you, prompt, ack, b"}"))


def update_for(
    state: RoomState,
    seat: int | None,
    waiting: Waiting | None,
    words: bool,
    first: bool = False,
    reset: bool = False,
) -> bytes:
    """The whole encoded update for one seat, or for a spectator."""
    update = encode(shared_update(state, waiting, first, words, reset, seat))
    return update if seat is None else for_seat(update, state, seat, waiting, words)


def _labels(match: Match, actions: tuple[Action, ...]) -> tuple[str, ...]:
    view, label = match.rules.view(), match.game.types.label
    return tuple([label(action, view) for action in actions])


def ack_of(id: str) -> bytes:
    return b',"ack":' + encode(id)
