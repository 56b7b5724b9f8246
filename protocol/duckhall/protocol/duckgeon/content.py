"""The vocabulary in which Classes, Funkards, Beasties and Snares are written."""

from typing import Annotated, Literal

from msgspec import Meta

from ..wire import Sparse

type Kind = Literal["choppy", "shooty", "zappy", "feat", "item"]
type Stat = Literal["quack", "fatty", "peanut_brain"]
type Reach = Literal["contact", "sight"]
type Look = Literal[
    "mouse",
    "zombie",
    "skeleton",
    "boar",
    "turtle",
    "frog",
    "bat",
    "spider",
    "weasel",
    "mushroom",
    "ghost",
    "manticore",
    "horror",
    "tentacle",
    "duckthulhu",
]

type Title = Annotated[str, Meta(min_length=1, max_length=40)]
type Id = Annotated[str, Meta(max_length=40)]
type Text = Annotated[str, Meta(max_length=400)]
type Modifier = Annotated[int, Meta(ge=-10, le=10)]
type Score = Annotated[int, Meta(ge=0, le=30)]
type Health = Annotated[int, Meta(ge=1, le=30)]

ATTACKS_WITH: dict[Kind, Stat] = {
    "choppy": "quack",
    "shooty": "quack",
    "zappy": "peanut_brain",
    "feat": "quack",
    "item": "quack",
}
RESISTED_BY: dict[Kind, Stat] = {
    "choppy": "quack",
    "shooty": "fatty",
    "zappy": "peanut_brain",
    "feat": "quack",
}


class Written(Sparse, frozen=True, forbid_unknown_fields=True):
    """A value that people write in TOML, where a misspelt key must not pass."""


class Strike(Written, frozen=True):
    """A way to attack: a Funkard's, a Beastie's Attacc, or a Snare's."""

    kind: Kind
    title: Annotated[str, Meta(max_length=40)] = ""
    """The name of a Beastie's Attacc."""
    bonus: Modifier = 0
    """Added to the attack total."""
    reach: Reach | None = None
    """By default a Choppy attack or a Feat needs base contact, and the rest need sight."""
    against: Stat | None = None
    """The stat that resists an attack of kind `item`."""
    area: Literal["one", "splash", "all"] = "one"
    """`splash` also hits everyone touching whoever is hit, friends too. `all` hits every enemy in reach."""
    no_roll: bool = False
    """It denies the Resist Roll."""
    sleep: bool = False
    """Whoever it hurts falls asleep."""

    @property
    def needs_contact(self) -> bool:
        return self.reach == "contact" if self.reach else self.kind in ("choppy", "feat")

    @property
    def resisted_by(self) -> Stat:
        return self.against or RESISTED_BY[self.kind]


class Funkard(Written, frozen=True):
    """An Item, a Zappy or a Feat. One with no `strike`, `heal` or `dice` works just by being held."""

    title: Title
    type: Literal["item", "zappy", "feat"]
    copies: Score = 0
    """How many are in the deck."""
    uses: Literal["always", "turn", "room", "once"] = "always"
    strike: Strike | None = None
    heal: Score = 0
    reach: Reach = "contact"
    """How far its healing goes."""
    food: bool = False
    """An unconscious duck cannot eat it."""
    dice: Score = 0
    """DuckDice that it gives for this turn."""
    armour: Score = 0
    """Taken off all damage to its holder."""
    attack: Modifier = 0
    """Added to its holder's attack totals."""
    resist: Modifier = 0
    """Added to its holder's resist totals."""
    stride: Modifier = 0
    """Added to its holder's DuckMover rolls."""


class DuckClass(Written, frozen=True):
    """What a Duckventurer starts as."""

    title: Title
    text: Text
    quack: Score
    fatty: Health
    peanut_brain: Score
    cards: Annotated[tuple[Id, ...], Meta(max_length=50)]


class Breed(Written, frozen=True):
    """A kind of Beastie."""

    title: Title
    look: Look
    quack: Score
    fatty: Health
    peanut_brain: Score
    attaccs: Annotated[tuple[Strike, ...], Meta(min_length=1, max_length=3)]
    """It makes each of these every round, and moves so as to make the first."""
    type: Literal["critter", "undead", "monster", "horror"] = "monster"
    """A fallen `undead` may rise again."""
    size: Literal[1, 2, 4] = 1
    """How many spaces it covers."""
    speed: Annotated[int, Meta(ge=0, le=10)] = 3
    armour: Annotated[int, Meta(ge=0, le=10)] = 0
    """Taken off all damage to it."""
    prefers: Id = ""
    """The id of the Class that it goes for."""


class Trap(Written, frozen=True):
    """A kind of Snare."""

    title: Title
    quack: Score
    strike: Strike
    prefers: Id = ""
    """The id of the Class that it goes for."""
