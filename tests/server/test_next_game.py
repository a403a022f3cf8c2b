"""One link for a table, and rematches, through the Python client on a closed server."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from referee import Deal, Malformed, Refused, Rules
from referee.audit import audit
from referee.client import Client, Hosted
from referee.protocol import Player, Setup, TurnClock
from tests.servers import Server

NAMES = dict(zip("NESW", ["Ada", "Bo", "Cy", "Di"], strict=True))


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("closed"), "--closed") as server:
        yield server


@pytest.fixture
def operator(closed):
    with Client(closed.address, operator_key=closed.keys.operator_key) as client:
        yield client


@pytest.fixture
def guest(closed):
    with Client(closed.address) as client:
        yield client


def reason_of(call, *args, **kwargs):
    with pytest.raises(Refused) as refusal:
        call(*args, **kwargs)
    return refusal.value.reason


def test_each_joiner_takes_the_seat_asked_for_or_a_free_one(operator, guest):
    created = operator.create_game(Setup(one_link=True, host_seat="N", hints=False))
    link = created.table_invite
    assert guest.get_invitation(link).free_seats == ("E", "S", "W")
    assert guest.join_game(link, Player("Di"), seat="W").seat == "W"
    assert reason_of(guest.join_game, link, Player("Bo"), seat="W") == "INVITE_USED"
    assert reason_of(guest.join_game, link, Player("Bo"), seat="N") == "INVITE_USED"
    assert reason_of(guest.join_game, link, Player("DI")) == "NOT_ALLOWED"
    assert reason_of(guest.join_game, created.invites["N"], seat="E") == "NOT_ALLOWED"
    assert reason_of(guest.get_game, link) == "NOT_ALLOWED"
    again = [guest.join_game(link, Player("Bo"), entropy=b"x", request_id="b" * 32) for _ in range(2)]
    assert again[0] == again[1] and again[0].seat == "E"
    invitation = guest.get_invitation(created.invites["E"])
    assert (invitation.free_seats, invitation.players["E"].player_id) == ((), "Bo")
    assert (invitation.host_seat, invitation.state, invitation.no_hints) == ("N", "waiting", True)
    invite = guest.replace_seat(created.host_token, "E")
    assert guest.get_invitation(link).free_seats == ("S",)
    assert reason_of(guest.join_game, invite, Player("di")) == "NOT_ALLOWED"
    assert (
        reason_of(guest.join_game, link, Player("Bo"), entropy=b"x", request_id="b" * 32) == "SEAT_REPLACED"
    )


def test_a_crowd_fills_the_table_once_and_the_link_opens_no_hand_after_the_deal(operator, guest):
    created = operator.create_game(Setup(one_link=True, reserved={"W": Player("Di")}))
    with ThreadPoolExecutor(6) as crowd:
        joins = [crowd.submit(guest.join_game, created.table_invite) for _ in range(6)]
    assert sorted(join.result().seat for join in joins if not join.exception()) == ["E", "N", "S"]
    guest.join_game(created.invites["W"])
    guest.replace_seat(created.host_token, "E")
    assert reason_of(guest.join_game, created.table_invite) == "INVITE_USED"


def test_terms_that_contradict_each_other_are_refused(operator):
    assert operator.create_game().table_invite == ""
    for terms in ({"one_link": True, "players": {"N": Player()}}, {"host_seat": "E"}):
        with pytest.raises((Refused, Malformed), match=r"no link|host's seat"):
            operator.create_game(Setup(bots="ESW", **terms))


def test_a_rematch_has_the_same_seats_terms_and_host_and_counts_the_games(operator, guest, closed):
    rules = Rules.preset("classic")
    terms = {"clock": TurnClock(3_600_000), "hints": False, "host_seat": "S", "labels": {"night": "1"}}
    created = operator.create_game(Setup(rules, rematches=True, deals=[Deal.shuffled(rules)], **terms))
    tickets = {
        seat: guest.join_game(created.invites[seat], Player(name, name)) for seat, name in NAMES.items()
    }
    host, spectator = created.host_token, created.spectator_token
    assert reason_of(guest.rematch, tickets["N"]) == "GAME_NOT_OVER"
    for loser, won in (("N", {"NS": 0, "EW": 1}), ("E", {"NS": 1, "EW": 1}), ("S", {"NS": 1, "EW": 2})):
        last = tickets["N"].game_id
        guest.make_move(tickets[loser], "resign")
        assert (guest.get_game(host).games_won, guest.get_rematch(host).game_id) == (won, "")
        north = guest.rematch(tickets["N"])
        assert guest.rematch(tickets["N"]) == north
        assert guest.get_rematch(tickets["W"]).accepted == ("N",)
        assert guest.get_rematch(tickets["W"]).token == ""
        tickets = {"N": north} | {seat: guest.rematch(tickets[seat]) for seat in "ESW"}
        host, spectator = (guest.get_rematch(token).token for token in (host, spectator))
        with guest.watch_game(north, views=True) as watch:
            update = next(watch)
            assert watch.entropy_counted
        seen = update.view
        assert (seen.phase, seen.games_won, update.entries[0].event.rematch_of) == ("bidding", won, last)
        assert {seat: player.name for seat, player in seen.players.items()} == NAMES
        assert (seen.rules, seen.clock, seen.no_hints, seen.host_seat) == (rules, terms["clock"], True, "S")
        assert seen.given_deals == 0
    assert reason_of(guest.abandon_game, spectator) == "NOT_ALLOWED"
    guest.abandon_game(host)
    assert audit(guest.export_log(spectator), public_key=closed.keys.public_keys[0]).verdict == "clean"
    assert len(operator.list_games(labels={"night": "1"}).games) == 4


def test_a_repeated_rematch_accuses_the_server_of_nothing_and_a_replaced_player_gets_no_seat(operator, guest):
    created = operator.create_game(Setup(rematches=True, bots="EW"))
    north, ousted = (guest.join_game(created.invites[seat]) for seat in "NS")
    south = guest.join_game(guest.replace_seat(created.host_token, "S"))
    guest.make_move(north, "resign")
    assert reason_of(guest.rematch, ousted) == "BAD_TOKEN"
    guest.rematch(north)
    with guest.watch_game(guest.rematch(north)) as watch:
        next(watch)
        assert not watch.entropy_counted
    guest.replace_seat(guest.get_rematch(created.host_token).token, "S", bot=True)
    assert reason_of(guest.rematch, south) == "SEAT_REPLACED"


@pytest.mark.parametrize("allowed", [False, True])
def test_a_hosted_player_gets_a_rematch_only_where_the_creator_allowed_it(operator, guest, allowed):
    game_id = operator.create_game(Setup(players={"N": Player("Ada")}, bots="ESW", rematches=allowed)).game_id
    token = operator.issue_token(Hosted(game_id, "N"))
    guest.make_move(token, "resign")
    if not allowed:
        assert (reason_of(guest.rematch, token), guest.get_game(token).games_won) == ("NOT_ALLOWED", None)
        return
    assert reason_of(operator.rematch, Hosted(game_id, "E")) == "NOT_ALLOWED"
    ticket = guest.rematch(token)
    assert operator.get_game(Hosted(ticket.game_id, "N")).hand_number == 1
    operator.abandon_game(Hosted(ticket.game_id))
    assert audit(guest.export_log(ticket)).verdict == "clean"


def test_one_player_cannot_run_up_results_or_bring_a_deleted_rematch_back(operator, guest):
    created = operator.create_game(Setup(rematches=True, bots="EW"))
    north, _ = (guest.join_game(created.invites[seat]) for seat in "NS")
    guest.make_move(north, "resign")
    ticket = guest.rematch(north)
    assert reason_of(guest.make_move, ticket, "resign") == "WRONG_PHASE"
    operator.abandon_game(Hosted(ticket.game_id))
    operator.delete_game(ticket.game_id)
    assert reason_of(guest.rematch, north) == "GAME_NOT_FOUND"
