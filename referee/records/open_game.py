"""A game while its lines come in: its hands, a sheet's rows, who sat in, and how it ended."""

from collections.abc import Mapping, Sequence

from referee.engine.bids import PASS
from referee.engine.refusals import Malformed
from referee.engine.rules import MAX_DEALS, Rules
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.records import placing
from referee.records.adjustments import Adjustment, written_twice
from referee.records.endings import ENDINGS, Break, breaks_in
from referee.records.form import Form
from referee.records.grammar import Field
from referee.records.hands import OpenHand
from referee.records.lines import Line
from referee.records.names import substitution
from referee.records.new_teams import team_change
from referee.records.record import Call, End, HandRecord, Noted, PossibleAnswer, Record, Unreadable, filled
from referee.records.running_totals import add_points_from_totals, gain_since
from referee.records.seating import Seating, read_side, seats_of, team_of
from referee.records.sheets import SheetRow
from referee.records.slips import Slip
from referee.records.tokens import Words, texts
from referee.records.words import MARKS


class OpenGame:
    def __init__(self, rules: Rules, seating: Seating, chosen: Mapping[str, str], *, is_later: bool) -> None:
        self.rules, self.seating, self.chosen = rules, seating, chosen
        self.hands = [OpenHand(HandRecord(1, 1, names=seating.shown), rules, seating)]
        self.forms: list[tuple[Form, int]] = []
        """Those that only the rows' order shows, each with its line."""
        self.order_shown: tuple[Seat, ...] = ()
        self._record = Record(rules, [])
        self._resumes = is_later
        self._is_numbered = False
        self._unnumbered: set[int] = set()
        """The lines of the hands' rows that have no number."""
        self._substitutes: list[tuple[int, str, Seat]] = []

    @property
    def hand(self) -> OpenHand:
        return self.hands[-1]

    @property
    def next_number(self) -> int:
        return self.hand.hand.number + self.hand.begun

    def start_hand(self, line: int, number: int | None) -> None:
        last = self.hand.hand.number
        number = self.next_number if number is None else number
        if not 1 <= number <= MAX_DEALS:
            raise Malformed(f"Hands are numbered from 1 to {MAX_DEALS}.")
        if self.hand.begun:
            if number <= last:
                may_restart = number == 1 and self.hand.hand.on_sheet and self.hand.hand.line < line
                raise Unreadable(
                    line,
                    f'Hand {number} cannot follow hand {last}. Start a new game with a line like "Game 2".',
                    [PossibleAnswer("A new game starts here", f"New game: line {line}")]
                    if may_restart
                    else [],
                )
            self.hands.append(
                OpenHand(HandRecord(number, line, names=self.seating.shown), self.rules, self.seating)
            )
        hand = self.hand.hand
        hand.number, hand.line, hand.resumes = number, line, self._resumes
        self.hand.headed, self._resumes = True, False

    def enter(self, field: Field, line: int, number: int | None) -> None:
        """`number` is the hand that the line says it is about."""
        words, record = Words(field.value), self._record
        is_blank = field.is_blank and (field.marked or bool(field.value))
        if is_blank and field.key in ("ended", "forfeit", "bye", "substitute"):
            return
        if field.key == "ended":
            reason = words.take(ENDINGS)
            if reason is None or words.skip(MARKS):
                raise Malformed('Write "Ended: time" or "Ended: abandoned".')
            record.end = record.end or End(reason)
        elif field.key in ("forfeit", "bye"):
            self._give_up(field.key, team_of(read_side(words, self.seating)))
        elif field.key == "new team":
            if not team_change(words):
                raise Malformed('Write "New team: Owls for Jets".')
        elif field.key == "substitute":
            if not (change := substitution(words, self.seating)):
                raise Malformed('Write "Substitute: Eve for Cy".')
            self._substitutes.append((number or self.next_number, *change))
        elif number is None:
            self.hand.enter(field, line)
        elif hand := next((each for each in self.hands if each.hand.number == number), None):
            hand.enter(field, line, is_addressed=True)
        else:
            raise Unreadable(line, f"No hand {number} stands above this line.")

    def _give_up(self, key: str, team: Team) -> None:
        """A forfeit or a bye. Nobody wins a game that both teams forfeit."""
        said = self._record.end or End("")
        end = End(key, team if key == "bye" else team.other, said.score)
        is_by_both = said.reason == key == "forfeit" and said.winner is not end.winner
        self._record.end = End("abandoned") if is_by_both else end

    def take_row(self, row: SheetRow, *, has_bids: bool) -> None:
        counts = [*row.points.values(), *row.totals.values()]
        if row.kind in ("hand", "passed") or (counts and not row.kind and not has_bids):
            self._take_hand(row)
        elif row.kind == "totals":
            self._take_totals(row.totals, row.hand.line)
        elif (row.kind != "misdeal" and any(counts)) or (row.kind == "director" and row.totals):
            self._take_row_with_no_bid(row)
        if row.kind == "misdeal":
            self._record.notes.append(f"Line {row.hand.line} is a misdeal, which scores nothing.")
        self._resumes |= row.kind == "misdeal" or (row.number or 0) > self.hand.hand.number

    def _take_hand(self, row: SheetRow) -> None:
        line = row.hand.line
        self.start_hand(line, row.number)
        above = self.hand.hand
        hand = self.hand.hand = row.hand
        hand.number, hand.names, hand.resumes = above.number, above.names, above.resumes
        hand.score, hand.adjustment = above.score, above.adjustment
        hand.dealer, hand.winners = hand.dealer or above.dealer, above.winners + hand.winners
        hand.calls = [Call(None, PASS, line)] * len(SEATS) if row.kind == "passed" else []
        hand.points = Noted(row.points, line) if row.points else None
        hand.totals = [Noted(row.totals, line)] if row.totals else []
        self.hand.given |= dict.fromkeys(["contract", "bid", "books", "points"], line)
        if row.hand.made:
            self.hand.given["result"] = line
        self._is_numbered |= row.number is not None
        if row.number is None:
            self._unnumbered.add(line)
        self._take_places(*(row.places.get(key, "") for key in ("round", "table", "game")))

    def _take_places(self, round: str, table: str, game: str) -> None:
        record = self._record
        record.round = record.round or round.lower().removeprefix("round").strip()
        record.table = record.table or table.lower().removeprefix("table").strip()
        if game and not record.title:
            record.title = f"Game {game.lower().removeprefix('game').strip()}"

    def _take_totals(self, totals: dict[Team, int], line: int) -> None:
        if totals and self.hand.hand.on_sheet:
            self.hand.hand.totals.append(Noted(totals, line))
        elif totals:
            self.hand.hand.score = Noted(totals, line)

    def _take_row_with_no_bid(self, row: SheetRow) -> None:
        """A director's points, if a word or an answer says so. Otherwise it gives the totals so far."""
        line, are_points = row.hand.line, self.chosen.get("Rows with no bid") == "points"
        if not row.kind:
            self.forms.append((Form.BARE_ROW, line))
        elif not row.points:
            self.forms.append((Form.DIRECTORS_TOTALS, line))
        if not row.kind and not are_points:
            self._take_totals(row.totals or row.points, line)
            return
        points = row.points or row.totals
        if not row.points and not are_points:
            points = gain_since((each.hand for each in self.hands), row.totals)
        elif row.is_a_penalty and max(points.values()) > 0 <= min(points.values()):
            self.forms.append((Form.UNSIGNED_PENALTY, line))
            if self.chosen.get("Penalty rows") != "added":
                points = {team: -number for team, number in points.items()}
        for team, number in points.items():
            self.hand.adjust(Adjustment(line, team, number, "row"))
        if row.points:
            self._take_totals(row.totals, line)

    def take_slip(self, slip: Slip) -> None:
        def team(name: str) -> Team:
            if found := self.seating.team(Words(name)):
                return found
            raise self.seating.unknown(name)

        teams = [team(name) for name in slip.teams]
        if len(set(teams)) < len(teams):
            raise Malformed("Both totals are for one team.")
        score = filled(dict(zip(teams, slip.totals, strict=False)), Tally())
        if len(teams) == 1:
            self._record.end = End("bye", teams[0])
        elif slip.forfeited:
            self._record.end = End("forfeit", team(slip.forfeited).other)
        elif slip.totals:
            self._record.end = End("result", score.leader, score)
        if slip.label_in_doubt:
            self.forms.append((Form.LABEL_OR_NAME, slip.label_in_doubt))
        if slip.winner:
            self.hand.hand.winners.append(Noted(seats_of(team(slip.winner)), slip.line))
        self._take_places(slip.round, slip.table, slip.game)

    def finish(self, lines: Sequence[Line]) -> Record:
        record, first = self._record, self.hands[0].hand
        for each in self.hands:
            tricks = each.counted_tricks(record.notes)
            each.hand.tricks = placing.in_places(tricks, each.hand.line, self.chosen)
            self.order_shown = self.order_shown or placing.order_shown(tricks)
            each.finish(self.chosen)
        self._weigh_repeated_points()
        add_points_from_totals(each.hand for each in self.hands)
        is_one_hand = len(self.hands) == 1
        has_play = bool(first.contract or first.calls or first.tricks)
        if is_one_hand and first.on_sheet and first.points and not has_play and not self._is_numbered:
            score = filled(first.points.value, Tally())  # one row of two numbers is a slip
            record.end = End("result", score.leader, score)
        if is_one_hand and record.end and not has_play and (record.end.score or not first.on_sheet):
            record.end = self._adjusted(record.end, first)
            self._check_winner(record.end, first)
        elif self.hand.begun or first.dealer or first.score:
            record.hands = [each.hand for each in self.hands]
        if record.hands and record.end and record.end.reason == "bye":
            raise Unreadable(first.line, "A team with a bye plays no hand. Give the bye a file of its own.")
        if record.is_sheet and (played := next((hand for hand in record.hands if hand.tricks), None)):
            raise Unreadable(
                played.tricks[-1].line, "Give a score sheet and a hand's tricks each its own file."
            )
        self._seat_substitutes(lines)
        return record

    def breaks(self, lines: Sequence[Line]) -> list[Break]:
        """Once it is finished. The totals in a director's row end nothing."""
        rulings = {each.line for hand in self.hands for each in hand.adjustments}
        found = breaks_in(lines, self._record.hands, self._unnumbered, self.seating)
        return [each for each in found if each.line not in rulings]

    def _weigh_repeated_points(self) -> None:
        for hand, repeat in written_twice([(each.hand, each.adjustments) for each in self.hands]):
            self.forms.append((Form.REPEATED_PENALTY, repeat.line))
            if self.chosen.get("Written twice") == "counts once":
                hand.adjustment += Tally.of(repeat.team, -repeat.points)

    def _adjusted(self, end: End, said: HandRecord) -> End:
        """For a game with no hands. A director's points may be in its totals already."""
        if said.reneged or said.ruling:
            cause = "A result alone has no books to move. Give the totals after the ruling, and start its line with #."
            raise Unreadable(said.ruling.line if said.ruling else None, cause)
        if end.reason != "result" or end.score is None or not any(said.adjustment.values()):
            return end
        self.forms.append((Form.ADJUSTED_RESULT, said.line))
        score = end.score if self.chosen.get("Totals") == "after the penalty" else end.score + said.adjustment
        return End("result", score.leader, score)

    def _check_winner(self, end: End, said: HandRecord) -> None:
        """For a game with no hands. A named winner breaks a tie, and one that the result belies is an error."""
        for winner in said.winners:
            team = next(iter(winner.value)).team
            if end.winner not in (None, team):
                raise Unreadable(winner.line, "The team that is named as the winner has the worse result.")
            self._record.end = end._replace(winner=team)

    def _seat_substitutes(self, lines: Sequence[Line]) -> None:
        """From the hand that the line says, or else from an earlier one that names the newcomer."""
        hands = self._record.hands
        for start, name, seat in sorted(self._substitutes):
            is_back = name in self.seating.names.values()
            naming = {line.number for line in lines if texts(name)[0] in line.words().texts and not is_back}
            start = min([start, *(hand.number for hand in hands if hand.line in naming)])
            for hand in hands:
                if hand.number >= start:
                    hand.names = {**hand.names, seat: name}
