"""RESP, written without reference to hashtool's own code."""

import io
from typing import Any, BinaryIO

# A word of a command. One that is not bytes is sent as its text.
Word = bytes | str | int
# None, an int, bytes, a Status, an Error, or a list or dict of replies.
Reply = Any


class Error(bytes):
    pass


class Status(bytes):
    pass


def as_bytes(word: Word) -> bytes:
    return word if isinstance(word, bytes) else str(word).encode()


def encode(*words: Word) -> bytes:
    encoded = [as_bytes(word) for word in words]
    return b"*%d\r\n" % len(words) + b"".join(
        b"$%d\r\n%s\r\n" % (len(word), word) for word in encoded
    )


def read_raw(stream: BinaryIO) -> bytes:
    """Returns the bytes of one reply, or b"" at the end."""
    line = stream.readline()
    kind, number = line[:1], line[1:-2]
    if kind in (b"$", b"=") and number != b"-1":
        return line + stream.read(int(number) + 2)
    if kind in (b"*", b"%", b"~"):
        count = int(number) * (2 if kind == b"%" else 1)
        return line + b"".join(read_raw(stream) for _ in range(count))
    return line


def read(stream: BinaryIO) -> Reply:
    line = stream.readline()
    kind, text = line[:1], line[1:-2]
    if kind == b"_" or line in (b"$-1\r\n", b"*-1\r\n"):
        return None
    if kind in (b"$", b"="):
        return stream.read(int(text) + 2)[:-2]
    if kind in (b"*", b"~"):
        return [read(stream) for _ in range(int(text))]
    if kind == b"%":
        return {read(stream): read(stream) for _ in range(int(text))}
    return {b":": int, b"+": Status, b"-": Error, b",": bytes}[kind](text)


def decode(raw: bytes) -> Reply:
    return read(io.BytesIO(raw))


def split(data: bytes) -> list[bytes]:
    """Cuts a series of replies or commands apart."""
    stream = io.BytesIO(data)
    return list(iter(lambda: read_raw(stream), b""))
