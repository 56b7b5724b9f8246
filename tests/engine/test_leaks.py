"""The suite finds each leak planted in a card game, says where it is, and passes deliberate reveals."""

from dataclasses import replace

import pytest

from duckhall.engine import Event, Played, Private, Secret, TurnBegan
from duckhall.engine.conformance import Rule, Violation, blind_spots, playthroughs
from duckhall.games import load_game
from duckhall.protocol.types import union_of
from tests.engine import cards
from tests.engine.cards import DECK, SWAP, Advice, Cards, Drew, Hand, Peeked, Play, Shuffled, Table
from tests.rigs.games import TIC_TAC_TOE


class Took(Event):
    seat: int


class Announced(Event):
    cards: tuple[int, ...]


class Said(Event):
    text: str


class Counted(Event):
    count: int
    cards: tuple[int, ...] = ()
    reveals = ("count",)


class Opened(Event):
    cards: tuple[int, ...]
    reveals = ("cards",)


class SetAside(Secret):
    cards: tuple[int, ...]


class Granted(Private):
    seat: int
    count: int


class Sided(Private):
    side: str


def variant(*facts, **methods):
    game = cards.game
    return replace(game, rules=type("Variant", (Cards,), methods), facts=union_of(game.facts, *facts))


def without_private(**methods):
    """The same game with no card effects, whose hands come straight from the secret deck."""

    def resolve(self, seat, action, chance):
        return Cards.resolve(self, seat, Play(1, action.target), chance)

    def apply(self, fact):
        Cards.apply(self, Drew(fact.seat, 0) if isinstance(fact, Took) else fact)

    methods |= {"draw": lambda self, seat: [Took(seat)], "resolve": resolve, "apply": apply}
    return replace(variant(**methods), facts=Shuffled | Took)


def showing(extra):
    return {"you": lambda self, seat: Hand(seat, tuple(self.hands[seat]), tuple(extra(self, seat)))}


def before_each_move(event):
    def resolve(self, seat, action, chance):
        yield event(self.hands[seat - 1])
        yield from Cards.resolve(self, seat, action, chance)

    return variant(Announced, Said, resolve=resolve)


def after_the_deal(more, *facts, **methods):
    def deal(self, chance):
        yield from Cards.deal(self, chance)
        yield from more(self, chance)

    return variant(*facts, deal=deal, **methods)


def spares_high_cards(self, seat):
    actions = Cards.actions(self, seat)
    return [action for action in actions if self.hands[action.target][0] < 7] or actions[:1]


def names_the_card(self, seat, action):
    return f"Seat {action.target} holds {self.hands[action.target % self.seats]}."


def objects_past_the_last_seat(self, seat, action):
    return f"The next card is {self.deck[:1]}." if action.target >= self.seats else "No."


def swaps_untold(self, fact):
    Cards.apply(self, fact)
    if isinstance(fact, Played) and fact.action.card == SWAP + 2:
        self.hands.reverse()


def grants(event):
    def more(self, chance):
        seat, count = chance.below(self.seats), chance.die()
        return Granted(seat, seat, count), Took(seat), event(self, count), TurnBegan(seat)

    return after_the_deal(more, Granted, Took, Counted, Announced)


def tells_a_side(self, chance):
    side = chance.choice(["spy", "loyal"])
    return Sided(0, side), Said(side)


def counts_sixes(self, chance):
    """The count of the open dice changes just as the private die does, and by the same numbers."""
    die = chance.die(2)
    return Peeked(0, 0, (die,)), Opened((6,) * die), Took(die)


def turns_up(event, *, also_hidden=False):
    """The deck's last three cards lie face up from the start."""

    def more(self, chance):
        return [SetAside(tuple(self.deck[-3:]))] * also_hidden + [event(tuple(self.deck[-3:]))]

    def apply(self, fact):
        Cards.apply(self, fact)
        if isinstance(fact, event):
            self.open, self.deck = fact.cards, self.deck[:-3]

    def view(self):
        return Table(len(self.deck), self.open)

    return after_the_deal(more, event, SetAside, apply=apply, view=view)


TOP_CARD = showing(lambda self, seat: self.deck[:1])
DECK_SHOWN = showing(lambda self, seat: self.deck)
NEIGHBOUR = showing(lambda self, seat: self.hands[seat - 1][:1])
DECK_HINT = {"hints": lambda self, seat: [Advice(sum(self.deck[:1]) > 4)]}
CARD_HINT = {"hints": lambda self, seat: [Advice(self.hands[seat - 1][0] > 4)]}

LEAKS = {
    "the top card in you": (variant(**TOP_CARD), "you("),
    "the top card for one seat": (variant(**showing(lambda self, seat: self.deck[: seat == 1])), "you(1)"),
    "the deck in you": (variant(**DECK_SHOWN), "you("),
    "another's card in you": (variant(**NEIGHBOUR), "you("),
    "a late look": (variant(**showing(lambda self, seat: self.deck * (len(self.deck) == 1))), "you("),
    "actions that follow another's card": (variant(actions=spares_high_cards), "actions("),
    "a hint about the deck": (variant(**DECK_HINT), "hints("),
    "a hint about another's card": (variant(**CARD_HINT), "hints("),
    "an objection that names a card": (variant(objection=names_the_card), "objection("),
    "an objection to an action never offered": (variant(objection=objects_past_the_last_seat), "objection("),
    "hands swapped with no fact": (variant(apply=swaps_untold), "yield a `Private` fact"),
    "a later event": (before_each_move(lambda hand: Announced(tuple(hand))), "Announced.cards"),
    "a later event's text": (before_each_move(lambda hand: Said(f"drew {hand[-1]}.")), "Said.text"),
    "a whole Secret in an event": (turns_up(Announced, also_hidden=True), "SetAside.cards"),
    "a card beside a public count": (
        grants(lambda self, count: Counted(count, tuple(self.hands[0]))),
        'reveals = ("cards",)',
    ),
    "a secret with two values": (after_the_deal(tells_a_side, Sided, Said), "Sided.side"),
    "no Private, the top card in you": (without_private(**TOP_CARD), "you("),
    "no Private, the deck in you": (without_private(**DECK_SHOWN), "you("),
    "no Private, another's card in you": (without_private(**NEIGHBOUR), "you("),
    "no Private, actions": (without_private(actions=spares_high_cards), "actions("),
    "no Private, a hint": (without_private(**DECK_HINT), "hints("),
    "no Private, an objection": (without_private(objection=names_the_card), "objection("),
}
SOUND = {
    "peeks, swaps and a declared reveal": cards.game,
    "hands from the deck, with no Private": without_private(),
    "an open hand from the deck": turns_up(Announced),
    "an open hand that is also a Secret's field": turns_up(Opened, also_hidden=True),
    "a count of dice that were shown": after_the_deal(counts_sixes, Opened, Took),
    "a public seat and count in a Private": grants(lambda self, count: Counted(count)),
}


def violation(game, games, seed="test"):
    try:
        for one in playthroughs(game, seed, games):
            one.run()
    except Violation as found:
        return found


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_is_found_and_placed(leak):
    game, place = LEAKS[leak]
    found = violation(game, 20)
    assert found and found.rule is Rule.SECRECY
    assert place in found.detail


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_passes(name):
    assert violation(SOUND[name], 9) is None


def test_an_objection_that_raises_is_an_error():
    found = violation(variant(objection=lambda self, seat, action: str(DECK[action.card + 99])), 3)
    assert found.rule is Rule.ERRORS
    assert found.detail.startswith("objection(")


def test_the_blind_spots_are_those_of_the_game():
    assert blind_spots(load_game(TIC_TAC_TOE)) == []
    assert "told to the right seats" in blind_spots(cards.game)[-1]
    assert "is its own" in blind_spots(without_private())[-1]
