"""A record's dealer, bids and contract: what they settle between them, and which rules they break."""

from typing import NamedTuple

from referee.audit.finding import Finding
from referee.engine.auction import CALLS, bid_forms, bid_refusal, bidding_order, next_to_bid
from referee.engine.bids import Bid, Declaration, Direction
from referee.engine.contract import Contract, aces_under
from referee.engine.declaring import declaration_refusal
from referee.engine.events import AuctionWon, BidMade
from referee.engine.notation import Terms
from referee.engine.refusals import Reason, Refused
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Team
from referee.records.record import MAX_CALLS, Call, HandRecord, Unreadable, WrittenBid


class Auction(NamedTuple):
    dealer: Seat | None
    bids: tuple[BidMade, ...]
    """Those whose seats are known."""
    won: AuctionWon | None
    contract: Contract | None
    thrown_in: bool
    findings: list[Finding]
    written: WrittenBid | None = None
    """What a score sheet gives of the contract, if not all. `contract` then only scores the same."""


def settle_auction(rules: Rules, hand: HandRecord, due_dealer: Seat | None) -> Auction:
    """`due_dealer` is whom the deal has passed to. Raises `Unreadable`."""
    if len(hand.calls) > MAX_CALLS:
        raise Unreadable(hand.calls[MAX_CALLS].line, f"An auction has four calls, not {len(hand.calls)}.")
    return _Bidding(rules, hand, due_dealer).settle()


class _Bidding:
    def __init__(self, rules: Rules, hand: HandRecord, due_dealer: Seat | None) -> None:
        self.rules, self.hand, self.who = rules, hand, hand.who
        self.findings: list[Finding] = []
        self.terms = hand.contract.value if hand.contract else Terms()
        _, direction, trump, _ = self.terms
        self.declared = Declaration(direction, trump) if direction and trump else None
        self.whole = len(hand.calls) >= CALLS
        self.dealer = hand.dealer.value if hand.dealer else due_dealer or self._dealer_by_bids()
        if hand.dealer and due_dealer and due_dealer is not self.dealer:
            message = (
                f"{hand.who(hand.dealer.value)} dealt, but the deal had passed to {hand.who(due_dealer)}."
            )
            self._find(Refused(Reason.NOT_YOUR_TURN, message, "DEAL-2"), self.dealer, hand.dealer.line)

    def _find(self, refusal: Refused, seat: Seat | None, line: int, deed: str = "") -> None:
        message = f"{deed} {refusal.message}".strip()
        self.findings.append(
            Finding(refusal.reason, refusal.rule, message, self.hand.number, seat=seat, line=line)
        )

    def _dealer_by_bids(self) -> Seat | None:
        """Only a whole auction tells: a short one may leave out passes."""
        calls = self.hand.calls
        if not self.whole:
            return None
        named = [(at, call.seat) for at, call in enumerate(calls) if call.seat]
        if not named and self.hand.bidder:
            bids = [at for at, call in enumerate(calls) if not call.bid.is_pass]
            fitting = [at for at in bids if calls[at].bid.level == self.terms.level] or bids
            named = [(at, self.hand.bidder) for at in fitting[-1:]]
        if not named:
            return None
        at, seat = named[0]
        return next(dealer for dealer in SEATS if bidding_order(dealer)[at % CALLS] is seat)

    def settle(self) -> Auction:
        hand = self.hand
        calls = self._seated()
        contenders = self._judge(calls)
        bids = tuple(BidMade(call.seat, self._as_bid(call)) for call in calls if call.seat)
        if hand.contract is None and not contenders:
            if hand.tricks or not (calls or hand.on_sheet):
                line = hand.tricks[0].line if hand.tricks else hand.line
                raise Unreadable(line, f'Hand {hand.number} needs a line like "Contract: E 4 uptown hearts".')
            return Auction(self.dealer, bids, None, None, self.whole, self.findings)
        winning = self._winning(calls, contenders)
        said = winning.bid if winning else Bid(0)
        if hand.contract is None and not hand.tricks and not (self.whole and self._says_it_all(said)):
            won = (
                AuctionWon(winning.seat, self._as_bid(winning))
                if self.whole and winning and winning.seat
                else None
            )
            return Auction(self.dealer, bids, won, None, False, self.findings)
        line = hand.contract.line if hand.contract else calls[0].line
        bidder = hand.bidder or (winning.seat if winning else None)
        team = bidder.team if bidder else hand.bidders
        if hand.bidders not in (None, team):
            raise Unreadable(line, f"The contract does not fit the bids on line {calls[0].line}.")
        if hand.only_scored and team and (written := self._written(team, bidder, said)):
            return self._scored(written, bids, line, judged=winning is not None)
        bidder = bidder or self._first_to_lead()
        if bidder is None and team:
            raise Unreadable(
                line, 'Name the player who bid, not the team, as in "Contract: E 4 uptown hearts".'
            )
        if bidder is None:
            fix = 'Write it like "Contract: E 4 uptown hearts"' + ', or add "Dealer"' * bool(calls)
            raise Unreadable(line, f"Nothing tells who won the bid. {fix}.")
        level, declaration = self._declared(winning, line)
        if winning is None:
            bid = self._implied_bid(level, declaration)
            standing = self._as_bid(contenders[0]) if contenders else None
            if refusal := bid_refusal(self.rules, standing, self.dealer in (None, bidder), bid):
                self._find(refusal, bidder, line, f"{self.who(bidder)} bid {level}.")
        else:
            bid = self._as_bid(winning)
        if refusal := declaration_refusal(self.rules, bid, declaration):
            if refusal.rule == "CONTRACT-3" and declaration.aces:
                refusal = Refused(refusal.reason, self._aces_advice(declaration), refusal.rule)
            self._find(refusal, bidder, line, f"{self.who(bidder)} declared {declaration}.")
        contract = Contract.under(self.rules, bidder, level, declaration)
        return Auction(self.dealer, bids, AuctionWon(bidder, bid), contract, False, self.findings)

    def _written(self, team: Team, bidder: Seat | None, said: Bid) -> WrittenBid | None:
        """None if the contract is whole, or lacks even its level."""
        level, direction, trump, aces = self.terms
        level, direction, trump = level or said.level, direction or said.direction, trump or said.trump
        whole = bidder and direction and trump and (aces or aces_under(self.rules, direction))
        return WrittenBid(team, level, direction, trump, aces, bidder) if level and not whole else None

    def _scored(self, written: WrittenBid, bids: tuple[BidMade, ...], line: int, *, judged: bool) -> Auction:
        contract = written.as_contract(self.rules)
        bid = self._implied_bid(contract.level, contract.declaration)
        if not judged and (refusal := bid_refusal(self.rules, None, True, bid)):
            who = self.who(written.bidder) if written.bidder else self.hand.sides[written.team]
            self._find(refusal, written.bidder, line, f"{who} bid {written.level}.")
        won = AuctionWon(contract.bidder, bid)
        return Auction(self.dealer, bids, won, contract, False, self.findings, written)

    def _first_to_lead(self) -> Seat | None:
        """Of a team that bid, the bidder is the one who leads."""
        leader = self.hand.tricks[0].leader if self.hand.tricks else None
        leads = leader and leader.team is self.hand.bidders and self.rules.first_lead == "bidder"
        return leader if leads and self.declared else None

    def _aces_advice(self, declaration: Declaration) -> str:
        """A live bidder is told to leave the words out. In a record they more likely give the table's rule."""
        if declaration.direction is Direction.UPTOWN:
            return "Uptown, aces are high under any rules. Check the direction."
        line = f"Rules: downtown_ace={declaration.aces}"
        return (
            f"Under these rules aces are {self.rules.downtown_ace} downtown. If the table plays them "
            f'{declaration.aces}, add "{line}"; if the bidder chooses, "downtown_ace=bidder-chooses".'
        )

    def _says_it_all(self, bid: Bid) -> bool:
        return bool(bid.direction and bid.trump and aces_under(self.rules, bid.direction))

    def _seated(self) -> list[Call]:
        """The calls with their seats, as far as those are known."""
        calls: list[Call] = []
        rotation = list(bidding_order(self.dealer)) if self.dealer else []
        due = rotation[0] if rotation else None
        for at, call in enumerate(self.hand.calls):
            seat = call.seat or self._bidder_if_winning(at, rotation) or due
            # A short list may skip seats, but not go back.
            skips = not self.whole and seat in rotation
            if at == CALLS:
                refusal = Refused(
                    Reason.WRONG_PHASE, "Each seat bids once, but there is a fifth call.", "BID-1"
                )
                self._find(refusal, seat, call.line)
            elif at < CALLS and rotation and seat and due and seat is not due and not skips:
                message = f"{self.who(seat)} bid when it was {self.who(due)}'s turn."
                self._find(Refused(Reason.NOT_YOUR_TURN, message, "TURN-1"), seat, call.line)
                rotation = []  # one finding is enough for a muddled auction
            if seat in rotation:
                rotation = rotation[rotation.index(seat) + 1 :]
            calls.append(call._replace(seat=seat))
            due = next_to_bid(seat) if seat else None
        return calls

    def _bidder_if_winning(self, at: int, rotation: list[Seat]) -> Seat | None:
        """A short list may leave out passes, so its last bid, if it is the contract's, is the bidder's."""
        call, *later = self.hand.calls[at:]
        if self.whole or not self.declared or any(each.seat or not each.bid.is_pass for each in later):
            return None
        bid = self._as_bid(call)
        fits = bid.level == self.terms.level and self._allows(bid, self.declared)
        return self.hand.bidder if fits and self.hand.bidder in rotation[: -len(later) or None] else None

    def _as_bid(self, call: Call) -> Bid:
        """The bid that the written call stands for. People write the winning one with its declaration."""
        bid, forms, declared = call.bid, bid_forms(self.rules), self.declared
        if bid.is_pass or (bid.direction, bid.trump) in forms:
            return bid
        if not (bid.direction or bid.trump):
            return Bid(bid.level, Direction.UPTOWN)
        if self.hand.declared_in_bid and bid.direction and bid.trump:
            return self._implied_bid(bid.level, Declaration(bid.direction, bid.trump))
        if (
            declared
            and self._may_have_won(call)
            and bid.direction in (None, declared.direction)
            and bid.trump in (None, declared.trump)
        ):
            return self._implied_bid(bid.level, declared)
        return bid

    def _may_have_won(self, call: Call) -> bool:
        bidder = self.hand.bidder
        same_seat = None in (bidder, call.seat) or bidder is call.seat
        return same_seat and self.terms.level in (None, call.bid.level)

    def _allows(self, bid: Bid, declaration: Declaration) -> bool:
        refusal = declaration_refusal(self.rules, bid, declaration)
        return refusal is None or refusal.rule != "CONTRACT-2"

    def _implied_bid(self, level: int, declaration: Declaration) -> Bid:
        """The bid at this level that allows the declaration."""
        bids = (Bid(level, *form) for form in bid_forms(self.rules))
        return next(bid for bid in bids if self._allows(bid, declaration))

    def _judge(self, calls: list[Call]) -> list[Call]:
        """The bids that may have won, the last first.

        A bid that is too low stands (RENEGE-6), unless the contract shows that the table struck it out.
        """
        contenders: list[Call] = []
        for at, call in enumerate(calls):
            bid, standing = self._as_bid(call), self._as_bid(contenders[0]) if contenders else None
            if call.seat and self.dealer:
                by_dealer = call.seat is self.dealer and (at >= CALLS - 1 or not bid.is_pass)
            else:
                by_dealer = at == CALLS - 1 or (not self.whole and at == len(calls) - 1 and not bid.is_pass)
            refusal = bid_refusal(self.rules, standing, by_dealer, bid)
            if refusal:
                who = self.who(call.seat) if call.seat else f"Seat {at + 1} in the auction"
                self._find(
                    refusal, call.seat, call.line, f"{who} {'passed' if bid.is_pass else f'bid {bid}'}."
                )
            if not bid.is_pass:
                too_low = refusal is not None and refusal.reason == Reason.BID_TOO_LOW
                contenders = [call, *contenders] if too_low or len(contenders) > 1 else [call]
        return contenders

    def _winning(self, calls: list[Call], contenders: list[Call]) -> Call | None:
        """The call that became the contract. None if it is not among those written down."""
        hand = self.hand
        for call in contenders:
            if self._may_have_won(call):
                return call
        if not self.whole and all(call.seat is not hand.bidder for call in calls if call.seat):
            return None
        if not contenders and self.rules.all_pass == "dealer-bids" and self.dealer in (None, hand.bidder):
            return None  # the dealer's pass is a finding already
        won = "all pass"
        if contenders:
            seat, bid = contenders[0].seat, contenders[0].bid
            won = f"the last is {bid}" + (f", by {self.who(seat)}" if seat else "")
        raise Unreadable(
            hand.contract.line if hand.contract else calls[0].line,
            f"The contract does not fit the bids on line {calls[0].line}, where {won}. "
            "Bids run from the dealer's left: check the dealer too.",
        )

    def _declared(self, winning: Call | None, line: int) -> tuple[int, Declaration]:
        """What the contract's line leaves out, the winning bid may have bound."""
        terms = self.terms
        said, bid = (winning.bid, self._as_bid(winning)) if winning else (Bid(0), Bid(0))
        level = bid.level if terms.level is None else terms.level
        direction, trump = terms.direction or said.direction or bid.direction, terms.trump
        if said.direction in (None, direction):  # after `4 up diamonds`, `4D` need not mean downtown
            trump = trump or said.trump
        lacking = {
            "level": level,
            "direction (uptown or downtown)": direction,
            "trump (a suit, or no trump)": trump,
        }
        if not (level and direction and trump):
            what = " and no ".join(name for name, value in lacking.items() if not value)
            doubt = " A lone D may be downtown or diamonds." * (direction == "downtown" and not trump)
            raise Unreadable(
                line, f'The contract names no {what}.{doubt} Write it like "Contract: E 4 downtown diamonds".'
            )
        aces, ranks = terms.aces, aces_under(self.rules, direction)
        if ranks is None and aces is None:
            raise Unreadable(
                line, 'Under these rules a downtown contract must say "aces high" or "aces low".'
            )
        return level, Declaration(direction, trump, None if aces == ranks else aces)
