"""A game whose author did little for its board, with as many odd values as one view can hold."""

from typing import Annotated, Literal

from msgspec import Meta

from duckhall.engine import Action, Ended, Game, Options, Played, Rules, Seat, Value, View, You

MARKUP = "<b>[red]鴨 🦆"


class Odds(Options):
    fog: bool = False
    size: Literal[3, 4] = 3
    rounds: Annotated[int, Meta(gt=0, le=9, description="How long it lasts.")] = 1
    odds: float = 0.5
    motto: str = "quack"


class Claim(Action):
    cell: int


class Bet(Action):
    colour: str
    amount: int


class Rob(Action):
    victim: Seat


class Chest(Value):
    lock: str | None
    coins: dict[str, int]


class Heap(View, tag="table"):
    cells: tuple[str | None, ...]
    motto: str
    nothing: None
    chest: Chest
    items: tuple[int, ...]
    robbed: dict[Seat, int]


class Pocket(You):
    lucky_numbers: tuple[int, ...]


class Oddments(Rules):
    def setup(self):
        self.marks, self.robbed, self.bets, self.moves = {}, {}, {}, 0

    def deciding(self):
        return range(self.seats)

    def actions(self, seat):
        first = int(self.options.fog)  # in fog, it counts cells from 1
        yield from (Claim(first + cell) for cell in range(self.options.size**2))
        yield from (Bet(colour, amount) for colour in ("red", "green", MARKUP) for amount in range(1, 201))
        yield from (Rob(victim) for victim in range(self.seats) if victim != seat)

    def settle(self, chance):
        if self.moves == self.seats * self.options.rounds:
            yield Ended.by_score([self.bets.get(seat, 0) for seat in range(self.seats)])

    def apply(self, fact):
        match fact:
            case Played(_, Claim(cell)):
                self.marks[cell] = "é"
            case Played(seat, Bet(_, amount)):
                self.bets[seat] = amount
            case Played(_, Rob(victim)):
                self.robbed[victim] = self.robbed.get(victim, 0) + 1
        self.moves += isinstance(fact, Played)

    def view(self):
        marks = tuple(self.marks.get(cell) for cell in range(self.options.size**2))
        chest = Chest(None, {MARKUP: 3, "gold": self.moves})
        return Heap(
            marks, self.options.motto, None, chest, tuple(range(100)), dict(sorted(self.robbed.items()))
        )

    def you(self, seat):
        return Pocket(seat, (seat + 70, 99))


# Its id is also the name of one of the page's own styles.
game = Game(
    "table",
    "Oddments",
    seats=(1, 16),
    rules=Oddments,
    actions=Claim | Bet | Rob,
    view=Heap,
    you=Pocket,
    options=Odds,
)
