"""Kinds of argument that click's own types let through too easily."""

import math
from collections.abc import Iterable
from typing import Any

import click


class Unchecked(click.ClickException):
    """What was to be checked could not be read, which is neither a pass nor a failure."""

    exit_code = 2


class Number(click.FloatRange):
    """A range lets `nan` in, since no comparison with it is true."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number: float = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


def utf8(text: str) -> str:
    """Bytes from a terminal in another encoding reach Python as text that cannot be sent or stored."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise click.BadParameter("It is not UTF-8 text.") from None
    return text


def named_values(texts: Iterable[str]) -> dict[str, str]:
    """From texts such as `rounds=3`. A name alone means `true`."""
    parts = (text.partition("=") for text in texts)
    return {name.strip(): value.strip() if equals else "true" for name, equals, value in parts}
