"""The ways in which a bot can fail, and how each is put into words."""

import reprlib
from itertools import takewhile
from pathlib import Path
from traceback import StackSummary, TracebackException
from typing import Literal, Self

from duckhall.protocol import DuckhallError

type Kind = Literal["raised", "illegal", "hung", "exited"]

VERBS: dict[Kind, str] = {
    "raised": "raised",
    "illegal": "played illegally",
    "hung": "hung",
    "exited": "exited",
}

MESSAGE_LENGTH = 1000
TRACEBACK_LENGTH = 20_000

_PACKAGE = Path(__file__).parents[1]
_HOSTS = tuple(
    str(_PACKAGE / part) for part in ("lab", "bots/entrants.py", "bots/isolated.py", "bots/loading.py")
)
"""The code that calls bots. Its frames are left out of their tracebacks."""

_repr = reprlib.Repr(maxstring=200, maxother=200, maxdict=10).repr


def encodable(text: str) -> str:
    """The text with any lone surrogate escaped, so that it can be printed and saved."""
    return text.encode(errors="backslashreplace").decode()


class BotError(DuckhallError):
    """A bot's failure. Its texts are bounded and encodable, whatever the bot put in them."""

    def __init__(self, kind: Kind, message: str, traceback: str = "") -> None:
        self.kind = kind
        self.message = encodable(message[:MESSAGE_LENGTH])
        self.traceback = encodable(traceback[:TRACEBACK_LENGTH])
        super().__init__(kind, self.message, self.traceback)

    def __str__(self) -> str:
        return self.message

    @classmethod
    def raised(cls, error: BaseException) -> BotError:
        if isinstance(error, BotError):
            return error
        told = TracebackException.from_exception(error)
        told.stack = StackSummary.from_list([f for f in told.stack if not f.filename.startswith(_HOSTS)])
        fault = cls("raised", f"{type(error).__name__}: {told}", "".join(told.format()))
        fault.__cause__ = error
        return fault

    @classmethod
    def illegal(cls, answer: object, cause: object) -> Self:
        return cls("illegal", f"It returned {_repr(answer)}. {cause}")

    @classmethod
    def no_action(cls, answer: object, cause: object) -> Self:
        return cls("illegal", f"It returned {_repr(answer)}, which is not an action ({cause}).")

    @classmethod
    def hung(cls, seconds: float, stack: str = "") -> Self:
        return cls("hung", f"It gave no answer in {seconds:.3g} s.", _traceback(stack))

    @classmethod
    def hung_loading(cls, seconds: float, stack: str = "") -> Self:
        return cls(
            "hung", f"It did not load in {seconds:g} s. --move-seconds sets the limit.", _traceback(stack)
        )

    @classmethod
    def exited(cls, code: int | None, stack: str = "") -> Self:
        return cls("exited", f"Its process ended with code {code}.", _traceback(stack))


def _traceback(stack: str) -> str:
    """The bot's own frames in a stack that has the latest call first, as `faulthandler` writes it."""
    lines = [line for line in stack.splitlines(keepends=True) if line.startswith("  File")]
    own = takewhile(lambda line: not line.removeprefix('  File "').startswith(_HOSTS), lines)
    frames = [line for line in own if "<frozen importlib" not in line]
    return "".join(["Traceback (most recent call last):\n", *reversed(frames)]) if frames else ""
