import re
import textwrap

import pytest

from referee import Rules
from referee.audit import audit
from tests.audit.written import EXPORT, edited, found, refused, result, without

RIGHT = result(EXPORT)
HEAD, PLAY = EXPORT.split('[Play "N"]\n')
ROWS = PLAY.splitlines()[:12]


def stopped(*rows):
    return HEAD + '[Play "N"]\n' + "\n".join(rows)


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: text.replace('\\"', '"'),
        lambda text: text.replace('"]', '"'),
        lambda text: re.sub(r'"(.*)"', r"“\1”", text),
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda text: text.replace("\n", " ").removesuffix("Let me know "),
        lambda text: re.sub("(?m)^", "> ", text),
        lambda text: text.replace("% PTN", "% PBN 2.1").replace("[Dealer", '[Mood "a [bad] one"]\n[Dealer'),
        lambda text: text.replace("% PTN", ""),
        lambda text: text.replace("♠", "♠️").replace("↑", "⬆️").replace(" ", "\u00a0"),
        lambda text: text.replace("SK DA D2 D3", "SKDAD2D3").replace("HT H8", "H10 H8"),
        lambda text: text.replace("Let me know", "```\n-- \nMy SK was fine, I say\n*"),
        lambda text: text.replace("Let me know", "I think that he held D4 D8 - or so he says\n-----"),
        lambda text: without(text, "[Undealt", "[Declarer", "[Dealer"),
        lambda text: without(text, "[Deal ", "[Cards", "[Undealt"),
        lambda text: text.replace("852.KT2.AK97.84", "-"),
        lambda text: without(text, "[Contract"),
        lambda text: text.replace("[", "\\[").replace("]", "\\]"),
    ],
)
def test_however_it_is_pasted(paste):
    assert result(paste(EXPORT)) == RIGHT


@pytest.mark.parametrize(
    ("old", "new", "options"),
    [
        ("Whist", "Whist", {}),
        (", 2x for NT", "", {"no_trump_multiplier": 1}),
        ("for NT", "for NT, defensive scoring", {"defenders": "over-six"}),
        (',\\"lowBeatsHigh\\":false', "", {"bidding": "low-beats-high"}),
        ('Leads\\":true', 'Leads\\":false', {"first_lead": "left-of-dealer"}),
        ("2 Jokers, 6-card kitty", "no Jokers, 4-card kitty", {}),
        ('{\\"', '{\\"kittySize\\":1,\\"', {}),
    ],
)
def test_the_rules_come_from_the_export(old, new, options):
    report = audit(edited(EXPORT, old, new))
    assert report.rules == Rules.preset("classic", **{"target": 9, "min_bid": 4, **options})
    assert any("assumed" in note for note in report.notes) == ("defenders" in options)


@pytest.mark.parametrize("width", range(40, 100, 3))
def test_an_export_wrapped_by_mail_keeps_its_rules(width):
    for text in (EXPORT, EXPORT.replace('\\"', '"')):
        lines = [
            part for line in text.splitlines() for part in textwrap.wrap(line, width, break_on_hyphens=False)
        ]
        assert result("\n".join(f"> {line}" for line in lines)) == RIGHT


def test_an_export_cut_inside_its_winning_call_accuses_nobody():
    assert found(HEAD[: HEAD.index("↑ Pass")]) == []


def test_the_dealt_cards_decide_the_deck():
    bare = without(HEAD, "[Cards")
    one = edited(bare, "J.HL", "J7.L", "QC7C3", "QC3")
    assert audit(one + '[Play "N"]\nJL S2 S3 S4').hands[0].trick_winners == ("N",)
    assert audit(one).rules.jokers == 1
    assert audit(edited(bare, "J.HL", "J73", "QC7C3", "Q")).rules.jokers == 0
    thirteen = audit(re.sub('W:74.*"', 'W:AKQJT98765432... - - -"', without(bare, "[Undealt")))
    assert (thirteen.verdict, thirteen.rules.kitty) == ("clean", False)
    assert audit(edited(bare, 'Kitty\\":true', 'Kitty\\":false')).rules.exchange is False


def test_given_rules_and_options_come_before_those_of_the_export():
    assert audit(EXPORT, rules=Rules(), options={"renege": "game"}).winner == "EW"
    assert audit(EXPORT, options={"renege_books": 1}).hands[0].ruling.books == {"NS": 9, "EW": 4}


def test_one_hand_does_not_end_a_game_whose_score_is_unknown():
    report = audit(edited(EXPORT, "±9", "±3"))
    assert (report.score, report.winner) == ({"NS": -4, "EW": 0}, None)


def test_an_export_may_stop_anywhere():
    inside = audit(stopped(*ROWS[:5], "- DA D2 -", "- - - -"))
    assert (inside.verdict, [play.card for play in inside.hands[0].states()[-1].trick]) == (
        "clean",
        ["AD", "2D"],
    )
    assert audit(stopped(*ROWS[:6])).findings[0].proof.place == "deal"
    assert found(stopped(*ROWS[:5], "- - D2 D3")) == [("NOT_YOUR_TURN", "TURN-1")]
    bidding = audit(
        edited(without(HEAD, "[Cards", "[Declarer", "[Contract"), "4♠↑ Pass Pass Pass", "4↑ Pass")
    )
    assert (bidding.verdict, bidding.hands[0].contract) == ("clean", None)


def test_a_row_cut_short_is_no_lead_out_of_turn():
    assert "cut short" in refused(stopped(*ROWS[:5], "SK"))[1]
    assert audit(stopped(*ROWS[:5], "- DA D2")).verdict == "clean"


@pytest.mark.parametrize(
    "row",
    [
        *("SK DA D2 -   <- West has not played yet", "SK DA D2 D3<-- this is the renege"),
        *("**SK** DA D2 D3 <- look at this", "SK DA D2 D3? is that allowed here", "SK DA <- it stopped here"),
        *("and now the trick in question: - DA - -", "SKDAD2D3 is the trick that I mean"),
    ],
)
def test_a_row_with_words_beside_it_is_not_passed_over(row):
    text = stopped(*ROWS[:5], row)
    line, message = refused(text)
    assert (line, "a line of its own" in message) == (text.count("\n") + 1, True)
    assert audit(stopped(*ROWS[:5], f"% {row}")).verdict == "clean"


def test_calls_with_words_beside_them_are_not_passed_over():
    assert refused(edited(EXPORT, "Pass Pass Pass", "4↓ <- East may not bid this"))[0] == 14


def test_the_auction_is_judged():
    assert found(stopped().replace("4♠↑ Pass", "4♠↑ 4↓")) == [("BID_TOO_LOW", "BID-4")]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"Whist"', '"Spades"', 5, "export of 'Spades'"),
        ("74.Q74.Q63.T652", "74.Q74.Q63", 9, "West's"),
        (" 963.863.852.AK9", "", 9, "four hands"),
        ('"SJSTHJ', '"SJS1HJ', 10, "not a list of cards"),
        ("N:C3C7", "N:C2C7", 15, "not the undealt cards"),
        ("N:STHJ", "E:STHJ", 16, "Only the declarer"),
        ("Pass Pass Pass", "Pass Dbl Pass", 14, "not a call"),
        ("SJ D9 C9 CT", "SJ D9 C9 TC", 29, "'TC' is not a card"),
        ("SJ D9 C9 CT", "JS 9D 9C TC", 29, "'JS' is not a card"),
        ("HA H2 H3 H4", "HA H2 - H4", 21, "3 of its 4 cards"),
        ("HA H2 H3 H4", "HA H2 H3 H4 HJ", 21, "not 5"),
        ("HA H2 H3 H4", "HA H3 H2 H4", 21, "two places"),
        ('[Play "N"]', "", 18, "no Play tag"),
        ('[Play "N"]', '[Play ""]', 17, "must name the seat"),
        ('[Dealer "W"]', "[Dealer W]", 8, "A tag is written"),
        ("HA H2 H3 H4", "HA H2 H3 H4 {oh", 21, "never ends"),
    ],
    ids=range(16),
)
def test_a_damaged_export_gets_its_line_and_cause(old, new, line, cause):
    number, message = refused(edited(EXPORT, old, new))
    assert (number, cause in message) == (line, True), message


def test_a_no_trump_call_cut_to_its_level_accuses_nobody():
    export = (
        '% PBN\n[GameCode "Whist"]\n[Dealer "N"]\n[Declarer "S"]\n[Contract "3NT↑"]\n[Auction "E"]\nPass 3'
    )
    report = audit(export)
    assert (report.findings, str(report.hands[0].contract)) == ((), "3 uptown no trump")


def test_several_exports_are_several_hands_each_under_its_own_rules():
    report = audit(f"{EXPORT}\nAnd this one:\n{edited(EXPORT, '±9', '±5')}{EXPORT.replace('% PTN', '')}")
    assert [(each.hand, each.trick, each.seat) for each in report.findings] == [
        (n, 6, "N") for n in (1, 2, 3)
    ]
    assert (report.score, report.winner) == ({"NS": -12, "EW": 0}, None)
    assert [note[:6] for note in report.notes if "own rules" in note] == ["Hand 2"]
    assert "And this one:" in [each.value for each in report.unread]


@pytest.mark.parametrize(
    "row",
    [
        *("SK DA D2 D3 {a long pause}", "SK {a long pause} DA D2 D3", "SK DA D2 D3 ; a long pause"),
        *("SK DA D2 D3 {a long pause\nS2 S3 S4 S5}", "; a long pause\nSK DA D2 D3"),
    ],
)
def test_comments_are_quoted_and_change_nothing(row):
    text = edited(EXPORT, "SK DA D2 D3", row)
    assert result(text) == RIGHT
    assert "a long pause" in [each.value for each in audit(text).unread]


@pytest.mark.parametrize(
    ("words", "json", "first_lead", "exchange"),
    [
        ("bidder gets kitty, ", '{"bidderGetsKitty":true}', "left-of-dealer", True),
        ("bidder leads, ", '{"bidderLeads":true}', "bidder", False),
        ("", "{}", "left-of-dealer", False),
        ("bidder gets kitty & leads, ", "{}", "bidder", True),
        ("bidder gets kitty, ", None, "left-of-dealer", True),
        ("", None, "bidder", True),
    ],
)
def test_an_option_that_is_left_out_is_off(words, json, first_lead, exchange):
    text = edited(without(HEAD, "[GameOptions", "[Cards"), "bidder gets kitty & leads, ", words)
    rules = audit(text + (f'[GameOptionsJson "{json}"]' if json else "")).rules
    assert (rules.first_lead, rules.exchange) == (first_lead, exchange)


def test_rules_that_are_not_understood_are_quoted():
    text = edited(EXPORT, "2x for NT", "Deuces Wild, 2x for NT", '{\\"', '{\\"wildTwos\\":1,\\"')
    assert result(text) == RIGHT
    assert [each.value for each in audit(text).unread if each.line in (4, 6)] == [
        "Deuces Wild",
        "the option wildTwos, set to 1",
    ]
