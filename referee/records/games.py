"""A typed page cut into its games. Each way in which a game can start is one rule of `_Page`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from referee.records.carry_over import head_of_next_game, header_lines
from referee.records.columns import ColumnRole
from referee.records.endings import says_ended
from referee.records.lines import Line, is_a_title
from referee.records.new_teams import TitledName, names_above
from referee.records.outline import Entry, Headers, entries_in, headers_in, sets_up_a_game
from referee.records.record import Unreadable
from referee.records.result_rows import games_of_results
from referee.records.results import is_results
from referee.records.sheet_headers import with_blocks_joined
from referee.records.slips import Slip, are_of_two_games
from referee.records.words import place_in

_MOST_LINES_INHERITED = 20_000


class GameLines(NamedTuple):
    lines: list[Line]
    slip: Slip | None = None
    """Its row in a table of results."""
    is_later: bool = False
    """Another stands above it, so its hands may be numbered on from that one's."""
    titled: Sequence[TitledName] = ()
    """The names in the latest title that has any, since the teams were last given."""
    own_from: int = 0
    """The number of its first line. Those before it are carried over."""


class _Cut(NamedTuple):
    """Where a later game starts, as indexes among the page's lines."""

    head: int
    first_entry: int


def games_in(lines: Sequence[Line], starts: set[int]) -> list[GameLines]:
    """`starts` are the lines at which a new game is said to begin."""
    headers = headers_in(lines)
    first = next(iter(headers.values()), None)
    if first and is_results(first) and first.line in with_blocks_joined(lines):
        return [GameLines(own, slip) for own, slip in games_of_results(first, lines)]
    page = _Page(lines, headers)
    found = list(page.cuts())
    in_a_head = {at for cut in found for at in range(cut.head, cut.first_entry + 1)}
    said = {at for at, line in enumerate(lines) if line.number in starts} - in_a_head
    cuts = sorted([*found, *(_Cut(at, at) for at in said)])
    if len(cuts) * sum(bool(line.tokens) for line in page.head) > _MOST_LINES_INHERITED:
        raise Unreadable(None, "Too many lines stand above so many games. Start the remarks with #.")
    rows = {entry.at for entry in page.entries if entry.header} | said
    ends = [*(cut.head for cut in cuts), len(lines)]
    games, head = [GameLines(list(lines[: ends[0]]))], page.head
    titled: Sequence[TitledName] = ()
    familiar = {word for line in page.head for word in line.words().texts}
    for cut, end in zip(cuts, ends[1:], strict=True):
        own = lines[cut.head : cut.first_entry]
        head = head_of_next_game(head, own, headers)
        titled = names_above([line for line in own if line not in headers], titled, familiar)
        # A header with no rows of its own may name the teams of the game above.
        unused = header_lines(head, headers) if rows.isdisjoint(range(cut.first_entry, end)) else []
        used = [line for line in head if line not in unused] + list(lines[cut.first_entry : end])
        games.append(GameLines(used, is_later=True, titled=titled, own_from=lines[cut.head].number))
    return games


class _Page:
    """Each rule says whether a new game starts between two entries."""

    def __init__(self, lines: Sequence[Line], headers: Headers) -> None:
        self._lines, self._headers = lines, headers
        self.entries = list(entries_in(lines, headers))
        self.head = lines[: self.entries[0].at if self.entries else 0]
        """What stands above the first entry."""
        self._rows = {lines[entry.at] for entry in self.entries if entry.header}
        self._is_titled = any(map(is_a_title, self.head))
        hands = [entry for entry in self.entries if not entry.is_loose]
        self._hand_above = {hand: last for last, hand in pairwise(hands)}
        self._hand_below = dict(pairwise(hands))
        self._calls_hands_games = len({hand.game for hand in hands}) == len(hands) and all(
            hand.header and hand.header.of(ColumnRole.BID) and hand.number is None for hand in hands
        )
        """Some tables number their hands under Game or Round."""

    def cuts(self) -> Iterator[_Cut]:
        of_entries = (self._has_a_title, self._are_two_results, self._follows_an_end)
        of_hands = (self._is_numbered_anew, self._is_set_up_anew, self._has_another_games_cells)
        for last, entry in pairwise(self.entries):
            above = self._hand_above.get(entry)
            if any(rule(last, entry) for rule in of_entries) or (
                above and any(rule(above, entry) for rule in of_hands)
            ):
                yield _Cut(min(self._set_up(last, entry), default=entry.at), entry.at)
        # The head of a game that has no hand yet must not change the rules of the one above it.
        head = list(takewhile(self._sets_up, reversed(self._lines)))
        if self._is_titled and len(head) > 1 and is_a_title(head[-1]):
            yield _Cut(len(self._lines) - len(head), len(self._lines))

    def _has_a_title(self, last: Entry, entry: Entry) -> bool:
        titles = list(filter(is_a_title, self._lines[last.at + 1 : entry.at]))
        if (last.is_loose or entry.is_loose) and not self._is_titled:  # a record's one title may be anywhere
            return any(place_in(title.words(), "game") not in ("", "1") for title in titles)
        return bool(titles)

    def _are_two_results(self, last: Entry, entry: Entry) -> bool:
        """Slips or byes, one to a line."""
        pair = self._lines[last.at], self._lines[entry.at]
        has_a_bye = any(line.field and line.field.key == "bye" for line in pair)
        return last.is_loose and entry.is_loose and (has_a_bye or are_of_two_games(*pair))

    def _follows_an_end(self, last: Entry, entry: Entry) -> bool:
        """A game ends once. With no second `Ended` and no hand 1, the reader of the game asks."""
        if not any(map(says_ended, self._lines[last.at + 1 : entry.at])):
            return False
        return entry.number == 1 or (entry.number is None and self._is_ended(entry))

    def _is_ended(self, entry: Entry) -> bool:
        """Whether an `Ended` line stands below it, before anything sets up another game."""
        below = (self._lines[at] for at in range(entry.at, len(self._lines)))
        field = self._lines[entry.at].field
        is_play = not (field and field.key == "forfeit")
        return is_play and any(map(says_ended, takewhile(lambda line: not self._sets_up(line), below)))

    def _is_numbered_anew(self, last: Entry, hand: Entry) -> bool:
        below = self._hand_below.get(hand)
        is_mistyped = below and below.number == (last.number or 0) + 2  # 2, 1, 4
        if hand.number != 1 or is_mistyped:
            return False
        return bool(self._set_up(last, hand) or (hand.header and (last.number or 0) > 1))

    def _is_set_up_anew(self, last: Entry, hand: Entry) -> bool:
        """Only numbers can show that the rows go on below a second header."""
        return bool(hand.header and hand.number is None and self._set_up(last, hand))

    def _has_another_games_cells(self, last: Entry, hand: Entry) -> bool:
        return hand.game != last.game and not self._calls_hands_games

    def _set_up(self, last: Entry, entry: Entry) -> list[int]:
        return [at for at in range(last.at + 1, entry.at) if self._sets_up(self._lines[at])]

    def _sets_up(self, line: Line) -> bool:
        return line in self._headers or (line not in self._rows and sets_up_a_game(line))
