"""What the room's state asks of the player, and the keys that answer it."""

from duckhall.client import Room
from duckhall.protocol.text import plain

from .seating import Seating

CHOSEN_SEED = "The creator of this room chose the seed, and so can know every card and roll."
_AWAY = {"left": "You left", "timed_out": "Your clock ran out twice"}


def standing_in(seating: Seating) -> str:
    away = seating.table.seats[seating.mine].away if seating.mine is not None else None
    cause = _AWAY.get(away or "", "You were away")
    return f"{cause}, so a bot is playing for you. Press r to take your seat back." if away else ""


def gone_seat(room: Room, seating: Seating) -> int | None:
    """A seat that this player may hand to a bot, preferring one that the game is waiting for."""
    table = seating.table
    if (
        room.view is None
        or room.outcome
        or table.turn_seconds
        or seating.mine is None
        or not seating.presence
    ):
        return None
    gone = [n for n, seat in enumerate(table.seats) if seat.player in seating.presence.gone and not seat.bot]
    awaited = room.waiting.seats if room.waiting else ()
    return min(gone, key=lambda seat: seat not in awaited, default=None)


def game_notice(room: Room, seating: Seating) -> str:
    if room.outcome:
        return ""
    if (seat := gone_seat(room, seating)) is not None and not standing_in(seating):
        return f"{seating.name(seat).plain} has gone. Press b to let a bot play until they are back."
    return standing_in(seating)


def lobby_notice(seating: Seating, problem: str) -> str:
    table = seating.table
    if seating.mine is None:
        if any(one.player == seating.player for one in table.removed):
            return "The host removed you from this room. You can watch, but not sit or chat."
        sit = " Press j to sit down." if any(seat.open for seat in table.seats) else ""
        return f"You are watching, and have no seat in this room.{sit}"
    if table.absent_host and table.host == seating.player and not problem:
        return "The host has gone, so you are the host until they are back."
    return plain(problem)
