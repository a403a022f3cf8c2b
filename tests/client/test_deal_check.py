"""A dishonest server: it replays a real game's events, with one thing changed."""

import json
from hashlib import sha256

import attrs
import pytest

from referee import Deal, Game, Rules, Seat
from referee.client import CheckFailed, Client
from referee.log.canonical import canonical
from referee.log.entries import GENESIS
from referee.protocol import Setup
from referee.v1 import game_pb2
from referee.v1 import referee_pb2 as pb
from tests.client.both_clients import bot_move, both_clients
from tests.client.mock import mock_server
from tests.servers import bearer


def played(server, setup):
    """North's ticket, and all that North was sent as one message."""
    with Client(server.address) as client:
        ticket = client.join_game(client.create_game(setup).invites["N"])
        with client.play(ticket) as watch:
            for view in watch.turns():
                watch.move(bot_move(view))
    whole = pb.WatchGameResponse()
    for message in server.stub.WatchGame(pb.WatchGameRequest(), metadata=bearer(ticket.token)):
        whole.MergeFrom(message)
    return ticket, whole, watch


@pytest.fixture(scope="module")
def honest(server):
    return played(server, Setup(Rules(max_hands=2, target=0), bots="ESW"))


@pytest.fixture
def game(honest):
    return honest[0], pb.WatchGameResponse.FromString(honest[1].SerializeToString())


def replaying(whole):
    def watch(request, context):
        rest = pb.WatchGameResponse(receipts=whole.receipts, prompt=whole.prompt)
        rest.events.extend(whole.events[request.after_seq :])
        yield rest

    return mock_server(WatchGame=watch)


def events(whole, kind):
    return [event for event in whole.events if event.WhichOneof("kind") == kind]


def first(whole, kind):
    return getattr(events(whole, kind)[0], kind)


def own_hand(dealt):
    return next(holding.cards.known for holding in dealt.hands if holding.cards.known)


def rewrite_entry_one(whole, **changes):
    """With a true hash, as an operator could at any time."""
    entry = json.loads(whole.events[0].game_created.entry)
    del entry["hash"]
    entry["event"] |= changes
    digest = sha256((GENESIS + canonical(entry)).encode()).hexdigest()
    whole.events[0].hash, whole.events[0].game_created.entry = digest, canonical({**entry, "hash": digest})
    return digest


def other_commitment(whole):
    rewrite_entry_one(whole, commitment="00" * 32)
    first(whole, "game_created").commitment = bytes(32)


def other_entry_under_the_same_hash(whole):
    created = first(whole, "game_created")
    created.entry = created.entry.replace(created.commitment.hex(), "00" * 32)
    created.commitment = bytes(32)


def swap_a_card(whole, hand=0):
    own_hand(events(whole, "dealt")[hand].dealt)[0] = events(whole, "hand_scored")[
        hand
    ].hand_scored.kitty.known[0]


def other_dealer(whole):
    dealt = first(whole, "dealt")
    dealt.dealer = dealt.dealer % 4 + 1


def other_kitty(whole):
    first(whole, "hand_scored").kitty.known[0] = own_hand(first(whole, "dealt"))[0]


def another_seat_plays_my_card(whole):
    east = next(
        e.card_played for e in events(whole, "card_played") if e.card_played.seat == game_pb2.SEAT_EAST
    )
    east.card = own_hand(first(whole, "dealt"))[0]


def another_seat_shows_my_card(whole):
    shown = {"seat": "SEAT_EAST", "cards": {"known": own_hand(first(whole, "dealt"))[:1]}}
    events(whole, "trick_won")[0].cards_shown.hands.add(**shown)


def join_of(whole, bot):
    return next(event for event in events(whole, "player_joined") if event.player_joined.bot == bot)


def setting(find, name, value):
    return lambda whole: setattr(find(whole), name, value)


CHEATS = {
    "another commitment": (other_commitment, "not the one that the invite promised"),
    "another entry 1": (other_entry_under_the_same_hash, "hash does not match"),
    "no entry 1": (setting(lambda w: first(w, "game_created"), "entry", ""), "not as it was written"),
    "another commitment announced": (
        setting(lambda w: first(w, "game_created"), "commitment", bytes(32)),
        "terms that the server announced",
    ),
    "deals passed off as given": (
        setting(lambda w: first(w, "game_created"), "given_deals", 9),
        "terms that the server announced",
    ),
    "entropy dropped": (
        setting(lambda w: join_of(w, False).player_joined, "entropy", b""),
        "entropy|to deal",
    ),
    "a join held back": (lambda w: join_of(w, True).ClearField("kind"), "before every seat's entropy"),
    "a picked hand": (swap_a_card, "cards of hand 1"),
    "a picked second hand": (lambda whole: swap_a_card(whole, 1), "cards of hand 2"),
    "a picked kitty": (other_kitty, "cards of hand 1"),
    "a picked dealer": (other_dealer, "to deal"),
    "a card that was dealt elsewhere": (another_seat_plays_my_card, "cards of hand 1"),
    "a card shown that was dealt elsewhere": (another_seat_shows_my_card, "cards of hand 1"),
    "a false secret": (setting(lambda w: first(w, "secret_revealed"), "secret", bytes(32)), "committed to"),
    "a secret withheld": (lambda w: events(w, "secret_revealed")[0].ClearField("kind"), "never revealed"),
    "the last secret withheld": (
        lambda w: events(w, "secret_revealed")[-1].ClearField("kind"),
        "never revealed",
    ),
    "a false signature": (setting(lambda w: w.receipts[0], "signature", "0" * 128), "false signature"),
    "a receipt for another history": (setting(lambda w: w.events[-1], "hash", "0" * 64), "another history"),
    "no receipt": (lambda whole: whole.receipts.pop(), "no receipt"),
    "a gap": (lambda whole: whole.events.pop(9), "entry 11 where entry 10 was due"),
    "a repeat": (lambda whole: whole.events.insert(9, whole.events[8]), "entry 9 where entry 10 was due"),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_is_caught_and_stays_caught(game, cheat):
    (ticket, whole), (change, complaint) = game, CHEATS[cheat]
    change(whole)
    with replaying(whole) as address, Client(address) as client:
        watch = client.watch_game(ticket)
        for _ in range(2):
            with pytest.raises(CheckFailed, match=complaint):
                next(watch)


@both_clients
async def test_the_honest_replay_passes_unless_another_key_is_expected(server, game, make_client):
    ticket, whole = game
    with replaying(whole) as address:
        async with make_client(address, public_key=server.keys.public_keys[0]) as client:
            watch = client.watch_game(ticket)
            assert sum([len(update.entries) async for update in watch]) == len(whole.events)
            assert watch.hands_checked == len(events(whole, "dealt")) and watch.entropy_counted
        async with make_client(address, public_key="ab" * 32) as client:
            with pytest.raises(CheckFailed, match="not signed with the server's key"):
                await anext(client.watch_game(ticket))


def test_entropy_that_the_server_put_in_our_place_is_caught(game):
    """The deals are true to the log here, so only the player can tell."""
    ticket, whole = game
    with (
        replaying(whole) as address,
        Client(address) as client,
        pytest.raises(CheckFailed, match="joined with"),
    ):
        next(client.watch_game(attrs.evolve(ticket, entropy=b"what we really sent")))


def test_a_later_releases_option_in_entry_one_is_no_cheat(game):
    ticket, whole = game
    rules = json.loads(first(whole, "game_created").entry)["event"]["rules"]
    ticket = attrs.evolve(ticket, first_hash=rewrite_entry_one(whole, rules={**rules, "rise_and_fly": True}))
    with replaying(whole) as address, Client(address) as client:
        assert next(client.watch_game(ticket)).entries
        first(whole, "game_created").commitment = bytes(32)
        with pytest.raises(CheckFailed, match="terms that the server announced"):
            next(client.watch_game(ticket))


def test_a_deal_that_a_later_option_may_have_changed_is_unproved_but_its_secret_must_hold(game):
    ticket, whole = game
    ticket = attrs.evolve(ticket, first_hash=rewrite_entry_one(whole, rules={"strip_deuces": True}))
    swap_a_card(whole)
    with replaying(whole) as address, Client(address) as client:
        watch = client.watch_game(ticket)
        list(watch)
        assert watch.hands_checked == len(events(whole, "dealt")) - 1
        first(whole, "secret_revealed").secret = bytes(32)
        with pytest.raises(CheckFailed, match="committed to"):
            next(client.watch_game(ticket))


def test_a_later_releases_event_may_move_cards_in_its_own_hand_only(game):
    ticket, whole = game
    another_seat_plays_my_card(whole)
    events(whole, "play_started")[1].ClearField("kind")
    with replaying(whole) as address, Client(address) as client:
        with pytest.raises(CheckFailed, match="cards of hand 1"):
            next(client.watch_game(ticket))
        events(whole, "play_started")[0].ClearField("kind")
        assert next(client.watch_game(ticket)).entries


def test_given_deals_and_jokers_set_aside_are_no_cheat(server):
    rules = Rules(max_hands=2, target=0, no_trump_jokers="set-aside", sport="always", bidding="level-only")
    dealt = Game(rules, seed=1).events[1]
    deal = Deal({seat: list(dealt.hands[seat]) for seat in Seat}, list(dealt.kitty))
    with Client(server.address) as client:
        ticket = client.join_game(client.create_game(Setup(rules, deals=[deal], bots="ESW")).invites["N"])
        with client.play(ticket) as watch:
            for view in watch.turns():
                keen = {"bidding": view.prompt.legal_moves[-1], "declaring": "uptown no trump"}
                watch.move(keen.get(view.phase) or bot_move(view))
        assert watch.hands_checked == client.get_game(ticket).hand_number - 1


@both_clients
async def test_unknown_events_are_skipped_and_only_the_final_event_ends_the_game(game, make_client):
    ticket, whole = game
    unknown = [event.seq for event in events(whole, "trick_won")]
    for seq in unknown:
        whole.events[seq - 1].ClearField("kind")
        whole.events[seq - 1].MergeFromString(b"\x9a\x06\x02hi")  # field 99
    cursors = []

    def in_pieces(request, context):
        """Each stream ends well, after an unknown event, and says that the game is over."""
        cursors.append(request.after_seq)
        until = next((seq for seq in unknown[::8] if seq > request.after_seq), len(whole.events))
        piece = whole.events[request.after_seq : until]
        receipts = [each for each in whole.receipts if request.after_seq < each.seq <= until]
        yield pb.WatchGameResponse(events=piece, receipts=receipts, prompt=whole.prompt)

    with mock_server(WatchGame=in_pieces) as address:
        async with make_client(address) as client:
            watch = client.watch_game(ticket)
            seqs = [entry.seq async for update in watch for entry in update.entries]
    assert seqs == [event.seq for event in whole.events if event.seq not in unknown]
    assert cursors == [0, *unknown[::8]] and watch.end is not None
