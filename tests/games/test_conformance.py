"""What every game must do, at every number of seats and with every setting."""

import pickle
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import pytest
from msgspec import json, msgpack

from duckhall.engine import Match, Secret
from duckhall.protocol import Code, Ended, Played, Refused, TurnBegan
from duckhall.protocol.duckgeon import actions as quest
from duckhall.protocol.sitting_ducks import actions as ducks
from duckhall.protocol.story import with_names
from tests.rigs.games import GAMES

MOST_DECISIONS = 5000


class Particulars(NamedTuple):
    cards: Callable
    """Every card of a state, wherever it lies."""
    wrong: tuple
    """Well-formed actions that no position allows."""


def pond_cards(pond):
    cards = Counter([*pond.pile, *pond.discards, *pond.deck, *pond.cards_in_line()])
    cards.update(card for you in pond.hands for card in you.hand)
    cards.update("bottoms_up" for space in pond.line if space.diving is not None)
    cards.subtract(dict(enumerate(pond.ducks)))
    return cards


def dungeon_cards(dungeon):
    cards = Counter([*dungeon.deck, *dungeon.offer])
    for duck in dungeon.ducks.values():
        cards.update(duck.cards)
        cards.subtract(dungeon.quest.classes[duck.duck_class].cards if duck.duck_class else ())
    return cards


PARTICULARS = {
    "duckgeon": Particulars(
        dungeon_cards,
        (
            *(quest.PickClass("{goose}"), quest.PickLoot(""), quest.Move((-1, 2**40)), quest.Goose("duck:6")),
            *(quest.Fight("ducksword", "duck:0"), quest.Use("preen", "Duckthulhu"), quest.FirstAid("")),
        ),
    ),
    "sitting-ducks": Particulars(
        pond_cards,
        (
            *(
                ducks.Shoot(-1),
                ducks.TakeAim(6),
                ducks.QuickShot(2**40),
                ducks.TwoBirds(5),
                ducks.Misfire(0, 0),
            ),
            *(ducks.DuckAndCover(5, 6), ducks.DisorderlyConduct((0,) * 6), ducks.Discard("{joker}")),
        ),
    ),
}


def setups():
    for game in GAMES.values():
        settings = [{}] + [
            {setting.id: value}
            for setting in game.guide.settings
            for value in [choice.id for choice in setting.choices] or [True]
        ]
        for seats in range(game.guide.min_seats, game.guide.max_seats + 1):
            for chosen in settings:
                yield pytest.param((game, seats, chosen), id=f"{game.id}-{seats}-{chosen}")


@pytest.fixture(params=setups())
def new(request):
    """Makes matches of one set-up, before their deal. Each test has a seed of its own."""
    return lambda: Match.new(*request.param, seed=request.node.name)


def random_play(match):
    """Play to the end, and yield the facts of each step."""
    random = Random(match.seed)
    yield match.deal()
    while not match.ending:
        assert match.step < MOST_DECISIONS
        yield match.play(match.seat, random.choice(match.actions(match.seat)))


def decisions(match, every=1):
    """Play to the end, and pause before some of the decisions."""
    return (None for _ in random_play(match) if match.actions(match.seat) and (match.step - 1) % every == 0)


def snapshot(match):
    return pickle.loads(pickle.dumps(vars(match.rules))), len(match.history), match.step


def seen_by(state):
    seat = state.seat
    return seat, state.view(), state.you(seat), state.actions(seat), tuple(state.hints(seat))


def test_random_play_ends(new):
    match = new()
    for facts in random_play(match):
        assert match.step == 1 or isinstance(facts[0], Played)
        assert bool(match.actions(match.seat)) != bool(match.ending)
    assert [event for event in match.history if isinstance(event, Ended)] == [match.history[-1]]
    assert match.history[-1] == match.ending
    assert match.turn_id == sum(isinstance(event, TurnBegan) for event in match.history)


def test_listed_actions_apply_to_copies_that_are_independent(new):
    match = new()
    for _ in decisions(match, every=7):
        before = snapshot(match)
        assert len(set(match.actions(match.seat))) == len(match.actions(match.seat))
        for action in match.actions(match.seat):
            assert match.copy().play(match.seat, action)[0] == Played(match.rules.seat, action)
        assert snapshot(match) == before


def test_other_actions_are_refused_and_change_nothing(new):
    match = new()
    others = dict.fromkeys(action for game in PARTICULARS.values() for action in game.wrong)
    for _ in random_play(match):
        others |= dict.fromkeys(match.actions(match.seat)[:3] + match.actions(match.seat)[-3:])
        if match.step % 11 == 1 or match.ending:
            before = snapshot(match)
            for action in others.keys() - match.actions(match.seat):
                with pytest.raises(Refused) as caught:
                    match.play(match.seat, action)
                assert (caught.value.code, caught.value.message[-1]) == (Code.ILLEGAL_ACTION, ".")
            assert snapshot(match) == before

    undisturbed = new()
    list(random_play(undisturbed))
    assert undisturbed.history == match.history


def test_cards_are_conserved(new):
    match = new()
    first, *later = (PARTICULARS[match.game.id].cards(match.rules) for _ in random_play(match))
    assert first.total() > 0
    assert all(cards == first for cards in later)


def test_the_fold_of_the_stored_facts_is_the_live_state(new):
    live, folded = new(), new()
    decoder = msgpack.Decoder(list[live.game.fact_type])
    for facts in random_play(live):
        folded.fold(decoder.decode(msgpack.encode(facts)))
        assert folded.actions(folded.seat) == live.actions(live.seat)
        assert vars(folded.rules) == vars(live.rules)
    assert folded.history == live.history


def test_an_imagined_game_agrees_with_all_that_the_seat_sees(new):
    match, random = new(), Random(0)
    cards = PARTICULARS[match.game.id].cards
    for _ in decisions(match, every=3):
        turn = match.turn(match.seat)
        imagined = match.game.sample(turn, random)
        assert seen_by(imagined) == seen_by(match.rules)
        assert cards(imagined) == cards(match.rules)
        Match.at(match.game, imagined, turn, "imagined").play(match.seat, random.choice(turn.actions))


def test_every_event_can_be_told_in_words(new):
    match = new()
    for _ in random_play(match):
        view = match.rules.view()
        story = [with_names(match.game.types.tell(event, view), "ABCDEF") for event in match.events()]
        assert any(story) or match.step == 1
        for sentence in filter(None, story):
            assert sentence[-1] in ".!"
            assert not any(leak in sentence for leak in ("{", "}", "_", "None"))


def test_the_history_is_every_fact_but_the_secrets(new):
    match = new()
    facts = [fact for step in random_play(match) for fact in step]
    assert any(isinstance(fact, Secret) for fact in facts)
    assert match.history == [fact for fact in facts if not isinstance(fact, Secret)]
    assert json.decode(json.encode(match.history), type=list[match.game.fact_type]) == match.history
