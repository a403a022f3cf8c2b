"""Games to add up, and ways to read the result."""

import attrs

from referee import Rules
from referee.audit import Report, Verdict, audit
from referee.engine.seats import Seat, Tally, Team
from referee.log.events import PlayerJoined
from referee.records.files import Page
from referee.standings import Standings, parse_order, read_roster

ONE_HAND = Rules(max_hands=1)


def sheet(players, *rows, title=""):
    """Each row is a bidder, a bid and the bidders' books."""
    lines = (f"{number}, {row}\n" for number, row in enumerate(rows, 1))
    return f"{title}\nPlayers: {players}\nHand, Bidder, Bid, Books\n{''.join(lines)}"


def result(first, second, *score, **fields):
    """A slip with two teams and their totals."""
    return Report(
        kind="typed",
        rules=Rules(),
        verdict=Verdict.CLEAN,
        team_names={Team.NS: first, Team.EW: second},
        score=Tally(*score),
        winner=Tally(*score).leader,
        ending="result",
        as_written=True,
        **fields,
    )


def stating(text, *team_names, **fields):
    """A sheet that also gives its teams' names, its round or its table."""
    return attrs.evolve(audit(text), team_names=dict(zip(Team, team_names, strict=False)), **fields)


def named(*ids):
    """A `forge` that gives the seats these ids, from North."""
    by_seat = dict(zip(Seat, ids, strict=True))
    return lambda event, _: (
        isinstance(event, PlayerJoined) and attrs.evolve(event, player_id=by_seat[event.seat])
    )


def tally(*files, roster="", rank_by=""):
    """Each file is a text or a report. Every tally here also shows that their order does not matter."""
    reports = [audit(each) if isinstance(each, str) else each for each in files]
    reports = [attrs.evolve(it, file=it.file or f"file{number}") for number, it in enumerate(reports, 1)]
    terms = {
        "roster": read_roster([Page("", roster)]) if roster else (),
        "rank_by": parse_order(rank_by) if rank_by else (),
    }
    found = Standings(reports, **terms).to_json()
    assert Standings(reports[::-1], **terms).to_json() == found
    return found


def ranking(found):
    keys = ("rank", "players", "wins", "points", "games", "bostons")
    return [tuple(team[key] for key in keys) for team in found["teams"]]


def teams(found):
    return {team["name"]: team["wins"] for team in found["teams"]}


def reasons(found):
    return [(each["file"], each["reason"]) for each in found["left_out"]]
