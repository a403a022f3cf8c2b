"""The search, which answers one question with a verdict: do North and South take `need` of the `left` tricks?

A verdict holds for every position with the same leader, lengths and holders of the ranks that mattered. So
does the table keep it, and so is one small card tried for all the small cards of its suit.
"""

from collections.abc import Sequence
from typing import NamedTuple

from referee.solver import order
from referee.solver.bounds import plans, sure_verdict
from referee.solver.layout import NO, NO_RUN, SUIT_OF, TRUMPS, YES, Layout, Run

MAX_ENTRIES = 400_000
"""A table that is this full is emptied."""
_ENTRIES_IN_A_LAYOUT = 12


class OverBudget(Exception):
    pass


class Duties(NamedTuple):
    """All that a search needs of the contract and the rules."""

    has_trumps: bool
    must_shed_joker: bool
    may_lead_joker: bool


class Trick(NamedTuple):
    """The trick in progress. Its cards stay in the layouts until it ends."""

    turn: int
    waiting: int
    """How many seats play after the one on turn."""
    led: Layout | None
    winning: Run
    winner: int
    gone: int
    """The bits of its cards."""


class Search:
    """Each team plays its best, so North and South may as well take more."""

    _wishes = YES, NO, YES, NO

    def __init__(self, duties: Duties) -> None:
        self.duties = duties
        self._has_trumps = duties.has_trumps
        self.nodes_left = 0
        self._layouts: dict[tuple[int, bytes], Layout] = {}
        self._table: dict[int, list[tuple[int, int, range]]] = {}
        """By lengths and leader: a verdict, the holders of its cards, and the needs that it answers."""
        self._good_leads: dict[int, int] = {}
        self._entries = 0

    def layout(self, slot: int, holders: bytes) -> Layout:
        found = self._layouts.get((slot, holders))
        if found is None:
            found = self._layouts[slot, holders] = Layout(slot, holders)
            self._entries += _ENTRIES_IN_A_LAYOUT
            if slot == TRUMPS:
                trumps = holders if self._has_trumps else b""
                found.plans, found.stances = plans(trumps), order.stances(trumps)
        return found

    def takes(self, suits: Sequence[Layout], trick: Trick, need: int, left: int) -> bool:
        """Raises `OverBudget` rather than take `nodes_left` below 0. What it had learnt by then is kept."""
        verdict = self._decided(need, left)
        if verdict is None and trick.gone:
            verdict = self._play(suits, *trick, need, left)
        elif verdict is None:
            verdict = self._start(suits, trick.turn, need, left)
        return verdict & 1 == YES

    # CPython keeps frames in blocks of 16 KB, and maps and unmaps one each time that calls cross a block's
    # end: a fifth of a search's time. A frame this large gets a block with room for the whole search after it.
    takes.__code__ = takes.__code__.replace(co_stacksize=4200)

    def _decided(self, need: int, left: int) -> int | None:
        return YES if need <= 0 else NO if need > left else None

    def _plain(self, suits: Sequence[Layout], leader: int, need: int, left: int) -> int | None:
        if not leader & 1:
            return sure_verdict(suits, leader, need, left)
        verdict = sure_verdict(suits, leader, left - need + 1, left)
        return None if verdict is None else verdict ^ 1

    def _needs(self, answer: int, need: int) -> range:
        """Those that have this answer, if `need` has."""
        return range(need + 1) if answer == YES else range(need, 14)

    def _start(self, suits: Sequence[Layout], leader: int, need: int, left: int) -> int:
        a, b, c, d, e = suits
        key = a.shape | b.shape | c.shape | d.shape | e.shape | leader
        code = a.code | b.code | c.code | d.code | e.code
        for known, holders, needs in reversed(self._table.get(key, ())):
            if code & known == holders and need in needs:
                return known
        verdict = self._plain(suits, leader, need, left)
        if verdict is not None:
            return verdict
        if not self.nodes_left:
            raise OverBudget
        self.nodes_left -= 1
        verdict = self._play(suits, leader, 3, None, NO_RUN, leader, 0, need, left)
        self._entries += 1
        if self._entries > MAX_ENTRIES:
            self._forget()
        self._table.setdefault(key, []).append((verdict, code & verdict, self._needs(verdict & 1, need)))
        return verdict

    def _forget(self) -> None:
        for layout in self._layouts.values():
            layout.after.clear()
        for store in self._layouts, self._table, self._good_leads:
            store.clear()
        self._entries = 0

    def _leads(self, suits: Sequence[Layout], seat: int, waiting: int, left: int) -> list[Run]:
        """Also for the seat after a joker was led in no trump, which may play anything."""
        free = self.duties.may_lead_joker or waiting < 3 or suits[TRUMPS].lengths[seat] == left
        return order.leads(suits if free else suits[1:], suits[TRUMPS].stances[seat])

    def _play(
        self,
        suits: Sequence[Layout],
        seat: int,
        waiting: int,
        led: Layout | None,
        winning: Run,
        winner: int,
        gone: int,
        need: int,
        left: int,
    ) -> int:
        """The arguments from `seat` to `gone` are a `Trick`, which would take too long to build."""
        if led is None:
            runs = self._leads(suits, seat, waiting, left)
            # The lead that last worked with these lengths is likely to again.
            a, b, c, d, e = suits
            key = a.shape | b.shape | c.shape | d.shape | e.shape | seat
            if good := self._good_leads.get(key):
                runs.sort(key=lambda run: run.bit != good)
        elif runs := led.runs[seat]:
            if len(runs) > 1:
                runs = order.follows(led, suits[TRUMPS].stances[seat], waiting, winning, winner == seat ^ 2)
        else:
            stance, runs = suits[TRUMPS].stances[seat], suits[TRUMPS].runs[seat]
            if runs and self._has_trumps:
                runs = order.cuts(suits, led, stance, waiting, winning, winner == seat ^ 2)
            elif not (runs and self.duties.must_shed_joker):
                runs = runs + order.discards(suits, stance)

        wish, failures, small = self._wishes[seat], 0, 0
        for run in runs:
            if small and run.top & small:
                continue
            suit, best, taker = led, winning, winner
            if run.bit < winning.bit and (
                run.slot == winning.slot or (led is None if run.slot else self._has_trumps)
            ):
                suit, best, taker = led or suits[run.slot], run, seat
            if waiting:
                verdict = self._play(
                    suits, seat + 1 & 3, waiting - 1, suit, best, taker, gone | run.bit, need, left
                )
            else:
                verdict = self._finish(suits, best, taker, gone | run.bit, need, left)
            if verdict & 1 == wish:
                if led is None:
                    self._good_leads[key] = run.bit
                return verdict
            if verdict & run.top:
                # One card stood for the run, which holds only where the whole run is the same.
                verdict |= run.down_to
            else:
                small |= run.suit & ~verdict
            failures |= verdict
        return failures

    def _finish(
        self, suits: Sequence[Layout], best: Run, winner: int, gone: int, need: int, left: int
    ) -> int:
        # A card's rank mattered if it beat another of its suit.
        ranks = best.down_to if gone & best.suit != best.bit else 0
        need, left = need - (not winner & 1), left - 1
        if not 0 < need <= left and (answer := self._decided(need, left)) is not None:
            return ranks | answer
        after = []
        for suit in suits:
            if played := gone & suit.bits:
                if played not in suit.after:
                    suit.after[played] = self.layout(suit.slot, suit.without(played))
                suit = suit.after[played]
            after.append(suit)
        verdict = self._start(after, winner, need, left)
        # Each card of this trick that lay among those that mattered makes them one more.
        while among := gone & verdict:
            bit = among & -among
            gone ^= bit
            verdict |= (verdict & SUIT_OF[bit]) << 2
        return verdict | ranks


class HelpedSearch(Search):
    """All four seats work for North and South to take exactly `need` tricks."""

    _wishes = YES, YES, YES, YES

    def _decided(self, need: int, left: int) -> int | None:
        return NO if not 0 <= need <= left else None if left else YES

    def _plain(self, suits: Sequence[Layout], leader: int, need: int, left: int) -> int | None:
        for other, most in (1, need), (0, left - need):
            sure = suits[TRUMPS].plans[other].theirs
            if len(sure) > most + 1:
                return sure[most + 1]
        return None

    def _needs(self, answer: int, need: int) -> range:
        return range(need, need + 1)
