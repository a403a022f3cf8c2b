"""What stands above one game holds for the next, unless that says it anew."""

from collections.abc import Sequence

from referee.records.lines import Line
from referee.records.new_teams import changes_a_team, names_one_opponent
from referee.records.outline import Headers, sets_up_a_game
from referee.records.players import Lineup
from referee.records.sheet_headers import with_blocks_joined
from referee.records.tokens import texts
from referee.records.words import VERSUS


def head_of_next_game(above: Sequence[Line], own: Sequence[Line], headers: Headers) -> list[Line]:
    """Its `own` lines, then those that still hold of the last game's head, then the header in force."""
    old, new = header_lines(above, headers), header_lines(own, headers)
    own = [line for line in own if line not in new and line not in headers]
    kept = [line for line in above if line not in old and line not in headers]
    named = Lineup(kept).lines
    kept = [line for line in kept if line in named or _carries_over(line)]
    is_a_card = any("opponent" in line.words().texts for line in old)
    if is_a_card or _names_others(own, new if old else [], above):
        kept = [line for line in kept if line not in named and not changes_a_team(line)]
    # A line gives way to one that starts with the same word.
    first_words = {line.words().peek() for line in own if not changes_a_team(line)}
    return [*own, *(line for line in kept if line.words().peek() not in first_words), *(new or old)]


def header_lines(lines: Sequence[Line], headers: Headers) -> list[Line]:
    """The last header, with any row above it that names a team over each block of columns."""
    for at in reversed(range(len(lines))):
        if lines[at] in headers:
            both = lines[max(at - 1, 0) : at + 1]
            return list(both) if len(with_blocks_joined(both)) == 1 else [lines[at]]
    return []


def _names_others(own: Sequence[Line], header: Sequence[Line], above: Sequence[Line]) -> bool:
    """Other teams bring other players, and other players make other teams."""
    if any(map(changes_a_team, own)):
        return False
    opposing = [line for line in own if not {*VERSUS, "opponent"}.isdisjoint(line.words().texts)]
    opposing = [line for line in opposing if not names_one_opponent(line)]
    before = {texts(line.written) for line in above}
    return any(texts(line.written) not in before for line in (*Lineup(own).lines, *header, *opposing))


def _carries_over(line: Line) -> bool:
    """Rules and remarks do. A comment, a stray row and a line about one hand do not."""
    is_a_row = line.words().peek().isdigit() and len(line.tokens) > 4
    return bool(line.tokens) and not is_a_row and (not line.field or sets_up_a_game(line))
