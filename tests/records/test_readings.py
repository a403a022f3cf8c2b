"""What may be meant in two ways: a letter, a row, the order of the players, and a winner."""

import pytest

from referee.audit import audit
from tests.audit.written import WHOLE, answered, found, offered, refused, result
from tests.records.test_ways import CONTRACT, RIGHT, TRICKS

INITIALS = "Players: Sam, Eve, Nat, Will\n"
BY_NAME = "Contract: Sam 4 uptown spades\n" + TRICKS.replace("N:", "Sam:").replace("E:", "Eve:")
SHEET = "Hand,Bidder,Bid,Books,Us,Them\n1,Us,4,10,4,0\n2,Them,3,9,0,3\n"


@pytest.mark.parametrize(
    "text", [INITIALS + (CONTRACT + TRICKS).replace("N", "S"), INITIALS + BY_NAME.replace("2. Sam", "2. S")]
)
def test_a_letter_that_may_be_an_initial_is_asked_about(text):
    assert "S may be South or Sam" in refused(text)[1]
    assert answered(text, "Letters: initials").summary.endswith("So Eve reneged.")


@pytest.mark.parametrize(
    "text",
    [
        f"Players: Nat, Eve, Sam, Will\n{CONTRACT}{TRICKS}",
        f"Players: Eve, Bo, Cy, Di\n{CONTRACT}{TRICKS}",
        f"Players: N=Sam E=Eve S=Nat W=Will\n{CONTRACT}{TRICKS}",
        INITIALS + BY_NAME.replace("Eve:", "E:"),
        INITIALS + BY_NAME.replace("spades", "S").replace("AS 2S", "A S, 2 S,"),
        INITIALS + BY_NAME.replace(" spades", "\nTrump: S") + "Left Nat: S: K Q H: - D: 2",
    ],
)
def test_a_letter_that_can_mean_one_thing_is_read(text):
    assert result(text) == RIGHT


def test_advice_uses_the_players_names():
    assert "Sam, Eve, Nat or Will" in refused(INITIALS + BY_NAME.replace("Eve:", "M:"))[1]
    assert '"Left Will:"' in refused(f"{INITIALS}{BY_NAME}Will had KD")[1]


@pytest.mark.parametrize("third", ["2D AD 3D KS", "8D 9D 3D KS"])
def test_rows_that_blame_another_as_columns_are_asked_about_however_likely_the_play(third):
    rows = f"{CONTRACT}1. BJ 2S 3S 4S\n2. 5H KH 6H 7H\n3. {third}\n4. 4D KD 5D 6D"
    assert [each.seat for each in answered(rows, "Rows: in order of play").findings] == ["N"]
    assert [each.seat for each in answered(rows, "Rows: by seat from North").findings] == ["W"]


def test_rows_that_give_one_result_either_way_are_read():
    assert result(CONTRACT + TRICKS.replace("N: ", "").replace("E: ", "")) == RIGHT


def test_a_short_row_with_gaps_may_be_columns():
    rows = f"{CONTRACT}1,AS,2S,3S,4S\n2,AH,5S,2H,3H\n3,,KH,4H,"
    assert answered(rows, "Rows: by seat from North").findings[0].proof.card == "KH"


def test_two_books_with_their_cards_in_one_order_do_not_tell_who_led():
    books = f"{CONTRACT}4. N=AH E=5S S=2H W=3H\n9. N=6H E=KH S=4H W=5H"
    assert answered(books, "Named first: leader").findings[0].seat == "E"
    assert answered(books, "Named first: neither").verdict == "unproved"


def test_a_question_is_data():
    (question,) = audit(f"{CONTRACT}Ann Bo Cy Di\n1 AS 2S 3S 4S\n2 AH 5S 2H 3H\n3 6H KH 4H 5H").to_json()[
        "questions"
    ]
    assert (list(question), question["line"]) == (["line", "message", "answers"], 1)
    assert question["answers"][1] == {
        "label": "Clockwise from North: Bo, Cy, Di, Ann",
        "line": "Players: Bo, Cy, Di, Ann",
    }


@pytest.mark.parametrize("answer", ["Rows: sideways", "the first one", "Ended: soon"])
def test_an_answer_that_is_none_is_refused(answer):
    assert f"The answer {answer!r} cannot be read" in refused(CONTRACT + TRICKS, answers=[answer])[1]


def test_a_row_that_names_its_leader_speaks_for_order_of_play():
    rows = f"{CONTRACT}1. N: 5D TS 4D 9D\n2. TD KD QD"
    assert [each.seat for each in audit(rows).findings] == ["E"]
    assert "may be columns" in refused(rows.replace("N: ", ""))[1]
    columns = "1. 2H AH 3H 4H (N led)\n2. 5S KH 5H 6H\n3. AS 2S 3S 4S"
    assert "may be columns" in refused(CONTRACT + columns)[1]


def test_cells_whose_readings_differ_only_in_who_won_a_trick_are_asked_about():
    rows = (
        "6D 3D TD 4D, 7C 4C KC 5C, 4H JH 9H 2H, QH 3H 7H 6H, AD KD 7D 9D, 8S JS 4S 2S, "
        "AS 9S TS 6S, QD JD 2D 5D, 8D 8H 3C KS, LJ BJ 2C 8C, 5S AC 6C 7S, AH QC 9C QS"
    )
    cells = "\n".join(f"{at} {row}".replace(" ", ";") for at, row in enumerate(rows.split(", "), 1))
    top = "Rules: first_lead=left-of-dealer\nDealer: W\nBid: S 7 uptown clubs\n"
    one, other = (audit(f"{top}Book;{header}\n{cells}").hands[0] for header in ("N;E;S;W", "1st;2nd;3rd;4th"))
    assert one.books == other.books and one.trick_winners != other.trick_winners
    assert "may be columns" in refused(top + cells)[1]


def test_players_listed_by_team_accuse_nobody():
    named = "Contract: Ann 4 uptown spades\n1. Ann: 2H AH 3H 4H\n2. Bo: 2D AD 3D 4D\n3. Cy: AC 2C 3C 4C"
    assert audit(f"Players: Ann, Bo, Cy, Di\n{named}").verdict == "clean"
    assert answered(f"Players: Ann, Cy, Bo, Di\n{named}", "Clockwise: Ann, Bo, Cy, Di").verdict == "clean"
    assert "Clockwise: Ann, Bo, Cy, Di" in offered(f"Players: Ann, Cy, Bo, Di\n{named}".rpartition("\n")[0])
    # A renege alone is no reason to doubt a list, but the ruling says what it rests on.
    renege = "Contract: Cy 4 up diamonds\n4. Ann: AS 10D ? ?\n7. Bo: JS 4D ? ?"
    assert "do not act" in audit(f"Players: Ann, Bo, Cy, Di\n{renege}").notes[-1]
    assert audit(f"Players: N Ann, E Cy, S Bo, W Di\n{named}").verdict == "irregular"
    labelled = "Bid: Ann 4 up spades\n1. Ann 2H, Bo 5S, Cy 3H, Di 4H\n2. Bo KH, Cy 5H, Di 6H, Ann 7H"
    assert audit(f"Players: Ann, Bo, Cy, Di\n{labelled}").verdict == "irregular"
    ruled = answered(f"Players: Ann, Cy, Bo, Di\n{labelled}", "Clockwise: Ann, Bo, Cy, Di").hands[0]
    assert ruled.sides[ruled.ruling.offenders] == "Bo & Di"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (f"{SHEET}3,Them,4,10,0,4\nWinner: Them", "clean"),
        (f"{SHEET}3,Them,4,10,0,4\nWinner: Us", "irregular"),
        (f"Winner: Us\n{SHEET}3,Them,4,10,0,4", "irregular"),
        (f"{SHEET}3,Them,4,10,0,4\nWinners: Us".replace("Us", "Jets").replace("Them", "Owls"), "irregular"),
        (f"{SHEET}Winner: Us", "clean"),
        (SHEET.replace("\n2,", "\nWinner: Us\n2,") + "3,Them,4,10,0,4", "clean"),
        (f"{SHEET}Winner: Them", "unproved"),
        (f"{CONTRACT}Books: 9\nWinner: EW", "clean"),
        (f"{CONTRACT}Books: 9\nWinner: NS", "unproved"),
        (f"{CONTRACT}1. N: AS 2S 3S 4S\nWinner: N\n2. N: 2H AH 3H 4H\nWinner: E", "clean"),
        (f"{CONTRACT}1. N: AS 2S 3S 4S\nWinner: E\n2. N: 2H AH 3H 4H", "irregular"),
        (f"{CONTRACT}Winner: N\n1. N: AS 2S 3S 4S\nWinner: E\n2. N: 2H AH 3H 4H", "unproved"),
    ],
)
def test_a_winner_is_checked(text, verdict):
    report = audit(text)
    assert (report.verdict, report.unread) == (verdict, ())


def test_a_winner_in_other_words_is_quoted():
    assert [each.value for each in audit(f"{WHOLE}Winner: gets the cake").unread][
        -1
    ] == "Winner: gets the cake"


def test_a_winner_in_the_leaders_place_accuses_nobody():
    winners = f"{CONTRACT}1. E: 2S AS 3S 4S\n2. S: 2H AH 3H 4H\n3. W: 2D AD 3D 4D\n4. E: 2C 3C AC 4C"
    assert answered(winners, "Named first: winner").verdict == "clean"
    headed = f"{CONTRACT}Book Leader Cards\n1 E 2S AS 3S 4S\n2 S 2H AH 3H 4H"
    assert found(headed) == [("NOT_YOUR_TURN", "TURN-1")]


@pytest.mark.parametrize(
    "counts", ["Bid: Eve 4\nBooks: Us 10\nPoints: Us 4", "Hand,Bidder,Bid,Books,Us,Them\n1,Eve,4,10,4,0"]
)
def test_us_may_be_the_other_named_team(counts):
    assert answered(INITIALS + counts, "Us: Eve & Will").verdict == "clean"
    assert audit(f"{INITIALS}Us: Sam & Nat\n{counts}").verdict == "irregular"


def test_a_sheet_says_which_team_is_which():
    assert "Us is NS, and them is EW." in audit(SHEET.replace("1,Us", "1,N").replace("2,Them", "2,E")).notes
    assert audit(SHEET.replace("Us", "Jets").replace("Them", "Owls")).to_json()["teams"] == {
        "NS": "Jets",
        "EW": "Owls",
    }


def test_a_row_that_notes_a_renege_may_be_scored_after_the_penalty():
    assert found(f"{SHEET}3,Them,4,10,0,-4,late") == [("WRONG_POINTS", "SCORE-1")]
    assert answered(f"{SHEET}3,Them,4,10,0,-4,they reneged", "Renege: Them (hand 3)").verdict == "clean"


def test_a_bid_as_a_spreadsheet_saves_it():
    named = SHEET.replace("Us", "Jets").replace("Them", "Owls")
    assert audit(named.replace("Jets,4,", "Jets,4.0,")).verdict == "clean"
    assert "Jets" not in refused(named.replace("Jets,4,", "Jets,NaN,"))[1]


ONE_LEADER = "Contract: Ann 4 uptown spades\n1. Ann: AH 5D 2H 3H\n2. Ann: KH 4H 5H 6H"


@pytest.mark.parametrize(
    "players", ["Ann & Cy / Bo & Di", "Ann, Cy; Bo, Di", "Ann and Cy - Bo and Di", "Ann/Cy & Bo/Di"]
)
def test_names_that_are_set_in_pairs_are_partners(players):
    assert "who sits left of whom" in refused(f"Players: {players}\n{ONE_LEADER}")[1]
    assert audit(f"Players: {players}\nBid: Cy 4\nBooks: 10").score == {"NS": 4, "EW": 0}


def test_a_list_of_teams_seats_nobody():
    assert "Line 1 does not seat" in refused(f"Teams: Ann, Cy, Bo, Di\n{ONE_LEADER}")[1]


@pytest.mark.parametrize("players", ["Ann, Bo, Cy and Di", "Ann / Bo / Cy / Di"])
def test_a_ruling_that_rests_on_the_order_of_a_list_says_so(players):
    report = audit(f"Players: {players}\n{ONE_LEADER}")
    assert report.findings[0].seat == "E" and "Ann and Cy as partners" in report.notes[-1]
    assert "partners" not in audit(f"Players: N Ann, E Bo, S Cy, W Di\n{ONE_LEADER}").notes[-1]


@pytest.mark.parametrize("gap", [",", "\t", "   "])
def test_a_row_of_players_heads_no_rows_that_name_their_leaders(gap):
    rows = "Ann,Bo,Cy,Di\n1,Ann,2H,AH,3H,4H\n2,Bo,KD,4D,5D,6D".replace(",", gap)
    contract = "Contract: Ann 4 uptown spades\n"
    assert audit(f"{contract}Players{gap}{rows}").hands[0].trick_winners == ("E", "E")
    assert refused(f"{contract}Players: Ann, Bo, Cy, Di\nFriday{gap}{rows}")[0] == 4


def test_two_players_with_one_name_are_told_apart():
    for leader in ("N", "Dee (N)"):
        report = audit(f"Players: Dee, Dee, Cy, Bo\n{ONE_LEADER.replace('Ann', leader)}")
        assert "So Dee (E) reneged" in report.findings[0].message


def test_cells_whose_renege_vanishes_in_order_of_play_are_asked_about():
    rows = (
        "QS 4S 6S JS, AS 5S TS 5D, AD TD QD 3D, 6D 8D 2D 4D, AC 5C 8C JC, BJ 3H 6C 2H, "
        "7D 8S 9C KD, 3S 7S TC QC, 9S 7H QH JD, 2S 5H 4H 9D, 6H 8H KH 7C, LJ JH 9H KC"
    )
    cells = "\n".join(f"{at} {row}".replace(" ", ";") for at, row in enumerate(rows.split(", "), 1))
    top = (
        "Rules: first_lead=left-of-dealer, no_trump_jokers=must-shed\nDealer: N\nBid: N 7 downtown no trump\n"
    )
    verdicts = [audit(f"{top}Book;{header}\n{cells}").verdict for header in ("N;E;S;W", "1st;2nd;3rd;4th")]
    assert verdicts == ["irregular", "clean"]
    assert "may be columns" in refused(top + cells)[1]


def test_cells_that_are_likelier_as_columns_with_a_renege_are_asked_about():
    rows = "1;2H;AH;3H;4H\n2;5D;AD;6D;7D\n3;2D;KD;8C;3D\n4;2C;AC;9D;3C"
    assert audit(f"{CONTRACT}Book;N;E;S;W\n{rows}").verdict == "irregular"
    assert audit(f"{CONTRACT}Book;1st;2nd;3rd;4th\n{rows}").findings == ()
    assert "may be columns" in refused(CONTRACT + rows)[1]
