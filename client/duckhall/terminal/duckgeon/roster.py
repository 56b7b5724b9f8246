"""Everyone in the Room: a line each, or where space is short, a line for each breed."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from duckhall.protocol.duckgeon.view import Beastie, Duck, DuckgeonView
from duckhall.protocol.guide import Entry

from ..ink import ACCENT, BRIGHT, DANGER, FAINT, GOOD, clipped, window
from ..seating import Seating
from .chamber import token

_WIDEST = 56


def draw_roster(
    view: DuckgeonView, seating: Seating, entries: Mapping[str, Entry], focus: str, width: int, height: int
) -> Text:
    """The ducks and the Beasties. Every duck is shown, and breeds that do not fit scroll with the focus."""
    width = min(width - 1, _WIDEST)
    lines = []
    for seat, duck in enumerate(view.ducks):
        title = Text(entries[duck.duck_class].title if duck.duck_class else "")
        name = Text(" ").join(filter(None, [seating.name(seat, 12), seating.status(seat), title]))
        lines.append(_line([duck], name, focus, width))
    room = height - len(lines)
    packs: dict[str, list[Beastie]] = {}
    for one in sorted(view.beasties, key=lambda one: one.breed):
        packs.setdefault(one.id if len(view.beasties) <= room else one.breed, []).append(one)
    listed = list(packs.values())
    place = next((place for place, pack in enumerate(listed) if focus in [one.id for one in pack]), 0)
    shown = window(len(listed), room if len(listed) <= room else max(1, room - 1), place)
    lines += [Text()] * (len(listed) < room)
    for pack in listed[shown.start : shown.stop]:
        title = clipped(pack[0].id if len(pack) == 1 else pack[0].id.rpartition(" ")[0], width)
        lines.append(_line(pack, title, focus, width))
    if len(shown) < len(listed):
        lines.append(Text(f"     and {len(listed) - len(shown)} more kinds", FAINT))
    return Text("\n", no_wrap=True).join(lines)


def _line(pack: Sequence[Duck | Beastie], name: Text, focus: str, width: int) -> Text:
    who, alone = pack[0], len(pack) == 1
    stats = _condition(who) if alone else Text()
    if who.max_fatty:
        fatty = f"{who.fatty}/{who.max_fatty}" if alone else ",".join(str(one.fatty) for one in pack)
        stats.append(f" {'♥' + fatty:>6}", GOOD if who.fatty * 2 > who.max_fatty or not alone else DANGER)
        stats.append(f" Q{who.quack}", FAINT)
        if width >= 48:
            stats.append(f" P{who.peanut_brain}" + (f" -{who.armour}d" if who.armour else "    "), FAINT)
    name.truncate(max(1, width - 5 - stats.cell_len), overflow="ellipsis", pad=True)
    pointer = ("▸" if focus in [one.id for one in pack] else " ", f"bold {BRIGHT}")
    return Text.assemble(pointer, token(who, numbered=alone), " ", name, stats)


def _condition(who: Duck | Beastie) -> Text:
    if who.asleep:
        return Text.assemble((" asleep", ACCENT))
    if isinstance(who, Beastie):
        return Text.assemble(
            (f" {who.lives} lives" if who.lives > 1 else "" if who.fatty else " fallen", DANGER)
        )
    if who.dead or who.down:
        return Text.assemble((" DEAD" if who.dead else f" DOWN {who.down}", f"bold {DANGER}"))
    return Text.assemble((f" {'◆' * who.geese}" if who.geese else "", ACCENT))
