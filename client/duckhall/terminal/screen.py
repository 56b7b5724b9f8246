"""One room, from its lobby to its result."""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input, Static

from duckhall.client import Link, Room
from duckhall.protocol import Action, Code, DuckhallError, Presence, Prompt, Refused, Said, Update
from duckhall.protocol.requests import CHAT_LENGTH
from duckhall.protocol.text import plain

from .help import Help
from .ink import DANGER, FAINT, keycaps
from .lobby import Lobby
from .log import Log
from .notices import CHOSEN_SEED, game_notice, gone_seat, lobby_notice, standing_in
from .options import OptionsForm
from .pace import Pace
from .player import PlayerDialog, QrDialog
from .seating import Seating
from .stage import Stage
from .status import chat_line, result, whose_turn
from .visit import Visit

OFFLINE = "Offline, and trying to reconnect. What you see may be out of date."
QUITTING = "Quit? q keeps your seat, g gives it up, and any other key stays."
_SIDE_LOG = 44


class RoomScreen(Screen[None]):
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    DEFAULT_CSS = f"""
    #top {{ height: 1; layout: horizontal; background: $panel; padding: 0 1; }}
    #title {{ width: 1fr; }}
    #turn {{ width: auto; }}
    Log {{ height: 1fr; border-top: solid $panel; padding: 0 1; border-title-color: $text; }}
    #notice {{ background: $warning; color: black; text-style: bold; padding: 0 1; }}
    #keys {{ height: 1; background: $panel; padding: 0 1; }}
    RoomScreen.wide #middle {{ layout: horizontal; }}
    RoomScreen.wide #board {{ width: 1fr; }}
    RoomScreen.wide Log {{ width: {_SIDE_LOG}; border-top: none; border-left: solid $panel; }}
    """

    class Moved(Message):
        """The player has sat down in another room."""

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self.visit = visit
        self.room: Room = visit.room
        self.seating = Seating(visit.client.player, self.room.table, self.room.presence)
        self.lobby = Lobby(visit, self.seating)
        self.panes = {name: Static(id=name) for name in ("turn", "board", "notice", "keys")}
        self.story = Log()
        self.chat = Input(placeholder="Say something. Esc goes back.", max_length=CHAT_LENGTH, compact=True)
        self.chat.display = False
        self.stage = self._new_stage(visit.past)
        self.online = True
        self.quitting = False
        self.notice = visit.greeting
        self._turn = Text()
        self._problem = ""

    def compose(self) -> ComposeResult:
        with Container(id="top"):
            title = Text.assemble(
                (plain(self.visit.guide.title), "bold"),
                (f"  {self.room.code}  ", FAINT),
                ("chosen seed  " * self.room.table.seed_chosen, DANGER),
                keycaps([("p", "you")]),
            )
            yield Static(title, id="title")
            yield self.panes["turn"]
        with Container(id="middle"):
            yield self.panes["board"]
            yield self.story
        yield self.panes["notice"]
        yield self.chat
        yield self.panes["keys"]

    def on_mount(self) -> None:
        if self.room.table.seed_chosen and self.room.view is not None:
            self.story.write(Text(CHOSEN_SEED, DANGER))
            if self.room.table.host != self.seating.player:  # the log soon scrolls past it
                self.notice = f"{self.notice} {CHOSEN_SEED}".strip()
        self.run_worker(self._listen())
        self.run_worker(self.stage.run(), group="stage")
        self.set_interval(0.25, self._draw_turn)

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        if not self.chat.display:
            event.stop()
            self.press(event.character.lower() if event.is_printable and event.character else event.key)
        elif event.key == "escape":
            self._show_chat(False)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.press("escape" if key == "esc" else key)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if text := event.value.strip():
            self._ask(partial(self.room.chat, text))
        self.chat.clear()
        self._show_chat(False)

    def press(self, key: str) -> None:
        stage, quitting = self.stage, self.quitting
        self.notice, self.quitting = "", False
        match key:
            case _ if self.lobby.question:
                if request := self.lobby.press(key):
                    self._ask(request)
            case "g" if quitting and self.online:
                self._ask(self._give_up)
            case "q" if quitting or not self.visit.seat_kept:
                self.app.exit()
            case _ if quitting:
                pass
            case "q":
                self.quitting = True
            case "t":
                self._show_chat(True)
            case "?":
                notes = stage.board.notes() if stage.board else []
                self.app.push_screen(Help(self.visit.guide, self.seating.table.options, notes))
            case "pageup" | "pagedown":
                self.story.turn_back(3 if key == "pageup" else -3)
            case "r" if stage.outcome and self.seating.mine is not None:
                self._ask(self._rematch)
            case "r" if standing_in(self.seating) and not self.room.outcome:
                self._ask(self.room.reclaim)
            case "w" if stage.outcome and self.seating.table.rematch:
                self._ask(self._watch_rematch)
            case "b" if (gone := gone_seat(self.room, self.seating)) is not None:
                self._ask(partial(self.room.stand_in, gone))
            case "p":
                self.app.push_screen(PlayerDialog(self.visit.client))
            case "i" if stage.board is None:
                self.app.push_screen(QrDialog("Invite", self.room.link, Text(plain(self.room.link))))
            case "c" if stage.board is None:
                self.app.copy_to_clipboard(self.room.link)
                self.notice = "Copied, if your terminal allows it. If not, hold Shift and select."
            case _ if not self.online:
                pass
            case "o" if stage.board is None and self.lobby.hosting:
                self._ask(self._change_options)
            case _ if stage.board is None:
                if request := self.lobby.press(key):
                    self._ask(request)
            case _:
                if (action := stage.press("space" if key == " " else key)) and (prompt := stage.prompt):
                    stage.offer(None)
                    self._ask(partial(self._act, prompt, action))
        self.redraw()

    def redraw(self) -> None:
        width, height = self.app.size
        wide = width >= max(80 + _SIDE_LOG, 4.5 * height)  # then the log stands beside the board
        self.set_class(wide, "wide")
        stage = self.stage
        drawn: RenderableType
        if stage.board is None:
            drawn = self.lobby.draw()
        else:
            room = (width - _SIDE_LOG, height - 3) if wide else (width, height - 1 - height // 4)
            cooperative = self.visit.guide.cooperative
            ending = result(stage.outcome, self.seating, cooperative, room[0]) if stage.outcome else []
            drawn = Group(stage.board.draw(room[0], room[1] - len(ending)), *ending)
        self.panes["board"].update(drawn)
        self.panes["keys"].update(keycaps(self._keys()), layout=False)
        notice = self.panes["notice"]
        notice.update(Text(words := self._notice()))
        notice.display = bool(words)
        self._draw_turn()

    def _notice(self) -> str:
        if self.quitting:
            return QUITTING if self.online else "Quit? q does, and any other key stays."
        if not self.online:
            return OFFLINE
        if self.stage.board is None:
            return self.lobby.question or plain(self.notice) or lobby_notice(self.seating, self._problem)
        return plain(self.notice) or game_notice(self.room, self.seating)

    def _keys(self) -> list[tuple[str, str]]:
        stage = self.stage
        keys = stage.board.keys() if stage.board else self.lobby.keys()
        if stage.outcome and self.seating.mine is not None:
            keys = [("r", "rematch")]
        elif stage.board and not (stage.caught_up or stage.prompt):
            keys = [("space", "skip ahead")]
        return [*keys, ("t", "chat"), ("?", "rules"), ("q", "quit")]

    def _draw_turn(self) -> None:
        current = self.stage.caught_up or self.stage.prompt is not None
        turn = whose_turn(self.room, self.seating, current) if self.online else Text("Offline")
        if self.seating.presence and (spectators := self.seating.presence.spectators):
            turn = Text.assemble((f"{spectators} watching  ", FAINT), turn)
        if turn != self._turn:
            self.panes["turn"].update(turn)
            self._turn = turn

    def _show_chat(self, shown: bool) -> None:
        self.chat.display = shown
        self.set_focus(self.chat if shown else None)

    def _new_stage(self, past: int) -> Stage:
        pace = Pace(self.visit.speed)
        return Stage(self.seating, self.visit.guide, pace, past, self.story.write, self.redraw)

    async def _listen(self) -> None:
        try:
            async for item in self.room.feed():
                match item:
                    case Update():
                        self._take(item)
                        continue
                    case Said():
                        self.story.write(chat_line(item, self.seating))
                    case Presence():
                        self.seating.presence = item
                    case Link(online):
                        self.online = online
                self.redraw()
        except DuckhallError as error:
            self.app.exit(error)

    def _take(self, update: Update) -> None:
        if update.reset:
            self.story.write(Text("The server has gone back to an earlier point in this room.", "bold"))
            self.stage = self._new_stage(self.room.seq)
            self.run_worker(self.stage.run(), group="stage", exclusive=True)
        self.seating.table, self._problem = self.room.table, update.problem
        if update.view is not None:
            self.lobby.question = ""
        self.stage.add(update)

    def _ask(self, request: Callable[[], Awaitable[object]]) -> None:
        """Make a request without holding up the screen. A refusal becomes the notice."""

        async def ask() -> None:
            try:
                await request()
            except DuckhallError as error:
                self.notice = str(error)
                self.redraw()

        self.run_worker(ask())

    async def _act(self, prompt: Prompt, action: Action) -> None:
        if self.stage.is_open(prompt):
            try:
                await self.room.act(action)
            except DuckhallError:
                if self.stage.is_open(prompt):
                    self.stage.offer(prompt)
                raise

    async def _change_options(self) -> None:
        if changes := await self.app.push_screen_wait(OptionsForm(self.seating.table, self.visit.guide)):
            await self.room.configure(**changes)

    async def _give_up(self) -> None:
        await self.room.leave()
        self.visit.left = True
        self.app.exit()

    async def _rematch(self) -> None:
        try:
            self._move_to(await self.room.rematch())
        except Refused as refusal:
            if refusal.code not in (Code.ROOM_FULL, Code.REMOVED):
                raise
            raise Refused(refusal.code, f"{refusal} Press w.") from None

    async def _watch_rematch(self) -> None:
        room = await self.visit.client.watch(self.seating.table.rematch, after=0)
        self._move_to(room, past=room.seq)

    def _move_to(self, room: Room, past: int = 0) -> None:
        self.visit.room, self.visit.past, self.visit.greeting = room, past, ""
        self.post_message(self.Moved())
