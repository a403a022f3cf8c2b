"""Who sits where. Names are found first, so that each can stand for its seat on any line."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from referee.engine.notation import parse_seat, plain
from referee.engine.refusals import Malformed, in_series, quoted
from referee.engine.seats import SEATS, Seat, Team
from referee.records.lines import Line, bare, undecorated
from referee.records.record import Unreadable
from referee.records.words import (
    KEYS,
    NOTHING,
    RANK,
    RANK_WORDS,
    SEAT,
    SUIT_WORD,
    SURE_SEAT,
    TEAM,
    is_term,
    other_words,
    team_named,
)

ASK = 'Add a line like "Players: Ann, Bo, Cy, Di" that names all four, clockwise from North.'
MAX_NAME_CHARS = 40

_NAME = r"[^\W\d_](?:[^\W\d_]|[.'’-])*(?: (?!(?i:and|vs?)\b)[^\W\d_](?:[^\W\d_]|[.'’-])*){0,2}"
_SEAT = f"(?i:{SEAT})"
_PLAYERS = re.compile(rf"(?i)(?:{KEYS['players']})(?: ?\([^()]*\))? ?[:=,;|–-][ ,;|]*(.+)")
_CLOCKWISE = re.compile(r"(?i)[ ,(]*\bclockwise(?: from north)?\)?")
_PARTNERS = r"(?i) ?(?:[&+/]|\band\b) ?"
_BY_TEAM = re.compile(
    rf"((?>{_NAME})) ?(?P<within>[,&+/]|\band\b) ?((?>{_NAME})) ?(?P<between>[,;|/&]|\band\b| [-–—] ) ?"
    rf"((?>{_NAME})) ?(?P=within) ?((?>{_NAME}))"
)
"""Four names that their marks set in two pairs: `Ann, Cy; Bo, Di`."""
_SEAT_FIRST = re.compile(rf"(?P<seat>{_SEAT})(?: ?[:=] ?| ?[,;|–-] ?| is | )(?P<name>[^,;|:=()]+?)")
_NAME_FIRST = re.compile(rf"(?P<name>[^,;|:=()]+?)(?: ?[:=(] ?| ?[,;|–-] | is )(?P<seat>{_SEAT})\)?")
_IN_BRACKETS = (
    re.compile(rf"\b(?P<seat>{_SEAT}) ?\((?P<name>{_NAME})\)"),
    re.compile(rf"(?:^|[:.,] )(?P<name>[^\W\d_]+) ?\((?P<seat>{_SEAT})\)"),
)
_NO_SEAT = (
    rf"(?:(?<=\S )(?:{RANK})|\b(?:up|uptown|down|downtown|high|low|in|of|trumps?:?|suit:?)),? s\b"
    r"(?! ?[:=]| (?:won|led|[0-9]|pass))"
    rf"|\bs[ :=]+(?:void|none|-|{RANK})\b(?=.*\b[hdc]\b)|(?<=[0-9]) n\b(?= (?:up|down|high|low))"
)
"""A lone S that is spades, or an N that is no trump."""


class Seating:
    """`source` says how sure the seats are: a header does not tell North, nor partners who sits left of whom."""

    def __init__(self, names: Mapping[Seat, str], source: Literal["seats", "header", "partners"]) -> None:
        times = Counter(map(plain, names.values()))
        self._twice = next((name for name in names.values() if times[plain(name)] > 1), None)
        # A report that names one of them must not seem to accuse both.
        names = {seat: name + f" ({seat})" * (times[plain(name)] > 1) for seat, name in names.items()}
        self.names, self.source = {seat: names[seat] for seat in SEATS if seat in names}, source
        self.unread_list: int | None = None
        """A line that was meant to list the players."""
        for seat, name in names.items():
            if re.fullmatch(SEAT, plain(name)) and parse_seat(name) is not seat:
                raise Malformed(f"{quoted(name)} is a seat, so it cannot name {seat.word}. Write it in full.")
        spellings = [(each, seat) for seat, name in names.items() for each in _spellings(plain(name))]
        shared = Counter(each for each, _ in spellings)
        self._seats = {each: seat for each, seat in spellings if shared[each] == 1}
        longest_first = sorted(self._seats, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_where_it_is_a_name, longest_first)) or "(?!)")

    def say(self, written: str) -> str:
        """The text as the grammar takes it: `bare`, with seats for names."""
        if not self.names:
            return bare(written)
        text = self._pattern.sub(lambda name: self._seats[name[0]].word.lower(), bare(written))
        for seat in SEATS if "(" in text else ():  # `Ray (N)` has become `north (n)`
            same = f"(?:{seat.word.lower()}|{seat.lower()})"
            text = re.sub(rf"\b{same} ?\({same}\)", seat.word.lower(), text)
        return text

    def check(self, text: str) -> None:
        """For a `bare` line of data, whose words for seats and teams may mean other ones to its writer."""
        # A team may be named by the compass, as the report says which players it took for it.
        seats = re.sub(rf"{TEAM}|^(?:trump|suit).*", "", text) if self.source == "header" else ""
        if re.search(rf"(?<!['’])\b(?:{SURE_SEAT})\b|(?:^|[:.,] ?|left )s\b", seats):
            raise Malformed(f"The columns name the players, but nothing tells which of them is North. {ASK}")
        writer = self._seats.get("me") or self._seats.get("i") or self._seats.get("myself")
        if writer and writer.team is Team.EW and re.search(r"\b(?:us|we|them|they)\b", text):
            raise Malformed("Us is NS and them is EW, so name the players clockwise from one of us.")

    @contextmanager
    def advising(self) -> Iterator[None]:
        """A record that seats its players is not to be asked for them."""
        try:
            yield
        except Unreadable as error:
            raise Unreadable(error.line, error.cause.replace(ASK, self._advice())) from None

    def _advice(self) -> str:
        if self._twice:
            return f'Two players are called {self._twice}. Tell them apart, as in "Players: Ann B, Bo, Ann C, Di".'
        if self.source == "seats" and len(self.names) == len(SEATS):
            return f"Write each name in full: {in_series(list(self.names.values()), 'or')}."
        if self.unread_list:
            return f"Line {self.unread_list} does not seat four players. {ASK.replace('Add', 'Make it')}"
        return ASK

    def letters(self, written: str) -> set[Seat]:
        """The seats that a line gives by their letters alone."""
        text = re.sub(rf"(?![nesw] [nesw]\b){TEAM}|{_NO_SEAT}", " ", self._pattern.sub("name", bare(written)))
        return {parse_seat(letter) for letter in re.findall(r"(?<![\w'’])[nesw](?![\w'’])", text)}

    def check_initials(self, letters: Mapping[Seat, int]) -> None:
        """`letters` are all that the record uses, with their lines. One that is nobody's initial shows the compass."""
        owners = {
            letter: [seat for seat, name in self.names.items() if re.search(rf"(?i)(?:^| ){letter}", name)]
            for letter in letters
        }
        for letter, seats in owners.items() if all(owners.values()) else ():
            if letter not in seats:
                name = self.names[seats[0]]
                raise Unreadable(
                    letters[letter],
                    f"{letter} may be {letter.word} or {name}. Write the players' names, or the seats in full.",
                )

    def say_cell(self, written: str) -> str:
        """For a cell that holds no card, where even a player called JD is a name."""
        seat = self._seats.get(bare(written))
        return seat.word.lower() if seat else self.say(written)


def _spellings(name: str) -> set[str]:
    """Aunt Viv is also Viv."""
    return {name, *(word for word in name.split() if len(word) > 1 and word.isalpha() and not is_term(word))}


def _where_it_is_a_name(name: str) -> str:
    """Jack, JD and Kitty are also words of the game."""
    word = rf"(?<![\w'’]){re.escape(name)}(?!\w)"
    if name in RANK_WORDS:
        return rf"{word}(?![ -]of[ -]| ?(?:{SUIT_WORD}|[shdc♠♥♦♣])(?!\w))"
    if not is_term(name):
        return word
    labels = "" if re.fullmatch("|".join(KEYS.values()), name) else rf"|{word}(?= ?[:=])"
    keys = "|".join(f"(?<=^{key}: )" for key in ("contract", "bid", "bidder", "dealer", "claim"))
    return rf"(?:{keys}){word}|(?<=[.:)] ){word}(?= ?:)|{word}(?= (?:bid|claim|deal|led|lead|won)){labels}"


class _Named(NamedTuple):
    seat: Seat
    name: str
    line: Line
    sure: bool
    """`North: Ray` names a player. `North: Jack` and `Ray: North` do only among others like them."""


def read_seating(lines: Sequence[Line], header: Mapping[Seat, str]) -> tuple[Seating, set[Line]]:
    """The seating, and the lines that say nothing else. `header` seats the names above a table's columns."""
    texts = {line: re.sub(r"\s*\t\s*|\s{2,}", ", ", undecorated(line.written)) for line in lines}
    texts = {line: re.sub(r"(?<=[:=,;|]), |, (?=[:=|(–-])", " ", text) for line, text in texts.items()}
    named = _agreed([each for line, text in texts.items() for each in _seats_on(line, text)])
    used = {each.line for each in named}
    names = {
        each.seat: each.name
        for each in named
        if plain(each.name) not in (each.seat.lower(), each.seat.word.lower())
    }
    for seat, name in (each for text in texts.values() for each in _bracketed(text)):
        if name not in names.values():
            names.setdefault(seat, name)
    teams = {line: found for line, text in texts.items() if (found := _teams_on(text))}
    partners = {team: pair for found in teams.values() for team, pair in found}
    try:
        if names or header or not partners:
            seating = Seating(names or header, "seats" if names or not header else "header")
        else:
            seats = {Seat(team[at]): pair[at] for team, pair in partners.items() for at in (0, 1)}
            seating = Seating(seats, "partners")
    except Malformed as error:
        raise Unreadable(min((line.number for line in (*used, *teams)), default=None), str(error)) from None
    for line, found in teams.items():
        _check_partners(seating, line, found, sides=not _PLAYERS.fullmatch(texts[line]))
    used |= teams.keys()
    unread = (line.number for line, text in texts.items() if line not in used and _PLAYERS.fullmatch(text))
    seating.unread_list = next(unread, None)
    return seating, used


def _seats_on(line: Line, text: str) -> list[_Named]:
    listed = _PLAYERS.fullmatch(text)
    text = _CLOCKWISE.sub("", listed[1]).strip(" .:") if listed else text
    if re.match(rf"{_SEAT} ?[,;|]", text) and not (
        listed and len(re.split("[,;|]", text)) == len(SEATS)
    ):  # a spreadsheet's `North,Ann`
        text = re.sub(rf"\b({_SEAT}) ?[,;|] ?", r"\1: ", text)
    parts = [each.strip() for each in re.split(rf"[,;|]|(?<=\))| (?={_SEAT} ?[:=])", text) if each.strip()]
    pairs = [_SEAT_FIRST.fullmatch(part) or _NAME_FIRST.fullmatch(part) for part in parts]
    found = [
        _Named(parse_seat(pair["seat"]), pair["name"].strip(), line, bool(listed) or _is_sure(pair))
        for pair in pairs
        if pair and (listed or may_be_a_name(pair["name"].strip()))
    ]
    if len(found) == len(parts):
        return found
    if (
        not listed
        or any(pairs)
        or _teams_on(listed[0])
        or (re.match("(?i)teams|partners", listed[0]) and not _CLOCKWISE.search(listed[0]))
        or re.search("(?i)(?:counter|anti)-?clock", listed[0])
    ):
        return []
    names = [each.strip() for each in re.split(r"[,;|/&]|\band\b|→|->", text) if each.strip()]
    names = names[0].split() if len(names) == 1 else names
    if len(names) != len(SEATS) or any(len(name) > MAX_NAME_CHARS or ":" in name for name in names):
        return []
    return [_Named(seat, name, line, True) for seat, name in zip(SEATS, names, strict=True)]


def may_be_a_name(name: str) -> bool:
    words = plain(name)
    if not re.fullmatch(_NAME, name) or len(name) > MAX_NAME_CHARS or words in (*NOTHING, "pass", "void"):
        return False
    return bool(other_words(words)) or (" " not in words and not re.fullmatch(SEAT, words))


def _is_sure(pair: re.Match[str]) -> bool:
    name = pair["name"].strip()
    labelled = pair.re is _SEAT_FIRST and re.search("[:=]", pair[0]) is not None
    return labelled and name.istitle() and not is_term(plain(name).split()[0])


def _agreed(found: Sequence[_Named]) -> list[_Named]:
    """One name for each seat. A line that gives another is a remark or a mistake, unless it lists the players."""
    first: dict[Seat, _Named] = {}
    for each in sorted(found, key=lambda each: (not _lists_players(each.line), not each.sure)):
        seated = first.setdefault(each.seat, each)
        if _lists_players(each.line) and plain(seated.name) != plain(each.name):
            raise Unreadable(
                each.line.number,
                f"Line {seated.line.number} seats the players otherwise. Give each game its own file.",
            )
    plausible = {plain(each.name) for each in first.values() if other_words(plain(each.name))}
    if len(first) < 3 or len(plausible) < 2:
        first = {seat: each for seat, each in first.items() if each.sure}
    fits = {each: each.seat in first and plain(first[each.seat].name) == plain(each.name) for each in found}
    others = {each.line for each in found if not fits[each]}
    return [each for each in found if each.line not in others]


def _lists_players(line: Line) -> bool:
    return re.match(KEYS["players"], bare(line.written)) is not None


def _bracketed(text: str) -> Iterator[tuple[Seat, str]]:
    for pattern in _IN_BRACKETS:
        for pair in pattern.finditer(text):
            name = pair["name"]
            if name.istitle() and len(name) <= MAX_NAME_CHARS and not is_term(plain(name)):
                yield parse_seat(pair["seat"]), name


def partners_in(text: str) -> list[str]:
    """Both names of `Ann & Cy`, or none."""
    pair = [each.strip() for each in re.split(_PARTNERS, text.strip(" ."))]
    return pair if len(pair) == 2 and all(map(may_be_a_name, pair)) else []


def _teams_on(text: str) -> list[tuple[Team, list[str]]]:
    """`Us: Ann & Cy`, `Players: Ann and Cy vs Bo and Di`, or a score sheet's `Ann/Cy` and `Bo/Di`."""
    listed = _PLAYERS.fullmatch(text)
    if listed and (by_team := _BY_TEAM.fullmatch(listed[1])) and by_team["between"] != by_team["within"]:
        names = list(by_team.group(1, 3, 5, 6))
        return [(Team.NS, names[:2]), (Team.EW, names[2:])] if all(map(may_be_a_name, names)) else []
    parts = re.split(r"(?i)[,;|]|\b(?:vs?|versus|against)\b\.?", listed[1] if listed else text)
    sides = [re.fullmatch(rf"(?i) ?({TEAM}) ?[:=(] ?([^()]+)\)? ?", part) for part in parts]
    is_header = re.search(r"(?i)[,;|] ?(?:bid|contract) ?[,;|]", text) is not None
    if (is_header and any(sides)) or all(sides):
        found = [(team_named(plain(side[1])), partners_in(side[2])) for side in sides if side]
        return found if all(pair for _, pair in found) else []
    pairs = [pair for part in parts if (pair := partners_in(part))]
    if len(pairs) == 2 and (is_header or (listed and len(parts) == 2)):
        return list(zip(Team, pairs, strict=True))
    return []


def _check_partners(
    seating: Seating, line: Line, found: list[tuple[Team, list[str]]], *, sides: bool
) -> None:
    for team, pair in found:
        said = [seating.say_cell(name) for name in pair]
        seats = [parse_seat(each) for each in said if re.fullmatch(SEAT, each)]
        if len(seats) == 2 and seats[0].partner is not seats[1]:
            cause = f"{pair[0]} and {pair[1]} are partners here, but do not sit opposite each other."
            raise Unreadable(line.number, f"{cause} Name the players clockwise from North.")
        if sides and seats and seats[0].team is not team and re.search(TEAM, bare(line.written)):
            cause = f"{pair[0]} and {pair[1]} sit {team.other}. Us is NS and them is EW"
            raise Unreadable(line.number, f"{cause}, so name the players clockwise from one of us.")
