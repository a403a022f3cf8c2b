"""The result of a hand whose play is recorded: played out, claimed, conceded, or stopped with a count of books."""

from collections.abc import Callable
from functools import partial

from referee.audit.analysis import OPEN_HANDS, JudgedClaim
from referee.audit.budgeted_solver import BudgetedSolver
from referee.audit.finding import Fault, Finding
from referee.audit.record.claims import judge_claim
from referee.audit.record.endgame import Endgame
from referee.audit.record.findings import fits
from referee.audit.record.judged import JudgedHand
from referee.audit.record.tricks import PlayJudge
from referee.audit.record.written import WrittenResult
from referee.audit.sheet import Result
from referee.engine.claims import taker_of_the_rest
from referee.engine.events import Claimed, Conceded
from referee.engine.scoring import count_books
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import State
from referee.records.record import Count, Noted, filled
from referee.solver import Solver

_NOT_PLAYED_OUT = "the claimed result, since not every trick is known."


class Counts:
    def __init__(self, judged: JudgedHand, written: WrittenResult, solver: BudgetedSolver) -> None:
        self.judged, self.written, self.findings, self.solver = judged, written, written.findings, solver
        self.hand, self.rules, self.sides = written.hand, written.rules, written.hand.sides
        self.claim: JudgedClaim | None = None

    def result(self, table: Callable[[], State]) -> Result:
        """A count or a claim may complete it. `table` is where play stopped."""
        hand, result = self.hand, self.judged.result
        play, contract = self.judged.play, self.written.contract
        if contract is None or play is None or result.books is not None:
            return self._ended(result, "the play gives")
        if not (hand.concession or hand.claim or hand.books):
            return self._ended(result, "the play gives")
        endgame = Endgame(self.judged.layout, play, contract)
        if hand.concession:
            rest = [taker_of_the_rest(Conceded(hand.concession.value))] * endgame.tricks_left
            return self._ended(self.judged.completed(rest), "the play and the concession give")
        if hand.claim:
            return self._claimed(hand.claim, endgame, table())
        assert hand.books is not None
        return self._stopped(hand.books, play, endgame)

    def _claimed(self, claim: Noted[Seat], endgame: Endgame, table: State) -> Result:
        hand, seat, findings = self.hand, claim.value, self.findings
        if not endgame.tricks_left:
            return self._ended(self.judged.result, "the play gives")
        good, words, rest, advice = judge_claim(seat, self.judged, endgame, table, self.solver)
        self.claim, result = JudgedClaim(seat, good), self.judged.completed(rest or ())
        if good is None:
            self.written.doubt(f"{words} {findings.advise(advice)}" if advice else words)
        elif good:
            findings.proved.append(f"Hand {hand.number}: {words}")
        else:
            self.written.unchallenged = self.judged.completed(
                [taker_of_the_rest(Claimed(seat))] * endgame.tricks_left
            )
            number = endgame.done + 1
            findings.faults.append(
                Finding(Fault.FALSE_CLAIM, "PLAY-5", words, hand.number, number, seat, line=claim.line)
            )
        if good is not None:
            findings.notes.append(OPEN_HANDS)
        return self._ended(result, "the play and the claim give" if good else "best play gives")

    def _ended(self, result: Result, source: str) -> Result:
        if result.books is not None:
            self.written.check(result, source)
        elif self.hand.books or self.hand.points:
            self.written.doubt(_NOT_PLAYED_OUT)
        return result

    def _stopped(self, count: Count, play: PlayJudge, endgame: Endgame) -> Result:
        contract, takers = endgame.contract, [seat for seat in play.takers if seat]
        tricks = Tally(*(sum(seat.team is team for seat in takers) for team in Team))
        won = count_books(self.rules, contract.bidder, takers)
        if self.rules.kitty_book == "first-trick" and not play.winners:
            won = tricks
        books, given = (
            self.written.whole(count),
            filled(count.value, tricks),
        )
        all_known = len(takers) == len(play.takers)
        if fits(count, tricks, won) and all_known and (len(count.value) == len(Team) or not _has(books, won)):
            self.findings.counts_right += 1  # those so far
            if self.hand.points:
                self.written.doubt(_NOT_PLAYED_OUT)
        elif books is None and sum(given.values()) < self.rules.books_in_hand and _has(given, tricks):
            self.written.doubt(_NOT_PLAYED_OUT)
        elif self.judged.result.ruling and not (len(count.value) == 1 and fits(count, tricks, won)):
            return self._penalised(books if _has(books, won) else None)
        elif books is None or not _has(books, won):
            self.written.wrong_books(
                count, f"tricks stand at {self.sides.count(tricks)}, of {self.rules.hand_size}."
            )
        elif play.open_plays or (len(count.value) == 1 and fits(count, tricks, won)):
            self.written.doubt(_NOT_PLAYED_OUT)  # a penalty may be counted in; or these are the books so far
        elif all_known and sum(won.values()) + endgame.tricks_left == self.rules.books_in_hand:
            return self._reached(count, books, won, play, endgame)
        elif self.written.check_points(self.judged.on_books(books)):
            self.written.doubt(_NOT_PLAYED_OUT)
        return self.judged.result

    def _penalised(self, books: Tally | None) -> Result:
        """After a renege the table's count is taken for the books as played, unless the known tricks belie it."""
        if books is None:
            return self._ended(self.judged.result, "the play gives")
        self.written.doubt("the table's count of books, which is taken as that before the penalty.")
        result = self.judged.on_books(books)
        self.written.check_points(result)
        return result

    def _reached(self, count: Count, books: Tally, won: Tally, play: PlayJudge, endgame: Endgame) -> Result:
        """Whether any legal play of the cards that were left gives these books."""
        need, left = books.ns - won.ns, endgame.tricks_left
        for team in Team:
            holder, trumps = endgame.masters(team, endgame.ranking.trump)
            if len(trumps) > books[team] - won[team]:
                held = f"{self.hand.who(holder)} still held {' '.join(trumps)}"
                held += f", which {self.sides[team.other]} cannot beat"
                self.written.wrong_books(
                    count, f"no legal play gives that: {self.sides[team]} had {won[team]}, and {held}."
                )
                return self.judged.result
        if self._may_take(need, endgame) is False:
            self.written.wrong_books(
                count, f"no legal play of the cards left gives that.{self._best(won, endgame)}"
            )
        elif all(self._may_take(other, endgame) is False for other in range(left + 1) if other != need):
            result = self.judged.completed([Seat.N] * need + [Seat.E] * (left - need))
            self.written.check(result, "any play of the cards left gives")
            return result
        elif self.written.check_points(self.judged.on_books(books)):
            self.written.doubt(_NOT_PLAYED_OUT + self._best(won, endgame))
        return self.judged.result

    def _may_take(self, tricks: int, endgame: Endgame) -> bool | None:
        """For North and South. False only if that is so however the unseen cards lie."""
        answer = None
        for position in endgame.positions():
            own = tricks if position.turn.team is Team.NS else endgame.tricks_left - tricks
            answer = (
                None if self.solver.spent else self.solver.ask(partial(Solver.reaches, tricks=own), position)
            )
            if answer is not False:
                break
        return answer

    def _best(self, won: Tally, endgame: Endgame) -> str:
        position = None if endgame.unlisted or self.solver.spent else next(endgame.positions(), None)
        found = position and self.solver.ask(Solver.solve, position)
        if not (position and found and found.exact):
            return ""
        self.findings.notes.append(OPEN_HANDS)
        rest = Tally.of(position.turn.team, found.least, endgame.tricks_left - found.least)
        return f" Best play gives {self.sides.count(won + rest)}."


def _has(books: Tally | None, won: Tally) -> bool:
    return books is not None and all(books[team] >= won[team] for team in Team)
