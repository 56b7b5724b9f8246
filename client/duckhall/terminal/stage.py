"""Shows a room's updates one after another, at a pace that a person can follow."""

from collections.abc import Callable

from rich.text import Text

from duckhall.protocol import Action, Outcome, Played, Prompt, TurnBegan, Update, View
from duckhall.protocol.guide import Guide
from duckhall.protocol.types import types_of

from .board import Board
from .boards import board_of
from .ink import DANGER
from .pace import Pace
from .seating import Seating


class Stage:
    def __init__(
        self,
        seating: Seating,
        guide: Guide,
        pace: Pace,
        past: int,
        write: Callable[[Text], None],
        redraw: Callable[[], None],
    ) -> None:
        """Updates as far as the seq `past` happened before we came, and are not held."""
        self.seating = seating
        self.guide = guide
        self.pace = pace
        self.board: Board | None = None
        self.outcome: Outcome | None = None
        self.prompt: Prompt | None = None
        """The decision that the board is offering."""
        self.caught_up = False
        self._view: View | None = None
        """The position on the board."""
        self._past = past
        self._write = write
        self._redraw = redraw

    def add(self, update: Update) -> None:
        self.pace.add(update)
        self.caught_up = False
        if self.prompt and not self.is_open(self.prompt):
            self.offer(None)

    def is_open(self, prompt: Prompt) -> bool:
        latest = self.pace.latest
        return bool(latest and latest.prompt and latest.prompt.id == prompt.id)

    def offer(self, prompt: Prompt | None) -> None:
        self.prompt = prompt
        if self.board:
            self.board.offer(prompt)

    def press(self, key: str) -> Action | None:
        if key == "space" and not self.caught_up:
            self.pace.skip()
        return self.board.press(key) if self.board else None

    async def run(self) -> None:
        while True:
            update = await self.pace.next()
            if update.view:
                await self._perform(update)
            self.outcome = update.outcome
            # Where seats decide at once, a prompt does not wait for the others' moves to be shown.
            if update.prompt and not self.prompt and self.is_open(update.prompt):
                self.offer(update.prompt)
            if not self.pace.behind:
                self.caught_up = True
                self.pace.settle()
                self._redraw()

    async def _perform(self, update: Update) -> None:
        assert update.view
        board, types = self.board, types_of(self.guide.id)
        # In the middle of your own turn nothing is held, so that no key of yours is lost.
        mid_turn = update.prompt and not any(isinstance(event, TurnBegan) for event in update.events)
        for number, event in enumerate(update.events):
            if update.timed_out and isinstance(event, Played):
                late = self.seating.sentence(f"{{{event.seat}}} is out of time, so a bot moves.")
                self._write(Text.assemble(late, style=DANGER))
            if words := types.tell(event, update.view) if types.view else update.words[number]:
                self._write(self.seating.sentence(words))
            if self._view and update.changes:
                self._view = types.changed(self._view, update.changes[number])
            seconds = board.animate(event, self._view) if board and self._view else 0
            own = update.ack and (mid_turn or isinstance(event, Played))
            if update.seq > self._past and not own and (seconds := self.pace.allowance(seconds)):
                self._redraw()
                await self.pace.hold(seconds)
        self.board = board or board_of(self.guide.id)(self.seating, self.guide, update)
        self.board.show(update)
        self._view = update.view
