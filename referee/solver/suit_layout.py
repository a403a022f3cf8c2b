"""How one suit lies: who holds its best card, who the next, and so on. Which cards they are is forgotten."""

from __future__ import annotations

from referee.solver.bits import BEST, RUNS, STARTS, WORST, Run
from referee.solver.trumps import Plans
from referee.solver.weights import Ordering, WeightedRun


class SuitLayout:
    """A search makes one for each way that a suit lies, and keeps on it what it has worked out."""

    __slots__ = (
        "after",
        "best",
        "bits",
        "code",
        "discards",
        "holders",
        "leads",
        "lengths",
        "orderings",
        "plans",
        "runs",
        "shape",
        "slot",
        "winners",
    )

    def __init__(self, slot: int, holders: bytes) -> None:
        self.slot, self.holders, self.bits = slot, holders, BEST[slot][-1]
        self.lengths = lengths = [*map(holders.count, range(4))]
        self.shape = (lengths[0] | lengths[1] << 4 | lengths[2] << 8 | lengths[3] << 12) << 2 + 16 * slot
        """The lengths, as this slot's part of a key whose lowest two bits are the leader."""
        self.runs: tuple[list[Run], ...] = [], [], [], []
        """Each seat's, lowest first."""
        self.best = [WORST] * 4
        """The bit of each seat's best run."""
        code, seat, last, table = 0, -1, 0, RUNS[slot]
        for place in reversed(range(len(holders))):
            if holders[place] == seat:
                self.runs[seat][-1] = table[last][place]
            else:
                seat, last = holders[place], place
                self.runs[seat].append(run := table[place][place])
                self.best[seat] = run.bit
            code = code << 2 | seat
        self.code = code << STARTS[slot]
        self.winners: tuple[int, int, int] = -1, 0, 0
        """Who has the best card, the tricks that seat can cash, and how many rounds another seat follows."""
        if holders:
            top, rounds = (
                self.runs[seat][-1].size,
                max(lengths[seat ^ 1], lengths[seat ^ 2], lengths[seat ^ 3]),
            )
            self.winners = seat, lengths[seat] if top >= rounds else top, rounds

        self.after: dict[int, SuitLayout] = {}
        """By the bits of the cards played to a trick."""
        self.leads: dict[Ordering, list[WeightedRun]] = {}
        self.discards: dict[Ordering, list[WeightedRun]] = {}
        self.orderings: list[Ordering] = []
        self.plans: list[Plans] = []
        """These two are by seat, and only in slot 0."""

    def without(self, gone: int) -> bytes:
        """The holders once the cards with these bits have been played."""
        holders = bytearray(self.holders)
        while gone:
            place = gone.bit_length() - 1
            del holders[place - STARTS[self.slot] >> 1]
            gone ^= 1 << place
        return bytes(holders)
