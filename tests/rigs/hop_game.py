"""A game that annotates its grid, and whose action names two cells."""

from duckhall.engine import Action, Cell, Ended, Game, Grid, Played, Rules, Seat, View


class Hop(Action):
    source: Cell
    target: Cell


class Field(View, tag="hop"):
    heights: tuple[tuple[int, ...], ...]
    pieces: Grid[Seat | None]


class Hopping(Rules):
    """Hop to the far row."""

    def setup(self):
        self.pieces = {(0, 0): 0, (0, 7): 0, (7, 7): 1}

    def deciding(self):
        return [0]

    def actions(self, seat):
        own = [cell for cell, owner in self.pieces.items() if owner == seat]
        free = [(row, column) for row in range(8) for column in range(8) if (row, column) not in self.pieces]
        return [Hop(source, target) for source in own for target in free]

    def resolve(self, seat, action, chance):
        if action.target[0] == 7:
            yield Ended(winners=(seat,))

    def apply(self, fact):
        if isinstance(fact, Played):
            self.pieces[fact.action.target] = self.pieces.pop(fact.action.source)

    def view(self):
        pieces = tuple(tuple(self.pieces.get((row, column)) for column in range(8)) for row in range(8))
        return Field(((1, 2), (3, 4)), pieces)


game = Game("hop", "Hop", seats=(2, 2), rules=Hopping, actions=Hop, view=Field)
