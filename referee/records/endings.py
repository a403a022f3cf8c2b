"""The lines that end a game. Where rows with no numbers go on below one, they may be the next game's."""

from collections.abc import Collection, Sequence

from referee.records.lines import Line
from referee.records.record import End, HandRecord, PossibleAnswer, Unreadable
from referee.records.tokens import Phrases
from referee.records.words import MARKS

ENDINGS = Phrases.of(
    {
        "time": "time, on time, by time, at time, time called, time was called, time limit",
        "abandoned": "abandoned",
    }
)
_OVER = Phrases.of({True: "game over, end of game, end of the game, end of round, end of the round"})


def says_ended(line: Line) -> bool:
    return bool(line.field and line.field.key == "ended" and not line.field.is_blank)


def check_is_one_game(
    lines: Sequence[Line], hands: Sequence[HandRecord], unnumbered: Collection[int], end: End | None
) -> None:
    """`unnumbered` are the lines of the rows that have no number. A table may finish a hand after time is called."""
    if not unnumbered:
        return
    ends = [line.number for line in lines if _ends_a_game(line) and not line.is_answer]
    # A `Winner` line below every row is about its hand. With no `Ended`, a second game shows as an unfinished one.
    winners = [[said.line for said in hand.winners if said.line != hand.line] for hand in hands]
    if end and not all(winners):
        ends += [line for each in winners for line in each]
    for line in sorted(line for line in ends if hands[0].line < line < hands[-1].line):
        if (row := next(hand.line for hand in hands if hand.line > line)) in unnumbered:
            raise Unreadable(
                row,
                f"Line {line} ends a game, but this row stands below it. Does a new game start here?",
                [
                    PossibleAnswer("A new game starts here", f"New game: line {row}"),
                    PossibleAnswer("The same game goes on", "Rows below the end: same game"),
                ],
            )


def _ends_a_game(line: Line) -> bool:
    """`Ended`, `Forfeit`, a final score, or a remark that says no more than `Time called`."""
    field, words = line.field, line.words()
    if field and field.key in ("ended", "forfeit", "total"):
        return not field.is_blank and (field.key != "total" or (words.peek() == "final" and field.marked))
    return bool(words.skip(MARKS).take(ENDINGS) or words.take(_OVER)) and not words.skip(MARKS)
