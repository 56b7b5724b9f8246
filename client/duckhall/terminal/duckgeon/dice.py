"""The dice of an attack, with both sums laid out."""

from rich.text import Text

from duckhall.protocol.duckgeon.content import ATTACKS_WITH
from duckhall.protocol.duckgeon.events import Attack
from duckhall.protocol.duckgeon.story import name
from duckhall.protocol.duckgeon.texts import STATS

from ..ink import ACCENT, BRIGHT, DANGER, FAINT
from ..seating import Seating


def draw_dice(attack: Attack, seating: Seating) -> Text:
    resist = attack.resist
    dice = [_die(die, ACCENT if goose else BRIGHT) for goose, die in enumerate(attack.dice)]
    stat = STATS[ATTACKS_WITH[attack.kind]]
    roll = Text("no roll", FAINT) if resist.die is None else _die((resist.die,), "#bcbcbc")
    names = [seating.sentence(name(who)) for who in (attack.attacker, attack.hit)]
    sums = [
        _sum([*dice, Text(f"{stat} {attack.stat}")], attack.modifier, attack.total),
        _sum([roll, Text(f"{STATS[resist.against]} {resist.stat}")], resist.modifier, resist.total),
    ]
    armour = f"less {attack.reduction} armour: " if attack.reduction and attack.total > resist.total else ""
    result = Text.assemble(
        (armour, FAINT),
        (f"{attack.damage} damage", f"bold {DANGER}") if attack.damage else ("no damage", FAINT),
    )
    notes = [Text("it strays!" if attack.hit != attack.target and not attack.also else "", DANGER), result]
    column = min(20, max(one.cell_len for one in names))
    for one in names:
        one.truncate(column, overflow="ellipsis", pad=True)
    lines = zip(names, sums, notes, strict=True)
    return Text("\n", no_wrap=True).join(
        Text.assemble(" ", who, "  ", total, "  ", note) for who, total, note in lines
    )


def _die(faces: tuple[int, ...], colour: str) -> Text:
    """One die as its faces. Each but the last is marked as having exploded."""
    exploded = [Text(f" {face}!", "bold #000000 on #ffd700") for face in faces[:-1]]
    return Text("»").join([*exploded, Text(f" {faces[-1]} ", f"bold #000000 on {colour}")])


def _sum(terms: list[Text], modifier: int, total: int) -> Text:
    bonus = f" {'+' if modifier > 0 else '-'} {abs(modifier)}" if modifier else ""
    return Text.assemble(Text(" + ").join(terms), bonus, " = ", (str(total), f"bold {BRIGHT}"))
