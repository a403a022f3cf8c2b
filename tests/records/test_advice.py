"""A rule in words is never passed over, and a message's advice leads to a record that reads."""

import re

import pytest

from referee.audit import audit
from tests.audit.written import refused
from tests.needs import ROOT

CONTRACT = "Contract: N 4 downtown spades\n"
TRICKS = "1. N: AH 2H 3H 4H\n2. E: KD 4D 5D 6D\n"
"""East's lead is in turn only if aces are low."""

WORDINGS = (ROOT / "spec/records.md").read_text("utf-8").partition("| Wording |")[2].partition("\n\n")[0]


def placed(line):
    return [(1, f"{line}\n{CONTRACT}{TRICKS}"), (2, f"{CONTRACT}{line}\n{TRICKS}")]


@pytest.mark.parametrize("line", re.findall("`(.+?)`", WORDINGS))
def test_each_wording_in_the_spec_is_refused_as_a_rule(line):
    for number, text in (*placed(line), *placed(f"Notes: {line}")):
        at, message = refused(text)
        assert (at, '"Rules: standard' in message) == (number, True), message


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("ace is low at our table", "standard, downtown_ace=low"),
        ("aces are low", "standard, downtown_ace=low"),
        ("Ray says aces were low", "standard, downtown_ace=low"),
        ("The bidder calls aces high or low", "standard, downtown_ace=bidder-chooses"),
        ("We play that a renege loses the game", "standard, renege=game"),
        ("A renege costs two books", "standard, renege_books=2"),
        ("no kitty", "standard, kitty=false, jokers=0"),
        ("game to eleven", "standard, target=11"),
        ("Jokers: 0", "standard, jokers=0"),
        ("We play classic rules", "classic"),
        ("Rules: aces low", "standard, downtown_ace=low"),
        ("Rules: ace=low", "standard, downtown_ace=low"),
        ("Rules: classic with aces low, no jokers", "classic, downtown_ace=low, jokers=0"),
        ("Rules: min_bid=4, renege loses game", "standard, min_bid=4, renege=game"),
    ],
)
def test_a_rule_in_words_is_given_its_line(line, rules):
    for _, text in placed(line):
        assert f'Write "Rules: {rules}".' in refused(text)[1]
    assert audit(f"Rules: {rules}\n{CONTRACT.replace('down', 'up')}").verdict == "clean"


def test_the_advice_keeps_the_rules_named_above():
    message = refused(f"Rules: classic, target=9\n{CONTRACT}aces low")[1]
    assert '"Rules: classic, target=9, downtown_ace=low"' in message


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("Aces aren’t low here", '"downtown_ace" (high, low, bidder-chooses)'),
        ("Kitty counts as a book", '"kitty_book" (bidder, first-trick, nobody)'),
        ("min_bid=9", '"min_bid" (1 to 7)'),
        ("Rules: ours", "OPTION=VALUE"),
    ],
)
def test_a_value_that_the_words_do_not_give_is_not_guessed(line, advice):
    message = refused(f"{CONTRACT}{line}")[1]
    assert advice in message and 'Write "Rules' not in message


def test_aces_in_a_contract_lead_to_the_option():
    text = CONTRACT.replace("spades", "spades aces low") + TRICKS
    (finding,) = audit(text).findings
    assert (finding.rule, "leave that out" in finding.message) == ("CONTRACT-3", False)
    line = re.search('"(Rules: .*?)"', finding.message)[1]
    assert (line, audit(f"{line}\n{text}").verdict) == ("Rules: standard, downtown_ace=low", "clean")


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
        ("West had 9S 2H", 'or "West: 9S 2H" for cards as dealt.'),
        ("1. N: AH 5S x x", "Write ? for each card that nobody recalls."),
        ("1. N: AH 5S ?H 3H", "Write ? for each card that nobody recalls."),
        ("Books: NS 9 (we think)", "If '(we think)' is a remark, put # before it."),
    ],
)
def test_the_hint_names_the_mend(line, advice):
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
