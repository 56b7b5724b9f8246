"""What the browser tests share: devices, the way to a table, and checks that hold for every screen."""

import json
from base64 import b64encode
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.web.tap import creating

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 30_000
NODE_MODULES = Path(__file__).parents[2] / "node_modules"
AXE = NODE_MODULES / "axe-core/axe.min.js"

# Chromium itself logs these, and no page can stop it: a server that is down, and a refusal over HTTP.
_FROM_THE_NETWORK = ("WebSocket connection to", "net::ERR_CONNECTION", "status of 400", "status of 422")


class Visitor:
    """One person's browser, and the errors in its console."""

    def __init__(self, browser, url, name, device, animated):
        site = urlsplit(url)
        saved = {"name": name, "pace": None if animated else "Instant"}
        items = [
            {"name": f"duckhall.1:{site.path or '/'}:{key}", "value": saved[key]}
            for key in saved
            if saved[key]
        ]
        context = browser.new_context(
            **device,
            reduced_motion="no-preference" if animated else "reduce",
            storage_state={"origins": [{"origin": f"{site.scheme}://{site.netloc}", "localStorage": items}]},
        )
        context.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and not any(text in message.text for text in _FROM_THE_NETWORK):
            self.errors.append(f"{message.text} ({message.location['url']})")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab_to(target, *keys):
    """Reach a control with the Tab key, and press these keys there, or else Enter."""
    keyboard = target.page.keyboard
    expect(target).to_be_visible()
    for _ in range(30):
        if target.evaluate("(target) => target === document.activeElement"):
            for key in keys or ["Enter"]:
                keyboard.press(key)
            return
        keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def from_hall(page, game, way):
    """Press one of a game's buttons in the hall, such as "Play with bots" or "Make a room"."""
    button(page.get_by_role("region", name=game), way).click()
    page.wait_for_url("**/?room=*")


def seat_two_and_a_bot(visit, url, game, **guests):
    """Ada makes a room with no clock, Bo comes by its link, a bot sits down, and the game starts."""
    ada = visit(url, name="Ada")
    from_hall(ada, game, "Make a room")
    ada.get_by_label("Time to decide").select_option("No clock")
    bo = visit(ada.url, **guests)
    bo.get_by_label("Your name").fill("Bo")
    button(bo, "Join").click()
    expect(button(ada, "Remove Bo")).to_be_visible()
    button(ada, "Greedy, medium bot in seat 3").click()
    button(ada, "Start the game").click()
    for page in (ada, bo):
        expect(page.locator(".board")).to_be_visible()
    return ada, bo


def assert_usable(page):
    """The screen fits the window's width, and axe-core finds nothing serious on it."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate(
        "axe.run({ resultTypes: ['violations'], preload: false }).then((run) => run.violations)"
    )
    serious = [
        (one["id"], [(node["target"], node["failureSummary"]) for node in one["nodes"]])
        for one in found
        if one["impact"] in ("serious", "critical")
    ]
    assert not serious, json.dumps(serious, indent=1)


def lobby_of_two(visit, url, game="Sitting Ducks", **hosts):
    """Ada makes a room, and Bo sits down in it."""
    ada = visit(url, name="Ada", **hosts)
    from_hall(ada, game, "Make a room")
    bo = visit(ada.url, name="Bo")
    expect(button(ada, "Remove Bo")).to_be_visible()
    return ada, bo


def finish_a_game(visit, url):
    """Ada and Bo, at the result of a game that their clocks played out."""
    ada, bo = lobby_of_two(visit, url, before=creating(turn_seconds=0.1))
    button(ada, "Start the game").click()
    for page in (ada, bo):
        expect(page.locator(".podium")).to_be_visible()
    return ada, bo


def code_of(page):
    return parse_qs(urlsplit(page.url).query)["room"][0]


def scan(page):
    """What the QR code on the screen says, by a decoder that shares no code with the encoder."""
    picture = b64encode(page.get_by_role("img", name="QR code").screenshot()).decode()
    page.evaluate(f"() => {{ {(NODE_MODULES / 'jsqr/dist/jsQR.js').read_text()} }}")
    return page.evaluate(
        """async (picture) => {
            const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
            await image.decode();
            const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
            canvas.drawImage(image, 0, 0);
            const { data, width, height } = canvas.getImageData(0, 0, image.width, image.height);
            return jsQR(data, width, height).data;
        }""",
        picture,
    )
