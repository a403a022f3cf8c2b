"""A typed page cut into its games. What stands above one holds for the next, unless that says it anew."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from referee.records.columns import COUNTS, ColumnRole, Header, cells_of, read_header
from referee.records.grammar import heading
from referee.records.lines import Line, is_a_title
from referee.records.names import VERSUS, side_in
from referee.records.players import LISTS, Lineup
from referee.records.record import Unreadable
from referee.records.result_rows import games_of_results
from referee.records.results import is_results
from referee.records.seating import NOBODY
from referee.records.sheet_headers import with_blocks_joined
from referee.records.slips import Slip, are_of_two_games, totals_in
from referee.records.tokens import Words, texts
from referee.records.words import place_in

_MOST_LINES_INHERITED = 20_000


class GameLines(NamedTuple):
    lines: list[Line]
    slip: Slip | None = None
    """Its row in a table of results."""
    is_later: bool = False
    """Another stands above it, so its hands may be numbered on from that one's."""


class _Hand(NamedTuple):
    """A row of a sheet, a line like `Hand 2`, or any other line that shows a game to be under way."""

    at: int
    number: int | None
    game: tuple[str, ...]
    """Its cells under such headings as Game and Round."""
    header: Header | None

    @property
    def is_loose(self) -> bool:
        return self.number is None and self.header is None


def games_in(lines: Sequence[Line], starts: set[int]) -> list[GameLines]:
    """`starts` are the lines at which a new game is said to begin."""
    headers = {line: header for line in lines if (header := _header(line))}
    first = next(iter(headers.values()), None)
    if first and is_results(first) and first.line in with_blocks_joined(lines):
        return [GameLines(own, slip) for own, slip in games_of_results(first, lines)]
    hands = list(_hands(lines, headers))
    found = {first_hand: start for start, first_hand in _cuts(hands, lines, headers)}
    said = {at: at for at, line in enumerate(lines) if line.number in starts}
    cuts = sorted((start, first_hand) for first_hand, start in (said | found).items())
    rows = {hand.at for hand in hands if hand.header}
    ends = [*(start for start, _ in cuts), len(lines)]
    games, above = [GameLines(list(lines[: ends[0]]))], lines[: hands[0].at if hands else 0]
    if len(cuts) * sum(bool(line.tokens) for line in above) > _MOST_LINES_INHERITED:
        raise Unreadable(None, "Too many lines stand above so many games. Start the remarks with #.")
    for (start, first_hand), end in zip(cuts, ends[1:], strict=True):
        above = _inherited(above, lines[start:first_hand], headers)
        own = lines[first_hand:end]
        has_rows = not rows.isdisjoint(range(first_hand, end)) or first_hand in said
        # A header with no rows of its own may name the teams of the game above.
        unused = [] if has_rows else _heading_lines(above, headers)
        games.append(GameLines([*(line for line in above if line not in unused), *own], is_later=True))
    return games


def _header(line: Line) -> Header | None:
    """A sheet's or a table of results', as far as that can be told before the names are known."""
    header = read_header(line, NOBODY)
    if header is None or not line.tokens:
        return None
    numbers = (word for before, word in pairwise(line.words().texts) if word.isdecimal() and before != "team")
    if any(int(number) > 6 for number in numbers) and not (
        header.of(ColumnRole.BID) and header.of(ColumnRole.BIDDER)
    ):
        return None
    is_of_totals = (
        header.columns[0].role in (ColumnRole.NUMBER, ColumnRole.GAME)
        and len(header.of(ColumnRole.OTHER)) == 2
    )
    is_of_hands = header.of(ColumnRole.BID) or len(header.of(*COUNTS)) > 1
    return (
        header if is_of_totals or is_of_hands or (is_results(header) and len(totals_in(line)) != 2) else None
    )


def _hands(lines: Sequence[Line], headers: Mapping[Line, Header]) -> Iterator[_Hand]:
    header, game, is_headed = None, dict[int, str](), False
    titles, is_new = set[tuple[str, ...]](), False
    for at, line in enumerate(lines):
        # Below a new title, a game may be written in another way than the one above it.
        in_force, is_new = None if is_new else header, line.is_a_place and texts(line.written) not in titles
        if is_new:
            titles.add(texts(line.written))
        if line in headers:
            header = headers[line]
        elif start := heading(line.words()):
            is_headed = True
            yield _Hand(at, start.number, tuple(game.values()), None)
        elif _is_of_a_game(line, in_force):
            if not is_headed:
                yield _Hand(at, None, tuple(game.values()), None)
            is_headed = False
        elif header and _may_be_a_row(line):
            cells = dict(cells_of(line, header))
            said = [
                cell
                for column, cell in cells.items()
                if column.role not in (ColumnRole.NUMBER, ColumnRole.GAME)
            ]
            if len(said) > 1 and any(map(str.isdigit, "".join(said))):
                game |= {
                    column.place: cells[column] for column in header.of(ColumnRole.GAME) if column in cells
                }
                numbers = [Words(cells.get(column, "")).number() for column in header.of(ColumnRole.NUMBER)]
                yield _Hand(at, next(iter(numbers), None), tuple(game.values()), header)


def _may_be_a_row(line: Line) -> bool:
    """The Kitty Kats may start one, but `Team 8: Ann & Cy` is none."""
    if line.words().peek().isdigit():
        return True
    side = side_in(line.words())
    return not (is_a_title(line) or (line.field and line.field.key != "kitty") or (side and side.partners))


def _is_of_a_game(line: Line, header: Header | None) -> bool:
    """A contract, a forfeit, a bye, a slip's totals, or a sheet's row with no header."""
    if line.field and line.field.marked and line.field.key in ("contract", "forfeit", "bye"):
        return not line.field.is_blank
    if header or (line.field and line.field.key == "rules"):
        return False
    said = line.words().texts
    is_a_row = "bid" in said and "whist" not in said and (said[0].isdigit() or {"made", "took"} & set(said))
    return bool(is_a_row) or len(totals_in(line)) == 2


def _cuts(
    hands: Sequence[_Hand], lines: Sequence[Line], headers: Mapping[Line, Header]
) -> Iterator[tuple[int, int]]:
    """For each later game, where its own lines start and where its first hand stands."""
    restarts = {hand.at for hand in _restarts([each for each in hands if not each.is_loose], lines, headers)}
    has_a_title = any(map(is_a_title, lines[: hands[0].at if hands else 0]))
    for last, hand in pairwise(hands):
        openers = [at for at in range(last.at + 1, hand.at) if lines[at] in headers or _opens(lines[at])]
        titles = [lines[at].words() for at in openers if is_a_title(lines[at])]
        if (last.is_loose or hand.is_loose) and not has_a_title:  # a record's one title may stand anywhere
            titles = [words for words in titles if place_in(words, "game") not in ("", "1")]
        pair = lines[last.at], lines[hand.at]
        has_a_bye = any(line.field and line.field.key == "bye" for line in pair)
        are_slips = last.is_loose and hand.is_loose and (has_a_bye or are_of_two_games(*pair))
        if titles or are_slips or hand.at in restarts:
            yield openers[0] if openers else hand.at, hand.at
    # The head of a game that has no hand yet must not change the rules of the one above it.
    head = list(takewhile(lambda line: line in headers or _opens(line), reversed(lines)))
    if has_a_title and len(head) > 1 and is_a_title(head[-1]):
        yield len(lines) - len(head), len(lines)


def _restarts(
    rows: Sequence[_Hand], lines: Sequence[Line], headers: Mapping[Line, Header]
) -> Iterator[_Hand]:
    """Those that start a game by their number, their header or their cells."""
    # Some tables call each hand a game or a round.
    is_by_hand = all(hand.header and hand.header.of(ColumnRole.BID) and hand.number is None for hand in rows)
    numbers_hands = is_by_hand and len({hand.game for hand in rows}) == len(rows)
    for at, (last, hand) in enumerate(pairwise(rows)):
        is_opened = any(line in headers or _opens(line) for line in lines[last.at + 1 : hand.at])
        is_a_slip = [each.number for each in rows[at + 2 : at + 3]] == [(last.number or 0) + 2]  # 2, 1, 4
        is_first = (
            hand.number == 1 and not is_a_slip and (is_opened or (hand.header and (last.number or 0) > 1))
        )
        is_headed_anew = is_opened and hand.header and hand.number is None
        if is_first or is_headed_anew or (hand.game != last.game and not numbers_hands):
            yield hand


def _opens(line: Line) -> bool:
    return is_a_title(line) or (line.field is not None and line.field.key in ("rules", *LISTS))


def _heading_lines(lines: Sequence[Line], headers: Mapping[Line, Header]) -> list[Line]:
    """The last header, with any row above it that names a team over each block of columns."""
    for at in reversed(range(len(lines))):
        if lines[at] in headers:
            both = lines[max(at - 1, 0) : at + 1]
            return list(both) if len(with_blocks_joined(both)) == 1 else [lines[at]]
    return []


def _inherited(above: Sequence[Line], own: Sequence[Line], headers: Mapping[Line, Header]) -> list[Line]:
    """A line gives way to one that starts with the same word. Other teams bring other players."""
    old, new = _heading_lines(above, headers), _heading_lines(own, headers)
    own = [line for line in own if line not in new and line not in headers]
    kept = [line for line in above if line not in old and line not in headers]
    named = Lineup(kept).lines
    kept = [line for line in kept if line in named or _carries_over(line)]
    naming = [*Lineup(own).lines, *(new if old else ())]
    naming += [line for line in own if not {*VERSUS, "opponent"}.isdisjoint(line.words().texts)]
    has_opponents = any("opponent" in line.words().texts for line in old)
    if has_opponents or {texts(line.written) for line in naming} - {texts(line.written) for line in above}:
        kept = [line for line in kept if line not in named]
    first_words = {line.words().peek() for line in own}
    return [*own, *(line for line in kept if line.words().peek() not in first_words), *(new or old)]


def _carries_over(line: Line) -> bool:
    """Rules and remarks do. A comment, a stray row and a line about one hand do not."""
    is_a_row = line.words().peek().isdigit() and len(line.tokens) > 4
    return bool(line.tokens) and not is_a_row and (not line.field or _opens(line))
