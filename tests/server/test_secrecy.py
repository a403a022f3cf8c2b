"""Two games that differ only in cards hidden from a viewer look the same to that viewer, on every RPC.

What is hidden is worked out here from the rules, not by the code under test.
"""

import json
import random
import re

import grpc
import pytest
from google.protobuf.json_format import MessageToDict

from referee import CLAIM, CONCEDE, PASS, Card, Deal, Discard, Game, Refused, Rules, Seat
from referee.engine.cards import ALL_CARDS, deck
from referee.engine.events import Dealt, JokerSetAside
from referee.engine.rules import PRESETS
from referee.protocol import RESIGN, Setup, TurnClock
from referee.v1 import referee_pb2 as pb
from referee.wire.errors import refusal_in
from referee.wire.values import move_to_wire, to_wire
from tests.server.tables import Table

HOUR = 3_600_000
SET_ASIDE = Rules(no_trump_jokers="set-aside", min_bid=7)
CLAIMS = Rules(claims=True, ties="stand", min_no_trump_bid=4)
# The rules, the viewer, and how many moves are made.
CASES = [
    (PRESETS["standard"], "N", 0),
    (PRESETS["standard"], "bidder", 4),
    (PRESETS["standard"], "defender", 4),
    (PRESETS["classic"], "partner", 6),
    (PRESETS["blind-kitty"], "bidder", 30),
    (PRESETS["straight"], "on turn", 20),
    (Rules(sport="always"), "on turn", 11),
    (Rules(no_trump_jokers="must-shed", min_bid=7), "on turn", 15),
    (SET_ASIDE, "defender", 8),
    (SET_ASIDE, "spectator", 9),
    (PRESETS["every-trick"], "host", 45),
    (CLAIMS, "on turn", 6),
    (CLAIMS, "on turn", 42),
    (CLAIMS, "defender", 38),
]


@pytest.fixture
def server(server, transport):
    return server.over(transport)


def random_hand(rules, length, rng):
    """A game cut off after so many moves. Where no trump is on offer at the top level, it is bid."""
    game, moves = Game(rules, dealer="W", seed=rng.getrandbits(32)), []
    for _ in range(length):
        legal = game.legal_moves()
        moves.append(
            (game.turn, legal[-1] if game.phase == "bidding" and rules.min_bid == 7 else rng.choice(legal))
        )
        game.move(*moves[-1])
    return game, moves


def known_cards(game, moves, seat):
    rules, dealt, table = game.rules, game.events[1], game.view()
    known = {move for _, move in moves if isinstance(move, Card)} | set(dealt.hands.get(seat, ()))
    bidder = table.winning_bid and table.winning_bid.seat
    if (seat and seat == bidder and rules.exchange) or (table.contract and rules.sport == "always"):
        known |= set(dealt.kitty)
    for event in game.events:
        if isinstance(event, JokerSetAside):
            known |= {"BJ", "LJ", event.replacement if event.seat == seat else "BJ"}
    return known


def renamed(dealt: Dealt, moves, names):
    def rename(cards):
        return [names[card] for card in cards]

    hands = {seat: rename(cards) for seat, cards in dealt.hands.items()}
    deal = Deal(hands, rename(dealt.kitty), rename(dealt.draw_order))
    return deal, [
        (seat, Discard(rename(move.cards)) if isinstance(move, Discard) else move) for seat, move in moves
    ]


def twins(game, moves, seat, rng):
    """The game's deal and moves, and others with hidden cards swapped wherever the moves stay legal."""
    hidden = sorted(set(deck(game.rules.jokers)) - known_cards(game, moves, seat))
    same = names = {card: card for card in ALL_CARDS}
    for _ in range(60):
        one, other = rng.sample(hidden, 2)
        tried = {**names, one: names[other], other: names[one]}
        deal, twin_moves = renamed(game.events[1], moves, tried)
        twin = Game(game.rules, dealer="W", deals=[deal])
        try:
            for move in twin_moves:
                twin.move(*move)
        except Refused:
            continue
        names = tried
    return renamed(game.events[1], moves, same), renamed(game.events[1], moves, names)


def blurred(seen):
    """Times, ids, hashes and signatures aside."""
    text = json.dumps(seen, sort_keys=True)
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME", text)
    return re.sub(r'[0-9a-f]{24,}|"(commitment|secret)": "[^"]+"', "HEX", text)


def all_that_is_seen(server, game, deal, moves, who):
    # With claims comes all else that a live table may have.
    live = {"clock": TurnClock(HOUR, bank_millis=HOUR), "time_limit_millis": HOUR, "bot_millis": 60_000}
    table, seen = (
        Table(
            server,
            Setup(game.rules, dealer="W", deals=[deal], rematches=True, **live if game.rules.claims else {}),
        ),
        {},
    )

    def note(rpc, request):
        try:
            answer = table.call(rpc, who, request)
            if rpc == "ExportLog":
                answer = b"".join(piece.chunk for piece in answer).decode()
            else:
                answer = MessageToDict(next(answer) if rpc in ("WatchGame", "Play", "Relay") else answer)
        except grpc.RpcError as error:
            refusal = refusal_in(error)
            answer = [error.code().name, error.details(), refusal.reason, refusal.rule]
        seen.setdefault(rpc, []).append(answer)

    for seat, move in moves:
        if seat == who:
            note("MakeMove", pb.MakeMoveRequest(move=move_to_wire(move)))
        else:
            table.move(seat, move)
    if game.rules.claims:
        table.call("SetAway", game.turn.left, pb.SetAwayRequest(away=True))
        table.call("CallLastHand", "host", pb.CallLastHandRequest())
    for seq in range(1, table.view().prompt.seq + 2):
        note("GetGame", pb.GetGameRequest(at_seq=seq))
    offered = (game.legal_moves(), game.optional_moves()) if game.turn == who else ()
    for probe in (
        *ALL_CARDS,
        PASS,
        CLAIM,
        CONCEDE,
        *(Discard(ALL_CARDS[at : at + 6]) for at in range(0, 48, 6)),
    ):
        if not any(probe in moves for moves in offered):
            note("MakeMove", pb.MakeMoveRequest(move=move_to_wire(probe)))
    note("WatchGame", pb.WatchGameRequest(views=True))
    note("Play", iter([pb.PlayRequest(start={"views": True})]))
    note("GetGame", pb.GetGameRequest(words=True))
    note("WatchGame", pb.WatchGameRequest(views=True, words=True))
    note("Play", iter([pb.PlayRequest(start={"views": True, "words": True})]))
    note("Relay", iter([pb.RelayRequest()]))  # refused here; test_relay.py has its addressees
    note("GetHint", pb.GetHintRequest())
    note("ExportLog", pb.ExportLogRequest())
    note("SetAway", pb.SetAwayRequest())
    if who in tuple(Seat):
        note("SetAway", pb.SetAwayRequest(away=True, seat=to_wire(Seat(who).left)))
    note("CallLastHand", pb.CallLastHandRequest())
    note("JoinGame", pb.JoinGameRequest())
    note("IssueToken", pb.IssueTokenRequest(game_id=table.created.game_id))
    note("ListGames", pb.ListGamesRequest())
    note("AcknowledgeGame", pb.AcknowledgeGameRequest(game_id=table.created.game_id))
    note("DeleteGame", pb.DeleteGameRequest(game_id=table.created.game_id))
    note("ForgetPlayer", pb.ForgetPlayerRequest(player_id="nobody"))
    note("GetInvitation", pb.GetInvitationRequest())
    if who != "host":  # a given deal that is cut short stays closed to all but the host
        note("ForfeitGame", pb.ForfeitGameRequest(team=1))
        table.call("ForfeitGame", "host", pb.ForfeitGameRequest(team=1))
        note("GetGame", pb.GetGameRequest())
        note("WatchGame", pb.WatchGameRequest(views=True, words=True))
        note("ExportLog", pb.ExportLogRequest())
    note("Rematch", pb.RematchRequest())
    note("GetRematch", pb.GetRematchRequest())
    if who == "host":  # the one viewer who may also call these; an audit is slow, and reads only the export
        note("AuditGame", pb.AuditGameRequest(replay=True))
        note("ReplaceSeat", pb.ReplaceSeatRequest(seat=1))
        note("AbandonGame", pb.AbandonGameRequest())
        note("ForfeitGame", pb.ForfeitGameRequest(team=1))
        about_no_game = {
            "ListPresets",
            "DescribeRules",
            "GetServerInfo",
            "CreateGame",
            "AuditRecord",
            "AuditFile",
            "TallyFiles",
        }
        assert seen.keys() | about_no_game == set(
            pb.DESCRIPTOR.services_by_name["RefereeService"].methods_by_name
        )
    return {rpc: blurred(answers) for rpc, answers in seen.items()}


@pytest.mark.parametrize(("rules", "viewer", "length"), CASES, ids=str)
def test_hidden_cards_change_nothing_that_a_viewer_sees(server, rules, viewer, length):
    rng = random.Random(f"{rules} {viewer} {length}")
    game, moves = random_hand(rules, length, rng)
    bidder = game.view().winning_bid.seat if length else Seat.N
    who = {"bidder": bidder, "partner": bidder.partner, "defender": bidder.left, "on turn": game.turn}.get(
        viewer, viewer
    )
    first, second = twins(game, moves, who if who in tuple(Seat) else None, rng)
    assert sum(set(first[0].hands[seat]) != set(second[0].hands[seat]) for seat in Seat) >= 2
    assert all_that_is_seen(server, game, *first, who) == all_that_is_seen(server, game, *second, who)


def test_the_comparison_would_notice_a_card(server):
    rng = random.Random(1)
    game, moves = random_hand(Rules(), 0, rng)
    first, second = twins(game, moves, "N", rng)
    one, other = (all_that_is_seen(server, game, *twin, "E") for twin in (first, second))
    assert {rpc for rpc in one if one[rpc] != other[rpc]} == {"GetGame", "WatchGame", "Play"}


def test_a_players_audit_and_replay_show_nothing_of_a_given_deal_that_was_cut_short(server):
    table = Table(server, Setup(dealer="E", deals=[Deal.shuffled(Rules(), seed=1)]))
    table.move("N", RESIGN)
    reports = {
        who: table.call("AuditGame", who, pb.AuditGameRequest(replay=True)).report for who in ("N", "host")
    }
    assert [len(json.loads(report.json)["hands"]) for report in reports.values()] == [0, 1]
    assert ["East deals" in report.replay for report in reports.values()] == [False, True]
