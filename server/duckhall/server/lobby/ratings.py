"""What a finished game does to its players' ratings. It is pure. docs/ladder.md gives the method."""

from collections.abc import Collection, Mapping

from openskill.models import PlackettLuce

from duckhall.engine import Game
from duckhall.protocol import Ended, Outcome, Table

from ..storage.ladders import Change, Rated

MU = 1500.0
SIGMA = 250.0
"""A new player's skill is thought to be `MU`, give or take this."""
BETA = 250.0
"""How much luck there is in one game. `scripts/fit_ratings.py` fits it, and the bots' skills."""
TAU = 3.0
"""How much a skill may drift between games."""
CAUTION = 2
"""A rating is this many standard deviations below the estimate of skill."""
BOT_SKILLS = {"random": 860.0, "greedy": MU, "search": 1900.0}
"""The built-in bots' skills, which never change. Any other is taken to be `MU`."""

NEWCOMER = Rated("", False, 0, MU, SIGMA, MU - CAUTION * SIGMA)

_model = PlackettLuce(MU, SIGMA, BETA, tau=TAU)


def has_ladder(game: Game) -> bool:
    return not game.guide.cooperative and game.guide.usual_seats > 1


def rate(
    table: Table, outcome: Outcome, forfeits: Collection[int], old: Mapping[str, Rated]
) -> tuple[dict[str, Rated], dict[str, Change]]:
    """Each player after the game, and what changed. Seats that forfeited share the last place."""
    ending, size = Ended(outcome.winners, outcome.places), len(table.seats)
    places: list[float] = [size + 1 if seat in forfeits else ending.place(seat) for seat in range(size)]
    before = [old.get(seat.player, NEWCOMER) for seat in table.seats]
    teams = [
        [_model.rating(one.mu, one.sigma) if seat.player else _model.rating(BOT_SKILLS.get(seat.bot, MU), 0)]
        for seat, one in zip(table.seats, before, strict=True)
    ]
    new, changes = {}, {}
    for number, (skill,) in enumerate(_model.rate(teams, places)):
        seat, was = table.seats[number], before[number]
        if seat.player:
            rating = skill.mu - CAUTION * skill.sigma
            new[seat.player] = Rated(seat.name, table.ladder, was.games + 1, skill.mu, skill.sigma, rating)
            changes[seat.player] = Change(round(rating) - round(was.rating), number in forfeits)
    return new, changes
