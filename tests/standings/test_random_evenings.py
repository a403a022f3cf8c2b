"""However an evening is written down, it gives its standings or a question that leads to them."""

import random
from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

import attrs
import pytest

from referee.audit import audit
from referee.engine.rules import PRESETS
from referee.engine.seats import Tally, Team
from referee.log.files import is_log
from referee.records.files import pages
from referee.standings import Standings
from tests.standings import forms
from tests.standings.evenings import workbook
from tests.standings.forms import NAMINGS, WITH_BIDS, WITH_BOOKS, Form, Sheet, random_form
from tests.standings.random_evenings import random_evening
from tests.strategies import random_rules

TOTALS = ("wins", "points", "games", "margin")
MOST_ANSWERS = 8


class File(NamedTuple):
    name: str
    content: str | bytes
    matches: list

    def __str__(self):
        text = (
            self.content
            if isinstance(self.content, str)
            else "\f\n".join(tab.text for tab in pages(self.content))
        )
        return f"{self.name}:\n{'a log' if is_log(text) else text}"


def evening(seed):
    rng = random.Random(seed)
    rules = random_rules(rng) if rng.random() < 0.7 else rng.choice(list(PRESETS.values()))
    return random_evening(rules, rng)


def true_teams(matches):
    teams = defaultdict(Counter)
    for match in matches:
        for side, pair in match.pairs.items():
            teams[pair].update(
                wins=int(match.winner is side),
                points=match.score[side],
                games=1,
                margin=match.score[side] - match.score[side.other],
                hands=sum(hand.made == (hand.contract.bidder.team is side) for hand in match.hands),
                bostons=sum(hand.boston is side for hand in match.hands),
            )
    return teams


def true_players(matches):
    """A director's points stay with those who started."""
    players = defaultdict(Counter)
    for match in matches:
        for seat, starter in match.starters.items():
            for name in {starter, *(hand.players[seat] for hand in match.hands)}:
                players[name].update(games=1, wins=int(match.winner is seat.team))
            for hand in match.hands:
                players[hand.players[seat]].update(points=hand.points[seat.team], hands_played=1)
                players[starter].update(points=hand.adjustment[seat.team])
    return players


def found_teams(found, matches):
    """By pair, whichever of its names the files give it."""
    pairs = {}
    for pair in true_teams(matches):
        names = (pair.name, " & ".join(pair.players), " & ".join(pair.players[::-1]))
        pairs |= dict.fromkeys(names, pair)
    return {pairs.get(team["name"], team["name"]): team for team in found["teams"]}


def columns(rows, keys):
    return {name: {key: row[key] for key in keys} for name, row in rows.items()}


def readings(file, answers=()):
    """Its one report, or each that answers to its questions lead to."""
    report = audit(file.content, name=file.name, answers=answers)
    if not report.questions or len(answers) == MOST_ANSWERS:
        yield report
        return
    for answer in report.questions[0].answers:
        yield from readings(file, (*answers, answer.line))


def gives_its_matches(report, file, keys):
    found = Standings([report]).to_json()
    is_whole = found["complete"] and not found["undecided"]
    return is_whole and columns(found_teams(found, file.matches), keys) == columns(
        true_teams(file.matches), keys
    )


def has_the_true_books(report, file):
    written = (
        hand for game in report.each_game() for hand in game.hands if hand.complete and not hand.thrown_in
    )
    played = (hand for match in file.matches for hand in match.hands)
    pairs = zip(written, played, strict=False)
    return all(row.books in (None, hand.played, hand.books) for row, hand in pairs)


def rightly_read(file, keys):
    """A file that asks nothing has one reading, so it fails here if it is misread in silence."""
    right = None
    for report in readings(file):
        if gives_its_matches(report, file, keys):
            right = report
            if has_the_true_books(report, file):  # wrong books may score the same, but not fit another copy
                break
    assert right, f"Misread: {next(readings(file)).summary}\n{file}"
    return right


def check(files, matches, naming, keys=TOTALS, *, with_players=False):
    found = Standings([rightly_read(file, keys) for file in files]).to_json()
    written = "\n".join(map(str, files))
    assert found["complete"] and found["games"] == len(matches), f"{found['left_out']}\n{written}"
    teams = true_teams(matches)
    results = [(team["wins"], team["points"]) for team in teams.values()]
    for team, own in zip(teams.values(), results, strict=True):
        team["rank"] = 1 + sum(other > own for other in results)
    assert len(found["teams"]) == len(teams), written
    if naming != "players":
        assert {team["name"] for team in found["teams"]} == {pair.name for pair in teams}, written
    assert columns(found_teams(found, matches), ("rank", *keys)) == columns(teams, ("rank", *keys)), written
    if with_players:
        credits = ("wins", "points", "games", "hands_played")
        players = {player["name"]: player for player in found["players"]}
        assert columns(players, credits) == columns(true_players(matches), credits), written


def check_sheets(files, matches, *used):
    """Each form is held to all that it can say."""
    keys = [*TOTALS]
    keys += ["hands"] * all(form.result in WITH_BIDS for form in used)
    keys += ["bostons"] * all(form.result in WITH_BOOKS for form in used)
    # A bye's sheet gives only its team's name, so the players must be known from a game.
    seated = {pair for match in matches if match.ending != "bye" for pair in match.pairs.values()}
    with_players = used[0].naming != "teams" and seated == set(true_teams(matches))
    check(files, matches, used[0].naming, keys, with_players=with_players)


def own_file(match, content, ending=".txt"):
    return File(f"round{match.round}/table{match.table}{ending}", str(content), [match])


def by_round(matches):
    """A bye has a file to itself, so it is in none of these."""
    games = (match for match in matches if match.ending != "bye")
    return {number: list(played) for number, played in groupby(games, lambda match: match.round)}


def byes(matches, form):
    return [own_file(match, Sheet(match, form)) for match in matches if match.ending == "bye"]


def as_sheets(matches, rng):
    naming = rng.choice(NAMINGS)
    for result in forms.CHOICES["result"]:
        form = random_form(naming, rng, result=result)
        check_sheets([own_file(match, Sheet(match, form)) for match in matches], matches, form)


def as_both_teams_copies(matches, rng):
    naming = rng.choice(NAMINGS)
    ours, theirs = random_form(naming, rng), random_form(naming, rng)
    files = [own_file(match, Sheet(match, ours)) for match in matches]
    for match in matches:
        if match.ending != "bye":
            copy = forms.turned(match)
            files.append(own_file(copy, Sheet(copy, theirs), "-copy.txt"))
    check_sheets(files, matches, ours, theirs)


def as_a_sheet_for_each_round(matches, rng):
    form = random_form(rng.choice(NAMINGS), rng)
    files = byes(matches, form)
    for number, played in by_round(matches).items():
        files.append(File(f"round{number}.txt", "\n".join(str(Sheet(it, form)) for it in played), played))
    check_sheets(files, matches, form)


def as_a_workbook_for_each_round(matches, rng):
    form = random_form(rng.choice(NAMINGS), rng, layout=rng.choice(("commas", "by team")))
    files = byes(matches, form)
    for number, played in by_round(matches).items():
        files.append(File(f"round{number}.xlsx", workbook(*(str(Sheet(it, form)) for it in played)), played))
    check_sheets(files, matches, form)


def as_logs(matches, rng):
    """A bye, a renege and a director's points are left to a sheet."""
    form = Form("players")
    files = [own_file(match, match.log or Sheet(match, form)) for match in matches]
    check_sheets(files, matches, form)


def as_slips(matches, rng):
    naming = rng.choice(("players", "teams"))
    files = []
    for match in matches:
        has_slip = match.hands and forms.is_a_result(match)
        files.append(own_file(match, forms.slip(match, naming) if has_slip else Sheet(match, Form(naming))))
    check(files, matches, naming)


def as_each_teams_card(matches, rng):
    """So every game is handed in twice."""
    naming = rng.choice(("players", "teams"))
    listed = [match for match in matches if match.hands and forms.is_a_result(match)]
    files = [own_file(match, Sheet(match, Form(naming))) for match in matches if match not in listed]
    for number, pair in enumerate(true_teams(listed), 1):
        own = [match for match in listed if pair in match.pairs.values()]
        files.append(File(f"card{number}.csv", forms.card(pair, own, naming), own))
    check(files, matches, naming)


def as_one_file_of_results(matches, rng):
    """Totals cannot say that the leaders lost, as by a renege, so such a game keeps its sheet."""
    naming = rng.choice(("players", "teams"))
    listed = list(filter(forms.is_a_result, matches))
    sheets = [own_file(match, Sheet(match, Form(naming))) for match in matches if match not in listed]
    for results in (forms.results_by_game, forms.results_by_team) if listed else ():
        check([File("results.csv", results(listed, naming), listed), *sheets], matches, naming)


def with_a_hand_changed(match, at, **changes):
    hands = [*match.hands[:at], attrs.evolve(match.hands[at], **changes), *match.hands[at + 1 :]]
    return attrs.evolve(match, hands=hands)


def ordinary_hands(match):
    """After a renege, more than one count may be right."""
    return [at for at, hand in enumerate(match.hands) if not hand.reneged]


def looks_like_points(sheet, hand):
    short = hand.contract.books_needed - sheet.bidders_books(hand)
    return short in (hand.contract.level, 2 * hand.contract.level)


def lines_that_show_the_slip(sheet, match):
    """Unless it says what its numbers are, a slip can turn a short sheet into a right one of another kind."""
    form = sheet.form
    if form.result == "books" and max(map(sheet.bidders_books, match.hands)) <= 7:
        yield "Count: all books"
    if form.result == "against the bid" and all(looks_like_points(sheet, hand) for hand in match.hands):
        yield "Count: over the bid"
    if sheet.lines in (Sheet(match, form._replace(score=score)).lines for score in ("points", "totals")):
        yield f"Columns: {form.score}"


def with_wrong_points(matches, rng):
    """The audit names the row, and the tally puts it right."""
    for match in filter(ordinary_hands, matches):
        at = rng.choice(ordinary_hands(match))
        slip = Tally.of(rng.choice(list(Team)), rng.choice((-2, -1, 1, 2, 10)))
        if slip == match.hands[at].adjustment:  # a row may hold the director's points
            continue
        wrong = with_a_hand_changed(match, at, points=match.hands[at].points + slip)
        score = rng.choice(("points", "totals", "points and totals"))
        sheet = Sheet(
            wrong, random_form(rng.choice(NAMINGS), rng, result=rng.choice(WITH_BOOKS), score=score)
        )
        file = own_file(match, "\n".join([*sheet.lines, *lines_that_show_the_slip(sheet, match)]))
        right = [report for report in readings(file) if gives_its_matches(report, file, TOTALS)]
        named = [[(each.hand, each.line) for each in report.findings] for report in right]
        assert [sheet.rows[at]] in named, (
            f"Not named: {sheet.rows[at]}. {next(readings(file)).summary}\n{file}"
        )


def with_wrong_books_in_one_copy(matches, rng):
    """Nothing on the sheet shows it, so only the other copy can."""
    for match in filter(ordinary_hands, matches):
        form = Form(rng.choice(NAMINGS))
        at = rng.choice(ordinary_hands(match))
        books = match.hands[at].books
        books += Tally(1, -1) if books.ew > books.ns else Tally(-1, 1)
        copy = Sheet(forms.turned(with_a_hand_changed(match, at, played=books, books=books)), form)
        right = rightly_read(own_file(match, Sheet(match, form)), TOTALS)
        messages = []
        for report in readings(own_file(match, copy, "-copy.txt")):
            found = Standings([right, report]).to_json()
            assert not found["complete"], copy
            messages += [each["message"] for each in found["left_out"] if each["reason"] == "conflict"]
        row = "hand {} (line {}) of {}".format(*copy.rows[at], report.file)
        assert any(row in message for message in messages), f"{row}: {messages}\n{copy}"


WAYS = (
    as_sheets,
    as_both_teams_copies,
    as_a_sheet_for_each_round,
    as_a_workbook_for_each_round,
    as_logs,
    as_slips,
    as_each_teams_card,
    as_one_file_of_results,
    with_wrong_points,
    with_wrong_books_in_one_copy,
)


def check_evening(seed):
    matches = evening(seed)
    for way in WAYS:
        way(matches, random.Random(f"{seed} {way.__name__}"))


@pytest.mark.parametrize("seed", range(4))
def test_an_evening_in_every_form(seed):
    check_evening(seed)


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4, 300))
def test_many_evenings_in_every_form(seed):
    check_evening(seed)
