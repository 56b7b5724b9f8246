from typing import Any

import click

from .arguments import Number
from .offline import GAMES, NAMES, offline_options, read_setup


@click.command(epilog=NAMES)
@click.argument("game")
@click.argument("new")
@click.argument("old")
@click.option("--seats", type=int, help="The size of the table.  [default: the game's usual]")
@click.option("--games", type=GAMES, default=100_000, help="The most games to play.")
@click.option(
    "--margin",
    type=Number(0.1, 50),
    default=5,
    help="The least gap between their win rates that is worth finding, in percentage points.",
)
@offline_options
def compare(
    new: str, old: str, seats: int | None, games: int, margin: float, jobs: int, as_json: bool, **chosen: Any
) -> None:
    """Say whether the bot NEW is stronger than OLD. It stops as soon as it knows."""
    from duckhall.lab.compare import Duel, compare
    from duckhall.lab.offline.output import pretty_json

    setup = read_setup(**chosen)
    seats = setup.game.guide.usual_seats if seats is None else seats
    setup.game.check_seats(seats)
    result = compare(Duel.between(setup, new, old, seats, max(2, games - games % 2)), margin, jobs)
    click.echo(pretty_json(result) if as_json else result.text())
    if result.interrupted:
        raise SystemExit(130)
