"""How one suit lies: who holds its best card, who the next, and so on. Which cards they are is forgotten.

Seats are 0 to 3 here, clockwise from North, so `seat ^ 2` is partner and `seat & 1` the team. A position is
five layouts. Slot 0 is the suit of the jokers: trumps, or in no trump the jokers alone.

One integer has two bits for each card of a position, with each slot's best card lowest. It serves as

- a *code*, in which the two bits are the card's holder;
- a *verdict*, in which bit 0 answers a question, and the cards that are set are those whose rank mattered to
  the answer. They are always the best few of each suit, so `|` joins two verdicts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from referee.solver.bounds import Plans
    from referee.solver.order import Choice, Stance

NO, YES = 0, 1
TRUMPS = 0

_SIZES = (15, 13, 13, 13, 13)
_STARTS = [2 + 2 * sum(_SIZES[:slot]) for slot in range(5)]
BEST = [[(4**count - 1) << _STARTS[slot] for count in range(size + 1)] for slot, size in enumerate(_SIZES)]
"""By slot and number, the bits of that many best cards."""
WORST = 4 << 2 * sum(_SIZES)
"""The bit of a card that every other beats."""


class Run:
    """Cards of one seat with none between them, and so one choice. The lowest is the one played."""

    __slots__ = ("above", "bit", "down_to", "size", "slot", "suit", "top")

    def __init__(self, slot: int, above: int, size: int) -> None:
        self.slot, self.size = slot, size
        self.above = above
        """How many cards of the suit are better."""
        self.top = 1 << _STARTS[slot] + 2 * above
        self.bit = self.top << 2 * (size - 1)
        """The lowest card's, as `top` is the best card's. The smaller of two bits is the better card."""
        self.down_to = BEST[slot][above + size]
        self.suit = BEST[slot][-1]


RUNS = [
    [[Run(slot, first, last - first + 1) for first in range(last + 1)] for last in range(size)]
    for slot, size in enumerate(_SIZES)
]
"""By slot, place of the lowest card and place of the best."""
SUIT_OF = {runs[0].bit: runs[0].suit for slot in RUNS for runs in slot}

NO_RUN = Run(TRUMPS, 0, 1)
"""What is winning a trick that has no suit yet."""
NO_RUN.slot, NO_RUN.bit = -1, WORST


class Layout:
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
        "plans",
        "runs",
        "shape",
        "slot",
        "stances",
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
        self.code = code << _STARTS[slot]
        self.winners: tuple[int, int, int] = -1, 0, 0
        """Who has the best card, the tricks that seat can cash, and how many rounds another seat follows."""
        if holders:
            top, rounds = (
                self.runs[seat][-1].size,
                max(lengths[seat ^ 1], lengths[seat ^ 2], lengths[seat ^ 3]),
            )
            self.winners = seat, lengths[seat] if top >= rounds else top, rounds

        self.after: dict[int, Layout] = {}
        """By the bits of the cards played to a trick."""
        self.leads: dict[Stance, list[Choice]] = {}
        self.discards: dict[Stance, list[Choice]] = {}
        self.stances: list[Stance] = []
        self.plans: list[Plans] = []
        """These two are by seat, and only in slot 0."""

    def without(self, gone: int) -> bytes:
        """The holders once the cards with these bits have been played."""
        holders = bytearray(self.holders)
        while gone:
            place = gone.bit_length() - 1
            del holders[place - _STARTS[self.slot] >> 1]
            gone ^= 1 << place
        return bytes(holders)
