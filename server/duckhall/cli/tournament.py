from pathlib import Path
from typing import Any

import click

from .offline import GAMES, NAMES, offline_options, read_setup


@click.command(epilog=f"{NAMES} A folder enters each bot in it.")
@click.argument("game")
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--seats", type=int, help="The size of each table.  [default: the game's usual]")
@click.option("--games", type=GAMES, default=1000, help="How many games to play in all.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the report, the standings and the logs. The same command resumes from it.",
)
@click.option("--no-logs", is_flag=True, help="Keep only the logs of faults in --out.")
@offline_options
def tournament(
    bots: tuple[str, ...],
    seats: int | None,
    games: int,
    out: Path | None,
    no_logs: bool,
    jobs: int,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Rank any number of bots. Each runs in a process of its own."""
    from duckhall.lab.offline.output import pretty_json
    from duckhall.lab.tournament import Plan, run, saved_seed

    if chosen["seed"] is None and out:
        chosen["seed"] = saved_seed(out)
    plan = Plan.of(read_setup(**chosen), bots, seats, logs=bool(out) and not no_logs)
    report = run(plan, games, jobs, out)
    click.echo(pretty_json(report) if as_json else report.text())
    if all(standing.dropped for standing in report.standings):
        raise click.ClickException("Every entrant was dropped.")
    if report.games < games:
        raise SystemExit(130)
