"""Finds leaks by non-interference: games that differ only in a secret must look alike to outsiders."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from msgspec import json
from msgspec.structs import asdict, replace

from duckhall.protocol import Action, Refused
from duckhall.protocol.wire import Ended, Private, SecretAction, You

from ..chance import Chance
from ..facts import Fact, Secret, seen_by
from ..game import Game
from ..match import Match
from ..rules import Rules
from .copies import Copies, Fields
from .variants import Spot, VariedChance
from .violation import Rule, Violation, blaming, require_same

type Move = tuple[int, Action]
type Sight = dict[str, bytes]
"""What someone is sent, as JSON, by the method of the rules that gave it."""

VARIANTS = 8
"""Of one step's chance, and of its secret action."""
RETRIES = 3
"""More variants of a spot, after one in which a secret seemed to be copied."""
HORIZON = 24
"""The steps for which a variant is played on."""
PROMPTS_COMPARED = 6
"""At only so many of those steps, since hints can be dear."""
ACTIONS_REFUSED = 16


def has_secret(facts: Sequence[Fact]) -> bool:
    return seen_by(facts, None) != facts


def blind_spots(game: Game) -> list[str]:
    """The kinds of leak in this game that no check can tell from its rules."""
    spots = []
    if game.has_secrets:
        spots.append("whether an event should turn a secret up, or tell something that follows from one")
        spots.append("whether the seats that `deciding` names give a secret away")
    if _has(game, Private):
        spots.append("whether a `Private` fact is told to the right seats")
    if _deals_untold(game) and game.you is not You:
        spots.append("whether a secret in one seat's `you` is its own, since no `Private` fact deals it")
    return spots


class Probe:
    """One step of a game and those after it, to compare with twins in which that step has another secret."""

    def __init__(
        self, start: Match, moves: Sequence[Move | None], offered: Sequence[Action], random: Random
    ) -> None:
        """The step's own move comes first. `offered` has the whole game's actions, to try out of place."""
        self._start, self._moves, self._random = start, moves[:HORIZON], random
        self._seats = range(start.rules.seats)
        self._everyone: list[int | None] = [None, *self._seats]
        self._strays = _strays(start.game, offered, random)
        later = range(start.step + 1, start.step + len(self._moves))
        self._prompted = {start.step, *random.sample(later, min(len(later), PROMPTS_COMPARED - 1))}
        self._copies = Copies()
        real = start.copy()
        self._real = [
            (match.awaited, self._yous(match), {seat: self._sight(match, seat) for seat in self._everyone})
            for match in self._play(real, self._moves[0])
        ]
        self._steps = real.steps
        self._fields = Fields(real.steps[start.step :], start.step)

    def run(self) -> None:
        """Raise `Violation` at the first leak."""
        move = self._moves[0]
        if move and isinstance(move[1], SecretAction):
            self._vary_action(*move)
        chance = VariedChance(self._start.seed, self._random)
        next(self._play(self._start.copy(chance), move))
        for spot in self._random.sample(chance.spots, min(len(chance.spots), VARIANTS)):
            self._vary_chance(spot)

    def _vary_action(self, mover: int, action: Action) -> None:
        start = self._start
        others = [one for one in start.actions(mover) if isinstance(one, SecretAction) and one != action]
        for other in self._random.sample(others, min(len(others), VARIANTS // 2)):
            real, twin = self._steps[start.step], self._compare((mover, other))[start.step]
            if len(start.awaited) == 1 or any(isinstance(fact, Ended) for fact in (*real, *twin)):
                continue
            for seat in self._everyone:
                if seat != mover:
                    what = f"Step {start.step} tells {_who(seat)} of a secret action while its prompt is open"
                    require_same(Rule.SECRECY, what, seen_by(real, seat), seen_by(twin, seat))

    def _vary_chance(self, spot: Spot) -> None:
        first, tries = self._start.step, 1
        while tries:
            points = self._copies.points.total()
            twin = self._compare(self._moves[0], VariedChance(self._start.seed, self._random, spot))
            self._copies.in_events(self._fields, Fields(twin[first:], first))
            tries = RETRIES if self._copies.points.total() > points else tries - 1

    def _compare(self, move: Move | None, chance: Chance | None = None) -> list[list[Fact]]:
        """Play a twin, and give its steps. Whoever is told the same events must see the same."""
        twin = self._start.copy(chance)
        untold, dealt_apart = self._everyone, False
        own_hand_differs: set[int] = set()
        for _, (awaited, yous, sights) in zip(self._play(twin, move), self._real, strict=False):
            step = twin.step - 1
            real, varied = self._steps[step], twin.steps[step]
            untold = [seat for seat in untold if seen_by(real, seat) == seen_by(varied, seat)]
            if None in untold:
                self._require_same(step, None, sights[None], self._sight(twin, None))
            if None not in untold or twin.awaited != awaited:  # everyone is told whom the game waits for
                untold = []
            seats = [seat for seat in untold if seat is not None]
            dealt_apart |= _deals_untold(twin.game) and _secrets(real) != _secrets(varied)
            if dealt_apart:  # `you` is the only way to learn one's hand, so it counts as being told
                hands = {seat: twin.rules.you(seat) for seat in seats}
                own_hand_differs |= {seat for seat in seats if hands[seat] != yous[seat]}
                if not twin.ending:
                    self._copies.in_yous(step, [yous[seat] for seat in seats], list(hands.values()))
            for seat in seats:
                if seat not in own_hand_differs:
                    self._require_same(step, seat, sights[seat], self._sight(twin, seat))
        return twin.steps

    def _play(self, match: Match, first: Move | None) -> Iterator[Match]:
        """Play the step and then the real game's moves, for as long as they are legal."""
        match.play(*first) if first else match.deal()
        yield match
        for move in filter(None, self._moves[1:]):
            try:
                match.play(*move)
            except Refused:
                return
            yield match

    def _yous(self, match: Match) -> list[You]:
        return [deepcopy(match.rules.you(seat)) for seat in self._seats]

    def _sight(self, match: Match, seat: int | None) -> Sight:
        rules = match.rules
        shown: dict[str, Any] = (
            {"view()": rules.view()} if seat is None else {f"you({seat})": rules.you(seat)}
        )
        if seat is not None and seat in match.awaited and match.step - 1 in self._prompted:
            actions = match.actions(seat)
            shown |= {f"actions({seat})": actions, f"hints({seat})": match.hints(seat)}
            for action in self._strays:
                if action not in actions:
                    call = f"objection({seat}, {action!r})"
                    with blaming(Rule.ERRORS, call):
                        shown[call] = rules.objection(seat, action)
        return {call: json.encode(value) for call, value in shown.items()}

    def _require_same(self, step: int, seat: int | None, real: Sight, twin: Sight) -> None:
        for call, one in real.items():
            if one != (other := twin[call]):
                fact = "an `Event`" if seat is None else "a `Private` fact"
                who = "everyone" if seat is None else f"seat {seat}"
                raise Violation(
                    Rule.SECRECY,
                    f"After step {step}, {call} gives a secret away. Two games that differ in a secret "
                    f"of step {self._start.step}, and have told {who} the same events, give:\n"
                    f"{_contrast(one.decode(), other.decode())}\n"
                    f"If {who} may know this, yield {fact} that tells it.",
                )


def _strays(game: Game, offered: Sequence[Action], random: Random) -> list[Action]:
    """Actions to be refused: some that are offered at other times, and some with a number one off."""
    if game.rules.objection is Rules.objection:
        return []
    some = random.sample(offered, min(len(offered), ACTIONS_REFUSED))
    near = [
        replace(action, **{name: value + random.choice((-1, 1))})
        for action in some
        for name, value in asdict(action).items()
        if type(value) is int
    ]
    for action in random.sample(near, min(len(near), ACTIONS_REFUSED // 2)):
        with suppress(Refused):  # its type has bounds, so the rules would never get it
            some.append(game.types.read_action(json.encode(action)))
    return some


def _contrast(one: str, other: str) -> str:
    """Two texts, one above the other, from a little before they part."""
    parting = next((at for at, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1), 0)
    start = max(0, parting - 80)
    return "\n".join(f"  {'...' * bool(start)}{text[start:]:.200}" for text in (one, other))


def _has(game: Game, base: type) -> bool:
    return any(issubclass(kind, base) for kind in game.fact_classes)


def _deals_untold(game: Game) -> bool:
    """Whether a hand may come straight from a `Secret`. A game with `Private` facts must deal with those."""
    return _has(game, Secret) and not _has(game, Private)


def _secrets(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if isinstance(fact, Secret)]


def _who(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"
