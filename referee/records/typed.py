"""The typed record, line by line. What is neither read nor plainly a remark is an error."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from referee.engine.cards import Card
from referee.engine.notation import parse_seat, plain
from referee.engine.refusals import Malformed
from referee.engine.rules import MAX_DEALS, Rules
from referee.engine.seats import Seat
from referee.records import phrases
from referee.records.advice import line_not_understood, value_not_understood
from referee.records.phrases import NOTHING, SEAT
from referee.records.record import (
    UNKNOWN,
    Call,
    HandRecord,
    Noted,
    NotedTrick,
    Record,
    Swap,
    Unreadable,
    at_line,
    record_lines,
)
from referee.records.remarks import cards_named, looks_like_data

MAX_REMARKS = 1000

_KEYS = {
    "rules": "(?:house )?rules?",
    "score": "scores?",
    "dealer": "dealer",
    "kitty": "kitty",
    "bids": "bids|bidding|auction",
    "contract": "contract",
    "discards": "discard(?:s|ed)?",
    "set aside": "set[ _-]?aside",
    "left": "left",
    "books": "books(?: won| taken)?",
    "points": "points",
    **{seat.word.lower(): f"{seat.word.lower()}|{seat.lower()}" for seat in Seat},
}
_KEY = re.compile(
    "(?:"
    + "|".join(f"({names})" for names in _KEYS.values())
    + r")(?P<joint> ?[:=] ?| ?- | |$|(?<=left)(?=[nesw]))"
)
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_HAND = re.compile(
    rf"(?:next hand|(?:hand|deal) ?:? ?(?:no\.? ?)?([0-9]{{1,9}}|{'|'.join(_NUMBERS)}))\b[ :.,-]*(.*)"
)
_TRICK = re.compile(
    r"(?P<word>(?:trick|book) ?|t(?=[0-9]))?[(\[]?(?P<number>[0-9]{1,2})"
    r"(?:\u20e3|(?:st|nd|rd|th) (?:trick|book))?(?: ?[.)\]:,;-]+ ?| |$)"
)
_SENDER = re.compile(r"^\W*\[[^\]]{0,20}[0-9]:[0-9]{2}[^\]]{0,20}\]\s([^:]{1,40}):(?:\s|$)")
"""What a chat puts before a copied message: `[9:41 PM] Ray: `."""


def read_typed(text: str, rules: Rules | None, options: Mapping[str, object]) -> Record:
    """`rules` replace the record's `Rules` line and `options` amend them. Raises `Unreadable`."""
    reader = _Reader(rules, options)
    for number, line in record_lines(text):
        with at_line(number):
            reader.read(number, line)
    return reader.finish()


class _Reader:
    def __init__(self, rules: Rules | None, options: Mapping[str, object]) -> None:
        self.replacement, self.options = rules, options
        self.rules: Rules | None = None
        self.hands = [HandRecord(1, 1)]
        self.title = ""
        self.remarks: list[int] = []
        self.at_top = True
        self.headed = False
        self.given: dict[str, int] = {}
        """The line of each key of this hand."""
        self.by_seat = False
        """Whether the last trick named each card's seat."""
        self.numbered_comments: list[tuple[HandRecord, int]] = []
        """Lines such as `#1 E: AS 4S 9S 2S`, where the # may mean "number"."""

    @property
    def hand(self) -> HandRecord:
        return self.hands[-1]

    def read(self, number: int, line: str) -> None:
        line = _without_sender(line)
        if re.match(r"\W*#[0-9]", line) and cards_named(plain(line)) > 1:
            self.numbered_comments.append((self.hand, number))
        line = re.sub(r"(?i)^(\W*(?:hand|trick|book)) ?# ?(?=[0-9])", r"\1 ", line).partition("#")[0]
        # Bullets, quoting and bold, from mail and chat; quotes and empty cells, from a spreadsheet.
        text = re.sub('[*`"]', "", plain(line)).lstrip(" >•·-_=|,;").rstrip(" _=|,;")
        if not re.search(r"\w", text):
            return
        if self._read_data(number, line, text):
            if self.at_top and not self.headed:
                self.hand.line = number
            self.at_top = False
        elif looks_like_data(text, _KEYS, at_top=self.at_top):
            raise Malformed(line_not_understood(line, text, _KEYS, self._named_rules()))
        elif self.at_top and not self.title:
            self.title = " ".join(line.split())
        elif len(self.remarks) < MAX_REMARKS:
            self.remarks.append(number)
        else:
            raise Malformed(f"More than {MAX_REMARKS:,} lines are no part of a hand record.")

    def _read_data(self, number: int, line: str, text: str) -> bool:
        if heading := _HAND.fullmatch(text):
            if looks_like_data(heading[2], _KEYS, at_top=True):
                raise Malformed("Put `Hand` and its number on a line of their own.")
            self._start_hand(number, heading[1])
            return True
        if trick := _TRICK.match(text):
            rest = text[trick.end() :]
            if self.at_top and not trick["word"] and not cards_named(rest):
                return False  # a date or a time
            with self._mended(line, text, "trick"):
                self._trick(number, int(trick["number"]), rest)
            return True
        written = text
        text = re.sub(rf"^({SEAT})(?: has)? left\b", r"left \1", text)
        text = re.sub(rf"^({SEAT}) (?:deals|dealt)\.?$", r"dealer: \1", text)
        text = re.sub(rf"^((?:dealer:? )?(?:{SEAT})) ?\([a-z .']+\)(?= ?:|$)", r"\1", text)  # a player's name
        text = re.sub(r"^([a-z ]+)[,;] ?", r"\1 ", text)
        match = _KEY.match(text)
        if match is None:
            return False
        key = next(key for key, found in zip(_KEYS, match.groups(), strict=False) if found)
        value = text[match.end() :].strip(" ,;")
        labelled = match["joint"].strip() in (":", "=") or key in ("rules", "dealer", "contract", "bids")
        if self.at_top and not labelled and not cards_named(value) and not re.search(phrases.TEAM, value):
            return False  # West Coast Open
        with self._mended(line, written, key):
            self._value(number, key, value)
        return True

    @contextmanager
    def _mended(self, line: str, text: str, key: str) -> Iterator[None]:
        try:
            yield
        except Unreadable:
            raise  # it is about another line
        except Malformed as error:
            raise Malformed(value_not_understood(error, line, text, key, self._named_rules())) from None

    def _named_rules(self) -> Rules:
        return self.rules or self.replacement or Rules()

    def _start_hand(self, line: int, written: str | None) -> None:
        begun = self.headed or bool(self.given.keys() - {"rules", "score", "dealer"} or self.hand.tricks)
        number = self.hand.number + begun
        if written is not None:
            number = _NUMBERS.index(written) + 1 if written in _NUMBERS else int(written)
        if not 1 <= number <= MAX_DEALS:
            raise Malformed(f"Hands are numbered from 1 to {MAX_DEALS}.")
        if not begun:
            self.hand.number, self.hand.line = number, line
        elif number <= self.hand.number:
            raise Malformed(
                f"Hand {number} cannot follow hand {self.hand.number}. Give each game its own file."
            )
        else:
            self.hands.append(HandRecord(number, line))
            self.given = {}
        self.headed = True

    def _trick(self, line: int, number: int, text: str) -> None:
        tricks = self.hand.tricks
        if number != len(tricks) + 1:
            mend = " Start the next hand with a line like `Hand 2`." if number == 1 else ""
            mend = mend or " Write `? ? ? ?` for a trick that nobody recalls." * (number > len(tricks))
            raise Malformed(f"Trick {len(tricks) + 1} is due here, not trick {number}.{mend}")
        leader, cards, by_seat = phrases.read_trick(text)
        if cards and tricks and len(tricks[-1].cards) < 4:
            last = tricks[-1]
            if not self.by_seat:
                raise Unreadable(
                    last.line,
                    f"Trick {len(tricks)} has {len(last.cards)} of its 4 cards, yet play goes on. "
                    "Write ? for each card that nobody recalls.",
                )
            tricks[-1] = last._replace(cards=(*last.cards, *[UNKNOWN] * 3)[:4])
        tricks.append(NotedTrick(leader, tuple(cards), line))
        self.by_seat = by_seat

    def _value(self, line: int, key: str, text: str) -> None:
        hand = self.hand
        if text in NOTHING:
            return
        if key == "left":
            for seat, cards in phrases.read_holdings(text):
                self._once(f"left {seat}", line)
                hand.left[seat] = _known(cards, line)
            return
        if key == "set aside":
            self.given[key] = line
            hand.swaps += [Swap(*swap, line) for swap in phrases.read_swaps(text)]
            if len(hand.swaps) > 2:
                raise Malformed("At most two jokers are set aside.")
            return
        self._once(key, line)
        value: Any
        if key == "rules":
            self._rules(text)
        elif key == "dealer":
            hand.dealer = Noted(parse_seat(text.rstrip(".")), line)
        elif key == "bids":
            hand.calls = [Call(seat, bid, line) for seat, bid in phrases.read_bids(text)]
        elif key == "contract":
            hand.bidder, value = phrases.read_contract(text)
            hand.contract = Noted(value, line)
        elif key in ("score", "books", "points"):
            setattr(hand, key, Noted(phrases.read_tally(text, signed=key != "books"), line))
        elif key in ("kitty", "discards"):
            setattr(hand, key, _known(phrases.read_cards(text), line))
        else:
            hand.dealt[parse_seat(key)] = _known(phrases.read_cards(text), line)

    def _once(self, key: str, line: int) -> None:
        if key in self.given:
            mend = "Put it on one line, or start the next hand with a line like `Hand 2`."
            if key in ("north", "east", "south", "west"):
                mend = "If this is a trick, start it with its number, as in `1. E: AS 4S 9S 2S`."
            raise Malformed(f"{key.title()} is given already, on line {self.given[key]}. {mend}")
        self.given[key] = line

    def _rules(self, text: str) -> None:
        if self.replacement is not None:
            return
        rules = phrases.read_rules(text, self.options)
        if len(self.hands) > 1 and rules != self._rules_so_far():
            raise Malformed("The rules cannot change within a game. Give them once, at the top.")
        self.rules = rules

    def _rules_so_far(self) -> Rules:
        return self.rules or (self.replacement or Rules()).amended(self.options)

    def finish(self) -> Record:
        if self.at_top:
            raise Unreadable(
                None,
                "The file holds no hand. A typed record needs a line like `Contract: E 4 uptown hearts`, "
                "then tricks like `1. E: AS 4S 9S 2S`.",
            )
        for hand, line in self.numbered_comments:
            if not hand.tricks:
                raise Unreadable(
                    line, "# starts a comment, so no trick is read. Number tricks like `1. E: ...`."
                )
        for hand in self.hands:
            while hand.tricks and not hand.tricks[-1].cards:
                hand.tricks.pop()
            hand.declared_in_bid = hand.contract is None
            _check_lines(hand)
        record = Record(self._rules_so_far(), self.hands, self.title)
        if self.rules is None and self.replacement is None:
            record.notes.append("The record names no rules, so `standard` is assumed.")
        if self.remarks:
            lines = ", ".join(map(str, self.remarks[:20])) + ", ..." * (len(self.remarks) > 20)
            record.notes.append(f"Passed over as remarks: line{'s' * (len(self.remarks) > 1)} {lines}.")
        return record


def _without_sender(line: str) -> str:
    sender = _SENDER.match(line)
    if sender is None or any(start.match(plain(sender[1])) for start in (_KEY, _TRICK, _HAND)):
        return line
    return line[sender.end() :]


def _known(cards: list[Card], line: int) -> Noted[list[Card]]:
    return Noted([card for card in cards if card is not UNKNOWN], line)


def _check_lines(hand: HandRecord) -> None:
    """Lines that read well alone, but would be misread where they stand."""
    for number, trick in enumerate(hand.tricks, 1):
        if not trick.cards:
            raise Unreadable(trick.line, f"Trick {number} is empty, yet play goes on. Write `? ? ? ?`.")
    if hand.score and hand.tricks and hand.score.line > hand.tricks[-1].line:
        raise Unreadable(
            hand.score.line,
            "`Score` is the score before a hand, so put it above the tricks. "
            "For what this hand scored, write `Points`.",
        )
    _check_deal(hand)


def _check_deal(hand: HandRecord) -> None:
    """A trick that lacks its number reads as four cards of its leader's hand."""
    if hand.tricks:
        last = hand.tricks[-1].line
    elif len(hand.dealt) > 1 and all(len(cards.value) == 4 for cards in hand.dealt.values()):
        last = 0
    else:
        last = min((each.line for each in (hand.contract, *hand.calls) if each), default=0)
    played = {card for trick in hand.tricks for card in trick.cards}
    for seat, cards in hand.dealt.items():
        if cards.line > last and len(cards.value) == 4 and played.isdisjoint(cards.value):
            raise Unreadable(
                cards.line,
                f"This may be a trick or a part of {seat.word}'s hand. Start a trick with its number, "
                f"as in `1. {seat}: ...`, and put the deal above the bids and the contract.",
            )
