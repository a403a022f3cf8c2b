"""A first-timer's mistakes get a sentence that says what to do."""

from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pytest

from referee import Malformed, Refused, Rules
from referee.client import Client, Hosted
from referee.protocol import Player, Setup, TurnClock
from referee.service import BlockingReferee, Caller, Keys
from referee.store import MemoryStore
from tests.proxy import Proxy


@pytest.mark.parametrize("address", [50051, "50051", ":50051", "http://localhost:50051", "localhost:1,"])
def test_an_address_is_a_host_and_a_port(address):
    with pytest.raises(Malformed, match="HOST:PORT"):
        Client(address)


def test_an_argument_of_the_wrong_type_is_named_and_never_quoted(server):
    with Client(server.address) as client:
        game = client.create_game()
        invite, host = game.invites["N"], game.host_token
        for call, said in (
            (lambda: client.create_game(Rules()), "setup must be a Setup"),
            (lambda: client.create_game(request_id=uuid4()), "request_id must be text, not UUID"),
            (lambda: client.join_game(game.invites), "must be text, not dict"),
            (lambda: client.join_game(invite, "North"), "player must be a Player"),
            (lambda: client.join_game(invite, entropy="dice"), "entropy must be bytes"),
            (lambda: client.get_game(game), "who must be a token"),
            (lambda: client.get_game(game.game_id), "That is a game's id"),
            (lambda: client.get_game(host, at_seq="1"), "must be a whole number"),
            (lambda: client.replace_seat(host, "N", player="Ada"), "player must be a Player"),
            (lambda: client.audit_record(Path("hand.txt")), "the file's content"),
            (lambda: client.audit_record("", rules="classic"), "rules must be Rules"),
            (lambda: client.audit_record("", options=["target=21"]), "options must be a mapping"),
            (lambda: client.audit_record("", receipts=None), "receipts must be a list"),
            (lambda: client.audit_record("", public_key=1), "public_key must be a key"),
            (lambda: client.audit_file("", page="out.html"), "page must be True or False"),
            (lambda: client.audit_game(host, solve="yes"), "solve must be True or False"),
            (lambda: client.watch_game(host, views="yes"), "views must be True or False"),
            (lambda: client.replace_seat(host, "N", bot="Ada"), "bot must be True or False"),
            (lambda: client.list_games(unacknowledged="yes"), "unacknowledged must be True or False"),
            (lambda: client.list_games(labels={"match": "\udcff"}), "value holds a character"),
            (lambda: Client(timeout=None), "must be in seconds"),
            (lambda: Client(ca=True), "ca must be a PEM file"),
            (lambda: Client(public_key=["ab" * 32]), "public_key must be one key"),
            (lambda: Client("\udcff:1"), "server holds a character"),
            (lambda: client.list_games(state="over"), "waiting, playing, ended"),
            (lambda: client.list_games(labels={"match": 1}), "value must be text"),
            (lambda: client.list_games(page_size=-1), "page_size cannot be negative"),
            (lambda: client.create_game(Setup(bot_millis=-1)), "bot_millis cannot be negative"),
            (lambda: client.create_game(Setup(time_limit_millis=2**32)), "time_limit_millis cannot be that"),
            (lambda: client.create_game(Setup(clock=TurnClock(-1))), "millis cannot be negative"),
            (lambda: client.create_game(Setup(clock=TurnClock(500, "lose"))), "'bot' or 'forfeit'"),
            (lambda: client.acknowledge_game(game), "game_id must be text"),
        ):
            with pytest.raises(Malformed, match=said) as error:
                call()
            assert game.game_id not in str(error.value)


def test_an_audit_takes_several_keys_and_a_lone_receipt_as_the_local_one_does(server):
    with Client(server.address) as client:
        host = client.create_game().host_token
        client.abandon_game(host)
        with client.watch_game(host) as watch:
            list(watch)
        keys = ("ab" * 32, *client.get_server_info().public_keys)
        log, receipt = client.export_log(host), str(watch.receipt)
        assert client.audit_record(log, public_key=keys, receipts=receipt).verdict == "clean"
        assert client.audit_file(log, public_key=keys[:1]).verdict == "tampered"


def test_a_subscription_that_cannot_be_sent_does_not_spoil_the_relay(server):
    with (
        Proxy(server.address) as proxy,
        Client(proxy.address, operator_key=server.keys.operator_key) as client,
        client.relay() as relay,
    ):
        game_id = client.create_game().game_id
        for mistake in ({"game_id": "\ud800"}, {"game_id": "other", "views": "yes"}):
            with pytest.raises(Malformed):
                relay.subscribe(**mistake)
        proxy.lose_request()
        relay.subscribe(game_id)
        assert next(relay).updates[0].game_id == game_id and proxy.faults == 1


def test_a_missing_or_wrong_operator_key_is_called_that(server):
    with Client(server.address) as client:
        game_id = client.create_game().game_id
        with pytest.raises(Refused, match="operator key for this, and none was given"):
            client.list_games()
    with Client(server.address, operator_key="operator_123") as client:
        for call in (client.create_game, lambda: next(client.watch_game(Hosted(game_id)))):
            with pytest.raises(Refused, match="not the server's operator key") as refused:
                call()
            assert refused.value.reason == "BAD_TOKEN"
        with pytest.raises(Refused, match="token or invite is not known"):
            client.get_game("made-up")


def test_a_blocking_referee_is_entered_once_and_before_use():
    referee, operator = BlockingReferee(MemoryStore(), Keys()), Caller.operator()
    for call in (referee.create_game, lambda caller: next(referee.finished_games(caller))):
        with pytest.raises(RuntimeError, match="with BlockingReferee"):
            call(operator)
    with referee:
        game_id = referee.create_game(operator, Setup(players={"S": Player()}, bots="NEW")).game_id
        with pytest.raises(RuntimeError, match="with `with`"):
            next(referee.watch_game(Caller.host(game_id)))
        with pytest.raises(RuntimeError, match="only once"), referee:
            pass
        assert referee.get_game(Caller.host(game_id)).hosted
    with pytest.raises(RuntimeError, match="only once"), referee:
        pass


def test_a_fork_under_a_watch_raises_instead_of_hanging(server, monkeypatch):
    with Client(server.address) as client:
        token = client.create_game().host_token
        monkeypatch.setattr("referee.client.transport.os", SimpleNamespace(getpid=lambda: -1))
        watch = client.watch_game(token)
        assert next(watch).entries  # a fork while it was idle is no mistake
        monkeypatch.undo()
        for call in (lambda: next(watch), client.get_server_info):
            with pytest.raises(RuntimeError, match="forked"):
                call()
