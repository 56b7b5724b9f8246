"""Why a request can be refused, and the one family of exceptions."""

from enum import StrEnum

SIGNED_OUT = "This device was signed out."
"""The message of a `bad_token` for a token that once worked, and the reason when its socket is closed."""


class Code(StrEnum):
    """The cause of an error. After `unavailable` or `rate_limited`, the same request may be sent again."""

    BAD_MESSAGE = "bad_message"
    UNSUPPORTED_PROTOCOL = "unsupported_protocol"
    BAD_TOKEN = "bad_token"
    BAD_LINK = "bad_link"
    BAD_OPTIONS = "bad_options"
    NO_SUCH_ROOM = "no_such_room"
    ROOM_FULL = "room_full"
    REMOVED = "removed"
    NOT_HOST = "not_host"
    NOT_SEATED = "not_seated"
    NOT_IN_ROOM = "not_in_room"
    NOT_ABSENT = "not_absent"
    BOT_OFFLINE = "bot_offline"
    ALREADY_STARTED = "already_started"
    NOT_FINISHED = "not_finished"
    NOT_YOUR_TURN = "not_your_turn"
    UNKNOWN_PROMPT = "unknown_prompt"
    STALE_PROMPT = "stale_prompt"
    ILLEGAL_ACTION = "illegal_action"
    LIMIT_REACHED = "limit_reached"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"

    @classmethod
    def _missing_(cls, value: object) -> Code:
        return cls.INTERNAL  # a newer server's code: its message still tells the cause

    @property
    def retryable(self) -> bool:
        return self in (Code.UNAVAILABLE, Code.RATE_LIMITED)


class DuckhallError(Exception):
    """Every error that Duckhall raises on purpose. Its text is one line that names the cause."""


class Refused(DuckhallError):
    """The rules or the server said no."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
