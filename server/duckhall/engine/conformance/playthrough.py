"""One random game, checked at each step."""

from random import Random
from typing import Any

from msgspec import json, msgpack

from duckhall.protocol import Action, Ended
from duckhall.protocol.types import members

from ..facts import Fact
from ..game import Game
from ..log import MAX_STEPS
from ..match import Match
from ..rules import BrokenRules, UndeclaredFact
from .leaks import Move, Probe, has_secret
from .violation import Rule, Violation, blaming, require_same

MOST_STEPS = MAX_STEPS // 2
ACTIONS_TRIED = 12
LEAK_PROBES = 4


class Playthrough:
    """`run` raises `Violation` at the first broken rule. `match` is then the game as far as it went."""

    def __init__(self, game: Game, seats: int, options: dict[str, Any], seed: str) -> None:
        self.game = game
        self.seats = seats
        self.options = options
        self.seed = seed
        self.match: Match | None = None
        self.moves: list[Move] = []
        self.attempt: Move | None = None
        """The move that was being played, if that did not succeed."""
        self._random = Random(seed)
        self._stored: list[bytes] = []
        self._offered: dict[Action, None] = {}

    def run(self) -> None:
        with blaming(Rule.ERRORS, "The game"):
            match = self.match = self._new()
            twin, folded = self._new(), self._new()
            self._step(match, twin, folded, None)
            while not match.ending:
                if match.step > MOST_STEPS:
                    raise Violation(Rule.ENDING, f"Random play had not ended after {MOST_STEPS:,} actions.")
                self._check_offers(match)
                if match.step < 8 or self._random.random() < max(0.01, min(0.1, 20 / match.step)):
                    self._probe(match, folded)
                seat = self._random.choice(match.awaited)
                self._step(match, twin, folded, (seat, self._random.choice(match.actions(seat))))
            self._check_ending(match.ending)
            self._check_whole(match)

    def _new(self) -> Match:
        return Match.new(self.game, self.seats, self.options, self.seed)

    def _step(self, match: Match, twin: Match, folded: Match, move: Move | None) -> None:
        self.attempt = move
        facts = _played(match, move)
        self.attempt = None
        self.moves += [move] if move else []
        seen = observed(match)
        with blaming(Rule.STORAGE, "Storing a step"):
            self._stored.append(msgpack.encode(facts))
            stored = [_survivor(fact, self.game.fact_type) for fact in facts]
            _survivor(match.rules.view(), self.game.view)
            for seat in range(self.seats):
                _survivor(match.rules.you(seat), self.game.you)
        with blaming(Rule.DETERMINISM, "A second game with the same seed"):
            require_same(Rule.DETERMINISM, "Two games with one seed differ", facts, _played(twin, move))
            require_same(Rule.DETERMINISM, "Two games with one seed differ", seen, observed(twin))
        with blaming(Rule.FOLD, "Folding the stored facts"):
            folded.fold(stored)
            require_same(Rule.FOLD, "Play and the fold differ", seen, observed(folded))
        with blaming(Rule.WORDS, "Telling an event"):
            view = match.rules.view()
            for event in {id(one): one for seat in range(self.seats) for one in match.events(seat)}.values():
                _require_text(self.game.types.tell(event, view), event)

    def _check_offers(self, match: Match) -> None:
        if len(set(match.awaited)) < len(match.awaited) or not set(match.awaited) <= set(range(self.seats)):
            raise Violation(Rule.ACTIONS, f"`deciding` gave {match.awaited}, at a table of {self.seats}.")
        for seat in match.awaited:
            actions = match.actions(seat)
            if not actions:
                raise Violation(Rule.ACTIONS, f"Seat {seat} must decide, and has no action.")
            for action in actions:
                if type(action) not in members(self.game.actions):
                    raise Violation(Rule.ACTIONS, f"{action!r} is offered, and is not among `actions`.")
                with blaming(Rule.ACTIONS, f"{action!r} is offered, but sending it back"):
                    sent = self.game.types.read_action(json.encode(action))
                    require_same(Rule.ACTIONS, "An action changes when it is sent back", action, sent)
            with blaming(Rule.STORAGE, "Hashing an action, whose collections must be tuples,"):
                if len(set(actions)) < len(actions):
                    raise Violation(Rule.ACTIONS, f"Seat {seat} is offered an action twice.")
            self._offered |= dict.fromkeys(actions)
            with blaming(Rule.STORAGE, "Sending a hint"):
                for hint in match.hints(seat):
                    _survivor(hint, self.game.hints)

    def _probe(self, match: Match, folded: Match) -> None:
        """The dearer checks, which try other actions on copies."""
        seat, before = self._random.choice(match.awaited), observed(match)
        actions, view = match.actions(seat), match.rules.view()
        with blaming(Rule.COPY, "Copying"):
            ahead = match.copy()
        require_same(Rule.COPY, "A copy differs", before, observed(ahead))
        for _ in range(2 * self.seats):
            if ahead.awaited and (open := ahead.actions(ahead.seat)):
                _played(ahead, (ahead.seat, self._random.choice(open)))
        require_same(Rule.COPY, "Playing on a copy changed the first", before, observed(match))
        for action in self._random.sample(actions, min(len(actions), ACTIONS_TRIED)):
            with blaming(Rule.WORDS, "Labelling an action"):
                _require_text(self.game.types.label(action, view), action)
            one, other = match.copy(), folded.copy()
            self.attempt = seat, action
            facts = _played(one, self.attempt)
            self.attempt = None
            with blaming(Rule.FOLD, "Playing on from the stored facts"):
                require_same(
                    Rule.FOLD, "Play and the fold go on differently", facts, other.play(seat, action)
                )
        if len(match.awaited) > 1:
            self._check_order(match)
        if self.game.sample:
            self._check_sampling(match, seat)
        if match.step < 4:
            for name, bot in self.game.bots.items():
                with blaming(Rule.BOTS, f"The bot {name}"):
                    match.copy().play(seat, bot(match.turn(seat)))

    def _check_order(self, match: Match) -> None:
        moves = [(seat, self._random.choice(match.actions(seat))) for seat in match.awaited]
        results = []
        for order in (moves, moves[::-1]):
            trial = match.copy()
            for seat, action in order:
                if trial.ending:
                    break
                if action not in trial.actions(seat):
                    raise Violation(Rule.ACTIONS, f"Another seat's act withdrew {action!r} from seat {seat}.")
                _played(trial, (seat, action))
            results.append(observed(trial))
        require_same(Rule.ORDER, f"{moves} differs in reverse", *results)

    def _check_sampling(self, match: Match, seat: int) -> None:
        assert self.game.sample
        with blaming(Rule.SAMPLING, "Sampling, or playing on from a sample,"):
            turn = match.turn(seat)
            world = Match.at(self.game, self.game.sample(turn, self._random), turn, "sample")
            true, sampled = (
                {key: seen[key] for key in ("view", f"seat {seat}")} for seen in map(observed, (match, world))
            )
            require_same(Rule.SAMPLING, "The true state and a sample differ", true, sampled)
            for _ in range(2 * self.seats):
                if world.awaited:
                    world.play(world.seat, self._random.choice(world.actions(world.seat)))

    def _check_ending(self, ending: Ended) -> None:
        seats = range(self.seats)
        if not set(ending.winners) <= set(seats):
            raise Violation(Rule.ENDING, f"{ending!r} names a winner who has no seat.")
        if any(len(by_seat) not in (0, self.seats) for by_seat in (ending.places, ending.scores)):
            raise Violation(Rule.ENDING, f"{ending!r} needs a place and a score for every seat, or for none.")
        if ending.winners and {seat for seat in seats if ending.place(seat) == 1} != set(ending.winners):
            raise Violation(Rule.ENDING, f"In {ending!r}, the winners are not the seats in place 1.")

    def _check_whole(self, match: Match) -> None:
        """Fold the game again with nothing looking at it, as a server that opens a stored room does."""
        decode = msgpack.Decoder(list[self.game.fact_type]).decode  # type: ignore[name-defined]
        secret = [number for number, facts in enumerate(match.steps) if has_secret(facts)]
        probed = {*secret[:2], *self._random.sample(secret, min(len(secret), LEAK_PROBES - 2))}
        again, starts = self._new(), []
        for number, (stored, facts) in enumerate(zip(self._stored, match.steps, strict=True)):
            require_same(Rule.STORAGE, "A fact was changed after it was yielded", decode(stored), facts)
            with blaming(Rule.FOLD, "Folding the stored facts"):
                starts += [again.copy()] if number in probed else []
                again.fold(decode(stored))
        require_same(Rule.FOLD, "Play and a fresh fold differ", observed(match), observed(again))
        for start in starts:
            Probe(start, [None, *self.moves][start.step :], list(self._offered), self._random).run()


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


def _played(match: Match, move: Move | None) -> list[Fact]:
    rule, doing = (
        (Rule.ACTIONS, f"{move[1]!r} is offered, but playing it") if move else (Rule.ERRORS, "The deal")
    )
    with blaming(rule, doing):
        try:
            return match.play(*move) if move else match.deal()
        except BrokenRules as error:
            raise Violation(
                Rule.STORAGE if isinstance(error, UndeclaredFact) else Rule.ENDING, str(error)
            ) from None


def _survivor(value: Any, kind: Any) -> Any:
    """The value after a trip through each stored form, which must leave it as it was."""
    for form in (json, msgpack):
        with blaming(Rule.STORAGE, f"Storing {value!r:.200} and reading it back"):
            back = form.decode(form.encode(value), type=kind)
        require_same(Rule.STORAGE, "A value changes when it is stored", value, back)
    return back


def _require_text(words: object, subject: Action | Fact) -> None:
    if not isinstance(words, str):
        raise Violation(Rule.WORDS, f"The words for {subject!r} are {words!r}.")
