import io
import re
import sys

import pytest

from referee import Rules
from referee.audit import audit
from referee.cli import main
from referee.engine.events import Dealt
from tests.audit.served import Server
from tests.replay.replayed import (
    BOOKS_ONLY,
    EVENING,
    FORGOTTEN,
    PLAYERS,
    RENEGE,
    STOPPED,
    SUBSTITUTE,
    TRICKSTER,
)


@pytest.fixture(scope="module")
def served():
    return Server(Rules(max_hands=2, target=0), seed=5).play()


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Runs the command on a file with this text, and gives its status, output and complaint."""

    def run(text, *arguments):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "hand").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["referee", "replay", "hand", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def cards(text):
    return set(re.findall(r"\b(?:[AKQJT2-9][SHDC]|[BL]J)\b", text))


def test_a_seat_sees_its_own_cards_and_its_legal_moves(replay):
    assert replay(RENEGE, "--at", 26, "--as", "west") == (
        0,
        """\
Rules: classic

Hand 1 (events 1 to 71), as West saw it
Event 26: South plays the ace of spades.

Dealer    North
Bids      E 3 uptown, S 3 no trump, W 4 uptown, N pass
Contract  West, 4 uptown diamonds; needs 10 books

North     ? ? ? ? ? ? ? ? ?
East      ? ? ? ? ? ? ? ? ?
South     ? ? ? ? ? ? ? ?
West      QD 4D 3D  5S  KH QH JH 7H  JC
Kitty     QD  8S 6S  KH QH  5C
Discards  8S 7S 6S  KC 7C 5C

Trick  Events       Cards
    1  11-15        W=2D  N=TD  E=BJ  S=9D  won by East
    2  16-20        E=7D  S=JD  W=LJ  N=8D  won by West
    3  21-25        W=KD  N=2H  E=5D  S=AD  won by South
    4  26           S=AS

Books     NS 1, EW 3
Score     NS 2, EW 1
Turn      West to play
Legal     5S
""",
        "",
    )


def test_a_finding_shows_from_its_event_on_and_its_proof_to_no_seat(replay):
    assert "Finding" not in replay(RENEGE, "--at", 26)[1]
    assert (
        "West played 3D to a spade lead in trick 4, and the 5S in trick 8." in replay(RENEGE, "--at", 27)[1]
    )
    assert "5S" not in replay(RENEGE, "--at", 27, "--as", "N")[1]


def test_a_finished_hand_shows_its_deal_and_its_ruling(replay):
    shown = replay(RENEGE)[1]
    assert "As dealt:\nNorth     QS JS 9S 3S  9H 6H 5H 3H 2H  TD 8D  AC\n" in shown
    assert "Score     NS 2, EW -3\n" in shown
    assert "Ruling    1 renege by EW, who give 3 books to NS." in shown


@pytest.mark.parametrize(
    ("text", "arguments", "line"),
    [
        (RENEGE, ("--at", 4, "--as", "N"), "Legal     pass, 4 no trump, 5 uptown, 5 downtown, 5 no trump, 6"),
        (RENEGE, ("--at", 4, "--as", "E"), "Legal     none: it is not East's turn"),
        (RENEGE, ("--at", 6), "Legal     uptown spades, uptown hearts, uptown diamonds, uptown clubs"),
        (RENEGE, ("--at", 8, "--as", "W"), "Legal     any 6 of the 18 cards"),
        (RENEGE, ("--set", "renege=game"), "Ruling    1 renege by EW, who lose the game."),
        (RENEGE, ("--rules", "standard"), "Rules: standard"),
        (BOOKS_ONLY, (), "At the first lead:\nNorth     TD 8D  QS JS 9S 3S"),
        (FORGOTTEN, (), "    2  7-8          E=?   S=5S"),
        (TRICKSTER, ("--as", "W"), "Legal     KD QD 4D 3D 5S KH QH JH 7H JC"),
    ],
)
def test_every_kind_of_file_and_move(replay, text, arguments, line):
    assert line in replay(text, *arguments)[1]


def test_a_log_is_addressed_by_its_own_entries(replay, served):
    log = served.export()
    first, second = (entry for entry in served.entries if isinstance(entry.event, Dealt))
    assert re.findall("^Hand (.)", replay(log)[1], re.MULTILINE) == ["1", "2"]
    assert re.findall("^Hand (.)", replay(log, "--hand", 2)[1], re.MULTILINE) == ["2"]
    assert cards(replay(log, "--at", second.seq, "--as", "S")[1]) == set(second.event.hands["S"])
    assert len(cards(replay(log, "--at", second.seq)[1])) == 54
    assert (
        f"Event {second.seq - 2}: As played" in replay(log, "--at", second.seq - 1)[1]
    )  # the secret's entry
    assert replay(log, "--at", 2)[:2] == (
        0,
        f"Event 2: no card has been dealt. The first deal is event {first.seq}.\n",
    )


def test_a_hand_is_written_as_a_record(replay, served):
    status, record, _ = replay(served.export(), "--hand", 2, "--record")
    assert status == 0
    assert audit(record).to_json()["hands"] == audit(served.export()).to_json()["hands"][1:]


def test_a_tampered_log_is_shown_up_to_its_first_bad_entry(replay, served):
    lines = served.lines()
    status, shown, complaint = replay("\n".join(lines[:30] + lines[31:]))
    assert (status, "Event 30: " in shown) == (0, True)
    assert complaint.startswith("referee: hand is tampered. Entry 31 is the first bad one")


def test_standard_input_is_read(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RENEGE.encode("utf-16"))))
    monkeypatch.setattr(sys, "argv", ["referee", "replay", "-", "--at", "1"])
    with pytest.raises(SystemExit):
        main()
    assert "Event 1: North deals." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (RENEGE, ("--hand", 2), "Hand 2 cannot be shown. The file holds the cards of only hand 1."),
        (RENEGE, ("--hand", 0), "Hand 0 cannot be shown."),
        (RENEGE, ("--at", 72), "--at 72 is out of range. The events of play are 1 to 71."),
        (RENEGE, ("--at", 0), "--at 0 is out of range."),
        (RENEGE, ("--hand", 1, "--at", 99), "The events of hand 1 are 1 to 71."),
        (RENEGE, ("--as", "X\x1b[2J"), "is not a seat"),
        (RENEGE, ("--game", 2), "hand holds only one game."),
        (EVENING, (), "hand holds 2 games. Choose one with --game, from 1 to 2."),
        (EVENING, ("--game", 0), "from 1 to 2."),
        (EVENING, ("--game", 1), "The file holds no hand"),
        ("Bye: Sharks", (), "The file holds no hand"),
        (RENEGE, ("--record",), "is a record already"),
        (RENEGE, ("--record", "--as", "N"), "cannot be used with --as"),
        (RENEGE.replace("4. S: AS", "4. S: AZ"), (), "hand: Line 16:"),
        (Server(seated=False).export(), (), "The file holds no hand"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_shown_gets_one_line(replay, text, arguments, cause):
    status, shown, complaint = replay(text, *arguments)
    assert (status, shown) == (2, "")
    [line] = complaint.splitlines()
    assert cause in line
    assert line.isprintable()


def test_the_teams_go_by_the_tables_words(replay):
    _, shown, _ = replay(PLAYERS + RENEGE)
    assert "Books     Ann & Cy 3, Bo & Di 10\nScore     Ann & Cy 2, Bo & Di -3\n" in shown
    assert "4 uptown diamonds is made, with 10 books for Bo & Di." in shown
    assert not re.search(r"\b(NS|EW)\b", shown)


def test_each_hand_has_its_own_players(replay):
    assert re.findall(r"Players .* E (\w+)", replay(SUBSTITUTE)[1]) == ["Bo", "Eve"]


def test_a_question_is_shown_with_its_answers_and_one_of_them_settles_it(replay):
    text = "Contract: N 4 uptown spades\n1. BJ 2S 3S 4S\n2. 5H KH 6H 7H\n3. AD 2D 3D KS\n4. 4D KD 5D 6D"
    status, shown, complaint = replay(text)
    assert (status, shown, '"Rows: by seat from East"' in complaint) == (2, "", True)
    status, shown, _ = replay(text, "--answer", "Rows: by seat from East")
    assert (status, "N=4S  E=BJ" in shown) == (0, True)


def test_one_game_of_several_is_chosen_by_its_number(replay):
    text = f"Game 1\nHand 1\n{STOPPED}Game 2\nHand 1\n{FORGOTTEN}"
    assert [replay(text, "--game", at) for at in (1, 2)] == [replay(STOPPED), replay(FORGOTTEN)]


@pytest.mark.parametrize(
    "trouble",
    [
        "Contract: N 4 uptown spades\n1. BJ 2S 3S 4S\n2. 5H KH 6H 7H\n3. AD 2D 3D KS\n4. 4D KD 5D 6D",
        "1. N: ZZ",
    ],
)
def test_a_game_is_shown_though_another_is_unreadable(replay, trouble):
    text = f"Game 1\nHand 1\n{STOPPED}Game 2\nHand 1\n{trouble}"
    assert replay(text, "--game", 1) == replay(STOPPED)
    for arguments in ((), ("--game", 2)):
        status, shown, complaint = replay(text, *arguments)
        assert (status, shown, "Game 2: " in complaint) == (2, "", True)


def test_a_record_with_no_target_needs_no_number_of_hands(replay):
    assert replay(STOPPED, "--rules", "standard", "--set", "target=0")[0] == 0
