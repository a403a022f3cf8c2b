"""The audit of a file of records, which may hold several games."""

from collections.abc import Sequence

import attrs

from referee.audit.budgeted_solver import BudgetedSolver
from referee.audit.finding import Verdict, verdict_on
from referee.audit.hand_report import HandReport
from referee.audit.record.questions import asking, audit_text
from referee.audit.report import Report
from referee.records.reader import Text
from referee.records.record import NoHand, Question, Unreadable


def audit_texts(texts: Sequence[Text], solver: BudgetedSolver) -> Report:
    """One game's report, or one that holds a report for each."""
    games: list[Report] = []
    questions: list[Question] = []
    empty = []
    for number, text in enumerate(texts, 1):
        refusal = None
        try:
            report = audit_text(text, solver)
        except Unreadable as error:
            if isinstance(error, NoHand) and len(texts) > 1:
                empty.append(f"{_name(text, number)} holds no hand.")
                continue
            refusal = Question(error.line, error.cause, error.answers)
            report = asking([refusal])
        if len(texts) == 1:
            return report
        if own := [_addressed(each, text, number) for each in ([refusal] if refusal else report.questions)]:
            report = asking(own)
        games.append(
            attrs.evolve(report, tab=text.page, hands=tuple(_of_game(hand, number) for hand in report.hands))
        )
        questions += own
    if questions or not games:
        refusals = [each for each in questions if not each.answers]  # no answer helps while one stands
        report = asking(refusals[:1] or questions or [Question(None, "The file holds no hand.", ())])
        return attrs.evolve(report, unsettled_games=tuple(games))
    return (
        attrs.evolve(games[0], notes=(*games[0].notes, *empty))
        if len(games) == 1
        else _together(games, empty)
    )


def _name(text: Text, number: int) -> str:
    name = f"Game {number}"
    return name if text.page in ("", name) else f"{name}, on the sheet {text.page}"


def _addressed(question: Question, text: Text, number: int) -> Question:
    answers = tuple(each._replace(line=f"{each.line} (game {number})") for each in question.answers)
    return Question(question.line, f"{_name(text, number)}: {question.message}", answers)


def _of_game(hand: HandReport, number: int) -> HandReport:
    wanted = tuple(each._replace(after=f"{each.after} (game {number})") for each in hand.wanted)
    return attrs.evolve(hand, wanted=wanted) if wanted else hand


def _together(games: Sequence[Report], notes: Sequence[str]) -> Report:
    findings = tuple(
        attrs.evolve(finding, message=f"Game {number}: {finding.message}")
        for number, game in enumerate(games, 1)
        for finding in game.findings
    )
    verdict = verdict_on(findings, all_checked=all(game.verdict is Verdict.CLEAN for game in games))
    first = games[0]
    return Report(
        kind=first.kind,
        rules=first.rules,
        verdict=verdict,
        findings=findings,
        games=tuple(games),
        notes=tuple(notes),
    )
