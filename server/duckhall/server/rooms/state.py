"""A room's state, as the fold of its steps. It reads no clock, and knows nothing of sockets or Redis."""

from collections.abc import Iterable, Mapping
from copy import copy
from math import inf
from typing import Any, Self

from msgspec import json
from msgspec.structs import replace

from duckhall.bots import stand_in
from duckhall.engine import Fact, Game, Match
from duckhall.engine.chance import seed_hash
from duckhall.protocol import Action, Code, Played, Refused, Seat, Table

from ..storage.steps import (
    BOT,
    CLOCK,
    MARK_LENGTH,
    PLAYER,
    By,
    Step,
    decode_content,
    decode_game_step,
    decode_step,
    encode_step,
    pack,
)

STRIKES = 2
"""After this many timeouts in a row, a bot stands in."""


def with_seat(table: Table, number: int, seat: Seat) -> Table:
    return replace(table, seats=(*table.seats[:number], seat, *table.seats[number + 1 :]))


def table_options(game: Game, chosen: dict[str, Any]) -> dict[str, Any]:
    """Options as a table holds them. It refuses those that the game cannot be played with."""
    options = game.read_options(chosen)
    game.content(options)
    return dict(json.decode(json.encode(options)))


def _players(table: Table) -> set[str]:
    return {seat.player for seat in table.seats if seat.player}


def _layout(table: Table) -> Table:
    """A table without what changes unasked by its host: who acts as host, and the names."""
    seats = tuple(replace(seat, name="") for seat in table.seats)
    return replace(table, seats=seats, host="", absent_host="")


class RoomState:
    """`fold` takes in a stored step. `open`, `set_table` and `move` add a new one, to be committed.

    Times are seconds since 1970.
    """

    table: Table
    last: Step[Fact]
    game: Game
    seed: str
    creator: str
    dealt_under: int
    """The version of the game at the deal."""

    def __init__(self, code: str, games: Mapping[str, Game], entries: Iterable[bytes] = ()) -> None:
        self.code = code
        self.games = games
        self.entries: list[bytes] = []
        """Every step, encoded as it is stored."""
        self.match: Match | None = None
        self.removed: tuple[str, ...] = ()
        self.over = False
        self.prompt = 0
        """The id of the open prompt."""
        self.movers: dict[int, By] = {}
        """Each awaited seat, and who is to move for it. A bot finishes a turn in which the clock ran out."""
        self.since = 0.0
        """When the prompt opened or, before the deal, when the room was made."""
        self.lobby_steps = 0
        """How many steps came before the deal."""
        self.arrangements: dict[str, int] = {}
        """How many times each player has changed the room as its host."""
        self.freed_at: dict[int, float] = {}
        """When the host last freed each seat."""
        self._moved_by = bytearray()
        """Who made each step of the match."""
        self._strikes = bytearray()
        self._turn = 0
        self._timed_out_in: dict[int, int] = {}
        """The turn in which each seat's clock last ran out."""
        self._reclaimed_at: dict[int, float] = {}
        for entry in entries:
            self.fold(entry, self.decode(entry))

    @property
    def listed(self) -> bool:
        """Whether the room belongs in the list of open public rooms."""
        return bool(self.entries) and not self.match and self.table.public and bool(self.table.host)

    @property
    def problem(self) -> str:
        """Why a lobby cannot start with its options, if the server has lost what they name."""
        return "" if self.match else self._problem_with(self.table)

    @property
    def whole(self) -> bool:
        """False if the game raised part-way through a step."""
        return self.match is None or len(self.match.steps) == len(self._moved_by) > 0

    def mark(self, seq: int) -> bytes:
        return self.entries[seq - 1][:MARK_LENGTH] if 0 < seq <= len(self.entries) else b""

    def must_exist(self) -> None:
        if not self.entries:
            raise Refused(Code.NO_SUCH_ROOM, f"There is no room {self.code}.")

    def awaited_since(self, seat: int) -> float:
        """When a seat's clock started. Taking the seat back from a bot starts it again."""
        return max(self.since, self._reclaimed_at[seat]) if seat in self._reclaimed_at else self.since

    def deadline(self, seat: int) -> float:
        return self.awaited_since(seat) + (self.table.turn_seconds or inf)

    def own_answer(self, match: Match, prompt: int, seat: int) -> Action | None:
        """What a seat's player answered to a prompt. None if they did not, or if a bot did for them."""
        answer = match.answer(prompt, seat)
        return answer[1] if answer and self._moved_by[answer[0]] == PLAYER else None

    def moves_for_players(self, match: Match) -> dict[int, str]:
        """The steps that a bot made in a player's place, as a log marks them: `timeout` or `stand_in`."""
        return {
            number: "timeout" if by == CLOCK else "stand_in"
            for number, (by, facts) in enumerate(zip(self._moved_by, match.steps, strict=True))
            if by != PLAYER and isinstance(facts[0], Played) and self.table.seats[facts[0].seat].player
        }

    def copy(self) -> Self:
        """A state that goes on separately."""
        twin = copy(self)
        twin.entries, twin.match = self.entries.copy(), self.match and self.match.copy()
        twin._moved_by, twin._strikes = self._moved_by.copy(), self._strikes.copy()
        twin._timed_out_in, twin._reclaimed_at = self._timed_out_in.copy(), self._reclaimed_at.copy()
        twin.arrangements, twin.freed_at = self.arrangements.copy(), self.freed_at.copy()
        return twin

    def decode(self, entry: bytes) -> Step[Fact]:
        if not self.entries and (table := decode_step(entry).table):
            if table.game not in self.games:
                message = f"Room {self.code} is a game of {table.game}, which this server does not have."
                raise Refused(Code.INTERNAL, message)
            self.game = self.games[table.game]
        return decode_game_step(entry, self.game)

    def fold(self, entry: bytes, step: Step[Fact]) -> None:
        seat = None
        if step.facts is not None:
            if self.match is None:
                assert step.table
                content = decode_content(step.content, self.game.content_type)
                self._start_match(step.table, step.seed or self.seed, content)
                self.dealt_under = step.rules
            elif isinstance(played := step.facts[0], Played):
                seat = played.seat
            assert self.match
            self.match.fold(step.facts)
        self._record(entry, step, seat)

    def open(self, table: Table, seed: str, now: float) -> None:
        """Add the room's first step."""
        self.game = self.games[table.game]
        self.seed = seed
        self._add_table(Step(int(now * 1000), seed=seed), table, start=bool(table.previous))

    def set_table(
        self, table: Table, now: float, removed: str = "", readmitted: str = "", start: bool = False
    ) -> None:
        """Add a step that changes the table, unless it is the same. With `start`, a full table is dealt."""
        if table != self.table or readmitted or (start and not self.match):
            self._add_table(Step(int(now * 1000), removed=removed, readmitted=readmitted), table, start)

    def move(self, match: Match, seat: int, action: Action, by: By, now: float) -> None:
        """Add a step in which an awaited seat answers the prompt."""
        struck_out = by == CLOCK and self.movers[seat] == PLAYER and self._strikes[seat] + 1 >= STRIKES
        step = Step(int(now * 1000), match.play(seat, action), by, rules=self.game.version)
        if struck_out:
            away = replace(self.table.seats[seat], bot=stand_in(self.game), away="timed_out")
            step.table = with_seat(self.table, seat, away)
        self._record(encode_step(step), step, seat)

    def _problem_with(self, table: Table) -> str:
        try:
            self.game.content(self.game.read_options(table.options))
        except Refused as refusal:
            return f"What this room chose is gone from the server, so its host must choose again. {refusal}"
        return ""

    def _add_table(self, step: Step[Fact], table: Table, start: bool) -> None:
        """The step that completes the table also deals, so a game starts exactly once."""
        step.table = table
        if self.match is None:
            self.game.check_seats(len(table.seats))
            wanted = start or not table.manual_start
            if wanted and not any(seat.free for seat in table.seats) and not self._problem_with(table):
                content = self.game.content(self.game.read_options(table.options))
                step.facts = self._start_match(table, self.seed, content).deal()
                step.content = pack(content)
                step.rules = self.dealt_under = self.game.version
                step.table = replace(table, seed_hash=seed_hash(self.seed))
        self._record(encode_step(step), step, None)

    def _start_match(self, table: Table, seed: str, content: Any) -> Match:
        rules = self.game.rules(len(table.seats), self.game.read_options(table.options), content)
        self.match = Match(self.game, rules, seed)
        self._strikes = bytearray(len(table.seats))
        self.lobby_steps = len(self.entries)
        return self.match

    def _record(self, entry: bytes, step: Step[Fact], seat: int | None) -> None:
        """Update all but the match, which has the step already. `seat` is the one that moved, if any."""
        if step.table:
            self._take_table(step, step.table)
        if match := self.match:
            if seat is not None:
                if step.by == PLAYER:
                    self._strikes[seat] = 0
                elif step.by == CLOCK and self.movers.get(seat) == PLAYER:
                    self._strikes[seat] += 1
                    self._timed_out_in[seat] = self._turn
            if step.facts is not None:
                self._moved_by.append(step.by)
                self._turn, self.over = match.turn_id, match.ending is not None
                if match.prompt != self.prompt:
                    self.prompt, self.since = match.prompt, step.at / 1000
            seats, late, turn = self.table.seats, self._timed_out_in, self._turn
            self.movers = {
                one: CLOCK if late.get(one) == turn else BOT if seats[one].bot else PLAYER
                for one in match.awaited
            }
        self.entries.append(entry)
        self.last = step

    def _take_table(self, step: Step[Fact], table: Table) -> None:
        if not self.entries:
            self.seed, self.creator, self.since = step.seed, table.host, step.at / 1000
            self.removed = tuple(one.player for one in table.removed)
        elif not self.match:
            self._note_arrangement(step, table)
        elif step.facts is None:
            for number, (before, after) in enumerate(zip(self.table.seats, table.seats, strict=True)):
                if before.away and not after.away:
                    self._strikes[number] = 0
                    self._reclaimed_at[number] = step.at / 1000
                    self._timed_out_in.pop(number, None)
        self.table = table
        if step.removed:
            self.removed += (step.removed,)
        if step.readmitted:
            self.removed = tuple(player for player in self.removed if player != step.readmitted)

    def _note_arrangement(self, step: Step[Fact], table: Table) -> None:
        """Keep account of a change to the lobby, if it was the host's doing."""
        old = self.table
        if step.removed or (_players(old) == _players(table) and _layout(old) != _layout(table)):
            self.arrangements[old.host] = self.arrangements.get(old.host, 0) + 1
            if len(old.seats) == len(table.seats):
                for number, (before, after) in enumerate(zip(old.seats, table.seats, strict=True)):
                    if after.free and not before.free:
                        self.freed_at[number] = step.at / 1000
