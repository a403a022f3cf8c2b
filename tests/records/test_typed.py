"""A record as people type it gives the same result as a clean one, or the line and the cause."""

import re

import pytest

from referee import Rules
from referee.audit import audit
from referee.records.files import Page
from referee.records.reader import texts_in
from referee.records.record import MAX_RECORD_CHARS
from tests.audit.written import RENEGE, WHOLE, edited, refused, result, without

CONTRACT, TRICK, BIDS = "Contract: N 4 uptown spades", "6. E: AD 2D 3D 4D", "Bids: 4 uptown, pass, pass, pass"
RIGHT = result(WHOLE)


def hand(*lines):
    (text,) = texts_in([Page("", "\n".join(lines))], None, {}, [])
    return text.read(()).record.hands[0]


@pytest.mark.parametrize(
    "save",
    [
        str.upper,
        str.lower,
        str.title,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\u2028"),
        lambda text: text.replace("\n", " \t\n\n  "),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("club", "café").encode("cp1252"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(": ", ":").replace(". ", ".").replace(", ", ","),
        lambda text: text.replace(":", " : "),
        lambda text: text.replace(":", "："),
        lambda text: text.replace(":", " –"),
        lambda text: text.replace(":", ""),
        lambda text: text.replace(",", ""),
        lambda text: text.replace(" ", ",").replace("Bids:,4,", "Bids:,4 "),
        lambda text: re.sub(r"\b([AKQJT2-9])([SHDC])\b", r"\2\1", text),
        lambda text: re.sub(r"\bT([SHDC])\b", r"10\1", text),
        lambda text: re.sub("(?m)^", "> ", text),
        lambda text: re.sub("(?m)^", "- ", text),
        lambda text: re.sub("(?m)^", "[12/24/26, 9:41:03\u202fPM] Ray B: ", text),
        lambda text: re.sub(r"(?m)^([0-9]+)\.", "\\1\ufe0f\u20e3", text),
        lambda text: re.sub(r"(?m)^([0-9]+)\. ", r"[\1] led by ", text),
        lambda text: f"{text}#12 N: JS 9D 9C JD was a slip\n\nSent from my Galaxy S21\n",
        lambda text: re.sub(r"(?m)^(\w+:)", r"**\1**", text),
        lambda text: re.sub("(?m)$", "  # checked", text),
        lambda text: f"```\n{text}```\n\nThanks, see you next week\n",
    ],
)
def test_however_it_is_saved(save):
    assert result(save(WHOLE)) == RIGHT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *[
            (CONTRACT, f"Contract: {each}")
            for each in (
                *(
                    "N 4U S",
                    "north 4 high in spades",
                    "4↑ ♠ N",
                    "spades, four up, by North",
                    "N: 4♠↑",
                    "4 up S",
                ),
                *("North bid 4 uptown, spades are trumps", "N 4 spades", "spades", "N 4 up spades aces high"),
            )
        ],
        (CONTRACT, "Contract N 4 uptown spades."),
        *[
            (TRICK, each)
            for each in (
                *(
                    "6) AD, 2D, 3D, 4D",
                    "6: East: AD 2D 3D 4D",
                    "Trick 6 - E - AD 2D 3D 4D",
                    "(6) (E) AD 2D 3D 4D",
                ),
                *(
                    "Trick #6: AD/2D/3D/4D",
                    "Book 6 east leads AD 2D 3D 4D",
                    "6. E=AD N=4D S=2D W=3D",
                    "T6 A♦2♦3♦4♦",
                ),
                *(
                    "6. E: AD, S: 2D, W: 3D, N: 4D",
                    "6. E AD S 2D W 3D N 4D",
                    "6. A D 2 D 3 D 4 D",
                    "6. ♦ A ♦ 2 ♦ 3 ♦ 4",
                ),
                "6. E: ace of diamonds, deuce of diamonds, three of diamonds, 4 of diamonds",
            )
        ],
        *[(TRICK, each) for each in ("6,E,AD,2D,3D,4D", "| 6 | E | AD | 2D | 3D | 4D |", "6.E:AD2D3D4D")],
        (CONTRACT, "Contract: N4 uptown with spades as trumps"),
        ("Points: NS 4, EW 0", "Points: NS 4 - EW 0"),
        ("Books:", "Books won:"),
        ("Dealer: W", "West deals"),
        ("Dealer: W", "Dealer: West (Ray)"),
        ("North:", "North (Ray):"),
        ("Kitty: JS TS JH QC 7C 3C", "Kitty: ♠J10 ♥ J ♦ - ♣ Q, 7, 3"),
        ("2. N: LJ", "2nd book: N: lil' joker"),
        ("1. N: BJ 2S 3S 4S", "1. red joker 2 S 3 S 4 S"),
        ("2. N: LJ", "2. N: black joker,"),
        ("9. S: KC 6C 7C 8C", "9. S KC 6C 7C 8C"),
        *[
            (BIDS, f"Bids: {each}")
            for each in (
                *(
                    "4, p, p, p",
                    "N 4 high, E pass, S pass, W pass",
                    "N:4U E:pass S:pass W:pass",
                    "four up pass pass pass",
                ),
                *(
                    "North bids 4 up; East passes; South passes; West passes",
                    "4↑ / pass / no bid / pass",
                    "4 up",
                ),
                *(
                    "N 4 up E pass S pass W pass",
                    "uptown 4, pass, pass, pass",
                    "N - 4 up, E - pass, S - p, W - p",
                ),
            )
        ],
        (f"{BIDS}\n{CONTRACT}", "Bids: 4 uptown spades, pass, pass, pass"),
        *[
            ("Books: NS 10, EW 3", f"Books: {each}")
            for each in (
                "EW 3 NS 10",
                "N/S: 10; E/W: 3",
                "North-South 10, East-West 3",
                "NS-10, EW-3",
                "10 NS, 3 EW",
                "NS 10",
            )
        ],
        ("Points: NS 4, EW 0", "Points: NS=+4 EW=0"),
        ("Dealer: W", "Dealer: West\nScore: NS 0, EW 0\nHand #1"),
        ("Rules: standard", "House rules: Standard rules with Min Bid = 1 target=7"),
        ("Rules: standard", "Rules: min_bid=1"),
        ("Kitty: JS TS JH QC 7C 3C", "Kitty: JS ? ..."),
        ("Kitty: JS TS JH QC 7C 3C", "Kitty:"),
        ("1. N:", "Tricks:\n--------\n1. N:"),
    ],
)
def test_however_it_is_worded(old, new):
    assert result(edited(WHOLE, old, new)) == RIGHT


@pytest.mark.parametrize(
    "title",
    [
        *(
            "West Coast Open",
            "North side club, as usual",
            "12/25/2026",
            "2026-12-25 19:30",
            "25. December",
            "4th of July",
        ),
        *(
            "Round 2: table 5",
            "Books and Brews",
            "Date: 5 May",
            "Score sheet",
            "The 7H dispute",
            "St Louis, CA",
            "Table 2",
        ),
        *("Hand of the night", "Re: who reneged?", "Dealer's choice night", "Classic night at Ray's"),
        *("Spring Classic, table 2", "Event: Classic", "North/South vs East/West", "Score sheet, 12/25/2026"),
        *(
            "Players: Ray, Bo and Al",
            "Note: Ray took every trick",
            "Bid Whist night",
            "Tuesday Night Whist Club",
        ),
    ],
)
def test_a_title_is_kept_as_text(title):
    text = edited(WHOLE, "Thursday club, table 3", title)
    assert (result(text), audit(text).title) == (RIGHT, title)


@pytest.mark.parametrize(
    "line",
    [
        *(
            "Rulez: classic",
            "Rules clasic",
            "min_bid=4",
            "Jokers: 0",
            "target 9",
            "Deeler: W",
            "Dealr W",
            "Ray: Rules: classic",
            "Here it is. Dealer: W",
        ),
        *(
            "NS 3, EW -4",
            "AS KS QS JS",
            "Nort: AS",
            "Scor: 3 4",
        ),
        *("Table: 2, Rules: classic", "Date: Dec 25  Score: NS 0, EW 5", "Note: downtown_ace=low"),
        *("Saturday game, every-trick", "Hand 1 (every-trick)", "1,4,11,5,0"),
    ],
)
def test_what_looks_like_data_is_never_a_title(line):
    assert refused(f"{line}\n{without(RENEGE, 'Rules')}")[0] == 1


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (CONTRACT, "Contract: N 4D", 2, "downtown or diamonds"),
        (CONTRACT, "Contract: N 4 hearts", 2, "no direction"),
        (CONTRACT, "Contract: N uptown hearts", 2, "no level"),
        (CONTRACT, "Contract: 4 uptown spades", 2, "who won the bid"),
        (CONTRACT, "Contract: N-S 4 uptown", 2, "not the team"),
        (CONTRACT, "Contract: E 4 N uptown", 2, "two seats"),
        (CONTRACT, "Contract: S 4 N low", 2, "two seats"),
        (CONTRACT, f"{CONTRACT}\nTrump: hearts", 3, "as spades on line 2"),
        (CONTRACT, "Contract: N 4 uptown low spades", 2, "both uptown and downtown"),
        (CONTRACT, "Contarct: N 4 uptown spades", 2, 'Did you mean "Contract:"'),
        (CONTRACT, "", 3, 'needs a line like "Contract'),
        (CONTRACT, f"{CONTRACT}\n{CONTRACT}", 3, "given already, on line 2"),
        ("standard", "clasic", 1, "Did you mean classic"),
        ("standard", "classic, minbid=4", 1, "Did you mean min_bid"),
        ("standard", "classic, no talking", 1, "OPTION=VALUE"),
        ("standard", "target=5, target=9", 1, "twice"),
        ("standard", "/etc/passwd", 1, "not a preset"),
        ("standard", "jokers=1", 4, "little joker is not in the deck"),
        ("standard", "downtown_ace=low\nSet aside: N BJ for JH", 2, "No joker is set aside"),
        ("standard", "blind-kitty\nDiscards: JH", 2, "nobody discards"),
        ("BJ", "joker", 3, "which joker"),
        ("AH 2H 3H 4H", "AH 2H 3H 1H", 6, "'1H' is not a card"),
        ("AH 2H 3H 4H", "AH 2H 3H? 4H", 6, "is not a card"),
        ("AH 2H 3H 4H", "AH 2H 4H", 6, "3 of its 4 cards"),
        ("AH 2H 3H 4H", "AH 2H 3H 4H JH", 6, "not 5"),
        ("AH 2H 3H 4H", "AH 2H S: 3H 4H", 6, "only the leader"),
        ("AH 2H 3H 4H", "", 6, "0 of its 4 cards"),
        ("4. N:", "5. N:", 7, "Trick 5 cannot follow trick 5"),
        ("4. N:", "1. N:", 6, "Hand 2"),
        ("4. N: ", "", 6, "Start a trick with its number"),
        ("12. N:", "N:", 14, "may be a trick"),
        *[
            ("1. N", f"{header}\n1. N", 3, "order of play")
            for header in (
                *("Trick N E S W", "Trick,Leader,North,East,South,West", "| Trick | Lead | S | W | N | E |"),
                "Book\tNorth (Ray)\tEast (Bo)\tSouth (Al)\tWest (Di)",
            )
        ],
        ("1. N", "Note: downtown_ace=low\n1. N", 3, 'counts only on the "Rules" line'),
        ("9C TC", "9C TC\n13. TS JH JD TD", 15, "12 tricks"),
        ("9C TC", "9C TC\nLeft N: JH", 15, "0 cards left"),
        ("9C TC", "9C TC\nLeft: JH", 15, "whose cards"),
        ("9C TC", "9C TC\nBooks: 10-3", 15, "NS 3, EW 10"),
        ("9C TC", "9C TC\nBooks: NS 10, NS 3", 15, "named twice"),
        ("9C TC", "9C TC\nBooks: NS 10, EW -3", 15, "fewer than no"),
        ("9C TC", "9C TC\nPoints: NS - 4, EW - 0", 15, "may or may not be a minus"),
        ("9C TC", "9C TC\nScore: NS 4, EW 0", 15, "below the tricks"),
        ("9C TC", "9C TC\nwe got 10", 15, "looks like data"),
        ("9C TC", "9C TC\nHand 1", 15, "cannot follow hand 1"),
        ("9C TC", "9C TC\nHand 2\nRules: classic", 16, "cannot change"),
        ("9C TC", "9C TC\nHand 2: AS KS 2S 3S", 15, "line of their own"),
        ("1. N", "Hand 501\n1. N", 3, "1 to 500"),
        ("1. N", "Score: NS 99999\n1. N", 3, "within 10000"),
        ("1. N", "Bids: 4 up, pas, pass, pass\n1. N", 3, "'pas'"),
        ("1. N", "Bids: 4 up N, pass, pass, pass\n1. N", 3, "seat before its call"),
        ("1. N", "Bids: 4 up, ?, pass, pass\n1. N", 3, "name the others' seats"),
        ("9C TC", "9C TC\nPoints: 4 NS - 2 EW", 15, "may or may not be a minus"),
        *[("JS 9D 9C TC", gap, 14, "has a gap") for gap in ("JS ... TC", "JS - 9C TC", "JS,,9C", "- - 9C")],
        ("1. N", "Dealer: Ray\n1. N", 3, "Players:"),
    ],
)
def test_what_is_ambiguous_or_impossible_gets_its_line_and_cause(old, new, line, cause):
    number, message = refused(edited(RENEGE, old, new))
    assert (number, cause in message) == (line, True), message


@pytest.mark.parametrize(
    ("written", "calls"),
    [
        ("pass 3 up 3 down 4NT", "pass, 3 uptown, 3 downtown, 4 no trump"),
        ("3D, four special, 5 no, 6 no-trump", "3 downtown, 4 downtown, 5 no trump, 6 no trump"),
        ("3 up S 4 low H", "3 uptown spades, 4 downtown hearts"),
        ("E 3 up S 4 low", "E 3 uptown, S 4 downtown"),
        ("E 3 up S S pass", "E 3 uptown spades, S pass"),
        ("S 3 no W no bid", "S 3 no trump, W pass"),
    ],
)
def test_bids_with_or_without_commas(written, calls):
    assert (
        ", ".join(f"{seat or ''} {bid}".strip() for seat, bid, _ in hand(f"Bids: {written}").calls) == calls
    )


@pytest.mark.parametrize(
    ("written", "seat", "words"),
    [
        ("S 4 up S", "S", "4 uptown spades"),
        ("4 up hearts S", "S", "4 uptown hearts"),
        ("S 4 up", "S", "4 uptown"),
        ("W 4D D", "W", "4 downtown diamonds"),
        ("E 5NT low, aces are low", "E", "5 downtown no trump low"),
    ],
)
def test_a_lone_letter_in_a_contract(written, seat, words):
    read = hand(f"Contract: {written}")
    assert (read.bidder, " ".join(str(each) for each in read.contract.value if each)) == (seat, words)


@pytest.mark.parametrize(
    "written", ["NS 3, EW -4", "NS 3, EW − 4", "ns3 ew–4", "NS - +3, EW - -4", "3 NS, minus 4 EW"]
)
def test_a_minus_in_a_score(written):
    assert hand(f"Score: {written}", CONTRACT).score.value == {"NS": 3, "EW": -4}


def test_a_seat_left_out_of_a_trick_played_an_unknown_card():
    first, last = hand("1. W=2C N=KC", "2. N=AC S=3C", "3. ...", "4.").tricks[:2]
    assert dict(zip(first.seats, first.cards, strict=True)) == {"W": "2C", "N": "KC", "E": "?", "S": "?"}
    assert last.cards[:2] == ("AC", "3C")


def test_tricks_numbered_with_a_hash_are_not_passed_over_as_comments():
    line, message = refused(re.sub(r"(?m)^([0-9]+)\.", r"#\1", RENEGE))
    assert (line, "# starts a comment" in message) == (3, True)


@pytest.mark.parametrize("above", ["Bids: 4 up spades, pass, pass, pass", "Dealer: W", CONTRACT])
def test_tricks_with_no_number_are_not_taken_for_the_deal(above):
    line, message = refused(f"{above}\nN: AH 5S 2H 3H\nE: KH 4H 5H 6H")
    assert (line, "may be a trick" in message) == (2, True)
    assert refused(f"N: AH 5S 2H 3H\nE: KH 4H 5H 6H\n{above}")[0] == 1
    assert refused(f"{above}\nN: AH 5S 2H 3H\nE: KH 4H")[0] == 2


def test_four_recalled_cards_above_the_contract_are_a_part_of_the_deal():
    assert hand("N: AH 5S 2H 3H", "E: KH 4H", CONTRACT).dealt["N"].value == ["AH", "5S", "2H", "3H"]


@pytest.mark.parametrize("prefix", ["[9:41 PM] Ray: ", "[21:41] "])
def test_the_first_line_of_a_chat_message_is_never_lost(prefix):
    report = audit(prefix + edited(RENEGE, "standard", "classic"))
    assert report.rules == Rules.preset("classic") if "Ray" in prefix else report.verdict == "unreadable"


@pytest.mark.parametrize("written", ["AS 2S ...", "AS, 2S,", "AS 2S - -", "AS-2S", "♠ A 2"])
def test_a_trick_may_trail_off(written):
    assert hand(f"1. N: {written}").tricks[0].cards == ("AS", "2S")


def test_jokers_set_aside_and_cards_left():
    read = hand("Set aside: N BJ for 7C", "Set-aside: East little joker", "S left: 3C", "Left: N 9D, W 2S")
    assert [swap[:3] for swap in read.swaps] == [("N", "BJ", "7C"), ("E", "LJ", "?")]
    assert {seat: cards.value for seat, cards in read.left.items()} == {"S": ["3C"], "N": ["9D"], "W": ["2S"]}


def test_given_rules_replace_the_line_and_options_amend_it():
    text = edited(RENEGE, "standard", "every trick, target=9")
    assert audit(text, options={"Target": "5"}).rules == Rules.preset("every-trick", target=5)
    assert audit(edited(RENEGE, "standard", "ours"), rules=Rules(target=5)).rules == Rules(target=5)
    assert '"standard" is assumed' in audit(without(RENEGE, "Rules")).notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "holds no hand"),
        ("Dear referee,\nplease help.", "holds no hand"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a picture"),
        ("#" * 4001, "longer than 4,000"),
        ("\n" * (MAX_RECORD_CHARS + 1), "at most 1,000,000"),
        ("well\n" * 1002, "More than 1,000 lines"),
        ("a\n" * 400_000, "at most 25,000 lines"),
    ],
    ids=range(7),
)
def test_what_is_no_record_or_too_large(data, cause):
    assert cause in refused(data)[1]
