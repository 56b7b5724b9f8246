"""A long, trivial game that counts its folds, and breaks wherever its `fault` option says."""

import time

from duckhall.engine import Action, Ended, Game, Options, Played, Rules, View, You


class Add(Action):
    amount: int


class Total(View, tag="tally"):
    total: int


class Faults(Options):
    fault: str = ""


class Tally(Rules):
    """Take turns to add 1 or 2, for a thousand moves."""

    applied = 0

    def setup(self):
        self.moves = self.total = 0

    def deciding(self):
        return [self.moves % 2]

    def actions(self, seat):
        return [Add(1), Add(2)]

    def resolve(self, seat, action, chance):
        if self.options.fault == "resolve" and action.amount == 2:
            raise ZeroDivisionError
        if self.moves == 1000:
            yield Ended(winners=(seat,), places=(1, 2) if seat == 0 else (2, 1))

    def apply(self, fact):
        Tally.applied += 1
        if isinstance(fact, Played):
            self.moves += 1
            self.total += fact.action.amount

    def view(self):
        return Total(self.total)

    def you(self, seat):
        if self.options.fault == "you" and (seat, self.moves) == (0, 1):
            raise ZeroDivisionError
        return You(seat)


def bot(turn):
    match turn.options.fault:
        case "raise":
            raise ZeroDivisionError
        case "hang":
            time.sleep(600)
        case "cheat":
            return Add(99)
    return Add(1)


game = Game(
    "tally",
    "Tally",
    seats=(2, 2),
    rules=Tally,
    actions=Add,
    view=Total,
    options=Faults,
    bots={"greedy": bot, "ponder": bot},
)
