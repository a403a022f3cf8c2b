"""A hand while its lines come in, and the checks that need them all."""

from collections.abc import Mapping
from contextlib import suppress

from referee.engine.bids import Trump
from referee.engine.cards import Card
from referee.engine.notation import Terms
from referee.engine.refusals import Malformed
from referee.engine.rules import Rules
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.records.adjustments import Adjustment
from referee.records.contracts import read_bids, read_contract, read_trump
from referee.records.counts import read_count, read_renege, read_ruling
from referee.records.grammar import Field
from referee.records.holdings import read_cards, read_holdings, read_swaps
from referee.records.record import Call, HandRecord, Noted, PossibleAnswer, Swap, Unreadable, Void
from referee.records.seating import Seating, read_player, read_side, seats_of
from referee.records.tokens import Words
from referee.records.tricks import TypedTrick
from referee.records.words import MADE_OR_SET, MARKS, YES_OR_NO


class OpenHand:
    """A value that cannot be read raises `Malformed` and enters nothing, since its line may yet be a remark."""

    def __init__(self, hand: HandRecord, rules: Rules, seating: Seating) -> None:
        self.hand, self.rules, self.seating = hand, rules, seating
        self.given: dict[str, int] = {}
        """The line of each key."""
        self.tricks: dict[int, TypedTrick] = {}
        """By the numbers that are written."""
        self.kitty_is: int | None = None
        """The number under which the kitty stands among the books."""
        self.headed = False
        self.adjustments: list[Adjustment] = []
        self._bidders_books: Noted[int] | None = None

    @property
    def begun(self) -> bool:
        return self.headed or bool(self.given.keys() - {"score", "dealer"} or self.tricks)

    @property
    def last_form(self) -> str:
        return self.tricks[max(self.tricks)].form if self.tricks else ""

    def enter(self, field: Field, line: int, *, is_addressed: bool = False) -> None:
        """`is_addressed` if the line gives this hand's number."""
        hand, key, words, seating = self.hand, field.key, Words(field.value), self.seating
        if (field.is_blank and key not in ("trump", "ruling")) or not words:
            return
        match key:
            case "dealer":
                hand.dealer = Noted(read_player(words, seating), self._once(key, line))
            case "claim":
                hand.claim = Noted(read_player(words, seating), self._once(key, line))
            case "concede":
                hand.concession = Noted(read_player(words, seating), self._once(key, line))
            case "winner":
                hand.winners.append(Noted(seats_of(read_side(words, seating)), line))
            case "result" | "made":
                made = words.skip(("contract", "bid")).take(MADE_OR_SET if key == "result" else YES_OR_NO)
                if made is None or words.skip(MARKS):
                    raise Malformed('Write a result like "Result: set" or "Books: NS 9, EW 4".')
                hand.made = Noted(made, self._once("result", line))
            case "kitty":
                hand.kitty = Noted(self._kitty(words), self._once(key, line))
            case "discards":
                hand.discards = Noted(read_cards(words, seating).known, self._once(key, line))
            case "books" if words.peek().isdecimal() and set(words.texts[1:]) <= {"books", "."}:
                self._bidders_books = Noted(int(words.peek()), self._once(key, line))
            case "books":
                hand.books = Noted(read_count(words, seating, signed=False), self._once(key, line))
            case "score":
                hand.score = Noted(read_count(words, seating, signed=True), self._once(key, line))
            case "points":
                hand.points = Noted(read_count(words, seating, signed=True), self._once(key, line))
            case "total":
                hand.totals.append(Noted(read_count(words, seating, signed=True), line))
            case "bids" | "bid":
                self._bids(key, words, line)
            case "contract" | "bidder" | "direction":
                self._contract(key, *read_contract(words, seating, self.rules), line)
            case "trump":
                self._contract(key, None, read_trump(words), line)
            case "left":
                for seat, holding in list(read_holdings(words, seating)):
                    hand.left[seat] = Noted(holding.known, self._once(f"left {hand.who(seat)}", line))
                    hand.voids += [Void(seat, suit, False, line) for suit in holding.voids]
            case "set aside":
                hand.swaps += [Swap(*swap, line) for swap in read_swaps(words, seating)]
                self.given[key] = line
                if len(hand.swaps) > 2:
                    raise Unreadable(line, "At most two jokers are set aside.")
            case "cards":
                self._dealt(words, line)
            case "ruling":
                hand.ruling = Noted(read_ruling(words, seating), self._once(key, line))
            case "renege":
                team, times = read_renege(words, seating)
                hand.reneged[team] = max(times, hand.reneged.get(team, 0))
            case "penalty" | "bonus":
                for team, points in self._directors_points(words, -1 if key == "penalty" else 1).items():
                    self.adjust(Adjustment(line, team, points, "addressed line" if is_addressed else "line"))
            case _:
                raise Malformed(f"{key.capitalize()} cannot be read.")

    def _once(self, key: str, line: int) -> int:
        if key in self.given:
            advice = 'Put it on one line, or start the next hand with a line like "Hand 2".'
            if key.startswith("the hand"):
                advice = 'If this is a trick, start it with its number, as in "1. E: AS 4S 9S 2S".'
            elif key == "bid":
                advice = 'Put the auction on one line, like "Bids: N 4 up, E pass", and the next hand under "Hand 2".'
            raise Unreadable(
                line, f"{key[0].upper()}{key[1:]} is given already, on line {self.given[key]}. {advice}"
            )
        self.given[key] = line
        return line

    def _kitty(self, words: Words) -> list[Card]:
        holding, seat = read_cards(words, self.seating), self.seating.player(Words("kitty"))
        if seat and len(holding.cards) != self.rules.kitty:
            raise Malformed(
                f'A player is called Kitty. Write "{seat.word}:" for the cards of that player, '
                f"or give all {self.rules.kitty} of the kitty, with ? for any that nobody recalls."
            )
        return holding.known

    def adjust(self, adjustment: Adjustment) -> None:
        self.adjustments.append(adjustment)
        self.hand.adjustment += Tally.of(adjustment.team, adjustment.points)

    def _directors_points(self, words: Words, sign: int) -> dict[Team, int]:
        """A penalty is taken off whether or not it has a minus."""
        if {"book", "books", "to", "for", "+" if sign < 0 else "-"} & set(words.texts):
            raise Malformed('Write a director\'s points like "Penalty: Us 2" or "Bonus: Them 2".')
        unsigned = Words(tuple(token for token in words.left if token.text != "-"))
        return {team: sign * abs(n) for team, n in read_count(unsigned, self.seating, signed=True).items()}

    def _dealt(self, words: Words, line: int) -> None:
        """A player's cards, or else the contract, as in `North: 4 uptown spades`."""
        with suppress(Malformed):
            who, terms = read_contract(words.copy(), self.seating, self.rules)
            is_a_bid = terms.level and (
                terms.trump is Trump.NO_TRUMP or (terms.direction and len(words.left) > 4)
            )
            if is_a_bid or (terms.level and terms.direction and "d" not in words.texts):
                self._contract("bid", who, terms, line)
                return
        seat = self.seating.player(words)
        assert seat is not None
        if words.peek() in ("had", "has", "held", "holds"):
            name = self.hand.who(seat)
            raise Malformed(
                f'Write "Left {name}:" for cards still held where play stopped, or "{name}:" for the deal.'
            )
        holding = read_cards(words, self.seating)
        if not holding.cards and not holding.voids:
            return
        self.hand.dealt[seat] = Noted(holding.known, self._once(f"the hand of {self.hand.who(seat)}", line))
        self.hand.voids += [Void(seat, suit, True, line) for suit in holding.voids]

    def _bids(self, key: str, words: Words, line: int) -> None:
        """Either key is written for the auction and for the contract. Its own meaning is tried first."""
        errors, calls, contract = [], [], None
        try:
            calls = [Call(seat, bid, line) for seat, bid in read_bids(words.copy(), self.seating)]
        except Malformed as error:
            errors.append(error)
        try:
            contract = read_contract(words, self.seating, self.rules)
        except Malformed as error:
            errors.insert(0 if key == "bid" else len(errors), error)
        if contract and (key == "bid" or not calls):
            self._contract("bid", *contract, line)
        elif len(calls) > (key == "bid"):
            self._once("bids", line)
            self.hand.calls = calls
        else:
            raise errors[0]

    def _contract(self, key: str, who: Seat | Team | None, terms: Terms, line: int) -> None:
        if not (who or any(terms)):
            raise Malformed('Write a contract like "Contract: E 4 uptown hearts".')
        enter_contract(self.hand, who, terms, self._once(key, line))

    def add_trick(self, number: int | None, trick: TypedTrick) -> None:
        last = max(self.tricks, default=int(self.kitty_is == 1))
        number = last + 1 if number is None else number
        if number <= last:
            advice = (
                'Start the next hand with a line like "Hand 2".' if number == 1 else "Number them in order."
            )
            raise Malformed(f"Trick {number} cannot follow trick {last}. {advice}")
        # A `Winner` line between two tricks is the upper one's, unless such lines stand above their tricks.
        winners = self.hand.winners
        if self.tricks and len(winners) == 1 and winners[0].line > self.tricks[last].line:
            self.tricks[last] = self.tricks[last]._replace(
                winners=self.tricks[last].winners or winners.pop().value
            )
        self.tricks[number] = trick

    def add_kitty(self, number: int, cards: int) -> None:
        if not self.rules.kitty:
            raise Malformed(f'There is no kitty under these rules, which are "{self.rules}".')
        if len(SEATS) < cards != self.rules.kitty_size:
            raise Malformed(f"A trick has four cards, and the kitty {self.rules.kitty_size}, not {cards}.")
        if self.kitty_is is not None or number not in ((13,) if self.tricks else (0, 1)):
            raise Malformed(
                f"This line reads as the kitty, which is book 1 or book 13, and not book {number}."
            )
        self.kitty_is = number

    def counted_tricks(self, notes: list[str]) -> Mapping[int, TypedTrick]:
        """From 1. With a kitty there are twelve tricks, so books that run from 2 to 13 have counted it."""
        numbers = [number for number, trick in self.tricks.items() if trick.cards]
        counted = self.kitty_is == 1 or (self.rules.kitty and numbers[-1:] == [13] and numbers[0] > 1)
        if counted and numbers:
            notes.append(
                f"Hand {self.hand.number}: the kitty is book 1, so book 2 is called trick 1, and so on."
            )
        return {number - counted: trick for number, trick in self.tricks.items()}

    def finish(self, chosen: Mapping[str, str]) -> None:
        hand, books = self.hand, self._bidders_books
        hand.declared_in_bid = hand.contract is None
        if books is not None:
            if hand.bidders is None:
                raise Unreadable(books.line, 'Say whose books these are, as in "Books: NS 10, EW 3".')
            hand.books = Noted({hand.bidders: books.value}, books.line)
        self._place_score(chosen.get("Score below"))
        self._check_claim()
        if hand.dealt:
            self._check_deal()

    def _place_score(self, said: str | None) -> None:
        """`Score` is the score before a hand, unless it stands below the hand's result."""
        hand, score = self.hand, self.hand.score
        result = [each.line for each in (*self.tricks.values(), hand.books, hand.points) if each]
        result += [hand.line] * hand.on_sheet
        if score is None or not result or score.line < max(result) or said == "before the hand":
            return
        if said is None and not hand.on_sheet:
            raise Unreadable(
                score.line,
                '"Score" is the score before a hand, but this one stands below the tricks or the books. Which is it?',
                [
                    PossibleAnswer("The totals after the hand", "Score below: totals"),
                    PossibleAnswer("What the hand scored", "Score below: points"),
                    PossibleAnswer("The score before the hand", "Score below: before the hand"),
                ],
            )
        if said == "points" and hand.points is None:
            hand.points = score
        else:
            hand.totals.append(score)
        hand.score = None

    def _check_claim(self) -> None:
        if self.hand.claim and self.hand.concession:
            raise Unreadable(self.hand.concession.line, "A hand ends with a claim or a concession, not both.")
        claim, lines = (
            self.hand.claim or self.hand.concession,
            [trick.line for trick in self.tricks.values() if trick.cards],
        )
        played_out = sum(len(trick.cards) for trick in self.hand.tricks) >= 4 * self.rules.hand_size
        if claim and lines and (played_out or min(lines) < claim.line < max(lines)):
            raise Unreadable(
                claim.line,
                'Play stops at a claim. Give the cards of later tricks on "Left" lines, seat by seat.',
            )

    def _check_deal(self) -> None:
        """A trick that lacks its number reads as four cards of its leader's hand."""
        hand = self.hand
        if self.tricks:
            last = max(trick.line for trick in self.tricks.values())
        elif len(hand.dealt) > 1 and all(len(cards.value) == 4 for cards in hand.dealt.values()):
            last = 0
        else:
            last = min((each.line for each in (hand.contract, *hand.calls) if each), default=0)
        played = {card for trick in hand.tricks for card in trick.cards}
        # Between two tricks, it stands where a number is skipped.
        gaps = [
            range(trick.line, self.tricks[later].line)
            for (number, trick), later in zip(self.tricks.items(), list(self.tricks)[1:], strict=False)
            if later > number + 1
        ]
        if self.tricks and hand.contract and (first := min(self.tricks)) > 1 + (self.kitty_is == 1):
            gaps.append(range(hand.contract.line, self.tricks[first].line))
        lengths = [len(cards.value) for cards in hand.dealt.values()]
        # So does a row for each seat, with a column for each trick.
        in_rows = (
            not hand.tricks
            and len(lengths) == 4
            and max(lengths) - 1 <= min(lengths) < self.rules.hand_size - 1
        )
        for seat, cards in hand.dealt.items():
            astray = cards.line > last or any(cards.line in gap for gap in gaps)
            if astray and (len(cards.value) == 4 or in_rows) and played.isdisjoint(cards.value):
                raise Unreadable(
                    cards.line,
                    f"This may be a trick or a part of {hand.who(seat)}'s hand. Start a trick with its number, "
                    f'as in "1. {seat}: ...", and put the deal above the bids and the contract.',
                )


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
