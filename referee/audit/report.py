"""The report that an audit returns. `to_json` is the stable form; its fields also serve to draw the table."""

from __future__ import annotations

from typing import Any

import attrs
from attrs import frozen

from referee.audit.finding import given
from referee.audit.report_data import ReportData
from referee.audit.text import report_text, summary_text
from referee.engine.seats import Team
from referee.records.record import question_json


@frozen(kw_only=True)
class Report(ReportData):
    games: tuple[Report, ...] = ()
    unsettled_games: tuple[Report, ...] = ()
    """In place of `games`, where some of them are unreadable and so the file is."""

    def each_game(self) -> list[Report]:
        """Named by the file and, if that holds several, the game."""
        start = f"{self.file}, game" if self.file else "Game"
        named = [attrs.evolve(game, file=f"{start} {at}") for at, game in enumerate(self.games, 1)]
        return named or [self]

    @property
    def summary(self) -> str:
        """The verdict's ground, and what the hand or the game came to."""
        return summary_text(self)

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "verdict": str(self.verdict),
            "message": self.summary,
            "kind": self.kind,
            "title": self.title,
            "rules": self.rules and str(self.rules),
            "findings": [finding.to_json() for finding in self.findings],
            "hands": [hand.to_json() for hand in self.hands],
            "score": dict(self.score),
            "winner": self.winner and str(self.winner),
            "ending": self.ending and str(self.ending),
            "players": {str(seat): player for seat, player in self.players.items()},
            "teams": {str(team): self.sides[team] for team in Team},
            "games": [game.to_json() for game in self.games],
            "unread": [{"line": each.line, "text": each.value} for each in self.unread],
            "open_plays": [given(**play._asdict()) for play in self.open_plays],
            "proved": list(self.proved),
            "unchecked": list(self.unchecked),
            "notes": list(self.notes),
            "questions": list(map(question_json, self.questions)),
            **given(
                forfeit_by_host=self.forfeit_by_host or None,
                ended_by_playing_host=self.ended_by_playing_host and self.ended_by_playing_host.to_json(),
                rematch_of=self.rematch_of or None,
            ),
        }

    def text(self) -> str:
        """For a person. Control characters in names and titles are spelt out."""
        return report_text(self)
