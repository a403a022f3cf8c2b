"""A message between a server and its worker: a line with the size of each part, and then the parts."""

from collections.abc import Sequence
from typing import IO


def send(pipe: IO[bytes], parts: Sequence[bytes]) -> None:
    pipe.writelines((b" ".join(b"%d" % len(part) for part in parts), b"\n", *parts))
    pipe.flush()


def receive(pipe: IO[bytes]) -> list[bytes]:
    """Raises `EOFError` if the other end has gone."""
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    sizes = list(map(int, line.split()))
    parts = list(map(pipe.read, sizes))
    if list(map(len, parts)) != sizes:
        raise EOFError
    return parts
