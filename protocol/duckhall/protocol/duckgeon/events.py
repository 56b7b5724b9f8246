"""What happens in the Duckgeon. `who` is the `id` of a duck or a Beastie.

A rolled die is a list of its faces: a 6 explodes, so `[6, 2]` is one die that came to 8.
"""

from .. import wire
from .content import Breed, Kind, Stat, Trap
from .view import At, Beastie, Chamber, Duck


class Enlisted(wire.Event, frozen=True):
    """A seat's duck took on its Class."""

    seat: int
    duck: Duck


class Entered(wire.Event, frozen=True, omit_defaults=True):
    """The party entered a Room. Goose dice are gone, sleepers wake, and spent Funkards are ready again."""

    room: Chamber
    ducks: tuple[At | None, ...]
    """Where each seat's duck stands. It is null for the dead."""
    beasties: tuple[Beastie, ...]
    breeds: tuple[Breed, ...]
    """How each of `beasties` behaves, in the same order."""
    traps: tuple[Trap, ...] = ()
    """How each of the Room's Snares works, in the same order."""
    text: str = ""
    """What the party finds there, to be read out."""


class RoundBegan(wire.Event, frozen=True):
    """A round began: Snares, then each duck, then the Beasties."""

    round: int


class Boosted(wire.Event, frozen=True, omit_defaults=True):
    """The Booster-Wooster moved on."""

    at: int
    quack: int = 0
    """What Duckthulhu gained by it."""


class BeastiesStirred(wire.Event, frozen=True):
    """The ducks have had their turns, and the Beasties act."""


class Sprung(wire.Event, frozen=True):
    """A Snare fired. Its attack follows."""

    snare: str


class MoveRolled(wire.Event, frozen=True):
    """A DuckMover was rolled."""

    who: str
    die: tuple[int, ...]
    steps: int
    """How far the duck may go, with what its Funkards add."""


class Moved(wire.Event, frozen=True):
    """A duck or a Beastie moved."""

    who: str
    path: tuple[At, ...]
    """Every space on the way, from where it stood to where it stopped. Just one, if a duck stayed put."""


class Resist(wire.Sparse, frozen=True):
    """The working of a resist total: `stat` + `die` + `modifier`."""

    against: Stat
    stat: int
    die: int | None
    """The Resist Roll. It is null when denied, and for the unconscious."""
    modifier: int
    total: int


class Attack(wire.Event, frozen=True, omit_defaults=True):
    """One attack, by anyone, with its working. Each further victim gets an event, on the same dice."""

    kind: Kind
    attacker: str
    """A duck, a Beastie, or the title of a Snare."""
    target: str
    hit: str
    """Who was hit. It differs from `target` when a shot strays in a melee."""
    dice: tuple[tuple[int, ...], ...]
    """The attack die, then each goose die, each with its explosions."""
    stat: int
    modifier: int
    total: int
    """`dice` + `stat` + `modifier`."""
    resist: Resist
    reduction: int
    """The armour of whoever was hit."""
    damage: int
    """What comes off Fatty, before stopping at zero: `total` - `resist.total` - `reduction`, or else 0."""
    using: str = ""
    """The title of the Funkard or the Attacc."""
    also: bool = False
    """This is a further victim of the attack before."""


class Goosed(wire.Event, frozen=True):
    """A DuckDuckGoose die was put on a duck."""

    who: str
    geese: int
    """How many it now has."""


class Healed(wire.Event, frozen=True, omit_defaults=True):
    """A duck got Fatty back."""

    who: str
    amount: int
    revived: bool = False
    """It was a Down Duck, and stands again."""


class Rallied(wire.Event, frozen=True):
    """A Funkard gave the duck in turn more DuckDice."""

    who: str
    dice: int


class Slept(wire.Event, frozen=True):
    """Someone fell asleep, until hurt or until it has missed a turn."""

    who: str


class Woke(wire.Event, frozen=True):
    """A sleeper woke."""

    who: str


class Downed(wire.Event, frozen=True):
    """A duck fell to zero Fatty. It is a Down Duck, and loses its goose dice."""

    who: str
    turns: int
    """How long it has to live."""


class Bled(wire.Event, frozen=True):
    """A Down Duck's count dropped, because its turn passed or it was hurt."""

    who: str
    turns: int


class Died(wire.Event, frozen=True):
    """A Down Duck's count ran out. It leaves the map, and shares in the party's result."""

    who: str


class Slain(wire.Event, frozen=True, omit_defaults=True):
    """A Beastie fell to zero Fatty."""

    who: str
    by: str
    lingers: bool = False
    """It stays on the map, because it may rise. Otherwise it is removed."""


class Rose(wire.Event, frozen=True, omit_defaults=True):
    """A slain Beastie stood up: an Undead on a good roll, or Duckthulhu in his next life."""

    who: str
    fatty: int
    lives: int = 1
    die: int | None = None
    """An Undead's roll."""


class Crumbled(wire.Event, frozen=True):
    """A fallen Undead failed its roll, and is removed."""

    who: str
    die: int


class Looted(wire.Event, frozen=True):
    """A LootCounter die went into the Room's pool."""

    pool: int
    """How many dice it now holds."""


class Cleared(wire.Event, frozen=True):
    """No Beastie is left in the Room. Down Ducks get First Aid for free."""


class LootRolled(wire.Event, frozen=True):
    """The loot pool was rolled, and Funkards were turned up: one more than it buys, for a choice."""

    dice: tuple[tuple[int, ...], ...]
    total: int
    picks: int
    """How many Funkards it buys."""
    offer: tuple[str, ...]


class Gained(wire.Event, frozen=True):
    """A duck took a Funkard from the offer."""

    who: str
    card: str


Event = (
    Enlisted
    | Entered
    | RoundBegan
    | Boosted
    | BeastiesStirred
    | Sprung
    | MoveRolled
    | Moved
    | Attack
    | Goosed
    | Healed
    | Rallied
    | Slept
    | Woke
    | Downed
    | Bled
    | Died
    | Slain
    | Rose
    | Crumbled
    | Looted
    | Cleared
    | LootRolled
    | Gained
)
