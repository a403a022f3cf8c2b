"""The report on a record that a program wrote, for a reader who typed nothing."""

import attrs

from referee.audit.report import Report


def without_typing(report: Report) -> Report:
    """It cites no lines and gives no advice on what to type. What was not read is the program's own comment."""

    def plain(text: str) -> str:
        for advice in report.advice:
            text = text.replace(f" {advice}", "")
        return text

    return attrs.evolve(
        report,
        findings=tuple(
            attrs.evolve(each, message=plain(each.message), line=None) for each in report.findings
        ),
        open_plays=tuple(each._replace(message=plain(each.message), line=0) for each in report.open_plays),
        unchecked=tuple(map(plain, report.unchecked)),
        notes=(*(each.value.lstrip("# ") for each in report.unread), *map(plain, report.notes)),
        unread=(),
        advice=(),
        games=tuple(without_typing(game) for game in report.games if isinstance(game, Report)),
    )
