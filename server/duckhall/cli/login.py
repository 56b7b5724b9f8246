"""Who is at this terminal, and at which server: the options that `play` and `player` share."""

import os
import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import click

from .arguments import utf8

if TYPE_CHECKING:
    from duckhall.client import Client


@dataclass(frozen=True)
class Login:
    url: str | None
    name: str | None
    token_file: Path | None

    def at(self, pasted: str | None) -> Self:
        """Without `--url`, the server is that of the link in what was pasted, if there is one."""
        found = re.search(r"\b(?:http|ws)s?://[^\s?#]+", pasted or "", re.IGNORECASE)
        return replace(self, url=found[0]) if found and not self.url else self

    @property
    def server(self) -> str:
        from duckhall.client.address import DEFAULT_URL

        return self.url or DEFAULT_URL

    @property
    def path(self) -> Path:
        """Where the token is kept."""
        from urllib.parse import quote

        from duckhall.client import tokens

        suffix = "" if self.name is None else "@" + quote(self.name, "")[:120]
        return self.token_file or Path(f"{tokens.token_file(self.server)}{suffix}")

    @property
    def flags(self) -> list[str]:
        """What to add to a command to be this player again."""
        return [
            *(["--name", self.name] if self.name else []),
            *(["--token-file", str(self.token_file)] if self.token_file else []),
        ]

    def connect(self, link: str | None = None) -> AbstractAsyncContextManager[Client]:
        """A name that only chooses the token's file does not undo a rename."""
        from duckhall.client import connect
        from duckhall.protocol.requests import NAME_LENGTH

        if self.name and len(self.name) > NAME_LENGTH:
            raise click.BadParameter(f"A name has at most {NAME_LENGTH} characters.", param_hint="--name")
        usual = os.environ.get("USER", "").title()[:NAME_LENGTH] if self.name is None else self.name
        name = (self.token_file and self.name) or ""
        return connect(self.server, name=name, known_as=usual, token_file=self.path, words=True, link=link)


def login_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the three options, as one `login`."""

    @click.option("--url", envvar="DUCKHALL_URL", help="The server.  [default: localhost:8000]")
    @click.option(
        "--name", type=utf8, metavar="TEXT", help="Play under this name. Each name is a player of its own."
    )
    @click.option(
        "--token-file", type=click.Path(dir_okay=False, path_type=Path), help="Keep your identity here."
    )
    @wraps(command)
    def with_login(url: str | None, name: str | None, token_file: Path | None, **others: Any) -> None:
        command(login=Login(url, name, token_file), **others)

    return with_login
