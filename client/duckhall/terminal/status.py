"""The lines around the board: whose turn it is, what is amiss, and how the game ended."""

from math import ceil

from rich.text import Text

from duckhall.client import Room
from duckhall.protocol import Outcome, Said
from duckhall.protocol.text import plain

from .ink import ACCENT, BRIGHT, DANGER, FAINT, GOOD, clipped, flow
from .seating import Seating

_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}


def whose_turn(room: Room, seating: Seating, caught_up: bool) -> Text:
    """Your own clock shows even while the board is catching up, because it is running."""
    waiting = room.waiting
    if waiting is None or not (caught_up or seating.mine in waiting.seats):
        return Text()
    if not waiting.seats:
        who = Text("Waiting for players")
    elif seating.mine not in waiting.seats:
        names = Text(" and ").join(map(seating.name, waiting.seats))
        who = Text.assemble(
            "Waiting for ", names if len(waiting.seats) <= 2 else f"{len(waiting.seats)} players"
        )
    else:
        who = Text.assemble((" Your turn ", f"bold #000000 on {ACCENT}") if caught_up else "You are next")
    if (ms_left := room.ms_left) is None:
        return who.append(" no clock", FAINT)
    left = ceil(ms_left / 1000)
    hours = f"{left // 3600}h " if left >= 3600 else ""
    return who.append(f" {hours}{left // 60 % 60}:{left % 60:02}", f"bold {DANGER if left <= 10 else BRIGHT}")


def chat_line(said: Said, seating: Seating) -> Text:
    seat = seating.table.seat_of(said.player)
    name = Text.assemble(clipped(said.name, 16), " (watching)") if seat is None else seating.name(seat)
    return Text.assemble(("» ", ACCENT), name, ": ", (plain(said.text), f"italic {BRIGHT}"))


def result(outcome: Outcome, seating: Seating, cooperative: bool, width: int) -> list[Text]:
    """The verdict and the places, in lines that break only between two places."""
    mine, seats = seating.mine, len(seating.table.seats)
    if mine in outcome.winners:
        verdict = Text(" You win! ", f"bold #000000 on {GOOD}")
    elif not outcome.winners and seats > 1 and not cooperative:
        verdict = Text(" A draw ", f"bold #000000 on {ACCENT}")
    else:
        verdict = Text(" Game over " if mine is None else " You lose ", f"bold #000000 on {DANGER}")
    ranked = sorted(range(len(outcome.places or outcome.scores)), key=lambda seat: outcome.places[seat:][:1])
    ranks = [_rank(outcome, seating, seat) for seat in ranked]
    offer = "Press w to watch it." if mine is None else "Press r to join it."
    rematch = f"A rematch is waiting. {offer}" if seating.table.rematch else ""
    places = flow(([piece] for piece in [verdict, *ranks]), width - 2, Text("  "))
    return [Text.assemble(" ", line) for line in [Text(), *places, Text(rematch)]]


def _rank(outcome: Outcome, seating: Seating, seat: int) -> Text:
    """A seat with its place and its score, as far as the game has them."""
    place = outcome.places[seat] if outcome.places else 0
    score = f" ({outcome.scores[seat]:.10g})" if outcome.scores else ""
    return Text.assemble(
        (f"{place}{_SUFFIXES.get(place, 'th')} " * bool(place), FAINT), seating.name(seat), score
    )
