"""What text that was not read may change. No sentence is parsed: single words are looked up in one table."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from referee.engine.rules import OPTIONS, PRESETS, value_text
from referee.engine.seats import Seat, Team
from referee.records.record import Answer, Record
from referee.records.seating import Seating, team_of
from referee.records.tokens import Words
from referee.records.words import is_term, numbers_in, place_in


class Remark(NamedTuple):
    text: str
    line: int
    hand: int
    """That of the row it stands in, or else the last above it."""


class Hint(NamedTuple):
    words: str
    changes: str
    """Options, or the keys of lines."""
    beside: str = ""
    """One of these must stand in the text too, where the word alone is too common."""


_RENEGE = "renege reneges reneging revoke revokes revoking"
_HINTS = (
    Hint("ace aces", "downtown_ace"),
    Hint("joker jokers", "no_trump_jokers no_trump_joker_lead jokers"),
    Hint("kitty", "kitty_book kitty", "book books trick count counts goes nobody no without"),
    Hint("kitty", "exchange first_lead", "blind down picks takes gets"),
    Hint("leads lead", "first_lead", "first bidder dealer left"),
    Hint("dealer redeal", "all_pass dealer_may_match"),
    Hint("min minimum lowest least start starts", "min_bid"),
    Hint("beats outbids outranks equals", "bidding"),
    Hint("double doubles doubled twice", "no_trump_multiplier"),
    Hint("boston bostons", "boston_points", "win wins worth counts pays scores doubles"),
    Hint("defenders defence defense defensive", "defenders"),
    Hint("sets", "max_sets"),
    Hint("hands deals", "max_hands"),
    Hint("point points pt pts target", "target"),
    Hint("game play played playing first race", "target", "to is at"),
    Hint(_RENEGE, "renege", "game loses forfeits"),
    Hint(f"{_RENEGE} reneged", "renege_books", "book books trick tricks"),
    Hint(" ".join(name.partition("-")[0] for name in PRESETS if name != "every-trick"), "preset"),
    Hint("every", "preset", "trick"),
    Hint("ruling ruled director", "Ruling", "books game thrown redeal penalty stands"),
    Hint(f"{_RENEGE} reneged revoked", "Renege"),
    Hint("penalty penalized penalised docked fined deducted minus bonus awarded", "Penalty"),
    Hint("time timed timeout clock bell buzzer win wins won winner", "Ended"),
    Hint("forfeit forfeits forfeited default defaulted walkover resigned conceded quit show", "Forfeit"),
    Hint("nt", "Trump"),
    Hint("trump", "Trump", "no"),
    Hint("sub subs subbed subbing substitute substituted replaces replaced", "Substitute"),
    Hint("sits sitting sat", "Substitute", "in out for down"),
)
_MOST_HANDS = 15
HINT_WORDS = frozenset(word for hint in _HINTS for word in hint.words.split())
_LIKELY = {"target": range(5, 1001), "renege_books": range(1, 6), "max_hands": range(2, 31)}
"""Other numbers in the same line count something else."""


def changes_hinted(remark: Remark, record: Record, seating: Seating, stated: set[str]) -> list[Answer]:
    """The lines that the remark may stand for. What is `stated` is not put in doubt."""
    words = _without_names(Words(remark.text), seating)
    said, answers = set(words.texts), list[Answer]()
    for hint in _HINTS if said & HINT_WORDS else ():
        if said & set(hint.words.split()) and (not hint.beside or said & set(hint.beside.split())):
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


def _rules(option: str, words: Words, record: Record) -> Iterator[Answer]:
    if option == "preset":
        names = [name for name in PRESETS if name.partition("-")[0] in words.texts]
        yield from (Answer(f"The table plays {name}", f"Rules: {name}") for name in names)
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
            yield Answer(f"The table plays {setting}", f"Rules: {setting}")


def _incidents(key: str, remark: Remark, record: Record, seating: Seating) -> Iterator[Answer]:
    number = int(place_in(Words(remark.text), "hand") or remark.hand)
    hand = next((each for each in record.hands if each.number == number), None)
    where, numbers = f"(hand {number})", list(numbers_in(_without_names(Words(remark.text), seating)))[:2]
    teams = dict.fromkeys(map(team_of, _named(remark.text, seating)))
    sides = [record.sides[team] for team in teams or Team]
    if key == "Ended" and record.end is None:
        yield Answer("Time was called, so the leader wins", "Ended: time")
    elif key == "Forfeit" and not (record.end and record.end.winner):
        # `Forfeit to the Owls` names the winner, so both teams are offered.
        sides = list(dict.fromkeys([*sides, *(record.sides[team] for team in Team)]))
        yield from (Answer(f"{side} forfeited the game", f"Forfeit: {side}") for side in sides)
    elif hand is None:
        return
    elif key == "Ruling" and hand.ruling is None and (hand.tricks or hand.reneged):
        penalties = ["none", *(f"{number} books" for number in numbers), "thrown in", "game"]
        yield from (
            Answer(f"The director's ruling is: {each}", f"Ruling: {each} {where}") for each in penalties
        )
    elif key == "Renege" and not any(
        each.reneged for each in ([hand] if remark.line == hand.line else record.hands)
    ):
        # A note below the sheet may be about any hand.
        is_sure = remark.line == hand.line or hand.number != remark.hand
        for each, side in product([hand] if is_sure else record.hands[-_MOST_HANDS:], sides):
            label = f"{side} reneged in hand {each.number}, and its books are before the penalty"
            yield Answer(label, f"Renege: {side} (hand {each.number})")
    elif key == "Penalty" and not any(hand.adjustment.values()):
        for side, points in product(sides, numbers):
            yield Answer(f"Take {points} from the score of {side}", f"Penalty: {side} {points} {where}")
            yield Answer(f"Add {points} to the score of {side}", f"Bonus: {side} {points} {where}")
    elif key == "Trump":
        yield Answer("The hand was played in no trump", f"Trump: no trump {where}")
    elif key == "Substitute" and (newcomers := _newcomers(remark, seating)):
        start = remark.hand + (remark.line > hand.line)
        yield from substitutions(newcomers[0], remark.text, seating, start)


def substitutions(name: str, remark: str, seating: Seating, hand: int) -> list[Answer]:
    """For the players that the remark names, or else for each."""
    named = [
        seating.shown[who]
        for who in _named(remark, seating)
        if isinstance(who, Seat) and who in seating.shown
    ]
    return [
        Answer(
            f"{name} plays for {player} from hand {hand}", f"Substitute: {name} for {player} (hand {hand})"
        )
        for player in named or seating.shown.values()
    ]


def _newcomers(remark: Remark, seating: Seating) -> list[str]:
    words = _without_names(Words(remark.text), seating)
    unknown = (each.written for each in words.left if not is_term(each.text) and each.text not in HINT_WORDS)
    return list(filter(str.istitle, unknown))


def _named(text: str, seating: Seating) -> list[Seat | Team]:
    words, named = Words(text), []
    while words:
        if who := seating.who(words):
            named.append(who)
        else:
            words.next()
    return list(dict.fromkeys(named))
