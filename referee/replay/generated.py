"""The report on a record that a program wrote, for a reader who typed nothing."""

import attrs

from referee.audit.report import Report
from referee.engine.events import ENDINGS_BY_TOTALS


def as_generated(report: Report) -> Report:
    return _without_typing(_without_winner(report) if _is_a_lone_hand(report) else report)


def _is_a_lone_hand(report: Report) -> bool:
    """One played hand, with no score before it. Its reader had no way to say how the game stood."""
    if report.kind == "log" or len(report.hands) != 1:
        return False
    [hand] = report.hands
    return hand.play_judged and not any(hand.before.sheet.score.values())


def _without_winner(report: Report) -> Report:
    """A renege that costs the game does so at any score."""
    if report.ending in ENDINGS_BY_TOTALS:
        report = attrs.evolve(report, ending=None, winner=None)
    return attrs.evolve(report, lone_hand=True)


def _without_typing(report: Report) -> Report:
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
        games=tuple(_without_typing(game) for game in report.games if isinstance(game, Report)),
    )
