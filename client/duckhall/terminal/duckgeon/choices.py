"""A prompt as the lines of a menu."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from duckhall.protocol import Action, Prompt
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon.story import label, name, space_name
from duckhall.protocol.duckgeon.view import At, Beastie, DuckgeonView, Mends, Odds, Unusable, Vantage
from duckhall.protocol.guide import Entry


@dataclass(frozen=True)
class Choice:
    """A line of the menu. With no action and no further lines, it only informs. `{2}` is seat 2."""

    title: str
    text: str = ""
    action: Action | None = None
    further: tuple[Choice, ...] = ()
    key: str = ""
    """The key that picks it. Without one, its number does."""
    note: str = ""
    warning: str = ""
    aside: str = ""
    target: str = ""
    """Who to point at on the map."""
    swept: tuple[str, ...] = ()
    """All the targets of an attack that has several."""


_BASIC_ACTIONS: dict[type[Action], tuple[str, str, str]] = {
    a.RollMove: ("m", "Move", "Roll a die, and then go up to that many spaces."),
    a.Goose: ("g", "Goose", "Put a die on a duck. Its next attack rolls that die too, and adds it."),
    a.FirstAid: ("f", "First Aid", "Bring a Down Duck next to you back to 1 Fatty."),
    a.Loot: ("l", "Loot", "Put a die in the loot pool, which buys Funkards when the Room is clear."),
    a.EndTurn: ("e", "End turn", "Give up the dice that you have left."),
}


def choices(prompt: Prompt, view: DuckgeonView, entries: Mapping[str, Entry]) -> tuple[Choice, ...]:
    """The top menu. `entries` explains each Class and Funkard by its id, and each Beastie by its own."""
    match view.phase:
        case "fight":
            return (*_funkards(prompt, view, entries), *_basic_actions(prompt, view))
        case "move":
            return tuple(_destinations(prompt, view))
    picks = [(action, entries[_picked(action)]) for action in prompt.actions]
    return tuple(Choice(entry.title, entry.text, action, aside=entry.text) for action, entry in picks)


def _picked(action: Action) -> str:
    assert isinstance(action, a.PickClass | a.PickLoot)
    return action.duck_class if isinstance(action, a.PickClass) else action.card


def _funkards(prompt: Prompt, view: DuckgeonView, entries: Mapping[str, Entry]) -> Iterator[Choice]:
    held = view.ducks[view.turn].cards
    whys = {hint.card: hint.why for hint in prompt.hints if isinstance(hint, Unusable)}
    odds = {hint.action: hint for hint in prompt.hints if isinstance(hint, Odds)}
    mends = {hint.action: hint.fatty for hint in prompt.hints if isinstance(hint, Mends)}
    for card in dict.fromkeys(held):
        entry = entries[card]
        title = entry.title + (f" x{held.count(card)}" if held.count(card) > 1 else "")
        plays = {
            index: action
            for index, action in enumerate(prompt.actions)
            if isinstance(action, a.Fight | a.Use) and action.card == card
        }
        attacks = sorted((odds[index] for index in plays if index in odds), key=_worth, reverse=True)
        if attacks:
            further = tuple(_attack(plays[one.action], one, entries) for one in attacks)
            risk = "!" if attacks[0].friendly else ""
            yield Choice(title, entry.text, further=further, note=_percent(attacks[0].chance), warning=risk)
        elif plays:
            further = tuple(
                Choice(
                    label(action, view),
                    entry.text,
                    action,
                    note=f"+{mends[index]} Fatty" if index in mends else "",
                    target=action.target,
                )
                for index, action in plays.items()
            )
            yield Choice(title, entry.text, further=further)
        else:
            yield Choice(title, f"{whys.get(card, '')} {entry.text}".lstrip())


def _worth(odds: Odds) -> float:
    harm = odds.overall or odds
    return harm.damage + harm.kill - odds.friendly_damage


def _percent(chance: float) -> str:
    """A chance as a percentage, which rounding never takes to 0% or 100%."""
    return f"{min(max(chance, 0.01), 0.99) if 1e-9 < chance < 1 - 1e-9 else chance:.0%}"


def _attack(action: a.Fight | a.Use, odds: Odds, entries: Mapping[str, Entry]) -> Choice:
    others, about = odds.others, entries[action.target].text
    if others:
        about = f"Other Beasties: hurts {_percent(others.chance)}, kills {_percent(others.kill)}. {about}"
    return Choice(
        f"Any of the {len(odds.targets)} in reach" if odds.targets else action.target,
        f"It hits {', '.join(odds.targets)}." if odds.targets else about,
        action,
        note=f"hurts {_percent(odds.chance):>4}  kills {_percent(odds.kill):>4}",
        warning=f"hits a friend {_percent(odds.friendly)}" if odds.friendly else "",
        target=action.target,
        swept=odds.targets,
    )


def _basic_actions(prompt: Prompt, view: DuckgeonView) -> Iterator[Choice]:
    for kind, (key, title, text) in _BASIC_ACTIONS.items():
        actions = [action for action in prompt.actions if isinstance(action, kind)]
        further = [
            Choice(label(action, view), text, action, target=action.target)
            for action in actions
            if isinstance(action, a.Goose | a.FirstAid)
        ]
        further.sort(key=lambda choice: choice.target != view.ducks[view.turn].id)
        if len(further) > 1 or (further and len(view.ducks) > 1):
            yield Choice(title, text, further=tuple(further), key=key)
        elif actions:
            note = f"buys {view.loot_cap} at most" if kind is a.Loot else ""
            yield Choice(title, text, actions[0], key=key, note=note)


def _destinations(prompt: Prompt, view: DuckgeonView) -> Iterator[Choice]:
    """The moves that most people want. Any other is picked on the map."""
    moves = {index: move for index, move in enumerate(prompt.actions) if isinstance(move, a.Move)}
    here = view.ducks[view.turn].at
    assert here is not None
    vantages = {hint.target: hint for hint in prompt.hints if isinstance(hint, Vantage)}
    engaged = {index for vantage in vantages.values() for index in vantage.contact}

    def go(words: str, beastie: Beastie, index: int) -> Choice:
        move = moves[index]
        return Choice(f"{words} {name(beastie.id)}", "", move, note=space_name(move.to), target=beastie.id)

    alive = sorted((one for one in view.beasties if one.fatty), key=lambda one: _distance(here, one.spaces))
    near, far = [], []
    for beastie in alive:
        vantage = vantages.get(beastie.id, Vantage(beastie.id))
        if vantage.contact:
            near.append(
                go("Next to", beastie, min(vantage.contact, key=lambda i: _distance(moves[i].to, (here,))))
            )
        else:
            closest = min(vantage.sight or moves, key=lambda i: _distance(moves[i].to, beastie.spaces))
            far.append(go("Toward", beastie, closest))
    yield from (near + far)[:4]
    for beastie in alive[:1]:
        if clear := [i for i in vantages.get(beastie.id, Vantage("")).sight if i not in engaged]:
            yield go(
                "Well back from", beastie, max(clear, key=lambda i: _distance(moves[i].to, beastie.spaces))
            )
    yield Choice("Stay put", "", a.Move(here), note=space_name(here))


def _distance(at: At, spaces: tuple[At, ...]) -> int:
    return min((x - at[0]) ** 2 + (y - at[1]) ** 2 for x, y in spaces)
