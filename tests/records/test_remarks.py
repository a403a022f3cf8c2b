"""Text that was not read is asked about only if it may change the result, and an error says what to type."""

import re

import pytest

from referee import Rules
from referee.audit import audit
from tests.audit.written import EXPORT, RENEGE, answered, edited, offered, refused, result, without
from tests.needs import ROOT

CONTRACT = "Contract: N 4 downtown spades\n"
TRICKS = "1. N: AH 2H 3H 4H\n2. E: KD 4D 5D 6D\n"
"""East's lead is in turn only if aces are low."""
DISPUTE = "Players: Ann, Bo, Cy, Di\nContract: Ann 4 up spades\n"
DISPUTE += "1. Ann: AS 2S 3S 4S\n2. Ann: AH 5S 2H 3H\n3. Bo: KH 4H 5H 6H\n"
HAND = without(RENEGE, "Rules")
SHEET = "Hand,Bidder,Bid,Books\n1,Us,3,8\n2,Them,4 no,10\n3,Us,4,13\n"
IN_NO_TRUMP = (
    "Contract: N 4 up no trump\n1. N: AD 3C 2D 3D\n2. N: KD LJ 5D 6D\nLeft E: 2C 4C 5C 6C 7C 8C 9C TC JC QC\n"
)
HINTS = {
    "aces are low": (CONTRACT + TRICKS, "Rules: downtown_ace=low"),
    "no jokers": (IN_NO_TRUMP, "Rules: no_trump_jokers=set-aside"),
    "jokers must come out": (IN_NO_TRUMP, "Rules: no_trump_jokers=must-shed"),
    "the kitty is nobody's": (HAND, "Rules: kitty_book=nobody"),
    "left of the dealer leads": (f"Dealer: N\n{HAND}", "Rules: first_lead=left-of-dealer"),
    "minimum bid 4": (SHEET, "Rules: min_bid=4"),
    "low beats high": (
        f"Dealer: S\nBids: 4 up, 4 low, pass, pass\n{CONTRACT}",
        "Rules: bidding=low-equals-high",
    ),
    "no trump counts double": (SHEET, "Rules: no_trump_multiplier=2"),
    "defenders score": (SHEET, "Rules: defenders=every-trick"),
    "a Boston wins": (SHEET, "Rules: boston_points=14"),
    "two sets lose": (SHEET.replace("3,8", "1,6").replace("4,13", "4,9"), "Rules: max_sets=2"),
    "21 point game": (SHEET.replace("3,8", "3,9"), "Rules: target=21"),
    "game to 9": (SHEET.replace("4,13", "4,9"), "Rules: target=9"),
    "four hands a round": (f"{SHEET}4,Them,3,8\n", "Rules: max_hands=4"),
    "a renege loses the game": (DISPUTE, "Rules: renege=game"),
    "a renege costs two books": (HAND.replace("N 4", "N 2"), "Rules: renege_books=2"),
    "we play classic": (SHEET, "Rules: classic"),
    "the director gave 2 books": (HAND.replace("N 4", "N 2"), "Ruling: 2 books (hand 1)"),
}


def placed(line):
    return [(1, f"{line}\n{CONTRACT}{TRICKS}"), (2, f"{CONTRACT}{line}\n{TRICKS}")]


def test_each_remark_in_the_spec_is_tried():
    table = (
        (ROOT / "spec/records.md")
        .read_text("utf-8")
        .partition("| A remark such as |")[2]
        .partition("\n\n")[0]
    )
    assert [
        each for row in table.splitlines()[2:] for each in re.findall("`(.+?)`", row.split("|")[1])
    ] == list(HINTS)


@pytest.mark.parametrize("remark", HINTS)
def test_a_remark_that_may_change_the_result_is_asked_about(remark):
    record, answer = HINTS[remark]
    for text in (f"{remark}\n{record}", f"{record}Notes: {remark}"):
        assert (
            audit(text).questions[0].line
            == text.splitlines().index(next(line for line in text.splitlines() if remark in line)) + 1
        )
        assert answer in offered(text)
        assert result(record, answers=[answer]) != result(record) == result(text, answers=offered(text)[-1:])


@pytest.mark.parametrize(
    "remark",
    [
        *(
            "Bo says he had no jokers",
            "Bo says he got 2 phone calls",
            "aces are low",
            "Game to 9",
            "Bo reneged!",
        ),
        *("That is a renege, right?", "We want a ruling", "It took a long time", "Ann took the kitty"),
    ],
)
def test_a_remark_that_changes_nothing_is_quoted(remark):
    report = audit(DISPUTE + remark)
    assert (result(DISPUTE + remark), [each.value for each in report.unread]) == (result(DISPUTE), [remark])


@pytest.mark.parametrize(
    "line", ["ace is low at our table", "Rules: classic with aces low", "Aces aren’t high here"]
)
def test_the_answer_settles_a_rule_in_words(line):
    for number, text in placed(line):
        assert refused(text)[0] == number
        assert answered(text, "Rules: downtown_ace=low").verdict == "clean"


def test_a_note_on_a_trick_may_hint_too():
    text = CONTRACT + edited(TRICKS, "4H", "4H - aces are low")
    assert answered(text, "Rules: downtown_ace=low").verdict == "clean"


def test_rules_that_are_stated_are_not_in_doubt():
    text = f"{CONTRACT}{TRICKS}aces are low"
    for given in (
        {"rules": Rules()},
        {"options": {"downtown_ace": "high"}},
        {"answers": ["Rules: downtown_ace=high"]},
    ):
        assert audit(text, **given).verdict == "irregular"


def test_a_name_hints_at_nothing():
    assert (
        audit("Hand,Bidder,Bid,Books,Kitty Kats,Jets\n1,Jets,4,10,0,4\nKitty Kats were late").verdict
        == "clean"
    )


def test_text_beside_an_export_may_hint_and_be_answered():
    assert result(f"{EXPORT}\nThanks, and long live the jokers") == result(EXPORT)
    text = f"{EXPORT}\nHere the defenders get a point for every book"
    assert answered(text, "Rules: defenders=every-trick").rules.defenders == "every-trick"
    assert answered(text, offered(text)[-1]).score == audit(EXPORT).score


@pytest.mark.long
def test_the_readings_of_a_long_record_are_bounded():
    remarks = "".join(f"game to {target}\n" for target in range(10, 310))
    rows = "".join(
        f"{hand},{('Us', 'Them')[hand % 2]},3,{(8, 8, 9, 9)[hand % 4]}\n" for hand in range(1, 401)
    )
    assert "too many readings" in refused(f"{remarks}Hand,Bidder,Bid,Books\n{rows}")[1]


def test_aces_in_a_contract_lead_to_the_option():
    text = CONTRACT.replace("spades", "spades aces low") + TRICKS
    (finding,) = audit(text).findings
    assert (finding.rule, "leave that out" in finding.message) == ("CONTRACT-3", False)
    line = re.search('"(Rules: .*?)"', finding.message)[1]
    assert (line, audit(f"{line}\n{text}").verdict) == ("Rules: downtown_ace=low", "clean")


@pytest.mark.parametrize(
    "line",
    [
        *("Big argument at our table", "We play on Fridays", "Jokers Wild Social Club", "Boston Whist Club"),
        *("The Jokers vs the Aces", "Renege at the reunion", "Ray says he had the ace", "His ace was good"),
        *("Ray reneged and lost the game", "Event: Aces High Social", "Notes: it rained", "# aces are low"),
    ],
)
def test_ordinary_titles_and_remarks_are_still_read(line):
    for _, text in placed(line):
        assert audit(f"{text}Rules: downtown_ace=low").verdict == "clean"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("West had 9S 2H", 'or "West:" for the deal.'),
        ("1. N: AH 5S x x", "Write ? for each card that nobody recalls."),
        ("1. N: AH 5S ?H 3H", "Write ? for each card that nobody recalls."),
        ("Books: NS 9 we think", "'think' is no team or number"),
    ],
)
def test_the_hint_names_the_fix(line, advice):
    assert advice in refused(f"{line}\n")[1]
    assert advice in refused(f"Dealer: W\n{line}\n")[1]


def test_a_misspelt_card_is_not_taken_for_a_remark():
    assert "#" not in refused(f"{CONTRACT}1. N: AH 5S 2H kign")[1]


def test_a_card_twice_in_a_short_record_lists_no_slips():
    assert refused(f"{CONTRACT}1. N: AH 5S AH 3H")[1] == (
        "Line 2: AH is written twice in trick 1. One card may be a slip: check what is typed against the cards."
    )


@pytest.mark.parametrize(
    "line", ["1. AZ KX 3S 4S", "1. N: AH AZ 3H", "1. N AZ 2H", "1. N: AH AZZ 3H 4H", "Left E KH AZ 9C"]
)
def test_a_mistyped_card_is_not_taken_for_a_player(line):
    message = refused(CONTRACT + line)[1]
    assert message.startswith("Line 2: 'AZ") and "is not a card" in message and "Players" not in message


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("1. Dee: AH 2H 3H 4H", "Dee"),
        ("1. Al AH 2H 3H 4H", "Al"),
        ("1. N AH, Jo 2H, S 3H, W 4H", "Jo"),
        ("1. N AH Bob 2H S 3H W 4H", "Bob"),
        ("1st book Ed led AH 2H 3H 4H", "Ed"),
        ("First book: Jackie AH 2H 3H 4H", "Jackie"),
    ],
)
def test_a_player_is_not_taken_for_a_mistyped_card(line, name):
    assert refused(CONTRACT + line)[1].startswith(f"Line 2: '{name}' is no seat")


@pytest.mark.parametrize(
    ("players", "advice"),
    [("Ann, Bo, Cy", "Line 1 does not seat four"), ("Ann, Bo, Ann, Di", "Two players are called Ann")],
)
def test_a_faulty_list_of_players_is_blamed(players, advice):
    assert advice in refused(f"Players: {players}\nBid: Ann 4")[1]
