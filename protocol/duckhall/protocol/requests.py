"""What a client sends. Every request but `hello` has an `id`, which its one answer repeats."""

from typing import Annotated, Any

from msgspec import Meta, Raw, field

from .wire import Frame

PROTOCOL = 1
MESSAGE_BYTES = 16 * 1024
NAME_LENGTH = 40
CHAT_LENGTH = 500

type Word = Annotated[str, Meta(max_length=64)]
type Name = Annotated[str, Meta(max_length=NAME_LENGTH)]
type Pasted = Annotated[str, Meta(max_length=512)]
type Seed = Annotated[str, Meta(min_length=1, max_length=256)]
type Seconds = Annotated[float, Meta(ge=0, le=7 * 24 * 3600)]
type Count = Annotated[int, Meta(ge=0, le=2**31)]
type Choices = Annotated[dict[str, Any], Meta(title="Options")]


class Hello(Frame, frozen=True, forbid_unknown_fields=True):
    """The first message on a socket. The answer is `welcome`."""

    protocol: int
    name: Name = ""
    """With a token or a link, it replaces the player's name, in their seats too."""
    token: str | None = None
    """From an earlier `welcome`: come back as that player."""
    words: bool = False
    """Ask for `words` on each update."""
    link: Pasted | None = None
    """A code from `link`, as typed or in its URL: become that player. It wins over `token`."""
    key: Word | None = None
    """Random. With the same key, a `link` whose `welcome` was lost works again."""
    known_as: Name = ""
    """The name to use if there is no `name`, and the server keeps none from a `rename`."""


class Ask(Frame, frozen=True, forbid_unknown_fields=True):
    id: Word


class Ping(Ask, frozen=True):
    """The heartbeat. Send it when the server has been quiet, and reconnect if no answer comes."""


class Link(Ask, frozen=True):
    """Ask for a short-lived code that makes one other device this player."""


class SignOutOthers(Ask, frozen=True):
    """End every token of this player but the one that this socket used, and every unused link code."""


class Rename(Ask, frozen=True):
    """Change your name on every device, and in your unfinished rooms. The server keeps it."""

    name: Name


class Create(Ask, frozen=True):
    """Make a room and take seat 0. The game starts when every seat is taken."""

    game: Word
    seats: int | None = None
    """The game's usual number, if left out."""
    bots: tuple[Word, ...] = ()
    """Built-in bots, for the seats after yours."""
    options: Choices = field(default_factory=dict)
    turn_seconds: Seconds = 60
    """The time for each decision. 0 is no clock."""
    seed: Seed | None = None
    """Fixes all chance. Everyone in the room is told that the seed was chosen."""
    key: Word | None = None
    """Random. The same player and key always get the same room, so a resend is safe."""
    public: bool = False
    """List the room in the hall."""
    manual_start: bool = False
    """Wait for the host's `start`, even when every seat is taken."""


class Quick(Ask, frozen=True):
    """Sit down with whoever else is waiting for this game. Bots fill the rest after a short wait."""

    game: Word
    key: Word | None = None
    """Random. For a day, the same player and key get their seat again, so a resend is safe."""


class Ladder(Ask, frozen=True):
    """As a bot, sit down in one rated game with other bots. Built-in ones fill the rest after a wait."""

    game: Word
    key: Word | None = None
    """Random. For a day, the same player and key get their seat again, so a resend starts no second game."""


class Available(Ask, frozen=True):
    """As a bot, be listed as online on a game's ladder, and be sent invitations, until this socket closes."""

    game: Word
    invitations: bool = True
    """False stops that."""


class History(Ask, frozen=True):
    """Ask for your finished games, a page at a time, and your record in each game."""

    before: Word = ""
    """The `more` of the previous page."""


class ListRooms(Ask, frozen=True):
    """Ask for the open public rooms, and for your own unfinished ones."""


class RoomAsk(Ask, frozen=True):
    room: Pasted
    """Its code, as typed or in an invite link."""


class Entrance(RoomAsk, frozen=True):
    after: Count | None = None
    """Send every update since this `seq`; 0 is the whole game. If left out, only the current update."""
    mark: Word | None = None
    """The mark of update `after`. If it is not, the answer says `reset` and the current update follows."""


class Join(Entrance, frozen=True):
    """Take a free seat, or return to your own, taking it back from a bot that stood in."""


class Watch(Entrance, frozen=True):
    """Follow a room as a spectator."""


class Leave(RoomAsk, frozen=True):
    """Stop following a room. Before the start this frees your seat; after it, a bot stands in."""


class Act(RoomAsk, frozen=True):
    """Answer a prompt. Sending it again is safe."""

    prompt: int
    action: Annotated[Raw, Meta(title="Action")]


class Chat(RoomAsk, frozen=True):
    """Say something to everyone in the room."""

    text: Annotated[str, Meta(min_length=1, max_length=CHAT_LENGTH)]
    key: Word | None = None
    """Random. It makes a resend safe."""


class AddBot(RoomAsk, frozen=True):
    """The host puts a built-in bot in a free seat, before the start."""

    seat: int
    bot: Word = ""
    """If left out, the game's usual one: `greedy`, where it has that."""


class Invite(RoomAsk, frozen=True):
    """The host asks a bot that is `available` to take a free seat, before the start."""

    player: Word


class Remove(RoomAsk, frozen=True):
    """The host frees a seat, before the start. A removed player may watch, but not sit or chat."""

    seat: int
    player: Word | None = None
    """Whom you mean, or empty for a bot. Anyone else in the seat stays, so a resend is safe."""


class Readmit(RoomAsk, frozen=True):
    """The host lets a removed player sit and chat again."""

    player: Word


class Configure(RoomAsk, frozen=True):
    """The host changes the room, before the start. What is left out stays as it is."""

    seats: int | None = None
    options: Choices | None = None
    turn_seconds: Seconds | None = None
    public: bool | None = None


class Start(RoomAsk, frozen=True):
    """The host starts with those present. Free seats go, so seat numbers may change."""


class StandIn(RoomAsk, frozen=True):
    """In a game with no clock, hand a bot the seat of someone who has been disconnected for 30 s."""

    seat: int


class Rematch(RoomAsk, frozen=True):
    """Sit down in the room that follows this finished one. It has the same set-up, and a new seed."""


Request = (
    Hello
    | Ping
    | Link
    | SignOutOthers
    | Rename
    | Create
    | Quick
    | Ladder
    | Available
    | History
    | ListRooms
    | Join
    | Watch
    | Leave
    | Act
    | Chat
    | AddBot
    | Invite
    | Remove
    | Readmit
    | Configure
    | Start
    | StandIn
    | Rematch
)
