"""Who plays whom, from which seat, on which deal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from random import Random

FILLER = -1
"""In place of an entrant: the built-in `random` bot, in a seat that would be empty."""

type Seating = tuple[int, ...]
"""An entrant for each seat."""


def competitive(entrants: Sequence[int], seats: int, random: Random) -> Iterator[tuple[int, Seating]]:
    """Endless games, as a deal's number and a seating.

    A deal is played at as many tables as the entrants fill, so no entrant meets it twice.
    Each gets about as many games, turns in each seat, and games with each opponent.
    """
    field = [*entrants, *range(FILLER, FILLER - (seats - len(entrants)), -1)]
    games = Counter[int]()
    met = {one: dict.fromkeys(field, 0) for one in field}
    sat = {one: [0] * seats for one in field}
    for deal in count():
        random.shuffle(field)
        waiting = sorted(field, key=games.__getitem__)[: len(field) // seats * seats]
        while waiting:
            table = _take_table(waiting, seats, met)
            random.shuffle(table)
            _balance_seats(table, sat)
            games.update(table)
            for seat, one in enumerate(table):
                sat[one][seat] += 1
                for other in table:
                    met[one][other] += 1
            yield deal, tuple(max(one, FILLER) for one in table)


def cooperative(entrants: Sequence[int], seats: int) -> Iterator[tuple[int, Seating]]:
    """Endless games, in which each entrant plays each deal with the whole party."""
    return ((deal, (one,) * seats) for deal in count() for one in entrants)


def _take_table(waiting: list[int], seats: int, met: dict[int, dict[int, int]]) -> list[int]:
    """Remove from `waiting` the first entrant, and those who have met least."""
    table = [waiting.pop(0)]
    while len(table) < seats:
        table.append(min(waiting, key=lambda one: sum(map(met[one].__getitem__, table))))
        waiting.remove(table[-1])
    return table


def _balance_seats(table: list[int], sat: dict[int, list[int]]) -> None:
    """Swap pairs while that moves them to seats that they have had less often."""
    swapped = True
    while swapped:
        swapped = False
        for a, b in combinations(range(len(table)), 2):
            if sat[table[a]][b] + sat[table[b]][a] < sat[table[a]][a] + sat[table[b]][b]:
                table[a], table[b], swapped = table[b], table[a], True
