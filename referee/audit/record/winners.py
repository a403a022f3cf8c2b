"""A `Winner` line or cell need not say what was won. Only above or below a score sheet is that surely the game."""

from collections.abc import Sequence

from referee.audit.finding import Fault, Finding
from referee.audit.hand_report import HandReport
from referee.audit.record.findings import Findings
from referee.audit.record.totals import RunningScore
from referee.audit.report_data import ReportData
from referee.audit.sheet import ScoreSheet
from referee.engine.seats import Team
from referee.records.record import HandRecord


def ended_in_a_tie(game: ScoreSheet | ReportData) -> bool:
    return game.ending not in (None, "abandoned") and game.winner is None


def check_winners(
    hands: Sequence[HandRecord], reports: Sequence[HandReport], totals: RunningScore, findings: Findings
) -> None:
    """Once all hands are scored. As with a count, the play or the ruling may bear it out."""
    game = totals.ruled
    lines = [
        (each, hand, report) for hand, report in zip(hands, reports, strict=True) for each in hand.winners
    ]
    apart = [said for said, hand, _ in lines if said.line != hand.line]
    for said, hand, report in lines:
        team, names = next(iter(said.value)).team, f"Line {said.line} names"
        side = hand.sides[team]
        in_row = hand.on_sheet and said.line == hand.line
        of_game = hand.on_sheet and len(apart) == 1 and not hands[0].line <= said.line <= hands[-1].line
        ahead = () if in_row and hand is not hands[-1] else (_ahead(game), _ahead(totals.played))
        last = report.trick_winners[len(hand.tricks) - 1 :][:1] if hand.tricks else ()
        if of_game and ended_in_a_tie(game):
            game.winner = team
            findings.notes.append(f"{names} {side} as the winner, which breaks the tie.")
        elif in_row and team in _hand_winners(report):
            findings.counts_right += 1
        elif team in (*ahead, *(() if of_game else _hand_winners(report))):
            findings.proved.append(f"{names} {side} as the winner, which the score bears out.")
            if of_game and team is _ahead(game):
                game.end("stopped", team)
        elif said.value.intersection(last):
            findings.proved.append(f"{names} the winner of trick {len(hand.tricks)}.")
        elif of_game and game.winner:
            winner, score = hand.sides[game.winner], hand.sides.count(game.score)
            message = f"The sheet names {side} as the winner, but {winner} won, at {score}."
            findings.faults.append(Finding(Fault.WRONG_OUTCOME, "END-2", message, line=said.line))
        else:
            findings.doubts.append(f"{names} {side} as the winner, which the record does not bear out.")


def _ahead(game: ScoreSheet) -> Team | None:
    """A table may stop before the rules end its game."""
    return game.winner if game.ending or not game.whole else game.score.leader or game.winner


def _hand_winners(report: HandReport) -> list[Team]:
    bid, counts = report.bid, (report.books, report.ruling and report.ruling.books)
    if bid is None:
        return []
    made: list[bool | None] = [bid.is_made(books) for books in counts if books]
    return [bid.team if each else bid.team.other for each in made or [report.made] if each is not None]
