"""Tokens, player ids and room codes. No token is stored, only hashes.

A first token is a secret and its check digits, and the player's id is its hash. A linked device's token
also holds that id, and is good only while the player's account lists its hash.
"""

import secrets
from hashlib import blake2b, scrypt
from typing import NamedTuple

from duckhall.protocol import Code, Refused
from duckhall.protocol.text import CODE_ALPHABET, CODE_LENGTH, LINK_LENGTH

from ..storage.accounts import FIRST

_SECRET_LENGTH = 48
_ID_LENGTH = 24
_CHECK_LENGTH = 8


class Identity(NamedTuple):
    player: str
    device: str


def _hash(purpose: bytes, text: str, size: int) -> str:
    return blake2b(text.encode(), person=purpose, digest_size=size).hexdigest()


def _checked(body: str) -> str:
    return body + _hash(b"check", body, _CHECK_LENGTH // 2)


def new_token(player: str = "") -> str:
    """The first token of a new player, or another for this one."""
    return _checked(secrets.token_hex(_SECRET_LENGTH // 2) + player)


def identity_of(token: str) -> Identity:
    """The check digits keep a mistyped or guessable token from quietly becoming a new player."""
    body = token[:-_CHECK_LENGTH]
    if len(body) not in (_SECRET_LENGTH, _SECRET_LENGTH + _ID_LENGTH) or token != _checked(body):
        raise Refused(Code.BAD_TOKEN, "That is not a token from a welcome. Leave it out to be a new player.")
    own, named = _hash(b"player", token, _ID_LENGTH // 2), body[_SECRET_LENGTH:]
    return Identity(named, own) if named else Identity(own, FIRST)


def room_secret(first_token: str) -> str:
    """What all of a player's devices make room codes from. The token cannot be worked out from it."""
    return _hash(b"rooms", first_token, 16)


def new_link_code() -> str:
    return "".join([secrets.choice(CODE_ALPHABET) for _ in range(LINK_LENGTH)])


def link_digest(code: str, player: str) -> str:
    """A slow hash, so that a copy of Redis does not give a short code away before it expires."""
    return scrypt(code.encode(), salt=player.encode(), n=2**12, r=8, p=1, dklen=16).hex()


def claimant_of(key: str) -> str:
    """One name for every copy of a `hello` that spends a link code."""
    return _hash(b"claim", key, 12)


def ticket_of(player: str, game: str, key: str) -> str:
    """One name for every copy of a request for a quick match."""
    return _hash(b"ticket", f"{player} {game} {key}", 12)


def code_from(secret: str) -> str:
    """A room code that only those who know `secret` can work out."""
    number = int(_hash(b"room", secret, 16), 16)
    base = len(CODE_ALPHABET)
    return "".join([CODE_ALPHABET[number // base**place % base] for place in range(CODE_LENGTH)])
