from pathlib import Path

import click

from .arguments import Number, utf8

MAX_GAMES = 10_000_000


@click.command()
@click.argument("game")
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--games", type=click.IntRange(1, MAX_GAMES), default=1000, help="How many games to play.")
@click.option(
    "--seed",
    type=utf8,
    metavar="TEXT",
    help="Any text. It fixes the deals and the bots' chance.  [default: random]",
)
@click.option("--jobs", type=click.IntRange(1, 256), help="How many processes play.  [default: one a core]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--move-seconds",
    type=Number(0, 86400),
    default=10,
    help="How long one decision may take before the bot counts as hung. 0 is no limit.",
)
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Save every game's log here.")
@click.option("--rulebook", is_flag=True, help="Sitting Ducks: follow the publisher's rulebook.")
@click.option("--quest", default="", help="Duckgeon: the quest's id.")
@click.option(
    "--quests",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Duckgeon: a folder of your own quests.",
)
def arena(
    game: str,
    bots: tuple[str, ...],
    games: int,
    seed: str | None,
    jobs: int | None,
    as_json: bool,
    move_seconds: float,
    logs: Path | None,
    rulebook: bool,
    quest: str,
    quests: Path | None,
) -> None:
    """Play bots against each other offline, one BOT a seat.

    A BOT is random, greedy, search, file.py:name or module:name. Each deal is played from every seat.
    """
    import os
    import secrets

    from msgspec import to_builtins

    from duckhall.games import load_game, with_quests
    from duckhall.lab.arena import Contest, run

    rules = with_quests(load_game(game), quests)
    options = rules.read_options({"rulebook": rulebook, "quest": quest})
    rules.check_seats(len(bots))
    seed = secrets.token_hex(4) if seed is None else seed
    contest = Contest(
        game, bots, games, seed, to_builtins(options), rules.content(options), move_seconds, logs
    )
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    report = run(contest, jobs or cores or 1)
    click.echo(report.json() if as_json else report.text())
    if report.games < games:
        raise SystemExit(130)
