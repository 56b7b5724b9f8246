from pathlib import Path

from duckhall.engine import Action, Ended, Game, Played, Rules, View


class Take(Action):
    count: int


class Pile(View, tag="nim"):
    eggs: int


class Nim(Rules):
    """Take one, two or three eggs. Whoever takes the last wins."""

    def setup(self):
        self.eggs, self.turn = 13, 0

    def deciding(self):
        return [self.turn]

    def actions(self, seat):
        return [Take(count) for count in (1, 2, 3) if count <= self.eggs]

    def resolve(self, seat, action, chance):
        if not self.eggs:
            yield Ended(winners=(seat,), places=(1, 2) if seat == 0 else (2, 1))

    def apply(self, fact):
        match fact:
            case Played(seat, Take(count)):
                self.eggs, self.turn = self.eggs - count, 1 - seat

    def view(self):
        return Pile(self.eggs)


game = Game(
    "nim", "Nim", seats=(2, 2), rules=Nim, actions=Take, view=Pile, board=Path(__file__).parent / "board"
)
