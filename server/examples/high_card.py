from duckhall.engine import BySeat, Ended, Event, Game, Played, Private, Rules, SecretAction, View, You


class Stake(SecretAction):
    chips: int


class Dealt(Private):
    card: int


class Showdown(Event):
    cards: tuple[int, ...]
    gains: tuple[int, ...]
    reveals = ("cards",)


class Table(View, tag="high-card"):
    scores: BySeat[int]


class Hand(You):
    card: int


class HighCard(Rules):
    """Stake chips on your card. The highest card wins its stake, and the rest lose theirs. Five rounds."""

    def setup(self):
        self.cards, self.stakes, self.scores, self.rounds = {}, {}, (0,) * self.seats, 0

    def deal(self, chance):
        for seat, card in enumerate(chance.shuffled(range(1, 14))[: self.seats]):
            yield Dealt(seat, card)

    def deciding(self):
        return range(self.seats)

    def actions(self, seat):
        return [Stake(chips) for chips in (1, 2, 3)]

    def settle(self, chance):
        cards = tuple(self.cards.values())
        signs = [1 if card == max(cards) else -1 for card in cards]
        yield Showdown(cards, tuple(sign * self.stakes[seat] for seat, sign in enumerate(signs)))
        yield from self.deal(chance) if self.rounds < 5 else [Ended.by_score(self.scores)]

    def apply(self, fact):
        match fact:
            case Dealt(seat, card):
                self.cards[seat] = card
            case Played(seat, Stake(chips)):
                self.stakes[seat] = chips
            case Showdown(_, gains):
                self.scores = tuple(map(sum, zip(self.scores, gains, strict=True)))
                self.rounds += 1

    def view(self):
        return Table(self.scores)

    def you(self, seat):
        return Hand(seat, self.cards[seat])


game = Game(
    "high-card",
    "High Card",
    seats=(2, 4),
    rules=HighCard,
    actions=Stake,
    facts=Dealt | Showdown,
    view=Table,
    you=Hand,
)
