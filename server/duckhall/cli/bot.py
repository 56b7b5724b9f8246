from pathlib import Path
from typing import TYPE_CHECKING

import click

from .arguments import Number, named_values, utf8

if TYPE_CHECKING:
    from collections.abc import Coroutine


@click.command()
@click.argument("which", metavar="BOT")
@click.option("--game", help="The game to play: its id, or file.py.  [default: the server's first]")
@click.option("--join", metavar="CODE", help="Play in this one room, and exit when its game ends.")
@click.option("--ladder", is_flag=True, help="Play rated games with other bots, and take invitations.")
@click.option("--open", "opening", is_flag=True, help="Open a room, print its link, and wait for people.")
@click.option("--seats", type=int, help="With --open: the size of the table.  [default: room for one person]")
@click.option("--with", "others", metavar="NAME", multiple=True, help="With --open: seat a built-in bot too.")
@click.option(
    "--option", "options", type=utf8, metavar="NAME=VALUE", multiple=True, help="With --open: set an option."
)
@click.option("--public", is_flag=True, help="With --open: list the room in the hall.")
@click.option("--games", type=click.IntRange(1), help="Start no more than this many, finish them, and exit.")
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Save each game's log here.")
@click.option(
    "--url", envvar="DUCKHALL_URL", help="The server.  [default: an invite link's, or ws://localhost:8000]"
)
@click.option(
    "--token-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the bot's token is kept.  [default: in your data folder]",
)
@click.option("--name", type=utf8, metavar="TEXT", help="What other players see.  [default: from BOT]")
@click.option("--rooms", type=click.IntRange(1, 100), default=20, help="Queue while it has fewer games.")
@click.option(
    "--move-seconds",
    type=Number(0, 86400),
    help="How long a decision may take before it is made at random.  [default: the clock, or else 60]",
)
@click.option(
    "--rematch-seconds",
    type=Number(0, 86400),
    help="How long to stay for a rematch, while another player is there.  [default: 120, or 10 with --join]",
)
def bot(
    which: str,
    game: str | None,
    join: str | None,
    ladder: bool,
    opening: bool,
    seats: int | None,
    others: tuple[str, ...],
    options: tuple[str, ...],
    public: bool,
    games: int | None,
    logs: Path | None,
    url: str | None,
    token_file: Path | None,
    name: str | None,
    rooms: int,
    move_seconds: float | None,
    rematch_seconds: float | None,
) -> None:
    """Put a bot online. By default it takes up its unfinished games, and then plays quick matches.

    BOT is random, greedy, search, file.py, file.py:name, module:name or 'run:COMMAND'.
    """
    import logging
    from contextlib import closing, suppress

    from duckhall.bots.loading import check_plays, load_entrant, needs_rules, short_name
    from duckhall.client import Client, Room
    from duckhall.client.address import DEFAULT_URL
    from duckhall.games import load_game
    from duckhall.lab.online import OnlineBot, game_in, sign_in
    from duckhall.lab.seat import log
    from duckhall.protocol import Refused
    from duckhall.protocol.requests import NAME_LENGTH
    from duckhall.protocol.text import plain

    if (join is not None) + ladder + opening > 1:
        raise click.UsageError("Choose one of --join, --ladder and --open.")
    if not opening and (seats is not None or others or options or public):
        raise click.UsageError("--seats, --with, --option and --public need --open.")
    rules = None
    if game is not None:
        with suppress(Refused):  # the server may have a game that is not installed here
            rules = load_game(game)
            game = rules.id
    entrant = load_entrant(which, None if join else rules)
    name = (name or short_name(which))[:NAME_LENGTH]
    url = url or (join if join and "://" in join else DEFAULT_URL)
    if rematch_seconds is None:
        rematch_seconds = 10 if join else 120
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)

    async def open_room(client: Client, game: str) -> Room:
        fewest = next((guide.min_seats for guide in await client.guides() if guide.id == game), 2)
        size = max(fewest, len(others) + 2) if seats is None else seats
        room = await client.create(
            game, seats=size, bots=others, options=named_values(options), public=public
        )
        click.echo(plain(room.link))
        return room

    async def main() -> None:
        async with sign_in(url, name, token_file) as client:
            online = OnlineBot(client, entrant, games, logs, move_seconds, rematch_seconds)
            if join is not None:
                if needs_rules(which):
                    check_plays(which, await game_in(url, join))
                return await online.play_in(await client.join(join))
            chosen = (await client.guides())[0].id if game is None else game
            if needs_rules(which):
                check_plays(which, chosen)
            if opening:
                await online.play_in(await open_room(client, chosen))
                while games and online.wants_more:
                    await online.play_in(await open_room(client, chosen))
            else:
                log.info("%s is online at %s.", plain(name), client.address.http)
                if ladder:
                    await online.play_ladder(chosen, rooms)
                else:
                    await online.play_on(lambda: client.quick(chosen), rooms)

    with closing(entrant):
        _run_until_stopped(main())


def _run_until_stopped(work: Coroutine[None, None, None]) -> None:
    import asyncio
    import signal
    from contextlib import suppress

    async def main() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task

        def stop(number: int, _: object) -> None:
            signal.signal(number, signal.SIG_DFL)  # a second one does not wait
            loop.call_soon_threadsafe(task.cancel)

        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        await work

    with suppress(asyncio.CancelledError):
        asyncio.run(main())
