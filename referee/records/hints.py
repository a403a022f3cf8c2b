"""What text that was not read may change. No sentence is parsed: single words are looked up in one table."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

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
    Keyword("time timed timeout clock bell buzzer win wins won winner", "Ended"),
    Keyword("forfeit forfeits forfeited default defaulted walkover resigned conceded quit show", "Forfeit"),
    Keyword("disqualified ejected dq", "Forfeit"),
    Keyword("nt notrump", "Trump"),
    Keyword("no", "Trump", "trump trumps column"),
    Keyword("x", "Trump", "2"),
    Keyword("sub subs subbed subbing substitute substituted replaces replaced", "Substitute"),
    Keyword("sits sitting sat", "Substitute", "in out for down"),
)
_MOST_HANDS = 15
_WORDS = frozenset(word for hint in _HINTS for word in hint.words.split())
RULE_WORDS = frozenset(word for hint in _HINTS if hint.changes.islower() for word in hint.words.split())
_LIKELY = {"target": range(5, 1001), "renege_books": range(1, 6), "max_hands": range(2, 31)}
"""Other numbers in the same line count something else."""


def changes_hinted(
    remark: Remark, record: Record, seating: Seating, stated: set[str]
) -> list[PossibleAnswer]:
    """The lines that the remark may stand for. What is `stated` is not put in doubt."""
    words = _without_names(Words(remark.text), seating)
    said, answers = set(words.texts), list[PossibleAnswer]()
    for hint in _HINTS if said & _WORDS else ():
        is_in_company = not hint.beside or len(said) == 1 or said & set(hint.beside.split())
        if said & set(hint.words.split()) and is_in_company:
            for change in sorted(set(hint.changes.split()) - stated):
                if change.islower():
                    answers += _rules(change, words, record)
                elif change == "Ruling" or not any(hand.tricks for hand in record.hands):
                    answers += _incidents(change, remark, record, seating)
    return list(dict.fromkeys(answers))


def _without_names(words: Words, seating: Seating) -> Words:
    """A player may be called Kitty, and a team the Aces."""
    kept = []
    while words:
        if not seating.who(words):
            kept.append(words.left[0])
            words.next()
    return Words(tuple(kept))


def _rules(option: str, words: Words, record: Record) -> Iterator[PossibleAnswer]:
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
        if value != getattr(record.rules, option):
            yield PossibleAnswer(f"The table plays {setting}", f"Rules: {setting}")


def _incidents(key: str, remark: Remark, record: Record, seating: Seating) -> Iterator[PossibleAnswer]:
    number = int(place_in(Words(remark.text), "hand") or remark.hand)
    hand = next((each for each in record.hands if each.number == number), None)
    numbers = list(numbers_in(_without_names(Words(remark.text), seating)))[:2]
    named = list(dict.fromkeys(map(team_of, _named(remark.text, seating))))
    if key == "Ended" and record.end is None:
        yield PossibleAnswer("Time was called, so the leader wins", "Ended: time")
    elif key == "Forfeit" and not (record.end and record.end.reason in ("forfeit", "bye")):
        # `Forfeit to the Owls` names the winner, so both teams are offered.
        for side in (record.sides[team] for team in dict.fromkeys([*named, *Team])):
            yield PossibleAnswer(f"{side} forfeited the game", f"Forfeit: {side}")
    elif key == "Penalty" and not (hand and any(hand.adjustment[team] for team in named or Team)):
        where = f" (hand {number})" if hand else ""
        for side, points in product((record.sides[team] for team in named or Team), numbers):
            yield PossibleAnswer(
                f"Take {points} from the score of {side}", f"Penalty: {side} {points}{where}"
            )
            yield PossibleAnswer(f"Add {points} to the score of {side}", f"Bonus: {side} {points}{where}")
    elif hand is None:
        return
    elif key == "Ruling" and hand.ruling is None and (hand.tricks or hand.reneged):
        for each in ("none", *(f"{books} books" for books in numbers), "thrown in", "game"):
            yield PossibleAnswer(f"The director's ruling is: {each}", f"Ruling: {each} (hand {number})")
    elif key == "Misdeal" and hand.ruling is None and _is_about(remark, hand):
        yield PossibleAnswer(f"Hand {number} does not count", f"Ruling: thrown in (hand {number})")
    elif key == "Renege":
        yield from _reneges(remark, hand, record, named or list(Team))
    elif key == "Trump":
        yield PossibleAnswer("The hand was played in no trump", f"Trump: no trump (hand {number})")
    elif key == "Substitute" and (newcomers := _newcomers(remark, seating)):
        start = remark.hand + (remark.line > hand.line)
        yield from substitutions(newcomers[0], remark.text, seating, start)


def _is_about(remark: Remark, hand: HandRecord) -> bool:
    """It stands in the hand's row, or gives its number. Any other note on a sheet may be about any hand."""
    return remark.line == hand.line or bool(place_in(Words(remark.text), "hand"))


def _reneges(remark: Remark, hand: HandRecord, record: Record, teams: list[Team]) -> Iterator[PossibleAnswer]:
    hands = [hand] if _is_about(remark, hand) else record.hands
    for each, team in product(hands[-_MOST_HANDS:], teams) if not any(each.reneged for each in hands) else ():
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
