"""Each game once: which files tell of the same game, and whether they agree. See docs/tally.md."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from attrs import Factory, define

from referee.engine.seats import Team
from referee.standings.accounts import SURE_ROWS, Account, AccountRow, account
from referee.standings.games import LeftOut, Played
from referee.standings.logs import distinct_logs, repeat
from referee.standings.occasions import Marks, clash, filed_marks, serial, stated_marks
from referee.standings.other_names import under_other_names
from referee.standings.teams import Directory

_COMPARED = 16
"""A file is compared with at most so many games for each fingerprint, which keeps the cost linear."""
_ADVICE = " If they are two games, give each its round, or a title such as Game 2."


class _Match(IntEnum):
    """How a file stands to a game between the same teams. The highest decides."""

    NONE = 0
    UNSURE = 1
    NEARLY_ALIKE = 2
    ALIKE = 3
    SAME_ROUND_UNLIKE = 4
    SAME_ROUND_ALIKE = 5


@define(eq=False)
class _Game:
    fullest: Account
    stated: Marks
    filed: Marks
    sources: set[int]
    copies: list[tuple[Played, _Match]] = Factory(list)
    difference: str = ""

    def take(self, copy: "_Game", account: Account, match: _Match) -> None:
        self.copies.append((account.game, match))
        self.sources |= copy.sources
        self.stated, self.filed = {**copy.stated, **self.stated}, {**copy.filed, **self.filed}
        self.difference = self.difference or self.fullest.difference(account)
        self.fullest = self.fullest.completed_by(account)


class Distinct(NamedTuple):
    games: list[Played]
    left_out: list[LeftOut]
    unsure: list[tuple[str, str]]
    """Two files that both count, though they may be one game."""


def distinct(games: Sequence[Played], directory: Directory) -> Distinct:
    logs, left_out = distinct_logs([game for game in games if game.from_log])
    records = [game for game in games if not game.from_log]
    sorter = _Sorter()
    views = [_views(game, directory) for game in (*logs, *records)]
    for teams, accounts in sorted(views, key=lambda view: _fullest_first(view[1][0])):
        sorter.add(teams, accounts)
    for game in sorter.games:
        left_out += _left_out(game)
    counted = [game.fullest.game for game in sorter.games if not game.difference]
    asked, unsure = under_other_names(counted, directory)
    doubtful = {each.file for each in asked}
    counted = [game for game in counted if game.file not in doubtful]
    return Distinct(counted, left_out + asked, sorter.unsure + unsure)


class _Sorter:
    def __init__(self) -> None:
        self.games: list[_Game] = []
        self.unsure: list[tuple[str, str]] = []
        self._index: dict[Hashable, deque[_Game]] = defaultdict(lambda: deque(maxlen=_COMPARED))

    def add(self, teams: Hashable, accounts: Sequence[Account]) -> None:
        """No account may be fuller than one that was added before it."""
        played = accounts[0].game
        new = _Game(accounts[0], stated_marks(played), filed_marks(played), {played.source})
        matches = [
            (_match(known, new, each), known, each)
            for each in accounts
            for known in dict.fromkeys(it for key in _keys(teams, each, new) for it in self._index[key])
        ]
        match, game, own = max(matches, key=lambda each: each[0], default=(_Match.NONE, new, new.fullest))
        if match is _Match.UNSURE:
            self.unsure.append((game.fullest.game.file, played.file))
        if match <= _Match.UNSURE:
            game, own = new, new.fullest
            self.games.append(new)
        else:
            game.take(new, own, match)
        for key in _keys(teams, own, game):
            if game not in self._index[key]:
                self._index[key].append(game)


def _keys(teams: Hashable, account: Account, game: _Game) -> list[Hashable]:
    slot = game.stated.get("round"), game.stated.get("table")
    occasions = [frozenset(game.stated.items()), (*slot, frozenset(game.filed.items())), slot]
    return [(teams, key) for key in (*occasions, *account.fingerprints, "any")]


def _match(known: _Game, new: _Game, own: Account) -> _Match:
    fullest = known.fullest
    if fullest.game.from_log and own.game.from_log:
        return _Match.NONE
    alike = not fullest.difference(own)
    long = len(own.rows) >= SURE_ROWS
    if clash(known.stated, new.stated) or clash(known.filed, new.filed):
        return _Match.UNSURE if alike and long else _Match.NONE
    if (fullest.game.forfeit_by_host or own.game.forfeit_by_host) and not long:  # all no-shows look alike
        return _Match.UNSURE if alike else _Match.NONE
    named = all(map(own.game.is_named, own.game.sides))
    shared = known.stated.keys() & new.stated.keys()
    same_round = "round" in shared and (named or "table" in shared)
    in_one_file = own.game.source in known.sources
    if own.rows and not (long and fullest.resembles(own)):
        if in_one_file:  # one game after another
            return _Match.NONE
        if known.stated.get("game", "1") != new.stated.get("game", "1"):  # only one is called a rematch
            return _Match.UNSURE if alike or same_round else _Match.NONE
    if same_round:
        return _Match.SAME_ROUND_ALIKE if alike else _Match.SAME_ROUND_UNLIKE
    if in_one_file and not own.rows:
        return _Match.NONE
    if clash(serial(fullest.game), serial(own.game)) and not (long and fullest.resembles(own)):
        return _Match.UNSURE if alike else _Match.NONE
    if not named:  # they may be any two tables, so only a likeness in everything shows a copy
        is_copy = alike and len(own.rows) == len(fullest.rows) and (long or own.first is fullest.first)
        return _Match.ALIKE if is_copy else _Match.NONE
    if alike:
        return _Match.ALIKE
    if fullest.resembles(own):
        return _Match.NEARLY_ALIKE
    may_be_copy = not own.rows or any(map(AccountRow.fits, own.rows[:2], fullest.rows))
    return _Match.UNSURE if may_be_copy else _Match.NONE


def _views(game: Played, directory: Directory) -> tuple[Hashable, list[Account]]:
    """The two teams, and the game as the first of them saw it. Where names give no order, as either did."""
    teams = {side: _label(game, side, directory) for side in Team}
    firsts = [side for side in Team if teams[side] <= teams[side.other]]
    return frozenset(teams.values()), [account(game, side, directory) for side in firsts]


def _label(game: Played, side: Team, directory: Directory) -> tuple[str, ...]:
    if game.is_named(side):
        team = directory.team(game, side)
        return team.name, *team.players
    return tuple(directory.player(game, name) for name in game.starters(side))


def _fullest_first(account: Account) -> tuple[object, ...]:
    """Copies also come out side by side, where the index still holds the first when the second is added."""
    game = account.game
    points = [row.points for row in account.rows]
    detail = (not game.from_log, game.as_written, game.ending is None, -len(game.players))
    return -len(points), points, account.score, not game.round, game.round, detail, game.file


def _left_out(game: _Game) -> Iterator[LeftOut]:
    fullest = game.fullest.game
    if game.difference:
        message = f"Copies of this game disagree: {game.difference}. Correct one.{_ADVICE}"
        for played in (fullest, *(copy for copy, _ in game.copies)):
            yield LeftOut(played.file, "conflict", message)
        return
    for copy, match in game.copies:
        is_sure = match is _Match.SAME_ROUND_ALIKE or len(copy.hands) >= SURE_ROWS
        yield repeat(copy, fullest, "" if is_sure else _ADVICE)
