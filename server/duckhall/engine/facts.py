"""Facts, and who is told each: everyone, some seats, or no one."""

from collections.abc import Iterable

from duckhall.protocol.wire import Event, Played, PlayedSecretly, Private, SecretAction, Tagged


class Secret(Tagged, frozen=True):
    """A fact that is stored and never sent, such as the order of a deck."""


type Fact = Event | Secret
type Facts = Iterable[Fact]


def seen_by(facts: Facts, seat: int | None) -> list[Event]:
    """The events that a seat is told of these facts. None is a spectator."""
    events: list[Event] = []
    for fact in facts:
        match fact:
            case Played(mover, SecretAction()) if mover != seat:
                events.append(PlayedSecretly(mover))
            case Private(to):
                if seat == to or (not isinstance(to, int) and seat in to):
                    events.append(fact)
            case Event():
                events.append(fact)
    return events
