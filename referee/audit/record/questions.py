"""Whether a record has one reading, or must be asked about. The judge sees one reading at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, product

import attrs

from referee.audit.budgeted_solver import BudgetedSolver
from referee.audit.finding import Fault, Finding, Verdict
from referee.audit.record.auditor import Judgement, judge
from referee.audit.record.winners import ended_in_a_tie
from referee.audit.report import Report
from referee.engine.events import CardPlayed
from referee.engine.refusals import Reason, quoted
from referee.engine.seats import Seat, Tally, Team
from referee.records import readings
from referee.records.reader import Text
from referee.records.readings import Ambiguity, Parsed, Tolerance
from referee.records.record import UNKNOWN, Noted, PossibleAnswer, Question, Unreadable

MAX_LINES_READ = 50_000
"""In all the readings of one game."""
_ENOUGH_LINES_READ = 2_000
"""Once there is a question, the rest can wait until it is answered."""
MAX_QUESTIONS = 20

Reading = Judgement | Unreadable
"""The error, if it cannot be true."""


def is_asked(first: Reading, other: Judgement, tolerance: Tolerance) -> bool:
    """Whether another reading puts the first in doubt. This is the one rule for all ambiguities."""
    if isinstance(first, Unreadable):
        return other.faults == 0 or tolerance >= Tolerance.OPEN
    if tolerance is not Tolerance.HINTED and other.miscounts and not first.miscounts:
        return False  # counts that all come out right say which reading is meant
    if tolerance < 0 and _cards_judged(other.report) < _cards_judged(first.report):
        return False
    return other.faults <= first.faults + tolerance and _result(other.report) != _result(first.report)


def audit_text(text: Text, solver: BudgetedSolver) -> Report:
    """Raises `Unreadable` for a record that cannot be read in any way."""
    return _Readings(text, solver).report()


def asking(questions: Sequence[Question]) -> Report:
    line, message, _ = questions[0]
    finding = Finding(Fault.UNREADABLE, "", str(Unreadable(line, message)), line=line)
    answerable = tuple(each for each in questions[:MAX_QUESTIONS] if each.answers)
    return Report(verdict=Verdict.UNREADABLE, findings=(finding,), questions=answerable)


class _Readings:
    def __init__(self, text: Text, solver: BudgetedSolver) -> None:
        self._text, self._solver = text, solver
        self._spare = BudgetedSolver(solver.left)
        """The first reading has the solver's budget, and all the others share one as large."""
        self._parsed: dict[tuple[str, ...], Parsed] = {(): text.read(())}
        self._judged: dict[tuple[str, ...], Reading] = {}
        self._ambiguities = readings.ambiguities(self._parsed[()])
        self._fitted = [each for each in self._ambiguities if each.by_fit]
        self._chosen = self._best_fit({})
        """An answer for each of those, by its question."""
        self._first = self._reading(self._chosen)

    def report(self) -> Report:
        first, parsed = self._first, self._parsed.get(self._lines(self._chosen), self._parsed[()])
        if parsed is not self._parsed[()]:
            self._ambiguities = self._fitted + [
                each for each in readings.ambiguities(parsed) if not each.by_fit
            ]
        if isinstance(first, Judgement) and first.past_the_end:
            self._ambiguities += readings.past_the_end(parsed, first.past_the_end)
        if (
            questions := readings.of_breaks(parsed, _scores(first))
            or self._of_layout()
            or self._of_remarks(parsed)
        ):
            if isinstance(first, Unreadable):
                questions = [
                    Question(first.line, f"{first.cause} {each.message}", each.answers) for each in questions
                ]
            return attrs.evolve(asking(questions), unread=tuple(parsed.record.unread))
        if isinstance(first, Unreadable):
            raise first
        report, answered = first.report, readings.answered_remarks(parsed)
        notes = self._notes(first)
        notes += [
            f'Line {it.line}: {quoted(it.text, 200)} is answered by "{by}".' for it, by in answered.items()
        ]
        taken = {Noted(remark.text, remark.line) for remark in answered}
        unread = tuple(each for each in report.unread if each not in taken)
        return attrs.evolve(report, notes=(*report.notes, *notes), unread=unread) if notes else report

    def _of_layout(self) -> list[Question]:
        """Only the likeliest is asked, since all else was weighed on what may be the wrong layout."""
        doubted = [(each, rivals) for each in self._ambiguities if (rivals := self._rivals(each))]
        if not doubted:
            return []
        ambiguity, _ = min(doubted, key=lambda each: min(other.faults for other in each[1].values()))
        return [Question(ambiguity.line, ambiguity.question, (*_answers(ambiguity), *ambiguity.also))]

    def _of_remarks(self, parsed: Parsed) -> list[Question]:
        questions = []
        is_tied = isinstance(self._first, Judgement) and ended_in_a_tie(self._first.report)
        for each in readings.of_remarks(parsed, is_tied=is_tied):
            if each.assumed and (rivals := self._rivals(each)):
                questions.append(Question(each.line, each.question, (*rivals, each.assumed)))
            if questions and len(self._judged) * self._text.size > _ENOUGH_LINES_READ:
                break
        return questions

    def _notes(self, first: Judgement) -> list[str]:
        """Which reading fitted, and any house rule that would make a wrong sheet right."""
        notes = [f'The sheet is read as if it said "{line}".' for line in self._lines(self._chosen)]
        for ambiguity in self._ambiguities if first.miscounts else ():
            for answer in (
                ambiguity.others if ambiguity.of_sums and ambiguity.tolerance is Tolerance.SAID else ()
            ):
                other = self._reading({**self._chosen, ambiguity.question: answer})
                if isinstance(other, Judgement) and not other.miscounts:
                    notes.append(f'With the line "{answer.line}" every row is right.')
        return notes

    def _rivals(self, ambiguity: Ambiguity) -> dict[PossibleAnswer, Judgement]:
        """Its other readings that put the first in doubt."""
        first = self._first
        if isinstance(first, Judgement) and _is_beyond_doubt(first, ambiguity):
            return {}
        rivals = {}
        for answer in _answers(ambiguity) if ambiguity.by_fit else ambiguity.others:
            chosen = {**self._chosen, ambiguity.question: answer}
            if ambiguity.of_sums and not ambiguity.by_fit:  # the fit was found under the wrong sums
                chosen = self._best_fit({ambiguity.question: answer})
            other = self._reading(chosen)
            if isinstance(other, Judgement) and is_asked(first, other, ambiguity.tolerance):
                rivals[answer] = other
        return rivals

    def _best_fit(self, given: dict[str, PossibleAnswer]) -> dict[str, PossibleAnswer]:
        best, fewest = given, None
        for answers in product(*map(_answers, self._fitted)):
            chosen = {
                each.question: answer for each, answer in zip(self._fitted, answers, strict=True)
            } | given
            reading = self._reading(chosen)
            if isinstance(reading, Judgement) and (fewest is None or reading.faults < fewest):
                best, fewest = chosen, reading.faults
            if fewest == 0:
                break
        return best

    def _lines(self, chosen: Mapping[str, PossibleAnswer]) -> tuple[str, ...]:
        assumed = [each.assumed for each in self._fitted]
        return tuple(answer.line for answer in chosen.values() if answer not in assumed)

    def _reading(self, chosen: Mapping[str, PossibleAnswer]) -> Reading:
        """Each is read and judged once."""
        lines = self._lines(chosen)
        if lines not in self._judged:
            if len(self._judged) * self._text.size > MAX_LINES_READ:
                raise Unreadable(None, "The record has too many readings to try. Start its remarks with #.")
            try:
                parsed = self._parsed[lines] = self._parsed.get(lines) or self._text.read(lines)
                self._judged[lines] = judge(
                    parsed.record, self._text.kind, self._spare if lines else self._solver
                )
            except Unreadable as error:
                self._judged[lines] = error
        return self._judged[lines]


def _is_beyond_doubt(first: Judgement, ambiguity: Ambiguity) -> bool:
    """So the other readings need not be tried."""
    if ambiguity.of_sums and not first.miscounts:
        return True
    if ambiguity.of_leads and all(each.reason != Reason.NOT_YOUR_TURN for each in first.report.findings):
        return True
    return first.faults + ambiguity.tolerance < 0


def _scores(reading: Reading) -> Iterator[list[Tally]]:
    """After each hand, and on past the game's end. A table may keep them as played, or as ruled."""
    hands = reading.report.hands if isinstance(reading, Judgement) else ()
    played = [(hand.points or Tally()) + hand.adjustment for hand in hands]
    ruled = [((it.ruling and it.ruling.points) or it.points or Tally()) + it.adjustment for it in hands]
    yield list(accumulate(played))
    yield list(accumulate(ruled))


def _answers(ambiguity: Ambiguity) -> list[PossibleAnswer]:
    return [*filter(None, [ambiguity.assumed]), *ambiguity.others]


def _cards_judged(report: Report) -> int:
    events = (event for hand in report.hands for event in hand.events)
    return sum(isinstance(event, CardPlayed) and event.card is not UNKNOWN for event in events)


def _result(report: Report) -> list[object]:
    """The verdict, findings, books, points and winner. People go by name, as two readings may seat them apart."""

    def side(team: Team) -> object:
        players = frozenset(name for seat, name in report.players.items() if seat.team is team)
        return (report.team_names.get(team), players) if players or report.team_names else team

    def counts(*tallies: Tally | None) -> object:
        return [tally and {side(team): tally[team] for team in Team} for tally in tallies]

    def names(seats: Iterable[Seat | None]) -> object:
        return [seat and report.who(seat) for seat in seats]

    result: list[object] = [report.verdict, counts(report.score), report.winner and side(report.winner)]
    result.append(report.ending is None)  # a tie is no unfinished game
    result += [
        (each.reason, each.hand, each.trick, each.card, names([each.seat])) for each in report.findings
    ]
    for hand in report.hands:
        result += [counts(hand.books, hand.points, hand.score), set(hand.names.values())]
        result += [
            names([hand.bid.bidder] if hand.bid else []),
            names(hand.trick_winners if hand.books else []),
        ]
    return result
