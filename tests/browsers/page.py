"""A browser's tab, used with real pointer and key events."""

from tests.rigs.waiting import wait_for

CONTROL, ENTER = "\ue009", "\ue007"
_COLLECT_ERRORS = """
    window.errors ??= [];
    window.onerror = (message) => errors.push(message);
    window.onunhandledrejection = ({ reason }) => errors.push(String(reason));
"""
_TEXTS = "return [...document.querySelectorAll(arguments[0])].map((one) => one.ariaLabel ?? one.textContent)"
_CENTRE = """
    const [selector, text, index] = arguments;
    const element = [...document.querySelectorAll(selector)]
        .filter((one) => !one.disabled && (!text || (one.ariaLabel ?? one.textContent) === text))
        .at(index);
    const moves = ({ playState, effect }) =>
        playState === "running" && effect.target?.contains(element) && effect.getTiming().iterations === 1;
    if (!element || document.getAnimations().some(moves)) return null;
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const box = element.getBoundingClientRect();
    const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    if (element.contains(document.elementFromPoint(x, y))) return { x, y };
    element.scrollIntoView({ block: "center", behavior: "instant" });
"""
_DOWN, _UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))


class Page:
    def __init__(self, command):
        self.command = command

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def open(self, url):
        self.command("Navigate", url=url)
        self.run(_COLLECT_ERRORS)

    def go(self, direction):
        """Press the browser's "Back" or "Forward"."""
        self.command(direction)
        self.run(_COLLECT_ERRORS)

    def texts(self, selector):
        """Each match's accessible label, or else its text."""
        return self.run(_TEXTS, selector)

    def value(self, label):
        return self.run("return document.querySelector(arguments[0])?.value", f'[aria-label="{label}"]')

    def _until(self, condition, what):
        try:
            return wait_for(condition)
        except AssertionError:
            shown = self.run("return `${location}\\n${document.body.innerText}`")
            raise AssertionError(f"There is no {what} at {shown}") from None

    def expect(self, selector, text=""):
        self._until(lambda: any(text in one for one in self.texts(selector)), f"{selector} with {text!r}")

    def _move_to(self, selector, text="", index=0):
        point = self._until(lambda: self.run(_CENTRE, selector, text, index), f"{selector} {text!r} to click")
        return {"type": "pointerMove", "duration": 0, **point}

    def _perform(self, kind, actions):
        self.command("PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click(self, selector, text="", index=0):
        self._perform("pointer", [self._move_to(selector, text, index), _DOWN, _UP])

    def press(self, label, within=""):
        self.click(f"{within} :is(button, a)", label)

    def drag(self, selector, start, end):
        first, last = self._move_to(selector, index=start), self._move_to(selector, index=end)
        halfway = first | {"x": (first["x"] + last["x"]) // 2}
        self._perform("pointer", [first, _DOWN, halfway, last, _UP])

    def type(self, label, text, holding=""):
        self.click(f'[aria-label="{label}"]')
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        if holding:
            keys = [{"type": "keyDown", "value": holding}, *keys, {"type": "keyUp", "value": holding}]
        self._perform("key", keys)
