import pickle

import pytest

from referee import PASS, Card, Reason, Refused, Rules, Seat, Tally
from referee.engine.check import check, legal_moves
from referee.engine.events import GameCreated
from referee.engine.refusals import quoted
from referee.engine.state import Phase, start
from tests.engine.table import KITTY, given, refused, won_by_north

MOVES = (*won_by_north("4 uptown"), KITTY, "uptown spades")
DUE = {"bid": 0, "discard": 4, "declare": 5, "play a card": 6}
MOVE = {"bid": "5 uptown", "discard": KITTY, "declare": "uptown spades", "play a card": Card("AS")}


@pytest.mark.parametrize(("due", "tried"), [(due, tried) for due in DUE for tried in DUE if due != tried])
@pytest.mark.parametrize("seat", "NE")
def test_a_move_of_another_phase(due, tried, seat):
    sentence = f"You cannot {tried} now: North is to {due}."
    assert refused(given(*MOVES[: DUE[due]]), MOVE[tried], seat) == ("WRONG_PHASE", "TURN-2", sentence)


@pytest.mark.parametrize("due", DUE)
@pytest.mark.parametrize("seat", ["East", "South", "West"])
def test_a_move_out_of_turn(due, seat):
    sentence = f"It is North's turn, not {seat}'s."
    assert refused(given(*MOVES[: DUE[due]]), MOVE[due], seat[0]) == ("NOT_YOUR_TURN", "TURN-1", sentence)


@pytest.mark.parametrize(
    ("phase", "rule", "sentence"),
    [
        (Phase.WAITING, "TURN-2", "You cannot bid now: the game has not started."),
        (Phase.BETWEEN_HANDS, "TURN-2", "You cannot bid now: the next hand has not been dealt."),
        (Phase.OVER, "END-6", "You cannot bid: the game is over."),
    ],
)
def test_a_move_when_nobody_is_on_turn(phase, rule, sentence):
    state = start(GameCreated(Rules(), Seat.W, Tally()))._replace(phase=phase)
    refusal = check(state, Seat.N, PASS)
    assert (refusal.reason, refusal.rule, refusal.message) == ("WRONG_PHASE", rule, sentence)
    assert legal_moves(state) == ()


def test_a_reason_is_its_own_name():
    assert [reason.value for reason in Reason] == [reason.name for reason in Reason]


def test_a_refusal_crosses_processes_and_keeps_its_sentence_out_of_its_repr():
    refusal = pickle.loads(
        pickle.dumps(Refused(Reason.MUST_FOLLOW_SUIT, "You hold the 9 of hearts.", "PLAY-3"))
    )
    assert str(refusal) == "You hold the 9 of hearts."
    assert repr(refusal) == "Refused('MUST_FOLLOW_SUIT', rule='PLAY-3')"
    assert Refused("BUSY", "Try again.").rule == ""


def test_a_strangers_value_is_escaped_and_cut_short():
    assert quoted("\x1b[2J") == r"'\x1b[2J'"
    assert quoted("x" * 38) == f"'{'x' * 38}'"
    assert quoted("x" * 39) == f"'{'x' * 36}..."


@pytest.mark.parametrize("move", ["claim", "concede"])
def test_a_claim_or_concession_before_the_play(move):
    sentence = f"You cannot {move} now: North is to bid."
    assert refused(given(claims=True), move) == ("WRONG_PHASE", "TURN-2", sentence)
