"""The first bytes of websocket frames. The `websockets` library serialises each once."""

from websockets.frames import Frame, Opcode

from duckhall.protocol.requests import MESSAGE_BYTES

SHORT_BYTES = 256


class Headers(dict[int, bytes]):
    """The header of a frame that the server sends, by the length of its payload."""

    def __init__(self, opcode: Opcode) -> None:
        self._opcode = opcode

    def __missing__(self, length: int) -> bytes:
        frame = Frame(self._opcode, bytes(length)).serialize(mask=False)
        header = frame[: len(frame) - length]
        if length < MESSAGE_BYTES:
            self[length] = header
        return header


TEXT_HEADERS, PING_HEADERS, PONG_HEADERS, CLOSE_HEADERS = map(
    Headers, (Opcode.TEXT, Opcode.PING, Opcode.PONG, Opcode.CLOSE)
)

SHORT_TEXT = {
    len(frame): frame[: -length - 4]
    for length in range(SHORT_BYTES)
    for frame in [Frame(Opcode.TEXT, bytes(length)).serialize(mask=True)]
}
"""By its whole length, what comes before the mask in a read that is exactly one short text message."""
