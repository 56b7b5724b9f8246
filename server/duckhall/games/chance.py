"""All chance in a game, drawn from its seed."""

import secrets
from collections.abc import Iterable
from hashlib import blake2b, sha256


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_hash(seed: str) -> str:
    """What is announced before play."""
    return sha256(seed.encode()).hexdigest()


class Chance:
    """Each draw is a keyed hash of (decision number, draw number), so no draw tells of another."""

    __slots__ = ("_decision", "_draw", "_keyed")

    def __init__(self, seed: str) -> None:
        # The key must not be computable from the announced hash.
        self._keyed = blake2b(key=blake2b(seed.encode()).digest(), digest_size=8)
        self.begin(0)

    def begin(self, decision: int) -> None:
        self._decision = decision
        self._draw = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`, each as likely."""
        while True:
            keyed = self._keyed.copy()
            keyed.update(b"%d:%d" % (self._decision, self._draw))
            self._draw += 1
            number = int.from_bytes(keyed.digest())
            if number >= 2**64 % limit:
                return number % limit

    def die(self) -> int:
        return self.below(6) + 1

    def shuffled[T](self, items: Iterable[T]) -> tuple[T, ...]:
        pile = list(items)
        for last in range(len(pile) - 1, 0, -1):
            other = self.below(last + 1)
            pile[last], pile[other] = pile[other], pile[last]
        return tuple(pile)
