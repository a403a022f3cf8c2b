"""Random hands in every layout, cut short anywhere: each gives the plain record's result, or asks."""

import random

import pytest
from hypothesis import given, settings

from referee.audit import audit
from referee.engine.seats import SEATS
from tests.audit.written import PlayedHand, result
from tests.strategies import rule_sets, seeds

NAMES = (("Ann", "Bo", "Cy", "Aunt Di"), ("Wes", "DJ", "JD", "Tam"), ("KC", "Big Mike", "Trey", "Ray"))


def layouts(hand, rng, cut=None):
    """Each layout's text, and whether it leaves room for another reading."""
    plays = hand.plays[:cut]
    tricks = [plays[at : at + 4] for at in range(0, len(plays), 4)]
    contract, seats = hand.hand.contract, rng.sample(SEATS, 4)
    names = dict(zip(SEATS, rng.choice(NAMES), strict=True))
    gap = rng.choice([",", ";", "\t", "   ", " | "])
    winners = dict(enumerate(hand.result.trick_winners, 1))

    def text(rows, who=str, players=False, header=None):
        lines = [
            f"Rules: {hand.rules}",
            f"Dealer: {who(hand.hand.dealer)}",
            f"Bid: {who(contract.bidder)} {contract}",
        ]
        lines += ["Players: " + ", ".join(names.values())] * players + [gap.join(header or ())]
        return "\n".join([*lines, *(rows(number, trick) for number, trick in enumerate(tricks, 1))])

    def by_seat(order, *more):
        return lambda at, trick: gap.join(
            [str(at), *(each(trick) for each in more), *map(dict(trick).get, order)]
        )

    def in_order(at, trick):
        return gap.join([str(at), *(card for _, card in trick)])

    def leader(trick):
        return trick[0][0]

    def cards(trick):
        return " ".join(card for _, card in trick)

    name, places = names.get, ["1st", "2nd", "3rd", "4th"]
    yield text(lambda at, trick: f"{at}. {name(leader(trick))}: {cards(trick)}", name, True), False
    yield (
        text(lambda at, trick: f"Book {at}: " + ", ".join(f"{name(s)} {c}" for s, c in trick), name, True),
        len(tricks) < 2,
    )
    yield text(lambda at, trick: f"{at}. {leader(trick)}: {cards(trick)} - {winners[at]} won"), False
    yield (
        text(lambda at, trick: f"{at}. " + " ".join(f"{s}={dict(trick)[s]}" for s in seats)),
        len(tricks) < 2,
    )
    yield text(by_seat(seats), header=["Book", *seats]), False
    yield text(by_seat(seats, leader), header=["Book", "Leader", *seats]), False
    yield text(by_seat(SEATS), name, header=["Book", *names.values()]), False
    yield text(by_seat(seats), name, True, header=["", *map(name, seats)]), False
    yield text(in_order, header=["Book", *places]), False
    yield text(lambda at, trick: f"{at}. {cards(trick)}"), True
    yield text(in_order), True
    yield text(by_seat(SEATS)), True
    yield text(by_seat(SEATS, leader)), True
    yield text(by_seat(contract.bidder.clockwise)), True
    yield text(lambda at, trick: f"{at}. {cards(trick)}", name, True), True
    yield text(by_seat(SEATS)).replace(gap, " "), True


def outcome(text, is_whole, **answers):
    """A hand that stops may have two readings with one verdict, which differ only in who took which book."""
    verdict, _, _, findings, hands, score, winner = result(text, **answers)
    return verdict, findings, [hand if is_whole else hand[2:] for hand in hands], score, winner


def check_every_layout(rules, rng):
    hand = PlayedHand(rules, rng, renege_from=rng.choice([None, rng.randrange(30)]))
    cut = rng.choice([None, 4 * rng.randrange(1, rules.hand_size)])
    right = outcome(hand.record(cut), cut is None)
    for text, ambiguous in layouts(hand, rng, cut):
        report = audit(text)
        assert ambiguous or not report.questions, f"{text}\n{report.text()}"
        if not report.questions:
            assert outcome(text, cut is None) == right, f"{text}\n{report.text()}"
        for question in report.questions:
            outcomes = [outcome(text, cut is None, answers=[each.line]) for each in question.answers]
            assert right in outcomes, f"{text}\n{report.text()}"


@pytest.mark.slow
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(rule_sets, seeds)
def test_every_layout_gives_the_plain_records_result(rules, seed):
    check_every_layout(rules, random.Random(seed))
