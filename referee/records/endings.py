"""The lines that may end a game. Where rows with no numbers go on below one, they may be the next game's."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from referee.engine.seats import Tally, Team
from referee.records.lines import Line
from referee.records.record import Count, HandRecord
from referee.records.seating import Seating
from referee.records.tokens import Phrases
from referee.records.words import MARKS

ENDINGS = Phrases.of(
    {
        "time": "time, on time, by time, at time, time called, time was called, time limit",
        "abandoned": "abandoned",
    }
)
_OVER = Phrases.of(
    {
        True: "game over, end of game, end of the game, end of round, end of the round, "
        "new game, next game, another game, rematch, new round, next round"
    }
)
_WON = Phrases.of({True: "win, wins, won, win the game, wins the game, won the game"})
_HANDS_LOOKED_AT = 50
"""For the next totals, which keeps the cost linear."""


class Break(NamedTuple):
    """A line that may end a game, between two of its rows."""

    line: int
    hand: int
    """The index of the hand below it."""
    says_so: bool
    """As `Ended` does. A `Total` may be a subtotal, and a `Winner` that of one hand."""


def says_ended(line: Line) -> bool:
    return bool(line.field and line.field.key == "ended" and not line.field.is_blank)


def breaks_in(
    lines: Sequence[Line], hands: Sequence[HandRecord], unnumbered: Collection[int], seating: Seating
) -> Iterator[Break]:
    """`unnumbered` are the lines of the rows that have no number. A table may finish a hand after time is called."""
    if not unnumbered:
        return
    rows = {hand.line: at for at, hand in enumerate(hands)}
    winners = {said.line for hand in hands for said in hand.winners}
    totals = {said.line for hand in hands for said in hand.totals}
    below: list[list[Line]] = [[] for _ in hands]
    at = None
    for line in sorted((line for line in lines if not line.is_answer), key=lambda line: line.number):
        if line.number in rows:
            at = rows[line.number]
        elif at is not None:
            below[at].append(line)
            winners |= {line.number} if _tells_who_won(line, seating) else set()
    played = (own for hand, own in zip(hands, below, strict=True) if not hand.calls)
    if all(any(line.number in winners for line in own) for own in played):
        winners.clear()  # each is about its hand
    for at, (hand, own) in enumerate(zip(hands[1:], below, strict=False), 1):
        for line in own if hand.line in unnumbered else ():
            if (says_so := _ends_a_game(line)) or line.number in winners or line.number in totals:
                yield Break(line.number, at, says_so)


def first_in_doubt(
    breaks: Sequence[Break], hands: Sequence[HandRecord], scores: Sequence[Tally]
) -> Break | None:
    """The first that the written totals do not show to be inside one game. `scores` are those after each hand."""
    if not scores:  # the hands cannot be true, and their error says more than a doubt about a subtotal
        return next((each for each in breaks if each.says_so), None)
    shown = {at: _goes_on(hands, scores, at) for at in {each.hand for each in breaks}}
    has_subtotals = any(shown.values())
    for each in breaks:
        goes_on = shown[each.hand]
        if each.says_so or not (has_subtotals if goes_on is None else goes_on):
            return each
    return None


def _goes_on(hands: Sequence[HandRecord], scores: Sequence[Tally], start: int) -> bool | None:
    """Whether the totals from this hand on include the hands above it. None if they do not tell."""
    before = scores[start - 1]
    written = hands[start - 1].totals[-1].value if hands[start - 1].totals else {}
    for hand, score in zip(hands[start : start + _HANDS_LOOKED_AT], scores[start:], strict=False):
        if not (hand.books or hand.calls) and any(total.line == hand.line for total in hand.totals):
            return None  # its points may have been worked out from these very totals
        anew = {team: score[team] - before[team] for team in Team}
        # The table carries a wrong subtotal on.
        carried = {team: anew[team] + written.get(team, before[team]) for team in Team}
        for total in hand.totals:
            goes_on = _fits(total, {team: score[team] for team in Team}) or _fits(total, carried)
            if goes_on != _fits(total, anew):
                return goes_on
    return None


def _fits(total: Count, score: dict[Team, int]) -> bool:
    return total.value.items() <= score.items()


def _tells_who_won(line: Line, seating: Seating) -> bool:
    """A remark that says no more than `Sharks win`."""
    words = line.words()
    return bool(seating.team(words) and words.take(_WON)) and not words.skip(MARKS)


def _ends_a_game(line: Line) -> bool:
    """`Ended`, `Forfeit`, a final score, or a remark that says no more than `Time called`."""
    field, words = line.field, line.words()
    if field and field.key in ("ended", "forfeit", "total"):
        return not field.is_blank and (field.key != "total" or (words.peek() == "final" and field.marked))
    return bool(words.skip(MARKS).take(ENDINGS) or words.take(_OVER)) and not words.skip(MARKS)
