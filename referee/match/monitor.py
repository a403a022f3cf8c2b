"""What a match can still see of a worker that has hung or died: whose code it ran, and what it printed."""

import math
import mmap
import os
import struct
import time
from pathlib import Path

from referee.client_command import KEPT_BYTES, last_lines
from referee.engine.seats import Team

_TURN = struct.Struct("dd")
"""Whether the team is East and West, and the deadline by the monotonic clock, which processes share."""


class Monitor:
    """Both processes open one on the same folder."""

    def __init__(self, folder: Path) -> None:
        self.output_path, turn = folder / "output", folder / "turn"
        if not turn.exists():
            self.output_path.touch()
            turn.write_bytes(_TURN.pack(False, math.inf))
        with open(turn, "r+b") as file:
            self._memory = mmap.mmap(
                file.fileno(), 0
            )  # a message for each move would cost more than the move
        self._turn = memoryview(self._memory).cast("d")

    def close(self) -> None:
        self._turn.release()
        self._memory.close()

    def start(self, team: Team, seconds: float) -> None:
        self._turn[0], self._turn[1] = team == "EW", time.monotonic() + seconds

    def stop(self) -> None:
        self._turn[1] = math.inf

    @property
    def team(self) -> Team:
        """Whose code runs, or ran last."""
        return Team.EW if self._turn[0] else Team.NS

    @property
    def overdue(self) -> float:
        """In seconds. It is negative while there is time left."""
        return time.monotonic() - self._turn[1]

    def clear_output(self) -> None:
        os.truncate(self.output_path, 0)

    @property
    def output(self) -> str:
        with open(self.output_path, "rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - KEPT_BYTES, 0))
            return last_lines(file.read())
