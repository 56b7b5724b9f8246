"""`duckhall prune`."""

from pathlib import Path

import click

from .arguments import Number
from .serve import data_option, game_option, needing_server, redis_option


@click.command()
@click.option(
    "--older-than",
    "days",
    type=Number(min=0),
    required=True,
    metavar="DAYS",
    help="Only rooms where nothing has happened for this long.",
)
@click.option("--unfinished", is_flag=True, help="Delete games that never finished, too.")
@click.option("--yes", is_flag=True, help="Really delete. Without it, nothing changes.")
@data_option
@redis_option
@game_option
def prune(
    days: float, unfinished: bool, yes: bool, data: Path, redis: str | None, game: tuple[Path, ...]
) -> None:
    """Delete old games. The server may be running or not."""
    from duckhall.games import add_files

    with needing_server():
        from duckhall.server.ops import prune as pruning
        from duckhall.server.ops.prune import Kind

    add_files(game)
    chosen = {Kind.FINISHED, Kind.UNFINISHED} if unfinished else {Kind.FINISHED}
    findings = pruning.prune(redis or "", data, days, chosen if yes else set())
    found = findings.counts
    rows = {
        Kind.FINISHED: "old and finished",
        Kind.UNFINISHED: "old and unfinished",
        Kind.RECENT: "recent",
        Kind.UNREADABLE: "unreadable by this version",
        Kind.DAMAGED: "damaged",
    }
    for kind, words in rows.items():
        if found[kind] or kind in chosen:
            fate = "kept" if kind not in chosen else "deleted" if yes else "to delete"
            click.echo(f"{found[kind]:9,} {words}: {fate}")
    for key in sorted(findings.damaged):
        click.echo(f"Damaged: {key!r}")
    if not yes and any(found[kind] for kind in chosen):
        click.echo("Nothing has been deleted. Add --yes to go ahead.")
