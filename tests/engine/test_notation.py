import pytest

from referee import PASS, Aces, Bid, Card, Declaration, Direction, Discard, Malformed, Phase, Seat, Trump
from referee.engine.cards import ALL_CARDS
from referee.engine.notation import (
    parse_bid,
    parse_card,
    parse_cards,
    parse_declaration,
    parse_move,
    parse_seat,
    parse_terms,
    plain,
)

SYMBOLS = {"S": "♠♤", "H": "♥♡❤", "D": "♦♢", "C": "♣♧"}
NO_CARD = "is not a card. Write cards like AS, 10H, K♦, BJ or LJ."
NO_BID = "is not a bid. Write pass, or a level like 4 uptown or 5 no trump."
NO_DECLARATION = "is not a declaration. Write a direction and a trump, like downtown spades."


def error(parse, *text):
    with pytest.raises(Malformed) as caught:
        parse(*text)
    return str(caught.value)


def test_plain_text():
    assert plain("\ufeff  Ａ♤\ufe0f\u00a0\tB\u200b\u2060\u2013\u22124 ⬆⬇\n") == "a♠ b--4 ↑↓"
    assert error(plain, 7) == "Expected text, not 7."


def test_seats():
    assert [parse_seat(each) for each in ("n", " East ", "SOUTH", "W")] == list(Seat)
    assert error(parse_seat, "NS") == "'NS' is not a seat. The seats are N, E, S and W."


def test_every_card_in_every_form():
    for card in ALL_CARDS[2:]:
        forms = [
            card,
            card.words,
            card.words.replace(" of", ""),
            card.words[:-1],
            card.words.replace(" ", "-"),
        ]
        for rank in {card[0], card[0].replace("T", "10")}:
            forms += [f"{rank}{card[1]}".lower(), f"{card[1]}{rank}", f"{rank} {card[1]}"]
            for suit in SYMBOLS[card[1]]:
                forms += [f"{rank}{suit}\ufe0f", f"{suit}{rank}", f"{rank} {suit}", f"{suit} {rank}"]
        assert all(parse_card(form) is card for form in forms), card


def test_ranks_in_words():
    words = "two deuce three four five six seven eight nine ten"
    assert "".join(parse_card(f"{word} of clubs").rank for word in words.split()) == "223456789T"


def test_jokers():
    assert parse_cards("BJ big Big Joker red-joker highjoker") == ["BJ"] * 5
    assert parse_cards("lj Little little joker black joker small joker low joker") == ["LJ"] * 6
    assert parse_card("JH") == "JH"
    for word in ("joker", "jk", "jb", "jl"):
        assert (
            error(parse_card, word) == f"'{word}' does not say which joker. Write BJ or LJ, or Big or Little."
        )


@pytest.mark.parametrize(
    "text", ["AS 10H BJ", " ,as,th; big;", "A♠10♥BJ", "♠A♥10 bj", "AS-TH / BJ", "A S | 10 H | BJ"]
)
def test_lists_keep_their_order(text):
    assert parse_cards(text) == parse_cards(["as", "10h", "Big"]) == ["AS", "TH", "BJ"]


@pytest.mark.parametrize("word", ["1H", "11H", "AX", "XAS", "ASX", "A", "ASKS", "♠AK", "BIGGER", "?"])
def test_the_word_that_is_no_card_is_named(word):
    assert error(parse_cards, f"2C {word},3C, 4C") == f"'{word}' {NO_CARD}"


def test_one_card_is_not_none_or_two():
    assert parse_cards("") == []
    assert [error(parse_card, each) for each in ("", "AS KS")] == [
        "'' is not one card.",
        "'AS KS' is not one card.",
    ]
    assert error(parse_card, ["AS"]) == "Expected text, not ['AS']."


@pytest.mark.parametrize(
    ("bid", "forms"),
    [
        ("pass", "Pass|p|passed|passes|no bid"),
        ("4", "four|4."),
        ("4 uptown", "4 high|4 hi|4 up|4U|4↑|4 up-town|4 up town|uptown, four|4-up"),
        ("4 downtown", "4 low|4 lo|4 down|4D|four special|4↓|4 down town|4 (low)"),
        ("5 no trump", "5 no|5NT|5 no-trump|5 notrump|5 no trumps|five notrumps"),
        ("3 uptown spades", "3♠↑|3 up s|3 high in spades|3 up with spade trump|spades trumps 3 up"),
        ("3 uptown diamonds", "3 up D|3 D up|3 up ♦"),
        ("3 downtown diamonds", "3 D D|3D diamonds|3 d low"),
        ("3 downtown hearts", "3D H|3 low low hearts"),
        ("12 clubs", "12C"),
    ],
)
def test_bids(bid, forms):
    assert {str(parse_bid(form)) for form in [bid, *forms.split("|")]} == {bid}


def test_levels_in_words():
    words = "one two three four five six seven eight nine"
    assert [parse_bid(word).level for word in words.split()] == list(range(1, 10))


def test_every_declaration_reads_back():
    every = [Declaration(way, trump, aces) for way in Direction for trump in Trump for aces in (None, *Aces)]
    assert [parse_declaration(str(each)) for each in every] == every


@pytest.mark.parametrize(
    ("words", "aces"),
    [
        ("ace high", "high"),
        ("aces are low", "low"),
        ("aces good", "high"),
        ("aces no good", "low"),
        ("ace-low", "low"),
    ],
)
def test_aces(words, aces):
    assert parse_terms(f"{words} 4 low clubs") == (4, "downtown", "clubs", aces)


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        *[(parse_bid, text, f"{text!r} {NO_BID}") for text in ("", "0", "uptown", "4 low aces low")],
        *[
            (parse_declaration, text, f"{text!r} {NO_DECLARATION}")
            for text in ("spades", "low", "4 low spades", "0 low s")
        ],
        *[
            (parse_terms, f"4 {word}", f"{word!r} in '4 {word}' is no level, direction or suit.")
            for word in ("sideways", "ace", "aces", "acetone", "yellow", "٣", "!")
        ],
        (parse_terms, "4 up down", "'4 up down' says both uptown and downtown."),
        (parse_terms, "4 5", "'4 5' says both 4 and 5."),
        (parse_terms, "hearts NT", "'hearts NT' says both hearts and no trump."),
    ],
)
def test_what_is_not_understood_says_why(parse, text, message):
    assert error(parse, text) == message


def test_a_move_is_read_as_the_phases_kind_first():
    assert parse_move("4D", Phase.BIDDING) == Bid(4, "downtown")
    assert parse_move("4D", Phase.PLAYING) is parse_move("4D", Phase.OVER) is Card("4D")
    assert parse_move("4D", Phase.DISCARDING) == Discard(["4D"])
    assert parse_move("low spades", Phase.DECLARING) == Declaration("downtown", "spades")


def test_a_move_of_another_phase_is_still_read_so_that_it_can_be_refused():
    assert parse_move("pass", Phase.PLAYING) is PASS
    assert parse_move("AS KS", Phase.BIDDING) == Discard(["AS", "KS"])


def test_the_error_is_that_of_the_phases_kind():
    assert error(parse_move, "", Phase.DISCARDING) == "Name the cards to discard."
    assert error(parse_move, "", Phase.BIDDING) == f"'' {NO_BID}"
    assert error(parse_move, "", Phase.DECLARING) == f"'' {NO_DECLARATION}"
    assert error(parse_move, "ZZ", Phase.PLAYING) == f"'ZZ' {NO_CARD}"


def test_a_rank_in_words_may_stand_apart_from_its_suit_letter():
    assert parse_cards("two s, king h") == ["2S", "KH"]


def test_a_list_of_cards_is_a_discard_and_nothing_else_but_text_is_a_move():
    assert parse_move(["as", "10h"], Phase.PLAYING) == Discard(["AS", "TH"])
    for value, kind in ((b"AS", "bytes"), ({"AS": 1}, "dict"), (4, "int")):
        assert (
            error(parse_move, value, Phase.PLAYING)
            == f"Expected text, or a list of cards to discard, not {kind}."
        )
