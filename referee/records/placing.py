"""A hand's typed tricks put in their places, as the settings say or else as the format does."""

from collections.abc import Mapping
from itertools import permutations

from referee.engine.seats import SEATS, Seat
from referee.records.record import UNKNOWN, NotedTrick, PossibleAnswer, Unreadable
from referee.records.settings import BY_SEAT
from referee.records.tricks import TypedTrick

ROWS = ("row", "led row")


def in_places(typed: Mapping[int, TypedTrick], line: int, chosen: Mapping[str, str]) -> list[NotedTrick]:
    """By number from 1, with `? ? ? ?` for each that is left out. `line` is the hand's."""
    last = max((number for number, trick in typed.items() if trick.cards), default=0)
    named_first = chosen.get("Named first") or ("neither" if has_one_order(typed) else "leader")
    tricks = []
    for number in range(1, last + 1):
        trick = _as_chosen(typed.get(number, TypedTrick(line, (UNKNOWN,) * 4)), chosen)
        cards, seats, leader = trick.cards, trick.seats, trick.leader
        if seats:
            played = dict(zip(seats, cards, strict=True))
            leader = leader or (seats[0] if trick.form == "labels" and named_first == "leader" else None)
            order = (leader or Seat.N).clockwise
            due = order if number < last else order[: max(map(order.index, seats)) + 1] if leader else ()
            seats += tuple(seat for seat in due if seat not in played)
            cards = tuple(played.get(seat, UNKNOWN) for seat in seats)
        elif number < last and len(cards) < 4:
            raise Unreadable(
                trick.line,
                f"Trick {number} has {len(cards)} of its 4 cards, yet play goes on. "
                "Write ? for each card that nobody recalls.",
            )
        tricks.append(NotedTrick(leader, cards, trick.line, seats, True, trick.winners))
    return tricks


def _as_chosen(trick: TypedTrick, chosen: Mapping[str, str]) -> TypedTrick:
    first = BY_SEAT.get(chosen.get("Rows", ""))
    if trick.form in ROWS and trick.leader and chosen.get("Named first") == "winner":
        trick = trick._replace(leader=None, winners=trick.winners or frozenset([trick.leader]))
    if trick.form == "columns" and chosen.get("Rows") == "in order of play":
        return trick._replace(seats=())
    if trick.form in ROWS and first and (len(trick.cards) == len(SEATS) or trick.slots):
        return trick._replace(seats=tuple(first.clockwise[at] for at in trick.slots or range(len(SEATS))))
    if trick.slots:  # a gap before a card would hand that card to the wrong seat
        raise Unreadable(
            trick.line,
            "This trick is short and has a gap. Write ? for each card that nobody recalls. "
            "Or are the rows columns, one for each seat?",
            [PossibleAnswer(f"Columns {how}", f"Rows: {how}") for how in BY_SEAT],
        )
    return trick


def has_one_order(typed: Mapping[int, TypedTrick]) -> bool:
    """Whether the cards are given with their seats in a fixed order, which then does not tell who led."""
    labels = {
        number: trick.seats for number, trick in typed.items() if trick.form == "labels" and not trick.leader
    }
    if len(labels) < 2:
        return 1 in labels
    return any(
        all(seats == tuple(seat for seat in order if seat in seats) for seats in labels.values())
        for order in permutations(SEATS)
    )


def order_shown(typed: Mapping[int, TypedTrick]) -> tuple[Seat, ...]:
    """The seats clockwise, where cards that are named in order of play show that they are not N, E, S, W."""
    orders = {trick.seats for trick in typed.values() if trick.form == "labels" and len(trick.seats) == 4}
    from_north = {seats[seats.index(Seat.N) :] + seats[: seats.index(Seat.N)] for seats in orders}
    return from_north.pop() if len(orders) > 1 and len(from_north) == 1 and SEATS not in from_north else ()
