"""What a sheet can say: results in any usual way, what happens at a table, how a game ended, and results alone."""

import pytest

from referee.audit import audit
from tests.audit.written import answered, offered, refused

HEAD = "Hand,Bidder,Bid,Books,Us,Them\n"
NAMED = "Players: Ada, Bo, Cy, Di\nHand,Bidder,Bid,Books,Notes\n"
TEAMS = "Hand,Bidder,Bid,Books,Sharks,Jets\n1,Sharks,4,11,5,0\n2,Jets,4,10,0,4\n"


def scored(text, **options):
    report = audit(text, **options)
    assert not report.findings, report.text()
    return report.score["NS"], report.score["EW"], report.winner


def games(text):
    report = audit(text)
    assert not report.findings, report.text()
    return [
        (game.sides.count(game.score), game.winner and game.sides[game.winner]) for game in report.each_game()
    ]


@pytest.mark.parametrize(
    "books",
    [
        ("11", "9", "9"),
        ("5", "3", "3"),
        ("+1", "-2", "0"),
        ("1", "-2", "0"),
        ("made 5", "set", "made 3"),
        ("up 1", "down 2", "="),
        ("made", "set by 2", "made"),
        ("11 (made)", "9 set", "9"),
        ("", "", ""),
    ],
)
@pytest.mark.parametrize("columns", [("5,0", "0,-5", "3,0"), ("5,0", "5,-5", "8,-5")])
def test_a_result_in_any_usual_way(books, columns):
    rows = zip(("1,Us,4", "2,Them,5", "3,Us,3"), books, columns, strict=True)
    assert scored(HEAD + "\n".join(map(",".join, rows))) == (8, -5, "NS")


@pytest.mark.parametrize(
    ("heading", "cells", "answer"),
    [
        ("Made", ("5", "4"), "Count: over six"),
        ("Books", ("1", "0"), "Count: over the bid"),
        ("Books", ("+1", "0"), None),
        ("Over 6", ("5", "4"), None),
        ("+/-", ("1", "0"), None),
        ("Outcome", ("11", "10"), None),
        ("Haul", ("11", "10"), None),
    ],
)
def test_small_counts_with_no_points_are_never_taken_for_all_the_books(heading, cells, answer):
    text = f"Hand,Bidder,Bid,{heading}\n1,Us,4,{cells[0]}\n2,Them,4,{cells[1]}"
    assert (answered(text, answer) if answer else audit(text)).score == {"NS": 5, "EW": 4}


@pytest.mark.parametrize(("row", "is_right"), [("made,6,0", True), ("made,3,0", False), ("set,-2,0", False)])
def test_made_or_set_is_checked_against_what_the_rules_allow(row, is_right):
    assert bool(audit(f"{HEAD}1,Us,4,{row}").findings) is not is_right


def test_made_alone_scores_only_where_the_rules_leave_no_doubt():
    text = "Hand,Bidder,Bid,Result\n1,Us,4,made\n2,Them,3,set"
    assert scored(text, options={"made": "bid"}) == (4, -3, None)
    assert [hand.complete for hand in audit(text).hands] == [False, True]


@pytest.mark.parametrize("header", ["We | They", "Sharks | Jets", "Hand | Us | Them"])
def test_totals_alone_are_taken_as_written(header):
    rows = ["4 | 0", "4 | -5", "-1 | -5", "7 | -5"]
    text = "\n".join(
        [header, *(f"{at} | {row}" if "Hand" in header else row for at, row in enumerate(rows, 1))]
    )
    report = answered(text, "Columns: totals")
    assert (report.verdict, report.score, report.winner) == ("unproved", {"NS": 7, "EW": -5}, "NS")
    assert report.as_written


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Bidder,Bid,Type,Books\n1,Us,3,no trump,9",
        "Hand,Bidder,Bid,Kind,Books\n1,Us,3,NT,9\n2,,,,",
        "Hand,Caller,Amount,Style,Books\n1,Us,3,no trump,9",
        "Hand,Bidder,Bid,NT,Books,Us,Them\n1,Us,3,TRUE,9,6,0\n2,,,FALSE,,0,0\n3,,,FALSE,,,",
        'Hand,Bidder,Bid,Books,"Us\npoints","Them\npoints",Notes\n1,Us,3 no,9,6,0,"good\nlead"',
        "We bid,We made,They bid,They made\n3 no,9,,",
    ],
)
def test_a_column_is_known_by_its_cells(text):
    assert scored(f"Rules: classic\n{text}") == (6, 0, None)


def test_no_trump_in_a_note_is_asked_about():
    assert answered(f"Rules: classic\n{NAMED}1,Ada,3,9,no trump", "Trump: no trump (hand 1)").score["NS"] == 6


@pytest.mark.parametrize(
    "row", ["2,,misdeal,,,", "2 misdeal", "Misdeal", "2,Them,4,,,,misdeal", "2,,redeal,,,", "2,,,,,"]
)
@pytest.mark.parametrize("number", [2, 3])
def test_a_misdeal_or_an_empty_row_is_no_hand(row, number):
    assert scored(f"{HEAD}1,Us,4,10,4,0\n{row}\n{number},Us,3,9,3,0") == (7, 0, "NS")


def test_a_renege_with_the_books_before_or_after_its_penalty():
    text = f"{NAMED}1,Ada,4,10,Ada reneged\n2,Cy,3,9,"
    assert answered(text, "Renege: Ada & Cy (hand 1)").score == {"NS": -1, "EW": 0}
    assert answered(text, "Ignore: Ada reneged").score == {"NS": 7, "EW": 0}
    assert scored(f"{NAMED}1,Ada,4,9,\nRenege: Bo\n2,Cy,3,8,") == (3, 0, None)
    assert scored(f"{NAMED}1,Ada,4,9,\nRenege: Bo\nRuling: 1 book") == (4, 0, None)


@pytest.mark.parametrize(
    "rows",
    [
        "1,Us,4,10,4,0\n,,,,-2,0,director's penalty for table talk\n2,Us,3,9,3,0\nTotal,,,,5,0",
        "1,Us,4,10,4,0\nPenalty,,,,-2,\n2,Us,3,9,3,0",
        "1,Us,4,10,4,0\nPenalty,,,,2,0\n2,Us,3,9,5,0",
        "1,Us,4,10,4,0\nPenalty: Us 2\n2,Us,3,9,5,0",
        "1,Us,4,10,4,0\nPenalty: Us -2\n2,Us,3,9,3,0",
        "1,Us,4,10,4,0\n2,Us,3,9,3,0\nPenalty: Us 2 (hand 1)",
        "1,Us,4,10,4,0\nBonus: Us 1\nTotal,,,,5,0",
    ],
)
def test_a_directors_points(rows):
    text = HEAD + rows
    answers = ["Columns: totals"] if audit(text).questions else []
    assert scored(text, answers=answers) == (5, 0, None)


def test_a_directors_points_may_end_a_game():
    assert scored(f"{HEAD}1,Us,4,8,-4,0\nPenalty: Us 3") == (-7, 0, "EW")


def test_a_row_with_no_bid_is_a_subtotal_unless_the_sums_say_otherwise():
    assert scored(
        f"{HEAD}1,Us,4,10,4,0\n,,,,4,0,half time\n2,Them,3,9,0,3", answers=["Ignore: half time"]
    ) == (4, 3, None)
    assert answered(f"{HEAD}1,Us,4,10,4,0\n,,,,-2,0,table talk", "Rows with no bid: points").score["NS"] == 2


def test_a_penalty_in_words_is_asked_about():
    assert (
        answered(f"{TEAMS}Sharks docked 2 points for talking", "Penalty: Sharks 2 (hand 2)").score["NS"] == 3
    )


@pytest.mark.parametrize("bidder", ["Eve", "Ada"])
def test_a_substitute_plays_from_the_next_hand(bidder):
    text = f"{NAMED}1,Cy,4,10,\nEve sits in for Cy\n2,{bidder},3,9,"
    said = audit(text.replace("Eve sits in", "Substitute: Eve"))
    for report in (answered(text, "Substitute: Eve for Cy (hand 2)"), said):
        assert ([hand.names["S"] for hand in report.hands], report.winner) == (["Cy", "Eve"], "NS")


@pytest.mark.parametrize(
    "rows",
    [
        "Game,Bidder,Bid,Books\n1,Ada,4,13\n2,Bo,4,10\n2,Di,3,9",
        "Game,Hand,Bidder,Bid,Books\n1,1,Ada,4,13\n2,2,Bo,4,10\n,3,Di,3,9",
        "Game 1\nHand,Bidder,Bid,Books\n1,Ada,4,13\nWinner: Ada & Cy\nGame 2\n1,Bo,4,10\n2,Di,3,9",
        "Hand,Bidder,Bid,Books\n1,Ada,4,13\n\nHand,Bidder,Bid,Books\n1,Bo,4,10\n2,Di,3,9",
        "Hand Bidder Bid Books\n1 Ada 4 10\n2 Cy 3 9\n1 Bo 4 10\n2 Di 3 9",
        "Hand,Bidder,Bid,Books\n1,Ada,4,13\n2,Bo,4,10\n3,Di,3,9\nNew game: line 4",
    ],
)
def test_several_games_on_one_sheet(rows):
    found = games(f"Players: Ada, Bo, Cy, Di\n{rows}")
    assert found == [("Ada & Cy 7, Bo & Di 0", "Ada & Cy"), ("Ada & Cy 0, Bo & Di 7", "Bo & Di")]


def test_a_later_game_may_have_other_players_and_keeps_the_rules():
    text = (
        f"Rules: classic\nRound 1\n{NAMED}1,Ada,4 no,10,\nRound 2\nPlayers: Ada, Eve, Cy, Flo\n1,Eve,4 no,10,"
    )
    assert [winner for _, winner in games(text)] == ["Ada & Cy", "Eve & Flo"]
    assert [game.round for game in audit(text).games] == ["1", "2"]


def test_a_question_names_its_game_and_so_does_its_answer():
    text = f"Game 1\n{TEAMS}Game 2\n1,Jets,4,10,0,4\nTime called"
    assert audit(text).questions[0].message.startswith("Game 2: ")
    assert [game.winner for game in answered(text, "Ended: time (game 2)").games] == [None, "EW"]


def test_rows_after_the_end_are_asked_about():
    text = f"{HEAD}1,Us,4,13,7,0\n2,Them,4,11,0,5\n3,Them,4,10,0,4\nEnded: time"
    assert offered(text) == ["Rules: target=7", "Rules: target=0", "New game: line 3"]
    assert [answered(text, line).winner for line in offered(text)[:2]] == ["NS", "EW"]


@pytest.mark.parametrize(
    ("line", "winner", "ending"),
    [
        ("", None, None),
        ("Ended: time", "NS", "time"),
        ("Winner: Sharks", "NS", "stopped"),
        ("Winner: Jets", None, None),
        ("Forfeit: Sharks", "EW", "forfeit"),
        ("Ended: time\nForfeit: Sharks", "EW", "forfeit"),
        ("Ended: abandoned", None, "abandoned"),
        ("Bonus: Jets 1\nEnded: time", None, "time"),
        ("Rules: target=0\nEnded: time", "NS", "time"),
        ("3,Jets,3,9,0,3\nEnded: time", "EW", "target"),
    ],
)
def test_how_a_game_ended(line, winner, ending):
    report = audit(TEAMS + line)
    assert (report.findings, report.winner, report.ending) == ((), winner, ending)


@pytest.mark.parametrize(
    ("remark", "answer", "winner"),
    [("Time called", "Ended: time", "NS"), ("Sharks forfeited", "Forfeit: Sharks", "EW")],
)
def test_an_ending_in_words_is_asked_about(remark, answer, winner):
    assert answered(TEAMS + remark, answer).winner == winner


def test_time_gives_no_win_while_points_are_missing():
    report = audit(f"{TEAMS}3,Jets,4,,,\nEnded: time")
    assert (report.verdict, report.winner) == ("unproved", None)


@pytest.mark.parametrize(
    "text",
    [
        "Teams: Sharks vs Jets\nForfeit: Jets",
        "Sharks vs Jets\nForfeit: Jets",
        "Hand,Bidder,Bid,Books,Sharks,Jets\nForfeit: Jets",
        "Round 3\nBye: Sharks",
    ],
)
def test_a_forfeit_or_a_bye_needs_no_hand(text):
    report = audit(text)
    assert (report.verdict, report.team_names[report.winner], report.hands) == ("clean", "Sharks", ())


@pytest.mark.parametrize(
    "text",
    [
        "Sharks 5, Jets -3",
        "Round 2, table 4\nSharks: 5\nJets: -3\nWinner: Sharks",
        "Final: Sharks 5 Jets −3",
        "Sharks,Jets\n5,-3",
        "April 12\nTeam: Sharks (Ada, Cy)   Score: 5\nTeam: Jets (Bo, Di)   Score: -3\nHands played: 3",
        "Team,Score,Opponent,Score,Winner\nSharks,5,Jets,-3,Sharks (time)",
        "Team,Score\nSharks,5\nJets,-3",
        "Round,Table,Team A,Team B,Score A,Score B\n1,1,Sharks,Jets,5,-3",
        "Home;Home points;Away;Away points\nSharks;5;Jets;-3",
        "Winner,Loser,Score\nSharks,Jets,5 to -3",
        "Round,Table,Team,Points\n1,4,Sharks,5\n,,Jets,-3",
        "Round,Team,Opponent,Score\n1,Sharks,Jets,5\n1,Jets,Sharks,-3",
        "Team: Sharks\nRound  Opponent  Us  Them  W/L\n1      Jets      5   -3    W",
    ],
)
def test_results_alone_count_as_written(text):
    assert games(text) == [("Sharks 5, Jets -3", "Sharks")]
    assert (audit(text).verdict, audit(text).as_written) == ("unproved", True)


@pytest.mark.parametrize(
    "rows",
    [
        "1. Ada 4 low, +1\n2. Bo 5 high, -2\n3. Cy 3 high, made it even\nAda/Cy 8\nBo/Di -5",
        "us 4 low - made 11\nthem 5 high - set\nus 3 high - made 9\nus 8 them -5",
        "Ada bid 4 up, took 11   5   0\nBo bid 5 dn, took 9   5  -5\nCy bid 3 up, took 9   8  -5\nWe won 8 to -5",
    ],
)
def test_rows_in_words_need_no_header(rows):
    assert scored(f"Ada + Cy vs Bo + Di\nPlayers: Ada, Bo, Cy, Di\n{rows}") == (8, -5, "NS")


def test_each_team_may_have_its_own_block_of_columns():
    text = ",Owls,,,,Old School,,,\nDeal,Bid,Books,Pts,Total,Bid,Books,Pts,Total\n"
    text += "1,4U,11,5,5,,2,0,0\n2,,3,0,5,4D,10,4,4\n3,3U,9,3,8,,4,0,4\n4,,,,8,,,,4"
    assert games(text) == [("Owls 8, Old School 4", "Owls")]


def test_a_bidder_may_be_short_for_a_team_and_a_dealer_may_be_unknown():
    text = "Hand,Dealer,Team,Bid,Books,Team 14,Team 22\n1,Gloria,22,4,13,,+7"
    assert games(text) == [("Team 14 0, Team 22 7", "Team 22")]


def test_a_table_of_results_with_a_bye_a_forfeit_and_a_tie():
    rows = "Owls,Kitty Kats,4,4,\nUs Two,BYE,,,\n"
    rows += "Round 2\nOwls,Us Two,forfeit,,\nRise & Fly,Bees,4,4,Bees\nBye: Kitty Kats"
    text = f"Round 1\nTeam 1,Team 2,Score 1,Score 2,Winner\n{rows}"
    assert [winner for _, winner in games(text)] == [None, "Us Two", "Us Two", "Bees", "Kitty Kats"]
    assert [game.round for game in audit(text).games] == list("11222")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sharks - 7\nJets - 3", "may or may not be a minus"),
        ("Sharks 7, Jets 3\nWinner: Jets", "has the worse result"),
        ("Team,Score\nSharks,7\nJets,3\nOwls,4", "whom 'Sharks' played"),
        ("Round,Opponent,Us,Them\n1,Kitty Kats,7,3", "whose card this is"),
        ("Team A,Team B,Score A,Score B\nOwls,Bees,7,three", "'three' is not a number"),
        (f"{TEAMS}Bye: Sharks", "plays no hand"),
    ],
)
def test_a_result_that_cannot_be_told_is_refused(text, cause):
    assert cause in refused(text)[1]


@pytest.mark.parametrize(
    "names", [("Rise & Fly", "Smith/Jones"), ("Us Two", "Kitty Kats"), ("Team 7", "The Aces")]
)
def test_a_teams_name_is_one_name_whatever_it_holds(names):
    for bidder, team in zip(names, ("NS", "EW"), strict=True):
        report = audit(
            f"Hand,Bidder,Bid,Books,{names[0]},{names[1]}\n1,{bidder},4,13,{'7,0' if team == 'NS' else '0,7'}"
        )
        assert (report.verdict, report.winner, report.players) == ("clean", team, {})
        assert (report.team_names["NS"], report.team_names["EW"]) == names


def test_which_players_are_which_team_is_told_by_the_points_or_asked():
    text = "Players: Ada, Bo, Cy, Di\nHand,Bidder,Bid,Books,Sharks,Jets\n1,{},4,13,7,0"
    assert audit(text.format("Bo")).team_names == {"EW": "Sharks", "NS": "Jets"}
    assert answered(text.format("Sharks"), "Sharks: Bo & Di").winner == "EW"


BOSTON = "Hand,Bidder,Bid,Books\n1,{},4,13\n"
ROUND_1, ROUND_2 = "Round 1\nTeams: Jets vs Owls\n", "Round 2\nTeams: Bees vs Owls\n"


@pytest.mark.parametrize("game", [BOSTON, "1. {} bid 4, made 13\n", "{} 7, Owls 2\n"])
def test_a_title_starts_a_game_however_the_games_are_written(game):
    first, second, forfeit = game.format("Jets"), game.format("Bees"), "Forfeit: Owls\n"
    for one, other in ((first, second), (first, forfeit), (forfeit, second), (forfeit, forfeit)):
        assert [winner for _, winner in games(ROUND_1 + one + ROUND_2 + other)] == ["Jets", "Bees"]


def test_slips_one_to_a_line():
    text = "Round 1\nSharks 7, Jets 3\nOwls 2, Bees 7\nRound 2\nSharks 1, Owls 9\nJets 7, Bees -4"
    assert [winner for _, winner in games(text)] == ["Sharks", "Bees", "Owls", "Jets"]
    assert [game.round for game in audit(text).games] == ["1", "1", "2", "2"]
    assert audit("Sharks 4, Jets 0\nSharks 4, Jets 5\nSharks 9, Jets 5").verdict == "unreadable"


@pytest.mark.parametrize(
    "text",
    [
        f"{TEAMS}Round 2, table 3\nForfeit: Jets",
        f"Forfeit: Jets\n{TEAMS}",
        f"Club night 12, Spring 2025\nGame 1\n{TEAMS}Ended: time",
    ],
)
def test_one_game_stays_one_wherever_its_title_and_its_end_stand(text):
    assert games(text) == [("Sharks 5, Jets 4", "Sharks")]


def test_new_players_bring_their_own_teams():
    def game(one, other, a, b, c, d):
        return f"Players: {a}, {b}, {c}, {d}\n{one}: {a} & {c}\n{other}: {b} & {d}\n{BOSTON.format(a)}"

    text = game("Us Two", "Owls", "Ada", "Bo", "Cy", "Di") + game("Bees", "Foxes", "Eve", "Flo", "Gus", "Hal")
    assert games(text) == [("Us Two 7, Owls 0", "Us Two"), ("Bees 7, Foxes 0", "Bees")]


def test_a_second_hand_1_may_start_a_game():
    text = f"Teams: Jets vs Owls\n{BOSTON.format('Jets')}1,Owls,4,13\n"
    assert offered(text) == ["New game: line 4"]
    assert [winner for _, winner in games(f"{text}New game: line 4")] == ["Jets", "Owls"]


@pytest.mark.parametrize(
    "rows",
    [
        "Hand,Who had it,Bid,Books\n1,misdeal,,\n2,Jets,4,13",
        "1. misdeal\n2. Jets bid 4, made 13",
        "1. Jets bid 4, made 10\n2. misdeal\n3. Jets bid 3, made 9",
        "Rules: all_pass=redeal\n1. all passed\n2. Jets bid 4, made 13",
    ],
)
def test_a_hand_that_was_not_played_hides_nothing(rows):
    assert scored(f"Teams: Jets vs Owls\n{rows}") == (7, 0, "NS")


@pytest.mark.parametrize(
    "rows",
    [
        "Hand,Bidder,Bid,Result,Jets,Owls\n1,Jets,3,made,3,0\nPenalty: Jets 2\n2,Owls,3,made,1,3",
        "Hand,Jets,Owls\n1,3,0\nPenalty: Jets 2\n2,1,3",
        "Hand,Jets,Owls\n1,3,0\n2,1,3\nPenalty: Jets 2 (hand 1)",
        "Hand,Jets,Owls\n1,3,0\nPenalty: Jets 2\nTotal,1,0\n2,1,3",
    ],
)
def test_running_totals_hold_a_penalty_once(rows):
    assert scored(f"Columns: totals\n{rows}") == (1, 3, None)


def test_made_with_a_number_only_counts_the_books():
    assert scored("Teams: Jets vs Owls\n1. Jets bid 4, made 8") == (-4, 0, None)


def test_a_minus_as_large_as_the_bid_is_asked_about_where_the_books_matter():
    text = "Rules: defenders=over-six\nHand,Bidder,Bid,Result\n1,Us,4,-4\n"
    assert answered(text, "Count: points").verdict == "unproved"
    assert scored(text.partition("\n")[2]) == (-4, 0, None)
    assert scored(f"{text}Count: over the bid") == (-4, 1, None)


def test_letters_name_the_teams_in_a_table_of_results():
    report = audit("Team,Score,Team,Score\nA,7,B,0")
    assert report.team_names == {"NS": "A", "EW": "B"}


@pytest.mark.parametrize("title", ["Round 2, table 6  Sat 3/15/25", "(books = as taken, score is running)"])
def test_a_title_asks_nothing(title):
    assert scored(f"{title}\n{NAMED}1,Ada,4,13") == (7, 0, "NS")


def test_a_game_with_no_hand_is_told_without_a_score():
    assert "Score" not in audit("Bye: Sharks").text()
