"""Random hands in every layout: each gives the plain record's result, or a refusal, and never another verdict."""

import random

from hypothesis import given, settings

from referee.audit import audit
from referee.engine.seats import SEATS
from tests.audit.written import PlayedHand, result
from tests.strategies import rule_sets, seeds

NAMES = dict(zip(SEATS, ("Ann", "Bo", "Cy", "Aunt Di"), strict=True))


def layouts(hand, rng):
    """Each layout's text, and whether it leaves room for another reading."""
    tricks = [hand.plays[at : at + 4] for at in range(0, len(hand.plays), 4)]
    contract, seats = hand.hand.contract, rng.sample(SEATS, 4)
    gap = rng.choice([",", ";", "\t", "   ", " | "])
    winners = dict(enumerate(hand.result.trick_winners, 1))

    def text(rows, who=str, players=False, header=None):
        lines = [
            f"Rules: {hand.rules}",
            f"Dealer: {who(hand.hand.dealer)}",
            f"Bid: {who(contract.bidder)} {contract}",
        ]
        lines += ["Players: " + ", ".join(NAMES.values())] * players + [gap.join(header or ())]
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

    name, places = NAMES.get, ["1st", "2nd", "3rd", "4th"]
    yield text(lambda at, trick: f"{at}. {name(leader(trick))}: {cards(trick)}", name, True), False
    yield (
        text(lambda at, trick: f"Book {at}: " + ", ".join(f"{name(s)} {c}" for s, c in trick), name, True),
        False,
    )
    yield text(lambda at, trick: f"{at}. {leader(trick)}: {cards(trick)} - {winners[at]} won"), False
    yield text(lambda at, trick: f"{at}. " + " ".join(f"{s}={dict(trick)[s]}" for s in seats)), False
    yield text(by_seat(seats), header=["Book", *seats]), False
    yield text(by_seat(seats, leader), header=["Book", "Leader", *seats]), False
    yield text(by_seat(SEATS), name, header=["Book", *NAMES.values()]), False
    yield text(by_seat(seats), name, True, header=["", *map(name, seats)]), False
    yield text(in_order, header=["Book", *places]), False
    yield text(lambda at, trick: f"{at}. {cards(trick)}"), True
    yield text(in_order), True
    yield text(by_seat(SEATS)), True
    yield text(by_seat(SEATS, leader)), True


def check_every_layout(rules, rng):
    hand = PlayedHand(rules, rng, renege_from=rng.choice([None, rng.randrange(30)]))
    right = result(hand.record())
    for text, ambiguous in layouts(hand, rng):
        read = result(text)
        assert read == right or (ambiguous and "may be columns" in read[1]), f"{text}\n{audit(text).text()}"


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(rule_sets, seeds)
def test_every_layout_gives_the_plain_records_result(rules, seed):
    check_every_layout(rules, random.Random(seed))
