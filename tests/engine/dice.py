"""A small game with hidden dice and a secret guess, in which tests plant faults."""

from duckhall.engine import (
    Action,
    Ended,
    Event,
    Game,
    Played,
    Private,
    Rules,
    Secret,
    SecretAction,
    View,
    You,
)


class Guess(SecretAction):
    total: int


class Pass(Action):
    pass


class Stacked(Secret):
    bonuses: tuple[int, ...]


class Rolled(Private):
    dice: tuple[int, ...]


class Scored(Event):
    points: tuple[int, ...]
    note: str = ""


class Tally(View, tag="dice"):
    round: int
    scores: tuple[int, ...]
    extra: tuple[int, ...] = ()


class Cup(You):
    dice: tuple[int, ...]
    extra: tuple[int, ...] = ()


class Dice(Rules):
    def setup(self):
        self.round, self.scores, self.guesses, self.bonuses = 0, (0,) * self.seats, {}, ()
        self.dice = [()] * self.seats

    def deal(self, chance):
        yield Stacked(chance.shuffled(range(6)))
        yield from self.roll(chance)

    def roll(self, chance):
        for seat in range(self.seats):
            yield Rolled(seat, (chance.die(), chance.die()))

    def deciding(self):
        return range(self.seats)

    def actions(self, seat):
        return [Pass(), *(Guess(total) for total in range(self.seats * 2, self.seats * 12, 3))]

    def settle(self, chance):
        total = sum(map(sum, self.dice))
        near = [abs(self.guesses.get(seat, 0) - total) < 4 for seat in range(self.seats)]
        yield Scored(tuple(self.bonuses[self.round] * hit for hit in near))
        yield from self.roll(chance) if self.round < 4 else [Ended.by_score(self.scores)]

    def apply(self, fact):
        match fact:
            case Stacked(bonuses):
                self.bonuses = bonuses
            case Rolled(seat, dice):
                self.dice[seat] = dice
            case Played(seat, Guess(total)):
                self.guesses[seat] = total
            case Scored(points):
                self.scores = tuple(map(sum, zip(self.scores, points, strict=True)))
                self.round, self.guesses = self.round + 1, {}

    def view(self):
        return Tally(self.round, self.scores)

    def you(self, seat):
        return Cup(seat, self.dice[seat])


game = Game(
    "dice",
    "Dice",
    seats=(2, 3),
    rules=Dice,
    actions=Guess | Pass,
    facts=Stacked | Rolled | Scored,
    view=Tally,
    you=Cup,
)
