"""`python -m tests.bench.duckgeon`: what a decision costs. With `balance`: who wins, and as what."""

import gc
import random
from statistics import fmean
from time import process_time

import click

from duckhall import bots
from duckhall.engine import Match
from duckhall.protocol import Turn
from duckhall.protocol.codec import encode
from duckhall.protocol.duckgeon.texts import CLASSES, QUESTS
from tests.games.duckgeon.extremes import extreme_quest
from tests.rigs.games import GAMES

from .report import figure, table

SEATS = range(1, 7)


def play(quest, seats, seed, bot, content=None, any_class=False):
    """The finished match, and the CPU seconds of each step, with its view, prompt and their JSON."""
    random.seed(f"{seats}/{seed}")
    match = Match.new(GAMES["duckgeon"], seats, {"quest": quest}, f"{seats}/{seed}", content)
    state, costs, action = match.rules, [], None
    while not match.ending:
        began = process_time()
        match.play(match.seat, action) if action else match.deal()
        view, actions, hints = state.view(), match.actions(match.seat), match.hints(match.seat)
        encode((match.events(), view, actions, hints))
        costs.append(process_time() - began)
        if actions:
            chooser = bots.random if any_class and view.phase == "class" else bot
            action = chooser(Turn(view, state.you(state.seat), actions, hints, (), (), match.rules.options))
    return match, costs


def speed(games):
    gc.freeze()
    cases = [(quest.title, quest.id, None, SEATS, games) for quest in QUESTS]
    cases += [(f"At the limits, Beasties of size {size}", "", extreme_quest(size), [6], 2) for size in (1, 4)]
    rows = []
    for title, quest, content, parties, count in cases:
        costs = [
            cost
            for seats in parties
            for seed in range(count)
            for cost in play(quest, seats, seed, (bots.greedy, bots.random)[seed % 2], content)[1]
        ]
        rows.append([title, f"{len(costs):,}", f"{fmean(costs) * 1000:.3f}", figure(max(costs) * 1000)])
    return table(["Quest", "Decisions", "Mean ms", "Worst ms"], rows)


def share(matches):
    return f"{fmean(bool(match.ending.winners) for match in matches):.0%}" if matches else ""


def wins(quest, games):
    rows = []
    for seats in SEATS:
        greedy, blind = (
            [play(quest, seats, seed, bot)[0] for seed in range(games)] for bot in (bots.greedy, bots.random)
        )
        rows.append(
            [str(seats), share(greedy), share(blind), f"{fmean(match.step - 1 for match in greedy):.0f}"]
        )
    return table(["Ducks", "Greedy wins", "Random wins", "Decisions in a greedy game"], rows)


def classes(quest, games):
    solo, *larger = (
        [play(quest, seats, seed, bots.greedy, any_class=True)[0] for seed in range(games * times)]
        for seats, times in [(1, 6), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1)]
    )
    parties = [match for matches in larger for match in matches]

    def having(id, matches, wanted=True):
        return [
            one for one in matches if (id in {duck.duck_class for duck in one.rules.ducks.values()}) == wanted
        ]

    rows = [
        [entry.title, share(having(id, solo)), share(having(id, parties)), share(having(id, parties, False))]
        for id, entry in CLASSES.items()
    ]
    return table(["Class", "Alone", "Parties with it", "Parties without it"], rows)


@click.command(help=__doc__)
@click.argument("mode", type=click.Choice(["speed", "balance"]), default="speed")
@click.option("--games", type=click.IntRange(1), help="At each party size: 10 for speed, 500 for balance.")
@click.option("--quest", type=click.Choice([quest.id for quest in QUESTS]), default=QUESTS[0].id)
def main(mode, games, quest):
    if mode == "speed":
        click.echo(speed(games or 10))
    else:
        click.echo(wins(quest, games or 500) + "\n")
        click.echo(classes(quest, games or 500))


if __name__ == "__main__":
    main()
