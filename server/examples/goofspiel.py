from typing import Annotated

from msgspec import Meta

from duckhall.engine import (
    BySeat,
    Ended,
    Event,
    Game,
    Options,
    Played,
    Rules,
    Secret,
    SecretAction,
    View,
    You,
)


class Length(Options):
    cards: Annotated[int, Meta(ge=2, le=13, description="How many each seat holds.")] = 13


class Bid(SecretAction):
    card: int


class Shuffled(Secret):
    prizes: tuple[int, ...]


class Offered(Event):
    prize: int


class Shown(Event):
    bids: tuple[int, ...]
    winner: int | None


class Auction(View, tag="goofspiel"):
    prize: int | None
    scores: BySeat[int]
    last_bids: BySeat[int]
    prizes_left: tuple[int, ...]


class Hand(You):
    cards: tuple[int, ...]


class Goofspiel(Rules):
    """Bid for prizes, all at once and in secret.

    Everyone holds the same cards, and may bid each once. The highest bid scores the prize,
    and a tie throws it away. The best score wins.
    """

    def setup(self):
        self.prizes = list(range(1, self.options.cards + 1))  # face down, the next one first
        self.hands = [set(self.prizes) for _ in range(self.seats)]
        self.scores = [0] * self.seats
        self.prize, self.bids, self.last_bids = None, {}, ()

    def deal(self, chance):
        yield Shuffled(chance.shuffled(self.prizes))
        yield Offered(self.prizes[0])

    def deciding(self):
        return range(self.seats)

    def actions(self, seat):
        return [Bid(card) for card in sorted(self.hands[seat])]

    def settle(self, chance):
        bids = tuple(self.bids[seat] for seat in range(self.seats))
        yield Shown(bids, bids.index(max(bids)) if bids.count(max(bids)) == 1 else None)
        yield Offered(self.prizes[0]) if self.prizes else Ended.by_score(self.scores)

    def apply(self, fact):
        match fact:
            case Shuffled(prizes):
                self.prizes = list(prizes)
            case Offered(prize):
                self.prize = prize
                self.prizes.remove(prize)
            case Played(seat, Bid(card)):
                self.bids[seat] = card
                self.hands[seat].remove(card)
            case Shown(bids, winner):
                for hand, card in zip(self.hands, bids, strict=True):
                    hand.discard(card)
                if winner is not None:
                    self.scores[winner] += self.prize
                self.prize, self.bids, self.last_bids = None, {}, bids

    def view(self):
        return Auction(self.prize, tuple(self.scores), self.last_bids, tuple(sorted(self.prizes)))

    def you(self, seat):
        return Hand(seat, tuple(sorted(self.hands[seat])))


def tell(event, view):
    match event:
        case Played(seat, Bid(card)):
            return f"{{{seat}}} bids {card}."
        case Offered(prize):
            return f"The prize is {prize}."
        case Shown(bids, winner):
            shown = ", ".join(f"{{{seat}}} bid {card}" for seat, card in enumerate(bids))
            return f"{shown}. {'No one' if winner is None else f'{{{winner}}}'} takes the prize."


def sample(turn, random):
    rules = Goofspiel(turn.seats, turn.options)
    for event in turn.history:
        rules.apply(event)
    random.shuffle(rules.prizes)
    return rules


game = Game(
    "goofspiel",
    "Goofspiel",
    seats=(2, 5),
    rules=Goofspiel,
    options=Length,
    actions=Bid,
    facts=Shuffled | Offered | Shown,
    view=Auction,
    you=Hand,
    tell=tell,
    sample=sample,
)
