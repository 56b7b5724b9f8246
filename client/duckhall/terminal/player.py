"""Dialogs over a room: your name and devices, and a QR code."""

from collections.abc import Awaitable
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from duckhall.client import Client
from duckhall.protocol import DuckhallError
from duckhall.protocol.requests import NAME_LENGTH

from .ink import clipped, keycaps
from .qr import link_instructions, qr_code

_CSS = """
{0} {{ align: center middle; }}
{0} VerticalScroll {{ height: auto; max-height: 100%; max-width: 80; border: round ansi_bright_cyan; }}
"""


class QrDialog(ModalScreen[None]):
    BINDINGS: ClassVar = [("escape,q,enter", "dismiss")]
    DEFAULT_CSS = _CSS.format("QrDialog")

    def __init__(self, title: str, url: str, caption: Text) -> None:
        super().__init__()
        self._heading = title
        self._content = Group(qr_code(url), caption)

    def compose(self) -> ComposeResult:
        with VerticalScroll() as page:
            page.border_title, page.border_subtitle = self._heading, "esc close"
            yield Static(self._content)


class PlayerDialog(ModalScreen[None]):
    AUTO_FOCUS = ""
    DEFAULT_CSS = _CSS.format("PlayerDialog")

    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client
        self._text = Static()
        self._input = Input(placeholder="Your new name", max_length=NAME_LENGTH, compact=True)
        self._input.display = False
        self._confirming = False

    def compose(self) -> ComposeResult:
        with VerticalScroll() as page:
            page.border_title, page.border_subtitle = "You", "esc close"
            yield self._text
            yield self._input

    def on_mount(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        if event.key == "escape" or not self._input.display:
            event.stop()
            self._press(event.key.lower())

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self._press(key)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._input.display = False
        self.set_focus(None)
        self._ask(self._rename(event.value))

    def _press(self, key: str) -> None:
        confirming, self._confirming = self._confirming, False
        match key:
            case "y" if confirming:
                self._ask(self._sign_out_others())
            case _ if confirming:
                self._draw()
            case "escape" | "q":
                self.dismiss()
            case "n":
                self._input.clear()
                self._input.display = True
                self.set_focus(self._input)
            case "l":
                self._ask(self._link())
            case "s":
                self._confirming = True
                self._draw("Sign out every device but this one? y does, and any other key does not.")

    def _draw(self, notice: str = "") -> None:
        keys = keycaps([("n", "change name"), ("l", "link a device"), ("s", "sign other devices out")])
        name = clipped(self._client.name, NAME_LENGTH, "bold")
        self._text.update(Text.assemble("You are ", name, ".\n\n", keys, "\n\n", clipped(notice, 200)))

    def _ask(self, request: Awaitable[str]) -> None:
        """Make a request, and show what it says or why it was refused."""

        async def ask() -> None:
            try:
                self._draw(await request)
            except DuckhallError as error:
                self._draw(str(error))

        self._draw("Asking the server…")
        self.run_worker(ask())

    async def _rename(self, name: str) -> str:
        await self._client.rename(name)
        return "Your name is changed."

    async def _link(self) -> str:
        link = await self._client.link()
        self.app.push_screen(QrDialog("Link a device", link.url, link_instructions(self._client, link)))
        return ""

    async def _sign_out_others(self) -> str:
        await self._client.sign_out_others()
        return "Your other devices are signed out."
