"""The `duckhall` command. Each subcommand's module is light, and imports what it needs when it runs."""

from typing import Any

import click

from .arena import arena
from .bot import bot
from .check import check
from .compare import compare
from .debug import debug
from .log import log
from .play import play
from .player import player
from .prune import prune
from .quest import quest
from .replay import replay
from .schema import schema
from .serve import serve
from .tournament import tournament


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        from duckhall.protocol import DuckhallError
        from duckhall.protocol.text import plain

        try:
            return super().invoke(ctx)
        except DuckhallError as error:
            raise click.ClickException(plain(str(error))) from None


@click.group(
    cls=_Commands,
    commands=[
        arena,
        tournament,
        compare,
        debug,
        bot,
        serve,
        prune,
        play,
        player,
        replay,
        check,
        log,
        quest,
        schema,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(package_name="duckhall")
def main() -> None:
    """An online hall for tabletop games: Sitting Ducks, Duckgeon and your own."""
