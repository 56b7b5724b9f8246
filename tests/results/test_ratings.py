import pytest

from duckhall.protocol import Outcome, Seat, Table
from duckhall.server.lobby.ratings import NEWCOMER, rate
from duckhall.server.rooms import seating
from duckhall.server.storage.results import Result, forfeits
from duckhall.server.storage.steps import CLOCK, PLAYER
from tests.results.stored import dealt, play


def table_of(*names):
    seats = (Seat(name, bot=name) if name in ("random", "search") else Seat(name, name) for name in names)
    return Table("sitting-ducks", {}, tuple(seats), 60, rated=True)


def points(table, outcome, forfeited=()):
    return [change.points for change in rate(table, outcome, forfeited, {})[1].values()]


def test_a_better_place_is_worth_more_and_equal_places_are_worth_the_same():
    first, second, also_second, last = points(table_of(*"abcd"), Outcome((0,), (1, 2, 2, 4)))
    assert first > second == also_second > last
    assert first > 0 > last


def test_without_places_the_winners_are_first_and_a_draw_favours_no_one():
    assert points(table_of(*"ab"), Outcome((1,))) == points(table_of(*"ab"), Outcome((1,), (2, 1)))
    assert len(set(points(table_of(*"ab"), Outcome(())))) == 1


def test_a_winner_who_forfeited_is_rated_as_if_last():
    table = table_of(*"abc")
    assert points(table, Outcome((0,), (1, 2, 3)), {0}) == points(table, Outcome((1,), (3, 1, 2)))


def test_a_built_in_bot_is_not_listed_and_counts_for_its_strength():
    assert set(rate(table_of("a", "search"), Outcome((0,)), (), {})[0]) == {"a"}
    for outcome in (Outcome((0,)), Outcome((1,))):
        assert points(table_of("a", "search"), outcome) > points(table_of("a", "random"), outcome)


def test_a_long_even_record_outranks_one_lucky_win():
    table, veterans = table_of(*"ab"), {}
    for game in range(100):
        veterans = rate(table, Outcome((game % 2,)), (), veterans)[0]
    lucky = rate(table, Outcome((0,)), (), {})[0]["a"]
    assert lucky.mu > veterans["a"].mu
    assert veterans["a"].rating > lucky.rating > NEWCOMER.rating
    assert veterans["a"].games == 100


def leaves(state):
    seating.leave(state, "ann", 0)
    play(state)


def drops_out_briefly(state):
    seating.leave(state, "ann", 0)
    play(state, 3)
    seating.sit(state, "ann", "Ann", 0)
    play(state)


def takes_back_the_seat_after_each_timeout(state):
    while not state.over:
        play(state, 1, by=lambda seat: CLOCK if seat == 0 else PLAYER)
        seating.sit(state, "ann", "Ann", 0)


@pytest.mark.parametrize(
    ("conduct", "forfeited"),
    [(play, set()), (leaves, {0}), (drops_out_briefly, set()), (takes_back_the_seat_after_each_timeout, {0})],
)
def test_who_forfeits(conduct, forfeited):
    conduct(state := play(dealt("GAME", "ann", "bob"), 3))
    assert forfeits(Result(state.code, state.table, Outcome(()), 0, state.entries)) == forfeited
