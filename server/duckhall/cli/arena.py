from pathlib import Path
from typing import Any

import click

from .offline import GAMES, NAMES, offline_options, read_setup


@click.command(epilog=NAMES)
@click.argument("game")
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--games", type=GAMES, default=1000, help="How many games to play.")
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Save every game's log here.")
@offline_options
def arena(
    bots: tuple[str, ...], games: int, logs: Path | None, jobs: int, as_json: bool, **chosen: Any
) -> None:
    """Play bots against each other offline, one BOT a seat. Each deal is played from every seat."""
    from duckhall.lab.arena import Contest, run
    from duckhall.lab.offline.output import pretty_json

    setup = read_setup(**chosen)
    setup.game.check_seats(len(bots))
    report = run(Contest(setup, bots, games, logs), jobs)
    click.echo(pretty_json(report) if as_json else report.text())
    if report.games < games:
        raise SystemExit(130)
