"""What a match can still see of a worker that has hung or died: whose code it ran, and what each side printed."""

import math
import mmap
import os
import struct
import time
from pathlib import Path

from referee.client_command import KEPT_BYTES, last_lines
from referee.engine.seats import Team

_TURN = struct.Struct("dd")
"""Whether the team is East and West, and when it counts as hung, by the monotonic clock that processes share."""
_GRACE_SECONDS = 0.2
"""A move that is only this late is reported by the worker itself, which saves a restart."""
_MOST_OUTPUT_BYTES = 16 << 20


class Monitor:
    """Both processes open one on the same folder."""

    def __init__(self, folder: Path) -> None:
        if not (turn := folder / "turn").exists():
            turn.write_bytes(_TURN.pack(False, math.inf))
        # Shared memory, since a message for each move would cost more than the move.
        with open(turn, "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), 0)
        self._turn = memoryview(self._memory).cast("d")
        self._folder = folder
        self.outputs = {team: open(folder / team, "ab", buffering=0) for team in Team}  # noqa: SIM115

    def close(self) -> None:
        self._turn.release()
        self._memory.close()
        for file in self.outputs.values():
            file.close()

    def start(self, team: Team, seconds: float) -> None:
        self._turn[0], self._turn[1] = team is Team.EW, time.monotonic() + seconds + _GRACE_SECONDS

    def stop(self) -> None:
        """It does not return once `is_hung` may have been seen, or the kill could strike the other side's move."""
        limit, self._turn[1] = self._turn[1], math.inf
        while time.monotonic() > limit:
            self._turn[1] = limit
            time.sleep(1)

    @property
    def team(self) -> Team:
        """Whose code runs, or ran last."""
        return Team.EW if self._turn[0] else Team.NS

    @property
    def is_hung(self) -> bool:
        return time.monotonic() > self._turn[1]

    def clear_output(self) -> None:
        for file in self.outputs.values():
            file.truncate(0)

    def limit_output(self) -> None:
        """So that a side which prints in an endless loop does not fill the disk."""
        for file in self.outputs.values():
            if os.fstat(file.fileno()).st_size > _MOST_OUTPUT_BYTES:
                file.truncate(0)

    def output(self, team: Team) -> str:
        with open(self._folder / team, "rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - KEPT_BYTES, 0))
            return last_lines(file.read(KEPT_BYTES))
