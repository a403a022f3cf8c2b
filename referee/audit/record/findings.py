"""What the audit of a record has found so far."""

from attrs import Factory, define

from referee.audit.finding import Fault, Finding
from referee.engine.scoring import scoring_rule
from referee.engine.seats import Tally
from referee.records.record import Count, HandRecord


@define
class Findings:
    faults: list[Finding] = Factory(list)
    """The rules that were broken, and the counts that are wrong."""
    proved: list[str] = Factory(list)
    doubts: list[str] = Factory(list)
    """What the record asserts and does not settle. Any of these keeps it from being clean."""
    unchecked: list[str] = Factory(list)
    notes: list[str] = Factory(list)
    advice: list[str] = Factory(list)
    counts_right: int = 0

    def advise(self, sentence: str) -> str:
        """Notes that this part of a message says what to type, and returns it."""
        self.advice.append(sentence)
        return sentence

    def wrong(self, hand: HandRecord, count: Count, what: str, truth: str, *, is_set: bool = False) -> None:
        reason, rule = (
            (Fault.WRONG_BOOKS, "PLAY-5")
            if count is hand.books
            else (Fault.WRONG_POINTS, scoring_rule(made=not is_set))
        )
        message = f"The table claimed {what} of {hand.sides.count(count.value)}, but {truth}"
        self.faults.append(Finding(reason, rule, message, hand.number, line=count.line))


def fits(count: Count, *tallies: Tally | None) -> bool:
    return any(
        tally is not None and all(tally[team] == n for team, n in count.value.items()) for tally in tallies
    )
