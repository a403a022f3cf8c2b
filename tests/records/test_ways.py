"""Names, tables, notes and the other ways in which people write the same three books."""

import pytest

from referee.audit import audit
from tests.audit.written import RENEGE, WHOLE, answered, edited, refused, result

CONTRACT = "Contract: N 4 uptown spades\n"
TRICKS = "1. N: AS 2S 3S 4S\n2. N: AH 5S 2H 3H\n3. E: KH 4H 5H 6H\n"
RIGHT = result(CONTRACT + TRICKS)
PLAYERS = "Players: Ann, Bo, Cy, Aunt Di\n"
NAMED = "Contract: Ann 4 uptown spades\n" + TRICKS.replace("N:", "Ann:").replace("E:", "Bo:")
BY_SEAT = "1 AS 2S 3S 4S\n2 AH 5S 2H 3H\n3 6H KH 4H 5H\n"


@pytest.mark.parametrize(
    "players",
    [
        *(PLAYERS, "players: ann, bo, cy and di", "Players: Ann Bo Cy Di", "Players: Ann / Bo / Cy / Di"),
        *("Players,Ann,Bo,Cy,Di,,", "Players\tAnn\tBo\tCy\tAunt Di", "Players (clockwise): Ann; Bo; Cy; Di."),
        *(
            "Players: Cy (S), Di (W), Ann (N), Bo (E)",
            "Players: N=Ann E=Bo S=Cy W=Di",
            "North: Ann\nEast: Bo",
        ),
        *(
            "Players: N Ann, E Bo, S Cy, W Di",
            "N - Ann\nE - Bo\nS - Cy\nW - Di",
            "North,Ann,,\nEast,Bo\nWest,Di",
        ),
        *("North: Ann, South: Cy, East: Bo, West: Di", "Ann: North\nBo: East\nCy: South\nDi: West"),
        *("Players: Ann Lee, Bo Lee, Cy Lee, Di Lee", f"{PLAYERS}Teams: Ann & Cy vs Bo & Di"),
        *("Players: Ann, Bo, Cy, Di (clockwise from North)", "North: Ann  East: Bo  South: Cy  West: Di"),
    ],
)
def test_however_the_players_are_named(players):
    for text in (f"{players}\n{NAMED}", f"{NAMED}{players}"):
        report = audit(text)
        assert (result(text), report.unread) == (RIGHT, ())
        assert report.summary.lower().startswith("bo") and report.players["N"].lower().startswith("ann")


@pytest.mark.parametrize(
    "name", ["Jack", "Trey", "JD", "Big Mike", "Kitty", "Boston", "Mr. West", "D'Wayne", "Zoë"]
)
def test_a_name_that_is_also_a_word_of_the_game(name):
    text = (PLAYERS + NAMED).replace("Ann", name).replace("3S 4S", "trey of spades, jack of spades")
    assert result(text) == RIGHT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NAMED, "'Ann' is no seat"),
        (f"Players: Ann, Bo, Cy\n{NAMED}", "Players:"),
        (f"Players: Ann & Cy vs Bo & Di\n{NAMED}", "not who sits left of whom"),
        (f"Players: Ann and Cy, Bo and Di\n{NAMED}", "not who sits left of whom"),
        (f"Players: Ann, Ann, Cy, Bo\n{NAMED}", "Players:"),
        (f"{PLAYERS}{NAMED.replace('Bo:', 'Bob:')}", "'Bob' is no seat"),
        (f"{PLAYERS}Teams: Ann & Bo vs Cy & Di\n{NAMED}", "do not sit opposite"),
        (f"Players: A, B, E, D\n{CONTRACT}{TRICKS}", "'E' is a seat"),
        (f"{PLAYERS}{NAMED}Hand 2\nPlayers: Bo, Ann, Cy, Di\n{NAMED}", "seats the players otherwise"),
        (f"{PLAYERS}{CONTRACT}Book Ann Bob Cy Di\n{BY_SEAT}", "'Bob' is no seat"),
        (f"{PLAYERS}{CONTRACT}A B C D\n{BY_SEAT}", "'A' is no seat"),
        (f"{CONTRACT}Ann Bo Cy Di\n{BY_SEAT}", "which of them is North"),
        ("Contract: Ann 4 up spades\nAnn Bo Cy Di\n1 AH 5S 2H 3H\nLeft S: 7H", "which of them is North"),
        (f"Players: {'A' * 41}, Bo, Cy, Di\n{NAMED}", "at most 40 characters"),
    ],
)
def test_a_seat_that_cannot_be_told_is_asked_for(text, cause):
    assert cause in refused(text)[1]


@pytest.mark.parametrize(
    "table",
    [
        f"N E S W\n{BY_SEAT}",
        f"# North East South West\n{BY_SEAT}",
        "Trick #;N;E;S;W\n;;;;\n" + BY_SEAT.replace(" ", ";"),
        "\tN\tE\tS\tW\n" + BY_SEAT.replace(" ", "\t"),
        "N\tE\tS\tW\n" + BY_SEAT.replace(" ", ".\t\t", 1),
        ",,Book,N,E,S,W,\n,,1,AS,2S,3S,4S,\n,,2,AH,5S,2H,3H,\n,,3,6H,KH,4H,5H,\n,,4,,,,,\n",
        "North,East,South,West\nAS,2S,3S,4S\nAH,5S,2H,3H\n6H,KH,4H,5H\n",
        "Book N S E W\n1. AS 3S 2S 4S\n2. AH 2H 5S 3H\n3. 6H 4H KH 5H\n",
        "| Book | N (Ann) | E (Bo) | S (Cy) | W (Di) |\n|--|--|--|--|--|\n| 1 | AS | 2S | 3S | 4S |\n"
        "| 2 | AH | 5S | 2H | 3H |\n| 3 | 6H | KH | 4H | 5H |\n",
        "Book  Led by  N   E   S   W   Won by\n1     N       AS  2S  3S  4S  N\n2             AH  5S  2H  3H  E\n"
        "3     E       6H  KH  4H  5H\n",
        'Leader,N,E,S,W,Notes\nN,AS,2S,3S,4S,\nN,AH,5S,2H,3H,"a cut, he says"\nE,6H,KH,4H,5H,\n',
        "N E S W\nBook 1: kitty\nBook 2: AS 2S 3S 4S\nBook 3: AH 5S 2H 3H - E cut\nBook 4: 6H KH (led) 4H 5H\n",
        "Book,Leader,1st,2nd,3rd,4th\n1,N,AS,2S,3S,4S\n2,N,AH,5S,2H,3H\n3,E,KH,4H,5H,6H\n",
        "Trick Lead 2nd 3rd 4th\n1 AS 2S 3S 4S\n2 AH 5S 2H 3H\n3 KH 4H 5H 6H\n",
        f"Trick  Leader  Card 1  Card 2  Card 3  Card 4\n{TRICKS}",
        'Book,Leader,Cards,Winner\n1,N,AS 2S 3S 4S,N\n2,N,"AH, 5S, 2H, 3H",EW\n3,E,KH 4H 5H 6H,\n',
        "1. N=AS E=2S S=3S W=4S\n2. N=AH E=5S S=2H W=3H\n3. N=6H E=KH S=4H W=5H\n",
        "1. AS (N), 2S (E), 3S (S), 4S (W)\n2. AH (N) 5S (E) 2H (S) 3H (W)\n3. KH (E) 4H (S) 5H (W) 6H (N)\n",
        "Book 1:\nN AS\nE 2S\nS 3S\nW 4S\nBook 2\nN: AH 5S 2H 3H\n3.\n- East: KH\n- South: 4H\n- West: 5H\n- North: 6H",
        f"East cut too early\n{TRICKS}",
        f"Ann Bo Cy Di\n{TRICKS}",
        "Book one: kitty\nBook two: AS 2S 3S 4S\n3rd: AH 5S 2H 3H\nB4 KH 4H 5H 6H\n",
    ],
)
def test_however_the_tricks_are_laid_out(table):
    assert result(CONTRACT + table) == RIGHT


@pytest.mark.parametrize("said", ["Players: Ann, me, Cy, Di", f"{PLAYERS}Us: Bo & Di"])
def test_us_is_the_team_that_the_record_says(said):
    assert audit(f"{said}\nBid: E 4\nBooks: us 10").score == {"NS": 0, "EW": 4}


@pytest.mark.parametrize("name", ["DJ", "JD", "KC", "Big"])
@pytest.mark.parametrize(
    "tricks",
    [
        "1. Ann AS, {0} 2S, Cy 3S, Di 4S\n2. Ann AH, {0} 5S, Cy 2H, Di 3H\n3. {0} KH, Cy 4H, Di 5H, Ann 6H",
        "1. Ann: AS 2S 3S 4S\n2. Ann: AH 5S 2H 3H\n3. {0}: KH 4H 5H 6H",
        "1. Ann AS 2S 3S 4S\n2. Ann AH 5S 2H 3H\n3. {0} KH 4H 5H 6H",
        "Book Ann {0} Cy Di\n" + BY_SEAT,
    ],
)
def test_a_name_that_looks_like_a_card(name, tricks):
    assert result(f"Players: Ann, {name}, Cy, Di\nBid: Ann 4 up spades\n{tricks.format(name)}") == RIGHT


@pytest.mark.parametrize("second", ["Bo", "Di"])
def test_partners_are_enough_where_each_card_has_its_player(second):
    tricks = "1. Ann AS, Bo 2S, Cy 3S, Di 4S\n2. Ann AH, Bo 5S, Cy 2H, Di 3H\n3. Bo KH, Cy 4H, Di 5H, Ann 6H"
    teams = "Bo & Di" if second == "Bo" else "Di & Bo"
    report = audit(f"Players: Ann & Cy vs {teams}\nContract: Ann 4 uptown spades\n{tricks}")
    assert report.summary.endswith("So Bo reneged.")


def test_the_kittys_cards_may_be_book_1():
    books = (
        "Book 1: 9C TC JC QD KD KS\nBook 2: N: AS 2S 3S 4S\nBook 3: N: AH 5S 2H 3H\nBook 4: E: KH 4H 5H 6H"
    )
    assert result(CONTRACT + books) == RIGHT
    assert "the kitty 6, not 5" in refused(CONTRACT + books.replace(" KS", ""))[1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Players:", "Players"),
        ("spades", "spades (that is what she says)"),
        ("1. Ann: AS", "1. Ann: big🃏"),
        ("1. Ann: AS", "1. Ann: Joker (little)"),
        ("3. Bo: KH 4H 5H 6H", "3. Bo: KD 4D 5D 6D\nBo still holding: KH"),
    ],
)
def test_small_departures_change_no_verdict(old, new):
    assert "So Bo reneged." in audit(edited(PLAYERS + NAMED, old, new)).summary


def test_sj_may_be_the_small_joker():
    text = "Contract: N 4 up hearts\n1. N: AH 2S 3H 4H\n2. N: KD SJ 5D 6D"
    verdicts = [answered(text, f"SJ and HJ: {each}").verdict for each in ("jacks", "jokers")]
    assert verdicts == ["unproved", "irregular"]
    assert audit(text.replace("KD", "DK").replace("5D 6D", "D5 D6")).verdict == "unproved"


def test_suit_signs_that_a_spreadsheet_lost():
    assert "save as CSV UTF-8" in refused(f"{CONTRACT}Book,N,E,S,W\n1,A?,2?,3?,10?")[1]


@pytest.mark.parametrize(
    "header", ["Ann Bo Cy Di", "ann bo cy di", "Book,Ann,Bo,Cy,Aunt Di", "Book  Ann  Bo  Cy  Aunt Di"]
)
def test_a_header_of_names_seats_the_players(header):
    rows = BY_SEAT.replace(" ", ",") if "," in header else BY_SEAT
    assert result(f"Contract: Ann 4 up spades\n{header}\n{rows}") == RIGHT


def test_a_short_last_row_is_placed_by_its_columns_or_refused():
    start = f"{CONTRACT}    N   E   S   W\n1.  AS  2S  3S  4S\n2.  AH  5S  2H  3H\n"
    for row in ("3.      KH  4H", "3. - KH 4H -"):
        assert audit(start + row).findings[0].proof.card == "KH"
    assert "does not fit" in refused(start + "3. KH 4H")[1]
    assert "cut short" in refused(start + "3. 6H KH - -")[1]


@pytest.mark.parametrize("header", ["", "Seat 1 2 3 4\n", "Book,1,2,3,4\n"])
@pytest.mark.parametrize("more", [("", "", "", ""), (" 2C", " 3C", " 4C", " 5C")])
def test_a_row_for_each_seat_is_not_taken_for_tricks_or_for_the_deal(header, more):
    rows = "N AS AH 6H{}\nE 2S 5S KH{}\nS 3S 2H 4H{}\nW 4S 3H 5H{}".format(*more)
    assert refused(CONTRACT + header + rows)


def test_a_whole_hand_with_a_column_for_each_trick_is_not_taken_for_the_deal():
    header = ",".join(["Player", *(f"Book {number}" for number in range(1, 13))])
    assert "Transpose" in refused("\n".join([CONTRACT, header, *WHOLE.splitlines()[3:7]]))[1]


def test_a_seats_own_word_holds_its_place_among_the_names():
    report = audit(f"Players: North, Bo, South, West\n{CONTRACT}{TRICKS}")
    assert (report.players, report.unread) == ({"E": "Bo"}, ())


def test_columns_whose_leader_is_unknown_accuse_nobody():
    rows = "4 AH 5S 2H 3H\n9 6H KH 4H 5H"
    assert audit(f"{CONTRACT}N E S W\n{rows}").verdict == "unproved"
    (finding,) = audit(f"{CONTRACT}N E S W\n{rows.replace('3H', '3H (N led)')}").findings
    assert (finding.trick, finding.seat, finding.proof.trick) == (4, "E", 9)


def test_rows_that_read_better_another_way_are_asked_about():
    columns = "1. 2H AH 3H 4H\n2. 5S KH 5H 6H\n3. AS 2S 3S 4S\n"
    assert audit(f"{CONTRACT}N E S W\n{columns}").findings == ()
    assert "may be columns" in refused(f"{CONTRACT}{columns}")[1]
    in_order = "".join(
        line.partition(" ")[0] + line[line.index(":") + 1 :] for line in WHOLE.splitlines(True)[11:23]
    )
    assert answered(f"{CONTRACT}N E S W\n{in_order}", "Rows: in order of play").verdict == "clean"


@pytest.mark.parametrize(
    "contract",
    [
        *("Bid: N 4, going high, in spades", "Contract: North called a 4 uptown with spades as the suit"),
        *("Bid: N 4 high, spades", "Bid: N 4 uptown\nTrump: spades", "Bid: North 4 high, Trump: S"),
        *("Bidder: N\nBid: 4\nDirection: uptown\nTrump: Spades", "North bid 4 uptown in spades"),
        *(
            "North won the bid with 4 high\nSpades are trump",
            "We bid 4 uptown, spades trump",
            "N 4 uptown spades",
        ),
        *("Bids: North 4 high, spades trump", "Bid: 4 up, pass, pass, pass\nBidder: N\nTrumps: spades"),
        *("Contract,N,4,uptown,spades,,", '"Contract: N 4 uptown, spades",,,', "Hand 1: N 4 uptown spades"),
    ],
)
def test_however_the_contract_is_given(contract):
    assert result(f"{contract}\n{TRICKS}") == RIGHT


def test_a_boston_is_a_bid_of_every_book():
    for rules, level in (("standard", 7), ("every-trick", 6)):
        assert audit(f"Contract: N a Boston up spades\nRules: {rules}").hands[0].contract.level == level


@pytest.mark.parametrize(
    "cards",
    [
        *("♠ A 3 ♥ void ♦ 10 ♣ - BJ", "S: A 3 H: void D: 10 C: none, big joker", "BJ S A3 D T"),
        *(
            "Spades: A, 3; Diamonds: 10; Big",
            "BJ, A 3 of spades, 10D",
            "ace of spades, trey of spades, 10D, BJ",
        ),
    ],
)
def test_however_a_hand_is_listed(cards):
    for key in ("Left E:", "East:", "East still had"):
        assert str(audit(f"{key} {cards}\n{CONTRACT}").hands[0].before.holdings["E"]).startswith(
            "BJ AS 3S TD ?"
        )


def test_a_void_is_taken_at_its_word():
    cut = f"{CONTRACT}1. N: AH 5S 2H 3H\n"
    assert [audit(cut + left).verdict for left in ("", "Left E: ♥ void")] == ["unproved", "clean"]
    assert "who is void in spades" in refused(f"East: ♠ void ♦ K 9\n{cut}")[1]


def test_only_the_books_that_matter_keep_their_numbers():
    (finding,) = audit(f"{CONTRACT}Book 4: N: AH 5S 2H 3H\nBook 9: W: 5H 6H KH 4H").findings
    assert (finding.trick, finding.seat, finding.line, finding.proof.trick) == (4, "E", 2, 9)


def test_books_from_2_to_13_have_counted_the_kitty():
    lines = RENEGE.splitlines()
    books = [f"{at}.{line.partition('.')[2]}" for at, line in enumerate(lines[2:], 2)]
    assert result("\n".join([*lines[:2], *books])) == result(RENEGE)


@pytest.mark.parametrize(
    "note",
    [
        "- {} won",
        "({} wins)",
        "won by {}",
        ", {} took it",
        "<- {} cut and won",
        "[winner: {}]",
    ],
)
def test_a_winner_named_in_a_note_is_checked(note):
    for who in ("E", "them"):
        text = CONTRACT + edited(TRICKS, "2H 3H", f"2H 3H {note.format(who)}")
        assert (result(text), audit(text).unread) == (RIGHT, ())
    wrong = audit(CONTRACT + edited(TRICKS, "2H 3H", f"2H 3H {note.format('N')}")).findings[-1]
    assert (wrong.reason, wrong.trick) == ("WRONG_BOOKS", 2)


@pytest.mark.parametrize("note", ["E cut", "(North thought he won)", "Renege!", "he had the KH"])
def test_any_other_note_is_quoted(note):
    text = CONTRACT + edited(TRICKS, "2H 3H", f"2H 3H - {note}")
    assert (result(text), [(each.line, each.value) for each in audit(text).unread]) == (RIGHT, [(3, note)])


@pytest.mark.parametrize("cards", ["AH 5S 2H 3H E", "AH 5S 2H 3H (E)", "AH 5S (led) 2H 3H"])
def test_a_note_that_may_change_the_trick_is_refused(cards):
    assert refused(CONTRACT + edited(TRICKS, "N: AH 5S 2H 3H", cards))[0] == 3


@pytest.mark.parametrize(
    "remark",
    [
        *("East says he took it back", "East: I never did that", "East reneged", "West left the table early"),
        *(
            "East says the 5S in book 2 was a slip",
            "Book 2 is the one in dispute",
            "Question: is that a renege?",
        ),
        *(
            "Dealer was not watching",
            "Director called at 9:15",
            "North claims he saw it",
            "Back room",
            "# 4. E: KD 2D 3D 4D",
        ),
        *(
            "3 of us saw it happen",
            "Hand 1 is the one in dispute",
            "We want a ruling",
            "Them: never happened",
        ),
    ],
)
def test_a_remark_is_quoted_under_the_verdict(remark):
    text = f"{CONTRACT}{TRICKS}{remark}"
    assert result(text) == RIGHT
    assert audit(text).text().splitlines()[2:4] == [
        "  Not read, and so changing nothing:",
        f"    Line 5: {remark}",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "we had 4 low. Ann led the ace of hearts and Bo cut with the 5 of clubs, then played the king of hearts",
        "North, East, South, West were all there and North led the AH, then East played 5S and 2H and KH",
        f"{CONTRACT}East cut hearts and then came back with a heart",
        f"{CONTRACT}2. North led hearts and East cut it though he still had one in his hand",
    ],
)
def test_prose_is_refused_with_a_template(text):
    assert '"Contract: Ann 4 uptown spades"' in refused(text)[1]


def test_a_mistyped_card_is_not_taken_for_a_player():
    for trick in ("1. N: AZ 2S 3S 4S", "1. AS KZ 3S 4S"):
        assert "Z' is not a card" in refused(CONTRACT + trick)[1]


def test_a_card_that_only_a_sentence_names_is_not_passed_over():
    assert "Left E" in refused(f"{CONTRACT}1. N: AH 5S 2H 3H\nAfterwards East showed us the KH")[1]


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [("AS", "ace of spaeds", "'spaeds'"), ("uptown", "uptwon", "'uptwon'"), ("2. N", "2. Nroth", "'Nroth'")],
)
def test_an_error_blames_the_word_at_fault(old, new, word):
    assert refused(edited(CONTRACT + TRICKS, old, new))[1].split()[2] == word
