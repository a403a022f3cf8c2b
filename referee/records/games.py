"""A typed page cut into its games. What stands above one holds for the next, unless that says it anew."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.records.columns import COUNTS, Header, Role, cells_of, read_header
from referee.records.grammar import heading
from referee.records.lines import Line
from referee.records.players import LISTS, Lineup
from referee.records.record import at_line
from referee.records.results import Results, is_results, paired
from referee.records.seating import NOBODY
from referee.records.slips import Slip
from referee.records.tokens import Words
from referee.records.words import place_in


class Game(NamedTuple):
    lines: list[Line]
    slip: Slip | None = None
    """Its row in a table of results."""
    is_later: bool = False
    """Another stands above it, so its hands may be numbered on from that one's."""


class _Hand(NamedTuple):
    """A row of a sheet, or a line like `Hand 2`."""

    at: int
    number: int | None
    game: tuple[str, ...]
    """Its cells under such headings as Game and Round."""
    header: Header | None


def games_in(lines: Sequence[Line], starts: set[int]) -> list[Game]:
    """`starts` are the lines at which a new game is said to begin."""
    headers = {line: header for line in lines if (header := _header(line))}
    first = next(iter(headers.values()), None)
    if first and is_results(first):
        return _games_of_results(first, lines)
    hands = list(_hands(lines, headers))
    cuts = list(_cuts(hands, lines, headers, starts))
    ends = [*(start for start, _ in cuts), len(lines)]
    games, above = [Game(list(lines[: ends[0]]))], lines[: hands[0].at if hands else 0]
    for (start, first_hand), end in zip(cuts, ends[1:], strict=True):
        above = _inherited(above, lines[start:first_hand], headers)
        games.append(Game([*above, *lines[first_hand:end]], is_later=True))
    return games


def _header(line: Line) -> Header | None:
    """A sheet's or a table of results', as far as that can be told before the names are known."""
    header = read_header(line, NOBODY)
    if header is None or any(token.text.isdecimal() and int(token.text) > 6 for token in line.tokens):
        return None
    is_of_totals = header.columns[0].role in (Role.NUMBER, Role.GAME) and len(header.of(Role.OTHER)) == 2
    is_of_hands = header.of(Role.BID) or len(header.of(*COUNTS)) > 1
    return header if is_of_totals or is_of_hands or is_results(header) else None


def _hands(lines: Sequence[Line], headers: Mapping[Line, Header]) -> Iterator[_Hand]:
    header, game = None, dict[int, str]()
    for at, line in enumerate(lines):
        if line in headers:
            header = headers[line]
        elif start := heading(line.words()):
            yield _Hand(at, start.number, tuple(game.values()), None)
        elif header and not (line.entry and line.entry.key != "kitty") and not _is_a_title(line):
            cells = dict(cells_of(line, header))
            said = [cell for column, cell in cells.items() if column.role not in (Role.NUMBER, Role.GAME)]
            if len(said) > 1 and any(map(str.isdigit, "".join(said))):
                game |= {column.place: cells[column] for column in header.of(Role.GAME) if column in cells}
                numbers = [Words(cells.get(column, "")).number() for column in header.of(Role.NUMBER)]
                yield _Hand(at, next(iter(numbers), None), tuple(game.values()), header)


def _cuts(
    hands: Sequence[_Hand], lines: Sequence[Line], headers: Mapping[Line, Header], starts: set[int]
) -> Iterator[tuple[int, int]]:
    """For each later game, where its own lines start and where its first hand stands."""
    # Some tables call each hand a game or a round.
    is_by_hand = all(hand.header and hand.header.of(Role.BID) and hand.number is None for hand in hands)
    numbers_hands = is_by_hand and len({hand.game for hand in hands}) == len(hands)
    for at, (last, hand) in enumerate(pairwise(hands)):
        openers = [
            each for each in range(last.at + 1, hand.at) if lines[each] in headers or _opens(lines[each])
        ]
        is_a_slip = [each.number for each in hands[at + 2 : at + 3]] == [(last.number or 0) + 2]  # 2, 1, 4
        restarts = (
            hand.number == 1 and not is_a_slip and (openers or (hand.header and (last.number or 0) > 1))
        )
        is_announced = any(_is_a_title(lines[each]) for each in openers) or lines[hand.at].number in starts
        is_headed_anew = openers and hand.header and hand.number is None
        if restarts or is_announced or is_headed_anew or (hand.game != last.game and not numbers_hands):
            yield openers[0] if openers else hand.at, hand.at


def _is_a_title(line: Line) -> bool:
    """`Game 2`, or `Round 2, table 3`."""
    first = line.words().peek()
    return first in ("game", "round", "match") and bool(place_in(Words(line.tokens[:3]), first))


def _opens(line: Line) -> bool:
    return _is_a_title(line) or (line.entry is not None and line.entry.key in ("rules", *LISTS))


def _inherited(above: Sequence[Line], own: Sequence[Line], headers: Mapping[Line, Header]) -> list[Line]:
    """A line gives way to one that starts with the same word. A header with other teams brings other players."""
    kept = [line for line in above if line not in headers and (not line.entry or _opens(line))]
    old, new = ([line for line in each if line in headers][-1:] for each in (above, own))
    if old and new and old[0].words().texts != new[0].words().texts:
        naming = Lineup(kept).lines
        kept = [line for line in kept if line not in naming]
    first_words = {line.words().peek() for line in own if line not in headers}
    kept = [line for line in kept if line.words().peek() not in first_words]
    return [*(line for line in own if line not in new), *kept, *(new or old)]


def _games_of_results(header: Header, lines: Sequence[Line]) -> list[Game]:
    """A line among the rows belongs to the row above it, unless it names a round or a bye."""
    at = lines.index(header.line)
    cards = [line for line in lines[:at] if line.words().texts[:2] in (["team", ":"], ["team", ","])]
    above = [line for line in lines[:at] if line not in cards and not _is_a_title(line)]
    table = Results(header, str(Words(cards[0].tokens[2:])) if cards else "")
    rows: list[Slip] = []
    below: dict[int, list[Line]] = {}
    for line in lines:
        cells, entry = dict(cells_of(line, header)), line.entry
        if _is_a_title(line) and len(cells) < 3:
            table.places |= {
                word: place for word in ("round", "table") if (place := place_in(line.words(), word))
            }
        elif line.number <= header.line.number or line.tokens == header.line.tokens:
            continue
        elif entry and entry.key == "bye" and len(cells) < 3:
            team = str(Words(entry.value))
            rows.append(Slip(line.number, (team,), winner=team, round=table.places.get("round", "")))
        elif len(cells) < 2 or (entry and (entry.marked or entry.key == "total")):
            below.setdefault(rows[-1].line if rows else 0, above.copy()).append(line)
        else:
            with at_line(line.number):
                rows += filter(None, [table.row(line.number, cells)])
    return [Game(below.get(slip.line, above), slip) for slip in paired(rows)] or [Game(above)]
