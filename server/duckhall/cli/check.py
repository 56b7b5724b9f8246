"""`duckhall check`."""

from itertools import count
from pathlib import Path

import click

from .arguments import Unchecked, utf8


@click.command()
@click.argument("game")
@click.option("--games", type=click.IntRange(1), help="How many random games.  [default: by their length]")
@click.option("--seed", type=utf8, default="check", metavar="TEXT", help="Another seed plays other games.")
@click.option(
    "--logs",
    type=click.Path(file_okay=False, path_type=Path),
    default="check-faults",
    help="Save the failing game's log here.",
)
def check(game: str, games: int | None, seed: str, logs: Path) -> None:
    """Test a game against the engine's rules. GAME is an installed game's id, or file.py.

    Exits 0 if it passes, 1 if it does not, and 2 if it cannot be loaded.
    """
    from duckhall.games import load_game
    from duckhall.lab.check import check
    from duckhall.protocol import DuckhallError
    from duckhall.protocol.text import plain

    try:
        loaded = load_game(game)
    except DuckhallError as error:
        raise Unchecked(plain(str(error))) from None
    report = check(loaded, seed[:200], games)
    click.echo(report.text())
    if report.violation is None:
        return
    if log := report.log():
        stem = f"{loaded.id}-{report.violation.rule.name.lower()}"
        paths = (logs / f"{stem}-{number}.jsonl" for number in count(1))
        path = next(one for one in paths if not one.exists())
        try:
            logs.mkdir(parents=True, exist_ok=True)
            path.write_bytes(log)
        except OSError as error:
            raise click.ClickException(f"The log {path} cannot be written: {error.strerror}.") from None
        click.echo(f"Log: {path}")
    raise SystemExit(1)
