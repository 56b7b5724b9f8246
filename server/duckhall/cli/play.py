"""`duckhall play`."""

import sys
from typing import Any

import click

from .arguments import Number, utf8
from .login import Login, login_options


@click.command()
@click.argument("game", required=False)
@click.option("--join", metavar="CODE", help="Sit down in this room. A whole invite link works too.")
@click.option("--watch", metavar="CODE", help="Follow this room as a spectator.")
@click.option("--quick", is_flag=True, help="Play whoever else is waiting. Bots fill the other seats.")
@click.option("--new", is_flag=True, help="Start a new game, even if you have one unfinished.")
@click.option("--rooms", is_flag=True, help="List your unfinished rooms and the open ones, and exit.")
@click.option("--history", is_flag=True, help="List your record and your finished games, and exit.")
@click.option("--last", type=click.IntRange(min=1), default=20, help="How many games --history lists.")
@click.option("--ladder", is_flag=True, help="Show the game's ratings, and exit.")
@login_options
@click.option("--speed", type=Number(0.1, 1000), default=1, help="How fast others' moves are shown.")
@click.option("--seats", type=int, help="New game: how many play, you included.")
@click.option(
    "--friends", type=click.IntRange(0, 15), help="New game: keep this many seats free, and invite."
)
@click.option(
    "--bots",
    metavar="BOT,...",
    help="New game: who takes the other seats.  [default: greedy, or else random]",
)
@click.option(
    "--option",
    type=utf8,
    multiple=True,
    metavar="NAME=VALUE",
    help="New game: one of the game's own options.",
)
@click.option("--quest", type=utf8, metavar="ID", help="Short for --option quest=ID.")
@click.option("--rulebook", is_flag=True, help="Short for --option rulebook=on.")
@click.option(
    "--turn-seconds",
    type=Number(min=0),
    help="New game: the clock, or 0 for none.  [default: 60 with friends, or else 0]",
)
@click.option("--public", is_flag=True, help="New game: list the room for anyone to join.")
@click.option("--seed", type=utf8, metavar="TEXT", help="New game: fix all chance.")
def play(
    game: str | None,
    join: str | None,
    watch: str | None,
    quick: bool,
    new: bool,
    rooms: bool,
    history: bool,
    last: int,
    ladder: bool,
    login: Login,
    speed: float,
    **flags: Any,
) -> None:
    """Play in the terminal. GAME is the id of one of the server's games, by default its first.

    With no flags, it goes back to your unfinished game, or else starts one against bots.
    """
    import asyncio

    from duckhall.protocol.text import plain
    from duckhall.terminal import results
    from duckhall.terminal.entrance import Entrance, Setup, listing

    chosen = {flag: value for flag, value in flags.items() if value not in (None, ()) and value is not False}
    ways = {"--join": join, "--watch": watch, "--quick": quick or None, "--rooms": rooms or None}
    ways |= {"--history": history or None, "--ladder": ladder or None}
    asked = [way for way, value in ways.items() if value is not None]
    asked += [f"--{flag.replace('_', '-')}" for flag in [*chosen, *["new"] * new][:1]]
    if len(asked) > 1:
        raise click.UsageError(f"{asked[0]} cannot be used with {asked[1]}.")
    new = new or bool(chosen)
    options = _options(chosen.pop("option", ()), chosen.pop("quest", ""), chosen.pop("rulebook", False))
    entrance = Entrance(game, join, watch, quick, Setup(**chosen, options=options) if new else None)

    login = login.at(join or watch)

    async def run() -> None:
        async with login.connect() as client:
            if rooms:
                click.echo(await listing(client))
                return
            if history:
                click.echo(await results.history(client, last))
                return
            if ladder:
                click.echo(await results.ladder(client, game or (await client.guides())[0].id))
                return
            if not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise click.ClickException(
                    "This needs a terminal. To play from a program, use `duckhall bot`."
                )
            from duckhall.terminal.app import TerminalApp

            visit = await entrance.enter(client, speed)
            app = TerminalApp(visit)
            if error := await app.run_async():
                raise error
            if app.return_code:
                sys.exit(app.return_code)
            if visit.seat_kept:
                command = visit.command(client.address.http, *login.flags)
                click.echo(plain(f"Your seat is kept. To return: {command}"))

    asyncio.run(run())


def _options(pairs: tuple[str, ...], quest: str, rulebook: bool) -> dict[str, str]:
    """Values by name, from `--option` and the two flags that are short for it."""
    options = {name: value for name, value in (("quest", quest), ("rulebook", "on" * rulebook)) if value}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE.", param_hint="--option")
        options[name] = value.strip()
    return options
