"""A request from its JSON.

As a program, it turns the JSON on standard input into the binary form of the message that its argument names.
If the JSON is malformed, it writes the reason instead, and exits with the status `MALFORMED`.
"""

import sys
from typing import Any

from google.protobuf import json_format

from referee.engine.refusals import Malformed
from referee.v1 import referee_pb2 as pb

MALFORMED = 3
_MOST_CAUSE_CHARS = 200


def from_json(data: bytes, kind: type) -> Any:
    """An unknown field is refused: in JSON it is most often a slip, which would give a game with other terms."""
    try:
        text = data.decode("utf-8-sig").strip() or "{}"
        if not text.startswith("{"):
            raise ValueError("it is not an object")
        return json_format.Parse(text, kind())
    except (json_format.ParseError, ValueError, RecursionError) as error:
        cause = ascii(str(error).partition("\n")[0][:_MOST_CAUSE_CHARS].rstrip("."))[1:-1]
        raise Malformed(f"The request is not a {kind.__name__} in JSON: {cause}.") from None


if __name__ == "__main__":
    try:
        request = from_json(sys.stdin.buffer.read(), getattr(pb, sys.argv[1]))
    except Malformed as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(MALFORMED)
    sys.stdout.buffer.write(request.SerializeToString())
