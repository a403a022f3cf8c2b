"""A row of a table of results, which tells of a game, or of one team's part in it."""

from collections.abc import Mapping, Sequence

from referee.engine.refusals import Malformed, quoted
from referee.records.columns import Column, ColumnRole
from referee.records.counts import is_a_number, read_number
from referee.records.results import ResultColumns, labels_in, sides_in
from referee.records.slips import Slip
from referee.records.tokens import Words, texts
from referee.records.words import NOTHING

PLACES = ("week", "date", "round", "table", "game")
FORFEITS = ("forfeit", "forfeited", "ff", "f", "no show", "no-show")
_WON = {"w": True, "win": True, "won": True, "l": False, "loss": False, "lost": False}
_BLANK = (*NOTHING, "0", "no", "n", "false")


class ResultRow:
    def __init__(self, columns: ResultColumns, cells: Mapping[Column, str], own_team: str) -> None:
        """`own_team` is the one whose card this is."""
        self._columns, self._cells = columns, cells
        self._teams = [cells.get(column, "") for column in columns.teams]
        self._sides = {side: at for at, each in enumerate(columns.teams) for side in labels_in(each)[:1]}
        """Which of the teams each word of a heading stands for."""
        self._notes: list[str] = []
        self._has_unread_outcome = False
        if columns.teams == columns.of("opponent")[:1]:
            if not own_team:
                raise Malformed('Nothing tells whose card this is. Put a line like "Team: Sharks" above it.')
            self._teams, self._sides = [own_team, *self._teams], {"them": 1}
        elif own_team in self._teams and "them" not in self._sides:
            self._sides["us"] = self._teams.index(own_team)
        if not self._sides.keys() & {"1", "2"}:
            self._sides |= {"1": 0, "2": 1}
        self._complete("us", "them")

    def slip(self, line: int) -> Slip:
        teams, scores = self._teams, [self._cells.get(column, "") for column in self._columns.scores]
        playing = [team for team in teams if team.lower().strip("()") not in ("", "-", "bye")]
        if len(playing) == 1 and "bye" in (cell.lower().strip("()") for cell in self._cells.values()):
            return Slip(line, (playing[0],), winner=playing[0])
        if len(teams) > 2 or len(playing) < len(teams) or len(scores) > len(teams):
            raise Malformed(
                'Give each game two teams and the total of each, or write "bye" for the second team.'
            )
        for column, cell in self._cells.items():
            if column not in self._columns.teams + self._columns.scores:
                self._take(column, cell)
        is_played = any(scores) or (len(teams) == 2 and bool(self._sides.keys() & {"winner", "loser"}))
        totals = self._totals(scores) if is_played else {}
        forfeits = {at for at, cell in totals.items() if cell.lower() in FORFEITS}
        forfeits |= {self._sides["forfeit"]} if "forfeit" in self._sides else set()
        order = sorted(range(len(teams)), key=lambda at: at == self._sides.get("them"))
        scored = [] if forfeits else order[: len(totals)]
        winner = self._sides.get("winner", len(teams))
        return Slip(
            line,
            tuple(teams[at] for at in order),
            tuple(_total(totals.get(at, ""), teams[at]) for at in scored),
            winner=teams[winner] if winner < len(teams) else "",
            forfeited=teams[min(forfeits)] if forfeits else "",
            notes=tuple(self._notes),
            is_void=len(forfeits) == 2,
        )

    def _complete(self, one: str, other: str) -> None:
        for known, unknown in ((one, other), (other, one)):
            if known in self._sides:
                self._sides.setdefault(unknown, 1 - self._sides[known])

    def _take(self, column: Column, cell: str) -> None:
        """A cell that holds no team and no total is read, or else it is a remark."""
        kind, named = self._columns.kinds.get(column, ""), self._named(cell)
        is_incident = kind in ("penalty", "forfeit")
        if kind in (*PLACES, "bye") or (is_incident and cell.lower() in _BLANK):
            return
        if kind in ("winner", "loser", "forfeit") and named is not None:
            self._sides[kind] = named
            self._notes += [cell] if len(texts(cell)) > len(texts(self._teams[named])) else []
        elif kind == "won" and cell.lower() in _WON:
            self._take_outcome(cell)
        elif is_incident:
            raise Malformed(
                f"Nothing tells what {quoted(cell)} under {quoted(column.heading)} does to the result. Empty that "
                'cell, and give each team its final total, or "forfeit" in place of it.'
            )
        else:
            self._has_unread_outcome |= kind in ("winner", "loser", "won")
            self._notes.append(
                cell
                if column.role is ColumnRole.NOTE or not column.heading
                else f"{cell} in the column {column.heading}"
            )

    def _take_outcome(self, word: str) -> None:
        self._sides["winner" if _WON[word.lower()] else "loser"] = self._sides.get("us", 0)

    def _named(self, cell: str) -> int | None:
        """The team that the cell starts with."""
        said = texts(cell)
        found = [team for team in self._teams if said[: len(texts(team))] == texts(team)]
        return self._teams.index(max(found, key=len)) if found else None

    def _totals(self, scores: Sequence[str]) -> dict[int, str]:
        """Each team's cell."""
        outcome, _, rest = scores[0].partition(" ")
        if len(scores) == 1 and outcome.lower().rstrip(",") in _WON:  # `L 3-7`
            self._take_outcome(outcome.rstrip(","))
            scores = [rest]
        self._complete("winner", "loser")
        first = self._first_owner()
        if len(scores) == 1 and len(self._teams) == 2 and (both := _two_numbers(scores[0])):
            scores = both
            if "winner" in self._sides:  # people put the higher total first, whoever has it
                first, scores = self._sides["winner"], sorted(both, key=int, reverse=True)
            elif int(both[0]) != int(both[1]) and self._has_unread_outcome:
                raise self._no_owner("winner")
        return dict(zip((first, 1 - first), scores, strict=False))

    def _first_owner(self) -> int:
        """Whose the first total is. Position decides only where the headings say nothing."""
        scores, owners = self._columns.scores, set[int]()
        for at, column in enumerate(scores if len(self._teams) == 2 else ()):
            for side in labels_in(column)[:1]:
                if side in self._sides:
                    owners.add(1 - self._sides[side] if at else self._sides[side])
                elif side in ("us", "them", "winner", "loser") and not self._is_a_tie():
                    raise self._no_owner(side)
        are_strange = not any(map(sides_in, scores)) and len({tuple(labels_in(each)) for each in scores}) > 1
        if len(owners) > 1 or (are_strange and not owners):
            raise Malformed(
                'The headings do not tell whose each total is. Use "Team A", "Team B", "Score A" and "Score B".'
            )
        return owners.pop() if owners else self._sides.get("us", 0) if len(scores) == 1 else 0

    def _is_a_tie(self) -> bool:
        scores = [self._cells.get(column) for column in self._columns.scores]
        return len(scores) == 2 and scores[0] == scores[1]

    def _no_owner(self, side: str) -> Malformed:
        one, other = map(quoted, self._teams)
        if side in ("winner", "loser"):
            return Malformed(
                f'Nothing tells who has the higher total. Write {one} or {other} under "Winner".'
            )
        return Malformed(
            f'Nothing tells whether {one} or {other} is "us". Head their columns "Team" and "Opponent".'
        )


def _total(cell: str, team: str) -> int:
    if not cell:
        raise Malformed(f'{quoted(team)} has no total in this game. Write it, or "forfeit".')
    return read_number(cell)


def _two_numbers(cell: str) -> list[str]:
    """`7-3`, `7 to -2`."""
    words, numbers = Words(cell), []
    for _ in range(2):
        sign = "-" if words.accept("-") else ""
        numbers.append(f"{sign}{words.number()}")
        is_a_minus = words.peek() == "-" and not words.touches() and words.touches(1)  # `7 -2`
        if not is_a_minus:
            words.accept(("-", "to", ":", "/"))
    return numbers if not words and all(map(is_a_number, numbers)) else []
