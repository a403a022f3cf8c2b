"""One game of a typed record, in one reading: its settings, then its names, then its other lines."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from referee.engine.refusals import quoted
from referee.engine.rules import Rules
from referee.engine.seats import Seat, Team
from referee.records import forms
from referee.records.columns import ColumnRole, read_header
from referee.records.form import Form
from referee.records.games import GameLines
from referee.records.hints import Remark
from referee.records.lines import Line, rows_below
from referee.records.new_teams import check_are_gone, newcomer_among, with_new_teams, without_their_names
from referee.records.open_game import OpenGame
from referee.records.players import Lineup
from referee.records.readings import Parsed
from referee.records.record import NoHand, Record, Sides, Unreadable, at_line
from referee.records.remarks import TEMPLATE, Remarks
from referee.records.seating import Seating
from referee.records.settings import gist, read_settings
from referee.records.sheet_headers import teams_above, with_blocks_joined
from referee.records.slips import HOW_TO_LIST, may_be_a_game, slip_in
from referee.records.statements import LineReader
from referee.records.tables import is_of_cards, names_above_columns
from referee.records.words import JOKERS_OR_JACKS, place_in

_PLACEHOLDERS = (
    {"team a", "team b"},
    {"a", "b"},
    {"home", "away"},
    {"home", "visitors"},
    {"home", "visitor"},
)


def read_typed(game: GameLines, rules: Rules | None, options: Mapping[str, object]) -> Parsed:
    """`rules` replace the record's `Rules` lines and `options` amend them. Raises `Unreadable`."""
    settings = read_settings(game.lines, rules, options)
    lines = [line for line in game.lines if line not in settings.lines]
    lines = with_blocks_joined(lines)
    if settings.chosen.get("SJ and HJ") == "jokers":
        lines = [line.with_words(JOKERS_OR_JACKS) for line in lines]
    lineup = Lineup(lines)
    slip = game.slip or slip_in(lines, lineup.lines, settings.chosen.get("First word"))
    if slip:
        lineup.add_teams(slip.line, slip.teams)
        lines = [line for line in lines if line not in slip.lines]
    seating = lineup.seating() if slip else _with_headers(lineup, lines)
    seating = with_new_teams(seating, lines)
    lines = without_their_names(lines, seating)
    if settings.chosen.get("Letters") == "initials":
        seating = evolve(seating, initials=True)

    open_game = OpenGame(settings.rules(), seating, settings.chosen, is_later=game.is_later)
    remarks = Remarks(settings.ignored)
    for part in settings.in_words:
        remarks.note(Remark(part.value, part.line, 1))
    if slip:
        with at_line(slip.line):
            open_game.take_slip(slip)
        for note in slip.notes:
            remarks.note(Remark(note, slip.line, 1))
    own = [line for line in game.lines if line.number >= game.own_from and not line.is_answer]
    titled = [each for each in game.titled if gist(each.line.words()) not in settings.ignored]
    newcomer = newcomer_among(titled, seating, own) if titled else None
    reader = LineReader(open_game, remarks, newcomer)
    reader.read(lines, lineup.lines)

    record = open_game.finish(lines)
    remarks.check(record.hands)
    if not (record.hands or slip or (record.end and record.end.reason != "time")):
        alone = (
            'For a result alone, write "Sharks 7, Jets 3", or "Teams: Sharks vs Jets" and "Forfeit: Jets".'
        )
        if lost := next((line for line in lines if line not in lineup.lines and may_be_a_game(line)), None):
            raise Unreadable(lost.number, f"{quoted(lost.shown, 60)} cannot be read as a game. {HOW_TO_LIST}")
        raise NoHand(None, f"The file holds no hand. {TEMPLATE} {alone}")
    record.title, record.unread = record.title or remarks.title, remarks.unread
    for words in (line.words() for line in lines if line in remarks.lines):
        record.round = record.round or place_in(words, "round")
        record.table = record.table or place_in(words, "table")
    if not settings.stated:
        record.notes.insert(0, 'The record names no rules, so "standard" is assumed.')
    data = [line for line in lines if line not in lineup.lines and line not in remarks.lines]
    check_are_gone(seating, [line for line in data if line.number >= game.own_from and not line.is_answer])
    written = forms.of_game(open_game, data, lineup, reader.sheet)
    _name_everybody(record, seating, written)
    if game.slip or not _are_placeholders(seating):  # a table of results has no other names
        record.team_names = seating.teams
    ways_to_count = reader.sheet.ways_to_count() if reader.sheet else []
    order_shown = () if lineup.is_settled else open_game.order_shown
    return Parsed(
        record,
        settings,
        remarks.open,
        seating,
        written,
        ways_to_count,
        order_shown,
        newcomer,
        [line for line in data if line.field],
        open_game.breaks(lines),
    )


def _with_headers(lineup: Lineup, lines: Sequence[Line]) -> Seating:
    """A table's header may name the players or the teams."""
    seating = lineup.seating()
    unnamed = evolve(seating, teams={}) if seating.teams else seating
    for at, line in enumerate(lines):
        header = None if line in lineup.lines else read_header(line, unnamed)
        if header is None:
            continue
        rows = rows_below(lines, at)
        if rows and not header.of(ColumnRole.BID) and is_of_cards(rows[0], seating):
            if not seating.names and (above := names_above_columns(header, rows[0], lines)):
                return lineup.seating(above)
        elif teams := teams_above(header, rows):
            lineup.add_teams(line.number, teams)
            return lineup.seating()
    return seating


def _are_placeholders(seating: Seating) -> bool:
    """Home and Away are other teams at the next table. So are Team 1 and Team 2, if their players are named."""
    own = {name.lower() for name in seating.teams.values()}
    return own in _PLACEHOLDERS or (own == {"team 1", "team 2"} and bool(seating.names))


def _name_everybody(record: Record, seating: Seating, written: Mapping[Form, int]) -> None:
    """In the table's own words, with a note of what was assumed."""
    named = {team: seating.teams.get(team) or seating.partners(team) for team in Team}
    by_side = {seating.us: "Us", seating.us.other: "Them"} if Form.US in written else {}
    record.names, record.sides = (
        seating.shown,
        Sides(*(named[team] or by_side.get(team, str(team)) for team in Team)),
    )
    for hand in record.hands:
        hand.sides = record.sides
    if Form.US in written and (any(named.values()) or written.keys() & {Form.SEATS, Form.COMPASS_TEAMS}):
        us, them = (named[team] or team for team in (seating.us, seating.us.other))
        record.notes.append(f"Us is {us}, and them is {them}.")
    if seating.source == "header":
        record.notes.append("The players are taken to sit clockwise from North, in the order of the columns.")
    if Form.LISTED_PLAYERS in written:
        record.caveats.append(
            f"The players are taken to sit clockwise as listed, with {record.names[Seat.N]} and "
            f"{record.names[Seat.S]} as partners. If they sat otherwise, do not act on this ruling: list them so, "
            "and audit again."
        )
