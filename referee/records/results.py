"""A table of results alone, with a row for each game, or for each team in each game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.engine.refusals import Malformed, quoted
from referee.records.columns import Column, Header, Role
from referee.records.counts import is_a_number, read_number
from referee.records.record import Unreadable
from referee.records.slips import Slip
from referee.records.tokens import Words, texts

_HEADINGS = {
    "score": "score scores points pts total",
    "round": "round rd",
    "table": "table tbl",
    "game": "game match",
    "winner": "winner winners winning",
    "opponent": "opponent opponents opp vs versus",
    "team": "team teams pair players partners name home away visitor visitors loser losers losing ns ew",
    "bare score": "for against pf pa us them we they",
    "won": "result won win w",
    "note": "note notes comment comments remark remarks",
}
"""A column is of the first kind that has a word of its heading."""
_FORFEITS = ("forfeit", "forfeited", "ff", "f", "no show", "no-show")
_WON = {"w": 0, "win": 0, "won": 0, "l": 1, "loss": 1, "lost": 1}
"""Which of a row's teams won."""


def _kind(column: Column) -> str:
    words = {*texts(column.heading), "".join(filter(str.isalpha, column.heading)).lower()}
    kind = next((kind for kind, listed in _HEADINGS.items() if words & set(listed.split())), "")
    return kind.removeprefix("bare ")


def is_results(header: Header) -> bool:
    if header.of(Role.BID, Role.BOOKS) or {"hand", ":"} & set(header.line.words().texts):
        return False
    kinds = set(map(_kind, header.columns))
    return "score" in kinds and bool(kinds & {"team", "opponent"})


class Results:
    def __init__(self, header: Header, own_team: str) -> None:
        """`own_team` is the one whose card this is, if no column names it."""
        self._own_team = own_team
        self._kinds = {column: _kind(column) for column in header.columns}
        if sum(kind in ("team", "opponent") for kind in self._kinds.values()) + bool(own_team) < 2:
            self._kinds |= {column: "won team" for column, kind in self._kinds.items() if kind == "winner"}
        self.places: dict[str, str] = {}
        """The last that were given. A spreadsheet gives a merged cell only once."""

    def row(self, line: int, cells: dict[Column, str]) -> Slip | None:
        row = defaultdict(list)
        for column, kind in self._kinds.items():
            row[kind.removeprefix("won ")].append(cells.get(column, ""))
            if kind == "won team":
                row["winner"].append(cells.get(column, ""))
        self.places |= {kind: row[kind][0] for kind in ("round", "table", "game") if any(row[kind])}
        if not any(row["team"] + row["opponent"] + row["score"]):
            return None
        if not (row["team"] or self._own_team):
            raise Malformed('Nothing tells whose card this is. Put a line like "Team: Sharks" above it.')
        teams, totals = (row["team"] or [self._own_team]) + row["opponent"], row["score"]
        round, table, game = (self.places.get(kind, "") for kind in ("round", "table", "game"))
        winner, notes = _winner("".join(row["winner"][:1]), teams)
        notes += tuple(filter(None, row["note"]))
        slip = Slip(line, tuple(teams), (), winner, "", round, table, game, notes)
        playing = [team for team in teams if team.lower() not in ("", "-", "bye")]
        if len(playing) == 1 and "bye" in map(str.lower, (*teams, *totals, *row["won"], *row["note"])):
            return slip._replace(teams=(playing[0],), winner=playing[0], notes=())
        if len(teams) == 2 and len(totals) == 1:
            totals = _two_numbers(totals[0]) or totals
        if len(teams) > 2 or len(playing) < len(teams) or len(totals) > len(teams):
            raise Malformed(
                'Give each game two teams and the total of each, or write "bye" for the second team.'
            )
        for said in filter(None, row["won"]):
            if said.lower() not in _WON:
                slip = slip._replace(notes=(*slip.notes, said))
            elif _WON[said.lower()] < len(teams):
                slip = slip._replace(winner=teams[_WON[said.lower()]])
        if forfeited := [
            team for team, cell in zip(teams, totals, strict=False) if cell.lower() in _FORFEITS
        ]:
            return slip._replace(forfeited=forfeited[0])
        return slip._replace(totals=tuple(map(read_number, totals)) if any(totals) else ())


def _winner(cell: str, teams: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """The team that the cell starts with, and the cell as a note if it says more."""
    said = texts(cell)
    winner = max((team for team in teams if said[: len(texts(team))] == texts(team)), key=len, default="")
    return winner, (cell,) if said != texts(winner) else ()


def _two_numbers(cell: str) -> list[str]:
    """`7-3`, `7 to -2`."""
    words, numbers = Words(cell), []
    for _ in range(2):
        sign = "-" if words.accept("-") else ""
        numbers.append(f"{sign}{words.number()}")
        words.accept(("-", "to", ":", "/"))
    return numbers if not words and all(map(is_a_number, numbers)) else []


def paired(rows: Sequence[Slip]) -> Iterator[Slip]:
    """A row with one team's total goes with the other's: that at the same table, or else that of its opponent."""
    games: dict[object, list[Slip]] = defaultdict(list)
    for row in rows:
        opponents = frozenset(map(texts, row.teams)) if len(row.teams) == 2 else None
        games[row.line if _is_whole(row) else (row.round, row.table, row.game, opponents)].append(row)
    for one, *others in games.values():
        if _is_whole(one):
            yield one
            continue
        if len(others) != 1:
            raise Unreadable(
                one.line,
                f"Nothing tells whom {quoted(one.teams[0])} played in this game. Give each game's two rows "
                'the same round and table, or add a column "Opponent". For a bye, write "bye" as the score.',
            )
        (other,) = others
        if len(one.totals + other.totals) == 1 and not (one.forfeited or other.forfeited):
            raise Unreadable(one.line, "Only one team of this game has a total.")
        yield one._replace(
            teams=(one.teams[0], other.teams[0]),
            totals=one.totals + other.totals,
            winner=one.winner or other.winner,
            forfeited=one.forfeited or other.forfeited,
            notes=one.notes + other.notes,
        )


def _is_whole(row: Slip) -> bool:
    is_a_bye = len(row.teams) == 1 and bool(row.winner) and not row.totals
    return is_a_bye or (len(row.teams) == 2 and len(row.totals) != 1)
