"""The books and points that the table gives for a hand: played out, stopped early, or only written down."""

from referee.audit.record.minutes import Count, Minutes, fits
from referee.audit.record.readings import Judged
from referee.audit.sheet import Result, kitty_book
from referee.engine.contract import Contract
from referee.engine.scoring import count_books, settle_hand
from referee.engine.seats import Tally, Team


class Counts:
    def __init__(self, judged: Judged, minutes: Minutes) -> None:
        self.judged, self.minutes = judged, minutes
        self.hand, self.rules = judged.layout.hand, judged.layout.rules

    def check(self) -> Result:
        """Returns the hand's result, which a count may complete."""
        hand, auction, result = self.hand, self.judged.layout.auction, self.judged.result
        if auction.thrown_in:
            self._against(Result(Tally(), Tally()), "the hand was thrown in, which gives")
        elif result.books is not None:
            self._against(result, "the play gives")
        elif auction.contract is None:
            self._doubt(
                "the claimed result, since the contract is unknown." * bool(hand.books or hand.points)
            )
        elif hand.only_scored:
            return self._as_written(auction.contract)
        else:
            return self._stopped(auction.contract)
        return result

    def _doubt(self, what: str) -> None:
        if what:
            self.minutes.doubts.append(f"Hand {self.hand.number}: {what}")

    def _wrong_books(self, count: Count, truth: str) -> None:
        self.minutes.wrong(self.hand, count, "books", f"{truth} {kitty_book(self.rules)}".strip())

    def _against(self, result: Result, source: str) -> None:
        """A count may be that of the play or that of the ruling."""
        hand, ruling = self.hand, result.ruling
        for count, played, ruled in (
            (hand.books, result.books, ruling.books if ruling else None),
            (hand.points, result.points, ruling.points if ruling else None),
        ):
            truth = f"{source} {played}" + ("." if ruled in (None, played) else f", and the ruling {ruled}.")
            if count is None:
                continue
            if fits(count, played, ruled):
                self.minutes.counts_right += 1
            elif count is hand.books:
                self._wrong_books(count, truth)
            else:
                self.minutes.wrong(hand, count, "points", truth)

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
        bid = f"a bid of {contract.level}" + " no trump" * contract.no_trump
        truth = f"{books[contract.bidder.team]} books on {bid}, which needs {contract.books_needed}, give {points}."
        self.minutes.wrong(self.hand, count, "points", truth)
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

    def _stopped(self, contract: Contract) -> Result:
        hand, play, result = self.hand, self.judged.play, self.judged.result
        assert play is not None
        unproved = "the claimed result, since not every trick is known."
        if hand.books is None or result.ruling is not None:
            self._doubt(unproved * bool(hand.books or hand.points))
            return result
        takers = [seat for seat in play.takers if seat]
        tricks = Tally(*(sum(seat.team is team for seat in takers) for team in Team))
        won = count_books(self.rules, contract.bidder, takers)
        if self.rules.kitty_book == "first-trick" and not play.winners:
            won = tricks
        books, count = (
            self._whole(hand.books),
            Tally(*(hand.books.value.get(team, tricks[team]) for team in Team)),
        )
        so_far = fits(hand.books, tricks, won) and len(takers) == len(play.takers)
        if so_far and len(hand.books.value) == len(Team) and not hand.points:
            self.minutes.counts_right += 1
        elif so_far or (
            books is None and sum(count.values()) < self.rules.books_in_hand and _has(count, tricks)
        ):
            self._doubt(unproved)
        elif books is None or not _has(books, won):
            truth = f"tricks stand at {tricks}, of {self.rules.hand_size}."
            self._wrong_books(hand.books, truth)
        elif play.open_plays or self._check_points(contract, books):
            self._doubt(unproved)
        return result


def _has(books: Tally, won: Tally) -> bool:
    return all(books[team] >= won[team] for team in Team)
