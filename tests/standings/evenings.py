"""Games to add up, and ways to read the result."""

import csv
import io
import re

import attrs
import openpyxl

from referee import Rules
from referee.audit import Report, audit
from referee.engine.seats import Seat
from referee.log.events import PlayerJoined
from referee.records.files import Page
from referee.standings import Standings, parse_order, read_roster

ONE_HAND = Rules(max_hands=1)


def sheet(players, *rows, title=""):
    """Each row is a bidder, a bid and the bidders' books."""
    lines = (f"{number}, {row}\n" for number, row in enumerate(rows, 1))
    return f"{title}\nPlayers: {players}\nHand, Bidder, Bid, Books\n{''.join(lines)}"


def result(first, second, *score, title=""):
    """A slip with two teams and their totals."""
    return f"{title}\n{first} {score[0]}, {second} {score[1]}\n"


def as_teams(text, first, second):
    """A sheet that also gives the names of North's team and of East's."""
    north, east, south, west = re.search("Players: (.*)", text)[1].split(", ")
    return f"{text}{first}: {north} & {south}\n{second}: {east} & {west}\n"


def workbook(*texts):
    """With a tab for each text, which is read as CSV."""
    book = openpyxl.Workbook(write_only=True)
    for text in texts:
        tab = book.create_sheet()
        for row in csv.reader(text.splitlines(), skipinitialspace=True):
            tab.append([int(cell) if re.fullmatch(r"-?\d+", cell) else cell for cell in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def named(*ids):
    """A `forge` that gives the seats these ids, from North."""
    by_seat = dict(zip(Seat, ids, strict=True))
    return lambda event, _: (
        isinstance(event, PlayerJoined) and attrs.evolve(event, player_id=by_seat[event.seat])
    )


def tally(*files, roster="", rank_by=""):
    """Each file is its content or its report. Every tally here also shows that their order does not matter."""
    reports = [each if isinstance(each, Report) else audit(each) for each in files]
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
