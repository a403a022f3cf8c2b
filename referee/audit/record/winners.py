"""A `Winner` line, which need not say what was won. Only on a score sheet is that surely the game."""

from referee.audit.record.minutes import Minutes
from referee.audit.record.totals import Totals
from referee.audit.report import Fault, Finding, HandReport
from referee.audit.sheet import ScoreSheet
from referee.engine.seats import Team
from referee.records.record import HandRecord


def check_winners(hand: HandRecord, report: HandReport, totals: Totals, minutes: Minutes) -> None:
    """Once all hands are scored. As with a count, the play or the ruling may bear it out."""
    game = totals.ruled
    for said in hand.winners:
        team = next(iter(said.value)).team
        if team in (_ahead(game), _ahead(totals.played), *_hand_winners(hand, report)):
            minutes.proved.append(f"The score bears out line {said.line}, which names {team} as the winner.")
        elif (
            hand.tricks
            and len(report.trick_winners) == len(hand.tricks)
            and report.trick_winners[-1] in said.value
        ):
            minutes.proved.append(f"Line {said.line} names the winner of trick {len(hand.tricks)}.")
        elif hand.on_sheet and game.winner:
            message = f"The sheet names {team} as the winner, but {game.winner} won, at {game.score}."
            minutes.findings.append(Finding(Fault.WRONG_OUTCOME, "END-2", message, line=said.line))
        else:
            minutes.doubts.append(
                f"Line {said.line} names {team} as the winner, which the record does not bear out."
            )


def _ahead(game: ScoreSheet) -> Team | None:
    """A table may stop before the rules end its game."""
    if game.ending or not game.whole or game.score.ns == game.score.ew:
        return game.winner
    return max(Team, key=game.score.__getitem__)


def _hand_winners(hand: HandRecord, report: HandReport) -> list[Team]:
    bid, counts = report.bid, (report.books, report.ruling and report.ruling.books)
    if bid is None or hand.on_sheet:
        return []
    return [bid.team if bid.is_made(books) else bid.team.other for books in counts if books]
