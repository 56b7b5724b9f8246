"""When a room's timer acts, as a function of its steps and the time."""

from math import inf

import pytest

from duckhall.games import load_game
from duckhall.protocol import Seat, Table
from duckhall.server.rooms import clock, seating
from duckhall.server.rooms.schedule import (
    DEFER_SECONDS,
    GRACE_SECONDS,
    Conditions,
    grace_on_waking,
    next_due,
    waiting,
)
from duckhall.server.rooms.state import RoomState
from duckhall.server.storage.steps import BOT, CLOCK, PLAYER
from tests.rigs.games import GOOFSPIEL
from tests.rigs.rooms import ADA, BO, CODE, GAMES, dealt
from tests.server.tally import Add


def attended(**conditions):
    return Conditions(quick_seconds=8, attended=True, **conditions)


@pytest.mark.parametrize(
    ("conditions", "due"),
    [
        (attended(), 1060),
        (attended(deferring=True), 1060 + DEFER_SECONDS),
        (attended(grace_until=1100), 1100),
        (attended(grace_until=1010), 1060),
        (attended(thinking=frozenset({0})), inf),
        (Conditions(quick_seconds=8), inf),
    ],
)
def test_when_a_turn_times_out(conditions, due):
    assert next_due(dealt(1000, turn_seconds=60), conditions)[0] == due


def test_without_a_clock_only_bots_are_ever_due():
    state = dealt(1000, (ADA, Seat("Bot", bot="greedy")))
    assert next_due(state, attended())[0] == inf
    state.move(state.match, 0, Add(1), PLAYER, 2000)
    assert next_due(state, attended()) == (0, 1)
    assert next_due(state, attended(deferring=True)) == (2000 + DEFER_SECONDS, 1)


@pytest.mark.parametrize(("now", "grace"), [(1030, GRACE_SECONDS), (5000, 60)])
def test_a_turn_that_ran_out_during_a_pause_is_given_again(now, grace):
    assert grace_on_waking(dealt(1000, turn_seconds=60), now) == now + grace


def test_two_timeouts_in_a_row_bring_a_stand_in_and_coming_back_restarts_the_clock():
    state = dealt(1000, turn_seconds=60)
    for by in (CLOCK, PLAYER, CLOCK):
        state.move(state.match, 0, Add(1), by, 1000)
        state.move(state.match, 1, Add(1), PLAYER, 1000)
    assert state.movers == {0: PLAYER}
    state.move(state.match, 0, Add(1), CLOCK, 1000)
    state.move(state.match, 1, Add(1), PLAYER, 1000)
    assert (state.table.seats[0].away, state.movers) == ("timed_out", {0: BOT})
    seating.sit(state, "ada", "Ada", 1500)
    assert next_due(state, attended()) == (1560, 0)
    assert next_due(RoomState(CODE, GAMES, state.entries), attended()) == (1560, 0)


def test_seats_that_decide_at_once_each_have_their_own_mover_and_clock():
    game = load_game(GOOFSPIEL)
    state = RoomState(CODE, {game.id: game})
    state.open(Table(game.id, {}, (ADA, BO, Seat("Cy", "cy")), 60, "ada"), "seed", 1000)
    seating.leave(state, "bo", 1010)
    assert (state.movers, next_due(state, attended())) == ({0: PLAYER, 1: BOT, 2: PLAYER}, (0, 1))
    seating.sit(state, "bo", "Bo", 1020)
    state.move(state.match, 0, state.match.actions(0)[0], PLAYER, 1030)
    assert next_due(state, attended()) == (1060, 2)
    state.move(state.match, 2, state.match.actions(2)[0], CLOCK, 1060)
    assert next_due(state, attended()) == (1080, 1)
    assert waiting(state, attended(), 1070).ms_left == 10_000


@pytest.fixture
def machine(monkeypatch):
    times = {"wall": 10_000.0, "steady": 50.0}
    monkeypatch.setattr(clock, "time", lambda: times["wall"])
    monkeypatch.setattr(clock, "monotonic", lambda: times["steady"])
    return times


def test_a_turn_keeps_its_length_when_the_machines_clock_is_set_back(machine):
    room = clock.Clock()
    state = dealt(room.now(), turn_seconds=60)
    machine.update(wall=10_060 - 3600, steady=110)
    assert next_due(state, attended())[0] == room.now()


def test_a_turn_keeps_its_length_when_it_was_stored_by_a_clock_that_is_ahead(machine):
    room, state = clock.Clock(), dealt(10_000 + 3600, turn_seconds=60)
    room.advance_to(state.last.at / 1000)
    assert next_due(state, attended())[0] - room.now() == 60
