"""Every illegal or malformed request gets a status, a reason and a sentence, and changes nothing."""

import re

import attrs
import pytest

from referee import Deal, Reason, Rules
from referee.protocol import CallReason, Setup
from referee.service import Limits
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import CODES
from tests.needs import ROOT
from tests.server.tables import Table, refused
from tests.servers import bearer

RULES = Rules(claims=True, min_bid=2, no_trump_jokers="must-shed", no_trump_joker_lead="last-resort")
DEAL = Deal(
    hands={
        "N": "BJ AS KS QS JS TS 9S 8S 7S 6S 5S 4S",
        "E": "3S AH KH QH JH TH 9H 8H 7H 6H 5H 4H",
        "S": "LJ AD KD QD JD TD 9D 8D 7D 6D 5D 4D",
        "W": "2S AC KC QC JC TC 9C 8C 7C 6C 5C 4C",
    },
    kitty="3H 2H 3D 2D 3C 2C",
)
PASS, KITTY = {"bid": {"is_pass": True}}, list(DEAL.kitty)
NO_TRUMP = {"direction": 1, "trump": 5}
MALFORMED = [
    {},
    {"card": ""},
    {"card": "1S"},
    {"card": "as"},
    {"card": "\x1b[2J" * 1000},
    {"bid": {}},
    {"bid": {"is_pass": True, "level": 4}},
    {"bid": {"level": 4, "direction": 9}},
    {"bid": {"level": 4, "trump": -1}},
    {"declaration": {}},
    {"declaration": {"direction": 1}},
    {"declaration": {**NO_TRUMP, "aces": 7}},
    {"discard": {"cards": [*KITTY[:5], "XX"]}},
    {"discard": {"cards": ["AS"] * 10_000}},
]
# One hand. A step with a reason and a rule is refused; the others move it on.
STEPS = [
    ("E", PASS, "NOT_YOUR_TURN", "TURN-1"),
    ("N", {"card": "AS"}, "WRONG_PHASE", "TURN-2"),
    ("N", {"ready": {}}, "WRONG_PHASE", "TURN-2"),
    ("N", {"bid": {"level": 4}}, "BID_NOT_ALLOWED", "BID-2"),
    ("N", {"bid": {"level": 2**32 - 1, "direction": 1}}, "BID_NOT_ALLOWED", "BID-3"),
    ("N", {"bid": {"level": 1, "direction": 1}}, "BID_TOO_LOW", "BID-3"),
    ("N", {"bid": {"level": 4, "trump": 5}}),
    ("E", {"bid": {"level": 4, "direction": 2}}, "BID_TOO_LOW", "BID-4"),
    *[(seat, PASS) for seat in "ESW"],
    ("N", {"declaration": NO_TRUMP}, "WRONG_PHASE", "TURN-2"),
    ("N", {"discard": {}}, "WRONG_DISCARD_COUNT", "KITTY-1"),
    ("N", {"discard": {"cards": [*KITTY[:5], KITTY[0]]}}, "WRONG_DISCARD_COUNT", "KITTY-1"),
    ("N", {"discard": {"cards": [*KITTY[:5], "AH"]}}, "CARD_NOT_HELD", "KITTY-1"),
    ("N", {"discard": {"cards": KITTY}}),
    ("N", {"discard": {"cards": KITTY}}, "WRONG_PHASE", "TURN-2"),
    ("N", {"declaration": {"direction": 1, "trump": 1}}, "DECLARATION_NOT_ALLOWED", "CONTRACT-2"),
    ("N", {"declaration": NO_TRUMP}),
    ("N", {"card": "3H"}, "CARD_NOT_HELD", "PLAY-2"),
    ("N", {"card": "BJ"}, "JOKER_LEAD", "JOKER-6"),
    ("N", {"claim": {}}, "CLAIM_NOT_SURE", "CLAIM-4"),
    ("N", {"card": "AS"}),
    ("E", {"concede": {}}, "CLAIM_NOT_ALLOWED", "CLAIM-2"),
    ("E", {"card": "AH"}, "MUST_FOLLOW_SUIT", "PLAY-3"),
    ("E", {"card": "3S"}),
    ("S", {"card": "AD"}, "MUST_SHED_JOKER", "JOKER-4"),
    ("W", {"resign": {}}),
    ("S", {"card": "LJ"}, "WRONG_PHASE", "END-6"),
    ("S", {"resign": {}}, "WRONG_PHASE", "END-6"),
]


def send(table, seat, move, reason=None, rule=None):
    request = pb.MakeMoveRequest(move=move, request_id="" if reason is None else "never used up")
    if reason is None:
        table.call("MakeMove", seat, request)
        return
    before = table.view(seat)
    with refused(reason, rule):
        table.call("MakeMove", seat, request)
    assert table.view(seat) == before


def test_illegal_moves(server):
    table = Table(server, Setup(RULES, dealer="W", deals=[DEAL]))
    for step in STEPS:
        send(table, *step)
    table = Table(server, Setup(dealer="W"))
    for seat in "NES":
        send(table, seat, PASS)
    send(table, "W", PASS, "DEALER_MUST_BID", "BID-5")
    assert {step[2] for step in STEPS if step[2:]} | {"DEALER_MUST_BID"} == set(Reason)


def test_a_move_before_the_deal(server):
    table = Table(server, join=False)
    table.join("N")
    send(table, "N", PASS, "WRONG_PHASE", "TURN-2")


def test_malformed_moves(server):
    table = Table(server, Setup(dealer="W"))
    for move in MALFORMED:
        send(table, "N", move, "MALFORMED")
    with refused("MALFORMED"):
        table.call("MakeMove", "N", pb.MakeMoveRequest(move=PASS, seat=9))


def test_bytes_that_are_no_message(server):
    token = bearer(Table(server).tokens["N"])
    with refused("MALFORMED"):
        server.channel.unary_unary("/referee.v1.RefereeService/MakeMove")(b"\xff\xff\xff", metadata=token)
    play = server.channel.stream_stream("/referee.v1.RefereeService/Play")
    with refused("MALFORMED"):
        list(play(iter([pb.PlayRequest(start={}).SerializeToString(), b"\xff\xff\xff"]), metadata=token))


def hand(seat, cards):
    return {"seat": seat, "cards": {"known": cards}}


HANDS = [hand(number, cards) for number, cards in enumerate(DEAL.hands.values(), 1)]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"preset": "bridge"}, "MALFORMED"),
        ({"options": {"jokerz": "1"}}, "MALFORMED"),
        ({"options": {"jokers": "3"}}, "MALFORMED"),
        ({"options": {"kitty": "false"}}, "MALFORMED"),
        ({"options": {" " * spaces + "jokers": "1" for spaces in range(50)}}, "MALFORMED"),
        ({"deals": [{"hands": HANDS, "kitty": ["AS"] * 100_000}]}, "MALFORMED"),
        ({"dealer": 5}, "MALFORMED"),
        ({"score": {"ns": 10**6}}, "MALFORMED"),
        ({"bots": [1, 2, 3, 4]}, "MALFORMED"),
        ({"bots": [1, 1]}, "MALFORMED"),
        ({"bots": [0]}, "MALFORMED"),
        ({"clock": {}}, "MALFORMED"),
        ({"clock": {"millis": 1000, "on_timeout": 3}}, "MALFORMED"),
        ({"deals": [{}]}, "MALFORMED"),
        ({"deals": [{"hands": HANDS, "kitty": ["AS", *KITTY[1:]]}]}, "MALFORMED"),
        ({"deals": [{"hands": [*HANDS, HANDS[0]], "kitty": KITTY}]}, "MALFORMED"),
        ({"deals": [{"hands": HANDS, "kitty": KITTY}] * 501}, "MALFORMED"),
        ({"players": [{"seat": 1}]}, "MALFORMED"),
        ({"players": [{"seat": 1}], "bots": [1, 2, 3]}, "MALFORMED"),
        ({"players": [{"seat": 1, "name": "a\nb"}], "bots": [2, 3, 4]}, "MALFORMED"),
        ({"request_id": "guessable"}, "MALFORMED"),
        ({"request_id": "x" * 129}, "TOO_LARGE"),
        ({"labels": {"a": "\0"}}, "MALFORMED"),
        ({"labels": {"a": "x" * 257}}, "TOO_LARGE"),
        ({"labels": {str(number): "" for number in range(17)}}, "TOO_LARGE"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_game_is_not_created(server, fields, reason):
    key = bearer(server.keys.operator_key)
    created = len(server.logged("game created"))
    with refused(reason):
        server.stub.CreateGame(pb.CreateGameRequest(**fields), metadata=key)
    assert len(server.logged("game created")) == created


def test_a_bad_join_leaves_the_invite_good(server):
    table = Table(server, join=False)
    invite = bearer(table.created.invites["N"])
    for fields, reason in [
        ({"name": "x" * 129}, "TOO_LARGE"),
        ({"player_id": "\x1b[31m"}, "MALFORMED"),
        ({"entropy": bytes(65)}, "TOO_LARGE"),
        ({"request_id": "1"}, "MALFORMED"),
    ]:
        with refused(reason):
            server.stub.JoinGame(pb.JoinGameRequest(**fields), metadata=invite)
    server.stub.JoinGame(pb.JoinGameRequest(name="Zoë 🂡", player_id='{"é\u2028'), metadata=invite)
    assert table.view().players["N"].name == "Zoë 🂡"
    with refused("INVITE_USED"):
        table.join("N")


def test_the_spec_lists_every_reason_with_its_status_and_every_limit_with_its_default():
    errors_and_limits = (ROOT / "spec" / "protocol.md").read_text().partition("\n## Errors\n")[2]
    rows = re.findall(r"^\| `(\w+)` \| `?([^|`]+)`? \|", errors_and_limits, re.MULTILINE)
    listed = dict(rows)
    assert listed.keys() >= set(Reason)
    assert {reason: listed[reason] for reason in CallReason} == {
        reason: CODES[reason].name for reason in CallReason
    }
    limits = {name: float(value) for name, value in rows if name.islower()}
    assert limits == attrs.asdict(Limits())
