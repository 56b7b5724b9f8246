"""Logs replay from their seeds, so a change to any value pinned here breaks every log ever saved."""

from collections import Counter
from itertools import permutations

from duckhall.engine.chance import Chance, new_seed, seed_hash


def test_known_draws():
    chance = Chance("quack")
    assert [chance.die() for _ in range(10)] == [3, 3, 6, 3, 3, 1, 5, 1, 3, 4]
    chance.begin(7)
    assert [chance.below(1000) for _ in range(4)] == [974, 173, 875, 428]
    chance.begin(1)
    assert chance.shuffled(range(8)) == (4, 1, 7, 3, 5, 0, 2, 6)


def test_known_draws_where_half_are_thrown_away_to_avoid_bias():
    chance = Chance("quack")
    assert [chance.below(2**63 + 1) for _ in range(2)] == [1503675053881361054, 586596150688797257]


def test_the_announced_hash_is_sha256_of_the_seeds_text():
    assert seed_hash("quack") == "82d928273d067d774889d5df4249aaf73c0b04c64f04d6ed001441ce87a0853c"


def test_a_decisions_draws_do_not_depend_on_earlier_ones():
    fresh, used = Chance("quack"), Chance("quack")
    used.shuffled(range(52))
    fresh.begin(3)
    used.begin(3)
    assert fresh.shuffled(range(52)) == used.shuffled(range(52))


def test_a_limit_that_does_not_divide_the_hash_is_not_biased():
    chance = Chance("quack")
    low = sum(chance.below(3 * 2**62) < 2**62 for _ in range(3000))
    assert 900 < low < 1100  # a bare modulo gives 1500


def test_every_order_is_as_likely():
    chance = Chance("quack")
    orders = Counter(chance.shuffled("abc") for _ in range(6000))
    assert all(900 < orders[order] < 1100 for order in permutations("abc"))


def test_new_seeds_have_256_bits_and_differ():
    assert len(bytes.fromhex(new_seed())) == 32
    assert new_seed() != new_seed()
