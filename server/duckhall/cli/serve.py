"""`duckhall serve`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
from platformdirs import user_data_path

from .arguments import Number


def _web_address(text: str) -> str:
    parts = urlsplit(text.strip())
    if text and (parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment):
        raise ValueError("give it as http://HOST or https://HOST, with a path if there is one")
    return parts.geturl().rstrip("/")


@contextmanager
def needing_server() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"The server needs {error.name}. Install Duckhall with its extra: duckhall[server]"
        raise click.ClickException(message) from None


def option(flag: str, **details: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A flag that can also be set from the environment."""
    variable = "DUCKHALL_" + flag.lstrip("-").replace("-", "_").upper()
    return click.option(flag, envvar=variable, show_envvar=True, **details)


data_option = option(
    "--data",
    type=click.Path(path_type=Path),
    default=user_data_path("duckhall") / "server",
    metavar="DIR",
    help="Where the private Redis keeps games.",
)
redis_option = option("--redis", metavar="URL", help="Use this Redis or Redis Cluster, and no private one.")
game_option = option(
    "--game",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE.py",
    help="Add a game that is not installed. May be repeated.",
)


@click.command()
@option("--host", default="127.0.0.1", help="Listen here. 0.0.0.0 lets other machines in.")
@option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@data_option
@redis_option
@option("--public-url", type=_web_address, default="", metavar="URL", help="The address for invite links.")
@option("--workers", type=click.IntRange(min=1), default=1, help="Server processes on this machine.")
@game_option
@option("--quests", type=click.Path(path_type=Path), metavar="DIR", help="Offer the quest files in here too.")
@option("--quick-seconds", type=Number(0, 600), default=8, help="A quick match's wait for players.")
@option("--allow-origin", multiple=True, metavar="ORIGIN", help="Let pages from this origin connect, or *.")
@option(
    "--trust-proxy",
    type=ip_network,
    multiple=True,
    default=["127.0.0.0/8", "::1"],
    metavar="NETWORK",
    help="Believe X-Forwarded-For from these addresses.",
)
@option("--no-rate-limits", is_flag=True, help="Lift the limits on rates and counts, for tests.")
@option("--log-level", type=click.Choice(["info", "warning", "error"], case_sensitive=False), default="info")
def serve(host: str, port: int, workers: int, data: Path, redis: str | None, **flags: Any) -> None:
    """Run the server."""
    with needing_server():
        from duckhall.server import launch
        from duckhall.server.ops.settings import Settings

    launch.serve(host, port, workers, data, Settings(redis=redis or "", **flags))
