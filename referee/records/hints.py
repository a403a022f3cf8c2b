"""What text that was not read may change. No sentence is parsed: single words are looked up in one table."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from attrs import evolve

from referee.engine.rules import OPTIONS, PRESETS, value_text
from referee.engine.seats import Seat, Team
from referee.records.record import HandRecord, PossibleAnswer, Record
from referee.records.seating import Seating, team_of
from referee.records.tokens import Words
from referee.records.words import is_term, numbers_in, place_in


class Remark(NamedTuple):
    text: str
    line: int
    hand: int
    """That of the row it stands in, or else the last above it."""


class Keyword(NamedTuple):
    words: str
    changes: str
    """Options, or the keys of lines."""
    beside: str = ""
    """One of these must stand in the text too, where the word is too common. It may also be the only word."""


_RENEGE = "renege reneges reneging revoke revokes revoking"
_TIEBREAK = "tiebreak tiebreaker overtime coin toss sudden"
_PRESETS = " ".join(name.partition("-")[0] for name in PRESETS if name != "every-trick")
_HINTS = (
    Keyword("ace aces", "downtown_ace"),
    Keyword("joker jokers", "no_trump_jokers no_trump_joker_lead jokers"),
    Keyword("kitty", "kitty_book kitty", "book books trick count counts goes nobody no without"),
    Keyword("kitty", "exchange first_lead", "blind down picks takes gets"),
    Keyword("leads lead", "first_lead", "first bidder dealer left"),
    Keyword("dealer redeal", "all_pass dealer_may_match"),
    Keyword("min minimum lowest least start starts", "min_bid"),
    Keyword("beats outbids outranks equals", "bidding"),
    Keyword("double doubles doubled twice", "no_trump_multiplier"),
    Keyword("boston bostons", "boston_points", "win wins worth counts pays scores doubles"),
    Keyword("defenders defence defense defensive", "defenders"),
    Keyword("sets", "max_sets"),
    Keyword("hands deals", "max_hands"),
    Keyword("point points pt pts target", "target"),
    Keyword("game play played playing first race", "target", "to is at"),
    Keyword(_RENEGE, "renege", "game loses forfeits"),
    Keyword(f"{_RENEGE} reneged", "renege_books", "book books trick tricks"),
    Keyword(_PRESETS, "preset", "rule rules play plays played playing scoring style way"),
    Keyword("every", "preset", "trick"),
    Keyword("ruling ruled director", "Ruling", "books game thrown redeal penalty stands"),
    Keyword("ruling", "Ruling", ":"),
    Keyword("penalty", "Ruling", "book books"),
    Keyword("misdeal void voided thrown redeal redealt scratched", "Misdeal"),
    Keyword(f"{_RENEGE} reneged revoked", "Renege"),
    Keyword("penalty penalized penalised docked fined deducted minus bonus awarded", "Penalty"),
    Keyword("lose loses lost gets get", "Penalty", "point points pts"),
    Keyword("time timed timeout clock bell buzzer", "Ended"),
    Keyword(f"win wins won winner {_TIEBREAK}", "Ended Winner"),
    Keyword("tie", "Ended Winner", "break breaker broken"),
    Keyword("winners beat lost loses cut drew advance advances advanced", "Winner"),
    Keyword("forfeit forfeits forfeited default defaulted walkover resigned conceded quit show", "Forfeit"),
    Keyword("disqualified ejected dq", "Forfeit"),
    Keyword("nt notrump", "Trump"),
    Keyword("no", "Trump", "trump trumps column"),
    Keyword("x", "Trump", "2"),
    Keyword("sub subs subbed subbing substitute substituted replaces replaced", "Substitute"),
    Keyword("sits sitting sat", "Substitute", "in out for down"),
)
_BESIDE_A_TOTAL = ("minus", "get", "gets")
_MOST_HANDS = 15
_WORDS = frozenset(word for hint in _HINTS for word in hint.words.split())
RULE_WORDS = frozenset(word for hint in _HINTS if hint.changes.islower() for word in hint.words.split())
_LIKELY = {"target": range(5, 1001), "renege_books": range(1, 6), "max_hands": range(2, 31)}
"""Other numbers in the same line count something else."""


def changes_hinted(
    remark: Remark, record: Record, seating: Seating, stated: set[str]
) -> list[PossibleAnswer]:
    """The lines that the remark may stand for. What is `stated` is not put in doubt."""
    words, answers = _without_names(Words(remark.text), seating), list[PossibleAnswer]()
    for change in _changes(words):
        if change in stated:
            continue
        if change.islower():
            answers += _rules(change, words, record, getattr(record.rules, change, None))
        elif not _is_settled(change, remark, record, seating):
            answers += _incidents(change, remark, record, seating)
    return list(dict.fromkeys(answers))


def meanings(remark: Remark, record: Record, seating: Seating) -> Iterator[PossibleAnswer]:
    """All the lines that the remark may stand for, whatever the record says already."""
    seating = evolve(seating, substitutes={}) if seating.substitutes else seating
    words = _without_names(Words(remark.text), seating)
    for change in _changes(words):
        yield from (
            _rules(change, words, record) if change.islower() else _incidents(change, remark, record, seating)
        )


def tells_of_a_penalty(words: Words) -> bool:
    """`Sharks docked 2 points` has a team and a number, but is no count. With a capital, a word may be a name's."""
    own = (it for it in words.left if not it.written.istitle() and it.text not in _BESIDE_A_TOTAL)
    return "Penalty" in _changes(Words(tuple(own)))


def _changes(words: Words) -> Iterator[str]:
    said = set(words.texts)
    for hint in _HINTS if said & _WORDS else ():
        is_in_company = not hint.beside or len(said) == 1 or said & set(hint.beside.split())
        if said & set(hint.words.split()) and is_in_company:
            yield from sorted(hint.changes.split())


def _without_names(words: Words, seating: Seating) -> Words:
    """A player may be called Kitty, and a team the Aces."""
    kept = []
    while words:
        if not seating.who(words):
            kept.append(words.left[0])
            words.next()
    return Words(tuple(kept))


def _rules(option: str, words: Words, record: Record, present: object = None) -> Iterator[PossibleAnswer]:
    if option == "preset":
        names = [name for name in PRESETS if name.partition("-")[0] in words.texts]
        yield from (PossibleAnswer(f"The table plays {name}", f"Rules: {name}") for name in names)
        return
    values = allowed = OPTIONS[option]
    if isinstance(allowed, range) and len(allowed) > 3:
        values = tuple(number for number in numbers_in(words) if number in _LIKELY.get(option, allowed))[:4]
        if option == "boston_points":
            values = values or (2 * record.rules.target,)
        elif option == "target" and "no" in words.texts:
            values = (*values, 0)
    for value in values:
        setting = f"{option}={value_text(value)}" + ", jokers=0" * (option == "kitty")
        if value != present:
            yield PossibleAnswer(f"The table plays {setting}", f"Rules: {setting}")


def _is_settled(key: str, remark: Remark, record: Record, seating: Seating) -> bool:
    """Whether the record has its own word on this. Its cards are such a word on all but a ruling."""
    if key != "Ruling" and any(hand.tricks for hand in record.hands):
        return True
    hand = _hand_of(remark, record)
    match key:
        case "Ended":
            return record.end is not None
        case "Forfeit":
            return record.end is not None and record.end.reason in ("forfeit", "bye")
        case "Penalty" if hand:
            return any(hand.adjustment[team] for team in _teams(remark, seating) or Team)
        case "Ruling" | "Misdeal" if hand:
            return hand.ruling is not None
        case "Renege" if hand:
            return any(each.reneged for each in _hands_meant(remark, hand, record))
        case "Winner" if hand:  # of an earlier hand, it tells who won that
            return _is_about(remark, hand) and hand is not record.hands[-1]
    return False


def _hand_of(remark: Remark, record: Record) -> HandRecord | None:
    number = int(place_in(Words(remark.text), "hand") or remark.hand)
    return next((each for each in record.hands if each.number == number), None)


def _teams(remark: Remark, seating: Seating) -> list[Team]:
    return list(dict.fromkeys(map(team_of, _named(remark.text, seating))))


def _incidents(key: str, remark: Remark, record: Record, seating: Seating) -> Iterator[PossibleAnswer]:
    hand, named = _hand_of(remark, record), _teams(remark, seating)
    numbers = list(numbers_in(_without_names(Words(remark.text), seating)))[:2]
    # `Forfeit to the Owls` and `Owls lost the toss` name the other team, so both are offered.
    both = [record.sides[team] for team in dict.fromkeys([*named, *Team])]
    if key == "Ended":
        yield PossibleAnswer("Time was called, so the leader wins", "Ended: time")
    elif key == "Forfeit":
        yield from (PossibleAnswer(f"{side} forfeited the game", f"Forfeit: {side}") for side in both)
    elif key == "Winner":
        yield from (PossibleAnswer(f"The tie was broken for {side}", f"Winner: {side}") for side in both)
    elif key == "Penalty":
        where = f" (hand {hand.number})" if hand else ""
        for side, points in product((record.sides[team] for team in named or Team), numbers):
            yield PossibleAnswer(
                f"Take {points} from the score of {side}", f"Penalty: {side} {points}{where}"
            )
            yield PossibleAnswer(f"Add {points} to the score of {side}", f"Bonus: {side} {points}{where}")
    elif hand is None:
        return
    elif key == "Ruling" and (hand.tricks or hand.reneged):
        for each in ("none", *(f"{books} books" for books in numbers), "thrown in", "game"):
            yield PossibleAnswer(f"The director's ruling is: {each}", f"Ruling: {each} (hand {hand.number})")
    elif key == "Misdeal" and _is_about(remark, hand):
        yield PossibleAnswer(f"Hand {hand.number} does not count", f"Ruling: thrown in (hand {hand.number})")
    elif key == "Renege":
        yield from _reneges(remark, hand, record, named or list(Team))
    elif key == "Trump":
        yield PossibleAnswer("The hand was played in no trump", f"Trump: no trump (hand {hand.number})")
    elif key == "Substitute" and (newcomers := _newcomers(remark, seating)):
        start = remark.hand + (remark.line > hand.line)
        yield from substitutions(newcomers[0], remark.text, seating, start)


def _is_about(remark: Remark, hand: HandRecord) -> bool:
    """It stands in the hand's row, or gives its number. Any other note on a sheet may be about any hand."""
    return remark.line == hand.line or bool(place_in(Words(remark.text), "hand"))


def _hands_meant(remark: Remark, hand: HandRecord, record: Record) -> list[HandRecord]:
    return [hand] if _is_about(remark, hand) else record.hands


def _reneges(remark: Remark, hand: HandRecord, record: Record, teams: list[Team]) -> Iterator[PossibleAnswer]:
    for each, team in product(_hands_meant(remark, hand, record)[-_MOST_HANDS:], teams):
        side = record.sides[team]
        label = f"{side} reneged in hand {each.number}, and its books are before the penalty"
        yield PossibleAnswer(label, f"Renege: {side} (hand {each.number})")


def substitutions(name: str, remark: str, seating: Seating, hand: int) -> list[PossibleAnswer]:
    """For the players that the remark names, or else for each."""
    named = [
        seating.shown[who]
        for who in _named(remark, seating)
        if isinstance(who, Seat) and who in seating.shown
    ]
    return [
        PossibleAnswer(
            f"{name} plays for {player} from hand {hand}", f"Substitute: {name} for {player} (hand {hand})"
        )
        for player in named or seating.shown.values()
    ]


def _newcomers(remark: Remark, seating: Seating) -> list[str]:
    words = _without_names(Words(remark.text), seating)
    unknown = (each.written for each in words.left if not is_term(each.text) and each.text not in _WORDS)
    return list(filter(str.istitle, unknown))


def _named(text: str, seating: Seating) -> list[Seat | Team]:
    words, named = Words(text), []
    while words:
        if who := seating.who(words):
            named.append(who)
        else:
            words.next()
    return list(dict.fromkeys(named))
