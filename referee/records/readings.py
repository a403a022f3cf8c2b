"""Every way in which a record can be ambiguous: its other readings, the question, and the lines that settle it.

Another reading is the same text with an answer's line added, so an answer always gives what its label says.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import islice, permutations
from typing import NamedTuple

from referee.engine.refusals import quoted
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.records.endings import Break, first_in_doubt
from referee.records.form import Form
from referee.records.hints import Remark, changes_hinted, meanings
from referee.records.lines import Line
from referee.records.new_teams import Newcomer, titles_answered
from referee.records.record import PossibleAnswer, Question, Record
from referee.records.seating import Seating
from referee.records.settings import BY_SEAT, RecordSettings, gist
from referee.records.tokens import Words


class Parsed(NamedTuple):
    """One reading of a text, and how that text is written."""

    record: Record
    settings: RecordSettings
    remarks: Sequence[Remark]
    seating: Seating = Seating()
    forms: Mapping[Form, int] = {}
    ways_to_count: Sequence[str] = ()
    order_shown: tuple[Seat, ...] = ()
    """The seats clockwise, where the order of play is not that of the seating."""
    newcomer: Newcomer | None = None
    fields: Sequence[Line] = ()
    """The lines that start with a key, among which are any answers to remarks."""
    breaks: Sequence[Break] = ()


class Tolerance(IntEnum):
    """How many more faults another reading may have, and still be asked about if its result differs."""

    SAID = -2
    """The record says which it means."""
    USUAL = -1
    """It does not, but the manual does."""
    EVEN = 0
    """Nothing says, but the score is the same either way. Only the row to blame may differ."""
    OPEN = 1
    """Nothing says."""
    HINTED = 1_000_000
    """The record itself speaks for the other reading."""


class Ambiguity(NamedTuple):
    line: int | None
    tolerance: Tolerance
    question: str
    assumed: PossibleAnswer | None
    """The reading that the text has with no line added."""
    others: Sequence[PossibleAnswer]
    also: Sequence[PossibleAnswer] = ()
    """More answers to offer, whose readings are no reason to ask."""
    by_fit: bool = False
    """No reading is the usual one, so that with the fewest faults stands first."""
    of_sums: bool = False
    """It can matter only where a count is wrong."""
    of_leads: bool = False
    """It is raised only by a lead out of turn."""


_IN_ORDER = PossibleAnswer("Cards in order of play", "Rows: in order of play")
_LEADS = PossibleAnswer("The player who is named first led", "Named first: leader")
_FIXED = PossibleAnswer("The order is fixed, and whoever had the lead led", "Named first: neither")
_WAYS_TO_COUNT = {
    "all books": "All the books that the bidders took",
    "over six": "Books over six",
    "over the bid": "Books over the bid",
}
_BY_TEAM = ((Seat.N, Seat.S, Seat.E, Seat.W), (Seat.N, Seat.W, Seat.E, Seat.S))
_COMMON_SCORING = {"no_trump_multiplier": 2, "made": "bid", "set": "to-defenders", "defenders": "over-six"}


def ambiguities(parsed: Parsed) -> list[Ambiguity]:
    """Those that no line has settled."""
    table = (_rows, _labels, _jokers, _letters, _teams, _seats, _north)
    of_sheets = (_slips, _new_teams, _columns, _directors_points, _scoring)
    found = (each for entry in (*table, *of_sheets) for each in entry(parsed) if each.others)
    return [each for each in found if each.others[0].line.partition(":")[0] not in parsed.settings.chosen]


def _rows(parsed: Parsed) -> Iterator[Ambiguity]:
    record, forms = parsed.record, parsed.forms
    if line := forms.get(Form.ROWS):
        question = (
            "These rows may be columns, one for each seat, and not cards in order of play. Which are they?"
        )
        # People start their columns with the first player that they list, or with the bidder.
        likely, usual, rare = (
            {Seat.N, *(hand.bidder for hand in record.hands)},
            list[PossibleAnswer](),
            list[PossibleAnswer](),
        )
        for how, seat in BY_SEAT.items():
            answer = PossibleAnswer(
                f"Columns, clockwise from {record.names.get(seat, seat.word)}", f"Rows: {how}"
            )
            (usual if seat in likely else rare).append(answer)
        is_said = Form.LEADERS_BEFORE_CARDS in forms
        yield Ambiguity(line, Tolerance.SAID if is_said else Tolerance.OPEN, question, _IN_ORDER, usual, rare)
        yield Ambiguity(
            line, Tolerance.SAID if is_said else Tolerance.USUAL, question, _IN_ORDER, rare, usual
        )
    elif line := forms.get(Form.COLUMNS):
        question = (
            "The header gives each seat a column, but the rows fit order of play better. Which are they?"
        )
        as_headed = PossibleAnswer("Columns, as headed", "Rows: by seat from North")
        yield Ambiguity(line, Tolerance.SAID, question, as_headed, [_IN_ORDER])
    if line := forms.get(Form.LEADERS):
        question = "The player named before each trick may be its winner, and not its leader. Which is it?"
        winner = PossibleAnswer("The player who is named first won", "Named first: winner")
        yield Ambiguity(line, Tolerance.SAID, question, _LEADS, [winner])


def _labels(parsed: Parsed) -> Iterator[Ambiguity]:
    question = (
        "These cards may be written in order of play or by seat, and it matters which. Who led each trick?"
    )
    if line := parsed.forms.get(Form.FEW_FIXED_LABELS):
        yield Ambiguity(line, Tolerance.OPEN, question, _FIXED, [_LEADS])
    if line := parsed.forms.get(Form.FIXED_LABELS):
        yield Ambiguity(line, Tolerance.SAID, question, _FIXED, [_LEADS])
    if line := parsed.forms.get(Form.LABELS):
        yield Ambiguity(line, Tolerance.SAID, question, _LEADS, [_FIXED])


def _jokers(parsed: Parsed) -> Iterator[Ambiguity]:
    if line := parsed.forms.get(Form.SMALL_JOKER):
        question = "SJ and HJ may be the jacks of spades and hearts, or the small and the high joker. Which are they?"
        jokers = PossibleAnswer("The jokers", "SJ and HJ: jokers")
        yield Ambiguity(
            line, Tolerance.HINTED, question, PossibleAnswer("The jacks", "SJ and HJ: jacks"), [jokers]
        )


def _letters(parsed: Parsed) -> Iterator[Ambiguity]:
    if line := parsed.forms.get(Form.LETTERS):
        owners = {seat: parsed.seating.by_initial().get(seat.lower(), seat) for seat in SEATS}
        doubts = [
            f"{seat} may be {seat.word} or {parsed.record.names[owner]}."
            for seat, owner in owners.items()
            if owner is not seat
        ]
        others = [PossibleAnswer("The players' initials", "Letters: initials")] if doubts else []
        question = f"{' '.join(doubts)} What do the letters mean?"
        yield Ambiguity(line, Tolerance.OPEN, question, PossibleAnswer("The seats", "Letters: seats"), others)


def _seats(parsed: Parsed) -> Iterator[Ambiguity]:
    seating, shown = parsed.seating, parsed.order_shown
    has_play = any(hand.tricks for hand in parsed.record.hands)
    orders: Iterable[Sequence[Seat]]
    if len(seating.names) < len(SEATS):
        return
    if seating.source == "partners" and has_play and Form.SEATS not in parsed.forms:
        cause = "The partners are named, but not who sits left of whom."
        tolerance, orders = Tolerance.OPEN, [(Seat.N, Seat.W, Seat.S, Seat.E)]
    elif shown and seating.source != "partners":
        cause = "The order of play is not the order in which the players are seated."
        tolerance, orders = Tolerance.OPEN if shown[2] is Seat.S else Tolerance.HINTED, [shown]
    else:
        yield from _listed_players(parsed)
        return
    as_listed, *others = _lists(seating, "Clockwise", [SEATS, *orders])
    yield Ambiguity(seating.line, tolerance, f"{cause} In which order did they sit?", as_listed, others)


def _listed_players(parsed: Parsed) -> Iterator[Ambiguity]:
    """A list says that they sit clockwise, but many people list each pair of partners together."""
    seating, line = parsed.seating, parsed.seating.line
    if Form.LISTED_PLAYERS in parsed.forms:
        question = (
            "The leads make more sense if the players sat in another order. In which order did they sit?"
        )
        as_listed, *others = _lists(seating, "Clockwise", islice(permutations(SEATS), 6))
        by_team = _lists(seating, "Clockwise", _BY_TEAM)
        rare = [each for each in others if each not in by_team]
        yield Ambiguity(line, Tolerance.USUAL, question, as_listed, by_team, rare, of_leads=True)
        yield Ambiguity(line, Tolerance.SAID, question, as_listed, others)
    elif Form.LISTED_BIDDERS in parsed.forms:
        question = "The points fit better if the players are listed by team. In which order did they sit?"
        as_listed, other = _lists(seating, "Clockwise", [SEATS, _BY_TEAM[0]])
        yield Ambiguity(line, Tolerance.USUAL, question, as_listed, [other], of_sums=True)


def _north(parsed: Parsed) -> Iterator[Ambiguity]:
    forms = parsed.forms
    if parsed.seating.source == "header" and (line := forms.get(Form.SEATS) or forms.get(Form.COMPASS_TEAMS)):
        first, *others = _lists(parsed.seating, "Players", [seat.clockwise for seat in SEATS])
        question = f'The columns name the players, but not which of them is North. Is it "{first.line}"?'
        yield Ambiguity(
            line, Tolerance.HINTED if Form.SEATS in forms else Tolerance.USUAL, question, first, others
        )


def _lists(seating: Seating, key: str, orders: Iterable[Sequence[Seat]]) -> list[PossibleAnswer]:
    lists = (", ".join(seating.names[seat] for seat in seats) for seats in orders)
    return [PossibleAnswer(f"Clockwise from North: {listed}", f"{key}: {listed}") for listed in lists]


def _teams(parsed: Parsed) -> Iterator[Ambiguity]:
    seating, forms = parsed.seating, parsed.forms
    pairs = [seating.partners(team) or team for team in Team]
    if (name := seating.guessed) and (seating.names or forms.keys() & {Form.SEATS, Form.COMPASS_TEAMS}):
        first, other = (PossibleAnswer(f"{name} are {pair}", f"{name}: {pair}") for pair in pairs)
        question = f"Nothing tells which players are which team. Who are {name}?"
        yield Ambiguity(seating.line, Tolerance.OPEN, question, first, [other], by_fit=True)
    if seating.names and seating.us is Team.NS and (line := forms.get(Form.UNNAMED_US)):
        first, other = (PossibleAnswer(f"Us is {pair}", f"Us: {pair}") for pair in pairs)
        question = "The counts fit better with us and them the other way round. Who is us?"
        yield Ambiguity(line, Tolerance.USUAL, question, first, [other], of_sums=True)


def _slips(parsed: Parsed) -> Iterator[Ambiguity]:
    if line := parsed.forms.get(Form.LABEL_OR_NAME):
        question = (
            "This line's first word may be a label for the totals, or part of a team's name. Which is it?"
        )
        label = PossibleAnswer("A label", "First word: a label")
        whole = PossibleAnswer("Part of the team's name", "First word: part of the name")
        yield Ambiguity(line, Tolerance.OPEN, question, label, [whole])


def _new_teams(parsed: Parsed) -> Iterator[Ambiguity]:
    if parsed.newcomer:
        name, line, answers = parsed.newcomer
        question = (
            f"{quoted(name)} may be a new team, but the names above carry over to this game. Who played?"
        )
        same = PossibleAnswer("The same teams as above", f"Ignore: {line.shown}")
        yield Ambiguity(line.number, Tolerance.HINTED, question, same, answers)


def _columns(parsed: Parsed) -> Iterator[Ambiguity]:
    hands, forms = parsed.record.hands, parsed.forms
    if hands and (line := forms.get(Form.UNLABELLED_POINTS) or forms.get(Form.UNLABELLED_TOTALS)):
        question = "The teams' columns may hold each hand's points or running totals. Which are they?"
        points, totals = (
            PossibleAnswer("Each hand's points", "Columns: points"),
            PossibleAnswer("Running totals", "Columns: totals"),
        )
        by_books = all((hand.books or hand.calls) and hand.adjustment == Tally() for hand in hands)
        tolerance = Tolerance.EVEN if by_books else Tolerance.OPEN
        assumed, other = (totals, points) if Form.UNLABELLED_TOTALS in forms else (points, totals)
        yield Ambiguity(line, tolerance, question, assumed, [other], by_fit=True, of_sums=by_books)
    if parsed.ways_to_count:
        question = "These books may be counted over six, or over the bid. What do the numbers count?"
        ways = [PossibleAnswer(_WAYS_TO_COUNT[way], f"Count: {way}") for way in parsed.ways_to_count]
        yield Ambiguity(hands[0].line, Tolerance.OPEN, question, None, ways, by_fit=True)
    # A set costs the same however short it fell, unless the defenders score or a renege moves books.
    books_matter = parsed.record.rules.defenders != "nothing" or any(hand.reneged for hand in hands)
    if books_matter and not parsed.ways_to_count and (line := forms.get(Form.OPEN_MINUS)):
        question = (
            "A result with a minus may be the points of a set, or the books that it fell short. Which is it?"
        )
        short = PossibleAnswer("The books that it fell short", "Count: over the bid")
        yield Ambiguity(
            line, Tolerance.OPEN, question, PossibleAnswer("The points", "Count: points"), [short]
        )


def _directors_points(parsed: Parsed) -> Iterator[Ambiguity]:
    forms = parsed.forms
    question = "This row has no bid. Are its numbers the totals, or points that a director gave or took?"
    totals, points = (
        PossibleAnswer(f"The {each}", f"Rows with no bid: {each}") for each in ("totals", "points")
    )
    if line := forms.get(Form.BARE_ROW):
        yield Ambiguity(line, Tolerance.USUAL, question, totals, [points])
    if line := forms.get(Form.DIRECTORS_TOTALS):
        yield Ambiguity(line, Tolerance.OPEN, question, totals, [points])
    if line := forms.get(Form.UNSIGNED_PENALTY):
        question = "This penalty has no sign. Are its points taken from that team, or given to it?"
        taken, added = (
            PossibleAnswer("Taken from it", "Penalty rows: taken off"),
            PossibleAnswer("Given to it", "Penalty rows: added"),
        )
        yield Ambiguity(line, Tolerance.OPEN, question, taken, [added], by_fit=True)
    if line := forms.get(Form.REPEATED_PENALTY):
        question = (
            "The same points for the same team stand in another row or line too. How often do they count?"
        )
        once, twice = (
            PossibleAnswer("Once: it is one ruling, written twice", "Written twice: counts once"),
            PossibleAnswer("Twice: there were two rulings", "Written twice: counts twice"),
        )
        yield Ambiguity(line, Tolerance.OPEN, question, twice, [once], by_fit=True)
    if line := forms.get(Form.ADJUSTED_RESULT):
        question = "Are the director's points in these totals already?"
        before, after = (
            PossibleAnswer("No", "Totals: before the penalty"),
            PossibleAnswer("Yes", "Totals: after the penalty"),
        )
        yield Ambiguity(line, Tolerance.OPEN, question, before, [after])


def _scoring(parsed: Parsed) -> Iterator[Ambiguity]:
    record, stated = parsed.record, parsed.settings.stated
    question = "The sheet's points fit another house rule better. How does the table score?"
    for option, common in _COMMON_SCORING.items() if record.is_sheet else ():
        values = (getattr(record.rules, option), common)
        if option not in stated and values[0] != common:
            own, other = (
                PossibleAnswer(f"The table plays {option}={each}", f"Rules: {option}={each}")
                for each in values
            )
            tolerance = Tolerance.SAID if "preset" in stated else Tolerance.USUAL
            yield Ambiguity(record.hands[0].line, tolerance, question, own, [other], of_sums=True)


def of_breaks(parsed: Parsed, ways_to_score: Iterable[Sequence[Tally]]) -> list[Question]:
    """Two games never give the result of one, so no other reading is tried."""
    if not parsed.breaks or "Rows below the end" in parsed.settings.chosen:
        return []
    hands = parsed.record.hands
    doubts = [first_in_doubt(parsed.breaks, hands, scores) for scores in ways_to_score]
    if None in doubts:
        return []
    found = max(filter(None, doubts))
    row, ends = hands[found.hand].line, "ends" if found.says_so else "may end"
    question = f"Line {found.line} {ends} a game, but this row stands below it. Does a new game start here?"
    same = PossibleAnswer("The same game goes on", "Rows below the end: same game")
    return [Question(row, question, (_new_game(row), same))]


def _new_game(line: int) -> PossibleAnswer:
    return PossibleAnswer("A new game starts here", f"New game: line {line}")


def past_the_end(parsed: Parsed, line: int) -> Iterator[Ambiguity]:
    """For a sheet with a row on this line, after the rules have ended its game."""
    target = parsed.record.rules.target
    if parsed.record.is_sheet and "target" not in parsed.settings.stated:
        question = f"A game to {target} was over before this row. How did the table play?"
        as_ruled = PossibleAnswer("The later rows do not count", f"Rules: target={target}")
        played_on = PossibleAnswer("They played on, with no target", "Rules: target=0")
        yield Ambiguity(line, Tolerance.OPEN, question, as_ruled, [played_on], [_new_game(line)])


def of_remarks(parsed: Parsed, *, is_tied: bool) -> Iterator[Ambiguity]:
    """`is_tied` if the game has ended level, with no winner."""
    stated = parsed.settings.stated | ({"Penalty"} if Form.ADJUSTED_RESULT in parsed.forms else set())
    stated |= set() if is_tied else {"Winner"}
    for remark in parsed.remarks:
        if others := changes_hinted(remark, parsed.record, parsed.seating, stated):
            question = (
                f"{quoted(remark.text, 200)} was not read, and may change the result. What does it mean?"
            )
            ignored = PossibleAnswer("It changes nothing more", f"Ignore: {remark.text}")
            yield Ambiguity(remark.line, Tolerance.HINTED, question, ignored, others)


def answered_remarks(parsed: Parsed) -> dict[Remark, str]:
    """Those for which the record has a line that would be offered as an answer, each with that line."""
    given = {gist(line.words()) for line in (*parsed.fields, *parsed.settings.lines)}
    return {
        remark: answer.line
        for remark in (parsed.remarks if given else ())
        for answer in meanings(remark, parsed.record, parsed.seating)
        if gist(Words(answer.line)) in given
    } | {remark: line.shown for line in parsed.fields for remark in titles_answered(line, parsed.remarks)}
