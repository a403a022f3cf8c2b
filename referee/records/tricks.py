"""A typed trick: its leader, its cards, and any note beside them. Then a hand's tricks, put in their places."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

from referee.engine.cards import Card
from referee.engine.notation import parse_seat
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS, Seat
from referee.records.lines import Heading, Line, Numbered, classify, undecorated
from referee.records.phrases import by_seat, read_cards
from referee.records.record import UNKNOWN, Form, NotedTrick, Unreadable
from referee.records.words import SEAT, TEAM, cards_named, is_prose, is_term, other_words, team_named

Say = Callable[[str], str]

_GAP = re.compile(r"\.{2,}|(?<![^ ,])-+(?![^ ,])|[,;|] ?(?=[,;|])")
_LED = r"\(?\b(?:led|leads?|leader)\b\)?"
_PLAYED = r"\b(?:play(?:s|ed)|then|by|(?:cuts?|trump(?:s|ed)|follow(?:s|ed))(?: it)? with|threw(?: off)?)\b"
_WHO = f"({TEAM}|{SEAT})"
_WON = re.compile(
    rf"{_WHO}(?: (?:cuts?|trump(?:s|ed))(?: it)?,?(?: and)?)? (?:won|wins?|takes?|took|got)"
    rf"(?: it| (?:the|this|that) (?:book|trick|one))?(?: with .*)?"
    rf"|(?:(?:won|taken) by|winner(?: is| was)?|(?:book|trick) to) ?:? ?{_WHO}|({SEAT})['’]s (?:book|trick)"
)
_LEADER = re.compile(rf"({SEAT}) (?:led|leads?)|led by ({SEAT})")
_FORGOTTEN = re.compile(r"\?|unknown|forgot(?:ten)?|(?:do not|don['’]?t|can['’]?t) (?:remember|recall|know)")
_MOST_WORDS = 36
"""That four cards with their players may take, before a note."""


class TypedTrick(NamedTuple):
    line: int
    cards: tuple[Card, ...] = ()
    leader: Seat | None = None
    """Only where it is named as the leader."""
    seats: tuple[Seat, ...] = ()
    """Each card's label or column, in the order written."""
    winners: frozenset[Seat] = frozenset()
    form: Form | None = None
    notes: tuple[str, ...] = ()
    """What stands beside the cards and changes nothing, as written."""


def tricks_on_one_line(lines: Sequence[Line], say: Say) -> list[Line]:
    """`Book 2` may stand alone, with its four cards on the next line or one on each of the next four."""
    joined: list[Line] = []
    room = 0
    for line in lines:
        text = say(line.written) if room or len(line.whole) < 40 else ""
        cards = len(cards_named(f"{text} 2c 2c")) - 2 + text.count("?")
        kind = classify(text)
        continues = not isinstance(kind, Heading | Numbered) and (kind is None or len(kind.key) == 1)
        if continues and cards in (1, 4) and cards <= room and not is_prose(text):
            joined[-1] = Line(joined[-1].number, f"{joined[-1].written.rstrip()} {undecorated(line.written)}")
            room -= cards
        else:
            joined.append(line)
            room = len(SEATS) if isinstance(kind, Numbered) and not kind.rest else 0
    return joined


def read_trick(line: int, written: str, say: Say) -> TypedTrick:
    """`written` starts with the trick's number. The note is the least that must be cut off for the rest to read."""
    notes = [each for each in re.findall(r"[(\[][^()\[\]]*[)\]]", written) if is_a_note(say(each))]
    for note in notes:
        written = written.replace(note, " ", 1)
    cuts = [gap.start() for gap in re.finditer(r"[\s,;|<]+|(?<=\w)[.–—-]+\s", written)]
    errors = []
    for at in [len(written), *reversed(cuts[:_MOST_WORDS])]:
        note = written[at:].strip(" \t,;|.")
        start = classify(say(written[:at]))
        if not isinstance(start, Numbered):
            continue
        try:
            trick = read_cards_played(line, start.rest)
        except Malformed as error:
            errors.append(error)
            continue
        if not note or (
            (len(trick.cards) == 4 or (trick.cards and note[0] in "-–—<")) and is_a_note(say(note))
        ):
            return with_notes(
                trick._replace(form=_form(trick, written[:at], start.rest)), [*notes, note], say
            )
    raise errors[0] if errors else Malformed('Start a trick with its number, as in "1. E: AS 4S 9S 2S".')


def _form(trick: TypedTrick, written: str, text: str) -> Form | None:
    if set(trick.cards) == {UNKNOWN}:
        return None
    if trick.seats:
        return "labels"
    apart = len(re.findall(r"\s*\|\s*|\s*\t\s*|\s\s+|[,;](?=\S)", written.strip())) > 2
    return "spaced" if apart and ":" not in text else "list"


def is_the_kitty(kind: object) -> bool:
    """`Book 1: kitty`, or `1. North's discards`. A player called Kitty leads with four cards after her name."""
    rest = kind.rest if isinstance(kind, Numbered) else ""
    named = re.match(r"\W*(?:\w+(?:['’]s)?\W+)?(?:the )?(?:kitty|discards?)\b", rest)
    return named is not None and (len(cards_named(rest)) != 4 or "discard" in rest or "(" in rest)


def is_a_note(text: str) -> bool:
    """Not a fifth card, not another trick, and not a lone seat, which may be the leader or the winner."""
    words = re.findall(r"[^\s()\[\]<>,;:.-]+", text)
    if not words or cards_named(words[0]) or words[0] == "?" or re.fullmatch(_LED, " ".join(words)):
        return False
    if len(cards_named(text)) > 2:
        return False
    if _WON.search(text) or _LEADER.search(text) or re.search(r"\b(?:won|winner|renege)\b", text):
        return True
    return any(word.isalpha() for word in other_words(text)) or (
        not is_term(words[0]) and not words[0].isalnum()
    )


def with_notes(trick: TypedTrick, notes: list[str], say: Say) -> TypedTrick:
    """Takes from the notes who won and who led."""
    for note in filter(None, (each.strip(" \t,;|<>–—-") for each in notes)):
        text = say(note).strip(" ()[].!")
        whole = _WON.fullmatch(text) or _LEADER.fullmatch(text)
        clauses = [text] if whole else [each.strip() for each in re.split("[,;.!]| - ", text)]
        unread = False
        for clause in clauses:
            if won := _WON.fullmatch(clause):
                trick = trick._replace(winners=seats_named(next(filter(None, won.groups()))))
            elif led := _LEADER.fullmatch(clause):
                if trick.leader not in (None, leader := parse_seat(led[1] or led[2])):
                    raise Malformed("This trick names two leaders.")
                trick = trick._replace(leader=leader)
            else:
                unread = True
        trick = trick._replace(notes=trick.notes + (note,) * unread)
    return trick


def seats_named(text: str) -> frozenset[Seat]:
    return frozenset(map(Seat, team_named(text)) if re.fullmatch(TEAM, text) else [parse_seat(text)])


def read_cards_played(line: int, text: str) -> TypedTrick:
    """`E: AS 4S 9S 2S`, or each card with its seat, before it or after."""
    if _FORGOTTEN.fullmatch(text) and text != "?":
        return TypedTrick(line, (UNKNOWN,) * 4)
    text = re.sub(rf"^\(?(?:led by|lead(?:er)?) ?:? ?({SEAT})\b\)?:?", r"\1 led ", text)
    written = by_seat(re.sub(_PLAYED, " ", text))
    parts = [(seat, read_cards(re.sub(rf"{_LED} ?:?", " ", part).strip(" :"))) for seat, part in written]
    led = [seat for seat, part in written if re.search(_LED, part)]
    if len(parts) < 2:
        leader, cards = parts[0] if parts else (None, [])
        _check_in_order(cards, written[0][1] if written else "")
        return TypedTrick(line, tuple(cards), leader)
    if parts[0][0] is None and not parts[-1][1] and not led:
        parts = [(after[0], before[1]) for before, after in pairwise(parts)]
    elif not parts[0][1]:
        led = [parts.pop(0)[0]]
    played = {seat: cards[0] for seat, cards in parts if seat and len(cards) == 1}
    if len(played) != len(parts) or len(led) > 1:
        raise Malformed(
            'Name only the leader, as in "E: AS 4S 9S 2S", or each seat once with one card, '
            'as in "E=AS S=4S W=9S N=2S".'
        )
    return TypedTrick(line, tuple(played.values()), led[0] if led else None, tuple(played))


def _check_in_order(cards: list[Card], text: str) -> None:
    if len(cards) > 4:
        raise Malformed(f"A trick has four cards, not {len(cards)}.")
    if len(read_cards(re.split(_LED, text)[0])) > 1 and re.search(_LED, text):
        raise Malformed("Write the card that was led first, or put the players' names above the columns.")
    # A gap before a card would hand that card to the wrong seat.
    if cards and 4 - len(cards) >= len(_GAP.findall(text.rstrip(" .,;|-"))) > 0:
        raise Malformed("This trick is short and has a gap. Write ? for each card that nobody recalls.")


def in_places(typed: Mapping[int, TypedTrick], line: int) -> list[NotedTrick]:
    """By number from 1, with `? ? ? ?` for each that is left out. `line` is the hand's."""
    last = max((number for number, trick in typed.items() if trick.cards), default=0)
    fixed = _in_one_order(typed)
    tricks = []
    for number in range(1, last + 1):
        trick = typed.get(number, TypedTrick(line, (UNKNOWN,) * 4))
        cards, seats, leader = trick.cards, trick.seats, trick.leader
        form = trick.form
        if form == "labels":
            form = None if leader else "fixed labels" if fixed else form
        if seats:
            played = dict(zip(seats, cards, strict=True))
            leader = seats[0] if form == "labels" else leader
            order = (leader or Seat.N).clockwise
            due = order if number < last else order[: max(map(order.index, seats)) + 1] if leader else ()
            seats += tuple(seat for seat in due if seat not in played)
            cards = tuple(played.get(seat, UNKNOWN) for seat in seats)
        elif number < last and len(cards) < 4:
            raise Unreadable(
                trick.line,
                f"Trick {number} has {len(cards)} of its 4 cards, yet play goes on. "
                "Write ? for each card that nobody recalls.",
            )
        tricks.append(NotedTrick(leader, cards, trick.line, seats, True, trick.winners, form))
    return tricks


def _in_one_order(typed: Mapping[int, TypedTrick]) -> bool:
    """Whether the labels are a fixed order of seats, and so do not tell who led."""
    labels = [trick.seats for trick in typed.values() if trick.form == "labels"]
    if len(labels) == 1:
        return 1 in typed and typed[1].seats == SEATS
    return any(
        all(seats == tuple(seat for seat in order if seat in seats) for seats in labels)
        for order in permutations(SEATS)
    )
