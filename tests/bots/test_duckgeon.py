import random

import pytest

from duckhall import bots
from duckhall.engine import Match
from duckhall.protocol.duckgeon import actions as a
from tests.games.duckgeon.drawing import FRIEND, MANTICORE, ME, MOUSE, WEASEL, Position
from tests.rigs.games import GAMES


def choice(room):
    return bots.greedy(room.match.turn(room.match.seat))


def test_it_revives_before_it_fights():
    assert choice(Position("1 0 m", cards=("ducksword",)).down(FRIEND)) == a.FirstAid(FRIEND)
    assert choice(Position("1 . 0 m").down(FRIEND)) == a.Use("healing_honk", FRIEND)


def test_it_walks_to_a_down_duck():
    room = Position("1 . . . 0 . w", cards=("featherbow",)).down(FRIEND)
    assert choice(room) == a.RollMove()
    room.play(a.RollMove(), 5)
    assert choice(room) == a.Move((1, 0))


def test_it_saves_a_potion_for_a_bad_wound():
    room = Position("0 w", cards=("ducksword", "pondwater_potion"))
    assert not isinstance(choice(room.set(ME, fatty=10)), a.Use)
    assert choice(room.set(ME, fatty=2)) == a.Use("pondwater_potion", ME)


def test_it_stacks_goose_dice_on_a_hard_target_and_not_on_an_easy_one():
    room = Position("0 M M \n . M M")
    for _ in range(3):
        assert choice(room) == a.Goose(ME)
        room.play(a.Goose(ME))
    assert choice(room) == a.Fight("ducksword", MANTICORE)
    assert choice(Position("0 m")) == a.Fight("ducksword", MOUSE)


def test_it_shoots_the_harder_target_rather_than_into_a_friends_melee():
    room = Position("w . 0 . m 1", cards=("featherbow",), geese=3)
    assert choice(room) == a.Fight("featherbow", WEASEL)
    assert not isinstance(choice(Position("0 . m 1", cards=("egg_bazooka",))), a.Fight)


def test_it_closes_in_to_chop_and_keeps_its_distance_to_shoot():
    for card, space in [("ducksword", (4, 0)), ("featherbow", (0, 0))]:
        room = Position(". . 0 . . w", cards=(card,))
        room.play(a.RollMove(), 3)
        assert choice(room) == a.Move(space)


def wins(bot, seats, games):
    random.seed(seats)
    for seed in range(games):
        match = Match.new(GAMES["duckgeon"], seats, {}, str(seed))
        match.deal()
        while match.actions(match.seat):
            match.play(match.seat, bot(match.turn(match.seat)))
        yield bool(match.ending.winners)


@pytest.mark.parametrize(("bot", "least", "most"), [(bots.greedy, 0.5, 0.8), (bots.random, 0, 0.15)])
def test_the_default_quest_takes_skill_and_is_no_sure_thing(bot, least, most):
    results = [won for seats in range(1, 7) for won in wins(bot, seats, games=20)]
    assert least <= sum(results) / len(results) <= most
