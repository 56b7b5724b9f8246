from typing import BinaryIO

import click

from .arguments import Unchecked


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--url", help="Replay on this server, with a socket for each seat, instead of offline.")
@click.option("--story", "as_story", is_flag=True, help="Tell the game in words, as far as it matches.")
@click.option(
    "--game", multiple=True, metavar="FILE.py", help="Add a game that is not installed. May be repeated."
)
def replay(file: BinaryIO, url: str | None, as_story: bool, game: tuple[str, ...]) -> None:
    """Check a game's log against the rules, or against a server.

    Exits 0 if it matches, 1 if it diverges, and 2 if it cannot be read, was played under older rules,
    or the server cannot play it. FILE may be - for standard input.
    """
    from collections.abc import Sequence
    from itertools import count

    from duckhall.engine.divergence import Diverged
    from duckhall.games import add_files
    from duckhall.lab.replay import load_log, replay, story
    from duckhall.protocol import DuckhallError, Event, View
    from duckhall.protocol.text import plain

    numbers = count()

    def narrate(events: Sequence[Event], view: View) -> None:
        number = next(numbers)
        if as_story and (words := story(log, events, view)):
            click.echo(f"{number:4}  {words}")

    try:
        add_files(game)
        log = load_log(file)
        if url is None:
            replay(log, narrate)
        else:
            import asyncio

            from duckhall.lab.replay_live import replay_live

            asyncio.run(replay_live(log, url, narrate))
    except Diverged as divergence:
        click.echo(divergence)
        raise SystemExit(1) from None
    except DuckhallError as error:
        raise Unchecked(plain(str(error))) from None
    what = f"{'a whole' if log.whole else 'an unfinished'} game of {log.game.guide.title}"
    click.echo(
        f"The log matches the {'rules' if url is None else 'server'}: {len(log.steps)} steps of {what}."
    )
