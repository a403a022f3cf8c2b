"""The books and points that the table gives for a hand: played out, stopped early, or only written down."""

from collections.abc import Callable, Sequence
from functools import partial

from referee.audit.analysis import OPEN_HANDS, Claim
from referee.audit.effort import Effort
from referee.audit.record.claims import judge_claim
from referee.audit.record.ending import Ending
from referee.audit.record.minutes import Count, Minutes, fits
from referee.audit.record.readings import Judged
from referee.audit.record.tricks import PlayJudge
from referee.audit.report import Fault, Finding
from referee.audit.sheet import Result, hand_result, kitty_book
from referee.engine.contract import Contract
from referee.engine.scoring import count_books, is_made, settle_hand
from referee.engine.seats import Seat, Tally, Team
from referee.engine.state import State
from referee.records.record import Noted
from referee.solver import Solver

_NOT_PLAYED_OUT = "the claimed result, since not every trick is known."


class Counts:
    def __init__(self, judged: Judged, minutes: Minutes, effort: Effort) -> None:
        self.judged, self.minutes, self.effort = judged, minutes, effort
        self.hand, self.rules = judged.layout.hand, judged.layout.rules
        self.claim: Claim | None = None
        self.unchallenged = Result()
        """What the table will have scored if it gave in to a false claim. It is not to be faulted twice."""

    def check(self, table: Callable[[], State]) -> Result:
        """Returns the hand's result, which a count or a claim may complete. `table` is where play stopped."""
        result = self._result(table)
        if self.hand.made:
            self._check_made(self.hand.made, result)
        return result

    def _result(self, table: Callable[[], State]) -> Result:
        hand, auction, result = self.hand, self.judged.layout.auction, self.judged.result
        play, contract = self.judged.play, auction.contract
        if auction.thrown_in:
            self._against(Result(Tally(), Tally()), "the hand was thrown in, which gives")
        elif contract is None or play is None or result.books is not None:
            self._ended(result, "the play gives")
        elif hand.only_scored:
            return self._as_written(contract)
        elif hand.concession:
            ending = Ending(self.judged.layout, play, contract)
            rest = [hand.concession.value.left] * ending.tricks_left
            return self._ended(self._completed(play, contract, rest), "the play and the concession give")
        elif hand.claim:
            return self._claimed(hand.claim, play, Ending(self.judged.layout, play, contract), table())
        elif hand.books and result.ruling is None:
            return self._stopped(hand.books, play, Ending(self.judged.layout, play, contract))
        else:
            self._ended(result, "the play gives")
        return result

    def _check_made(self, said: Noted[bool], result: Result) -> None:
        """As with a count, the play or the ruling may bear it out."""
        contract, ruling = self.judged.layout.auction.contract, result.ruling
        word = "made" if said.value else "set"
        counts = (result.books, ruling.books if ruling else None, self.unchallenged.books)
        if contract and any(is_made(contract, books) == said.value for books in counts if books):
            self.minutes.counts_right += 1
        elif contract is None or result.books is None or (ruling and ruling.books is None):
            self._doubt(f"whether the contract was {word}, since the books do not tell.")
        else:
            message = (
                f"The table called the contract {word}, but the bidders took {_on(contract, result.books)}."
            )
            rule = "SCORE-2" if said.value else "SCORE-1"
            self.minutes.findings.append(
                Finding(Fault.WRONG_OUTCOME, rule, message, self.hand.number, line=said.line)
            )

    def _doubt(self, what: str) -> None:
        if what:
            self.minutes.doubts.append(f"Hand {self.hand.number}: {what}")

    def _wrong_books(self, count: Count, truth: str) -> None:
        self.minutes.wrong(self.hand, count, "books", f"{truth} {kitty_book(self.rules)}".strip())

    def _against(self, result: Result, source: str) -> None:
        """A count may be that of the play or that of the ruling."""
        hand, ruling = self.hand, result.ruling
        for count, played, ruled, unchallenged in (
            (hand.books, result.books, ruling.books if ruling else None, self.unchallenged.books),
            (hand.points, result.points, ruling.points if ruling else None, self.unchallenged.points),
        ):
            if count is None:
                continue
            truth = f"{source} {played}" + ("." if ruled in (None, played) else f", and the ruling {ruled}.")
            if fits(count, played, ruled, unchallenged):
                self.minutes.counts_right += 1
            elif count is hand.books:
                self._wrong_books(count, truth)
            else:
                contract = self.judged.layout.auction.contract
                books = (ruling and ruling.books) or result.books
                is_set = bool(contract and books and not is_made(contract, books))
                self.minutes.wrong(hand, count, "points", truth, is_set=is_set)

    def _whole(self, count: Count) -> Tally | None:
        """The count for both teams, if it can be that of a whole hand."""
        team, books = next(iter(count.value.items()))
        whole = Tally.of(team, books, self.rules.books_in_hand - books)
        return whole if min(whole.values()) >= 0 and fits(count, whole) else None

    def _check_points(self, contract: Contract, books: Tally) -> bool:
        """Against books that no play bears out. False if they are wrong."""
        points, count = settle_hand(self.rules, contract, books).points, self.hand.points
        if count is None or fits(count, points):
            return True
        truth = f"{_on(contract, books)}, give {points}."
        self.minutes.wrong(self.hand, count, "points", truth, is_set=not is_made(contract, books))
        return False

    def _as_written(self, contract: Contract) -> Result:
        hand, total = self.hand, self.rules.books_in_hand
        if hand.books is None:
            every = (
                settle_hand(self.rules, contract, Tally(ns, total - ns)).points for ns in range(total + 1)
            )
            if hand.points and not fits(hand.points, Tally(), *every):
                self.minutes.wrong(
                    hand, hand.points, "points", f"no books give those on a bid of {contract.level}."
                )
            else:
                self._doubt("the points, since the books are not given. Enter the bidders' books.")
        elif (books := self._whole(hand.books)) is None:
            self._wrong_books(hand.books, f"the two teams' books must come to {total}.")
        else:
            self.minutes.counts_right += self._check_points(contract, books) and hand.points is not None
            return Result(books, settle_hand(self.rules, contract, books).points)
        return Result()

    def _completed(self, play: PlayJudge, contract: Contract, rest: Sequence[Seat] | None) -> Result:
        """With these winners of the tricks that were left, if all before them are known."""
        winners = [*play.winners, *(rest or ())]
        return hand_result(self.rules, contract, winners, play.reneges)

    def _claimed(self, claim: Noted[Seat], play: PlayJudge, ending: Ending, table: State) -> Result:
        hand, seat, minutes = self.hand, claim.value, self.minutes
        if not ending.tricks_left:
            return self._ended(self.judged.result, "the play gives")
        good, words, rest = judge_claim(seat, self.judged, ending, table, self.effort)
        self.claim, result = Claim(seat, good), self._completed(play, ending.contract, rest)
        if good is None:
            self._doubt(words)
        elif good:
            minutes.proved.append(f"Hand {hand.number}: {words}")
        else:
            self.unchallenged = self._completed(play, ending.contract, [seat] * ending.tricks_left)
            number = ending.done + 1
            minutes.findings.append(
                Finding(Fault.FALSE_CLAIM, "PLAY-5", words, hand.number, number, seat, line=claim.line)
            )
        if good is not None:
            minutes.notes.append(OPEN_HANDS)
        return self._ended(result, "the play and the claim give" if good else "best play gives")

    def _ended(self, result: Result, source: str) -> Result:
        if result.books is not None:
            self._against(result, source)
        else:
            self._doubt(_NOT_PLAYED_OUT * bool(self.hand.books or self.hand.points))
        return result

    def _stopped(self, count: Count, play: PlayJudge, ending: Ending) -> Result:
        contract, takers = ending.contract, [seat for seat in play.takers if seat]
        tricks = Tally(*(sum(seat.team is team for seat in takers) for team in Team))
        won = count_books(self.rules, contract.bidder, takers)
        if self.rules.kitty_book == "first-trick" and not play.winners:
            won = tricks
        books, given = self._whole(count), Tally(*(count.value.get(team, tricks[team]) for team in Team))
        all_known = len(takers) == len(play.takers)
        if fits(count, tricks, won) and all_known and (len(count.value) == len(Team) or not _has(books, won)):
            self.minutes.counts_right += 1  # those so far
            self._doubt(_NOT_PLAYED_OUT * bool(self.hand.points))
        elif books is None and sum(given.values()) < self.rules.books_in_hand and _has(given, tricks):
            self._doubt(_NOT_PLAYED_OUT)
        elif books is None or not _has(books, won):
            self._wrong_books(count, f"tricks stand at {tricks}, of {self.rules.hand_size}.")
        elif play.open_plays or (len(count.value) == 1 and fits(count, tricks, won)):
            self._doubt(_NOT_PLAYED_OUT)  # a penalty may be counted in; or these are the books so far
        elif all_known and sum(won.values()) + ending.tricks_left == self.rules.books_in_hand:
            return self._reached(count, books, won, play, ending)
        elif self._check_points(contract, books):
            self._doubt(_NOT_PLAYED_OUT)
        return self.judged.result

    def _reached(self, count: Count, books: Tally, won: Tally, play: PlayJudge, ending: Ending) -> Result:
        """Whether any legal play of the cards that were left gives these books."""
        need, left = books.ns - won.ns, ending.tricks_left
        for team in Team:
            holder, trumps = ending.masters(team, ending.ranking.trump)
            if len(trumps) > books[team] - won[team]:
                held = (
                    f"{self.hand.who(holder)} still held {' '.join(trumps)}, which {team.other} cannot beat"
                )
                self._wrong_books(count, f"no legal play gives that: {team} had {won[team]}, and {held}.")
                return self.judged.result
        if self._may_take(need, ending) is False:
            self._wrong_books(count, f"no legal play of the cards left gives that.{self._best(won, ending)}")
        elif all(self._may_take(other, ending) is False for other in range(left + 1) if other != need):
            result = self._completed(play, ending.contract, [Seat.N] * need + [Seat.E] * (left - need))
            self._against(result, "any play of the cards left gives")
            return result
        elif self._check_points(ending.contract, books):
            self._doubt(_NOT_PLAYED_OUT + self._best(won, ending))
        return self.judged.result

    def _may_take(self, tricks: int, ending: Ending) -> bool | None:
        """For North and South. False only if that is so however the unseen cards lie."""
        answer = None
        for position in ending.positions():
            own = tricks if position.turn.team is Team.NS else ending.tricks_left - tricks
            answer = (
                None if self.effort.spent else self.effort.ask(partial(Solver.reaches, tricks=own), position)
            )
            if answer is not False:
                break
        return answer

    def _best(self, won: Tally, ending: Ending) -> str:
        position = None if ending.unlisted or self.effort.spent else next(ending.positions(), None)
        found = position and self.effort.ask(Solver.solve, position)
        if not (position and found and found.exact):
            return ""
        self.minutes.notes.append(OPEN_HANDS)
        return f" Best play gives {won + Tally.of(position.turn.team, found.least, ending.tricks_left - found.least)}."


def _on(contract: Contract, books: Tally) -> str:
    bid = f"a bid of {contract.level}" + " no trump" * contract.no_trump
    return f"{books[contract.bidder.team]} books on {bid}, which needs {contract.books_needed}"


def _has(books: Tally | None, won: Tally) -> bool:
    return books is not None and all(books[team] >= won[team] for team in Team)
