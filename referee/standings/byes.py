"""`Bye: Owls and Bees` may name one team or two. The evening's other games and its roster tell which."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from referee.engine.seats import Team
from referee.standings.games import LeftOut, Played
from referee.standings.names import cuts, folded, parts
from referee.standings.roster import RosterItem


class Sorted(NamedTuple):
    games: list[Played]
    """With a bye for each team, where one line names several."""
    left_out: list[LeftOut]
    unsure: list[str]
    """The files whose bye counts for one team, though it may be for two."""


def sort_byes(games: Sequence[Played], roster: Sequence[RosterItem]) -> Sorted:
    teams = {folded(name) for entry in roster for name in entry.team}
    teams |= {folded(name) for game in games if not _joint_bye(game) for name in game.team_names.values()}
    players = {folded(name) for entry in roster for player in entry.players for name in player}
    players |= {folded(name) for game in games for side in Team for name in game.names(side)}
    # `Ada & Cy` is also `Cy and Ada`, and either may have other partners in other rounds.
    players |= {part for name in teams if len(parts(name)) == 2 for part in parts(name)} - teams
    found = Sorted([], [], [])
    for game in games:
        name = _joint_bye(game)
        halves = {folded(half) for cut in cuts(name) for half in cut}
        if not name or folded(name) in teams or players.issuperset(halves):
            found.games.append(game)
        elif several := _teams_in(name, teams):
            found.games.extend(game._replace(team_names=dict.fromkeys(game.team_names, it)) for it in several)
        elif known := sorted(half for cut in cuts(name) for half in cut if folded(half) in teams):
            message = (
                f"{name} may be one team or two, since {known[0]} is a team too. "
                f'Give each team a line like "Bye: {known[0]}", or list the one team on a roster.'
            )
            found.left_out.append(LeftOut(game.file, "question", message))
        else:
            found.games.append(game)
            found.unsure.append(game.file)
    return found


def _joint_bye(game: Played) -> str:
    """The name of a team with a bye, if nothing else is known of it and it could be several names."""
    names = list(game.team_names.values())
    return (
        names[0] if game.ending == "bye" and len(names) == 1 and not game.players and cuts(names[0]) else ""
    )


def _teams_in(name: str, teams: Collection[str]) -> list[str]:
    """The known teams that make up all of it, or none."""
    if folded(name) in teams:
        return [name]
    longest = next((cut for cut in reversed(cuts(name)) if folded(cut[0]) in teams), None)
    others = _teams_in(longest[1], teams) if longest else []
    return [longest[0], *others] if longest and others else []
