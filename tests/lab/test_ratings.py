from collections import Counter
from itertools import combinations, islice
from math import exp
from random import Random

import pytest

from duckhall.lab.tournament import ratings, schedule


@pytest.mark.parametrize(("entrants", "seats"), [(30, 4), (5, 4), (7, 2), (4, 4), (13, 6)])
def test_seats_and_opponents_are_balanced_and_no_one_meets_a_deal_twice(entrants, seats):
    games = list(islice(schedule.competitive(range(entrants), seats, Random(1)), 2000))
    sat = Counter((one, seat) for _, seating in games for seat, one in enumerate(seating))
    met = Counter(pair for _, seating in games for pair in combinations(sorted(seating), 2))
    dealt = Counter((one, deal) for deal, seating in games for one in seating)
    assert len(sat) == entrants * seats and max(sat.values()) - min(sat.values()) <= 4
    assert len(met) == entrants * (entrants - 1) / 2 and max(met.values()) - min(met.values()) <= 8
    assert set(dealt.values()) == {1}
    assert Counter(deal for deal, _ in games)[0] == entrants // seats


def test_three_wins_in_four_is_a_lead_of_191_points():
    rated = ratings.fit(Counter({(0, 1): 4000}), {0: 3000, 1: 1000}, [0, 1])
    assert (rated[0].value, rated[1].value) == (1595.4, 1404.6)


def test_a_player_with_no_wins_does_not_blur_the_others():
    rated = ratings.fit(Counter({(0, 1, 2): 2000}), {0: 1100, 1: 900}, [0, 1, 2])
    assert rated[0].low > rated[1].high and rated[1].low > rated[2].high > rated[2].low > -2000


def test_the_intervals_all_hold_in_about_95_runs_of_100():
    random, strengths = Random(1), [-0.4, -0.2, 0, 0, 0.2, 0.4]
    games = [seating for _, seating in islice(schedule.competitive(range(6), 4, random), 300)]
    tables = Counter(tuple(sorted(seating)) for seating in games)
    held = 0
    for _ in range(400):
        wins = Counter(random.choices(table, [exp(strengths[one]) for one in table])[0] for table in games)
        rated = ratings.fit(tables, wins, range(6))
        centre = sum(rating.value for rating in rated.values()) / 6
        held += all(rated[one].low < centre + ratings.ELO * strengths[one] < rated[one].high for one in rated)
    assert 368 <= held <= 394
