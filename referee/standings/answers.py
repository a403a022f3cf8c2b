"""One list of answers for a whole evening, given to each file only as far as it needs them."""

from collections.abc import Callable, Iterable, Sequence

from referee.audit.finding import Verdict
from referee.audit.report import Report
from referee.records.record import Question
from referee.standings.names import folded

Judge = Callable[[Sequence[str]], Report]
"""Audits one file with the given answers."""

_FOR_EVERY_RECORD = ("ended", "rules", "ignore")


class Answers:
    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = list({folded(line): line.strip() for line in lines}.values())
        self._used: set[str] = set()

    @property
    def unused(self) -> list[str]:
        """The lines that no file has taken so far."""
        return [line for line in self._lines if line not in self._used]

    def audit(self, judge: Judge) -> Report:
        given = [line for line in self._lines if _key(line) in _FOR_EVERY_RECORD]
        report = judge(given)
        while answered := self._answer_one(report, judge, given):
            line, report = answered
            given.append(line)
        if report.kind != "log":
            self._used.update(given)
        return report

    def _answer_one(self, report: Report, judge: Judge, given: list[str]) -> tuple[str, Report] | None:
        for question in report.questions:
            offered = [folded(answer.line) for answer in question.answers]
            keys = set(map(_key, offered))
            lines = [line for line in self._lines if _key(line) in keys and line not in given]
            lines = [line for line in lines if folded(line) in offered] or lines
            tried = [(line, judge([*given, line])) for line in lines]
            settling = [(line, after) for line, after in tried if _settles(question, after)]
            # Two lines that both fit were meant for different files, and either may be the wrong one here.
            if len(settling) == 1:
                return settling[0]
        return None


def _key(line: str) -> str:
    return folded(line.partition(":")[0])


def _settles(question: Question, after: Report) -> bool:
    if after.questions:
        return question not in after.questions
    return after.verdict is not Verdict.UNREADABLE
