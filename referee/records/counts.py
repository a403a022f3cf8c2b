"""Books, points and penalties as people write them."""

from functools import lru_cache
from itertools import pairwise

from referee.engine.refusals import Malformed, quoted
from referee.engine.reneges import Penalty, Sanction
from referee.engine.seats import Team
from referee.records.seating import Seating, read_side, team_of
from referee.records.tokens import Phrases, Words
from referee.records.words import CARDINALS, MARKS

_IN_A_COUNT = (MARKS - {"-"}) | {
    *("book", "books", "trick", "tricks", "point", "points", "pts"),
    *("took", "made", "won", "got", "for", "to", "and", "vs"),
}
_PENALTIES = Phrases.of(
    {
        Penalty.NONE: "none, no penalty, no books, play stands",
        Penalty.THROWN_IN: "thrown in, throw in, throw it in, thrown out, redeal, re-deal",
        Penalty.GAME: "game",
    }
)
_IS_AGAINST = Phrases.of({True: "against, from, lose, loses, give, gives", False: "to, for, get, gets"})
_MOST_RENEGES = 10
"""RENEGE-2: each of two players in each of four suits, and with jokers."""


def read_count(words: Words, seating: Seating, *, signed: bool) -> dict[Team, int]:
    """A number for one team or for both. Books are not `signed`, so a dash before them is only a dash."""
    shown = quoted(str(words))
    said: list[Team | int] = []
    doubtful_dashes = 0
    while words:
        if team := seating.team(words):
            if said[-1:] != [team]:  # `N S 10` names it twice
                said.append(team)
        elif words.peek().isdigit() and words.peek().isascii():
            has_dash = words.peek(-1) == "-"
            # In `us -4` it is a minus. In `us - 4` and `us-4` it may be only a dash.
            is_sure = words.touches() and not (words.touches(-1) and words.peek(-2).isalpha())
            doubtful_dashes += has_dash and not is_sure and words.at > 1
            is_minus = words.peek(-1) == "minus" or (has_dash and (signed or is_sure))
            said.append(-int(words.next()) if is_minus else int(words.next()))
        elif not words.accept(_IN_A_COUNT | {"-", "+", "minus"}):
            raise seating.puzzle(words, "is no team or number. Write a count like NS 3, EW 10.")

    teams = [each for each in said if isinstance(each, Team)]
    numbers = [each for each in said if isinstance(each, int)]
    if len(said) not in (2, 4) or any(type(one) is type(other) for one, other in pairwise(said)):
        raise Malformed(f"{shown} is not a number for each team. Write it like NS 3, EW 10.")
    if signed and doubtful_dashes and (doubtful_dashes == len(numbers) or isinstance(said[0], int)):
        raise Malformed(f"In {shown} the dash may or may not be a minus. Write NS 3, EW -4.")
    if len(set(teams)) < len(teams):
        raise Malformed("A team is named twice. Write it like NS 3, EW 10.")
    if not signed and min(numbers) < 0:
        raise Malformed("A team cannot take fewer than no books.")
    return dict(zip(teams, numbers, strict=True))


def read_number(text: str) -> int:
    if (number := _number(text)) is None:
        raise Malformed(f"{quoted(text)} is not a number.")
    return number


def is_a_number(text: str) -> bool:
    return _number(text) is not None


@lru_cache(maxsize=1024)
def _number(text: str) -> int | None:
    """A spreadsheet may write minus four as (4), and four as 4.0."""
    words = Words(text)
    minus = words.accept("-(")
    number = words.skip("+").number()
    if words.peek() in (".", ",") and not words.peek(1).strip("0"):
        words.at += 2
    if number is None or number > 99_999 or words.skip(")"):
        return None
    return -number if minus else number


def read_renege(words: Words, seating: Seating) -> tuple[Team, int]:
    """Whose team reneged, and how often: `Bo`, `Bo twice` or `Bo, 3 times`."""
    who, times = words.left, 1
    if words.texts[-1:] == ["twice"]:
        who, times = who[:-1], 2
    elif words.texts[-1:] in (["time"], ["times"]) and (count := _count(Words(who[-2:-1]))) is not None:
        who, times = who[:-2], count
    if not 1 <= times <= _MOST_RENEGES:
        raise Malformed(f"A team can be charged with 1 to {_MOST_RENEGES} reneges in a hand.")
    return team_of(read_side(Words(who), seating)), times


def _count(words: Words) -> int | None:
    return words.take(CARDINALS) or words.number()


def read_ruling(words: Words, seating: Seating) -> Sanction:
    """`none`, `2 books`, `thrown in` or `game`, perhaps with the team: `2 books against Bo`."""
    unreadable = Malformed('A ruling is "none", a number of books, "thrown in" or "game".')
    found, teams, against = [], [], []
    while words:
        if penalty := words.take(_PENALTIES):
            found.append((penalty, 0))
        elif (books := _count(words)) is not None:
            if words.skip("-") and not words.accept(("book", "books", "trick", "tricks")):
                raise unreadable
            found.append((Penalty.BOOKS if books else Penalty.NONE, books))
        elif team := seating.team(words):
            teams.append(team)
        elif (is_against := words.take(_IS_AGAINST)) is not None:
            against.append(is_against)
        elif not words.accept(MARKS | {"the", "hand", "is", "penalty", "of", "a", "loss"}):
            raise unreadable
    if len(found) != 1 or (teams and not against):
        raise unreadable
    penalty, books = found[0]
    if not teams:
        return Sanction(penalty, books, None)
    return Sanction(penalty, books, teams[0] if against[0] else teams[0].other)
