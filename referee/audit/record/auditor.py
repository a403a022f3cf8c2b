"""The audit of a record: each hand judged and ruled on, and what the table claimed checked."""

from collections.abc import Mapping, Sequence
from itertools import islice

from referee.audit.record.auction import settle_auction
from referee.audit.record.layout import Layout
from referee.audit.record.steps import steps
from referee.audit.record.tricks import PlayJudge
from referee.audit.report import Fault, Finding, HandReport, Kind, Report, verdict_on
from referee.audit.sheet import Result, ScoreSheet, hand_result
from referee.dealing import starting_score
from referee.engine.refusals import Reason
from referee.engine.seats import Seat, Tally, Team
from referee.records.record import HandRecord, Noted, Record, at_line

_MOST_TOTALS = 256


def audit_record(record: Record, kind: Kind) -> Report:
    """Raises `Unreadable` for a record that cannot be true."""
    audit = _RecordAudit(record)
    for hand in record.hands:
        audit.take(hand)
    return Report(
        kind=kind,
        title=record.title,
        rules=record.rules,
        verdict=verdict_on(audit.findings, all_checked=not audit.doubts),
        findings=tuple(audit.findings),
        hands=tuple(audit.hands),
        score=audit.ruled.score,
        winner=audit.ruled.winner,
        ending=audit.ruled.ending,
        proved=tuple(audit.proved()),
        unchecked=(*audit.doubts, *audit.unchecked),
        notes=(*record.notes, *audit.notes),
    )


def _fits(claim: Mapping[Team, int], tally: Tally | None) -> bool:
    return tally is not None and all(tally[team] == number for team, number in claim.items())


def _claimed(claim: Mapping[Team, int]) -> str:
    return ", ".join(f"{team} {claim[team]}" for team in Team if team in claim)


class _RecordAudit:
    def __init__(self, record: Record) -> None:
        self.rules, first = record.rules, record.hands[0].score
        with at_line(first.line if first else None):
            score = starting_score(first.value if first else None)
        # A table that missed a renege kept its score as played, and is not to be faulted twice.
        self.ruled, self.played = ScoreSheet(self.rules, score), ScoreSheet(self.rules, score)
        self.ruled.whole = self.played.whole = record.score_known
        self.hands: list[HandReport] = []
        self.findings: list[Finding] = []
        self.doubts: list[str] = []
        self.unchecked: list[str] = []
        self.notes: list[str] = []
        self._cards = self._cleared = self._accused = self._claims = 0
        self._overrun = False
        self._totals = {score}
        """What the table's own sheet may show, having applied some rulings and missed others."""

    def proved(self) -> list[str]:
        proved = []
        if self._cleared:
            some = "all" if self._cleared == self._cards else f"{self._cleared} of"
            rest = ""
            if doubtful := self._cards - self._cleared - self._accused:
                wrong = f", {self._accused} {'is' if self._accused == 1 else 'are'} not" * (self._accused > 0)
                rest = f"{wrong}, and {doubtful} cannot be checked"
            proved.append(f"Following suit: {some} {self._cards} cards played are legal{rest}.")
        if self._claims:
            proved.append(f"Claims of books, points or score that fit the play: {self._claims}.")
        return proved

    def take(self, hand: HandRecord) -> None:
        number = hand.number
        auction = settle_auction(self.rules, hand, self._carry_on(hand))
        layout = Layout(self.rules, hand, auction)
        self.findings += auction.findings
        winners: Sequence[Seat] = ()
        takers: Sequence[Seat | None] = ()
        result = Result()
        if auction.contract is not None:
            judge = PlayJudge(layout, auction.contract)
            winners, takers = judge.winners, judge.takers
            result = hand_result(self.rules, auction.contract, winners, judge.reneges)
            self._take_plays(layout, judge)
        before, events = steps(layout, takers, self.ruled.score)
        self._check_claims(hand, Result(Tally(), Tally()) if auction.thrown_in else result, winners)
        self._note_points(result)
        self.ruled.enter(number, auction.contract, result, thrown_in=auction.thrown_in)
        self.played.enter(number, auction.contract, result._replace(ruling=None), thrown_in=auction.thrown_in)
        self.hands.append(
            HandReport(
                number=number,
                dealer=auction.dealer,
                contract=auction.contract,
                thrown_in=auction.thrown_in,
                trick_winners=tuple(winners),
                books=result.books,
                points=result.points,
                ruling=result.ruling,
                score=self.ruled.score,
                before=before,
                events=events,
            )
        )

    def _note_points(self, result: Result) -> None:
        points = [each for each in (result.points, result.ruling.points if result.ruling else None) if each]
        if points:
            self._totals = set(
                islice({total + each for total in self._totals for each in points}, _MOST_TOTALS)
            )

    def _carry_on(self, hand: HandRecord) -> Seat | None:
        """Checks the step from the hand before, and returns whose deal it is."""
        if not self.hands:
            if hand.number > 1 and hand.score is None:
                self.ruled.whole = self.played.whole = False
                self._check_score(hand)
            return None
        last = self.hands[-1]
        if hand.number > last.number + 1:
            self.ruled.whole = self.played.whole = False
        if self.ruled.ending and not self._overrun:
            self._overrun = True
            if self.played.ending:
                message = f"The game was over at {self.ruled.score}, but another hand was dealt."
                self.findings.append(
                    Finding(Reason.WRONG_PHASE, "END-6", message, hand.number, line=hand.line)
                )
            self.notes.append(
                f"The game ended with hand {last.number}. Later hands are judged, but not scored."
            )
        if not self._overrun:
            self._check_score(hand)
        return last.dealer.clockwise[(hand.number - last.number) % 4] if last.dealer else None

    def _check_score(self, hand: HandRecord) -> None:
        claim = hand.score
        if self.ruled.whole and self.played.whole:
            kept = (total for total in self._totals if claim and _fits(claim.value, total))
            self._check(hand, claim, "a score of", next(kept, self.played.score), self.ruled.score)
        elif claim and len(claim.value) == len(Team):
            for sheet in (self.ruled, self.played):
                sheet.score, sheet.whole = Tally(claim.value[Team.NS], claim.value[Team.EW]), True
            self._totals = {self.ruled.score}
            self.unchecked.append(f"Hand {hand.number}: the score before it is taken as written.")
        else:
            self.unchecked.append(
                f"Hand {hand.number}: an earlier hand's points are unknown, so the totals lack them. Add `Score:`."
            )

    def _take_plays(self, layout: Layout, judge: PlayJudge) -> None:
        hand = f"Hand {layout.hand.number}: "
        self.findings += judge.findings
        self.doubts += [hand + doubt for doubt in judge.doubts]
        self._cards += sum(len(trick.cards) for trick in layout.hand.tricks)
        self._cleared += judge.cleared
        self._accused += judge.accused
        if not layout.tricks:
            self.unchecked.append(f"{hand}no card of the play is recorded.")
        elif len(layout.tricks[0].due) > 1:
            self.unchecked.append(f"{hand}the first lead, since the dealer is unknown. Add `Dealer:`.")
        for trick, play in layout.deduced:
            self.notes.append(f"{hand}{play.seat.word}'s ? in trick {trick} can only be the {play.card}.")
        for number, (laid, winner) in enumerate(zip(layout.tricks, judge.takers, strict=False), 1):
            if winner and len(laid.winners) > 1:
                self.notes.append(
                    f"{hand}{winner.word} is taken to have won trick {number}, having led the next."
                )
        if sum(each.reason == Reason.NOT_YOUR_TURN for each in judge.findings) > 2:
            self.notes.append(
                f"{hand}so many leads out of turn suggest a slip in the record. Check the contract and the "
                "rules, and that each trick names its leader, not its winner."
            )

    def _check_claims(self, hand: HandRecord, result: Result, winners: Sequence[Seat]) -> None:
        ruling = result.ruling
        if result.books is not None:
            self._check(hand, hand.books, "books of", result.books, ruling.books if ruling else None)
            self._check(hand, hand.points, "points of", result.points, ruling.points if ruling else None)
            return
        won = {team: sum(seat.team is team for seat in winners) for team in Team}
        if hand.books and not ruling and not self._within_reach(hand.books.value, won):
            message = (
                f"The table claimed books of {_claimed(hand.books.value)}, but tricks stand at {_claimed(won)} "
                f"and a hand has {self.rules.books_in_hand} books."
            )
            self.findings.append(
                Finding(Fault.WRONG_BOOKS, "PLAY-5", message, hand.number, line=hand.books.line)
            )
        elif hand.books or hand.points:
            self.unchecked.append(f"Hand {hand.number}: the claimed result, since not every trick is known.")

    def _within_reach(self, claim: Mapping[Team, int], won: Mapping[Team, int]) -> bool:
        books = {**won, **claim}
        return (
            all(books[team] >= won[team] for team in Team) and sum(books.values()) <= self.rules.books_in_hand
        )

    def _check(
        self,
        hand: HandRecord,
        claim: Noted[dict[Team, int]] | None,
        what: str,
        played: Tally | None,
        ruled: Tally | None,
    ) -> None:
        if claim is None:
            return
        if _fits(claim.value, played) or _fits(claim.value, ruled):
            self._claims += 1
            return
        message = f"The table claimed {what} {_claimed(claim.value)}, but the play gives {played}"
        message += "." if ruled in (None, played) else f", and the ruling {ruled}."
        reason, rule = (
            (Fault.WRONG_BOOKS, "PLAY-5") if claim is hand.books else (Fault.WRONG_POINTS, "SCORE-1")
        )
        self.findings.append(Finding(reason, rule, message, hand.number, line=claim.line))
