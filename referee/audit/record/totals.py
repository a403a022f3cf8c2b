"""The running score of a record, and the totals that the table gives."""

from itertools import islice

from referee.audit.finding import Finding
from referee.audit.record.findings import Findings, fits
from referee.audit.sheet import Result, ScoreSheet
from referee.dealing import starting_score
from referee.engine.contract import Contract
from referee.engine.refusals import Reason
from referee.engine.seats import Tally, Team
from referee.records.record import Count, End, HandRecord, Noted, Record, at_line

_MOST_TOTALS = 256


class RunningScore:
    def __init__(self, record: Record, findings: Findings) -> None:
        self.findings, self.one_game, first = (
            findings,
            record.one_game,
            record.hands[0].score if record.hands else None,
        )
        with at_line(first.line if first else None):
            score = starting_score(first.value if first else None)
        # A table that missed a renege kept its score as played, and is not to be faulted twice.
        self.ruled, self.played = ScoreSheet(record.rules, score), ScoreSheet(record.rules, score)
        self.ruled.whole = self.played.whole = record.one_game
        self._last: int | None = None
        self._overrun = False
        self._kept = {score}
        """What the table's own sheet may show, having applied some rulings and missed others."""
        self._slip = Tally()
        """How far the table's last totals were off. A slip that is carried on is one fault."""

    def before(self, hand: HandRecord) -> None:
        last, self._last = self._last, hand.number
        if not self.one_game or (last is None and (hand.number == 1 or hand.score or hand.resumes)):
            return
        if last is None or (hand.number > last + 1 and not hand.resumes):
            self.ruled.whole = self.played.whole = False
        if self.ruled.ending and not self._overrun:
            self._overrun = True
            if self.played.ending:
                message = (
                    f"The game was over at {hand.sides.count(self.ruled.score)}, but another hand was dealt. "
                    'If the table plays to another score, say so, as in "Rules: target=21". '
                    'Start another game with a line like "Game 2".'
                )
                finding = Finding(Reason.WRONG_PHASE, "END-6", message, hand.number, line=hand.line)
                self.findings.faults.append(finding)
            self.findings.notes.append(
                f"The game ended with hand {last}. Later hands are judged, but not scored."
            )
        if self._overrun:
            return
        if self._whole:
            self._check(hand, hand.score, "a score")
        elif self._take(hand.score):
            self.findings.unchecked.append(f"Hand {hand.number}: the score before it is taken as written.")
        else:
            self.findings.unchecked.append(
                f'Hand {hand.number}: an earlier hand\'s points are unknown, so the totals lack them. Add "Score:".'
            )

    def after(
        self,
        hand: HandRecord,
        contract: Contract | None,
        result: Result,
        unchallenged: Result,
        *,
        thrown_in: bool,
        is_last: bool,
    ) -> None:
        """`unchallenged` is the result by a false claim."""
        points = [each for each in (result.points, result.ruling.points if result.ruling else None) if each]
        if points:
            points += filter(None, [unchallenged.points])
            self._kept = set(islice({total + each for total in self._kept for each in points}, _MOST_TOTALS))
            if hand.points and not fits(hand.points, *points, points[0] + hand.adjustment):
                self._slip += _off(hand.points, points[0])
        self.ruled.enter(hand.number, contract, result, thrown_in=thrown_in)
        self.played.enter(hand.number, contract, result._replace(ruling=None), thrown_in=thrown_in)
        if any(hand.adjustment.values()) and not self._overrun:
            self._kept = {total + hand.adjustment for total in self._kept}
            self.ruled.adjust(hand.adjustment, plays_on=not is_last)
            self.played.adjust(hand.adjustment, plays_on=not is_last)
        for total in hand.totals:
            adjusted = Noted({team: n + hand.adjustment[team] for team, n in total.value.items()}, total.line)
            # The totals in a hand's row usually stand before any points that the director gave after it.
            right = self.played.score + self._slip
            is_before = fits(adjusted, right) or (total.line == hand.line and not fits(total, right))
            self._check_total(hand, adjusted if is_before else total)

    def _check_total(self, hand: HandRecord, total: Count) -> None:
        if self._overrun or not self._whole:
            self.findings.doubts.append(
                f"Hand {hand.number}: the totals after it, since some points are missing."
            )
            if not self._overrun:
                self._take(total)
        elif not fits(total, self.played.score + self._slip) or self._slip == Tally():
            self._check(hand, total, "totals")
            off = _off(total, self.played.score)
            self._slip = Tally(*((off if team in total.value else self._slip)[team] for team in Team))

    def end(self, end: End) -> None:
        """A forfeit or a bye overrides the score. Time ends only a game that is still open."""
        game = self.ruled
        if end.score is not None or end.winner:
            game.score, game.ending, game.winner = end.score or game.score, end.reason, end.winner
        elif game.whole or end.reason != "time":
            game.end(end.reason, game.score.leader if end.reason == "time" else None)
        elif game.ending is None:
            self.findings.doubts.append("Who led when time was called, since some points are missing.")

    @property
    def _whole(self) -> bool:
        return self.ruled.whole and self.played.whole

    def _take(self, count: Count | None) -> bool:
        if count is None or len(count.value) < len(Team):
            return False
        for sheet in (self.ruled, self.played):
            sheet.score, sheet.whole = Tally(count.value[Team.NS], count.value[Team.EW]), True
        self._kept, self._slip = {self.ruled.score}, Tally()
        return True

    def _check(self, hand: HandRecord, count: Count | None, what: str) -> None:
        played, ruled = self.played.score, self.ruled.score
        if count is None:
            return
        if fits(count, played, ruled, *self._kept):
            self.findings.counts_right += 1
        else:
            truth = f"the hands give {hand.sides.count(played)}"
            truth += "." if ruled == played else f", and the rulings {hand.sides.count(ruled)}."
            self.findings.wrong(hand, count, what, truth)


def _off(count: Count, right: Tally) -> Tally:
    return Tally(*(count.value.get(team, right[team]) - right[team] for team in Team))
