"""One game in play. The server, the arena and replay all drive this."""

from collections.abc import Sequence
from typing import Any, Self

from duckhall.protocol import (
    Action,
    Code,
    Ended,
    Event,
    Hint,
    Played,
    PlayedSecretly,
    Refused,
    Turn,
    TurnBegan,
)
from duckhall.protocol.codec import encode
from duckhall.protocol.types import members

from .chance import Chance
from .changes import Changes
from .facts import Fact, Facts, seen_by
from .game import Game
from .past import Past
from .rules import BrokenRules, Rules, UndeclaredFact

MAX_FACTS = 10_000
"""In one step."""


class Match:
    """A game's state, as the fold of its steps. Step 0 is the deal, and each later step is one action.

    A prompt asks one seat or several. Its id is the number of the step at which it opened.
    """

    __slots__ = (
        "_actions",
        "_asked",
        "_chance",
        "_changes",
        "_histories",
        "_public",
        "_settles",
        "_shared",
        "_start",
        "_takes_turns",
        "awaited",
        "ending",
        "game",
        "history",
        "prompt",
        "prompts",
        "rules",
        "seat",
        "seed",
        "steps",
        "turn_id",
    )

    def __init__(self, game: Game, rules: Rules, seed: str) -> None:
        self.game = game
        self.rules = rules
        self.seed = seed
        self.steps: list[list[Fact]] = []
        """Every fact so far, secrets included."""
        self.prompts: list[int] = []
        """The prompt that each step answered."""
        self.history: list[Event] = []
        """Every event that a spectator was told."""
        self.prompt = 0
        self.awaited: tuple[int, ...] = ()
        """The seats that have yet to answer the open prompt."""
        self.seat = 0
        """The first of them, for a driver that asks seats one after another. It stays at the end."""
        self.turn_id = 0
        """It changes with each `TurnBegan`, or with each prompt in a game that has none."""
        self.ending: Ended | None = None
        self._histories: list[list[Event]] = [[] for _ in range(rules.seats)] if game.private else []
        """By seat, where they differ from `history`."""
        self._start = 0
        """Where the latest step begins in `history`."""
        self._asked: dict[int, int] = {}
        """Where each seat's latest action is in its history."""
        self._actions: dict[int, tuple[Action, ...]] = {}
        self._shared = self._takes_turns = False
        self._public = game.public_events
        self._settles = type(rules).settle is not Rules.settle
        self._chance = Chance(seed)
        self._changes: Changes | None = None

    @classmethod
    def new(cls, game: Game, seats: int, options: Any = None, seed: str = "", content: Any = None) -> Self:
        """A match before its deal. Without `content`, it takes what the game ships for these options."""
        game.check_seats(seats)
        options = game.read_options(options)
        return cls(
            game, game.rules(seats, options, game.content(options) if content is None else content), seed
        )

    @classmethod
    def at(cls, game: Game, rules: Rules, turn: Turn, seed: str) -> Self:
        """A match at a turn, from a state that was sampled for it. Unseen answers are asked for again."""
        match, me = cls(game, rules, seed), turn.you.seat
        match.history = seen_by(turn.history, None) if game.private else list(turn.history)
        match._histories = [seen_by(turn.history, seat) for seat in range(len(match._histories))]
        for history in match._histories or [match.history]:
            match._asked |= {
                event.seat: at
                for at, event in enumerate(history)
                if type(event) is Played and history is match._history_of(event.seat)
            }
        again: set[int] = set()
        if game.private:
            latest = {one.seat: one for one in turn.history if isinstance(one, Played | PlayedSecretly)}
            again = {seat for seat in rules.deciding() if type(latest.get(seat)) is PlayedSecretly}
        match.awaited = (me, *sorted(again.union(turn.awaited) - {me}))
        match.seat, match._shared = me, len(match.awaited) > 1
        return match

    @property
    def step(self) -> int:
        """The number of the next step."""
        return len(self.steps)

    def actions(self, seat: int) -> tuple[Action, ...]:
        """What a seat may do. It is empty unless the seat is awaited."""
        actions = self._actions.get(seat)
        if actions is None:
            actions = self._actions[seat] = tuple(self.rules.actions(seat)) if seat in self.awaited else ()
        return actions

    def hints(self, seat: int) -> tuple[Hint, ...]:
        return tuple(self.rules.hints(seat))

    def deal(self) -> list[Fact]:
        step = self._begin()
        self._chance.begin(0)
        self._record(step, self.rules.deal(self._chance))
        self._advance(None)
        return step

    def play(self, seat: int, action: Any) -> list[Fact]:
        """Answer the open prompt for a seat. A refused action changes nothing, and uses no chance."""
        if action not in self.actions(seat):
            action = self._unlisted(seat, action)
        return self.play_legal(seat, action)

    def play_legal(self, seat: int, action: Action) -> list[Fact]:
        """`play`, for an action that the caller took from the seat's `actions`."""
        rules, chance, step, played = self.rules, self._chance, self._begin(seat), Played(seat, action)
        # Where seats decide at once, each has chance of its own, so the order of their acts changes nothing.
        chance.begin(self.prompt, seat if self._shared else None)
        step.append(played)
        if self._histories:
            self._route(played)
        else:
            self.history.append(played)
        rules.apply(played)
        self._record(step, rules.resolve(seat, action, chance))
        if self._settles and len(self.awaited) == 1 and self.ending is None:
            if self._shared:
                chance.begin(self.prompt)
            self._record(step, rules.settle(chance))
        self._advance(seat)
        return step

    def fold(self, facts: Sequence[Fact]) -> None:
        """Take in a step that was decided before, without asking the rules."""
        seat = facts[0].seat if facts and isinstance(facts[0], Played) else None
        self._record(self._begin(seat), facts)
        self._advance(seat)

    def events(self, seat: int | None = None) -> list[Event]:
        """The latest step, as a seat is told it. None is a spectator."""
        return seen_by(self.steps[-1], seat) if self._histories else self.history[self._start :]

    def changes(self) -> tuple[dict[str, Any], ...]:
        """In an `animated` game, what each event of the latest action changed in the view."""
        if not self.game.animated or self.step < 2:
            return ()
        rules = self.rules
        known = self._changes or Changes(0, self.game.rules(rules.seats, rules.options, rules.content))
        self._changes = known if known.steps == self.step else known.after(self.steps)
        return self._changes.by_event

    def answer(self, prompt: int, seat: int) -> tuple[int, Action] | None:
        """The step in which a seat answered a prompt, and its action."""
        for step in range(max(prompt, 1), min(prompt + self.rules.seats, len(self.steps))):
            played = self.steps[step][0]
            if self.prompts[step] == prompt and isinstance(played, Played) and played.seat == seat:
                return step, played.action
        return None

    def turn(self, seat: int, room: str = "", ms_left: int | None = None) -> Turn:
        """The open prompt, as a bot in a seat sees it."""
        rules, history = self.rules, self._histories[seat] if self._histories else self.history
        return Turn(
            rules.view(),
            rules.you(seat),
            self.actions(seat),
            rules.hints(seat) if seat in self.awaited else (),
            tuple(history[self._asked.get(seat, 0) :]),
            Past(history, len(history)),
            rules.options,
            room,
            ms_left,
            rules.seats,
            self.awaited,
        )

    def copy(self, chance: Chance | None = None) -> Self:
        """A match that goes on separately, by default with the same chance ahead of it."""
        twin = object.__new__(type(self))
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.rules, twin._asked, twin._actions = self.rules.copy(), self._asked.copy(), self._actions.copy()
        twin.steps, twin.prompts, twin.history = self.steps.copy(), self.prompts.copy(), self.history.copy()
        twin._chance = chance or self._chance
        twin._histories = [history.copy() for history in self._histories]
        return twin

    def reseed(self, seed: str) -> None:
        """Draw all later chance from another seed."""
        self.seed, self._chance = seed, Chance(seed)

    def _history_of(self, seat: int) -> list[Event]:
        return self._histories[seat] if self._histories else self.history

    def _unlisted(self, seat: int, action: Any) -> Any:
        """The action to play for one that is not listed as it stands, unless it is refused."""
        if self.ending:
            raise Refused(Code.ILLEGAL_ACTION, "The game is over.")
        if seat not in self.awaited:
            raise Refused(Code.NOT_YOUR_TURN, f"Seat {seat} has nothing to decide.")
        if isinstance(action, dict):
            action = self.game.types.read_action(encode(action))
            if action in self.actions(seat):
                return action
        if type(action) not in members(self.game.actions):
            raise Refused(Code.ILLEGAL_ACTION, f"{action!r:.80} is not an action of {self.game.title}.")
        if (objection := self.rules.objection(seat, action)) is not None:
            raise Refused(Code.ILLEGAL_ACTION, objection)
        return action

    def _begin(self, seat: int | None = None) -> list[Fact]:
        step: list[Fact] = []
        self.steps.append(step)
        self.prompts.append(self.prompt)
        self._start = len(self.history)
        self._actions = {}
        if seat is not None:
            self._asked[seat] = len(self._histories[seat]) if self._histories else self._start
        return step

    def _record(self, step: list[Fact], facts: Facts | None) -> None:
        rules, public, history = self.rules, self._public, self.history
        for fact in facts or ():
            step.append(fact)
            if type(fact) in public:
                history.append(fact)  # type: ignore[arg-type]
                rules.apply(fact)
            else:
                self._route(fact)
                rules.apply(fact)
                if self.ending is not None:
                    break
            if len(step) > MAX_FACTS:
                raise BrokenRules(f"One step yielded over {MAX_FACTS:,} facts.")

    def _route(self, fact: Fact) -> None:
        """Tell a fact to its audience, and follow the turn and the end."""
        if type(fact) is TurnBegan:
            self.turn_id += 1
            self._takes_turns = True
        elif type(fact) is Ended:
            self.ending = fact
        elif type(fact) not in self.game.fact_classes:
            raise UndeclaredFact(
                f"The rules yielded {fact!r:.80}, whose class is not among the game's `facts`."
            )
        if self._histories:
            self.history += seen_by((fact,), None)
            for seat, history in enumerate(self._histories):
                history += seen_by((fact,), seat)
        elif type(fact) is TurnBegan or isinstance(fact, Event):
            self.history.append(fact)

    def _advance(self, seat: int | None) -> None:
        """Strike a seat off the open prompt, and open the next if it was the last."""
        if self.ending:
            self.awaited, self.prompt = (), len(self.steps)
            return
        if len(self.awaited) > 1:
            self.awaited = tuple([other for other in self.awaited if other != seat])
        else:
            self.awaited, self.prompt = tuple(self.rules.deciding()), len(self.steps)
            self._shared = len(self.awaited) > 1
            if not self._takes_turns:
                self.turn_id += 1
            if not self.awaited:
                raise BrokenRules("`deciding` names no seat, and the rules have not yielded `Ended`.")
        self.seat = self.awaited[0]
