"""The grammar of names: a list of four, a name with its seat, partners, and a team with its label."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import Seat, Team
from referee.records.seating import AND, NOBODY, THEM, US, Seating
from referee.records.tokens import SEPARATORS, Token, Words, texts
from referee.records.words import NOTHING, SEAT_WORDS, VERSUS, is_term

MAX_NAME_CHARS = 40
_JOINTS = (":", "=", "(", "-", "is")
_BRACKET = re.compile(r"\(([^()]*)\)")


class Side(NamedTuple):
    """What is said of one team."""

    name: str = ""
    """Its own, or `us` or `them`."""
    partners: tuple[str, ...] = ()
    team: Team | None = None


def side_in(words: Words) -> Side | None:
    """`Us: Ann & Cy`, `Sharks (Ann & Cy)`, `Sharks: NS` or `NS: Sharks`."""
    label = words.until(":=(")
    if not (label and words.next()):
        return None
    value = words.until(")")
    are_initials = all(len(word) == 1 for word in value.texts)
    if partners_in(label.copy()) and not _team(value) and (are_initials or not partners_in(value.copy())):
        label, value = value, label  # `Ann & Cy (A&C)`, but not `Rise & Fly (Ann & Cy)`
    team, other, partners = _team(label), _team(value), partners_in(value.copy())
    name = str(label).lower() if label.peek() in (*US, *THEM) and team else "" if team else str(label)
    if other:
        return Side(name, (), other) if name else None
    if partners and (team or all(each[0].isupper() for each in partners)):
        return Side(name, partners, None if name else team)
    is_a_name = str(value).istitle() and len(str(value).split()) < 4 and not all(map(is_term, value.texts))
    return Side(str(value), (), team) if team and is_a_name else None


def partners_in(words: Words) -> tuple[str, ...]:
    names = tuple(str(part).rstrip(".") for part in words.split((*AND, ",")))
    return names if len(names) == 2 and all(map(may_be_a_name, names)) else ()


def seated(part: Words, *, listed: bool) -> tuple[Seat, str] | None:
    """`North: Ann` or `Ann (N)`. Where the players are `listed`, also `N Ann`."""
    words = part.copy()
    tokens = words.tokens[:-1] if words.texts[-1:] == [")"] else words.tokens
    seat = words.take(SEAT_WORDS)
    if seat and words.accept("("):
        name = str(Words(tokens[words.at :]))
    elif seat and (words.accept((*_JOINTS, ",")) or (listed and not words.touches())):
        name = str(words)
    else:
        seat = seat_in(Words(tokens[-1:])) if len(tokens) > 2 and tokens[-2].text in _JOINTS else None
        name = str(Words(tokens[:-2]))
    return (seat, name) if seat and name and (listed or may_be_a_name(name)) else None


def seat_in(words: Words) -> Seat | None:
    words = words.copy()
    seat = words.take(SEAT_WORDS)
    return None if words else seat


def _team(words: Words) -> Team | None:
    words = words.copy()
    who = NOBODY.who(words)
    return who if isinstance(who, Team) and not words else None


def substitution(words: Words, seating: Seating) -> tuple[str, Seat] | None:
    """`Eve for Cy`."""
    name = str(words.until(("for", "in", "replaces")))
    seat = seating.player(words.skip(("for", "in", "replaces")))
    return (name, seat) if seat and may_be_a_name(name) and not words.skip(".") else None


def may_be_a_name(name: str) -> bool:
    if len(name) > MAX_NAME_CHARS:
        return False
    name = _BRACKET.sub(lambda found: "" if _is_a_tag(found[1]) else found[0], name).strip()
    said = texts(name)
    if not said or len(name.split()) > 3 or "and" in said:
        return False
    if name.lower() in (*NOTHING, "pass", "void") or seat_in(Words(name)):
        return False
    is_in_letters = all(word[0].isalpha() or word in ".-" for word in said)
    return is_in_letters and (len(said) == 1 or not all(map(is_term, said)))


def _is_a_tag(inside: str) -> bool:
    """Whether a bracket is a part of a name, as `(Sr)` is. `(N)`, `(dealer)` and `(Ann & Cy)` say something else."""
    said = texts(inside)
    is_in_letters = all(word.isalpha() or word == "." for word in said)
    return inside[:1].isupper() and is_in_letters and "and" not in said and not all(map(is_term, said))


def is_surely_a_name(name: str) -> bool:
    return may_be_a_name(name) and name.istitle() and not is_term(texts(name)[0])


def are_names(names: Sequence[str]) -> bool:
    """Jack and DJ are names in the company of others."""
    return all(map(may_be_a_name, names)) and sum(not all(map(is_term, texts(name))) for name in names) > 1


def checked(name: str) -> str:
    if len(name) > MAX_NAME_CHARS:
        raise Malformed(
            f"A name has at most {MAX_NAME_CHARS} characters, and {quoted(name)} has {len(name)}."
        )
    return name


def parts_of(tokens: tuple[Token, ...]) -> list[Words]:
    """Cut at separators and wide gaps, after a bracket that is not in a name, and before a seat that has its colon."""
    parts: list[list[Token]] = [[]]
    closing = 0
    for at, (token, following) in enumerate(pairwise((*tokens, *tokens[:1]))):
        part = parts[-1]
        last = part[-1].text if part else ""
        starts_a_seat = following.text in ":=" and token.gap and seat_in(Words((token,)))
        is_apart = token.is_set_apart and not {last, token.text} & {*_JOINTS, *AND, *VERSUS}
        if token.text == "(" and _is_labelled(part):
            closing = at + _length_of_bracket(tokens[at : at + MAX_NAME_CHARS])
        is_a_separator = token.text in SEPARATORS and at >= closing
        ends_a_part = last == ")" and token.text != ")" and not _ends_in_a_name(part)
        if is_a_separator or ends_a_part or starts_a_seat or is_apart:
            parts.append([])
        if not is_a_separator:
            parts[-1].append(token)
    found = [tuple(part) for part in parts if part]
    seats = [seat_in(Words(part)) for part in found]
    if len(found) in (2, 6, 8) and all(seats[::2]) and not any(seats[1::2]):  # a spreadsheet's `North,Ann`
        comma = Token(",", ",", 0, "")
        found = [(*seat, comma, *name) for seat, name in zip(found[::2], found[1::2], strict=True)]
    return [Words(part) for part in found]


def _is_labelled(part: Sequence[Token]) -> bool:
    """Whether it starts like `N=`, so that all the rest is a name."""
    return len(part) > 1 and part[1].text in ":=" and seat_in(Words((part[0],))) is not None


def _length_of_bracket(tokens: Sequence[Token]) -> int:
    """It is 0 for one that is left open."""
    marks = [(at, token.text) for at, token in enumerate(tokens) if at and token.text in "():="]
    return marks[0][0] if marks and marks[0][1] == ")" else 0


def _ends_in_a_name(part: Sequence[Token]) -> bool:
    """Of a part that ends in a bracket: `Ann (Sr)` may go on, but not `North (Ann)` or `Ann (N)`."""
    before, _, inside = str(Words(tuple(part[-MAX_NAME_CHARS:-1]))).rpartition("(")
    label = Words(before)
    return _is_labelled(part) or (
        _is_a_tag(inside) and not (NOBODY.who(label) and not label) and not partners_in(Words(before))
    )


def names_listed(tokens: tuple[Token, ...]) -> tuple[list[str], bool]:
    """The names, and whether their marks set them in two pairs, as in `Ann, Cy; Bo, Di`."""
    names: list[list[Token]] = [[]]
    marks = []
    for token in tokens:
        is_mark = token.text in (*SEPARATORS, *AND, "→", "->") or (token.text == "-" and token.gap)
        if names[-1] and (is_mark or token.is_set_apart):
            names.append([])
            marks.append(token.text if is_mark else " ")
        if not is_mark:
            names[-1].append(token)
    found = [str(Words(tuple(name))) for name in names if name]
    in_pairs = len(found) == 4 and marks[0] == marks[2] != marks[1]
    return found[0].split() if len(found) == 1 else found, in_pairs
