"""`duckhall player`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import click

from .arguments import utf8
from .login import Login, login_options

if TYPE_CHECKING:
    from duckhall.client import Client


@click.group()
def player() -> None:
    """Change your name, and link or sign out your other devices."""


@player.command()
@click.argument("code", type=utf8, nargs=-1)
@click.option("--yes", is_flag=True, help="With CODE: replace this terminal's player without asking.")
@login_options
def link(code: tuple[str, ...], yes: bool, login: Login) -> None:
    """Be the same player on two devices.

    With no CODE, it shows one for the other device. With the other device's CODE or link, this terminal
    becomes that player.
    """
    from rich.console import Console

    from duckhall.protocol.text import link_code, plain
    from duckhall.terminal.qr import link_instructions, qr_code
    from duckhall.terminal.visit import command

    async def show(client: Client) -> str:
        offer = await client.link()
        Console(soft_wrap=True).print(qr_code(offer.url), link_instructions(client, offer), sep="\n")
        return ""

    async def describe(client: Client) -> str:
        return f"This terminal is now {client.name}. To play: {again}"

    if not code:
        return _run(login, show)
    login, typed = login.at(" ".join(code)), link_code(" ".join(code))
    again = command(login.server, "play", *login.flags)
    if not yes and (name := _has_games(login)):
        question = f"This terminal is {name}, whose games it will lose unless another device has them. Go on?"
        click.confirm(plain(question), abort=True)
    return _run(login, describe, typed)


@player.command()
@login_options
def sign_out_others(login: Login) -> None:
    """Sign out every device of yours but this one."""

    async def ask(client: Client) -> str:
        await client.sign_out_others()
        return f"Every other device of {client.name} is signed out."

    _run(login, ask)


@player.command()
@click.argument("words", metavar="NAME", type=utf8, nargs=-1, required=True)
@login_options
def rename(words: tuple[str, ...], login: Login) -> None:
    """Change your name, on every device and in your unfinished games."""
    from duckhall.protocol.requests import NAME_LENGTH

    if len(name := " ".join(words)) > NAME_LENGTH:
        raise click.BadParameter(f"A name has at most {NAME_LENGTH} characters.", param_hint="NAME")

    async def ask(client: Client) -> str:
        await client.rename(name)
        return f"You are now {client.name}."

    _run(login, ask)


def _has_games(login: Login) -> str:
    """The name of the player whose token is kept here, if they have any games and it still works."""
    from duckhall.protocol import Refused
    from duckhall.protocol.errors import SIGNED_OUT

    async def ask(client: Client) -> str:
        return client.name if (await client.list_rooms()).yours or (await client.history()).games else ""

    try:
        return _ask(login, ask) if login.path.exists() else ""
    except Refused as refusal:
        if refusal.message.startswith(SIGNED_OUT):
            return ""
        raise


def _run(login: Login, request: Callable[[Client], Awaitable[str]], link: str | None = None) -> None:
    from duckhall.protocol.text import plain

    if answer := _ask(login, request, link):
        click.echo(plain(answer))


def _ask(login: Login, request: Callable[[Client], Awaitable[str]], link: str | None = None) -> str:
    import asyncio

    async def run() -> str:
        async with login.connect(link) as client:
            return await request(client)

    return asyncio.run(run())
