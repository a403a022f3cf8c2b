"""Random hands under random rules: a renege is found, and nothing else ever is."""

import random
import re

import pytest
from hypothesis import given, settings

from referee.audit import audit
from referee.engine.events import CardPlayed, TrickWon
from referee.engine.seats import SEATS
from tests.audit.written import PlayedHand, answered
from tests.strategies import rule_sets, seeds

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def accusations(report):
    assert report.verdict != "unreadable", report.text()
    return [(each.reason, each.trick, each.seat, each.card) for each in report.findings]


def in_order_of_play(text):
    """Only rows with no leaders may be asked about, and only whether they are columns."""
    report = audit(text)
    if not report.questions:
        return report
    assert not re.search(r"(?m)^[0-9]+\. [NESW]:[ ?]*[^ ?\n]", text), text
    return answered(text, "Rows: in order of play")


def check_a_planted_renege(rules, rng):
    hand = PlayedHand(rules, rng, renege_from=rng.randrange(30))
    report = in_order_of_play(hand.record(leaders=rng.random() < 0.5))
    assert accusations(report) == ([hand.renege] if hand.renege else [])
    (audited,) = report.hands
    assert (audited.trick_winners, audited.books, audited.points) == (
        hand.result.trick_winners,
        hand.result.books,
        hand.result.points,
    )
    if hand.renege:
        _, trick, seat, _ = hand.renege
        proof = report.findings[0].proof
        assert audited.ruling.offenders is seat.team
        assert proof.trick > trick
        assert (seat, proof.card) in hand.plays[4 * proof.trick - 4 : 4 * proof.trick]


def check_a_legal_hand(rules, rng):
    hand = PlayedHand(rules, rng)
    cut, deal, left = (
        rng.randrange(len(hand.plays) + 1),
        rng.random() < 0.4,
        rng.sample(SEATS, rng.randrange(5)),
    )
    report = in_order_of_play(hand.record(cut, deal=deal, left=left, leaders=rng.random() < 0.5))
    assert accusations(report) == []
    assert report.verdict == "clean" or not (deal or len(left) == 4)
    drawn = report.hands[0].states()[-1]
    assert drawn.trick == () or [play.card for play in drawn.trick] == [
        card for _, card in hand.plays[cut - cut % 4 : cut]
    ]
    for seat in SEATS:
        truly = hand.holdings[cut][seat]
        assert drawn.holdings[seat].count == truly.count
        assert set(drawn.holdings[seat]) <= set(truly)


def check_partial_knowledge(rules, rng):
    """Whatever is left out, the truth is neither contradicted nor cleared."""
    hand = PlayedHand(rules, rng, renege_from=rng.choice([None, rng.randrange(30)]))
    cut = rng.choice([len(hand.plays), rng.randrange(len(hand.plays))])
    text = hand.record(
        cut,
        deal=rng.random() < 0.6,
        left=rng.sample(SEATS, rng.randrange(3)),
        forgotten=rng.sample(range(cut), min(cut, rng.choice([0, 1, 1, 2, 5, 20]))),
        leaders=rng.random() < 0.7,
    )
    lines = []
    for line in text.splitlines():
        key, _, cards = line.partition(": ")
        if (
            key.startswith(("North", "East", "South", "West", "Kitty", "Discards", "Left"))
            and rng.random() < 0.3
        ):
            line = f"{key}: {' '.join(card for card in cards.split() if rng.random() < 0.6)}"
        if not (key in ("Set aside", "Bids") and rng.random() < 0.3):
            lines.append(line)
    report = in_order_of_play("\n".join(lines))
    reneged = hand.renege and hand.renege_at < cut
    assert [each[1:3] for each in accusations(report)] in ([], [hand.renege[1:3]] if reneged else [])
    assert not (reneged and report.verdict == "clean")
    assert report.verdict != "unproved" or report.unchecked
    winners = report.hands[0].trick_winners
    assert winners == hand.result.trick_winners[: len(winners)]
    assert report.hands[0].states()


def check_forgotten_tricks(rules, rng):
    """A renege is found if its trick and a proof are recalled with their leaders, whatever lies between."""
    hand = PlayedHand(rules, rng, renege_from=rng.choice([None, rng.randrange(30)]))
    cut = rng.choice([len(hand.plays), rng.randrange(1, len(hand.plays))])
    tricks = range((cut + 3) // 4)
    lost = {at for at in tricks if rng.random() < rng.choice([0.2, 0.7])}
    unled = {at for at in tricks if rng.random() < (0.9 if at in lost else 0.3)}
    forgotten = {at for at in range(cut) if at // 4 in lost or rng.random() < 0.03}
    left = rng.sample(SEATS, rng.randrange(3))
    text = hand.record(cut, deal=rng.random() < 0.3, left=left, forgotten=forgotten, unled=unled)
    report = in_order_of_play(text)
    found = [each[1:3] for each in accusations(report)]
    reneged = hand.renege and hand.renege_at < cut
    assert found in ([], [hand.renege[1:3]] if reneged else [])
    assert not (reneged and report.verdict == "clean")
    if reneged and hand.renege[0] == "MUST_FOLLOW_SUIT":
        at, seat, ranking = hand.renege_at, hand.renege[2], hand.hand.contract.ranking
        sure = {each for each in range(cut) if each not in forgotten and each // 4 not in unled}
        led = ranking.suit_of[hand.plays[at - at % 4][1]]
        proofs = [hand.plays[each] for each in sure if each > at and hand.plays[each][0] is seat]
        if led and {at, at - at % 4} <= sure and any(ranking.suit_of[card] is led for _, card in proofs):
            assert found == [hand.renege[1:3]]
    (audited,) = report.hands
    assert audited.trick_winners == hand.result.trick_winners[: len(audited.trick_winners)]
    assert audited.books in (None, hand.result.books)
    played = 0
    for event, state in zip(audited.events, audited.states(), strict=True):
        played += isinstance(event, CardPlayed)
        if isinstance(event, TrickWon):
            assert event.seat in (None, hand.result.trick_winners[event.trick - 1])
            for seat in SEATS:
                drawn, truly = state.holdings[seat], hand.holdings[played][seat]
                assert drawn.count == truly.count and set(drawn) <= set(truly)


@quick
@given(rule_sets, seeds)
def test_a_planted_renege_is_found_from_the_books_alone(rules, seed):
    check_a_planted_renege(rules, random.Random(seed))


@quick
@given(rule_sets, seeds)
def test_a_legal_hand_cut_off_anywhere_is_never_accused(rules, seed):
    check_a_legal_hand(rules, random.Random(seed))


@quick
@given(rule_sets, seeds)
def test_forgotten_cards_and_short_lists_neither_accuse_the_innocent_nor_clear_the_guilty(rules, seed):
    check_partial_knowledge(rules, random.Random(seed))


@pytest.mark.slow
@settings(quick, max_examples=150)
@given(rule_sets, seeds)
def test_forgotten_tricks_hide_no_proved_renege_and_accuse_no_legal_hand(rules, seed):
    check_forgotten_tricks(rules, random.Random(seed))
