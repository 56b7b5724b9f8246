"""Tokens, player ids and room codes. A player's id is a hash of their token, so no token is stored."""

import secrets
from hashlib import blake2b

from duckhall.protocol import Code, Refused
from duckhall.protocol.text import CODE_ALPHABET, CODE_LENGTH

_CHECK_LENGTH = 8


def _hash(purpose: bytes, text: str, size: int) -> str:
    return blake2b(text.encode(), person=purpose, digest_size=size).hexdigest()


def _checked(secret: str) -> str:
    return secret + _hash(b"check", secret, _CHECK_LENGTH // 2)


def new_token() -> str:
    return _checked(secrets.token_hex(24))


def player_of(token: str) -> str:
    """The check digits keep a mistyped or guessable token from quietly becoming a new player."""
    secret = token[:-_CHECK_LENGTH]
    if len(secret) != 48 or token != _checked(secret):
        raise Refused(Code.BAD_TOKEN, "That is not a token from a welcome. Leave it out to be a new player.")
    return _hash(b"player", token, 12)


def ticket_of(player: str, game: str, key: str) -> str:
    """One name for every copy of a request for a quick match."""
    return _hash(b"ticket", f"{player} {game} {key}", 12)


def code_from(secret: str) -> str:
    """A room code that only those who know `secret` can work out."""
    number = int(_hash(b"room", secret, 16), 16)
    base = len(CODE_ALPHABET)
    return "".join([CODE_ALPHABET[number // base**place % base] for place in range(CODE_LENGTH)])
