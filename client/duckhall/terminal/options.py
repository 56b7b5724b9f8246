"""The form in which a host changes a room's options."""

from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Checkbox, Input, Select, Static

from duckhall.protocol import Refused, Table
from duckhall.protocol.guide import Guide, Setting
from duckhall.protocol.text import plain

from .ink import DANGER, FAINT
from .settings import allowed, is_switch, read_value, values_of

CLOCK = Setting("turn_seconds", "Seconds to decide", "0 is no clock.", default=0.0, least=0)
PUBLIC = Setting("public", "Public room", "Anyone can find it in the hall.", default=False)

type Field = Checkbox | Select[str] | Input


class OptionsForm(ModalScreen[dict[str, Any]]):
    """It ends with the arguments of `Room.configure`, or with None if it is cancelled."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar = [("escape", "dismiss")]
    DEFAULT_CSS = """
    OptionsForm { align: center middle; }
    OptionsForm VerticalScroll {
        width: 76; height: auto; max-height: 100%; border: round ansi_bright_cyan; padding: 0 1;
    }
    OptionsForm Horizontal { height: auto; }
    OptionsForm .title { width: 24; }
    OptionsForm .note { margin-left: 24; }
    OptionsForm Input, OptionsForm Select, OptionsForm Checkbox { width: 1fr; }
    """

    def __init__(self, table: Table, guide: Guide) -> None:
        super().__init__()
        values = values_of(table, guide)
        self.room = [
            (CLOCK, _field(CLOCK, f"{table.turn_seconds:g}")),
            (PUBLIC, _field(PUBLIC, table.public)),
        ]
        self.game = [(setting, _field(setting, values[setting.id])) for setting in guide.settings]
        self.complaint = Static()

    def compose(self) -> ComposeResult:
        with VerticalScroll(can_focus=False) as form:
            form.border_title, form.border_subtitle = (
                "Options",
                "tab next · enter change or save · esc cancel",
            )
            for setting, field in [*self.room, *self.game]:
                yield Horizontal(Static(Text(plain(setting.title), "bold"), classes="title"), field)
                number = isinstance(field, Input) and not isinstance(setting.default, str)
                note = f"{setting.text} {f'{allowed(setting).capitalize()}.' * number}"
                if note := note.strip():
                    yield Static(Text(plain(note), FAINT), classes="note")
            yield Button("Save", "primary", compact=True)
            yield self.complaint

    def on_checkbox_changed(self, change: Checkbox.Changed) -> None:
        change.checkbox.label = "on" if change.value else "off"

    @on(Button.Pressed)
    @on(Input.Submitted)
    def save(self) -> None:
        try:
            room, game = (
                {setting.id: read_value(setting, str(field.value)) for setting, field in fields}
                for fields in (self.room, self.game)
            )
        except Refused as refusal:
            self.complaint.update(Text(plain(refusal.message), DANGER))
            self.complaint.scroll_visible(animate=False)
        else:
            self.dismiss({**room, "options": game})


def _field(setting: Setting, value: Any) -> Field:
    if is_switch(setting):
        return Checkbox("on" if value else "off", bool(value), compact=True)
    if not setting.choices:
        return Input(str(value), compact=True)
    ids = [choice.id for choice in setting.choices]
    choices = [(Text(plain(choice.title)), choice.id) for choice in setting.choices]
    return Select(choices, value=str(value) if str(value) in ids else ids[0], allow_blank=False, compact=True)
