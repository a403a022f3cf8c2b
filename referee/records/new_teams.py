"""A later game on a sheet against another team: a title that may name it, and `New team: Owls for Jets`."""

import calendar
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from attrs import evolve

from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import SEATS, Team
from referee.records.hints import Remark
from referee.records.lines import Line
from referee.records.names import MAX_NAME_CHARS, checked, partners_in
from referee.records.players import Lineup
from referee.records.record import PossibleAnswer, Unreadable, at_line
from referee.records.seating import AND, Seating
from referee.records.tokens import SEPARATORS, Words, texts
from referee.records.words import CARDINALS, KEYS, MARKS, ORDINALS, PLACES, VERSUS, take_ordinal_title

_AROUND_A_NAME = {*SEPARATORS, *VERSUS, *"():-[].@", "opponent", "opponents", "opp"}
_OF_THE_OCCASION = {
    *(name.lower() for name in (*calendar.month_name, *calendar.month_abbr)),
    *(name.lower() for name in (*calendar.day_name, *calendar.day_abbr)),
    *("final", "finals", "semi", "semis", "semifinal", "semifinals"),
    *("quarter", "quarterfinal", "quarterfinals"),
    *("playoff", "playoffs", "championship", "consolation", "bracket", "league", "tournament", "match"),
    *("rematch", "tiebreak", "tiebreaker", "decider", "continued", "cont", "morning", "afternoon", "evening"),
    *("night", "before", "after", "break", "lunch", "dinner", "am", "pm", "time", "timed"),
    *("page", "room", "home", "away", "same", "last", "misdeal", "notes", "hands"),
    *PLACES,
    *KEYS.longest,
    *CARDINALS.longest,
    *ORDINALS.longest,
}


class TitledName(NamedTuple):
    """A name that stands alone in a title or a remark, as in `Round 2 (Owls)`."""

    name: str
    line: Line
    is_familiar: bool
    """Its words stand above the first game too, as a league's name does."""


class Newcomer(NamedTuple):
    """Such a name that the game's teams and players do not have."""

    name: str
    line: Line
    answers: list[PossibleAnswer]
    """One for each team that it may have replaced."""


def names_above(
    head: Sequence[Line], earlier: Sequence[TitledName], familiar: set[str]
) -> Sequence[TitledName]:
    """The `earlier` ones stay until a game's head names anybody. The `familiar` words are the first game's."""
    if Lineup(head).lines:
        return ()
    found = [
        TitledName(name, line, familiar.issuperset(texts(name))) for line in head for name in names_in(line)
    ]
    return found or earlier


def names_one_opponent(line: Line) -> bool:
    """`Round 2 vs Owls` or `Opponent: Owls`. One team stays, so the names carry over and the audit asks which."""
    before = _after_an_ordinal(line).until((*VERSUS, "opponent")).texts
    return all(word in (*PLACES, *MARKS) or word.isdigit() for word in before) and len(names_in(line)) == 1


def names_in(line: Line) -> list[str]:
    words = _after_an_ordinal(line)
    label = words.copy().until(":")
    if label and ":" in words.texts and _AROUND_A_NAME.isdisjoint(label.texts) and label.peek() not in PLACES:
        return []  # `Scorer: Ray`
    parts = [] if line.field and line.field.key != "kitty" else words.split(_AROUND_A_NAME)
    return [name for part in parts if _is_a_name(name := str(_without_places(part)))]


def _after_an_ordinal(line: Line) -> Words:
    words = line.words()
    take_ordinal_title(words)
    return words


def _without_places(words: Words) -> Words:
    while words.peek() in (*PLACES, "match") and (
        words.peek(1).isdigit() or words.peek(1) in CARDINALS.longest
    ):
        words.at += 2
    return words


def _is_a_name(text: str) -> bool:
    tokens = [token for token in Words(text).left if token.text not in (*AND, "the", "of", "'s")]
    words = [token for token in tokens if token.text.isalpha()]
    is_short = len(text) <= MAX_NAME_CHARS and 0 < len(words) <= 4
    is_a_plural = len(words) == 1 and words[0].text.endswith("s")
    has_capitals = all(token.written[0].isupper() for token in words)
    is_of_the_occasion = all(token.text in _OF_THE_OCCASION or len(token.text) < 2 for token in words)
    return is_short and (has_capitals or is_a_plural) and not is_of_the_occasion


def newcomer_among(names: Sequence[TitledName], seating: Seating, own: Sequence[Line]) -> Newcomer | None:
    """It may have replaced any named team of which the game's `own` lines say nothing."""
    seating, former = evolve(seating, former={}), set(map(texts, seating.former))
    for name, line, is_familiar in names:
        said = texts(name)
        # One more name beside four players is a substitute or a scorer.
        may_be_a_team = seating.teams or partners_in(Words(name)) or name.endswith("s")
        if (
            may_be_a_team
            and set(said) - seating.own_words - {*AND, "the"}
            and (said in former or not is_familiar)
        ):
            present = {team for each in own for team in _teams_named(each, seating)}
            absent = [team for team in reversed(Team) if team not in present and _name(team, seating)]
            return Newcomer(name, line, [_change(name, team, seating) for team in absent])
    return None


def check_are_gone(seating: Seating, own: Sequence[Line]) -> None:
    """A `New team` line carries over, and must not give a team that has come back the other's name."""
    for line, (name, team) in product(own, seating.former.items()):
        if not changes_a_team(line) and f" {' '.join(texts(name))} " in f" {' '.join(line.words().texts)} ":
            cause = f"This line names {quoted(name)}, but {quoted(_name(team, seating))} took their place."
            raise Unreadable(line.number, cause, [_change(name, team, seating)])


def _name(team: Team, seating: Seating) -> str:
    return seating.teams.get(team) or seating.partners(team)


def _change(new: str, team: Team, seating: Seating) -> PossibleAnswer:
    old = _name(team, seating)
    return PossibleAnswer(f"{new} play in place of {old}", f"New team: {new} for {old}")


def _teams_named(line: Line, seating: Seating) -> set[Team]:
    """By name. `Them` and `East` are whoever sits there."""
    words, found = line.words(), set()
    while words:
        start = words.at
        if not (team := seating.team(words)):
            words.next()
        elif not seating.own_words.isdisjoint(token.text for token in words.tokens[start : words.at]):
            found.add(team)
    return found


def changes_a_team(line: Line) -> bool:
    return line.field is not None and line.field.key == "new team"


def team_change(words: Words) -> tuple[str, str] | None:
    """`Owls for Jets`."""
    new = str(words.until(["for"]))
    return (new, str(words).rstrip(".")) if new and words.accept(["for"]) and words else None


def titles_answered(line: Line, remarks: Sequence[Remark]) -> list[Remark]:
    """Those that name the team which this line brings in."""
    change = team_change(Words(line.field.value)) if line.field and changes_a_team(line) else None
    return [each for each in remarks if change and change[0] in names_in(Line(each.line, each.text))]


def with_new_teams(seating: Seating, lines: Sequence[Line]) -> Seating:
    """In the order of the lines, since one new team may give way to the next."""
    for line in sorted(filter(changes_a_team, lines), key=lambda line: line.number):
        if line.field and (change := team_change(Words(line.field.value))):
            with at_line(line.number):
                seating = _with_new_team(seating, *change)
    return seating


def without_their_names(lines: Sequence[Line], seating: Seating) -> list[Line]:
    """A line with only a new team's name would pass for a bid."""
    changed = set(seating.former.values())
    names = {texts(name) for name in (*seating.former, *(_name(team, seating) for team in changed))}
    return [line for line in lines if not (names and tuple(line.words().texts) in names)]


def _with_new_team(seating: Seating, new: str, old: str) -> Seating:
    words = Words(old)
    team = seating.who(words)
    if not isinstance(team, Team) or words:
        raise Malformed(f"{quoted(old)} is no team of this game.")
    seats = [seat for seat in SEATS if seat.team is team]
    names = {seat: name for seat, name in seating.names.items() if seat not in seats}
    teams = {side: name for side, name in seating.teams.items() if side is not team}
    # A header that is carried over may still have the old name above the team's column.
    former = {name: side for name, side in {**seating.former, old: team}.items() if texts(name) != texts(new)}
    if seating.names and (pair := partners_in(Words(new))):
        names |= dict(zip(seats, pair, strict=True))
    else:
        teams[team] = checked(new)
    return evolve(seating, names=names, teams=teams, former=former)
