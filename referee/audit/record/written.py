"""What the table wrote of a hand's result, set against what the rules give: its books, its points, made or set."""

from referee.audit.finding import Fault, Finding
from referee.audit.record.findings import Findings, fits
from referee.audit.record.judged import ruled
from referee.audit.sheet import Result, kitty_book
from referee.engine.contract import Contract
from referee.engine.reneges import Penalty
from referee.engine.rules import Rules
from referee.engine.scoring import is_made, scoring_rule, settle_hand
from referee.engine.seats import Tally
from referee.records.record import Count, HandRecord, Unreadable, filled


class WrittenResult:
    def __init__(self, rules: Rules, hand: HandRecord, contract: Contract | None, findings: Findings) -> None:
        self.rules, self.hand, self.contract, self.findings = rules, hand, contract, findings
        self.unchallenged = Result()
        """What the table will have scored if it gave in to a false claim. It is not to be faulted twice."""

    def doubt(self, what: str) -> None:
        self.findings.doubts.append(f"Hand {self.hand.number}: {what}")

    def wrong_books(self, count: Count, truth: str) -> None:
        self.findings.wrong(self.hand, count, "books", f"{truth} {kitty_book(self.rules)}".strip())

    def whole(self, count: Count) -> Tally | None:
        """The count for both teams, if it can be that of a whole hand."""
        team, books = next(iter(count.value.items()))
        whole = Tally.of(team, books, self.rules.books_in_hand - books)
        return whole if min(whole.values()) >= 0 and fits(count, whole) else None

    def check(self, result: Result, source: str, *, books: bool = True) -> bool:
        """A count may be that of the play or that of the ruling. False if one is wrong."""
        hand, ruling, faults = self.hand, result.ruling, len(self.findings.faults)
        for count, played, ruled_on, unchallenged in (
            (
                hand.books if books else None,
                result.books,
                ruling.books if ruling else None,
                self.unchallenged.books,
            ),
            (hand.points, result.points, ruling.points if ruling else None, self.unchallenged.points),
        ):
            if count is None or played is None:
                continue
            with_directors = played + hand.adjustment if count is hand.points else None
            if fits(count, played, ruled_on, unchallenged, with_directors):
                self.findings.counts_right += 1
                continue
            truth = f"{source} {hand.sides.count(played)}"
            truth += (
                f", and the ruling {hand.sides.count(ruled_on)}." if ruled_on and ruled_on != played else "."
            )
            if count is hand.books:
                self.wrong_books(count, truth)
            else:
                is_set = result.is_made(self.contract) is False
                self.findings.wrong(hand, count, "points", truth, is_set=is_set)
        return len(self.findings.faults) == faults

    def check_points(self, result: Result) -> bool:
        """Against books that no play bears out."""
        assert self.contract and result.books
        return self.check(result, f"{_on(self.contract, result.books)}, give", books=False)

    def check_made(self, result: Result) -> None:
        """As with a count, the play or the ruling may bear it out."""
        said, contract, ruling = self.hand.made, self.contract, result.ruling
        if said is None or result.made is not None:
            return
        word = "made" if said.value else "set"
        counts = (result.books, ruling.books if ruling else None, self.unchallenged.books)
        if contract and any(is_made(contract, books) == said.value for books in counts if books):
            self.findings.counts_right += 1
        elif contract is None or result.books is None or (ruling and ruling.books is None):
            self.doubt(f"whether the contract was {word}, since the books do not tell.")
        else:
            message = (
                f"The table called the contract {word}, but the bidders took {_on(contract, result.books)}."
            )
            rule = scoring_rule(made=not said.value)
            self.findings.faults.append(
                Finding(Fault.WRONG_OUTCOME, rule, message, self.hand.number, line=said.line)
            )

    def result(self) -> Result:
        """Of a hand with no play, as on a score sheet."""
        hand, contract = self.hand, self.contract
        if contract is None:
            points = hand.points.value if hand.points else {}
            return Result(points=filled(points, Tally()))
        if hand.books is None:
            return self._without_books(contract)
        if (books := self.whole(hand.books)) is None:
            self.wrong_books(hand.books, f"the two teams' books must come to {self.rules.books_in_hand}.")
            return Result()
        result = ruled(self.rules, hand, contract, books)
        self.check_points(result)
        return result

    def _without_books(self, contract: Contract) -> Result:
        """The points stand if some count of books gives them, and that count agrees with `made` or `set`."""
        hand, total = self.hand, self.rules.books_in_hand
        every = [settle_hand(self.rules, contract, Tally(ns, total - ns)) for ns in range(total + 1)]
        possible = [each for each in every if hand.made is None or each.made == hand.made.value]
        fitting = [each for each in possible if hand.points is None or fits(hand.points, each.points)]
        if hand.points and not fitting and (hand.made or not fits(hand.points, Tally())):
            how = "" if hand.made is None else " that is made" if hand.made.value else " that is set"
            is_set = hand.made is not None and not hand.made.value
            self.findings.wrong(
                hand,
                hand.points,
                "points",
                f"no books give those on a bid of {contract.level}{how}.",
                is_set=is_set,
            )
            fitting = possible
        outcomes = {(each.points, each.made) for each in fitting}
        ruling = ruled(self.rules, hand, contract, None).ruling
        if ruling and ruling.penalty is Penalty.BOOKS and hand.on_sheet:
            raise Unreadable(
                hand.line,
                "A renege costs books, and this row gives none. Enter the bidders' books before the penalty. "
                "If its result is the one after the penalty, start the Renege line with #.",
            )
        if len(outcomes) != 1 or not (hand.on_sheet or hand.made) or ruling:
            self.doubt("the points, since the books are not given. Enter the bidders' books.")
            return Result(ruling=ruling)
        if hand.made is None:
            self.doubt("the books, which are not given. The points are ones that the rules allow.")
        return Result(
            fitting[0].books if len(fitting) == 1 else None, fitting[0].points, made=fitting[0].made
        )


def _on(contract: Contract, books: Tally) -> str:
    bid = f"a bid of {contract.level}" + " no trump" * contract.no_trump
    return f"{books[contract.bidder.team]} books on {bid}, which needs {contract.books_needed}"
