"""JSON in and out. A request is read strictly; a server's message is read past whatever is new in it."""

import re
from itertools import accumulate
from typing import get_args

import msgspec

from .errors import Code, Refused
from .messages import Message
from .requests import PROTOCOL, Request, Word

MAX_DEPTH = 64
"""How deeply the lists and objects of a request or a log may nest."""

encode = msgspec.json.Encoder().encode

_requests: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)
_messages: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)
_MESSAGE_TYPES = {message.__struct_config__.tag for message in get_args(Message)}
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEEPER = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NOT_BRACKETS = bytes(set(range(256)) - _DEEPER.keys())


class BadRequest(Refused):
    """A request that could not be read, with its id if that much could."""

    def __init__(self, code: Code, message: str, id: str | None = None) -> None:
        super().__init__(code, message)
        self.id = id


class _Envelope(msgspec.Struct):
    type: str = ""
    id: Word | None = None
    protocol: int = PROTOCOL


def too_deep(json: bytes) -> bool:
    """Whether JSON nests past `MAX_DEPTH`. How deep the decoder can go depends on the interpreter."""
    if json.count(b"[") + json.count(b"{") <= MAX_DEPTH:
        return False
    brackets = _STRING.sub(b"", json).translate(None, _NOT_BRACKETS)
    return max(accumulate(map(_DEEPER.__getitem__, brackets)), default=0) > MAX_DEPTH


def check_protocol(protocol: int) -> None:
    if protocol != PROTOCOL:
        message = (
            f"This server speaks protocol {PROTOCOL}, and the client speaks {protocol}. Upgrade the older."
        )
        raise BadRequest(Code.UNSUPPORTED_PROTOCOL, message)


def decode_request(data: bytes | bytearray | memoryview) -> Request:
    if len(data) > 2 * MAX_DEPTH and too_deep(bytes(data)):
        raise BadRequest(Code.BAD_MESSAGE, f"The message is nested too deeply: past {MAX_DEPTH} levels.")
    try:
        return _requests.decode(data)
    except msgspec.DecodeError as error:
        cause = str(error)[:200]
    try:
        envelope = msgspec.json.decode(data, type=_Envelope)
    except msgspec.DecodeError:
        envelope = _Envelope()
    check_protocol(envelope.protocol)
    raise BadRequest(Code.BAD_MESSAGE, f"The message cannot be read: {cause}.", envelope.id)


def decode_message(data: bytes | str) -> Message | None:
    """The message, with a game's own parts as plain JSON. None if its type is new to this version."""
    try:
        return _messages.decode(data)
    except msgspec.ValidationError:
        if msgspec.json.decode(data, type=_Envelope).type in _MESSAGE_TYPES:
            raise
        return None
