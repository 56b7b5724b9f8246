"""A small game like Love Letter, with a secret deck and private hands, in which tests plant leaks."""

from duckhall.engine import Action, Ended, Event, Game, Hint, Played, Private, Rules, Secret, View, You

DECK = (1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9)
PEEK, SWAP, EXPOSE = 2, 3, 4


class Play(Action):
    card: int
    target: int


class Shuffled(Secret):
    deck: tuple[int, ...]


class Drew(Private):
    card: int


class Peeked(Private):
    seat: int
    cards: tuple[int, ...]


class Swapped(Private):
    cards: tuple[int, ...]


class Exposed(Event):
    seat: int
    cards: tuple[int, ...]
    reveals = ("cards",)


class Advice(Hint):
    good: bool


class Table(View, tag="cards"):
    left: int
    open: tuple[int, ...] = ()


class Hand(You):
    cards: tuple[int, ...]
    extra: tuple[int, ...] = ()


class Cards(Rules):
    def setup(self):
        self.deck, self.hands, self.seat = [], [[] for _ in range(self.seats)], 0

    def deal(self, chance):
        yield Shuffled(chance.shuffled(DECK))
        for seat in (*range(self.seats), 0):
            yield from self.draw(seat)

    def draw(self, seat):
        yield Drew(seat, self.deck[0])

    def deciding(self):
        return [self.seat]

    def actions(self, seat):
        others = [other for other in range(self.seats) if other != seat]
        return [Play(card, other) for card in sorted(set(self.hands[seat])) for other in others]

    def hints(self, seat):
        return [Advice(max(self.hands[seat]) > 6)]

    def objection(self, seat, action):
        return "Choose another seat." if action.card in self.hands[seat] else f"You hold no {action.card}."

    def resolve(self, seat, action, chance):
        if action.card == PEEK:
            yield Peeked(seat, action.target, tuple(self.hands[action.target]))
        elif action.card == SWAP:
            mine, theirs = tuple(self.hands[seat]), tuple(self.hands[action.target])
            yield from (Swapped(seat, theirs), Swapped(action.target, mine))
        elif action.card == EXPOSE:
            yield Exposed(action.target, tuple(self.hands[action.target]))
        yield from self.draw(self.seat) if self.deck else [Ended.by_score(list(map(sum, self.hands)))]

    def apply(self, fact):
        match fact:
            case Shuffled(deck):
                self.deck = list(deck)
            case Drew(seat):
                self.hands[seat].append(self.deck.pop(0))
            case Swapped(seat, cards):
                self.hands[seat] = list(cards)
            case Played(seat, Play(card)):
                self.hands[seat].remove(card)
                self.seat = (seat + 1) % self.seats

    def view(self):
        return Table(len(self.deck))

    def you(self, seat):
        return Hand(seat, tuple(sorted(self.hands[seat])))


game = Game(
    "cards",
    "Cards",
    seats=(2, 4),
    rules=Cards,
    actions=Play,
    facts=Shuffled | Drew | Peeked | Swapped | Exposed,
    view=Table,
    you=Hand,
    hints=Advice,
)
