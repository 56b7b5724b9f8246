"""What a server sends. Newer servers may add fields, events and messages: skip those that you do not know."""

from typing import Any

from .errors import Code
from .wire import AnyAction, AnyEvent, AnyHint, AnyOptions, AnyView, AnyYou, Frame, Sparse


class Seat(Sparse, frozen=True):
    """A place at the table. With neither a player nor a bot, it is free."""

    name: str = ""
    player: str = ""
    """The public id of the person or outside program that owns the seat."""
    bot: str = ""
    """The built-in bot that plays it. Beside a player, the bot is standing in."""
    away: str | None = None
    """Why a bot is standing in: `left`, `timed_out` or `disconnected`."""
    kept_for: str = ""
    """In a rematch, the player who alone may take this free seat. `name` is theirs."""

    @property
    def free(self) -> bool:
        return not (self.player or self.bot)

    @property
    def open(self) -> bool:
        """Whether anyone may take it."""
        return self.free and not self.kept_for


class Removed(Sparse, frozen=True):
    """Someone whom the host removed from a room."""

    player: str
    name: str


class Table(Sparse, frozen=True):
    """Who plays what, and how."""

    game: str
    options: AnyOptions
    seats: tuple[Seat, ...]
    turn_seconds: float
    host: str = ""
    """The player who may arrange the room now. A quick match has none."""
    public: bool = False
    quick: bool = False
    seed_chosen: bool = False
    """The creator chose the seed, and so can know every card."""
    seed_hash: str = ""
    """SHA-256 of the seed's text, from the start of the game."""
    rematch: str = ""
    """The room that follows this one, once a player has asked for it."""
    manual_start: bool = False
    """The game waits for the host's `start`, even when every seat is taken."""
    absent_host: str = ""
    """The host for whom `host` is acting, until they come back."""
    removed: tuple[Removed, ...] = ()
    """The latest 20 who were removed. They may watch, but not sit or chat."""
    previous: str = ""
    """In a rematch, the room that it follows."""
    chat: str = ""
    """In a rematch, the first room of the series, whose chat they all share."""
    rated: bool = False
    """The result counts on the game's ladder, where leaving counts as last place."""
    ladder: bool = False
    """A quick match among ladder bots."""

    def seat_of(self, player: str) -> int | None:
        return next((number for number, seat in enumerate(self.seats) if seat.player == player), None)


class Waiting(Sparse, frozen=True):
    """Who must decide, and how long they have."""

    seat: int | None = None
    """Absent while several seats are awaited, and while a quick match waits for players."""
    ms_left: int | None = None
    """Absent where there is no clock."""
    seats: tuple[int, ...] = ()
    """Every seat that has yet to answer the open prompt."""


class Prompt(Sparse, frozen=True):
    """A decision that is yours to make."""

    id: int
    """Seats that decide at once share it, and it stays good while the others act."""
    actions: tuple[AnyAction, ...]
    ms_left: int | None = None
    hints: tuple[AnyHint, ...] = ()
    labels: tuple[str, ...] = ()
    """Each action in a few words, if `hello` asked for `words`."""


class Outcome(Sparse, frozen=True):
    """How the game ended."""

    winners: tuple[int, ...]
    places: tuple[int, ...] = ()
    seed: str = ""
    """The text whose hash the table announced."""
    scores: tuple[int | float, ...] = ()
    """By seat, in a game that keeps score."""


class Check(Sparse, frozen=True):
    """Whether a log is what the rules make of its seed and its actions."""

    result: str
    """`passed`, `failed`, or `unchecked` if it was played under older rules."""
    why: str = ""
    """Unless it passed: the first difference, or what prevents the check."""


class Update(Frame, frozen=True):
    """One step of a room. `seq` starts at 1, rises by one, and is the same for every recipient."""

    room: str
    seq: int
    mark: str
    events: tuple[AnyEvent, ...]
    view: AnyView = None
    """Absent until the game starts."""
    waiting: Waiting | None = None
    table: Table | None = None
    """On the first update, and when it changes."""
    outcome: Outcome | None = None
    timed_out: bool = False
    """A bot made this move, because the seat's clock ran out."""
    reset: bool = False
    """The server's storage was restored to another history. Forget what you knew of this room."""
    words: tuple[str, ...] = ()
    """Each event as a sentence, or empty, if `hello` asked. `{2}` stands for the name of seat 2."""
    you: AnyYou = None
    prompt: Prompt | None = None
    ack: str | None = None
    """The id of your act that caused this update."""
    hands: tuple[AnyYou, ...] = ()
    """Every seat's secrets. Only in the replay of a finished game."""
    changes: tuple[dict[str, Any], ...] = ()
    """With `words`, in a game whose board acts events out: for each event, the fields of the view that it
    changed, with their new values. Laid over the last view in turn, they give the view after each event."""
    problem: str = ""
    """Why the game cannot start until the host changes the options, as when its quest is gone."""
    check: Check | None = None
    """Only in the first update of a replay."""


class Welcome(Frame, frozen=True):
    """The answer to `hello`."""

    player: str
    token: str
    """Secret. Whoever has it is this player."""
    rooms: tuple[str, ...]
    """Unfinished rooms with a seat of yours."""
    name: str = ""
    public_url: str = ""
    """The address for invite links, if the server was given one."""
    local_only: bool = False
    """The server listens on loopback and has no public address, so links work only on its machine."""
    other_devices: int = 0
    """How many other tokens are this player's."""


class Renamed(Frame, frozen=True):
    """Your name has changed, on this device or another."""

    name: str


class Listed(Sparse, frozen=True):
    """A room, as the hall shows it."""

    room: str
    table: Table
    started: bool = False
    your_turn: bool = False


class Finished(Sparse, frozen=True):
    """A game in a player's history."""

    room: str
    table: Table
    """As it was at the end."""
    outcome: Outcome
    ended: int
    """Milliseconds since 1970."""
    rating_change: int | None = None
    """What it did to the player's rating, if it was rated."""
    forfeited: bool = False
    """The player was rated last, because they left it to a bot."""


class Tally(Sparse, frozen=True):
    """A player's record in one game."""

    game: str
    played: int
    won: int
    rating: int | None = None
    """With `rank`, from the player's first rated game."""
    rank: int | None = None


class Ok(Frame, frozen=True):
    """A request succeeded."""

    id: str
    room: str = ""
    reset: bool = False
    """What you knew of this room is not its history. Forget it: the current update follows."""
    seq: int = 0
    """On entering a room: the update that brings you up to date."""
    waiting: Waiting | None = None
    """On `join` and `watch`: the clock as it stands now, even if no update follows."""
    open: tuple[Listed, ...] = ()
    """On `list_rooms`: public rooms with a free seat, newest first."""
    yours: tuple[Listed, ...] = ()
    """On `list_rooms`: your unfinished rooms, then the 20 newest unfinished games that you left."""
    link: str = ""
    """On `link`: the code for the other device's `hello`."""
    link_seconds: int = 0
    """On `link`: how long the code is good for."""
    games: tuple[Finished, ...] = ()
    """On `history`: one page of your finished games, newest first."""
    more: str = ""
    """On `history`: the `before` that asks for the next page. The last page has none."""
    records: tuple[Tally, ...] = ()
    """On the first page of `history`: your record in each game."""


class Error(Frame, frozen=True):
    """A request was refused."""

    code: Code
    message: str
    id: str | None = None
    """Absent for `hello`, and for a message whose id could not be read."""
    room: str = ""
    """With no `id`: a room that you were following no longer exists."""


class Said(Frame, frozen=True):
    """A line of chat. Recent lines are sent again on each `join` and `watch`: tell repeats by `key`."""

    room: str
    key: str
    player: str
    name: str
    text: str
    seat: int | None = None


class Presence(Frame, frozen=True):
    """Who is connected to a room, on any server."""

    room: str
    players: tuple[str, ...]
    """The ids of seated players."""
    spectators: int
    gone: tuple[str, ...] = ()
    """The ids of seated players who have been disconnected for 30 s, and have no bot standing in."""


class Invitation(Frame, frozen=True):
    """A host asks a bot that is `available` to `join` a room. The bot need not answer."""

    room: str
    game: str
    host: str
    """The id of the player who asked."""


Message = Welcome | Ok | Error | Update | Said | Presence | Renamed | Invitation
