"""The public position, and the hints that come with a prompt."""

from typing import ClassVar, Literal

from .. import wire
from ..guide import Entry
from ..wire import Options, Sparse, View, You
from .content import Look

type At = tuple[int, int]
"""A space, as (column, row) from the top left. People read (2, 0) as C1."""
type Phase = Literal["class", "fight", "move", "loot", "won", "lost"]

FLOOR, WALL, TALL, LOW = ".#|="
DICE = 4
MAX_GEESE = 3
MAX_PICKS_EACH = 2
DUCKTHULHU = "Duckthulhu"
DUCK_IDS = tuple(f"duck:{seat}" for seat in range(6))


class Duck(Sparse, frozen=True):
    """A Duckventurer. Until its player picks a Class, it has only an id."""

    id: str
    """`duck:` and its seat."""
    duck_class: str = ""
    """An id among the guide's `classes`."""
    at: At | None = None
    """Its space, as [column, row] from the top left. Absent before the first Room, and once it is dead."""
    quack: int = 0
    fatty: int = 0
    max_fatty: int = 0
    peanut_brain: int = 0
    armour: int = 0
    """Taken off all damage to it."""
    cards: tuple[str, ...] = ()
    """Its Funkards, as ids among the guide's `cards`. An id is repeated for each copy."""
    spent: tuple[str, ...] = ()
    """Those of its Funkards that are used up until its next turn, or the next Room."""
    geese: int = 0
    """DuckDuckGoose dice that wait for its next attack, three at most."""
    down: int = 0
    """Above zero it is a Down Duck, with this many turns to live."""
    asleep: bool = False
    dead: bool = False
    width: ClassVar[int] = 1
    height: ClassVar[int] = 1

    @property
    def standing(self) -> bool:
        return self.fatty > 0 and not self.asleep


class Beastie(Sparse, frozen=True):
    """An enemy in the Room."""

    id: str
    """Its name, numbered if the Room began with several of its breed: `Furry Ghost Mouse 2`."""
    breed: str
    """An id among the Room's `notes`, or else among the guide's `beasties`."""
    look: Look
    """Which picture suits it."""
    at: At
    """The top left of the spaces that it covers."""
    quack: int
    fatty: int
    """At zero it is a fallen Undead, which lies on its space and may rise."""
    max_fatty: int
    peanut_brain: int
    width: int = 1
    height: int = 1
    armour: int = 0
    """Taken off all damage to it."""
    asleep: bool = False
    lives: int = 1
    """Duckthulhu's, with the present one. While he has another, zero Fatty only brings him back whole."""

    @property
    def standing(self) -> bool:
        return self.fatty > 0 and not self.asleep

    @property
    def spaces(self) -> tuple[At, ...]:
        x, y = self.at
        return tuple((x + right, y + down) for down in range(self.height) for right in range(self.width))


class Snare(Sparse, frozen=True):
    """A trap that attacks at the start of set rounds."""

    title: str
    text: str
    rounds: tuple[int, ...]


class Chamber(Sparse, frozen=True):
    """A Room of the Duckgeon: the part of it that never changes."""

    number: int
    """Counted from 1."""
    title: str
    map: tuple[str, ...]
    """Rows from the top, a character a space: `.` floor, `#` wall, `|` a tall Object, `=` a low Object.
    Only floor can be walked on. Walls and tall Objects block sight. Beyond the edge is wall."""
    snares: tuple[Snare, ...] = ()
    notes: tuple[Entry, ...] = ()
    """What the guide would say of each breed here that is the quest's own."""


class Booster(Sparse, frozen=True):
    """The Booster-Wooster track. It moves on with each new round and each new Room."""

    at: int
    end: int
    """The party loses when `at` gets here."""
    every: int
    """Duckthulhu gains 1 Quack for each this many steps."""

    @property
    def boost(self) -> int:
        return self.at // self.every


class DuckgeonView(View, frozen=True, omit_defaults=True, tag="duckgeon"):
    """The whole public position. Nothing is private to a seat."""

    quest: str
    """The quest's title."""
    rooms: int
    """How many Rooms the quest has. Duckthulhu waits in the last."""
    phase: Phase
    """What is being decided: a Class, how to spend a die, where a DuckMover goes, or a pick of the loot."""
    turn: int
    """The seat whose turn it is."""
    ducks: tuple[Duck, ...]
    """By seat."""
    booster: Booster
    price: int
    """How much of the rolled loot pool buys one Funkard."""
    room: Chamber | None = None
    """Absent while Classes are picked."""
    beasties: tuple[Beastie, ...] = ()
    round: int = 0
    """Counted from 1 in each Room."""
    dice: int = 0
    """DuckDice that the duck in turn has left."""
    steps: int = 0
    """In the `move` phase: how far it may go."""
    kills: int = 0
    """Its kills this turn that it has not yet looted. In the last Room there is no loot."""
    loot: int = 0
    """LootCounter dice in the Room's pool."""
    offer: tuple[str, ...] = ()
    """In the `loot` phase: the Funkards to pick from."""
    picks: int = 0
    """In the `loot` phase: how many of them the party may still take."""
    loot_cap: int = 0
    """The most Funkards that the pool can buy, however well it rolls. In the last Room, none."""


class DuckgeonYou(You, frozen=True):
    """A seat's number. It has no secrets."""

    hand: ClassVar[tuple[str, ...]] = ()  # a bot for both of our games may read it


class DuckgeonOptions(Options, frozen=True, omit_defaults=True):
    """A room's choice of rules."""

    quest: str = ""
    """The quest's id. Empty is the default quest."""
    rulebook: ClassVar[bool] = False  # a bot for both of our games may read either option


class Harm(Sparse, frozen=True):
    """What an attack may do to some Beasties."""

    chance: float
    """That it damages any of them, from 0 to 1."""
    damage: float
    """The Fatty that they can expect to lose."""
    kill: float
    """That it brings any of them to zero Fatty."""


class Odds(wire.Hint, frozen=True, omit_defaults=True):
    """A hint: the exact odds of a `fight` action against its target, counting goose dice."""

    action: int
    """An index into the prompt's actions."""
    chance: float
    """That it damages the target, from 0 to 1."""
    friendly: float
    """That a stray or a splash hits a duck, who may still resist."""
    damage: float
    """The Fatty that the target can expect to lose."""
    kill: float
    """That it brings the target to zero Fatty."""
    friendly_damage: float = 0.0
    """The Fatty that ducks can expect to lose."""
    others: Harm | None = None
    """What a stray or a splash may do to other Beasties. Absent if it can hit none."""
    overall: Harm | None = None
    """The target and `others` together. Absent when `others` is."""
    targets: tuple[str, ...] = ()
    """For a Funkard that hits every Beastie in reach, when there are several: all of them.
    `chance`, `damage` and `kill` are then for all of them, as in `Harm`."""


class Mends(wire.Hint, frozen=True):
    """A hint: how much Fatty a `use` or `first_aid` action gives back."""

    action: int
    """An index into the prompt's actions."""
    fatty: int


class Vantage(wire.Hint, frozen=True, omit_defaults=True):
    """A hint: which `move` actions bring a Beastie within reach, as indexes into the prompt's actions."""

    target: str
    contact: tuple[int, ...] = ()
    """Those that end in base contact with it."""
    sight: tuple[int, ...] = ()
    """Those that end with a line of sight to it."""


class Unusable(wire.Hint, frozen=True):
    """A hint: why a Funkard that you hold cannot be used now."""

    card: str
    why: str


class Unavailable(wire.Hint, frozen=True):
    """A hint: why you cannot spend a die on any action of one type."""

    kind: str
    """The actions' `type`: `fight`, `roll_move`, `goose`, `first_aid` or `loot`."""
    why: str


Hint = Odds | Mends | Vantage | Unusable | Unavailable
