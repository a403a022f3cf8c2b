"""Damaged files: never a traceback, and never a silent misread."""

import json
import random

import pytest

from referee.audit import audit
from referee.engine.seats import SEATS
from referee.log.codec import event_from_json, event_to_json
from referee.log.entries import chain
from referee.log.events import TurnClock
from referee.log.files import log_text
from tests.audit.record import test_properties as properties
from tests.audit.record.test_claims import BAD, check_a_stopped_hand
from tests.audit.served import KEY, SIGNER, Server
from tests.audit.written import EXPORT, RENEGE, SAMPLES, WHOLE, PlayedHand, result
from tests.records.test_layouts import check_every_layout, layouts
from tests.records.test_sheets import POINTS, TOTALS
from tests.strategies import random_rules

BITS = [
    *'?:=,.-#[]{}"\\%0123456789NESWJ♠♥↑↓ \n\t\x00\x1b\u2028\ufeff²٣',
    *(
        "pass",
        "Hand 2\n",
        "Left N:",
        "BJ",
        "LJ",
        " for ",
        "no trump",
        "aces low",
        "9" * 50,
        "Set aside: N BJ\n",
    ),
    *(
        "Bids: pass, pass, pass, pass\n",
        "Dealer: S\n",
        "Score: NS 6, EW -6\n",
        "Books: EW 2\n",
        *(
            "Players: Ann, Bo, Cy, Di\n",
            "Book 1: kitty\n",
            "Claim: E\n",
            "Concede: N\n",
            " - N won",
            " (E led)",
            ";",
            "|",
        ),
        "13. ",
        "? ? ? ?",
    ),
]


def damaged(text, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        parts = rng.choice(
            [list(text), text.splitlines(keepends=True), [f"{each} " for each in text.split(" ")]]
        )
        if not parts:
            break
        at, other = rng.randrange(len(parts)), rng.randrange(len(parts))
        match rng.randrange(6):
            case 0:
                del parts[at]
            case 1:
                parts.insert(at, parts[other])
            case 2:
                parts[at], parts[other] = parts[other], parts[at]
            case 3:
                parts[at] = rng.choice(BITS)
            case 4:
                parts.insert(at, rng.choice(BITS))
            case 5:
                del parts[at : at + rng.choice([3, 10_000])]
        text = "".join(parts)
    return text


def examine(data, **options):
    report = audit(data, **options)
    assert json.dumps(report.to_json())
    assert all(line.isprintable() for line in report.text().split("\n"))
    assert bool(report.findings) == (report.verdict not in ("clean", "unproved"))
    for hand in report.hands:
        assert len(hand.states()) == len(hand.events)
    return report


def fuzz_records(rng, rounds):
    samples = [path.read_text("utf-8") for path in sorted(SAMPLES.iterdir()) if path.suffix != ".json"]
    for _ in range(max(rounds // 100, 3)):
        hand = PlayedHand(random_rules(rng), rng, renege_from=9)
        samples.append(hand.record(rng.choice([None, 17]), deal=True, left=SEATS, forgotten=[3]))
        samples += [text for text, _ in rng.sample(list(layouts(hand, rng)), 3)]
    samples += [POINTS, TOTALS.replace(",", "  "), f"{BAD}Claim: N", f"{BAD}Books: NS 13", EXPORT * 2]
    for _ in range(rounds):
        text = damaged(rng.choice([*samples, *[EXPORT] * (len(samples) // 3)]), rng)
        examine(
            text,
            rules=random_rules(rng) if rng.random() < 0.1 else None,
            solve=rng.random() < 0.03,
            budget=200,
        )
        examine(rng.randbytes(rng.randrange(60)))


def fuzz_logs(rng, rounds):
    """The forger has the key, so damage gets past the chain and the seal, to the judge."""
    for _ in range(max(rounds // 100, 1)):
        server = Server(random_rules(rng), rng.random(), pause=rng.random() < 0.5, clock=TurnClock(1))
        server.play(lambda game: game.hand.number > 1)
        events = [entry.event for entry in server.entries]
        for _ in range(100):
            entries = chain(None, forged(events, rng), server.now)
            seal = SIGNER.seal(events[0].game_id, entries[-1], entries[-1], rng.random() < 0.5)
            examine(log_text([*(entry.line for entry in entries), seal.line]), public_key=KEY)
        examine(damaged(server.export(), rng))


def forged(events, rng):
    events = list(events)
    for _ in range(rng.choice([1, 2, 6])):
        at, other = rng.randrange(len(events)), rng.randrange(len(events))
        fields, donor = event_to_json(events[at]), event_to_json(events[other])
        key = rng.choice(list(fields))
        fields[key] = rng.choice(
            [donor.get(key), "N", "E", "BJ", "9 uptown", "pass", 0, -1, 10**14, None, [], ""]
        )
        try:
            changed = [event_from_json(fields)]
        except ValueError:
            changed = []
        events[at : at + 1] = rng.choice([changed, changed, [], [events[other]], [events[other], events[at]]])
    return events


def test_damaged_records():
    fuzz_records(random.Random(1), 300)


def test_forged_logs():
    fuzz_logs(random.Random(1), 200)


@pytest.mark.parametrize("text", [WHOLE, RENEGE], ids=["whole", "renege"])
def test_one_slip_in_the_start_of_a_line_is_never_misread(text):
    """The line is still understood, or it is named."""
    right, lines = result(text), text.splitlines()
    for number, line in enumerate(lines[:14]):
        label, colon, value = line.partition(":")
        for at in range(len(label) if colon else 0):
            for slip in (label[:at] + label[at + 1 :], label[:at] + "x" + label[at:]):
                report = result("\n".join([*lines[:number], f"{slip}:{value}", *lines[number + 1 :]]))
                assert report == right or report[1].startswith(f"Line {number + 1}:"), slip


@pytest.mark.long
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("seed", range(4))
def test_at_length(seed):
    rng = random.Random(seed + 100)
    fuzz_records(rng, 6000)
    fuzz_logs(rng, 2000)
    for _ in range(600):
        properties.check_a_planted_renege(random_rules(rng), rng)
        properties.check_a_legal_hand(random_rules(rng), rng)
        check_every_layout(random_rules(rng), rng)
        check_a_stopped_hand(random_rules(rng), rng)
        properties.check_partial_knowledge(random_rules(rng), rng)
        properties.check_partial_knowledge(random_rules(rng), rng)
