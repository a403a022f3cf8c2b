"""The vectors of spec/log.md, checked twice: by the code, and by the page's own recipes with other libraries."""

import hmac
import json
import re
from hashlib import sha256
from itertools import count

import attrs
import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from referee.dealing import SecretChain, mix_entropy, next_deal, shuffled
from referee.engine.cards import deck
from referee.engine.events import Dealt, Ending
from referee.engine.rules import OPTIONS
from referee.log.canonical import canonical, read_object
from referee.log.codec import TYPES, event_from_json, event_to_json
from referee.log.entries import chain, read_entries
from referee.log.events import SecretRevealed, hides_something
from referee.log.order import Due, next_step
from referee.log.seal import Signer
from referee.log.table import replay
from tests.needs import ROOT

PAGE = (ROOT / "spec" / "log.md").read_text(encoding="utf-8")
VECTORS = dict(re.findall(r"<!-- vector: (\w+) -->\n```\w+\n(.*?)\n```", PAGE, re.DOTALL))
*LINES, SEAL = VECTORS["log"].split("\n")
SECRETS = {name: bytes.fromhex(digits) for name, digits in json.loads(VECTORS["secrets"]).items()}
DRAWS = json.loads(VECTORS["draws"])
EVENTS = [json.loads(line)["event"] for line in LINES] + [*map(json.loads, VECTORS["events"].split("\n"))]
DECK = ["BJ", "LJ", *(rank + suit for suit in "SHDC" for rank in "AKQJT98765432")]


def without(fields, key):
    return {name: value for name, value in fields.items() if name != key}


def test_the_page_has_each_id_that_the_code_cites():
    assert re.findall(r"^\*\*(LOG-\d+)\*\* ", PAGE, re.MULTILINE) == [f"LOG-{n}" for n in range(1, 12)]


def test_canonical_form():
    given, wanted = VECTORS["canonical"].split("\n")
    assert canonical(read_object(given)) == wanted == rfc8785.dumps(json.loads(given)).decode()


def test_every_line_is_canonical():
    for line in [*LINES, SEAL, VECTORS["receipt"], *VECTORS["events"].split("\n")]:
        assert rfc8785.dumps(json.loads(line)).decode() == line


def test_the_table_of_events_lists_every_type_and_field():
    listed = {}
    for kind, name in re.findall(
        r"^\|(?: `(\w+)`)? \| `(\w+)` \|", PAGE.split("### Events")[1].split("###")[0], re.M
    ):
        if kind:
            fields = listed[kind] = []
        fields.append(name)
    assert listed == {name: [field.name for field in attrs.fields(kind)] for name, kind in TYPES.items()}
    reasons = re.search(r"^\| `game_ended` \| `reason` \|(.*)", PAGE, re.MULTILINE)[1]
    assert re.findall("`(.*?)`", reasons) == list(Ending)


@pytest.fixture
def options_of_the_example(monkeypatch):
    """The vectors are signed, and stay as they are when an option is added."""
    monkeypatch.setattr("referee.engine.rules.OPTIONS", {name: OPTIONS[name] for name in EVENTS[0]["rules"]})


def test_every_type_has_an_example_that_the_code_reads_and_writes_alike(options_of_the_example):
    assert {event["type"] for event in EVENTS} == TYPES.keys()
    assert [event_to_json(event_from_json(event)) for event in EVENTS] == EVENTS


def test_the_salted_types_are_those_that_hide_something():
    hiding = {event["type"] for event in EVENTS if hides_something(event_from_json(event))}
    salted = re.search(r"^\| `salt` \|(.*)", PAGE, re.MULTILINE)[1]
    hidden = " ".join(re.findall(r"^\| (`.*?) \|", PAGE.split("## Who sees what")[1], re.MULTILINE))
    assert hiding == set(re.findall("`(.*?)`", salted)) == set(re.findall("`(.*?)`", hidden))


def test_the_chain_by_the_recipe():
    previous, hashed = "0" * 64, []
    for seq, entry in enumerate(map(json.loads, LINES), 1):
        hashed.append(previous.encode() + rfc8785.dumps(without(entry, "hash")))
        previous = sha256(hashed[-1]).hexdigest()
        assert (entry["seq"], entry["hash"]) == (seq, previous)
    assert hashed[1].decode() == VECTORS["preimage"]


def test_the_code_writes_the_example_byte_for_byte(monkeypatch, options_of_the_example):
    salts = (bytes.fromhex(salt) for salt in re.findall('"salt":"(.*?)"', VECTORS["log"]))
    monkeypatch.setattr("referee.log.entries.os.urandom", lambda size: next(salts))
    written = [None]
    for entry in read_entries(LINES):
        written += chain(written[-1], [entry.event], entry.time)
    assert [entry.line for entry in written[1:]] == LINES


@pytest.mark.parametrize(
    ("label", "signed"), [("seal", json.loads(SEAL)["seal"]), ("receipt", json.loads(VECTORS["receipt"]))]
)
def test_signatures_by_the_recipe(label, signed):
    message = f"bid-whist-referee {label} v1\n".encode() + rfc8785.dumps(without(signed, "signature"))
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signed["key"]))
    key.verify(bytes.fromhex(signed["signature"]), message)
    assert signed["hash"] == json.loads(LINES[signed["seq"] - 1])["hash"]


def test_the_code_signs_the_same():
    signer = Signer(bytes.fromhex(re.search(r"private key is the 32 bytes `(\w+)`", PAGE)[1]))
    entries = read_entries(LINES)
    game_id = entries[0].event.game_id
    assert signer.seal(game_id, entries[-1], entries[-1], over=True).line == SEAL
    assert attrs.asdict(signer.receipt(game_id, entries[10])) == json.loads(VECTORS["receipt"])


def test_secrets():
    by_recipe = {500: SECRETS["secret(500)"]}
    for hand in range(499, -1, -1):
        by_recipe[hand] = sha256(by_recipe[hand + 1]).digest()
    for name, secret in SECRETS.items():
        hand = 0 if name == "commitment" else int(name[7:-1])
        assert secret == by_recipe[hand] == SecretChain(by_recipe[500]).secret(hand)
    chain = SecretChain(by_recipe[500])
    for hand in [*range(501), *by_recipe]:  # up and down, as it remembers where it has been
        assert chain.secret(hand) == by_recipe[hand]
    assert EVENTS[0]["commitment"] == SECRETS["commitment"].hex()


@pytest.mark.parametrize(("draw", "items"), [*zip(DRAWS, [DECK, "NESW", DECK, DECK[2:]], strict=True)])
def test_draws(draw, items):
    secret, entropy = bytes.fromhex(draw["secret"]), bytes.fromhex(draw["entropy"])
    label = draw["label"].encode()

    def block(number):
        return hmac.new(secret, label + b"\0" + entropy + number.to_bytes(4, "big"), sha256).digest()

    stream = (byte for number in count() for byte in block(number))
    order = list(items)
    for size in range(len(order), 1, -1):
        pick = next(byte for byte in stream if byte < 256 - 256 % size) % size
        order[size - 1], order[pick] = order[pick], order[size - 1]
    assert block(0).hex() == draw["block(0)"]
    assert draw["shuffled"].split() == order == shuffled(items, secret, label, entropy)


def test_the_draws_are_the_first_deal_of_the_example():
    cards, seats, draw_order = (draw["shuffled"].split() for draw in DRAWS[:3])
    dealt = next(event for event in EVENTS if event["type"] == "dealt")
    piles = [sorted(cards[at : at + 12], key=DECK.index) for at in range(0, 54, 12)]
    assert piles == [*(dealt["hands"][seat] for seat in "NESW"), dealt["kitty"]]
    assert (dealt["dealer"], dealt["draw_order"]) == (seats[0], draw_order)
    added = {event["seat"]: event["entropy"] for event in EVENTS if event["type"] == "player_joined"}
    assert DRAWS[0]["entropy"] == "".join(f"{len(added[seat]) // 2:02x}{added[seat]}" for seat in "NESW")
    assert list(deck(2)) == DECK


def test_the_example_is_what_the_referee_would_write():
    events = [entry.event for entry in read_entries(LINES)]
    deals = 0
    for at, event in enumerate(events[1:], 1):
        table = replay(events[:at])
        step = next_step(table)
        if isinstance(event, Dealt):
            deals += 1
            assert step is Due.DEAL
            assert event == next_deal(table.game, SECRETS[f"secret({deals})"], mix_entropy(table.entropy))
        elif isinstance(event, SecretRevealed):
            assert table.secret_due
            assert event == SecretRevealed(deals, SECRETS[f"secret({deals})"])
        else:
            assert step in (None, event)
    assert deals == 2
