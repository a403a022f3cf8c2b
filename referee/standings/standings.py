"""The standings of some audited files, as one JSON object."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrs import asdict

from referee.audit.report import Report
from referee.engine.refusals import in_series
from referee.records.record import question_json
from referee.standings import notes
from referee.standings.byes import sort_byes
from referee.standings.copies import distinct
from referee.standings.duplicate import awards, shared_boards
from referee.standings.games import LeftOut, games_in
from referee.standings.luck import Surprise, surprises
from referee.standings.names import alphabetical
from referee.standings.ranking import DEFAULT_ORDER, DUPLICATE_ORDER, ranked
from referee.standings.roster import RosterItem
from referee.standings.teams import Directory, Entrant
from referee.standings.totals import PlayerTotals, TeamTotals, Totals

_HARMLESS = ("repeat", "empty")
"""A file that is left out for any other reason may hold a game that the standings lack."""


class Standings:
    def __init__(
        self, reports: Iterable[Report], *, roster: Sequence[RosterItem] = (), rank_by: Sequence[str] = ()
    ) -> None:
        """`roster` is from `read_roster`, and `rank_by` from `parse_order`."""
        games, self._left_out = games_in(reports)
        games, doubtful_byes, self._joint_byes = sort_byes(games, roster)
        self._left_out += doubtful_byes
        self._roster = roster
        self._directory = directory = Directory(games, roster)
        known = []
        for game in games:
            if outsiders := directory.outsiders(game):
                message = f"The roster lacks {in_series(outsiders, 'and')}. Correct the file or the roster."
                self._left_out.append(LeftOut(game.file, "question", message))
            else:
                known.append(game)
        counted, copies, self._unsure = distinct(known, directory)
        self._games = sorted(counted, key=lambda game: game.file)
        self._left_out = sorted([*self._left_out, *copies], key=lambda each: each[:3])
        self._namesakes = notes.namesakes(self._games, directory)
        self._boards = shared_boards(self._games)
        self._totals = Totals(directory)
        for game in self._games:
            self._totals.add(game)
        for tables in self._boards:
            for award in awards(tables):
                self._totals.award(award)
        is_duplicate = self._boards and all(game.hands[0].given for game in self._games if game.hands)
        self._order = rank_by or (DUPLICATE_ORDER if is_duplicate else DEFAULT_ORDER)

    def to_json(self) -> dict[str, Any]:
        teams = self._totals.teams
        players = self._players()
        found = surprises([(name, *each) for _, name, player in players for each in player.luck.items()])
        by_hosts = [
            {"file": game.file, **ending.to_json()}
            for game in self._games
            if (ending := game.ended_by_playing_host)
        ]
        return {
            "games": len(self._games),
            "complete": all(each.reason in _HARMLESS for each in self._left_out),
            "unchecked": sum(game.as_written for game in self._games),
            "rank_by": list(self._order),
            "teams": [_team_json(rank, team, teams[team]) for rank, team in ranked(teams, self._order)],
            "players": [_player_json(*each) for each in players],
            "deals": {
                "surprising": bool(found),
                "message": _verdict(found, sum(player.deals > 0 for _, _, player in players)),
                "surprises": [each._replace(expected=round(each.expected, 1))._asdict() for each in found],
            },
            "left_out": [_left_out_json(each) for each in self._left_out],
            "undecided": [
                {"file": game.file, "ending": game.ending} for game in self._games if not game.is_decided
            ],
            "notes": list(self._notes()),
            **({"ended_by_playing_host": by_hosts} if by_hosts else {}),
        }

    def _players(self) -> list[tuple[int | None, str, PlayerTotals]]:
        """By name, each after its rank. A row that may add up several people has none."""
        named = self._totals.players
        results = {name: (it.wins, it.points) for name, it in named.items() if name not in self._namesakes}
        places: dict[tuple[int, int] | None, int] = {}
        for place, result in enumerate(sorted(results.values(), reverse=True), 1):
            places.setdefault(result, place)
        rows = [(places.get(results.get(name)), name, player) for name, player in named.items()]
        rows += [(None, seat.word, player) for seat, player in self._totals.seats.items()]
        return sorted(rows, key=lambda row: alphabetical(row[1]))

    def _notes(self) -> Iterator[str]:
        games, directory = self._games, self._directory
        yield from notes.on_games(games, directory)
        if self._unsure:
            pairs = notes.first_few([f"{one} with {other}" for one, other in self._unsure])
            yield f"These may be one game, but count as two, so check their rounds: {pairs}."
        if byes := sorted({game.file for game in games}.intersection(self._joint_byes)):
            yield (
                "A bye counts for one team that has no other game. If it names two, "
                f"give each a line of its own: {notes.first_few(byes)}."
            )
        for name, files in sorted(self._namesakes.items()):
            yield (
                f"Two players are called {name} in {notes.first_few(files)}. "
                "One row adds up both and has no rank, so give each a name of their own."
            )
        yield from notes.on_rounds(games, directory)
        yield from directory.doubts()
        if self._roster:
            present = {*self._totals.players, *(team.name for team in self._totals.teams)}
            yield from notes.on_roster(self._roster, present)
        else:
            yield from notes.on_spellings(games, directory)
        yield from notes.on_boards(self._boards)


def _team_json(rank: int, team: Entrant, totals: TeamTotals) -> dict[str, Any]:
    return {
        "rank": rank,
        "players": list(team.players or [team.name]),
        "wins": totals.wins,
        "points": totals.points,
        "games": totals.games,
        "bostons": totals.bostons,
        "name": team.name,
        "margin": totals.margin,
        "hands": totals.hands,
        "boards": totals.boards,
        "matchpoints": float(totals.matchpoints),
        "percent": None if totals.percent is None else round(float(totals.percent), 2),
    }


def _player_json(rank: int | None, name: str, player: PlayerTotals) -> dict[str, Any]:
    fields = {"name": name, "rank": rank, **asdict(player, recurse=False)}
    for kind, luck in fields.pop("luck").items():
        fields |= {kind: luck.got, f"{kind}_expected": round(luck.expected, 1)}
    return fields


def _left_out_json(left_out: LeftOut) -> dict[str, Any]:
    return left_out._asdict() | {"questions": list(map(question_json, left_out.questions))}


def _verdict(found: Sequence[Surprise], players: int) -> str:
    if not players:
        return "The files show no shuffled deal, so they say nothing of anybody's luck."
    among = f"among {players:,} player{'s' * (players > 1)}"
    if not found:
        return (
            f"Nobody's jokers or aces are surprising: {among}, fair deals often stray this far from chance."
        )
    counts = [
        f"{it.player} was dealt {it.got:,} {it.cards} where chance gives {it.expected:,.1f}" for it in found
    ]
    seasons = next(many for many in (1_000_000, 10_000, 1000, 100, 20) if found[0].chance <= 1 / many)
    return (
        f"The deals are surprising: {notes.first_few(counts, 'more counts stray too')}. "
        f"{among.capitalize()}, fair deals stray so far in at most 1 season in {seasons:,}."
    )
