"""Fit the ladder's `BETA`, and the built-in bots' skills, on games of Sitting Ducks between bots.

The field runs from `random` to `search`, by way of bots that play `greedy` only some of the time.
Each `beta` is scored by how well a new ladder predicts its first games, before it has counted each.
"""

import random
from itertools import batched
from math import exp, log, sqrt
from statistics import mean

from openskill.models import PlackettLuce

from duckhall.bots import bots_of
from duckhall.engine import Match
from duckhall.games import find_game
from duckhall.server.lobby.ratings import BETA, MU, SIGMA, TAU

GAMES = 1500
GAMES_PER_LADDER = 100
SEATS = 4
ORDERS = 20
BETAS = (60, 125, 180, 250, 350, 500, 700, 1000)

game = find_game("sitting-ducks")
built_in = bots_of(game)
type Places = dict[str, float]


def play(names: list[str], seed: str) -> Places:
    """A name is a built-in bot's, or the share of its moves that are `greedy`'s."""
    match = Match.new(game, SEATS, seed=seed)
    match.deal()
    while match.ending is None:
        name = names[seat := match.awaited[0]]
        if name not in built_in:
            name = "greedy" if random.random() < float(name) else "random"
        match.play(seat, built_in[name](match.turn(seat)))
    return {name: match.ending.place(seat) for seat, name in enumerate(names)}


def run_ladder(games: tuple[Places, ...], beta: float, tau: float = TAU) -> tuple[float, dict[str, float]]:
    """The mean log loss of predicting each pair's order, and the skills at the end."""
    model, losses = PlackettLuce(MU, SIGMA, beta, tau=tau), []
    skills = {name: model.rating() for places in games for name in places}
    for places in games:
        spread = sqrt(sum(skills[name].sigma ** 2 + beta**2 for name in places))
        pairs = [(skills[a], skills[b]) for a in places for b in places if places[a] < places[b]]
        losses += [log(1 + exp((worse.mu - better.mu) / spread)) for better, worse in pairs]
        rated = model.rate([[skills[name]] for name in places], list(places.values()))
        skills |= {name: team[0] for name, team in zip(places, rated, strict=True)}
    return mean(losses), {name: skill.mu for name, skill in skills.items()}


def main() -> None:
    random.seed(1)
    field = ["random", "0.25", "0.5", "0.75", "0.9", "greedy", "search"]
    games = tuple(play(random.sample(field, SEATS), str(seed)) for seed in range(GAMES))
    ladders = list(batched(games, GAMES_PER_LADDER, strict=True))
    losses = {beta: mean(run_ladder(ladder, beta)[0] for ladder in ladders) for beta in BETAS}
    for beta, loss in losses.items():
        print(f"beta {beta:4}: log loss {loss:.4f}")
    # A bot's skill does not drift, and one ladder's estimate of it depends on the order of the games.
    fits = [run_ladder(tuple(random.sample(games, GAMES)), BETA, tau=0)[1] for _ in range(ORDERS)]
    skills = {name: round(mean(fit[name] - fit["greedy"] + MU for fit in fits), -1) for name in built_in}
    print(f"At {BETA:.0f}:", skills)


if __name__ == "__main__":
    main()
