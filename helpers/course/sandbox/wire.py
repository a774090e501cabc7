"""Messages between the worker and the sandbox: a length, then JSON."""

import json
import os
from typing import IO, Any


class Garbled(Exception):
    """What came is not a message, or not plain data within the limits."""


def send(stream: IO[bytes], message: object) -> None:
    write(stream, json.dumps(message).encode())


def write(stream: IO[bytes], body: bytes) -> None:
    rest = memoryview(len(body).to_bytes(4) + body)
    while rest:
        rest = rest[stream.write(rest) :]
    stream.flush()


def read(stream: IO[bytes], longest: int = 2**32) -> bytes:
    length = int.from_bytes(_exactly(stream, 4))
    if length > longest:
        raise Garbled("the message is too long")
    return _exactly(stream, length)


def _exactly(stream: IO[bytes], length: int) -> bytes:
    body = bytearray()
    while len(body) < length:
        if not (part := stream.read(min(length - len(body), 2**16))):
            raise EOFError
        body += part
    return bytes(body)


def parse(body: bytes) -> dict[str, Any]:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError, MemoryError) as error:
        raise Garbled("the message is not JSON") from error
    if not isinstance(message, dict):
        raise Garbled("the message is not an object")
    return message


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take standard input and output for messages, out of the way of anything that prints."""
    requests, replies = os.fdopen(os.dup(0), "rb", buffering=0), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in (0, 1):
        os.dup2(nowhere, number)
    os.close(nowhere)
    return requests, replies
