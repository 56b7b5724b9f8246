"""All chance in a game, drawn from its seed."""

import secrets
from collections.abc import Iterable, Sequence
from hashlib import blake2b, sha256

_from_bytes = int.from_bytes


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_hash(seed: str) -> str:
    """What is announced before play."""
    return sha256(seed.encode()).hexdigest()


class Chance:
    """Each draw is a keyed hash of (prompt, draw number), so no draw tells of another."""

    __slots__ = ("_draw", "_keyed", "_prompt", "_seat", "_stem")

    def __init__(self, seed: str) -> None:
        # The key must not be computable from the announced hash.
        self._keyed = blake2b(key=blake2b(seed.encode()).digest(), digest_size=8)
        self.begin(0)

    def begin(self, prompt: int, seat: int | None = None) -> None:
        """Go to the draws of a prompt, or of one of the seats that answer it at once."""
        self._prompt = prompt
        self._seat = seat
        self._draw = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`, each as likely."""
        if not self._draw:  # all of a prompt's draws begin alike, so that part is hashed once
            self._stem = self._keyed.copy()
            seat = b"" if self._seat is None else b"/%d" % self._seat
            self._stem.update(b"%d%b:" % (self._prompt, seat))
        while True:
            keyed = self._stem.copy()
            keyed.update(b"%d" % self._draw)
            self._draw += 1
            number = _from_bytes(keyed.digest())
            if number >= limit or number >= 2**64 % limit:
                return number % limit

    def die(self, sides: int = 6) -> int:
        return self.below(sides) + 1

    def choice[T](self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled[T](self, items: Iterable[T]) -> tuple[T, ...]:
        pile = list(items)
        for last in range(len(pile) - 1, 0, -1):
            other = self.below(last + 1)
            pile[last], pile[other] = pile[other], pile[last]
        return tuple(pile)
