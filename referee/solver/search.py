"""The search, which answers one question with a verdict: do North and South take `need` of the `left` tricks?

A verdict holds for every position with the same leader, lengths and holders of the ranks that mattered. So
does the table keep it, and so is one small card tried for all the small cards of its suit.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.solver import order
from referee.solver.bits import NO, NO_RUN, SUIT_OF, TRUMPS, YES, Run
from referee.solver.bounds import sure_verdict
from referee.solver.suit_layout import SuitLayout
from referee.solver.trumps import plans
from referee.solver.weights import orderings

MAX_ENTRIES = 400_000
"""A table that is this full is emptied."""
_ENTRIES_IN_A_LAYOUT = 12


class OverBudget(Exception):
    pass


class PlayRules(NamedTuple):
    """All that a search needs of the contract and the rules."""

    has_trumps: bool
    must_shed_joker: bool
    may_lead_joker: bool


class OpenTrick(NamedTuple):
    """The trick in progress. Its cards stay in the layouts until it ends."""

    turn: int
    waiting: int
    """How many seats play after the one on turn."""
    led: SuitLayout | None
    winning: Run
    winner: int
    gone: int
    """The bits of its cards."""


# These two are plain tuples, since named ones would take too long to build.
_Place = tuple[Sequence[SuitLayout], int, int, SuitLayout | None, Run, int, int, int, int]
"""The suits, the fields of a `OpenTrick`, and the tricks that are needed and left."""
_Turn = tuple[_Place, Iterator[Run], Run, Run, int, int]
"""With the runs still to try, the one being tried, what then wins the trick, the verdict so far, and the
small cards that need no trying."""
_NO_MORE: Iterator[Run] = iter(())


class Search:
    """Each team plays its best, so North and South may as well take more."""

    _wanted = YES, NO, YES, NO

    def __init__(self, play_rules: PlayRules) -> None:
        self.play_rules = play_rules
        self._has_trumps = play_rules.has_trumps
        self.nodes_left = 0
        self._layouts: dict[tuple[int, bytes], SuitLayout] = {}
        self._table: dict[int, list[tuple[int, int, range]]] = {}
        """By lengths and leader: a verdict, the holders of its cards, and the needs that it answers."""
        self._good_leads: dict[int, int] = {}
        self._entries = 0

    def layout(self, slot: int, holders: bytes) -> SuitLayout:
        found = self._layouts.get((slot, holders))
        if found is None:
            found = self._layouts[slot, holders] = SuitLayout(slot, holders)
            self._entries += _ENTRIES_IN_A_LAYOUT
            if slot == TRUMPS:
                trumps = holders if self._has_trumps else b""
                found.plans, found.orderings = plans(trumps), orderings(trumps)
        return found

    def takes(self, suits: Sequence[SuitLayout], trick: OpenTrick, need: int, left: int) -> bool:
        """Raises `OverBudget` rather than take `nodes_left` below 0. What it had learnt by then is kept."""
        verdict = self._decided(need, left)
        if verdict is None and not trick.gone:
            verdict = self._known(suits, trick.turn, need, left)
        if verdict is None:
            verdict = self._search(suits, trick, need, left)
        return verdict & 1 == YES

    def _decided(self, need: int, left: int) -> int | None:
        return YES if need <= 0 else NO if need > left else None

    def _plain(self, suits: Sequence[SuitLayout], leader: int, need: int, left: int) -> int | None:
        if not leader & 1:
            return sure_verdict(suits, leader, need, left)
        verdict = sure_verdict(suits, leader, left - need + 1, left)
        return None if verdict is None else verdict ^ 1

    def _needs(self, answer: int, need: int) -> range:
        """Those that have this answer, if `need` has."""
        return range(need + 1) if answer == YES else range(need, 14)

    def _known(self, suits: Sequence[SuitLayout], leader: int, need: int, left: int) -> int | None:
        """The verdict at the start of a trick, if it needs no search. One that does costs a node."""
        a, b, c, d, e = suits
        code = a.code | b.code | c.code | d.code | e.code
        for known, holders, needs in reversed(self._table.get(_key(suits, leader), ())):
            if code & known == holders and need in needs:
                return known
        verdict = self._plain(suits, leader, need, left)
        if verdict is not None:
            return verdict
        if not self.nodes_left:
            raise OverBudget
        self.nodes_left -= 1
        return None

    def _remember(self, suits: Sequence[SuitLayout], leader: int, need: int, verdict: int) -> None:
        self._entries += 1
        if self._entries > MAX_ENTRIES:
            self._forget()
        a, b, c, d, e = suits
        code = a.code | b.code | c.code | d.code | e.code
        entry = verdict, code & verdict, self._needs(verdict & 1, need)
        self._table.setdefault(_key(suits, leader), []).append(entry)

    def _forget(self) -> None:
        for layout in self._layouts.values():
            layout.after.clear()
        for store in self._layouts, self._table, self._good_leads:
            store.clear()
        self._entries = 0

    def _search(self, suits: Sequence[SuitLayout], trick: OpenTrick, need: int, left: int) -> int:
        """Depth first, one seat's turn at a time.

        The turns under way are kept in a list. Recursion would go 70 calls deep, and CPython then spends a
        third of the time on allocating and freeing its stack.
        """
        seat, waiting, led, winning, winner, gone = trick
        turns: list[_Turn] = []
        verdict: int | None = None
        while True:
            if verdict is None:  # a new turn
                untried, found, small = (
                    iter(self._runs(suits, seat, waiting, led, winning, winner, left)),
                    0,
                    0,
                )
            elif not turns:
                return verdict
            else:  # back at an earlier turn, with the verdict on the run that it tried
                place, untried, run, best, found, small = turns.pop()
                suits, seat, waiting, led, winning, winner, gone, need, left = place
                if not waiting:
                    verdict = _before_trick(verdict, best, gone | run.bit)
                if verdict & 1 == self._wanted[seat]:
                    untried, found = _NO_MORE, verdict
                    if led is None:
                        self._good_leads[_key(suits, seat)] = run.bit
                elif verdict & run.top:
                    # One card stood for the run, which holds only where the whole run is the same.
                    found |= verdict | run.down_to
                else:
                    found |= verdict
                    small |= run.suit & ~verdict

            for run in untried:
                if not (small and run.top & small):
                    break
            else:  # the turn is over
                verdict = found
                if waiting == 3:
                    self._remember(suits, seat, need, verdict)
                continue

            place = suits, seat, waiting, led, winning, winner, gone, need, left
            if run.bit < winning.bit and (
                run.slot == winning.slot or (led is None if run.slot else self._has_trumps)
            ):
                led, winning, winner = led or suits[run.slot], run, seat
            turns.append((place, untried, run, winning, found, small))
            gone |= run.bit
            if waiting:
                seat, waiting, verdict = seat + 1 & 3, waiting - 1, None
                continue
            need, left = need - (not winner & 1), left - 1
            verdict = None if 0 < need <= left else self._decided(need, left)
            if verdict is None:
                suits = self._without(suits, gone)
                seat, waiting, led, winning, gone = winner, 3, None, NO_RUN, 0
                verdict = self._known(suits, seat, need, left)

    def _runs(
        self,
        suits: Sequence[SuitLayout],
        seat: int,
        waiting: int,
        led: SuitLayout | None,
        winning: Run,
        winner: int,
        left: int,
    ) -> list[Run]:
        """What the seat may play, the most promising first."""
        if led is None:
            return self._leads(suits, seat, waiting, left)
        if runs := led.runs[seat]:
            if len(runs) > 1:
                return order.follows(led, suits[TRUMPS].orderings[seat], waiting, winning, winner == seat ^ 2)
            return runs
        ordering, runs = suits[TRUMPS].orderings[seat], suits[TRUMPS].runs[seat]
        if runs and self._has_trumps:
            return order.cuts(suits, led, ordering, waiting, winning, winner == seat ^ 2)
        return runs if runs and self.play_rules.must_shed_joker else runs + order.discards(suits, ordering)

    def _leads(self, suits: Sequence[SuitLayout], seat: int, waiting: int, left: int) -> list[Run]:
        """Also for the seat after a joker was led in no trump, which may play anything."""
        free = self.play_rules.may_lead_joker or waiting < 3 or suits[TRUMPS].lengths[seat] == left
        runs = order.leads(suits if free else suits[1:], suits[TRUMPS].orderings[seat])
        # The lead that last worked with these lengths is likely to again.
        if good := self._good_leads.get(_key(suits, seat)):
            runs.sort(key=lambda run: run.bit != good)
        return runs

    def _without(self, suits: Sequence[SuitLayout], gone: int) -> list[SuitLayout]:
        after = []
        for suit in suits:
            if played := gone & suit.bits:
                if played not in suit.after:
                    suit.after[played] = self.layout(suit.slot, suit.without(played))
                suit = suit.after[played]
            after.append(suit)
        return after


def _key(suits: Sequence[SuitLayout], leader: int) -> int:
    a, b, c, d, e = suits
    return a.shape | b.shape | c.shape | d.shape | e.shape | leader


def _before_trick(verdict: int, best: Run, gone: int) -> int:
    """A verdict on the position after a trick, for the position that still has the trick's cards."""
    # A card's rank mattered if it beat another of its suit.
    ranks = best.down_to if gone & best.suit != best.bit else 0
    # Each card of this trick that lay among those that mattered makes them one more.
    while among := gone & verdict:
        bit = among & -among
        gone ^= bit
        verdict |= (verdict & SUIT_OF[bit]) << 2
    return verdict | ranks


class CooperativeSearch(Search):
    """All four seats work for North and South to take exactly `need` tricks."""

    _wanted = YES, YES, YES, YES

    def _decided(self, need: int, left: int) -> int | None:
        return NO if not 0 <= need <= left else None if left else YES

    def _plain(self, suits: Sequence[SuitLayout], leader: int, need: int, left: int) -> int | None:
        for other, most in (1, need), (0, left - need):
            sure = suits[TRUMPS].plans[other].theirs
            if len(sure) > most + 1:
                return sure[most + 1]
        return None

    def _needs(self, answer: int, need: int) -> range:
        return range(need, need + 1)
