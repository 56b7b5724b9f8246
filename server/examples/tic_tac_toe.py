from duckhall.engine import Action, BySeat, Ended, Game, Played, Rules, View

ROWS = [[(row, column) for column in range(3)] for row in range(3)]
LINES = [*ROWS, *zip(*ROWS, strict=True), [(0, 0), (1, 1), (2, 2)], [(0, 2), (1, 1), (2, 0)]]


class Mark(Action):
    row: int
    column: int


class Board(View, tag="tic-tac-toe"):
    cells: tuple[tuple[str, ...], ...]
    sign: BySeat[str] = ("X", "O")  # shown under each player


class TicTacToe(Rules):
    """Take turns to mark a cell. Three in a line wins."""

    def setup(self):
        self.marks = {}  # from a cell to a seat

    def deciding(self):
        return [len(self.marks) % 2]

    def actions(self, seat):
        return [Mark(*cell) for row in ROWS for cell in row if cell not in self.marks]

    def resolve(self, seat, action, chance):
        if any(all(self.marks.get(cell) == seat for cell in line) for line in LINES):
            yield Ended(winners=(seat,), places=(1, 2) if seat == 0 else (2, 1))
        elif len(self.marks) == 9:
            yield Ended(winners=(), places=(1, 1))

    def apply(self, fact):
        match fact:
            case Played(seat, Mark(row, column)):
                self.marks[row, column] = seat

    def view(self):
        signs = {cell: "XO"[seat] for cell, seat in self.marks.items()}
        return Board(tuple(tuple(signs.get(cell, "") for cell in row) for row in ROWS))


game = Game("tic-tac-toe", "Tic-tac-toe", seats=(2, 2), rules=TicTacToe, actions=Mark, view=Board)
