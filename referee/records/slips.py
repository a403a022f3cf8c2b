"""A game of which only the result is known, and the slip that a table hands in for one: `Sharks 7, Jets 3`."""

import calendar
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from referee.engine.refusals import quoted
from referee.records.counts import is_a_number
from referee.records.hints import tells_of_a_penalty
from referee.records.lines import Line, is_a_title
from referee.records.names import side_in
from referee.records.record import NoHand, Unreadable
from referee.records.seating import NOBODY
from referee.records.tokens import SEPARATORS, Token, Words, texts
from referee.records.words import PLACES, numbers_in, take_ordinal_title

HOW_TO_LIST = (
    'Write each result like "Sharks 7, Jets 3" below a line like "Round 2", or under a header like '
    '"Round, Team A, Team B, Score A, Score B". Write a bye like "Bye: Owls".'
)
_OF_A_WIN = ("bye", "beat", "beats", "defeated")
_MOST_LINES = 12
_MOST_POINTS = 999
"""A larger number is a year."""
_DASHED_RESULT = re.compile(r"(?<![\d/:-])\d{1,3} ?[-–] ?\d{1,3}(?![\d/:-]| ?[ap]m)")
_NUMBER_SIGN = re.compile(r"^[^#]*#[0-9]")
"""It starts a comment, but `Bees #2` may be meant as a name."""
_BETWEEN_TOTALS = SEPARATORS | {"vs", "to", "-", "/", ".", "points", "pts", "&"}
_BEFORE_A_NAME = {"and", "v", "versus", "against", "beat", "beats", "def", "defeated", "over", "lost"}
_AFTER_A_NAME = {"won", "win", "wins", "got", "had", "has", "have", "scored", "with", "plus", "final"}
_BEFORE_A_NUMBER = SEPARATORS | {":", "=", "+", "-", "(", "score", "points", "pts", "total"}
_MINUS = {"minus", "negative", "neg"}
_IN_DOUBT = {"by", "lost", "down", "up", "hole", "under", "forfeit", "forfeited"}
"""Before a number, these may make it a margin or a minus."""
_OUTCOMES = {"w", "l", "won", "lost", "win", "loss", "winner", "winners"}
_OF_BIDS = {
    "bid",
    "books",
    "contract",
    "took",
    "made",
    "set",
    "up",
    "down",
    "high",
    "low",
    "uptown",
    "downtown",
}
_OCCASIONS = ("round", "table", "game")
_NO_TEAMS = {*PLACES, "time", "room", "seat", "seats", "page", "season", "session"}
_IN_NO_TEAM = {"date", "hands", "bostons", "bid", "books", "contract", "penalty", "neg"}
_MONTHS = {name.lower() for name in (*calendar.month_name, *calendar.month_abbr)}


class Slip(NamedTuple):
    line: int
    teams: tuple[str, ...] = ()
    """Only one, if it has a bye."""
    totals: tuple[int, ...] = ()
    winner: str = ""
    """As it is said to be."""
    forfeited: str = ""
    round: str = ""
    table: str = ""
    game: str = ""
    notes: tuple[str, ...] = ()
    lines: frozenset[Line] = frozenset()
    """Those that it takes from a typed record."""
    is_void: bool = False
    """Both teams forfeited."""
    label_in_doubt: int | None = None
    """A line whose first word is taken for a label, but may start a team's name."""


class _Total(NamedTuple):
    team: str
    points: int
    doubt: str
    """What may or may not make the number a minus."""
    label: str
    """The `Home` of `Home: Sharks 7`."""


def slip_in(lines: Sequence[Line], naming: Collection[Line], first_word: str | None) -> Slip | None:
    """Two teams and their totals, on one line or two, in a record that tells of no hand.

    The lines `naming` the teams hold no totals. `first_word` answers whether that of `Total Chaos 7` is a label.
    """
    everything, lines = lines, [line for line in lines if line not in naming]
    if len(lines) > _MOST_LINES or any(line.words().peek() == "1" and not is_a_title(line) for line in lines):
        return None
    found = {line: totals for line in lines if (totals := totals_in(line))}
    doubtful = [line for line in found if _may_start_with_a_name(line)]
    if len(doubtful) > 1 and len({line.words().peek() for line in doubtful}) == 1:
        doubtful = []  # each team's line has the label
    said = {line: first_word or _first_word(line, everything) for line in doubtful}
    found |= {line: _totals(line.words()) for line in doubtful if said[line] == "part of the name"}
    totals = [total for each in found.values() for total in each]
    others = [line for line in lines if line not in found]
    has_fields = any(line.field for line in others)
    if any(map(_tells_of_a_hand, others)) or (len(totals) != 2 and has_fields):
        return None
    if unread := next((line for line in others if not line.field and holds_a_result(line)), None):
        raise (Unreadable if totals or may_be_a_game(unread) else NoHand)(
            unread.number,
            f"{quoted(unread.whole.strip(), 60)} cannot be read as a result. Write only each team and then its total, "
            'like "Sharks 7, Jets -3", with no # in a name, and a bye like "Bye: Owls". '
            "If it is a remark, start it with #.",
        )
    if not totals:
        return None
    first = next(iter(found))
    if len(totals) != 2:
        raise (Unreadable if len(totals) > 2 else NoHand)(
            first.number,
            f"A game has two totals, and here {len(totals)} can be read. Put each game on one line, with nothing "
            'more than "Round 1: Sharks 7, Jets 3". Start a remark with #.',
        )
    one, other = totals
    if doubt := one.doubt or other.doubt:
        raise Unreadable(
            first.number,
            f"The {doubt} may or may not be a minus. Put a minus right before its number, as in Jets -4, or no mark.",
        )
    places, notes = _places(first.words()), tuple(filter(None, (one.label, other.label)))
    slip = Slip(first.number, (one.team, other.team), (one.points, other.points), notes=notes)
    if len(playing := [team for team in slip.teams if team.lower() != "bye"]) == 1:
        slip = Slip(first.number, (playing[0],), winner=playing[0])
    round, table, game = (places.get(word, "") for word in _OCCASIONS)
    slip = slip._replace(round=round, table=table, game=game, lines=frozenset(found))
    return slip._replace(label_in_doubt=next((line.number for line in doubtful if not said[line]), None))


def _may_start_with_a_name(line: Line) -> bool:
    """`Total Chaos 7` and `Final Four 7` do. A mark, a wide gap or other capitals set a label apart."""
    if not line.field or line.field.key != "total" or line.field.value != line.tokens[1:]:
        return False
    first, second, *_ = (*line.tokens, line.tokens[0])
    is_alike = first.written.isupper() == second.written.isupper() and (
        first.written.islower() == second.written.islower()
    )
    is_a_side = NOBODY.who(Words(line.field.value)) is not None  # `Total Us 7`
    return first.text in ("total", "final") and second.gap == " " and is_alike and not is_a_side


def _first_word(line: Line, lines: Sequence[Line]) -> str | None:
    """What another line shows, if it names the team too."""
    label, name = line.words().peek(), " ".join(texts(totals_in(line)[0].team))
    others = "".join(f" {' '.join(each.words().texts)} \n" for each in lines if each is not line)
    return (
        "part of the name" if f" {label} {name} " in others else "a label" if f" {name} " in others else None
    )


def are_of_two_games(line: Line, below: Line) -> bool:
    """Slips copied one to a line. With the same two teams, they may be one game's running totals."""
    labelled = (each for each in (line, below) if not _may_start_with_a_name(each))
    if any(each.field and (each.field.marked or each.field.key == "total") for each in labelled):
        return False
    one, other = ({total.team.lower() for total in totals_in(each)} for each in (line, below))
    return len(one) == len(other) == 2 and (one != other or _places(line.words()) != _places(below.words()))


def holds_a_result(line: Line) -> bool:
    """Whether it has two numbers that may be totals or tells of a win, so that to pass over it may lose a game."""
    words = Words(line.whole if _NUMBER_SIGN.search(line.whole) else line.tokens)
    numbers = sum(number <= _MOST_POINTS for number in numbers_in(words))
    has_a_win = not set(_OF_A_WIN).isdisjoint(words.texts) and len(words.left) < 7
    return numbers + ("forfeit" in words.texts) > 1 or has_a_win or bool(_DASHED_RESULT.search(line.written))


def may_be_a_game(line: Line) -> bool:
    """Among several games, a part that holds none is passed over, but not if it has such a line."""
    words = line.words()
    cells = [str(cell) for cell in words.copy().split(SEPARATORS)]
    has_totals = len(totals_in(line)) == 2 or (len(cells) > 3 and sum(map(is_a_number, cells)) > 1)
    return not line.cards and (has_totals or not {*_OF_A_WIN, "loser"}.isdisjoint(words.texts))


def _tells_of_a_hand(line: Line) -> bool:
    words = line.words()
    numbers, of_bids = len(list(numbers_in(words))), _OF_BIDS.intersection(words.texts)
    return bool(
        line.cards or (numbers and of_bids) or (numbers > 1 and words.peek().isdigit()) or numbers > 2
    )


def _places(words: Words) -> dict[str, str]:
    """Takes the `Round 1, table 2:` that a line starts with."""
    places = {}
    if title := take_ordinal_title(words):
        places[title[0]] = str(title[1])
        words.skip((*SEPARATORS, ":", "-", "."))
    while words.peek() in _OCCASIONS and words.peek(1).isdecimal():
        place = words.next()
        places[place] = words.next()
        words.skip((*SEPARATORS, ":", "-", "."))
    return places


def totals_in(line: Line) -> list[_Total]:
    """None, unless the line holds nothing else."""
    field, words = line.field, line.words()
    if field and (field.marked or field.key == "total"):
        words = Words(field.value if field.key in ("total", "score", "points", "result") else ())
    return [] if (found := _totals(words.copy())) and tells_of_a_penalty(words) else found


def _totals(words: Words) -> list[_Total]:
    found = []
    _places(words)
    while words.skip(_BETWEEN_TOTALS):
        if (total := _take_total(words)) is None:
            return []
        found.append(total)
    return found


def _take_total(words: Words) -> _Total | None:
    while words and _is_one_of(words.left[0], _BEFORE_A_NAME):
        words.next()
        words.skip(_BETWEEN_TOTALS)
    start = words.at
    while words and not _is_at_a_total(words):
        words.next()
    name, between = list(words.tokens[start : words.at]), []
    while name and (name[-1].text in _BEFORE_A_NUMBER | _MINUS or _is_one_of(name[-1], _AFTER_A_NAME)):
        between.append(name.pop().text)
    # In `Jets -4` the dash is a minus. In `Jets - 4` and `Jets-4` it may be only a dash.
    has_minus = (
        words.peek(-1) == "-" and words.touches() and not (words.touches(-1) and words.peek(-2).isalnum())
    )
    doubt = "" if has_minus else "dash" if "-" in between else "bracket" if "(" in between else ""
    number = words.number()
    if "(" in between:
        words.accept(")")
    if words.peek() == "-" and words.touches() and not words.peek(1).isalpha():  # `Jets 3-`
        doubt = "dash"
    label, team = "", Words(tuple(name))
    if ":" in team.texts and not side_in(team.copy()):
        label = str(team.until(":"))
        team.next()
    if number is None or number > _MOST_POINTS or not _is_a_name(team.left):
        return None
    is_negative = has_minus or not _MINUS.isdisjoint(between)
    return _Total(
        str(team), -number if is_negative else number, doubt, label if label.lower() != "team" else ""
    )


def _is_at_a_total(words: Words) -> bool:
    """The numbers of `Team 3` and of `49ers` are part of a name."""
    is_in_a_word = words.touches(1) and words.peek(1).isalpha() and words.peek(1) not in _BETWEEN_TOTALS
    is_a_teams = words.peek(-1) in ("team", "pair") and words.peek(1) not in ("", ",")
    return words.peek().isdecimal() and not is_in_a_word and not is_a_teams


def _is_one_of(token: Token, listed: set[str]) -> bool:
    """With a capital it is part of a name, as in Over Easy."""
    return token.text in listed and not token.written.istitle()


def _is_a_name(tokens: Sequence[Token]) -> bool:
    if not tokens:
        return False
    written, said, last = str(Words(tuple(tokens))), [token.text for token in tokens], tokens[-1]
    own = written.partition("(")[0]
    is_a_place = last.text in (*_OCCASIONS, "week", "player") or (
        len(said) == 1 and last.text in _NO_TEAMS | _MONTHS
    )
    is_a_count = last.text in ("made", "took") or not _IN_NO_TEAM.isdisjoint(said)  # `Jets 4 high, made 9`
    starts_small = tokens[0].written.islower() and said[0] != "the" and not own.islower()  # `edged Jets`
    has_a_verb = starts_small or _is_one_of(last, _IN_DOUBT | _NO_TEAMS)
    has_an_outcome = written.lower().partition("(")[2].rstrip(")") in _OUTCOMES
    is_short = written[0].isalnum() and len(own.split()) < 6
    return is_short and not (is_a_place or is_a_count or has_a_verb or has_an_outcome)
