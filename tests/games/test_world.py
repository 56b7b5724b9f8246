from random import Random

import pytest

from duckhall.engine import Match
from duckhall.engine.past import Past
from duckhall.games.world import World
from duckhall.protocol import Played, Refused, TurnBegan
from duckhall.protocol.sitting_ducks.actions import Shoot
from tests.rigs.games import GAMES


@pytest.fixture(params=GAMES)
def match(request):
    game, random = GAMES[request.param], Random(0)
    match = Match.new(game, 3, {}, "world")
    match.deal()
    for _ in range(20):
        match.play(match.seat, random.choice(match.actions(match.seat)))
    return match


def play_out(world):
    random, views = Random(1), []
    while world.ending is None:
        world.play(random.choice(world.actions))
        views.append(world.view)
    return views


def test_a_world_shows_the_seat_the_turn_that_it_came_from(match):
    assert World.sample(match.turn(match.seat)).turn() == match.turn(match.seat)


def test_a_copy_has_the_same_future_and_leaves_the_first_alone(match):
    turn = match.turn(match.seat)
    world = World.sample(turn)
    future = play_out(world.copy())
    assert world.turn() == match.turn(match.seat) == turn
    assert play_out(world) == future
    assert world.actions == ()


def test_worlds_differ_unless_they_are_seeded_alike(match):
    one, same, other = (play_out(World.sample(match.turn(match.seat), Random(seed))) for seed in (1, 1, 2))
    assert one == same != other


def test_an_illegal_action_is_refused(match):
    with pytest.raises(Refused):
        World.sample(match.turn(match.seat)).play(Shoot(9))


def test_a_turns_events_begin_with_the_seats_last_decision(match):
    turn = match.turn(match.seat)
    own = [event for event in turn.events if isinstance(event, Played) and event.seat == turn.you.seat]
    assert own == [turn.events[0]]
    assert turn.history[-len(turn.events) :] == turn.events


def test_the_past_reads_like_a_tuple_and_does_not_grow():
    events = [TurnBegan(seat) for seat in range(4)]
    past, expected = Past(events, 4), tuple(events)
    events.append(TurnBegan(4))
    assert past == expected and len(past) == 4 and events[4] not in past
    assert tuple(reversed(past)) == expected[::-1]
    for index in (0, -1, slice(1, None), slice(None, None, -1), slice(-2, 99)):
        assert past[index] == expected[index]
    with pytest.raises(IndexError):
        past[4]
