"""The game in words, for every frontend. What a card or a Beastie does is put into words from its numbers."""

from msgspec import field

from ..guide import Entry, Guide, Setting
from .compendium import COMPENDIUM
from .content import ATTACKS_WITH, Breed, DuckClass, Funkard, Strike, Trap
from .view import DUCKTHULHU, MAX_PICKS_EACH

STATS = {"quack": "Quack", "fatty": "Fatty", "peanut_brain": "Peanut Brain"}

_USES = {"always": "", "turn": "Once a turn.", "room": "Once a Room.", "once": "One use."}


def _sentences(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def _strike(strike: Strike, where: str = "") -> str:
    where = where or ("in base contact" if strike.needs_contact else "in sight")
    return _sentences(
        f"{strike.kind.title()} attack",
        strike.bonus and f"{strike.bonus:+}",
        f"on {'every' if strike.area == 'all' else 'an'} enemy {where},",
        ATTACKS_WITH[strike.kind] != "quack" and STATS[ATTACKS_WITH[strike.kind]],
        f"against {STATS[strike.resisted_by]}.",
        strike.area == "splash" and "Also hits everyone touching the victim, friends too.",
        strike.no_roll and "No Resist Roll.",
        strike.sleep and "Whoever it hurts falls asleep.",
    )


def _prey(prefers: str) -> str:
    return prefers and f"Goes for a {COMPENDIUM.classes[prefers].title}."


def describe_card(id: str, card: Funkard) -> Entry:
    patient = "a duck in sight" if card.reach == "sight" else "a duck in base contact"
    text = _sentences(
        card.strike and _strike(card.strike),
        card.heal and f"Heals you, or {patient}, by {card.heal}.",
        card.heal and ("The unconscious cannot eat." if card.food else "Works on a Down Duck."),
        card.dice and f"Trade one of your dice for {card.dice} more.",
        card.armour and f"-{card.armour}d: you take {card.armour} less damage from every hit.",
        card.attack and f"{card.attack:+} to all your attacks.",
        card.resist and f"{card.resist:+} whenever you resist.",
        card.stride and f"{card.stride:+} to your DuckMover rolls.",
        _USES[card.uses],
    )
    return Entry(id, card.title, text, card.type)


def describe_class(id: str, duck: DuckClass) -> Entry:
    cards = ", ".join(COMPENDIUM.funkards[card].title for card in duck.cards)
    stats = f"Quack {duck.quack}, Fatty {duck.fatty}, Peanut Brain {duck.peanut_brain}."
    return Entry(id, duck.title, f"{duck.text} {stats} Carries {cards}.")


def describe_breed(id: str, breed: Breed) -> Entry:
    text = _sentences(
        f"{breed.type.title()}, speed {breed.speed}.",
        *(_sentences(attacc.title and f"{attacc.title}:", _strike(attacc)) for attacc in breed.attaccs),
        breed.armour and f"Takes {breed.armour} less damage from every hit.",
        breed.type == "undead" and "Once slain, rises on a 5 or 6.",
        breed.title == DUCKTHULHU and "Comes back whole while he has another life. Defeat him to win.",
        _prey(breed.prefers),
    )
    return Entry(id, breed.title, text, breed.look)


def describe_trap(trap: Trap) -> str:
    attack = _strike(trap.strike, "in the Room").replace("an enemy", "a duck").replace("enemy", "duck")
    return _sentences(f"Quack {trap.quack}.", attack, _prey(trap.prefers))


CARDS = {id: describe_card(id, card) for id, card in COMPENDIUM.funkards.items()}
CLASSES = {id: describe_class(id, duck) for id, duck in COMPENDIUM.classes.items()}
BEASTIES = {id: describe_breed(id, breed) for id, breed in COMPENDIUM.beasties.items()}

QUESTS = (
    Entry("royal-rescue", "The Royal Rescue", "Four Rooms, and about 15 minutes. Start here."),
    Entry(
        "long-waddle", "The Long Waddle", "Seven Rooms, nastier Beasties, and more loot to meet them with."
    ),
)
"""The shipped quests. The first is the default."""


class DuckgeonGuide(Guide, frozen=True):
    """The guide to Duckgeon."""

    classes: tuple[Entry, ...] = ()
    """What a duck can be."""
    beasties: tuple[Entry, ...] = ()
    """The shipped breeds. Their stats are in the view."""
    attack_stats: dict[str, str] = field(default_factory=dict)
    """For each kind of attack, the title of the stat that the attacker adds."""


GUIDE = DuckgeonGuide(
    id="duckgeon",
    title="Duckgeon",
    blurb="Waddle into the dark together, and take King Goscock back from Duckthulhu.",
    min_seats=1,
    max_seats=6,
    usual_seats=3,
    rules=(
        Entry(
            "goal",
            "The goal",
            "You win or lose together. Clear each Room of Beasties, and defeat Duckthulhu in the last. "
            "He has several lives, shown on his figure, and is whole again after each but the last. "
            "You lose if every duck is Down or dead, or if the Booster-Wooster reaches its end.",
        ),
        Entry(
            "turn",
            "Your turn",
            "You have four dice. Spend each to move, to attack, to use a Funkard, to give First Aid, "
            "to goose a duck or to loot a kill. Every 6 explodes: it is rolled again and added. "
            "After the ducks, the Beasties move and attack.",
        ),
        Entry(
            "attacks",
            "Attacks",
            "You roll a die and add Quack, or Peanut Brain for a Zappy. The target rolls a die and adds "
            "Quack against Choppy or a Feat, its current Fatty against Shooty, or Peanut Brain against a "
            "Zappy. What you win by, less armour, comes off its Fatty.",
        ),
        Entry(
            "reach",
            "Chopping and shooting",
            "Chopping needs base contact, diagonals included. Shooting needs sight, which walls and tall "
            "Objects block. A shot into a melee hits one of the fighters at random, friends included.",
        ),
        Entry(
            "goose",
            "Goose dice",
            "Put a die on any conscious duck, yourself included, up to three. Its next attack rolls them "
            "all and adds them. That is how to hurt something tough.",
        ),
        Entry(
            "down",
            "Down Ducks",
            "At zero Fatty you are Down, and die after three turns. First Aid from a neighbour, or any "
            "healing but food, gets you up. Wounds carry over from Room to Room.",
        ),
        Entry(
            "loot",
            "Loot",
            "For each kill, you may put a die in the loot pool that turn. When the Room is clear the pool "
            f"is rolled, and buys Funkards for the party to pick from: at most {MAX_PICKS_EACH} for each "
            "living duck. The last Room has no loot.",
        ),
        Entry(
            "booster",
            "The Booster-Wooster",
            "It moves on with every round and every Room, and Duckthulhu's Quack grows with it. "
            "Snares fire on set rounds, too. Do not dawdle.",
        ),
    ),
    cards=tuple(CARDS.values()),
    cooperative=True,
    classes=tuple(CLASSES.values()),
    beasties=tuple(BEASTIES.values()),
    attack_stats={kind: STATS[stat] for kind, stat in ATTACKS_WITH.items()},
    settings=(Setting("quest", "Quest", "Which Duckgeon to enter.", QUESTS),),
)
