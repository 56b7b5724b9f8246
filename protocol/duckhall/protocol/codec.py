"""JSON in and out. A request is read strictly; a server's message is read past whatever is new in it."""

from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from .errors import Code, Refused
from .messages import Message
from .requests import PROTOCOL, Request, Word

encode = msgspec.json.Encoder().encode

_requests: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)
_messages: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


class BadRequest(Refused):
    """A request that could not be read, with its id if that much could."""

    def __init__(self, code: Code, message: str, id: str | None = None) -> None:
        super().__init__(code, message)
        self.id = id


class _Envelope(msgspec.Struct):
    id: Word | None = None
    protocol: int = PROTOCOL


def check_protocol(protocol: int) -> None:
    if protocol != PROTOCOL:
        message = (
            f"This server speaks protocol {PROTOCOL}, and the client speaks {protocol}. Upgrade the older."
        )
        raise BadRequest(Code.UNSUPPORTED_PROTOCOL, message)


def decode_request(data: bytes | bytearray | memoryview) -> Request:
    try:
        return _requests.decode(data)
    except RecursionError:
        cause = "it is nested too deeply"
    except msgspec.DecodeError as error:
        cause = str(error)[:200]
    try:
        envelope = msgspec.json.decode(data, type=_Envelope)
    except msgspec.DecodeError, RecursionError:
        envelope = _Envelope()
    check_protocol(envelope.protocol)
    raise BadRequest(Code.BAD_MESSAGE, f"The message cannot be read: {cause}.", envelope.id)


def decode_message(data: bytes | str) -> Message | None:
    """The message, less any part that this version does not know. None if its whole type is new."""
    try:
        return _messages.decode(data)
    except msgspec.ValidationError:
        known = _known(msgspec.json.decode(data), _message_type())
        return None if known is _NEW else _messages.decode(encode(known))


_NEW = object()


@cache
def _message_type() -> inspect.Type:
    return inspect.type_info(Message)


def _known(value: Any, expected: inspect.Type) -> Any:
    """A copy of decoded JSON without unknown fields, and without items of an unknown type."""
    options = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
    for option in options:
        if isinstance(option, inspect.VarTupleType) and isinstance(value, list):
            return [known for item in value if (known := _known(item, option.item_type)) is not _NEW]
        if isinstance(option, inspect.LiteralType) and value is not None and value not in option.values:
            return _NEW
    structs = [option for option in options if isinstance(option, inspect.StructType)]
    if not structs or not isinstance(value, dict):
        return value
    return next((_known_fields(value, one) for one in structs if one.tag in (None, value.get("type"))), _NEW)


def _known_fields(value: dict[str, Any], struct: inspect.StructType) -> Any:
    kept: dict[str, Any] = {"type": struct.tag} if struct.tag else {}
    for field in struct.fields:
        if field.encode_name in value:
            known = _known(value[field.encode_name], field.type)
            if known is not _NEW:
                kept[field.encode_name] = known
            elif field.required:
                return _NEW
    return kept
