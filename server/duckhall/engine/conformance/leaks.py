"""Finds leaks by non-interference: games that differ only in a secret must look alike to outsiders."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from msgspec import json, to_builtins

from duckhall.protocol import Action, Played, Refused
from duckhall.protocol.wire import Private, SecretAction

from ..chance import Chance
from ..facts import Fact, Secret, seen_by
from ..match import Match
from .violation import Rule, Violation, require_same

type Move = tuple[int, Action]
type _Series = tuple[bytes, ...]
"""What one place holds in each of several games."""

VARIANTS = 16
FOLLOWED = 5
"""How many of the variants are played on, and for `HORIZON` steps."""
HORIZON = 12
CONVINCING = 6
"""Two places that change together in this many variants do not do so by luck."""


def observed(match: Match) -> dict[str, Any]:
    """All that a position shows to anyone."""
    rules = match.rules
    seats = {
        f"seat {seat}": (
            rules.you(seat),
            match.actions(seat),
            match.hints(seat) if seat in match.awaited else (),
        )
        for seat in range(rules.seats)
    }
    return {"view": rules.view(), "the awaited seats": sorted(match.awaited), "the end": match.ending} | seats


def has_secret(facts: Sequence[Fact]) -> bool:
    return seen_by(facts, None) != facts


def check_leaks(start: Match, moves: Sequence[Move | None], random: Random) -> None:
    """Vary the secrets of the next step, whose move comes first, and compare what follows."""
    move = moves[0]
    if move and isinstance(move[1], SecretAction):
        others = [one for one in start.actions(move[0]) if isinstance(one, SecretAction) and one != move[1]]
        for action in random.sample(others, min(len(others), FOLLOWED)):
            twin = _after(start, (move[0], action))
            _compare(_after(start, move), twin, moves[1:HORIZON], open_prompt=twin.prompt == start.prompt)
    counter = _VariedChance(start.seed, -1, random)
    _after(start, move, counter)
    for draw in random.sample(range(counter.draws), min(counter.draws, 3)):
        real = _after(start, move)
        twins = [_after(start, move, _VariedChance(start.seed, draw, random)) for _ in range(VARIANTS)]
        if not real.ending:
            _find_copies(real, twins)
        for twin in twins[:FOLLOWED]:
            _compare(real.copy(), twin, moves[1:HORIZON])


class _VariedChance(Chance):
    """A game's own chance, but for one roll or shuffle."""

    def __init__(self, seed: str, varied: int, random: Random) -> None:
        super().__init__(seed)
        self.draws = 0
        self._varied = varied
        self._random = random
        self._shuffling = False

    def below(self, limit: int) -> int:
        number = super().below(limit)
        return self._random.randrange(limit) if not self._shuffling and self._varies() else number

    def shuffled[T](self, items: Iterable[T]) -> tuple[T, ...]:
        self._shuffling = True
        pile = list(super().shuffled(items))
        self._shuffling = False
        if self._varies():  # only a part, so that some variants leave alone what is dealt face up
            cut = self._random.randint(0, len(pile))
            part = self._random.choice((slice(None), slice(cut), slice(cut, None)))
            pile[part] = self._random.sample(pile[part], len(pile[part]))
        return tuple(pile)

    def _varies(self) -> bool:
        self.draws += 1
        return self.draws - 1 == self._varied


def _after(start: Match, move: Move | None, chance: Chance | None = None) -> Match:
    match = start.copy(chance)
    match.play(*move) if move else match.deal()
    return match


def _compare(real: Match, twin: Match, moves: Sequence[Move | None], open_prompt: bool = False) -> None:
    """Play both on. For as long as someone is told the same events, they must see the same."""
    seats, dealt_alike = range(real.rules.seats), True
    if open_prompt:
        mover = real.steps[-1][0]
        for seat in (None, *(seat for seat in seats if isinstance(mover, Played) and seat != mover.seat)):
            what = f"Step {real.step - 1} tells {_who(seat)} of a secret action while its prompt is open"
            require_same(Rule.SECRECY, what, real.events(seat), twin.events(seat))
    unaware, began = set(seats), real.step - 1
    for move in (*moves, None):
        if real.events() != twin.events():
            return
        where = f"After step {real.step - 1}, with another secret in step {began} and the same events,"
        require_same(Rule.SECRECY, f"{where} the view differs", real.rules.view(), twin.rules.view())
        if real.awaited != twin.awaited:
            return
        unaware = {seat for seat in unaware if real.events(seat) == twin.events(seat)}
        # A seat's own hand may come from a `Secret`, so only `_find_copies` can judge those.
        dealt_alike &= _secrets(real) == _secrets(twin)
        if dealt_alike:
            one, other = (
                {f"seat {seat}": seen[f"seat {seat}"] for seat in unaware}
                for seen in map(observed, (real, twin))
            )
            require_same(Rule.SECRECY, f"{where} another seat's `you` or prompt differs", one, other)
        if move is None:
            return
        real.play(*move)
        try:
            twin.play(*move)
        except Refused:
            return


def _secrets(match: Match) -> list[Fact]:
    return [fact for fact in match.steps[-1] if isinstance(fact, Secret)]


def _find_copies(real: Match, twins: list[Match]) -> None:
    """Look for a place that holds a secret's value in every variant."""
    seats = range(real.rules.seats)
    games = [
        real,
        *(twin for twin in twins if list(map(type, twin.steps[-1])) == list(map(type, real.steps[-1]))),
    ]
    hidden = [(at, fact) for at, fact in enumerate(real.steps[-1]) if isinstance(fact, Secret | Private)]
    secrets = [(fact, _series([game.steps[-1][at] for game in games], depth=1)) for at, fact in hidden]
    shown = {seat: _series([_shown(game, seat) for game in games]) for seat in (None, *seats)}
    for fact, values in secrets:
        for value in values:
            seeing = [seat for seat in shown if value in shown[seat]]
            strangers = [seat for seat in seeing if not seen_by([fact], seat)]
            # A `Secret` may be one seat's hand.
            if strangers and (isinstance(fact, Private) or len(seeing) > 1):
                _report(
                    real, f"{type(fact).__name__}{values[value]}", strangers[0], shown[strangers[0]][value]
                )
    for seat in seats:
        alike = [real, *(twin for twin in twins if twin.events(seat) == real.events(seat))]
        theirs = _series([game.rules.you(seat) for game in alike])
        for owner in seats if theirs else ():
            for value, path in _series([game.rules.you(owner) for game in alike], depth=1).items():
                if owner != seat and value in theirs:
                    _report(real, f"Seat {owner}'s you{path}", seat, f".you{theirs[value]}")


def _shown(match: Match, seat: int | None) -> dict[str, Any]:
    you = None if seat is None else match.rules.you(seat)
    return {"view": match.rules.view(), "events": match.events(seat), "you": you}


def _report(match: Match, secret: str, seat: int | None, path: str) -> None:
    raise Violation(Rule.SECRECY, f"In step {match.step - 1}, {secret} reaches {_who(seat)} as {path[1:]}.")


def _series(values: list[Any], depth: int = 8) -> dict[_Series, str]:
    """Each place at which these values often differ from the first: what they hold there, and its path."""
    places = [dict(_places(to_builtins(value), "", depth)) for value in values]
    found: dict[_Series, str] = {}
    for path in places[0]:
        for spell in (json.encode, _in_any_order):
            with suppress(KeyError):
                series = tuple([spell(place[path]) for place in places])
                if len(series) - series.count(series[0]) >= CONVINCING and path != ".to":
                    found.setdefault(series, path)
    return found


def _places(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any]]:
    if path:
        yield path, value
    if depth and isinstance(value, dict):
        for key, part in value.items():
            yield from _places(part, f"{path}.{key}", depth - 1)
    elif depth and isinstance(value, list | tuple):
        for index, part in enumerate(value):
            yield from _places(part, f"{path}[{index}]", depth - 1)


def _in_any_order(value: Any) -> bytes:
    return (
        b" ".join(sorted(map(json.encode, value))) if isinstance(value, list | tuple) else json.encode(value)
    )


def _who(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"
