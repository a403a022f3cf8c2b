"""The lines that name the players and the teams. They are read first, so that a name may stand on any line."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import SEATS, Seat, Team
from referee.records import names
from referee.records.grammar import Field
from referee.records.lines import Line, is_a_title
from referee.records.names import Side
from referee.records.record import Unreadable, at_line
from referee.records.seating import THEM, US, Seating
from referee.records.tokens import Token, Words, texts
from referee.records.words import VERSUS, is_term

LISTS = ("players", "clockwise", "teams")
_AGAINST_THE_CLOCK = {"counter", "counterclockwise", "anti", "anticlockwise"}


class Lineup:
    """Who the lines of one game say that the players and the teams are."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines: set[Line] = set()
        """Those that say nothing else."""
        self.sides: list[tuple[int, Side]] = []
        self.is_settled = False
        """Whether a `Clockwise` line has put the players in order."""
        self._all, self._seating = lines, Seating()
        worded = [
            line for line in lines if line.tokens and not (line.tokens[0].text.isdigit() or line.is_a_place)
        ]
        self._fields = {line: field for line in worded if (field := line.field)}
        for line, field in sorted(self._fields.items(), key=lambda each: each[1].key == "clockwise"):
            if field.key in LISTS and (field.marked or self._is_used(line, field.value)):
                with at_line(line.number):
                    self._read_list(line, field)
        others = [line for line in worded if not (line in self._fields and self._fields[line].marked)]
        self._read_seats([line for line in worded if not line.field])
        self._read_sides([line for line in others if line not in self.lines and not is_a_title(line)])
        self._read_opponents([line for line in others if not set(VERSUS).isdisjoint(line.words().texts)])
        self._read_brackets()
        self._read_bye()

    def seating(self, above_columns: Mapping[Seat, str] | None = None) -> Seating:
        seating = self._seating
        if above_columns and not seating.names:
            seating = Seating(above_columns, "header")
        for seat, name in seating.names.items():
            if names.seat_in(Words(name)):
                cause = f"{quoted(name)} is a seat, so it cannot name {seat.word}. Write it in full."
                raise Unreadable(seating.line, cause)
            if name.lower() in ("me", "i", "myself"):
                seating = evolve(seating, us=seat.team)
        for line, side in sorted(self.sides, key=lambda each: not (each[1].partners or each[1].team)):
            with at_line(line):
                seating = _with_side(seating, side, line)
        for field in self._fields.values():
            if field.key == "substitute" and (change := names.substitution(Words(field.value), seating)):
                seating = evolve(seating, substitutes={**seating.substitutes, change[0]: change[1]})
        return seating

    def add_teams(self, line: int, written: Sequence[str], *, are_players: bool = False) -> None:
        """`Ann & Cy` is two players if the record uses a name alone. Otherwise it is one name, like Rise & Fly."""
        sides = [names.side_in(Words(text)) or Side(text) for text in written]
        pairs = [() if side.partners else names.partners_in(Words(side.name)) for side in sides]
        if any(pairs) and not are_players:
            said = "\n".join(f" {' '.join(line.words().texts)} " for line in self._all)

            def times(name: str) -> int:
                return said.count(f" {' '.join(texts(name))} ")

            are_players = any(
                times(name) > times(side.name)
                for side, pair in zip(sides, pairs, strict=True)
                for name in pair
            )
        for side, pair in zip(sides, pairs, strict=True):
            self.sides.append((line, Side("", pair) if pair and are_players else side))

    def _read_list(self, line: Line, field: Field) -> None:
        value, said = _without_clockwise(field.value), set(line.words().texts)
        parts = names.parts_of(value)
        seats = [names.seated(part, listed=True) for part in parts]
        listed, in_pairs = names.names_listed(value)
        opposed = Words(value).split(VERSUS)
        is_in_order = (field.key != "teams" or "clockwise" in said) and said.isdisjoint(_AGAINST_THE_CLOCK)
        if parts and all(seats):
            self._seat(line, dict(filter(None, seats)))
        elif len(opposed) == 2 or (len(parts) == 2 and (field.key == "teams" or len(listed) == len(SEATS))):
            written = [str(team.skip(".")).rstrip(" ,") for team in (opposed if len(opposed) == 2 else parts)]
            self.add_teams(line.number, written, are_players=line.tokens[0].text not in ("teams", "match"))
        elif in_pairs:
            self.sides += [(line.number, Side("", tuple(pair))) for pair in (listed[:2], listed[2:])]
        elif len(listed) == len(SEATS) and is_in_order and not any(seats):
            if field.key == "clockwise":
                self.is_settled, self._seating = True, Seating()
            self._seat(line, dict(zip(SEATS, listed, strict=True)))
            self._seating = evolve(self._seating, source="list")
        else:
            self._seating = self._seating if self._seating.names else Seating(line=line.number)
            return
        self.lines.add(line)

    def _seat(self, line: Line, named: Mapping[Seat, str]) -> None:
        known = self._seating.names
        named = {
            seat: names.checked(name)
            for seat, name in named.items()
            if names.seat_in(Words(name)) is not seat
        }
        if any(texts(known.get(seat, name)) != texts(name) for seat, name in named.items()):
            raise Malformed(
                f"Line {self._seating.line} seats the players otherwise. Start another game with a line like "
                '"Game 2", or name a new player like "Substitute: Eve for Cy".'
            )
        self._seating = Seating({**named, **known}, "seats", line.number)

    def _read_seats(self, lines: Sequence[Line]) -> None:
        """`North: Ann` names a player. `North: Jack` and `Ann: North` do so only among others like them."""
        found = {
            line: [names.seated(part, listed=False) for part in names.parts_of(line.tokens)] for line in lines
        }
        pairs = {line: dict(filter(None, seats)) for line, seats in found.items() if all(seats)}
        first = {seat: name for named in reversed(pairs.values()) for seat, name in named.items()}
        first |= self._seating.names
        in_company = len(first) > 2 and names.are_names(list(first.values()))
        for line, named in pairs.items():
            is_labelled = names.seat_in(Words(line.tokens[:1])) and line.tokens[1].text in ":="
            is_sure = is_labelled and all(map(names.is_surely_a_name, named.values()))
            if (is_sure or in_company) and all(
                texts(first[seat]) == texts(name) for seat, name in named.items()
            ):
                self._seat(line, named)
                self.lines.add(line)

    def _read_sides(self, lines: Sequence[Line]) -> None:
        """A team's name has its opponents' for company, or stands on other lines too. `Witnesses` does not."""
        found = {line: [names.side_in(part) for part in names.parts_of(line.tokens)] for line in lines}
        sides = {line: list(filter(None, each)) for line, each in found.items() if all(each)}
        are_two = sum(bool(side.partners) for each in sides.values() for side in each) == 2
        for line, each in sides.items():
            if (are_two and all(side.partners for side in each)) or all(
                self._is_a_team(line, side) for side in each
            ):
                self.sides += [(line.number, side) for side in each]
                self.lines.add(line)

    def _read_opponents(self, lines: Sequence[Line]) -> None:
        """`Sharks vs Jets` is a title, unless the record goes on to use a name of it."""
        for line in lines:
            title, _, opponents = line.shown.replace(": ", " - ").replace(" – ", " - ").rpartition(" - ")
            teams = Words(opponents).split(VERSUS)
            capitalised = [token for team in teams for token in team.tokens if token.written.istitle()]
            if (
                len(teams) == 2
                and not Line(line.number, str(teams[0])).is_a_place  # `Round 2 vs Owls`
                and not (self.sides or self._seating.names)
                and self._is_used(line, capitalised)
            ):
                self.add_teams(line.number, [str(team.skip(".")) for team in teams])
                self.lines |= set() if title else {line}

    def _read_bye(self) -> None:
        """Its team needs no other line to name it."""
        for line, field in self._fields.items():
            if field.key != "bye" or not field.marked or field.is_blank or self._seating.names or self.sides:
                continue
            team = str(Words(field.value)).rstrip(".")
            if "," in team or "(" in team:
                raise Unreadable(
                    line.number, 'Give each bye a line like "Bye: Owls", below one like "Round 2".'
                )
            self.add_teams(line.number, [team])

    def _is_used(self, line: Line, tokens: Sequence[Token]) -> bool:
        """Whether another line has one of these names, or the line is a spreadsheet's row."""
        own = {token.text for token in tokens if not is_term(token.text)}
        is_a_row = line.field is not None and (
            line.tokens[1:2] != line.field.value[:1] or "\t" in line.written
        )
        return is_a_row or any(own & set(each.words().texts) for each in self._all if each is not line)

    def _is_a_team(self, line: Line, side: Side) -> bool:
        if side.name in ("", *US, *THEM) or not line.shown.startswith(side.name):
            return True
        return sum(side.name.lower() in each.written.lower() for each in self._all) > 1

    def _read_brackets(self) -> None:
        """`West (Ray)` and `Ray (W)`, on any line."""
        known = dict(self._seating.names)
        for line in self._all:
            words = line.words()
            while "(" in line.written and words.until("(") and words.accept("("):
                before, inside = Words(line.tokens[words.at - 2 : words.at - 1]), words.until(")")
                for seat, name in (
                    (names.seat_in(before), str(inside)),
                    (names.seat_in(inside), str(before)),
                ):
                    if seat and name not in known.values() and names.is_surely_a_name(name):
                        known.setdefault(seat, name)
        self._seating = evolve(self._seating, names=known)


def _with_side(seating: Seating, side: Side, line: int) -> Seating:
    seats = [seat for name in side.partners if (seat := seating.player(Words(name)))]
    pair, words = " and ".join(side.partners), Words(side.name)
    if len(seats) == 2 and seats[0].partner is not seats[1]:
        raise Malformed(
            f"{pair} are partners here, but do not sit opposite each other. Name the players clockwise."
        )
    if seats and side.team not in (None, seats[0].team):
        raise Malformed(
            f"{pair} sit {seats[0].team}, not {side.team}. Name the players clockwise from North."
        )
    known = seating.who(words)
    taken = {seat.team for seat in seating.names} if side.partners else set(seating.teams)
    free = [team for team in Team if team not in taken]
    team = seats[0].team if seats else side.team or (known if isinstance(known, Team) and not words else None)
    if team is None and not free:
        raise Malformed(
            f'{quoted(pair or side.name)} is a third team. Start another game with a line like "Game 2", '
            "and give it its own header if the one above names other teams."
        )
    if team is None and len(free) == 2 and not side.partners:
        seating = evolve(seating, guessed=side.name)
    team = team or free[0]
    if side.partners and not seats and (seating.source == "partners" or not seating.names):
        named = {Seat(letter): name for letter, name in zip(team, side.partners, strict=True)}
        seating = evolve(seating, names={**seating.names, **named}, source="partners", line=line)
    if side.name in (*US, *THEM):
        return evolve(seating, us=team if side.name in US else team.other)
    if side.name and (words or not (isinstance(known, Team) or known in seating.names)):
        return evolve(seating, teams={team: names.checked(side.name), **seating.teams})
    return seating


def _without_clockwise(value: tuple[Token, ...]) -> tuple[Token, ...]:
    """`(clockwise from North)` adds nothing, nor does a full stop."""
    said = [token.text for token in value]
    if "clockwise" in said:
        at = said.index("clockwise")
        end = at + (3 if said[at + 1 : at + 3] == ["from", "north"] else 1)
        value = value[: at - (said[at - 1] == "(")] + value[end + (said[end : end + 1] in ([")"], [":"])) :]
    return value[:-1] if value and value[-1].text == "." else value
