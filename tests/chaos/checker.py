"""What clients asked and were told, against what Redis holds."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from duckhall.protocol import Played, You
from duckhall.server.rooms.state import RoomState
from duckhall.server.rooms.updates import shared_update
from duckhall.server.storage.steps import CLOCK, unseal
from duckhall.server.storage.store import ROOM
from tests.chaos.crowd import digest
from tests.rigs.games import GAMES

LOST = "Acknowledged moves that are not in the log"
DOUBLED = "Moves in the log that were not sent for that prompt"
GAP = "Updates that a client missed, or got twice unasked"
UNTRUE = "Updates that differ from the log"
UNFINISHED = "Games that did not finish"
HISTORY = "Histories that differ from the logs"
RATING = "Ratings that do not count each rated game once"
SEATS = "Ladder games that a bot did not ask for"
WRONGS = (LOST, DOUBLED, GAP, UNTRUE, UNFINISHED, HISTORY, RATING, SEATS)


@dataclass
class Verdict:
    tally: Counter = field(default_factory=Counter)
    wrongs: dict = field(default_factory=dict)
    """From each kind that was found to where it was found."""

    def note(self, wrong, code, places):
        for place in places:
            self.wrongs.setdefault(wrong, []).append(f"room {code}: {place}")


def stored_steps(redis, code):
    return unseal(redis.lrange(ROOM + code.encode(), 0, -1))


def check(testimonies, redis):
    verdict = Verdict()
    for code, witnesses in testimonies.items():
        check_room(verdict, code, witnesses, stored_steps(redis, code))
    return verdict


def check_room(verdict, code, witnesses, entries):
    state, truth = _fold(code, entries, {witness.seat for witness in witnesses})
    match = state.match
    steps = range(1, match.step if match else 0)
    stored = {
        (step, Played(seat, action))
        for step in steps
        for seat in range(len(state.table.seats))
        if (action := state.own_answer(match, step, seat))
    }

    verdict.note(UNFINISHED, code, [] if state.over else [f"{len(entries)} steps"])
    verdict.note(DOUBLED, code, stored.difference(*(witness.asked for witness in witnesses)))
    for witness in witnesses:
        verdict.note(LOST, code, witness.acknowledged - stored)
        verdict.note(GAP, code, _gaps(witness, len(entries)))
        verdict.note(
            UNTRUE, code, [seq for seq, told in witness.told if truth.get((seq, witness.seat)) != told]
        )
        verdict.tally.update(acknowledged=len(witness.acknowledged), updates=len(witness.told))
    timeouts = sum(state.decode(entry).by == CLOCK for entry in entries)
    verdict.tally.update(games=1, moves=len(steps), timeouts=timeouts)


def _gaps(witness, length):
    previous = furthest = 0
    for seq, _ in witness.told:
        if seq != previous + 1 and not (seq - 1 in witness.resumed and seq <= furthest + 1):
            yield f"{seq} after {previous}"
        previous, furthest = seq, max(furthest, seq)
    if furthest < length:
        yield f"nothing after {furthest}"


def _fold(code, entries, seats):
    """The state, and the digest of each step for each of these seats. None is a spectator."""
    state, truth = RoomState(code, GAMES), {}
    for entry in entries:
        state.fold(entry, state.decode(entry))
        update = shared_update(state, None)
        for seat in seats:
            truth[update.seq, seat] = digest(replace(update, you=_you(state, seat)))
    return state, truth


def _you(state, seat):
    if seat is None or not state.table.seats[seat].player:
        return None
    return state.match.rules.you(seat) if state.match else You(seat)
