"""The players, the pond and your hand."""

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from duckhall.protocol import Action, Event, Played, Prompt, Update, View
from duckhall.protocol.guide import Entry, Guide
from duckhall.protocol.sitting_ducks.events import Shot
from duckhall.protocol.sitting_ducks.view import SittingDucksView

from ..help import cards_in_play
from ..ink import ACCENT, BRIGHT, DANGER, DARK, FAINT, SEAT_COLOURS, pips, presses
from ..seating import Seating
from .picking import Picking
from .pond import draw_pond

_LEGEND = (
    "Space 1 is the front. The dots beside a name are that player's ducks. "
    "Pick a card and then a lit space, by number, with the arrow keys and Enter, or with the mouse."
)
_QUESTIONS = {
    "double_barrel": ["Pick the front one of the two spaces."],
    "double_barrel/rulebook": ["Pick a space. The one behind it gets a target too, if it is free."],
    "two_birds": ["Pick the front one of the two ducks."],
    "misfire": ["Pick the target to use up.", "Pick the duck to shoot."],
    "bump_left": ["Pick the target to move."],
    "bump_right": ["Pick the target to move."],
    "duck_and_cover": ["Pick the duck to hide.", "Pick the duck to hide behind."],
    "disorderly_conduct": ["Pick two spaces to swap, as often as you like. Enter plays it.", "Swap it with?"],
}


class SittingDucksBoard:
    def __init__(self, seating: Seating, guide: Guide, update: Update) -> None:
        self.seating = seating
        self.cards = cards_in_play(guide, seating.table.options)
        self.picking: Picking | None = None
        self.show(update)

    def animate(self, event: Event, view: View) -> float:
        if isinstance(event, Shot):
            self.shots.append(event)
            return 0.7
        return 1.0 if isinstance(event, Played) else 0

    def show(self, update: Update) -> None:
        assert isinstance(update.view, SittingDucksView)
        self.view = update.view
        self.hand = update.you.hand if update.you and not update.outcome else ()
        self.over = update.outcome is not None
        self.shots: list[Shot] = []

    def offer(self, prompt: Prompt | None) -> None:
        self.picking = Picking(prompt, self.hand, len(self.view.line)) if prompt else None

    def press(self, key: str) -> Action | None:
        return self.picking.press(key) if self.picking else None

    def keys(self) -> list[tuple[str, str]]:
        if not self.picking:
            return []
        if self.picking.card is None:
            return [("1-3", "card"), ("←→", "move"), ("enter", "pick")]
        return [(f"1-{len(self.view.line)}", "space"), ("←→", "move"), ("enter", "play"), ("esc", "back")]

    def notes(self) -> list[Entry]:
        return [Entry("pond", "The pond", _LEGEND)]

    def draw(self, width: int, height: int) -> RenderableType:
        spaces = len(self.view.line)
        space = min(width // spaces, 26)
        large = space >= 18 and height >= 22
        gap = [Text()] * (height >= 22)
        parts: list[RenderableType] = [
            *gap,
            self._players(space * spaces),
            *gap,
            draw_pond(self.view, self.seating, self.picking, self.shots, space, large),
        ]
        return Group(*parts, self._hand(space * 2), self._question()) if self.hand else Group(*parts)

    def _players(self, width: int) -> Table:
        seats = len(self.view.ducks)
        across = 2 if seats == 4 and width < 108 else seats if seats * 26 <= width else 3
        grid = Table.grid()
        for _ in range(across):
            grid.add_column(width=width // across, no_wrap=True)
        for first in range(0, seats, across):
            grid.add_row(*(self._player(seat, width // across) for seat in range(seats)[first:][:across]))
        return grid

    def _player(self, seat: int, width: int) -> Text:
        status = self.seating.status(seat)
        return Text.assemble(
            ("▸" if seat == self.view.turn and not self.over else " ", f"bold {BRIGHT}"),
            pips(self.view.ducks[seat], 5, SEAT_COLOURS[seat]),
            " ",
            self.seating.name(seat, width - 9 - len(status)),
            " ",
            status,
        )

    def _hand(self, width: int) -> Table:
        grid = Table.grid()
        grid.add_row(*(self._card(place, width) for place in range(len(self.hand))))
        return grid

    def _card(self, place: int, width: int) -> Panel:
        name, picking = self.hand[place], self.picking
        card = self.cards[name]
        why = picking.whys.get(name) if picking else None
        chosen = picking and place == (picking.cursor if picking.card is None else picking.card)
        live = picking and picking.card is None and (picking.discarding or not why)
        colour = BRIGHT if chosen else ACCENT if live else DARK
        return Panel(
            Text(card.text, FAINT if why or (picking and not live and not chosen) else ""),
            box.HEAVY if chosen else box.ROUNDED,
            title=Text(f"{place + 1} {card.title}", f"bold {colour if chosen or live else FAINT}"),
            title_align="left",
            subtitle=Text("cannot be played", DANGER) if why else None,
            border_style=colour,
            style=presses(f"card {place}"),
            width=width,
            height=6 if width < 30 and len(card.text) > 66 else 5,
        )

    def _question(self) -> Text:
        picking = self.picking
        if picking is None:
            return Text()
        if picking.card is None:
            question = "No card can be played. Pick one to discard." if picking.discarding else "Pick a card."
        elif picking.options == [None]:
            title = self.cards[self.hand[picking.card]].title
            question = f"Enter {'discards' if picking.discarding else 'plays'} {title}."
        else:
            card = self.hand[picking.card]
            questions = _QUESTIONS.get(self.cards[card].id) or _QUESTIONS.get(card, ["Pick a lit space."])
            question = questions[len(picking.spaces)]
        unplayable = picking.whys.items() if picking.card is None else ()
        whys = " ".join(f"{self.cards[card].title}: {why}" for card, why in unplayable)
        aside = (picking.complaint, DANGER) if picking.complaint else (whys, FAINT)
        return Text.assemble(" ", (question, f"bold {BRIGHT}"), " ", aside, no_wrap=True, overflow="ellipsis")
