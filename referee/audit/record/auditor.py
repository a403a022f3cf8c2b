"""The audit of a record: each hand judged and ruled on, and what the table claimed checked."""

from collections.abc import Sequence
from functools import partial, reduce

from referee.audit.analysis import Claim
from referee.audit.effort import Effort
from referee.audit.record.auction import settle_auction
from referee.audit.record.counts import Counts
from referee.audit.record.minutes import Minutes
from referee.audit.record.readings import Judged, judge_hand
from referee.audit.record.scores import audit_either_way, audit_sheet
from referee.audit.record.steps import early_end, steps
from referee.audit.record.totals import Totals
from referee.audit.record.winners import check_winners
from referee.audit.report import HandReport, Kind, OpenPlay, Report, verdict_on
from referee.engine.events import Claimed, Conceded
from referee.engine.evolve import evolve
from referee.engine.refusals import Reason, in_series
from referee.engine.seats import Seat
from referee.records.record import HandRecord, Record


def audit_record(record: Record, kind: Kind, effort: Effort) -> Report:
    """Raises `Unreadable` for a record that cannot be true, or that has two readings."""

    def audited(reading: Record) -> Report:
        return _RecordAudit(reading, kind, effort).report()

    return audit_either_way(record, partial(audit_sheet, audit=audited) if record.sheet else audited)


def _stop(hand: HandRecord, claim: Claim | None) -> Claimed | Conceded | None:
    """What ended the play, and gave one team the rest (CLAIM-1)."""
    if hand.concession:
        return Conceded(hand.concession.value)
    return Claimed(claim.seat) if claim and claim.good else None


class _RecordAudit:
    def __init__(self, record: Record, kind: Kind, effort: Effort) -> None:
        self.record, self.kind, self.effort = record, kind, effort
        self.minutes = Minutes()
        self.totals = Totals(record, self.minutes)
        self.hands: list[HandReport] = []
        self.open_plays: list[OpenPlay] = []
        self._cards = self._cleared = self._accused = 0
        self._unplayed: list[HandRecord] = []
        for hand in record.hands:
            self._take(hand)
        check_winners(record.hands, self.hands, self.totals, self.minutes)

    def report(self) -> Report:
        record, minutes, sheet = self.record, self.minutes, self.totals.ruled
        return Report(
            kind=self.kind,
            title=record.title,
            rules=record.rules,
            verdict=verdict_on(minutes.findings, all_checked=not minutes.doubts),
            findings=tuple(minutes.findings),
            hands=tuple(self.hands),
            score=sheet.score,
            winner=sheet.winner,
            ending=sheet.ending,
            players=dict(record.names),
            team_names=dict(record.team_names),
            unread=tuple(sorted(record.unread, key=lambda each: each.line)),
            open_plays=tuple(self.open_plays),
            proved=tuple(self._proved()),
            unchecked=(*minutes.doubts, *self._not_judged(), *minutes.unchecked),
            notes=tuple(dict.fromkeys((*record.notes, *minutes.notes))),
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
        if self.minutes.counts_right:
            proved.append(f"Counts of books, points or score that are right: {self.minutes.counts_right}.")
        return proved + self.minutes.proved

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
        last = self.hands[-1] if self.hands and self.record.one_game else None
        return last.dealer.clockwise[(hand.number - last.number) % 4] if last and last.dealer else None

    def _take(self, hand: HandRecord) -> None:
        rules, score = hand.rules or self.record.rules, self.totals.ruled
        self.totals.before(hand)
        auction = settle_auction(rules, hand, self._due_dealer(hand))
        judged = judge_hand(rules, hand, auction)
        self.minutes.findings += auction.findings
        self._take_plays(judged)
        takers: Sequence[Seat | None] = judged.play.takers if judged.play else ()
        before, events = steps(judged.layout, takers, score.score)
        counts = Counts(judged, self.minutes, self.effort)
        result = counts.check(lambda: reduce(evolve, events, before))
        winners = judged.play.winners if judged.play else []
        if result.books and (stop := _stop(hand, counts.claim)) and len(winners) < rules.hand_size:
            events += tuple(early_end(reduce(evolve, events, before), stop))
            winners += [stop.seat if isinstance(stop, Claimed) else stop.seat.left] * (
                rules.hand_size - len(winners)
            )
        self.totals.after(hand, auction.contract, result, counts.unchallenged, thrown_in=auction.thrown_in)
        self.hands.append(
            HandReport(
                number=hand.number,
                dealer=auction.dealer,
                contract=None if auction.written else auction.contract,
                written=auction.written,
                thrown_in=auction.thrown_in,
                trick_winners=tuple(winners),
                books=result.books,
                points=result.points,
                ruling=result.ruling,
                claim=counts.claim,
                score=score.score,
                before=before,
                events=() if auction.written or (hand.only_scored and not hand.cards) else events,
                names=hand.names,
            )
        )
        if team := self.hands[-1].boston:
            self.minutes.notes.append(f"Hand {hand.number}: {team} took every book, which is a Boston.")

    def _take_plays(self, judged: Judged) -> None:
        layout, judge, minutes = judged.layout, judged.play, self.minutes
        if judge is None:
            return
        hand, who = f"Hand {layout.hand.number}: ", layout.hand.who
        minutes.findings += judge.findings
        minutes.doubts += [hand + doubt for doubt in judge.doubts]
        self.open_plays += judge.open_plays
        self._cards += sum(len(trick.cards) for trick in layout.hand.tricks)
        self._cleared += judge.cleared
        self._accused += judge.accused
        if not layout.tricks:
            self._unplayed.append(layout.hand)
        elif len(layout.tricks[0].due) > 1:
            minutes.unchecked.append(f'{hand}the first lead, since the dealer is unknown. Add "Dealer:".')
        for trick, play in layout.deduced:
            minutes.notes.append(f"{hand}{who(play.seat)}'s ? in trick {trick} can only be the {play.card}.")
        for number, (laid, winner) in enumerate(zip(layout.tricks, judge.takers, strict=False), 1):
            if winner and len(laid.winners) > 1:
                minutes.notes.append(
                    f"{hand}{who(winner)} is taken to have won trick {number}, having led the next."
                )
        if judge.findings and any(
            each.leader is None and each.form in ("list", "spaced") for each in layout.hand.tricks
        ):
            minutes.notes.append(
                f"{hand}each trick's cards are read in order of play, from its leader. If they stand in columns "
                "by seat instead, do not act on this ruling: put the seats above the columns, and audit again."
            )
        if judge.findings and layout.hand.only_listed and not all(each.seats for each in layout.hand.tricks):
            minutes.notes.append(
                f"The players are taken to sit clockwise as listed, with {who(Seat.N)} and {who(Seat.S)} as "
                "partners. If they sat otherwise, do not act on this ruling: list them so, and audit again."
            )
        if sum(each.reason == Reason.NOT_YOUR_TURN for each in judge.findings) > 2:
            minutes.notes.append(
                f"{hand}so many leads out of turn suggest a slip in the record. Check the contract and the "
                "rules, and that each trick names its leader, not its winner."
            )
