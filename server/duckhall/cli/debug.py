from pathlib import Path
from typing import BinaryIO

import click

from .arguments import utf8


@click.command()
@click.argument("file", metavar="LOG", type=click.File("rb"))
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option(
    "--seat", type=click.IntRange(0), help="The seat to replay.  [default: the one that the log stops at]"
)
@click.option("--chance", type=utf8, metavar="TEXT", default="", help="The seed of the bots' own chance.")
@click.option(
    "--game", type=click.Path(path_type=Path), multiple=True, help="A game's file.py, if it is not installed."
)
@click.option("--pdb", "post_mortem", is_flag=True, help="Open the debugger at the exception.")
def debug(
    file: BinaryIO,
    bots: tuple[str, ...],
    seat: int | None,
    chance: str,
    game: tuple[Path, ...],
    post_mortem: bool,
) -> None:
    """Replay a seat's turns in a log to a bot. It runs in this process, where breakpoint() works.

    Name one BOT, or one for each seat. It exits 1 if a bot fails.
    """
    import pdb
    from bdb import BdbQuit
    from contextlib import ExitStack, closing

    from duckhall.bots.faults import VERBS
    from duckhall.bots.hosting import seed_bots
    from duckhall.bots.loading import load_entrant
    from duckhall.games import add_files
    from duckhall.lab.arena.reproduce import last_position, replay_turns
    from duckhall.lab.replay import load_log
    from duckhall.protocol.text import plain

    add_files(game)
    log = load_log(file)
    seat = next(iter(last_position(log).awaited), None) if seat is None else seat
    if len(bots) == log.seats:
        named = dict(enumerate(bots))
    elif len(bots) == 1 and seat is not None and seat < log.seats:
        named = {seat: bots[0]}
    else:
        raise click.UsageError(f"Name {log.seats} bots, or one bot and a --seat from 0 to {log.seats - 1}.")
    with ExitStack() as stack:
        entrants = {
            at: stack.enter_context(closing(load_entrant(name, log.game))) for at, name in named.items()
        }
        seed_bots(chance)
        match, stop = replay_turns(log, {at: entrant.new() for at, entrant in entrants.items()})
    if stop is None:
        return click.echo("Every turn was answered with a legal action.")
    cause = stop.error.__cause__
    if isinstance(cause, BdbQuit):
        return None
    what = (
        f"{named[stop.seat]} {VERBS[stop.error.kind]} in seat {stop.seat}, at step {match.step}. {stop.error}"
    )
    click.echo("\n".join(map(plain, [*stop.error.traceback.splitlines(), what])))
    if post_mortem and cause:
        pdb.post_mortem(cause.__traceback__)
    raise SystemExit(1)
