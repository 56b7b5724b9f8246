"""The Room, who is in it, the last dice, and what you can do."""

from textwrap import wrap

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from duckhall.protocol import Action, Event, Prompt, Update, View
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.events import Attack, Entered, Moved
from duckhall.protocol.duckgeon.story import space_name
from duckhall.protocol.duckgeon.texts import DuckgeonGuide
from duckhall.protocol.duckgeon.view import At, Beastie, DuckgeonView
from duckhall.protocol.guide import Entry, Guide
from duckhall.protocol.text import plain

from ..ink import ACCENT, BRIGHT, DANGER, FAINT, clipped
from ..seating import Seating
from .chamber import draw_map, occupants
from .choices import choices
from .dice import draw_dice
from .menu import Menu
from .roster import draw_roster

_LEGEND = (
    "█ is wall. ▓ is a tall Object, which blocks sight, and ▄ a low one, which does not. "
    "♥ is Fatty, Q is Quack, P is Peanut Brain, and ◆ is a goose die. "
    "On a token, ↓ is fallen and z is asleep. "
    "When you move, ! marks the spaces next to a Beastie, and • those with one in sight."
)
_ROSTER_WIDTH = 31
_SECONDS: dict[type, float] = {
    e.Attack: 1.3,
    e.Entered: 1.5,
    e.Cleared: 1.0,
    e.LootRolled: 1.0,
    e.Downed: 0.8,
    e.Died: 0.8,
    e.Sprung: 0.7,
    e.Rose: 0.7,
    e.Healed: 0.6,
    e.Gained: 0.6,
    e.Moved: 0.4,
    e.Slain: 0.3,
    e.Goosed: 0.3,
    e.Looted: 0.3,
    e.Enlisted: 0.3,
}
"""How long each event is held."""


class DuckgeonBoard:
    view: DuckgeonView
    moment: Event | None
    """The event that is being shown."""

    def __init__(self, seating: Seating, guide: Guide, update: Update) -> None:
        self.seating = seating
        assert isinstance(guide, DuckgeonGuide)
        self.guide = guide
        self.menu: Menu | None = None
        self.attack: Attack | None = None
        self.show(update)

    def animate(self, event: Event, view: View) -> float:
        assert isinstance(view, DuckgeonView)
        self.view = view
        if isinstance(event, Attack | Entered):
            self.attack = event if isinstance(event, Attack) else None
        self.moment = event
        return _SECONDS.get(type(event), 0)

    def show(self, update: Update) -> None:
        assert isinstance(update.view, DuckgeonView)
        view = self.view = update.view
        self.moment = None
        breeds = {one.id: one for one in (*self.guide.beasties, *(view.room.notes if view.room else ()))}
        self.entries = {one.id: one for one in (*self.guide.classes, *self.guide.cards)}
        self.entries |= {one.id: _described(one, breeds[one.breed]) for one in view.beasties}

    def offer(self, prompt: Prompt | None) -> None:
        self.menu = Menu(prompt, self.view, choices(prompt, self.view, self.entries)) if prompt else None

    def press(self, key: str) -> Action | None:
        return self.menu.press(key) if self.menu else None

    def keys(self) -> list[tuple[str, str]]:
        if not self.menu:
            return []
        arrows = ("←↑↓→", "any space" if self.menu.moves else "look")
        return [arrows, ("enter", "pick"), *[("esc", "back")] * bool(self.menu.parent)]

    def notes(self) -> list[Entry]:
        view = self.view
        notes = [Entry("map", "The map", _LEGEND)]
        notes += [
            self.entries[one.id]
            for one in {one.breed: one for one in view.beasties}.values()
            if one.id in self.entries
        ]
        for snare in view.room.snares if view.room else ():
            rounds = ", ".join(map(str, snare.rounds))
            notes.append(Entry("snare", snare.title, f"A Snare, on rounds {rounds}. {snare.text}"))
        for duck, seat in zip(view.ducks, self.seating.table.seats, strict=True):
            if duck.duck_class:
                cards = ", ".join(self.entries[card].title for card in duck.cards)
                text = f"Quack {duck.quack}, Peanut Brain {duck.peanut_brain}. Holds {cards}."
                notes.append(Entry(duck.id, f"{seat.name} the {self.entries[duck.duck_class].title}", text))
        return [*notes, *self.guide.classes]

    def draw(self, width: int, height: int) -> RenderableType:
        view = self.view
        if view.room is None:
            roster = draw_roster(view, self.seating, self.entries, self._focus(), width, len(view.ducks))
            return Group(self._heading(), roster, Text(), *self._decision(width, 6, 3))
        rows, gap = (5, [Text()]) if height >= 30 else (3, [])
        below = [*gap, draw_dice(self.attack, self.seating) if self.attack else Text("\n"), *gap]
        above = height - 6 - rows - 2 * len(gap)
        above = max(above, min(1 + len(view.room.map), above + 2))  # a tall map borrows from the log
        if view.offer:
            below, rows = below[: len(gap)], rows + 2 + len(gap)
        looking = self.menu and self.menu.at
        focus = looking or next(
            (at for at, who in occupants(view).items() if who.id == self._focus()), (0, 0)
        )
        chamber = draw_map(view, self._marks(), focus, width - _ROSTER_WIDTH - 1, above)
        left = chamber.split()[0].cell_len + 1
        top = Table.grid()
        top.add_column(width=left)
        top.add_row(
            chamber, draw_roster(view, self.seating, self.entries, self._focus(), width - left, above)
        )
        return Group(self._heading(), top, *below, *self._decision(width, rows))

    def _heading(self) -> Text:
        view, booster = self.view, self.view.booster
        if view.room is None:
            return Text.assemble(" ", clipped(view.quest, 60, "bold"), (f"  {view.rooms} Rooms", FAINT))
        fighting = view.phase in ("fight", "move")
        snare = fighting and any(view.round + 1 in snare.rounds for snare in view.room.snares)
        return Text.assemble(
            f" Room {view.room.number}/{view.rooms} ",
            clipped(view.room.title, 24, "bold"),
            (f"  Round {view.round}  " + f"Loot {view.loot}  " * bool(view.loot_cap), FAINT),
            (f"Booster {booster.at}/{booster.end}", DANGER if booster.end - booster.at <= 4 else FAINT),
            ("  Snare next!" * snare, DANGER),
            no_wrap=True,
            overflow="ellipsis",
        )

    def _focus(self) -> str:
        """The id of the figure to point at, and to keep in view."""
        match self.moment:
            case Attack(attacker=who) | Moved(who):
                return who
        aiming = self.menu and not self.menu.moves and self.menu.choice.target
        return aiming or self.view.ducks[self.view.turn].id

    def _marks(self) -> dict[At, tuple[str, str]]:
        menu, present = self.menu, occupants(self.view)
        match self.moment:
            case Moved(_, path):
                return dict.fromkeys(path, ("·", "#444444"))
            case Attack(attacker=attacker, hit=hit):
                colours = {attacker: BRIGHT, hit: DANGER}
                return {at: ("", colours[who.id]) for at, who in present.items() if who.id in colours}
        if menu is None:
            return {}
        marks = dict.fromkeys(menu.moves, ("·", "#005f5f"))
        marks |= {at: ("•", "#005f5f") for spaces in menu.sight.values() for at in spaces}
        marks |= {at: ("!", "#875f00") for spaces in menu.contact.values() for at in spaces}
        if menu.at:
            return marks | {menu.at: ("[ ]" if menu.at in menu.moves else "x", BRIGHT)}
        aimed = menu.choice.swept or (menu.choice.target,)
        return {at: ("", BRIGHT) for at, who in present.items() if who.id in aimed}

    def _decision(self, width: int, rows: int, told: int = 2) -> list[RenderableType]:
        """The question, the menu and its help. Their height is fixed, so that nothing jumps."""
        menu = self.menu
        if menu is None:
            return (
                []
                if self.view.phase in ("won", "lost")
                else [_lines(self._funkards(), width, 1 + rows + told)]
            )
        text = _outlook(menu, menu.at) if menu.at else menu.choice.text
        return [self._question(menu), menu.draw(self.seating, width, rows), _lines(text, width, told)]

    def _question(self, menu: Menu) -> Text:
        view = self.view
        questions = {
            "class": "Pick your Class.",
            "loot": f"Pick a Funkard from the loot. The party may take {view.picks}.",
            "move": f"Move up to {view.steps}: pick a number, or any lit space.",
        }
        question = (
            f"{menu.parent.title}: on whom?" if menu.parent else questions.get(view.phase, "Spend a die.")
        )
        dice = f"  {'■ ' * view.dice}{view.dice} left" if view.phase in ("fight", "move") else ""
        return Text.assemble(" ", (question, f"bold {BRIGHT}"), (dice, ACCENT))

    def _funkards(self) -> str:
        mine = self.seating.mine
        cards = () if mine is None else self.view.ducks[mine].cards
        return f"Your Funkards: {', '.join(self.entries[card].title for card in cards)}." if cards else ""


def _described(beastie: Beastie, breed: Entry) -> Entry:
    stats = f"Fatty {beastie.fatty}, Quack {beastie.quack}, Peanut Brain {beastie.peanut_brain}."
    return Entry(beastie.id, breed.title, f"{stats} {breed.text}")


def _outlook(menu: Menu, at: At) -> str:
    """What moving to a space would bring within reach."""
    if at not in menu.moves:
        return f"{space_name(at)} is out of reach."
    near = [who for who, spaces in menu.contact.items() if at in spaces]
    seen = [who for who, spaces in menu.sight.items() if at in spaces and who not in near]
    parts = [f"{words} {', '.join(names)}" for words, names in (("next to", near), ("sees", seen)) if names]
    return f"{space_name(at)}: {'; '.join(parts) or 'no Beastie in sight'}."


def _lines(words: str, width: int, count: int) -> Text:
    """Quiet text, wrapped to exactly this many lines."""
    lines = wrap(plain(words), max(width - 2, 2), max_lines=count, placeholder=" …")
    return Text("\n".join(f" {line}" for line in (lines + [""] * count)[:count]), "#b2b2b2", no_wrap=True)
