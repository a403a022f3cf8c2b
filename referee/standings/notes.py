"""What a director should know about the games that were counted, in sentences."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from referee.engine.refusals import in_series
from referee.engine.seats import Team
from referee.standings.duplicate import Board
from referee.standings.games import Played
from referee.standings.names import folded, lookalikes
from referee.standings.occasions import filed_marks, stated_marks
from referee.standings.roster import RosterItem
from referee.standings.teams import Directory, Entrant


def first_few(items: Sequence[str], others: str = "more") -> str:
    return in_series(items if len(items) <= 4 else [*items[:3], f"{len(items) - 3:,} {others}"], "and")


def on_games(games: Sequence[Played], directory: Directory) -> Iterator[str]:
    undecided = defaultdict(list)
    for game in games:
        if not game.is_decided:
            undecided[game.ending or "not finished"].append(game.file)
    for ending, files in sorted(undecided.items()):
        yield f"{ending.capitalize()}, so nobody has the win: {in_series(files, 'and')}."
    yield from (f"{game.file}: {game.ended_by_playing_host}" for game in games if game.ended_by_playing_host)
    if unchecked := [game.file for game in games if game.as_written]:
        count = "1 game was" if len(unchecked) == 1 else f"{len(unchecked):,} games were"
        yield f"{count} counted as written and not checked: {first_few(unchecked)}."
    has_players = any(game.players for game in games) or any(
        directory.team(game, side).players for game in games for side in game.team_names
    )
    concerns: dict[str, Callable[[Played], bool]] = {
        "A hand with no count of books adds no points": _has_unscored_hand,
        "Hands after the game's end are not counted": lambda game: bool(game.late),
        "Forfeited by the host's decision": lambda game: game.forfeit_by_host,
        "The log stops before a given deal, and if the game ended in it, only the host's export has the result": (
            lambda game: game.stops_before_given_deal
        ),
        "Irregular, and counted as the audit rules": lambda game: game.irregular,
        "A team with an unnamed seat is ranked on that game alone": _has_unnamed_side,
        "No player is credited where a team's two players are not known": (
            lambda game: has_players and _lacks_players(game, directory)
        ),
    }
    for note, applies in concerns.items():
        if files := [game.file for game in games if applies(game)]:
            yield f"{note}: {first_few(files)}."


def _has_unscored_hand(game: Played) -> bool:
    return not game.from_log and any(hand.points is None for hand in game.hands)


def _has_unnamed_side(game: Played) -> bool:
    return not all(map(game.is_named, game.sides))


def _lacks_players(game: Played, directory: Directory) -> bool:
    return any(
        not game.names(side) and len(directory.team(game, side).players) != 2 for side in game.team_names
    )


def namesakes(games: Sequence[Played], directory: Directory) -> dict[str, list[str]]:
    """Each name that two seats of one game have, with those games' files."""
    found = defaultdict(list)
    for game in games:
        seated = [[directory.player(game, name) for name in seating.values()] for seating in game.seatings]
        for name in {name for names in seated for name in names if names.count(name) > 1}:
            found[name].append(game.file)
    return found


def on_rounds(games: Sequence[Played], directory: Directory) -> Iterator[str]:
    """Nobody plays two games at once, so a name is shared, or a round or an opponent is miswritten."""
    teams: dict[tuple[str, str, Hashable], list[str]] = defaultdict(list)
    players: dict[tuple[str, str, Hashable], dict[Entrant, str]] = defaultdict(dict)
    for game in games:
        if not game.round:
            continue
        marks = {**filed_marks(game), **stated_marks(game)}
        occasion = frozenset(mark for mark in marks.items() if mark[0] not in ("table", "round", "log"))
        for side in filter(game.is_named, Team):
            team = directory.team(game, side)
            teams[team.name, game.round, occasion].append(game.file)
            for name in sorted(game.starters(side)):
                players[directory.player(game, name), game.round, occasion][team] = game.file
    for (name, number, _), files in teams.items():
        if len(files) > 1:
            yield f"{name} has {len(files)} games in round {number}, and all count: {first_few(files)}."
    for (name, number, _), seen in players.items():
        if len(files := sorted(set(seen.values()))) > 1:
            yield f"{name} is in several teams in round {number}, and may be two players: {first_few(files)}."


def on_spellings(games: Sequence[Played], directory: Directory) -> Iterator[str]:
    """Names that meet in one game are surely different, and ids are never misspelt."""
    teams: dict[str, set[int]] = defaultdict(set)
    players: dict[str, set[int]] = defaultdict(set)
    written = set()
    for at, game in enumerate(games):
        for side in game.sides:
            team = directory.team(game, side)
            names = {directory.player(game, name) for name in game.names(side)}
            for name in names:
                players[name].add(at)
            if game.is_named(side):
                teams[team.name].add(at)
            if not game.from_log:
                written |= {*names, team.name} if side in game.team_names else names
    for kind, seen in (("teams", teams), ("players", players)):
        for group in lookalikes(seen):
            met = len(set().union(*(seen[name] for name in group))) < sum(len(seen[name]) for name in group)
            if written.intersection(group) and not (met and len(group) == 2):
                yield f"{first_few(group)} are spelt nearly alike, and are counted as different {kind}."


def on_roster(roster: Sequence[RosterItem], present: set[str]) -> Iterator[str]:
    """`present` holds the names of the teams and players that have a game."""
    names = {folded(name) for name in present}
    listed = [each[0] for entry in roster for each in ([entry.team] if entry.team else entry.players)]
    if absent := [name for name in listed if folded(name) not in names]:
        yield f"On the roster, but in no game that was counted: {in_series(absent, 'and')}."
    teams_of = defaultdict(list)
    for entry in roster:
        for player in entry.players if entry.team else ():
            teams_of[player[0]].append(entry.team[0])
    for name, teams in teams_of.items():
        if len(teams) > 1:
            yield f"The roster has {name} in {in_series(teams, 'and')}, and one row adds up their games."


def on_boards(boards: Sequence[Sequence[Board]]) -> Iterator[str]:
    uneven = (tables for tables in boards if len({table.terms for table in tables}) > 1)
    if files := sorted({table.game.file for tables in uneven for table in tables}):
        yield f"Boards are compared though their dealer or rules differ: {first_few(files)}."
