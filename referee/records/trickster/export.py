"""An export's tags as a hand."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from referee.engine.bids import Bid
from referee.engine.cards import BIG_JOKER, LITTLE_JOKER, Card
from referee.engine.notation import parse_bid, parse_seat, parse_terms
from referee.engine.refusals import Malformed, quoted
from referee.engine.rules import Rules
from referee.engine.seats import Seat
from referee.records.counts import read_ruling
from referee.records.grammar import addressed, keyed
from referee.records.hints import Remark
from referee.records.lines import Line
from referee.records.readings import Parsed
from referee.records.record import (
    MAX_REMARKS,
    Call,
    HandRecord,
    Noted,
    NotedTrick,
    Record,
    Unreadable,
    at_line,
    record_lines,
)
from referee.records.remarks import Remarks
from referee.records.seating import Seating
from referee.records.settings import RecordSettings, read_settings
from referee.records.tokens import Words
from referee.records.trickster.rules import export_options
from referee.records.trickster.tags import CARD, READ, Tag, split_exports

_RANK_FIRST = r"(?:10|[akqjt2-9])[shdc♠♥♦♣]"
_CALL = r"pass|p|[0-9](?:nt|[♠♥♦♣shdc])?[↑↓]?(?:nt|[♠♥♦♣])?"
_FOUR_COLUMNS = re.compile(rf"(?<![a-z0-9])(?=((?:(?:{CARD}|-)[ *_?!()]{{0,9}}){{4}})(?![a-z0-9]))")
_LETTERS = str.maketrans("♠♥♦♣", "shdc")


def read_export(text: str, rules: Rules | None, options: Mapping[str, object]) -> Parsed:
    """`rules` replace those of each export and `options` amend them. Raises `Unreadable`."""
    record = Record(Rules(), [], "Trickster Cards export", one_game=False)
    exports, record.unread = split_exports(text)
    settings = read_settings([Line(*row) for row in record_lines(text) if ":" in row[1]], rules, options)
    notes = ["An export's totals may include its hand, so the score counts only what is played here."]
    for number, tags in enumerate(exports, 1):
        hand = _hand(number, tags, record.unread)
        with at_line(tags["event"].line if "event" in tags else None):
            changes = {} if rules else export_options(tags, hand, record.unread)
            hand.rules = settings.rules(Rules.preset("classic"), changes)
        if "defenders" in changes.keys() - settings.stated:
            notes.append("The formula of defensive scoring is not published: defenders=over-six is assumed.")
        if hand.rules.jokers == 1 and BIG_JOKER not in hand.cards:
            _promote_joker(hand)
        if number == 1:
            record.rules = hand.rules
        elif hand.rules != record.rules:
            notes.append(f"Hand {number} is judged by its own rules: {hand.rules}.")
        record.hands.append(hand)
    remarks = _remarks(record, settings)
    record.notes, record.unread = list(dict.fromkeys(notes)), remarks.unread
    settings.shown = {"preset", "jokers", "kitty", "target", "min_bid"}
    return Parsed(record, settings, remarks.open)


def _remarks(record: Record, settings: RecordSettings) -> Remarks:
    """What stands outside the tags, but for the settings and a director's ruling."""
    remarks, read = Remarks(settings.ignored), {line.number for line in settings.lines}
    unread = settings.in_words + [each for each in record.unread if each.line not in read]
    for each in sorted(unread, key=lambda each: each.line)[:MAX_REMARKS]:
        hand = next((hand for hand in reversed(record.hands) if hand.line <= each.line), record.hands[0])
        if not _is_a_ruling(each, hand):
            remarks.note(Remark(each.value, each.line, hand.number))
    return remarks


def _is_a_ruling(text: Noted[str], hand: HandRecord) -> bool:
    """A director may write one below an export."""
    entry = keyed(Words(addressed(Words(text.value).tokens)[0]))
    if entry and entry.key == "ruling":
        with suppress(Malformed):
            hand.ruling = Noted(read_ruling(Words(entry.value), Seating()), text.line)
            return True
    return False


def _hand(number: int, tags: Mapping[str, Tag], unread: list[Noted[str]]) -> HandRecord:
    code, line = tags.get("gamecode"), min((tag.line for tag in tags.values()), default=None)
    if code and code.value != "whist":
        raise Unreadable(code.line, f"This is an export of {quoted(code.value.title())}, not of Bid Whist.")
    if line is None or not tags.keys() & {"contract", "auction"}:
        raise Unreadable(line, "The export has no Contract or Auction tag. Paste the whole of it.")
    hand = HandRecord(number, line, declared_in_bid=True)
    for name in READ:
        if name in tags:
            with at_line(tags[name].line):
                _read_tag(hand, name, tags[name])
            pattern = {"auction": _CALL, "play": CARD}.get(name)
            read = {row.line for row in _rows(tags[name], pattern)} if pattern else set()
            unread += [Noted(row.written, row.line) for row in tags[name].rows if row.line not in read]
    if hand.contract and not hand.tricks and None in hand.contract.value[:3]:
        hand.contract = None  # exported before the declaration
    return hand


def _read_tag(hand: HandRecord, name: str, tag: Tag) -> None:
    value, line = tag.value, tag.line
    if value in ("", "?", "-") or (name, value) == ("contract", "pass"):
        if name in ("auction", "play") and any(_rows(tag, _CALL if name == "auction" else CARD)):
            raise Malformed(f"The {name.capitalize()} tag must name the seat that starts.")
    elif name == "dealer":
        hand.dealer = Noted(parse_seat(value), line)
    elif name == "deal":
        hand.dealt = {seat: Noted(cards, line) for seat, cards in _deal(value)}
    elif name == "undealt":
        hand.kitty = Noted(_cards(value), line)
    elif name == "declarer":
        hand.bidder = parse_seat(value)
    elif name == "contract":
        hand.contract = Noted(parse_terms(value), line)
    elif name == "auction":
        _auction(hand, tag)
    elif name == "cardsadded":
        added = Noted(_bidders_cards(hand, value), line)
        if hand.kitty and added.value and sorted(added.value) != sorted(hand.kitty.value):
            raise Malformed(f"The cards added are not the undealt cards of line {hand.kitty.line}.")
        hand.kitty = hand.kitty or added
    elif name == "cardsremoved":
        hand.discards = Noted(_bidders_cards(hand, value), line)
    elif name == "play":
        hand.tricks = _tricks(tag)


def _card(text: str) -> Card:
    if text[0] == "j":
        return BIG_JOKER if text == "jh" else LITTLE_JOKER
    return Card((text[1:].replace("10", "t") + text[0].translate(_LETTERS)).upper())


def _cards(text: str) -> list[Card]:
    text = re.sub("[ ,]", "", text)
    if not re.fullmatch(f"(?:{CARD})*", text):
        raise Malformed(f"{quoted(text.upper())} is not a list of cards, suit first, like HKC8DT.")
    return [_card(each) for each in re.findall(CARD, text)]


def _bidders_cards(hand: HandRecord, value: str) -> list[Card]:
    seat, colon, cards = value.rpartition(":")
    if colon and hand.bidder not in (None, parse_seat(seat)):
        raise Malformed("Only the declarer takes up the kitty and discards.")
    return _cards(cards)


def _deal(value: str) -> Iterator[tuple[Seat, list[Card]]]:
    first, _, rest = value.partition(":")
    hands = rest.split()
    if len(hands) != 4:
        raise Malformed("A Deal is a seat and four hands, like N:AK2.T9.87654.QJ - - -.")
    for seat, text in zip(parse_seat(first).clockwise, hands, strict=True):
        if text == "-":
            continue
        if not re.fullmatch(r"(?:(?:10|[akqjt2-9])*\.){3}(?:10|[akqjt2-9])*(?:\.[hl]*)?", text):
            raise Malformed(
                f"{seat.word}'s {quoted(text.upper())} is not spades.hearts.diamonds.clubs.jokers."
            )
        groups = zip("shdcj", text.replace("10", "t").split("."), strict=False)
        yield seat, [_card(suit + rank) for suit, ranks in groups for rank in ranks]


def _rows(tag: Tag, pattern: str) -> Iterator[Noted[list[str]]]:
    """A section's rows. Prose around them is passed over, but not a line that is half data."""
    for row in tag.rows:
        text = row.text.strip("`").replace(",", " ")
        if pattern is CARD and re.fullmatch(rf"(?:{CARD}|[ -])+", text) and re.search(CARD, text):
            text = " ".join(re.findall(f"{CARD}|-", text))  # cards may be run together
        words = [word for word in text.split() if word != "*"]
        if not words:
            continue
        strange = [word for word in words if not re.fullmatch(f"{pattern}|-", word)]
        data = sum(re.fullmatch(f"{pattern}|{_RANK_FIRST}", word) is not None for word in words)
        if not strange:
            yield Noted(words, row.line)
        elif 2 * data >= len(words) or data > 3 or _holds_a_row(text, pattern):
            kind = "card, suit first, like HJ or DT" if pattern is CARD else "call like Pass, 3↑ or 4NT"
            fix = "Put a remark on a line of its own, starting with %."
            raise Unreadable(row.line, f"{quoted(strange[0].upper())} is not a {kind}. {fix}")


def _holds_a_row(text: str, pattern: str) -> bool:
    """However many words stand beside it. The disputed trick is the one that people write on."""
    if re.match(rf"\W*(?:{pattern})\W+(?:{pattern})(?![a-z0-9])", text):
        return True
    return pattern is CARD and any(re.search(CARD, run) for run in _FOUR_COLUMNS.findall(text))


def _auction(hand: HandRecord, tag: Tag) -> None:
    seat = parse_seat(tag.value)
    for row in _rows(tag, _CALL):
        for word in row.value:
            if word != "-":
                with at_line(row.line):
                    hand.calls.append(Call(seat, parse_bid(word), row.line))
            seat = seat.left
    # The winning call is printed with its declaration, so a bare level at the very end is one cut short.
    last = hand.calls[-1] if hand.calls else None
    if last and last.seat is hand.bidder and last.bid == Bid(last.bid.level or 1):
        hand.calls.pop()


def _tricks(tag: Tag) -> list[NotedTrick]:
    first = parse_seat(tag.value)
    tricks: list[NotedTrick] = []
    for row in _rows(tag, CARD):
        if len(row.value) > 4 and len(row.value) % 4:
            raise Unreadable(row.line, f"A row of Play has four cards, not {len(row.value)}.")
        for at in range(0, len(row.value), 4):  # a paste may have joined the rows
            columns = zip(first.clockwise, row.value[at : at + 4], strict=False)
            played = {seat: _card(word) for seat, word in columns if word != "-"}
            leader, cut = None if tricks else first, len(row.value) < 4
            tricks.append(NotedTrick(leader, tuple(played.values()), row.line, tuple(played), cut))
    while tricks and not tricks[-1].cards:
        tricks.pop()
    for trick in tricks[:-1]:
        if len(trick.cards) < 4:
            raise Unreadable(
                trick.line, f"This trick has {len(trick.cards)} of its 4 cards, yet play goes on."
            )
    return tricks


def _promote_joker(hand: HandRecord) -> None:
    """TABLE-2. A deck's only joker is the big one, whatever the export calls it."""
    for cards in (each.value for each in (*hand.dealt.values(), hand.kitty, hand.discards) if each):
        cards[:] = [BIG_JOKER if card is LITTLE_JOKER else card for card in cards]
    hand.tricks = [
        trick._replace(cards=tuple(BIG_JOKER if card is LITTLE_JOKER else card for card in trick.cards))
        for trick in hand.tricks
    ]
