"""Scores that can be read in more than one way: points or totals, books or books over six, us or them."""

from collections.abc import Callable
from functools import partial

import attrs

from referee.audit.record.minutes import Count
from referee.audit.report import Fault, Finding, Report
from referee.engine.refusals import in_series
from referee.records.house_rules import rules_line
from referee.records.players import ASK
from referee.records.record import HandRecord, Noted, Record, Unreadable

Audit = Callable[[Record], Report]

_WHICH_IS_NS = f"Nothing tells which players are NS and which are EW. {ASK}"
_WHO_IS_US = (
    "The counts fit better with us and them the other way round. Name the players clockwise from one of us, "
    'and say who that is, as in "Us: Ann & Cy".'
)
_COUNTS = ("books", "score", "points", "total")
_MOST_ROWS_NAMED = 20
_SCORING = (("no_trump_multiplier", "2"), ("made", "bid"), ("set", "to-defenders"), ("defenders", "over-six"))


def audit_either_way(record: Record, audit: Audit) -> Report:
    """Where nothing says so of the named players, the writer may have called the other team NS, or us."""
    report = audit(record)
    wrong = _miscounts(report)
    if not wrong or not (record.north_assumed or record.us_assumed):
        return report
    for keys in (_COUNTS, _COUNTS[1:]):  # the books may be the bidders', with no team named
        try:
            other = audit(_each(record, partial(_swapped, keys=keys)))
        except Unreadable:
            continue
        if len(_miscounts(other)) < len(wrong):
            raise Unreadable(wrong[0].line, _WHICH_IS_NS if record.north_assumed else _WHO_IS_US)
    return report


def audit_sheet(record: Record, audit: Audit) -> Report:
    """By the reading of its columns that has the fewest wrong rows. Only the first of those is a finding."""
    readings = {"each hand's points": record}
    if record.sheet == "unlabelled":
        readings["running totals"] = _each(record, _as_totals)
    reports = {name: audit(reading) for name, reading in readings.items()}
    fewest = min(len(_miscounts(report)) for report in reports.values())
    best = {name: report for name, report in reports.items() if len(_miscounts(report)) == fewest}
    name, report = min(best.items(), key=lambda each: len(each[1].unchecked))
    wrong = _miscounts(report)
    if not wrong:
        return report
    if any(each.line == wrong[0].line and "reneg" in each.value.lower() for each in record.unread):
        raise Unreadable(
            wrong[0].line,
            "This row notes a renege, and its points are not those of its books. Give the books after the penalty.",
        )
    if len({_miscounts(each)[0].line for each in best.values()}) > 1:
        raise Unreadable(
            min(_miscounts(each)[0].line or 0 for each in best.values()),
            "A row is wrong, but which depends on whether the teams' columns hold points or running totals. "
            'Head them like "NS points" or "NS total".',
        )
    if all(hand.books is None or max(hand.books.value.values()) <= 7 for hand in record.hands) and any(
        len(_miscounts(audit(_each(reading, _over_six)))) < fewest for reading in readings.values()
    ):
        raise Unreadable(
            wrong[0].line,
            "These books seem to be counted over six. Give all that the bidders took, with the kitty.",
        )
    notes = (f"The teams' columns are read as {name}.",) * (len(readings) > 1)
    notes += _other_rules(readings[name], audit)
    return attrs.evolve(report, findings=_up_to(wrong, report), notes=(*report.notes, *notes))


def _other_rules(record: Record, audit: Audit) -> tuple[str, ...]:
    """A sheet that is wrong in one way throughout was more likely kept by other rules."""
    return tuple(
        f'Under "{rules_line(record.rules, {name: value})}" every row is right.'
        for name, value in _SCORING
        if not _miscounts(audit(attrs.evolve(record, rules=record.rules.amended({name: value}))))
    )


def _up_to(wrong: list[Finding], report: Report) -> tuple[Finding, ...]:
    """A table that misscored a hand may also have played past the end of its game."""
    first = wrong[0]
    later = sorted({each.hand for each in wrong if each.hand and each.hand != first.hand})
    message = first.message
    if later:
        hands = in_series([str(number) for number in later[:_MOST_ROWS_NAMED]], "and")
        message += f" This is the first wrong row; look also at hand{'s' * (len(later) > 1)} {hands}."
    if all(hand.complete for hand in report.hands):
        message += f" The right score for the whole sheet is {report.score}."
    return tuple(
        attrs.evolve(each, message=message) if each is first else each
        for each in report.findings
        if each is first
        or (each not in wrong and (each.rule != "END-6" or (each.hand or 0) <= (first.hand or 0)))
    )


def _miscounts(report: Report) -> list[Finding]:
    """Of books and points, and of whether a contract was made."""
    return [
        each for each in report.findings if each.reason == Fault.WRONG_BOOKS or each.rule.startswith("SCORE")
    ]


def _each(record: Record, change: Callable[[HandRecord], HandRecord]) -> Record:
    return attrs.evolve(record, hands=[change(hand) for hand in record.hands])


def _as_totals(hand: HandRecord) -> HandRecord:
    if hand.points and hand.total and hand.points.value.items() <= hand.total.value.items():
        return attrs.evolve(hand, points=None, total=Noted(hand.total.value, hand.points.line))
    return (
        hand
        if hand.points and hand.total
        else attrs.evolve(hand, points=None, total=hand.points or hand.total)
    )


def _over_six(hand: HandRecord) -> HandRecord:
    books = hand.books and Noted(
        {team: count + 6 for team, count in hand.books.value.items()}, hand.books.line
    )
    return attrs.evolve(hand, books=books)


def _swapped(hand: HandRecord, keys: tuple[str, ...]) -> HandRecord:
    def swapped(count: Count | None) -> Count | None:
        return count and Noted({team.other: number for team, number in count.value.items()}, count.line)

    counts = {key: swapped(getattr(hand, key)) for key in keys}
    return attrs.evolve(hand, **counts)  # type: ignore[arg-type]
