"""A table of results cut into its games."""

from collections.abc import Sequence

from referee.records.columns import Header, cells_of
from referee.records.lines import Line, is_a_title
from referee.records.record import at_line
from referee.records.results import Results, paired
from referee.records.slips import Slip
from referee.records.tokens import Words
from referee.records.words import place_in


def games_of_results(header: Header, lines: Sequence[Line]) -> list[tuple[list[Line], Slip | None]]:
    """A line among the rows belongs to the row above it, unless it names a round or a bye."""
    at = lines.index(header.line)
    cards = [line for line in lines[:at] if line.words().texts[:2] in (["team", ":"], ["team", ","])]
    above = [line for line in lines[:at] if line not in cards and not is_a_title(line)]
    table = Results(header, str(Words(cards[0].tokens[2:])) if cards else "")
    rows: list[Slip] = []
    below: dict[int, list[Line]] = {}
    for line in lines:
        cells, entry = dict(cells_of(line, header)), line.entry
        if is_a_title(line) and len(cells) < 3:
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
    return [(below.get(slip.line, above), slip) for slip in paired(rows)] or [(above, None)]
