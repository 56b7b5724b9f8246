"""The Python client: thin, typed and async. It holds no rules."""

from duckhall.protocol import Code, DuckhallError, Refused
from duckhall.protocol.sitting_ducks.actions import all_orders

from .address import Unreachable
from .client import Client, LinkCode, connect
from .room import Link, Room

__all__ = [
    "Client",
    "Code",
    "DuckhallError",
    "Link",
    "LinkCode",
    "Refused",
    "Room",
    "Unreachable",
    "all_orders",
    "connect",
]
