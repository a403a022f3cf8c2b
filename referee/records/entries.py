"""The lines with a key, each entered in its hand."""

import re

from referee.engine.cards import Card
from referee.engine.notation import Terms, parse_seat
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Team
from referee.records import phrases
from referee.records.lines import Entry
from referee.records.record import UNKNOWN, Call, HandRecord, Noted, Swap, Unreadable, Void
from referee.records.tricks import seats_named
from referee.records.words import NOTHING, SEAT


class Entries:
    """A value that cannot be read raises `Malformed` and enters nothing, since its line may yet be a remark."""

    def __init__(self, hand: HandRecord, rules: Rules) -> None:
        self.hand, self.rules = hand, rules
        self.given: dict[str, int] = {}
        """The line of each key."""
        self._bidders_books: Noted[int] | None = None

    def enter(self, entry: Entry, line: int) -> None:
        hand, key, text = self.hand, entry.key, entry.value
        if text in NOTHING and (key, text) != ("trump", "none"):
            return
        match key:
            case "dealer":
                self._set(key, parse_seat(re.sub(r"^(?:is|was) |\.$", "", text)), line)
            case "claim" | "concession":
                self._set(key, phrases.read_claim(text), line)
            case "winner":
                hand.winners.append(Noted(seats_named(text), line))
            case "result":
                self._once(key, line)
                hand.made = Noted(text in ("made", "yes"), line)
            case "kitty" | "discards":
                self._set(key, _known(phrases.read_cards(text)), line)
            case "books" if bare := re.fullmatch(r"([0-9]{1,2})(?: books)?\.?", text):
                self._once(key, line)
                self._bidders_books = Noted(int(bare[1]), line)
            case "score" | "books" | "points" | "total":
                self._set(key, phrases.read_tally(text, signed=key != "books"), line)
            case "bids" | "bid":
                self._bids(key, with_boston(text, self.rules), line)
            case "contract" | "bidder" | "direction":
                self._contract(key, *phrases.read_contract(with_boston(text, self.rules)), line)
            case "trump":
                self._contract(key, None, phrases.read_trump(text), line)
            case "left":
                for seat, cards, voids in list(phrases.read_holdings(text)):
                    self._once(f"left {seat}", line)
                    hand.left[seat] = Noted(_known(cards), line)
                    hand.voids += [Void(seat, suit, False, line) for suit in voids]
            case "set aside":
                hand.swaps += [Swap(*swap, line) for swap in phrases.read_swaps(text)]
                self.given[key] = line
                if len(hand.swaps) > 2:
                    raise Unreadable(line, "At most two jokers are set aside.")
            case _:
                self._seat(parse_seat(key), text, line)

    def _set(self, key: str, value: object, line: int) -> None:
        self._once(key, line)
        setattr(self.hand, key, Noted(value, line))

    def _once(self, key: str, line: int) -> None:
        if key in self.given:
            mend = 'Put it on one line, or start the next hand with a line like "Hand 2".'
            if re.fullmatch(SEAT, key):
                mend = 'If this is a trick, start it with its number, as in "1. E: AS 4S 9S 2S".'
            elif key == "bid":
                mend = 'Put the auction on one line, like "Bids: N 4 up, E pass", and the next hand under "Hand 2".'
            raise Unreadable(line, f"{key.title()} is given already, on line {self.given[key]}. {mend}")
        self.given[key] = line

    def _seat(self, seat: Seat, text: str, line: int) -> None:
        """Its cards, or else its contract, as in `North: 4 uptown spades`."""
        try:
            cards = _known(phrases.read_cards(text))
        except Malformed as error:
            try:
                who, terms = phrases.read_contract(f"{seat.word.lower()} {with_boston(text, self.rules)}")
            except Malformed:
                raise error from None
            if not (terms.level and (terms.direction or terms.trump == "no trump")):
                raise
            self._contract("bid", who, terms, line)
        else:
            self._once(seat.word.lower(), line)
            self.hand.dealt[seat] = Noted(cards, line)
            self.hand.voids += [Void(seat, suit, True, line) for suit in phrases.read_voids(text)]

    def _bids(self, key: str, text: str, line: int) -> None:
        """Either key is written for the auction and for the contract. Its own meaning is tried first."""
        errors = []
        for meaning in sorted(("bid", "bids"), key=key.__ne__):
            try:
                if meaning == "bid":
                    self._contract("bid", *phrases.read_contract(text), line)
                    return
                calls = [Call(seat, bid, line) for seat, bid in phrases.read_bids(text)]
                if key == "bid" and len(calls) < 2:
                    break
                self._once("bids", line)
                self.hand.calls = calls
                return
            except Unreadable:
                raise
            except Malformed as error:
                errors.append(error)
        raise errors[0]

    def _contract(self, key: str, who: Seat | Team | None, terms: Terms, line: int) -> None:
        self._once(key, line)
        enter_contract(self.hand, who, terms, line)

    def finish(self) -> None:
        hand, books = self.hand, self._bidders_books
        hand.declared_in_bid = hand.contract is None
        if books is not None:
            team = hand.bidder.team if hand.bidder else hand.bidders
            if team is None:
                raise Unreadable(books.line, 'Say whose books these are, as in "Books: NS 10, EW 3".')
            hand.books = Noted({team: books.value}, books.line)


def enter_contract(hand: HandRecord, who: Seat | Team | None, terms: Terms, line: int) -> None:
    """A contract may come in parts: the bidder, the bid and the trump."""
    before = hand.contract or Noted(Terms(), line)
    team = who.team if isinstance(who, Seat) else who
    seat = who if isinstance(who, Seat) else None
    olds, news = (*before.value, hand.bidder, hand.bidders), (*terms, seat, team)
    for old, new in zip(olds, news, strict=True):
        if None not in (old, new) and old != new:
            raise Unreadable(
                line, f"The contract is given as {new} here, but as {old} on line {before.line}."
            )
    merged = (old if new is None else new for old, new in zip(before.value, terms, strict=True))
    hand.contract = Noted(Terms(*merged), before.line)  # type: ignore[arg-type]
    hand.bidder, hand.bidders = hand.bidder or seat, hand.bidders or team


def with_boston(text: str, rules: Rules) -> str:
    """A Boston is a bid of every book."""
    return re.sub(r"\b(?:a )?boston\b", str(rules.top_level), text)


def _known(cards: list[Card]) -> list[Card]:
    return [card for card in cards if card is not UNKNOWN]
