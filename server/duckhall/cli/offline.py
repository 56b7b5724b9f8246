"""The options that `arena`, `tournament` and `compare` share."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .arguments import Number, named_values, utf8

if TYPE_CHECKING:
    from duckhall.lab.offline.setup import Setup

GAMES = click.IntRange(1, 10_000_000)
NAMES = """GAME is an installed game or file.py. A BOT is random, greedy, search, file.py, file.py:name,
module:name or 'run:COMMAND'."""

_OPTIONS = (
    click.option(
        "--seed",
        type=utf8,
        metavar="TEXT",
        help="Any text. It fixes the deals and the bots' chance.  [default: random]",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1, 256),
        default=os.process_cpu_count() or 1,
        show_default="one a core",
        help="How many games are played at once.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    click.option(
        "--move-seconds",
        type=Number(0, 86400),
        default=10,
        help="A slower decision counts as hung. Loading may take 5 s more. 0 is no limit.",
    ),
    click.option(
        "--option",
        "options",
        type=utf8,
        metavar="NAME=VALUE",
        multiple=True,
        help="Set an option of the game.",
    ),
    click.option("--rulebook", is_flag=True, help="Short for --option rulebook=true."),
    click.option("--quest", type=utf8, metavar="ID", default="", help="Short for --option quest=ID."),
    click.option(
        "--quests",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder of your own quests.",
    ),
)


def offline_options[F: Callable[..., Any]](command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_setup(
    game: str,
    seed: str | None,
    move_seconds: float,
    options: tuple[str, ...],
    rulebook: bool,
    quest: str,
    quests: Path | None,
) -> Setup:
    """What the options ask for. It is refused here if the game cannot be played so."""
    from duckhall.games import load_game
    from duckhall.lab.offline.setup import Setup

    chosen: dict[str, Any] = {
        name: value for name, value in (("rulebook", rulebook), ("quest", quest)) if value
    }
    chosen |= named_values(options)
    source = game.strip() if game.strip().lower().endswith(".py") else load_game(game).id
    setup = Setup(source, secrets.token_hex(8) if seed is None else seed, chosen, quests, move_seconds)
    _ = setup.content
    return setup
