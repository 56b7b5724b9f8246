"""A game's ladder, as `GET /ladder/GAME` serves it."""

from .wire import Value


class Standing(Value, frozen=True):
    """One player on a ladder."""

    player: str
    name: str
    """As in their latest rated game."""
    rating: int
    """A cautious estimate of their skill."""
    games: int
    online: bool
    """A ladder bot that is connected, and takes invitations."""
    bot: bool
    """Their latest rated game was among ladder bots."""
    rank: int
    """From 1."""


class OnlineBot(Value, frozen=True):
    """A ladder bot that a host may invite."""

    player: str
    name: str
    rating: int | None
    """Null before its first rated game."""


class Standings(Value, frozen=True):
    """One page of a ladder."""

    players: tuple[Standing, ...]
    """Best first."""
    total: int
    next: int | None
    """The `offset` of the next page, if there is one."""
    you: Standing | None
    """The row of the `player` that was asked for, if they have one."""
    bots: tuple[OnlineBot, ...]
    """Best first."""
