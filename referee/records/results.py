"""What the header of a table of results says: what each column holds, and which team each total belongs to."""

from collections.abc import Sequence

from referee.records.columns import Column, ColumnRole, Header
from referee.records.tokens import texts

_KINDS = {
    "penalty": "penalty penalties bonus adjustment",
    "score": "score scores points pts total",
    "round": "round rd",
    "table": "table tbl",
    "winner": "winner winners winning",
    "loser": "loser losers losing",
    "forfeit": "forfeit forfeits forfeited",
    "bye": "bye byes",
    "standing": "wins losses rank place standing standings record games gp",
    "game": "game match",
    "week": "week wk",
    "date": "date",
    "opponent": "opponent opponents opp vs versus",
    "team": "team teams pair players partners name home away visitor visitors ns ew",
    "won": "result won win w lost loss l",
    "note": "note notes comment comments remark remarks",
}
"""A column is of the first kind that has a word of its heading."""
_SIDES = {
    "us": "us we our my your own for pf scored",
    "them": "them they their other against pa allowed opponent opponents opp vs versus",
    "winner": "winner winners winning win w",
    "loser": "loser losers losing loss l",
    "home": "home h",
    "away": "away visitor visitors visiting v",
    "ns": "ns",
    "ew": "ew",
    "1": "1 a one first",
    "2": "2 b two second",
}
"""The words that tie a column of totals to a column of teams."""
_SIDE_OF = {word: side for side, listed in _SIDES.items() for word in listed.split()}
_PLAIN = {*_SIDE_OF, "score", "scores", "team", "teams", "pair", "final", "game"}
_WEAKER = {"points": 1, "pts": 1, "name": 1, "players": 2, "partners": 2, "total": 2}
_UNKNOWN = 3


def _words(column: Column) -> list[str]:
    words = " ".join(word for word in texts(column.heading) if word.isalnum())
    return f" {words} ".replace(" n s ", " ns ").replace(" e w ", " ew ").split()


def sides_in(column: Column) -> list[str]:
    return [_SIDE_OF[word] for word in _words(column) if word in _SIDE_OF]


def labels_in(column: Column) -> list[str]:
    """Its sides, and any word of the table's own, as in `Red team`."""
    return sides_in(column) or [word for word in _words(column) if word not in (*_PLAIN, *_WEAKER)]


def _kind(column: Column) -> str:
    words, sides = set(_words(column)), set(sides_in(column))
    kind = next((kind for kind, listed in _KINDS.items() if words & set(listed.split())), "")
    if kind == "team" and sides == {"home", "away"}:  # where the game was played
        return ""
    if kind == "team" and "them" in sides:
        return "opponent"
    return "score" if not kind and words <= _PLAIN and sides & {"us", "them"} else kind


def _weakness(column: Column) -> int:
    return max(0 if word in _PLAIN else _WEAKER.get(word, _UNKNOWN) for word in _words(column))


def _likeliest(columns: Sequence[Column]) -> list[Column]:
    """Beside `Score`, a `Total` runs on and `Points` are the league's. Beside `Team`, `Players` are its own."""
    least = min(map(_weakness, columns), default=0)
    best = [each for each in columns if _weakness(each) == least]
    if len(best) != 1:
        return best
    return [each for each in columns if each in best or sides_in(each) not in ([], sides_in(best[0]))]


def is_results(header: Header) -> bool:
    if header.of(ColumnRole.BID, ColumnRole.BOOKS) or {"hand", ":"} & set(header.line.words().texts):
        return False
    columns = ResultColumns(header)
    return bool(columns.scores and columns.teams)


class ResultColumns:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.kinds = {column: _kind(column) for column in header.columns}
        teams = _likeliest(self.of("team"))
        teams += _likeliest(self.of("opponent")) if len(teams) < 2 else []
        if self.of("loser") and not teams:
            teams = self.of("winner", "loser")
        self.teams = sorted(teams, key=lambda column: column.place)
        self.scores = _likeliest(self.of("score"))
        if not self.scores and (len(teams) == 2 or self.of("opponent")):
            self.scores = [column for column in self.of("won") if column.role is ColumnRole.RESULT]

    def of(self, *kinds: str) -> list[Column]:
        return [column for column, kind in self.kinds.items() if kind in kinds]

    @property
    def is_plain(self) -> bool:
        """Total Chaos against the Home Boys has the words of a header too."""
        return any(_weakness(column) < _UNKNOWN or column.role is ColumnRole.RESULT for column in self.scores)

    @property
    def are_standings(self) -> bool:
        """A row for each team, which sums its games."""
        if len(self.teams) > 1 or self.of("opponent"):
            return False
        places = self.of("round", "table", "game")
        has_losses = any(_words(column) in (["l"], ["lost"]) for column in self.kinds)
        return len(self.of("round")) > 1 or (not places and bool(self.of("standing") or has_losses))
