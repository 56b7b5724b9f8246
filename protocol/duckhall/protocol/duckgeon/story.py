"""Each event and action in words. `{2}` stands for the name of seat 2."""

from ..wire import Action, Ended, Event, Played
from . import actions as a
from . import events as e
from .compendium import COMPENDIUM
from .texts import CARDS, CLASSES, STATS
from .view import DUCK_IDS, DUCKTHULHU, At, DuckgeonView

_VERBS = {"choppy": "chops", "shooty": "shoots at", "zappy": "zaps", "feat": "attacks", "item": "attacks"}
_SWEEPS = {id for id, card in COMPENDIUM.funkards.items() if card.strike and card.strike.area == "all"}


def name(who: str) -> str:
    """A duck as its seat's placeholder, and anyone else as its own name."""
    return f"{{{DUCK_IDS.index(who)}}}" if who in DUCK_IDS else who


def space_name(at: At) -> str:
    """A space as people read it: (2, 0) is C1."""
    return f"{chr(ord('A') + at[0])}{at[1] + 1}"


def card_title(card: str) -> str:
    return CARDS[card].title if card in CARDS else card


def _class_title(duck_class: str) -> str:
    return CLASSES[duck_class].title if duck_class in CLASSES else duck_class


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def _faces(*dice: tuple[int, ...]) -> str:
    return "".join(f"[{'6!' if face == 6 else face}]" for die in dice for face in die)


def label(action: Action, view: DuckgeonView) -> str:
    """An action as a line of a menu, for the seat in turn. Other ducks are placeholders."""

    def duck(who: str) -> str:
        return "yourself" if who == DUCK_IDS[view.turn] else name(who)

    match action:
        case a.PickClass(duck_class):
            return _class_title(duck_class)
        case a.Fight(card) if card in _SWEEPS:
            return f"{card_title(card)} at every Beastie in reach"
        case a.Fight(card, target):
            return f"{card_title(card)} at {target}"
        case a.Use(card, target):
            return f"{card_title(card)} on {duck(target)}"
        case a.FirstAid(target):
            return f"First Aid on {duck(target)}"
        case a.Loot():
            return "Loot your kill"
        case a.RollMove():
            return "Roll to move"
        case a.Move(to):
            return "Stay put" if to == view.ducks[view.turn].at else f"Move to {space_name(to)}"
        case a.Goose(target):
            return f"Goose die on {duck(target)}"
        case a.EndTurn():
            return "End your turn"
        case a.PickLoot(card):
            return f"Take {card_title(card)}"
    return action.type


def _tell_action(seat: int, action: Action) -> str:
    """Most actions are told by the events that follow them."""
    match action:
        case a.Use(card, target) if target == DUCK_IDS[seat]:
            return f"{{{seat}}} uses {card_title(card)}."
        case a.Use(card, target):
            return f"{{{seat}}} uses {card_title(card)} on {name(target)}."
        case a.FirstAid(target):
            return f"{{{seat}}} gives {name(target)} First Aid."
        case a.Goose(target) if target == DUCK_IDS[seat]:
            return f"{{{seat}}} winds up with a goose die."
        case a.Goose(target):
            return f"{{{seat}}} gives {name(target)} a goose die."
        case a.Loot():
            return f"{{{seat}}} loots the kill."
        case a.EndTurn():
            return f"{{{seat}}} is done."
    return ""


def _tell_ending(view: DuckgeonView) -> str:
    if view.phase == "won":
        return "King Goscock is free. The party wins!"
    if view.booster.at >= view.booster.end:
        return "The Booster-Wooster has reached its end, and Duckthulhu is past stopping. The party loses."
    return "Not one duck is left standing. The party loses."


def _attack(attack: e.Attack) -> str:
    resist = attack.resist
    if attack.also:
        opening = f"It also hits {name(attack.hit)}"
    else:
        using = attack.using and f" with {attack.using}"
        stray = "" if attack.hit == attack.target else f", but hits {name(attack.hit)}"
        opening = f"{name(attack.attacker)} {_VERBS[attack.kind]} {name(attack.target)}{using}{stray}"
    rolled = f"{_faces(*attack.dice)}+{attack.stat}{f'{attack.modifier:+}' if attack.modifier else ''}"
    roll = "" if resist.die is None else f"+[{resist.die}]"
    resisted = (
        f"{STATS[resist.against]} {resist.stat}{roll}{f'{resist.modifier:+}' if resist.modifier else ''}"
    )
    armour = (
        f", less {attack.reduction} for armour" if attack.reduction and attack.total > resist.total else ""
    )
    result = f"{attack.damage} damage" if attack.damage else "No damage"
    return f"{opening}: {rolled} = {attack.total} against {resisted} = {resist.total}{armour}. {result}."


def tell(event: Event, view: DuckgeonView) -> str:
    match event:
        case Played(seat, action):
            return _tell_action(seat, action)
        case Ended():
            return _tell_ending(view)
        case e.Attack():
            return _attack(event)
        case e.Enlisted(seat, duck):
            return f"{{{seat}}} is a {_class_title(duck.duck_class)}."
        case e.Entered(room):
            return f"Room {room.number}: {room.title}. {event.text}".rstrip()
        case e.RoundBegan(round):
            return f"Round {round}."
        case e.Boosted(at, quack) if quack:
            return f"The Booster-Wooster reaches {at}, and Duckthulhu gains {quack} Quack."
        case e.BeastiesStirred():
            return "The Beasties act."
        case e.Sprung(snare):
            return f"A Snare fires: {snare}!"
        case e.MoveRolled(who, die, steps):
            return f"{name(who)} rolls {_faces(die)}, and may move {_count(steps, 'space')}."
        case e.Moved(who, (_,)):
            return f"{name(who)} stays put."
        case e.Moved(who, path):
            return f"{name(who)} moves to {space_name(path[-1])}."
        case e.Healed(who, amount, revived):
            if revived:
                return f"{name(who)} is back up, with {amount} Fatty."
            return f"{name(who)} gets {amount} Fatty back."
        case e.Rallied(who, dice):
            return f"{name(who)} gets {dice} more dice."
        case e.Slept(who):
            return f"{name(who)} falls asleep."
        case e.Woke(who):
            return f"{name(who)} wakes up."
        case e.Downed(who, turns):
            return f"{name(who)} is Down, with {_count(turns, 'turn')} to live!"
        case e.Bled(who, turns):
            return f"{name(who)} has {_count(turns, 'turn')} to live."
        case e.Died(who):
            return f"{name(who)} is dead."
        case e.Slain(who, _, True):
            return f"{who} falls!" if who == DUCKTHULHU else f"{who} falls, but may rise again."
        case e.Slain(who):
            return f"{who} is slain!"
        case e.Rose(who, _, lives, None):
            return f"{who} rises again, with {_count(lives, 'life', 'lives')} left."
        case e.Rose(who, _, _, die):
            return f"{who} rolls [{die}], and lurches back up."
        case e.Crumbled(who, die):
            return f"{who} rolls [{die}], and crumbles."
        case e.Cleared():
            return "The Room is clear."
        case e.LootRolled(dice, total, picks):
            bought = _count(picks, "Funkard") if picks else "nothing"
            capped = ", the most that this party may take" * (picks < total // view.price)
            return f"The loot pool rolls {_faces(*dice)} = {total}, which buys {bought}{capped}."
        case e.Gained(who, card):
            return f"{name(who)} takes {card_title(card)}."
    return ""
