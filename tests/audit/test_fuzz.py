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
from tests.records.test_evenings import NAMED, TEAMS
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
    *("Game 2\n", "Round 2, table 3\n", "Ended: time\n", "Forfeit: Us\n", "Bye: Jets\n", "Winner: Them\n"),
    *(
        "Penalty: NS 2\n",
        "Renege: N\n",
        "Ruling: 2 books\n",
        "Substitute: Eve for Cy\n",
        " (hand 2)",
        " (game 2)",
    ),
    *("misdeal", "made", "set", "+1", "Total", "no jokers\n", "Rules: target=0\n", "New game: line 3\n"),
]
SHEETS = [
    POINTS,
    TOTALS.replace(",", "  "),
    f"Round 1\n{TEAMS}3,misdeal\nPenalty: Sharks 2\nTotal,,,,3,4\nEnded: time\nRound 2\n{TEAMS}Forfeit: Jets\n",
    f"{NAMED}1,Ada,4 no,+1,\nRenege: Bo\nSubstitute: Eve for Cy\n2,Eve,3,-2,Di reneged\nWinner: Ada\n",
    "Game,Hand,Who,Bid,Made,Us,Them\n1,1,Us,4,5,5,0\n1,2,Them,4,set,5,-4\n,Penalty,,,,3,-4\n2,1,Us,3,7,7,0\n",
    ",Jets,,,Owls,,\nHand,Bid,Books,Points,Bid,Books,Points\n1,4,11,5,,,\n2,,,,4,9,-4\n",
    "Teams: Jets vs Owls\n1. Jets bid 4, made 5\n2. misdeal\n3. Owls bid 3 no, set\nJets 5, Owls -3\n",
    "Hand,Us,Them\n1,4,0\n2,4,5\n3,9,5\n",
    "Round 1\nSharks 7, Jets 3\nOwls 2, Bees 7\n",
    "Round,Table,Team,Score,Team,Score\n1,1,Sharks,7,Jets,3\n1,2,Owls,-7,Bees,2\n2,,Jets,,bye,\n",
    "Round,Table,Team,Score\n1,1,Sharks,7\n1,1,Jets,3\n",
    f"Round 1\n{TEAMS}Round 2 (Owls)\n1,Sharks,4,13,7,0\nRound 3\nNew team: Bees for Jets\n1,Bees,4,13,0,7\n",
    f"{NAMED}1,Ada,4,13,\nRound 2 vs Eve & Flo\n1,Eve,4,13,\nRound 3\nOwls\n1,Cy,4,13,\n",
    "Bidder,Bid,Books,Us,Them\nUs,4,10,4,0\nPenalty,,,-2,\nPenalty: Us 2\nEnded: time\nThem,3,9,0,3\n",
    "Round 1\nTotal Chaos 5, Jets 5\nJets won the tiebreak\nRound 2\nBye: Owls and Bees\n",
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


def examine_with_answers(text, rng, **options):
    """An answer that is offered is one that can be read, and its question is not asked again."""
    answers = []
    while (report := examine(text, answers=answers, **options)).questions and len(answers) < 3:
        answer = rng.choice(report.questions[0].answers).line
        assert answer not in answers, text
        answers.append(answer)
    assert not any(f"The answer '{answer}" in report.summary for answer in answers), text


def fuzz_sheets(rng, rounds):
    for _ in range(rounds):
        text = damaged(rng.choice(SHEETS), rng)
        examine_with_answers(text, rng, rules=random_rules(rng) if rng.random() < 0.1 else None)


def fuzz_records(rng, rounds):
    samples = [path.read_text("utf-8") for path in sorted(SAMPLES.iterdir()) if path.suffix != ".json"]
    for _ in range(max(rounds // 100, 3)):
        hand = PlayedHand(random_rules(rng), rng, renege_from=9)
        samples.append(hand.record(rng.choice([None, 17]), deal=True, left=SEATS, forgotten=[3]))
        samples += [text for text, _ in rng.sample(list(layouts(hand, rng)), 3)]
    samples += [f"{BAD}Claim: N", f"{BAD}Books: NS 13", EXPORT * 2]
    for _ in range(rounds):
        text = damaged(rng.choice([*samples, *[EXPORT] * (len(samples) // 3)]), rng)
        examine_with_answers(
            text,
            rng,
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


def test_damaged_sheets():
    assert all(audit(text).questions or audit(text).verdict != "unreadable" for text in SHEETS)
    fuzz_sheets(random.Random(1), 300)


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
    fuzz_sheets(rng, 6000)
    fuzz_logs(rng, 2000)
    for _ in range(600):
        properties.check_a_planted_renege(random_rules(rng), rng)
        properties.check_a_legal_hand(random_rules(rng), rng)
        check_every_layout(random_rules(rng), rng)
        check_a_stopped_hand(random_rules(rng), rng)
        properties.check_partial_knowledge(random_rules(rng), rng)
        properties.check_partial_knowledge(random_rules(rng), rng)
