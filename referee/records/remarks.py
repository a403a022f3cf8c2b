"""Telling a title or a remark from data that could not be read. In doubt it is data, and so an error."""

import difflib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from referee.engine.notation import parse_terms, plain
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import OPTIONS, PRESETS, Rules
from referee.engine.seats import Seat
from referee.records.house_rules import rule_advice, states_a_rule
from referee.records.lines import Line
from referee.records.phrases import read_cards
from referee.records.record import MAX_REMARKS, HandRecord, Noted, Unreadable
from referee.records.words import KEYS, OPTION, PRESET, SEAT, TEAM, cards_named, is_prose, without_cards

TEMPLATE = (
    'Fill in these lines: "Players: Ann, Bo, Cy, Di" (clockwise), "Contract: Ann 4 uptown spades", and for each '
    'book that matters "2. Ann: AH 5S 2H 3H" (its number, who led, and the four cards as played).'
)
LABELS = (*(key for key in KEYS if key != "players"), "north", "east", "south", "west")

_HARMLESS = (
    "(?:title|date|time|table|event|place|venue|location|players?|notes?|comments?|subject|from|to|sent|re) ?:"
    "|sent from "
)
_SAID = rf"\b(?:{SEAT}) (?:deals|dealt)\b|\bscores?\b(?! ?(?:sheet|card|pad))[^0-9]{{0,40}}[0-9]+[^0-9]{{1,12}}[0-9]"
"""The dealer or the score, in a sentence."""
_ASSERTED = (
    r"\b(?:claim|conced)(?:e?s|ed|ing)? (?:the )?(?:rest|remain|last|all)"
    r"|\b(?:took|made|got|won) (?:seven|eight|nine|ten|eleven|twelve|thirteen)\b"
)
_PLACE = r"\b(?:book|trick|hand|table|round):? ?[0-9]+\b|\b[0-9]+(?:st|nd|rd|th)\b|[0-9]+(?:[:/][0-9]+)+"
"""A number that says where or when."""
_RESULT = r"\b(?:books|tricks|points|pts|scored?|bids?|took|made|got|won|set|claim\w*)\b"


class Remarks:
    """All that is not read, for the report to quote."""

    def __init__(self) -> None:
        self.title = ""
        self.unread: list[Noted[str]] = []
        self._accounts: list[tuple[Line, list[str]]] = []
        """The remarks that may tell of the play, with the cards that they name."""

    def add(self, line: Line, text: str, *, at_top: bool) -> None:
        if at_top and not self.title:
            self.title = line.shown
        self.quote(line.number, line.shown)
        cards = cards_named(text)
        if not re.match(_HARMLESS, text) and (len(cards) > 1 or not at_top):
            self._accounts.append((line, cards))

    def comment(self, line: Line) -> None:
        """A # may also be meant as a heading or a number."""
        if len(self.unread) < MAX_REMARKS // 2:  # they leave room for the remarks, and are never too many
            self.quote(line.number, " ".join(line.whole.split()))

    def notes(self, line: int, notes: Iterable[str], rules: Rules) -> None:
        """Those beside a trick or a row."""
        for note in notes:
            if states_a_rule(text := plain(note)):
                raise Malformed(f'A house rule goes on the "Rules" line. {rule_advice(text, rules)}')
            self.quote(line, note)

    def quote(self, line: int, text: str) -> None:
        if len(self.unread) == MAX_REMARKS:
            raise Malformed(f"More than {MAX_REMARKS:,} lines are no part of a hand record.")
        self.unread.append(Noted(text, line))

    def check(self, hands: Sequence[HandRecord]) -> None:
        """Prose may stand beside the record, but not in its place."""
        known = {card for hand in hands for card in hand.cards}
        recorded = any(hand.tricks or hand.only_scored or hand.dealt or hand.calls for hand in hands)
        for line, words in self._accounts:
            shown = quoted(line.shown, 60)
            if not recorded and (words or is_prose(plain(line.shown))):
                raise Unreadable(line.number, f"{shown} is in sentences, which are not read. {TEMPLATE}")
            for word in words:
                with suppress(Malformed):
                    if known.issuperset(read_cards(word)):
                        continue
                raise Unreadable(
                    line.number,
                    f"{shown} names a card that is nowhere else, and sentences are not read. Put it in its "
                    f'trick, or on a line like "Left {hands[0].names.get(Seat.E, Seat.E)}: KH" if it was still held. '
                    "Start a remark with #.",
                )


def nearest(word: str, names: Iterable[str]) -> str | None:
    close = difflib.get_close_matches(word[:40], list(names), n=1, cutoff=0.75)
    return close[0] if close else None


def names_a_preset(text: str) -> bool:
    """As a clause of its own, or spelt as no prose is. `Spring Classic` and `took every trick` do not."""
    clause = rf"(?:^|[,;(|/]|- |\b(?:play|playing|under|using) ) ?(?:{PRESET}) ?(?:$|[,;)|/.]| -)"
    return bool(re.search(clause, text)) or any("-" in name and name in text for name in PRESETS)


def heads_columns(text: str) -> bool:
    """Such as `Trick N E S W`. The rows below it would be taken for the order of play."""
    unnamed = re.sub(r"\([^()]*\)", "", text)
    return re.search(rf"\b(?:(?:{SEAT})[ ,;|]+){{3}}(?:{SEAT})\b", unnamed) is not None


def has_a_key(text: str) -> bool:
    return re.search(rf"\b(?:{'|'.join(LABELS[:-4])}) ?: ?\S", text) is not None


def looks_like_data(text: str, *, at_top: bool) -> bool:
    """Above the first line of data, a title may hold numbers and a card."""
    cards, prose = len(cards_named(text)), is_prose(text)
    if re.match(_HARMLESS, text):
        # An event may be called Aces High, but a note that says so is about the game.
        if text.startswith(("note", "comment")) and (
            states_a_rule(text) or names_a_preset(text.replace(":", ","))
        ):
            return True
        return (
            bool(re.search(rf"\b(?:{OPTION}) ?=", text))
            or cards > 3
            or has_a_key(text)
            or names_a_preset(text)
        )
    if has_a_key(text) or states_a_rule(text) or names_a_preset(text):
        return True
    if heads_columns(text) or re.search(rf"{_SAID}|[={{}}]|(?:{TEAM}) ?[:=]? ?[-+]?[0-9]", text):
        return True
    if not at_top and re.search(_ASSERTED, text):
        return True
    if cards > (2 if prose else at_top):
        return True
    if not at_top and re.search(r"[0-9]|\?.*\?", re.sub(_PLACE, "", without_cards(text)).rstrip("?")):
        return not prose or re.search(_RESULT, text) is not None
    label, colon, value = (part.strip() for part in text.partition(":"))
    if colon and value and not re.search("[0-9]:[0-9]{2}", text):  # a time has no label
        if re.fullmatch(SEAT, label):
            return not is_prose(value)
        return bool(nearest(label, [*LABELS, *OPTIONS])) or _is_value(value)
    first, _, rest = text.partition(" ")
    if _terms_named(text) > 1:
        return True
    option = re.sub("[ -]", "_", text.rpartition(" ")[0])
    return option in OPTIONS or (bool(nearest(first, LABELS)) and _is_value(rest))


def _is_value(text: str) -> bool:
    if re.fullmatch(rf"{SEAT}|[-+0-9, ]+|pass\b.*", text) or (cards_named(text) and not is_prose(text)):
        return True
    return bool(nearest(text.partition(",")[0], PRESETS)) or _terms_named(text) > 0


def _terms_named(text: str) -> int:
    try:
        terms = parse_terms(re.sub(rf"\b(?:{SEAT}|bids?|by|is|are|pass)\b", " ", text))
    except Malformed:
        return 0
    return sum(term is not None for term in terms) + ("trump" in text)
