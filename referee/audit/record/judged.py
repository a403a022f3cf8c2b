"""One hand of one reading: its auction settled, its cards laid out, and its play judged."""

from collections.abc import Sequence

from referee.audit.record.auction import Auction
from referee.audit.record.layout import HandLayout
from referee.audit.record.tricks import PlayJudge
from referee.audit.sheet import Result, final_books, result_of
from referee.engine.cards import Suit
from referee.engine.contract import Contract
from referee.engine.reneges import Renege
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.records.record import HandRecord


def ruled(
    rules: Rules, hand: HandRecord, contract: Contract, books: Tally | None, shown: Sequence[Renege] = ()
) -> Result:
    """With the reneges that the cards show, those that the table owns to, and the director's word on them."""
    proved = {each.seat.team for each in shown}
    owned = [
        each for team, times in hand.reneged.items() if team not in proved for each in _some(team, times)
    ]
    return result_of(rules, contract, books, [*shown, *owned], hand.ruling.value if hand.ruling else None)


def _some(team: Team, count: int) -> list[Renege]:
    """Stand-ins for reneges of which only the number is known. They differ, since equal ones count once."""
    return [Renege(seat, suit) for suit in (None, *Suit) for seat in SEATS if seat.team is team][:count]


class JudgedHand:
    """Raises `Unreadable` for a hand that cannot be true."""

    def __init__(self, rules: Rules, hand: HandRecord, auction: Auction) -> None:
        self.layout = HandLayout(rules, hand, auction)
        self.play = PlayJudge(self.layout, auction.contract) if auction.contract else None
        self.result = self.completed(())
        """Empty where there is no contract."""

    def completed(self, rest: Sequence[Seat]) -> Result:
        """With these winners of the tricks that were left, if all before them are known."""
        rules, contract = self.layout.rules, self.layout.auction.contract
        if self.play is None or contract is None:
            return Result()
        return self.on_books(final_books(rules, contract, [*self.play.winners, *rest]))

    def on_books(self, books: Tally | None) -> Result:
        layout = self.layout
        assert self.play and layout.auction.contract
        return ruled(layout.rules, layout.hand, layout.auction.contract, books, self.play.reneges)
