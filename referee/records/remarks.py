"""Telling a title or a remark from data that could not be read. That is done by a line's shape, not its sense."""

from collections.abc import Sequence

from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import Seat, Team
from referee.records.grammar import SOFT_KEYS, keyed
from referee.records.hints import Remark, tells_of_a_penalty
from referee.records.lines import Line
from referee.records.record import MAX_REMARKS, HandRecord, Noted, Unreadable
from referee.records.seating import Seating
from referee.records.settings import HOW_TO_WRITE, gist
from referee.records.tokens import Words
from referee.records.words import KEY_SPELLINGS, MARKS, OPTION_NAMES, cards_named, nearest, numbers_in

TEMPLATE = (
    'Fill in these lines: "Players: Ann, Bo, Cy, Di" (clockwise), "Contract: Ann 4 uptown spades", and for each '
    'book that matters "2. Ann: AH 5S 2H 3H" (its number, who led, and the four cards as played).'
)
_LABELS = [*(key for key in KEY_SPELLINGS if key not in SOFT_KEYS), "north", "east", "south", "west"]
_ABOUT_THE_OCCASION = (
    "title",
    "event",
    "place",
    "venue",
    "location",
    "subject",
    "from",
    "to",
    "sent",
    "re",
    "scorer",
)


class Remarks:
    """All that is not read: for the report to quote, and for `readings` to ask about."""

    def __init__(self, ignored: set[tuple[str, ...]]) -> None:
        self.title = ""
        self.unread: list[Noted[str]] = []
        self.open: list[Remark] = []
        """Those that may change something."""
        self.lines: set[Line] = set()
        self._ignored = ignored
        self._numbered_comments: list[Line] = []
        self._accounts: list[Line] = []
        """Those that may tell of the play."""

    def add(self, line: Line, hand: int, *, at_top: bool) -> None:
        first, second = line.words().peek(), line.words().peek(1)
        self.lines.add(line)
        if at_top and not self.title:
            self.title = line.shown
        if line.is_a_place and first in ("round", "table", "game"):  # these are read
            return
        is_a_time = first == "time" and any(token.text.isdigit() for token in line.tokens)
        if first == "sent" or (second == ":" and (first in _ABOUT_THE_OCCASION or is_a_time)):
            self.quote(line.number, line.shown)
            return
        self.note(Remark(line.shown, line.number, hand))
        if first not in ("note", "notes", "comment", "comments") and (len(line.cards) > 1 or not at_top):
            self._accounts.append(line)

    def note(self, remark: Remark, *, quote: bool = True) -> None:
        if gist(Words(remark.text)) in self._ignored:
            return
        if quote:
            self.quote(remark.line, remark.text)
        self.open.append(remark)

    def comment(self, line: Line) -> None:
        """A # may also be meant as a heading or a number."""
        words = Words(line.whole).skip(MARKS)
        if words.peek().isdigit() and len(cards_named(words)) > 1:
            self._numbered_comments.append(line)
        if len(self.unread) < MAX_REMARKS // 2:  # they leave room for the remarks, and are never too many
            self.quote(line.number, " ".join(line.whole.split()))

    def quote(self, line: int, text: str) -> None:
        if len(self.unread) == MAX_REMARKS:
            raise Malformed(f"More than {MAX_REMARKS:,} lines are no part of a hand record.")
        self.unread.append(Noted(text, line))

    def check(self, hands: Sequence[HandRecord]) -> None:
        """Prose may stand beside the record, but not in its place."""
        played = {at for hand in hands for at, trick in enumerate(hand.tricks, 1) if trick.line != hand.line}
        for line in self._numbered_comments:
            # `# 2. ...` is a trick that is left out on purpose, but `#2` may be a trick's number.
            number = Words(line.whole).skip(MARKS).number()
            if not played or (f"#{number}" in line.whole and number not in played):
                cause = '# starts a comment, so no trick is read. Number tricks like "1. E: ...".'
                raise Unreadable(line.number, cause)
        known = {card for hand in hands for card in hand.cards} if self._accounts else set()
        recorded = any(hand.tricks or hand.only_scored or hand.dealt or hand.calls for hand in hands)
        for line in self._accounts if hands else ():
            shown = quoted(line.shown, 60)
            if not recorded and len(line.tokens) > 3:
                raise Unreadable(line.number, f"{shown} is in sentences, which are not read. {TEMPLATE}")
            if not known.issuperset(line.cards):
                raise Unreadable(
                    line.number,
                    f"{shown} names a card that is nowhere else, and sentences are not read. Put it in its trick, "
                    f'on a line like "Left {hands[0].names.get(Seat.E, Seat.E)}: KH" if it was still held, '
                    f'or on one like "{hands[0].who(Seat.E)}: KH" if it was dealt. Start a remark with #.',
                )


def check_is_a_remark(line: Line, seating: Seating, *, at_top: bool, error: Malformed | None = None) -> None:
    """`error` is why the line could not be read, if it starts like a field."""
    strangers = seating.strangers(line.words())
    advice = _as_a_key(line, strangers) or _as_values(line, strangers, seating, at_top=at_top)
    if advice and len(strangers) > 4:
        raise Malformed(f"{quoted(line.shown, 60)} is in sentences, which are not read. {TEMPLATE}")
    if advice:
        cause = error or f"{quoted(line.shown, 60)} looks like data, but cannot be read. {advice}"
        raise Malformed(f"{cause} If this line is a title or a remark, start it with #.")


def _as_a_key(line: Line, strangers: Sequence[str]) -> str:
    """What to tell its writer, if the line holds a key or an option, or starts with a slip for one."""
    # `(books = over six, score is running)` only tells how to read the sheet.
    is_prose = len(strangers) > 2 and not line.cards and not any(map(str.isdigit, line.written))
    for at in range(len(line.tokens)):
        rest = Words(line.tokens[at : at + 8])
        field = keyed(rest.copy()) if at and not (is_prose and ":" not in line.written) else None
        if field and field.marked and field.value and field.key not in SOFT_KEYS:
            return "Put each key and its value on a line of their own."
        is_an_option = rest.take(OPTION_NAMES)
        has_only_a_number = at == 0 and rest.copy().skip(":").number() is not None and len(rest.left) < 3
        if is_an_option and (rest.peek() == "=" or has_only_a_number):
            return f'A house rule counts only on the "Rules" line. {HOW_TO_WRITE}'
    words = line.words()
    has_colon = ":" in words.texts
    if words.peek() in _ABOUT_THE_OCCASION and words.peek(1) == ":":
        return ""
    if strangers[:1] != [words.peek()] or len(words.left) < 2 or len(strangers) > 1 + has_colon:
        return ""
    meant = nearest(str(words.until(":")) if has_colon else words.peek(), _LABELS)
    return f'Did you mean "{meant.capitalize()}:"?' if meant else ""


def _as_values(line: Line, strangers: Sequence[str], seating: Seating, *, at_top: bool) -> str:
    """The same, if it has too many cards or numbers for its words. A title may hold a card and two numbers."""
    words, is_terse = line.words(), len(strangers) < 2
    numbers = len(list(numbers_in(words)))
    if len(line.cards) > (at_top if is_terse else 2):
        return 'Start a trick with its number, as in "1. E: AS 4S 9S 2S", and keep each list on one line.'
    if numbers == 1 and tells_of_a_penalty(words):
        return ""  # a hint
    if len(strangers) < 3 and _has_a_count(words.copy(), seating):
        return 'To have a result checked, write it like "Books: NS 9, EW 4" or "Points: NS -4, EW 0".'
    if is_terse and numbers > 2:
        return 'Above a score sheet, put a header like "Hand Bidder Bid Books Us Them".'
    if seating.team(words.copy()) and {"win", "wins", "won"} & set(words.texts):
        return ""  # `We won 8-6` is a hint
    return TEMPLATE if is_terse and not at_top and (numbers or words.texts.count("?") > 1) else ""


def _has_a_count(words: Words, seating: Seating) -> bool:
    """A team and its number."""
    while words:
        if not isinstance(seating.who(words), Team):
            words.next()
        elif words.skip((":", "=", "-", "+", "got", "took", "made")).number() is not None:
            return True
    return False
