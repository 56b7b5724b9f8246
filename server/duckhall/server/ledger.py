"""A room's state, as the fold of its steps. It knows nothing of sockets or Redis."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

from msgspec.structs import replace

from duckhall.games import Game, Match
from duckhall.games.chance import seed_hash
from duckhall.games.game import Fact
from duckhall.protocol import Action, Code, Played, Refused, Seat, Table

from .storage.steps import (
    BOT,
    CLOCK,
    MARK_LENGTH,
    PLAYER,
    By,
    Step,
    decode_content,
    decode_step,
    encode_step,
    now_ms,
    pack,
)

STAND_IN = "greedy"
STRIKES = 2


def with_seat(table: Table, number: int, seat: Seat) -> Table:
    return replace(table, seats=(*table.seats[:number], seat, *table.seats[number + 1 :]))


class Ledger:
    """`fold` takes in a stored step. `open`, `reseat` and `move` add a new one, to be committed."""

    table: Table
    last: Step[Fact]
    game: Game
    seed: str
    creator: str

    def __init__(self, code: str, games: Mapping[str, Game], entries: Iterable[bytes] = ()) -> None:
        self.code = code
        self.games = games
        self.entries: list[bytes] = []
        self.match: Match | None = None
        self.removed: tuple[str, ...] = ()
        self.over = False
        self.mover: By = PLAYER
        """Who is to make the open decision. A bot finishes a turn in which the clock ran out."""
        self.since = 0.0
        """When the wait for the open decision began, or else when the room was made."""
        self.deadline = inf
        self.lobby_steps = 0
        """How many steps came before the deal."""
        self._movers = bytearray()
        self._strikes = bytearray()
        self._clock_turn = -1
        self._decider = 0
        self._turn = 0
        for entry in entries:
            self.fold(entry, self.decode(entry))

    @property
    def listed(self) -> bool:
        return bool(self.entries) and not self.match and self.table.public and bool(self.table.host)

    def mark(self, seq: int) -> bytes:
        return self.entries[seq - 1][:MARK_LENGTH] if 0 < seq <= len(self.entries) else b""

    def must_exist(self) -> None:
        if not self.entries:
            raise Refused(Code.NO_SUCH_ROOM, f"There is no room {self.code}.")

    def made_by_player(self, match: Match, step: int) -> Played | None:
        played = match.history[match.starts[step]]
        return played if self._movers[step] == PLAYER and isinstance(played, Played) else None

    def decode(self, entry: bytes) -> Step[Fact]:
        if not self.entries and (table := decode_step(entry).table):
            self.game = self.games[table.game]
        return decode_step(entry, self.game.fact_type)

    def fold(self, entry: bytes, step: Step[Fact]) -> None:
        if step.facts is not None:
            if self.match is None:
                assert step.table
                content = decode_content(step.content, self.game.content_type)
                self._begin(step.table, step.seed or self.seed, content)
            assert self.match
            self.match.fold(step.facts)
        self._enter(entry, step)

    def open(self, table: Table, seed: str) -> None:
        self.game = self.games[table.game]
        self.seed = seed
        self._add(self._arrange(Step(now_ms(), seed=seed), table))

    def reseat(self, table: Table, removed: str = "") -> None:
        if table != self.table:
            self._add(self._arrange(Step(now_ms(), removed=removed), table))

    def move(self, match: Match, action: Action, by: By) -> None:
        number = match.state.seat
        struck_out = by == CLOCK and self.mover is PLAYER and self._strikes[number] + 1 >= STRIKES
        step = Step(now_ms(), match.play(action), by)
        if struck_out:
            seat = replace(self.table.seats[number], bot=STAND_IN, away="timed_out")
            step.table = with_seat(self.table, number, seat)
        self._add(step)

    def _arrange(self, step: Step[Fact], table: Table) -> Step[Fact]:
        """The step that takes the last seat also deals, so a game starts exactly once."""
        step.table = table
        if self.match is None:
            self.game.check(len(table.seats), table.options)
            content = self.game.content(table.options)
            if not any(seat.free for seat in table.seats):
                step.facts = self._begin(table, self.seed, content).deal()
                step.content = pack(content)
                step.table = replace(table, seed_hash=seed_hash(self.seed))
        return step

    def _begin(self, table: Table, seed: str, content: Any) -> Match:
        state = self.game.new(len(table.seats), table.options, content)
        self.match = Match(self.game, state, table.options, seed, content, len(table.seats))
        self._strikes = bytearray(len(table.seats))
        self.lobby_steps = len(self.entries)
        return self.match

    def _add(self, step: Step[Fact]) -> None:
        self._enter(encode_step(step), step)

    def _enter(self, entry: bytes, step: Step[Fact]) -> None:
        match = self.match
        if step.table:
            self._seat(step, step.table)
        if match:
            state = match.state
            if step.facts:
                if step.by == PLAYER:
                    self._strikes[self._decider] = 0
                elif step.by == CLOCK and self.mover == PLAYER:
                    self._strikes[self._decider] += 1
                    self._clock_turn = self._turn
                self._movers.append(step.by)
                self._decider, self._turn, self.since = state.seat, state.turns, step.at / 1000
                self.over = state.ending is not None
            table = self.table
            self.mover = (
                CLOCK if self._turn == self._clock_turn else BOT if table.seats[state.seat].bot else PLAYER
            )
            self.deadline = self.since + (table.turn_seconds or inf)
        self.entries.append(entry)
        self.last = step

    def _seat(self, step: Step[Fact], table: Table) -> None:
        if not self.entries:
            self.seed, self.creator, self.since = step.seed, table.host, step.at / 1000
        elif self.match and step.facts is None:
            for number, (before, after) in enumerate(zip(self.table.seats, table.seats, strict=True)):
                if before.away and not after.away:
                    self._strikes[number] = 0
                    if number == self.match.state.seat:
                        self.since, self._clock_turn = step.at / 1000, -1
        self.table = table
        if step.removed:
            self.removed += (step.removed,)
