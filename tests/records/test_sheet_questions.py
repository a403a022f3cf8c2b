"""What could give a sheet the wrong winner or lose a game is asked about, and an ordinary sheet is not."""

import pytest

from referee.audit import audit
from tests.audit.written import answered, offered, refused
from tests.records.test_evenings import games

NUMBERED = "Hand,Bidder,Bid,Books,Sharks,Jets\n"
UNNUMBERED = "Bidder,Bid,Books,Sharks,Jets\n"
FIRST, SECOND = "1,Sharks,4,12,6,0\n", "2,Jets,3,9,0,3\n"
ROW, LINE = "Penalty,,,,-2,\n", "Penalty: Sharks 2\n"


def winners(report):
    return [game.winner and game.sides[game.winner] for game in report.each_game()]


@pytest.mark.parametrize(
    "text",
    [
        NUMBERED + FIRST + ROW + LINE + SECOND,
        NUMBERED + FIRST + LINE + ROW + SECOND,
        NUMBERED + FIRST + LINE + LINE + SECOND,
        NUMBERED + FIRST + ROW + SECOND + LINE,
        NUMBERED + FIRST + ROW + SECOND + "Penalty: Sharks 2 (hand 1)\n",
        LINE + NUMBERED + FIRST + SECOND + ROW,
    ],
)
def test_a_penalty_that_may_be_written_twice(text):
    reports = [answered(f"{text}Ended: time", f"Written twice: counts {it}") for it in ("once", "twice")]
    assert [(each.score["NS"], *winners(each)) for each in reports] == [(4, "Sharks"), (2, "Jets")]


@pytest.mark.parametrize(
    ("rows", "score"),
    [
        (FIRST + LINE + SECOND + LINE, 2),
        (FIRST + ROW + SECOND + ROW, 2),
        (FIRST + ROW + SECOND + "Penalty: Sharks 2 (hand 2)", 2),
        (FIRST + ROW + "Penalty: Sharks 1\nPenalty: Jets 2\n" + SECOND, 3),
        (FIRST + ROW + LINE + SECOND + "Total,,,,2,3", 2),
        (FIRST + ROW + LINE + SECOND + "Total,,,,4,3", 4),
    ],
)
def test_penalties_that_their_places_or_the_totals_tell_apart(rows, score):
    report = audit(NUMBERED + rows)
    assert (report.verdict, report.score["NS"]) == ("clean", score)


@pytest.mark.parametrize(
    "text",
    [
        f"{UNNUMBERED}Sharks,4,10,4,0\nEnded: time\nJets,3,9,0,3\nEnded: time",
        f"{NUMBERED}1,Sharks,4,10,4,0\nEnded: time\n1,Jets,3,9,0,3\nEnded: time",
        "Teams: Sharks vs Jets\nSharks bid 4, made 10\nEnded: time\nJets bid 3, made 9\nEnded: time",
        "Sharks 4, Jets 0\nEnded: time\nSharks 0, Jets 3\nEnded: time",
    ],
)
def test_a_game_ends_once(text):
    assert games(text) == [("Sharks 4, Jets 0", "Sharks"), ("Sharks 0, Jets 3", "Jets")]


@pytest.mark.parametrize(
    "end",
    ["Ended: time", "Time called", "Game over", "Forfeit: Jets", "Final: Sharks 4, Jets 0", "Winner: Sharks"],
)
def test_a_row_with_no_number_below_an_end(end):
    text, timed = f"{UNNUMBERED}Sharks,4,10,4,0\n{end}\nJets,3,9,0,3", ["Ended: time"]
    new, same = offered(text, answers=timed)
    assert winners(audit(text, answers=[*timed, new])) == ["Sharks", "Jets"]
    assert audit(text, answers=[*timed, same]).score == {"NS": 4, "EW": 3}


@pytest.mark.parametrize(
    "text",
    [
        f"{NUMBERED}1,Sharks,4,10,4,0\nEnded: time\n2,Jets,3,9,0,3",
        f"Ended: time\n{UNNUMBERED}Sharks,4,10,4,0\nJets,3,9,0,3\nEnded: time\nTotal,,,4,3",
        f"{UNNUMBERED}Sharks,4,10,4,0\nTotal,,,4,0\nForfeit: no\nJets,3,9,0,3\nTotal,,,4,3\nEnded: time",
        f"{UNNUMBERED}Sharks,4,10,4,0\nWinner: Sharks\nJets,3,9,0,3\nWinner: Jets\nEnded: time",
    ],
)
def test_one_game_with_lines_among_its_rows(text):
    assert games(text) == [("Sharks 4, Jets 3", "Sharks")]


@pytest.mark.parametrize(
    ("between", "below"),
    [
        ("Winner: Sharks", "Winner: Jets"),
        ("Winner: Sharks", ""),
        ("Sharks win", "Jets win"),
        ("Total,,,4,0", "Total,,,0,8"),
        ("Total,,,4,0", "Total,,,0,9"),
        ("Total,,,4,0", ""),
        ("Total: Sharks 4, Jets 0", "Total: Sharks 0, Jets 8"),
        ("Next game", ""),
        ("Rematch", "Total,,,0,8"),
    ],
)
def test_two_games_that_only_a_winner_or_a_total_splits(between, below):
    text = f"{UNNUMBERED}Sharks,4,10,4,0\n{between}\nJets,3,9,0,3\nJets,5,11,0,5\n{below}"
    assert offered(text) == ["New game: line 4", "Rows below the end: same game"]
    assert winners(audit(text, answers=["New game: line 4", "Ended: time"])) == ["Sharks", "Jets"]
    assert audit(text, answers=["Rows below the end: same game"]).score == {"NS": 4, "EW": 8}


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ("Total,,,4,0\nJets,3,9,0,3\nSharks,3,9,3,0\nTotal,,,7,3", "clean"),
        ("Winner: Sharks\nJets,3,9,0,3\nSharks,3,9,3,0\nTotal,,,7,3", "clean"),
        ("Total,,,4,0\nJets,3,9,4,3\nSharks,3,9,7,3", "clean"),
        ("Total,,,4,0\nJets,3,9,0,3\nTotal,,,4,3\nSharks,3,9,3,0", "clean"),
        ("Total,,,5,0\nJets,3,9,0,3\nSharks,3,9,3,0\nTotal,,,8,3", "irregular"),
        ("Total,,,4,0\nJets,3,9,0,3\nTotal,,,4,3\nSharks,3,9,3,0\nTotal,,,8,3", "irregular"),
    ],
)
def test_a_subtotal_that_the_later_totals_bear_out(rows, verdict):
    report = audit(f"{UNNUMBERED}Sharks,4,10,4,0\n{rows}")
    assert (report.verdict, report.score) == (verdict, {"NS": 7, "EW": 3})


def test_totals_that_start_again_on_a_sheet_with_subtotals():
    rows = "Sharks,4,10,4,0\nTotal,,,4,0\nJets,3,9,0,3\nTotal,,,4,3\nJets,3,9,0,3\nTotal,,,0,3"
    assert offered(UNNUMBERED + rows)[0] == "New game: line 6"


@pytest.mark.parametrize(
    "title", ["2nd game", "Second game - Jets deal first", "Second round, table 3", "Game 2\nElks Bid Whist"]
)
def test_a_title_above_rows_with_no_numbers(title):
    text = f"{UNNUMBERED}Sharks,4,13,7,0\n{title}\nJets,4,13,0,7"
    assert winners(audit(f"Elks Bid Whist\n{text}")) == ["Sharks", "Jets"]


@pytest.mark.parametrize("remark", ["Second round of drinks on Ray", "Second round: somebody cut it"])
def test_a_remark_that_only_starts_like_a_title(remark):
    report = audit(f"{NUMBERED}{FIRST}{remark}\n{SECOND}")
    assert (report.score, report.round) == ({"NS": 6, "EW": 3}, "")


@pytest.mark.parametrize(
    "names", [("Game 1", "Game 2"), ("First game", "Second game"), ("1st game", "2nd game")]
)
def test_a_games_title_in_the_first_cell_of_its_rows(names):
    rows = "{0},Sharks,4,10,4,0\n{0},Jets,3,9,0,3\n{1},Jets,3,9,0,3\n".format(*names)
    assert winners(audit(f"Game,{UNNUMBERED}{rows}", answers=["Ended: time"])) == ["Sharks", "Jets"]


def test_slips_that_start_with_their_rounds_in_words():
    report = audit("1st round: Sharks 7, Jets 3\nSecond round: Sharks 2, Jets 7")
    assert (winners(report), [game.round for game in report.games]) == (["Sharks", "Jets"], ["1", "2"])


def test_a_header_may_say_vs():
    assert winners(audit("Team vs Team Score\nSharks vs Jets 7-3")) == ["Sharks"]


def test_a_penalty_in_words_below_a_row_of_results():
    text = "Team A,Team B,Score A,Score B\nSharks,Jets,7,6\nSharks docked 2 points"
    assert offered(text)[0] == "Penalty: Sharks 2"


def test_a_round_in_words_is_the_games_round():
    assert audit("Second round, table 3\nSharks 7, Jets 3").round == "2"


@pytest.mark.parametrize(
    "rules", ["standard, target=", "target =", "target=,,,", "target=__", "min_bid=, target=7"]
)
def test_a_rule_with_no_value_is_refused(rules):
    assert "cannot be ''" in refused(f"Rules: {rules}\n{NUMBERED}{FIRST}")[1]


@pytest.mark.parametrize("remark", ["Sharks docked 2 points", "SHARKS FINED 2", "Sharks lose 2 pts"])
@pytest.mark.parametrize(("game", "where"), [("Sharks 6, Jets 5\n", ""), (f"{NUMBERED}{FIRST}", " (hand 1)")])
def test_a_penalty_in_few_words_is_asked_about(game, where, remark):
    assert offered(game + remark)[0] == f"Penalty: Sharks 2{where}"
    assert audit(game + remark, answers=[f"Ignore: {remark}"]).score["NS"] == 6


def test_a_penalty_in_words_is_no_game():
    assert refused("Sharks 7, Jets 3\nSharks docked 2, Jets awarded 2")[0] == 2


CARD = "Round 1\nTeams: Sharks vs Jets\nHand,Bidder,Bid,Books,Us,Them\n1,Us,4,13,7,0\n"
LOST = "1,Them,4,13,0,7\n"


@pytest.mark.parametrize(
    "head",
    [
        "Round 2 (Owls)",
        "Round 2: Owls",
        "Round 2, table 3 - Owls",
        "Round 2 vs Owls",
        "Second game (Owls)",
        "Second round: Owls",
        "2nd game vs Owls",
        "Round 2\nOpponent: Owls",
    ],
)
def test_a_name_above_a_later_game_may_be_a_new_opponent(head):
    text = f"{CARD}{head}\n{LOST}"
    report = answered(text, "New team: Owls for Jets (game 2)")
    assert (winners(report), report.games[1].unread) == (["Sharks", "Owls"], ())
    assert winners(answered(text, offered(text)[0])) == ["Sharks", "Jets"]


@pytest.mark.parametrize("name", ["Owls", "Kitty Kats"])
def test_a_new_opponent_alone_on_a_line(name):
    report = answered(f"{CARD}Round 2\n{name}\n{LOST}", f"New team: {name} for Jets (game 2)")
    assert winners(report) == ["Sharks", name]


@pytest.mark.parametrize(
    ("text", "change", "winner"),
    [
        (f"{NUMBERED}1,Sharks,4,13,7,0\nRound 2 (Owls)\n1,Sharks,7,9,-7,0", "Owls for Jets", "Owls"),
        (f"{NUMBERED}1,Sharks,4,13,7,0\nRound 2 (Owls)\n1,Owls,4,13,0,7", "Owls for Jets", "Owls"),
        (f"{CARD}Round 2 (Owls)\nUs 3, Them 7", "Owls for Jets", "Owls"),
        (
            "Players: Ann, Bo, Cy, Di\nHand,Bidder,Bid,Books\n1,Ann,4,13\nRound 2 (Eve & Flo)\n1,Eve,4,13",
            "Eve & Flo for Bo & Di",
            "Eve & Flo",
        ),
    ],
)
def test_a_new_opponent_however_the_old_one_was_named(text, change, winner):
    assert winners(answered(text, f"New team: {change} (game 2)"))[1] == winner


def test_a_new_team_stays_until_another_is_named():
    text = f"{CARD}Round 2\nNew team: Owls for Jets\n{LOST}Round 3\n{LOST}"
    assert winners(audit(text)) == ["Sharks", "Owls", "Owls"]
    for back in (f"Round 4 (Jets)\n{LOST}", "Round 4\n1,Jets,4,13,0,7"):
        assert winners(answered(text + back, "New team: Jets for Owls (game 4)"))[3] == "Jets"
    only_titled = f"{CARD}Round 2 (Owls)\n{LOST}Round 3\n{LOST}"
    assert "New team: Owls for Jets (game 3)" in offered(
        only_titled, answers=["New team: Owls for Jets (game 2)"]
    )
    assert "no team of this game" in refused(f"{CARD}New team: Owls for Hawks")[1]


@pytest.mark.parametrize(
    "head",
    [
        "Round 2 (Semifinal)",
        "Game 2 (rematch)",
        "Round 2, Sat March 15, 8 PM",
        "Round 2 (Jets)",
        "Round 2 (after the break)",
        "Round 2 (Table B)",
        "Game 2 - After Dinner",
        "Round 2 - Spring Classic",
        "Round 2\nScorer: Ray",
        "Round 2 (Elm Street)\nTeams: Sharks vs Jets",
    ],
)
def test_an_ordinary_title_names_no_new_team(head):
    assert winners(audit(f"Spring Classic\n{CARD}{head}\n{LOST}")) == ["Sharks", "Jets"]


def test_a_name_is_no_new_team_where_both_teams_bid():
    text = f"{CARD}Round 2 (Elm Street)\n1,Sharks,3,9,3,0\n2,Jets,4,13,0,7"
    assert winners(audit(text)) == ["Sharks", "Jets"]


TIED = f"{NUMBERED}1,Sharks,4,10,4,0\n2,Jets,4,10,0,4\n"


@pytest.mark.parametrize("remark", ["Jets won the tiebreak", "Tiebreak: Jets", "Sharks lost the coin toss"])
@pytest.mark.parametrize(
    "game",
    [
        "Sharks 5, Jets 5\n",
        "Team A,Team B,Score A,Score B,Notes\nSharks,Jets,5,5,",
        f"{TIED}Ended: time\n",
        f"Rules: max_hands=2, ties=stand\n{TIED}",
    ],
)
def test_a_remark_beside_a_tie_may_break_it(game, remark):
    assert winners(answered(game + remark, "Winner: Jets")) == ["Jets"]
    assert winners(answered(game + remark, f"Ignore: {remark}")) == [None]


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("Sharks 4, Jets 5\nJets won the tiebreak", "Jets"),
        ("Sharks 5, Jets 5\nA good game", None),
        (f"{TIED}Ended: abandoned\nWinner: Jets", None),
        (f"{NUMBERED}1,Sharks,4,10,4,0,Jets lost a joker\n2,Jets,4,10,0,4\nEnded: time", None),
    ],
)
def test_a_remark_that_breaks_no_tie(text, winner):
    report = audit(text)
    assert (report.verdict != "unreadable", winners(report)) == (True, [winner])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Total Chaos 7, Jets 3", "Total Chaos"),
        ("Jets 3\nFinal Four 7", "Final Four"),
        ("Owls 1, Bees 7\nTotal Chaos 7, Jets 3", "Total Chaos"),
    ],
)
def test_a_slips_first_word_may_be_part_of_a_name(text, name):
    assert [winners(answered(text, line))[-1] for line in offered(text)] == [name.split()[1], name]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Teams: Total Chaos vs Jets\nTotal Chaos 7, Jets 3", "Total Chaos"),
        ("Hand,Bidder,Bid,Books,Total Chaos,Jets\n1,Total Chaos,4,13,7,0", "Total Chaos"),
        ("Total Chaos vs Jets\nTotal Chaos 7, Jets 3", "Total Chaos"),
        ("Jets v Total Chaos\nJets 3\nTotal Chaos 7", "Total Chaos"),
        ("Signing Bonus 7, Jets 3", "Signing Bonus"),
        ("Sharks vs Jets\nTotal Sharks 7, Jets 3", "Sharks"),
        ("Total Sharks 7\nTotal Jets 3", "Sharks"),
        ("Total: Sharks 7, Jets 3", "Sharks"),
        ("TOTAL Sharks 7, Jets 3", "Sharks"),
        ("Total,Sharks,7,Jets,3", "Sharks"),
        ("Final score Sharks 7, Jets 3", "Sharks"),
    ],
)
def test_a_label_or_a_name_that_the_record_shows(text, name):
    assert winners(audit(text)) == [name]


@pytest.mark.parametrize("blank", ["Bye: no", "Forfeit: No", "Forfeit,no", "Renege: no", "Penalty: none."])
@pytest.mark.parametrize(
    "game",
    ["Sharks 7, Jets 0", f"{NUMBERED}1,Sharks,4,13,7,0", "Team A,Team B,Score A,Score B\nSharks,Jets,7,0"],
)
def test_a_forms_line_that_says_no(game, blank):
    report = audit(f"Round 1\n{game}\n{blank}\nRound 2\n{game}\n{blank}")
    assert (winners(report), [each.unread for each in report.games]) == (["Sharks", "Sharks"], [(), ()])


@pytest.mark.parametrize(
    ("remark", "answer"),
    [
        ("Time called", "Ended: time"),
        ("Jets forfeited", "Forfeit: Jets"),
        ("Sharks docked 2 points for talking", "Penalty: Sharks 2 (hand 1)"),
        ("Sharks reneged", "Renege: Sharks (hand 1)"),
        ("We play to 5", "Rules: target=5"),
    ],
)
def test_an_answered_remark_is_not_listed_as_unread(remark, answer):
    text = f"{NUMBERED}{FIRST}{remark}\nNice cake"
    report, ignored = answered(text, answer), answered(text, f"Ignore: {remark}")
    assert [[each.value for each in it.unread] for it in (report, ignored)] == [["Nice cake"]] * 2
    assert f"""Line 3: '{remark}' is answered by "{answer}".""" in report.notes


def test_a_remark_that_says_more_than_the_line_is_still_listed():
    report = audit(f"{NUMBERED}{FIRST}{LINE}Sharks docked 3 more")
    assert [each.value for each in report.unread] == ["Sharks docked 3 more"]


RESULTS = "Team A,Team B,Score A,Score B,Notes\n"


def test_a_note_beside_a_bye_is_no_team():
    report = audit(f"{RESULTS}Sharks,Jets,7,2,\nBye: Owls, Bees,,,checked\nBye: no,,,,checked")
    assert winners(report) == ["Sharks", "Owls", "Bees"]


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!", "#N/A"])
def test_a_spreadsheets_error_does_not_empty_a_row_of_results(error):
    assert refused(f"{RESULTS}Sharks,Jets,{error},2,\nOwls,Bees,7,2,")[0] == 2
