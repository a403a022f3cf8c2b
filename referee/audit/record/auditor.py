"""The judge of one reading: each hand ruled on, and what the table claimed checked."""

from functools import reduce
from typing import NamedTuple

import attrs

from referee.audit.analysis import JudgedClaim
from referee.audit.budgeted_solver import BudgetedSolver
from referee.audit.finding import Fault, Finding, OpenPlay, verdict_on
from referee.audit.hand_report import HandReport, WantedCards
from referee.audit.record.auction import Auction, settle_auction
from referee.audit.record.counts import Counts
from referee.audit.record.findings import Findings
from referee.audit.record.judged import JudgedHand
from referee.audit.record.steps import early_end, steps
from referee.audit.record.totals import RunningScore
from referee.audit.record.wanted import wanted_cards
from referee.audit.record.winners import check_winners
from referee.audit.record.written import WrittenResult
from referee.audit.report import Report
from referee.audit.report_data import Kind
from referee.audit.sheet import Result
from referee.engine.claims import taker_of_the_rest
from referee.engine.events import Claimed, Conceded, Event, GameCreated
from referee.engine.evolve import evolve
from referee.engine.refusals import Reason, in_series
from referee.engine.seats import Seat, Tally
from referee.engine.state import State, dealer_after, start
from referee.records.record import HandRecord, Record

_MOST_ROWS_NAMED = 20


class Judgement(NamedTuple):
    report: Report
    faults: int
    """A sheet's wrong rows all count, though only the first is a finding."""
    miscounts: int
    """The faults that are in books, in points, or in whether a contract was made."""
    past_the_end: int | None
    """The line of a hand that was dealt after the game was over."""


class _Play(NamedTuple):
    result: Result
    before: State
    events: tuple[Event, ...] = ()
    winners: tuple[Seat, ...] = ()
    claim: JudgedClaim | None = None
    wanted: tuple[WantedCards, ...] = ()


def judge(record: Record, kind: Kind, solver: BudgetedSolver) -> Judgement:
    """Raises `Unreadable` for a record that cannot be true."""
    report = _RecordAudit(record, kind, solver).report()
    findings = report.findings
    wrong = [each for each in findings if each.reason == Fault.WRONG_BOOKS or each.rule.startswith("SCORE")]
    if wrong and record.is_sheet:
        report = attrs.evolve(report, findings=_first_wrong_row(wrong, report))
    late = (each.line for each in (findings if record.end else report.findings) if each.rule == "END-6")
    return Judgement(report, len(findings), len(wrong), next(late, None))


def _first_wrong_row(wrong: list[Finding], report: Report) -> tuple[Finding, ...]:
    """A table that misscored a hand may also have played past the end of its game."""
    first = wrong[0]
    later = sorted({each.hand for each in wrong if each.hand and each.hand != first.hand})
    message = first.message
    if later:
        hands = in_series([str(number) for number in later[:_MOST_ROWS_NAMED]], "and")
        message += f" This is the first wrong row; look also at hand{'s' * (len(later) > 1)} {hands}."
    if all(hand.complete for hand in report.hands):
        message += f" The right score for the whole sheet is {report.sides.count(report.score)}."
    return tuple(
        attrs.evolve(each, message=message) if each is first else each
        for each in report.findings
        if each is first
        or (each not in wrong and (each.rule != "END-6" or (each.hand or 0) <= (first.hand or 0)))
    )


def _stop(hand: HandRecord, claim: JudgedClaim | None) -> Claimed | Conceded | None:
    """What ended the play, and gave one team the rest (CLAIM-1)."""
    if hand.concession:
        return Conceded(hand.concession.value)
    return Claimed(claim.seat) if claim and claim.good else None


class _RecordAudit:
    def __init__(self, record: Record, kind: Kind, solver: BudgetedSolver) -> None:
        self.record, self.kind, self.solver = record, kind, solver
        self.findings = Findings()
        self.totals = RunningScore(record, self.findings)
        self.hands: list[HandReport] = []
        self.open_plays: list[OpenPlay] = []
        self._cards = self._cleared = self._accused = 0
        self._unplayed: list[HandRecord] = []
        for hand in record.hands:
            self._take(hand)
        if record.end:
            self.totals.end(record.end)
        self._as_written = bool(record.end and record.end.score) or any(
            hand.points and not hand.bid for hand in self.hands
        )
        if self._as_written:
            self.findings.doubts.append("The score, which is taken as written, since no bids are given.")
        check_winners(record.hands, self.hands, self.totals, self.findings)

    def report(self) -> Report:
        record, findings, sheet = self.record, self.findings, self.totals.ruled
        return Report(
            kind=self.kind,
            title=record.title,
            rules=record.rules,
            verdict=verdict_on(findings.faults, all_checked=not findings.doubts),
            findings=tuple(findings.faults),
            hands=tuple(self.hands),
            score=sheet.score,
            winner=sheet.winner,
            ending=sheet.ending,
            players=dict(record.names),
            team_names=dict(record.team_names),
            sides=record.sides,
            round=record.round,
            table=record.table,
            as_written=self._as_written,
            unread=tuple(sorted(record.unread, key=lambda each: each.line)),
            open_plays=tuple(self.open_plays),
            proved=tuple(self._proved()),
            unchecked=(*findings.doubts, *self._not_judged(), *findings.unchecked),
            notes=tuple(dict.fromkeys((*record.notes, *findings.notes))),
            advice=tuple(dict.fromkeys(findings.advice)),
        )

    def _proved(self) -> list[str]:
        proved = []
        if self._cleared:
            some = "all" if self._cleared == self._cards else f"{self._cleared} of"
            rest = ""
            if doubtful := self._cards - self._cleared - self._accused:
                wrong = f", {self._accused} {'is' if self._accused == 1 else 'are'} not" * (self._accused > 0)
                rest = f"{wrong}, and {doubtful} cannot be checked"
            proved.append(f"Following suit: {some} {self._cards} cards played are legal{rest}.")
        if self.findings.counts_right:
            proved.append(f"Counts of books, points or score that are right: {self.findings.counts_right}.")
        return proved + self.findings.proved

    def _not_judged(self) -> list[str]:
        if not self._unplayed:
            return []
        which = ""
        if len(self._unplayed) < len(self.hands):
            numbers = [str(hand.number) for hand in self._unplayed]
            which = f" in hand{'s' * (len(numbers) > 1)} {in_series(numbers, 'and')}"
        written = " The books are taken as written." * any(hand.books for hand in self._unplayed)
        return [f"No play was judged{which}, since no card of it is recorded.{written}"]

    def _due_dealer(self, hand: HandRecord) -> Seat | None:
        last = self.hands[-1] if self.hands and self.record.one_game and not hand.resumes else None
        return dealer_after(last.dealer, hand.number - last.number) if last and last.dealer else None

    def _take(self, hand: HandRecord) -> None:
        rules, game, findings = hand.rules or self.record.rules, self.totals.ruled, self.findings
        self.totals.before(hand)
        auction = settle_auction(rules, hand, self._due_dealer(hand))
        findings.faults += auction.findings
        written = WrittenResult(rules, hand, auction.contract, findings)
        if hand.only_scored and not hand.cards:
            self._unplayed += [hand] * bool(auction.contract)
            play = _Play(Result(), start(GameCreated(rules, auction.dealer, game.score)))
        else:
            play = self._play(auction, written)
        result = play.result
        if auction.thrown_in:
            written.check(Result(Tally(), Tally()), "the hand was thrown in, which gives")
        elif hand.only_scored and (auction.contract or hand.on_sheet):
            result = written.result()
        written.check_made(result)
        if hand.ruling and not (result.ruling and result.ruling.director):
            written.doubt(
                'the ruling, since nothing shows which team it is against. Add a line like "Renege: E".'
            )
        ruling = result.ruling
        if (
            ruling
            and ruling.offenders
            and ruling.reneges[ruling.offenders.other] > ruling.reneges[ruling.offenders]
        ):
            findings.notes.append(
                f"Hand {hand.number}: the ruling favours {hand.sides[ruling.offenders.other]}, who reneged. "
                'To penalise a team, write it like "Ruling: 2 books against" and its name.'
            )
        is_last, late = hand is self.record.hands[-1], game.ending is not None
        self.totals.after(
            hand, auction.contract, result, written.unchallenged, thrown_in=auction.thrown_in, is_last=is_last
        )
        report = HandReport(
            number=hand.number,
            line=hand.line,
            dealer=auction.dealer,
            contract=None if auction.written else auction.contract,
            written=auction.written,
            thrown_in=auction.thrown_in,
            trick_winners=play.winners,
            books=result.books,
            points=result.points,
            said_made=result.made,
            ruling=result.ruling,
            adjustment=hand.adjustment,
            claim=play.claim,
            wanted=play.wanted,
            score=game.score,
            late=late,
            before=play.before,
            events=() if auction.written else play.events,
            names=hand.names,
            sides=hand.sides,
        )
        self.hands.append(report)
        if team := report.boston:
            findings.notes.append(
                f"Hand {hand.number}: {hand.sides[team]} took every book, which is a Boston."
            )

    def _play(self, auction: Auction, written: WrittenResult) -> _Play:
        hand, rules = written.hand, written.rules
        judged = JudgedHand(rules, hand, auction)
        self._take_plays(judged)
        takers = judged.play.takers if judged.play else []
        before, events = steps(judged.layout, takers, self.totals.ruled.score)
        if hand.only_scored or auction.thrown_in:
            return _Play(Result(), before, events)
        counts = Counts(judged, written, self.solver)
        result = counts.result(lambda: reduce(evolve, events, before))
        winners = judged.play.winners if judged.play else []
        if result.books and (stop := _stop(hand, counts.claim)) and len(winners) < rules.hand_size:
            events += tuple(early_end(reduce(evolve, events, before), stop))
            winners += [taker_of_the_rest(stop)] * (rules.hand_size - len(winners))
        is_last = hand is self.record.hands[-1]
        # An export has no line for the cards that are left.
        wanted = tuple(wanted_cards(judged, counts.claim, is_last=is_last)) if self.kind == "typed" else ()
        return _Play(result, before, events, tuple(winners), counts.claim, wanted)

    def _take_plays(self, judged: JudgedHand) -> None:
        layout, judge, findings = judged.layout, judged.play, self.findings
        if judge is None:
            return
        hand, who = f"Hand {layout.hand.number}: ", layout.hand.who
        findings.faults += judge.findings
        findings.doubts += [hand + doubt for doubt in judge.doubts]
        findings.advice += judge.advice
        self.open_plays += judge.open_plays
        self._cards += sum(len(trick.cards) for trick in layout.hand.tricks)
        self._cleared += judge.cleared
        self._accused += judge.accused
        if not layout.tricks:
            self._unplayed.append(layout.hand)
        elif len(layout.tricks[0].due) > 1:
            advice = findings.advise('Add "Dealer:".')
            findings.unchecked.append(f"{hand}the first lead, since the dealer is unknown. {advice}")
        for trick, play in layout.deduced:
            findings.notes.append(f"{hand}{who(play.seat)}'s ? in trick {trick} can only be the {play.card}.")
        for number, (laid, winner) in enumerate(zip(layout.tricks, judge.takers, strict=False), 1):
            if winner and len(laid.winners) > 1:
                findings.notes.append(
                    f"{hand}{who(winner)} is taken to have won trick {number}, having led the next."
                )
        for team in sorted(layout.hand.reneged):
            findings.notes.append(f"{hand}that {layout.hand.sides[team]} reneged is taken as written.")
        if judge.findings:
            findings.notes += self.record.caveats
        if sum(each.reason == Reason.NOT_YOUR_TURN for each in judge.findings) > 2:
            advice = findings.advise(
                "Check the contract and the rules, and that each trick names its leader, not its winner."
            )
            findings.notes.append(f"{hand}so many leads out of turn suggest a slip in the record. {advice}")
