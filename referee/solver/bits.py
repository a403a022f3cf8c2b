"""Seats and cards as the search has them: small numbers and bits.

Seats are 0 to 3 here, clockwise from North, so `seat ^ 2` is partner and `seat & 1` the team. A position is
five suits, one to a slot. Slot 0 is the suit of the jokers: trumps, or in no trump the jokers alone.

One integer has two bits for each card of a position, with each slot's best card lowest. It serves as

- a *code*, in which the two bits are the card's holder;
- a *verdict*, in which bit 0 answers a question, and the cards that are set are those whose rank mattered to
  the answer. They are always the best few of each suit, so `|` joins two verdicts.
"""

NO, YES = 0, 1
TRUMPS = 0

_SIZES = (15, 13, 13, 13, 13)
STARTS = [2 + 2 * sum(_SIZES[:slot]) for slot in range(5)]
BEST = [[(4**count - 1) << STARTS[slot] for count in range(size + 1)] for slot, size in enumerate(_SIZES)]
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
        self.top = 1 << STARTS[slot] + 2 * above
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
