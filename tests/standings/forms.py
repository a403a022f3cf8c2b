"""The ways in which tables and directors write a match down. See spec/sheets.md."""

from typing import NamedTuple

import attrs

from referee.engine.seats import SEATS, Seat, Tally, Team

WITH_BOOKS = ("books", "both teams' books", "against the bid")
WITH_BIDS = (*WITH_BOOKS, "over six", "made or set", "points")
CHOICES = {
    "result": (*WITH_BIDS, "nothing"),
    "score": ("", "points", "totals", "points and totals"),
    "layout": ("commas", "spaces", "sentences", "by team"),
    "strange_headings": (False, True),
    "no_trump_box": (False, False, True),
    "empty_rows": (False, True),
    "total_row": (False, False, True),
    "renege": ("before the penalty", "after the penalty"),
    "director": ("line", "row"),
    "time": ("Ended: time", "Time called", "Winner"),
}
NAMINGS = ("players", "teams", "both")
_TURNED = {Seat.N: Seat.E, Seat.E: Seat.N, Seat.S: Seat.W, Seat.W: Seat.S}


class Form(NamedTuple):
    naming: str
    result: str = "books"
    """What a row says of the hand. With `nothing` it has no bid either."""
    score: str = ""
    layout: str = "commas"
    strange_headings: bool = False
    no_trump_box: bool = False
    empty_rows: bool = False
    total_row: bool = False
    renege: str = "before the penalty"
    director: str = "line"
    time: str = "Ended: time"


def random_form(naming, rng, **fixed):
    return Form(naming, **{name: rng.choice(values) for name, values in CHOICES.items()} | fixed)


def fitted(form, match):
    """The nearest form that can say all that happened in the match."""
    form = _with_a_layout_that_holds_it(_with_enough_columns(form, match))
    # A director's row needs a column for the word and columns for the points.
    has_room = form.layout in ("commas", "spaces") and form.result != "nothing" and form.score
    return form if has_room else form._replace(director="line")


def _with_enough_columns(form, match):
    rules, result, renege = match.rules, form.result, form.renege
    if result == "nothing" and not _totals_tell_the_winner(match):
        result = "points"
    # Books that a penalty moved are no Boston, but on a sheet they would look like one.
    if any(hand.reneged and rules.books_in_hand in hand.books.values() for hand in match.hands):
        result, renege = result if result in WITH_BOOKS else "books", "before the penalty"
    if result not in WITH_BOOKS:
        renege = "after the penalty"
    # Where the defenders may score, `set` does not tell how much.
    gives_the_score = result in WITH_BOOKS or (result == "over six" and rules.defenders == "nothing")
    score = form.score if form.score or gives_the_score else "totals"
    return form._replace(result=result, renege=renege, score=score)


def _with_a_layout_that_holds_it(form):
    one_pair = form.score.removesuffix(" and totals")
    if form.layout == "by team" and form.result in ("books", "both teams' books"):
        return form._replace(result="both teams' books", score="points")
    if form.layout == "sentences" and form.result in ("books", "over six", "made or set"):
        return form._replace(score=one_pair)
    layout = "spaces" if form.layout == "spaces" else "commas"
    return form._replace(layout=layout, score=one_pair if form.result == "nothing" else form.score)


def _totals_tell_the_winner(match):
    return match.winner is match.score.leader and match.ending not in ("max-sets", "renege")


def turned(match):
    """As the other team writes it down: with itself first."""

    def swapped(tally):
        return Tally(tally.ew, tally.ns)

    hands = [
        attrs.evolve(
            hand,
            players={_TURNED[seat]: name for seat, name in hand.players.items()},
            contract=attrs.evolve(hand.contract, bidder=_TURNED[hand.contract.bidder]),
            played=swapped(hand.played),
            books=swapped(hand.books),
            points=swapped(hand.points),
            boston=hand.boston and hand.boston.other,
            reneged=_TURNED.get(hand.reneged),
            adjustment=swapped(hand.adjustment),
        )
        for hand in match.hands
    ]
    pairs = {side: match.pairs[side.other] for side in Team}
    return attrs.evolve(match, pairs=pairs, hands=hands, winner=match.winner and match.winner.other)


def label(pair, naming):
    return " & ".join(pair.players) if naming == "players" else pair.name


class Sheet:
    """A match's score sheet. `rows` has the number and the line of each hand's row."""

    def __init__(self, match, form):
        self.match, self.form = match, fitted(form, match)
        self.teams = {side: label(pair, form.naming) for side, pair in match.pairs.items()}
        self.lines = [f"Round {match.round}, table {match.table}", f"Rules: {match.rules}"]
        self.rows = []
        self._number, self._total = 0, Tally()
        self._write_names()
        if match.hands:
            self._write_hands()
        self._write_ending()

    def __str__(self):
        return "\n".join(self.lines) + "\n"

    def bidders_books(self, hand):
        return self._books(hand)[hand.contract.bidder.team]

    def _write_names(self):
        match, naming = self.match, self.form.naming
        if match.ending == "bye":
            return
        if naming != "teams":
            self.lines.append(f"Players: {', '.join(match.starters.values())}")
        if naming == "both":
            self.lines += [f"{pair.name}: {label(pair, 'players')}" for pair in match.pairs.values()]
        elif naming == "teams":
            self.lines.append("Teams: {} vs {}".format(*self.teams.values()))

    def _write_hands(self):
        self._write_header()
        players = self.match.starters
        for hand in self.match.hands:
            for seat in SEATS:
                if hand.players[seat] != players[seat] and self.form.naming != "teams":
                    self.lines.append(f"Substitute: {hand.players[seat]} for {players[seat]}")
            players = hand.players
            for _ in range(hand.misdeals if self.form.result != "nothing" else 0):
                self._write_misdeal()
            self._write_hand(hand)
            if hand.made is None or (hand.reneged and self.form.renege == "before the penalty"):
                self.lines.append(f"Renege: {self._who(hand, hand.reneged)}")
            for side in filter(hand.adjustment.get, Team):
                self._write_adjustment(side, hand.adjustment)
        if self.form.empty_rows and self.form.layout == "commas":
            self._write_row([self._number + 1, *["FALSE" * (it == "NT") for it in self._headings[1:]]])
            self._write_row([])
        if self.form.total_row and self.form.layout == "commas" and self.form.score in ("points", "totals"):
            self._write_row(["Total", *[""] * len(self._bid_headings()), *self._total.values()])

    def _write_header(self):
        form = self.form
        if form.layout == "sentences":
            return
        if form.layout == "by team":
            self.lines.append(",{},,,{},,".format(*self.teams.values()))
            self._headings = ["Hand", *["Bid", "Books", "Points"] * 2]
        else:
            self._headings = ["Hand", *self._bid_headings(), *self._score_headings()]
        self._write_row(self._headings)

    def _bid_headings(self):
        result, is_strange = self.form.result, self.form.strange_headings
        if result == "nothing":
            return []
        bid = ["Who had it" if is_strange else "Bidder", "Bid", *["NT"] * self.form.no_trump_box]
        if result == "both teams' books":
            sides = ("Us", "Them") if self.form.naming == "teams" else ("NS", "EW")
            return [*bid, *(f"{side} books" for side in sides)]
        if result == "points":
            return bid
        return [*bid, "Haul" if is_strange else "Books" if result == "books" else "Result"]

    def _score_headings(self):
        if self.form.score == "points and totals":
            return ["Us points", "Them points", "Us total", "Them total"]
        return list(self.teams.values()) if self.form.score else []

    def _write_row(self, cells):
        cells = [*map(str, cells), *[""] * (len(self._headings) - len(cells))]
        if self.form.layout == "spaces":
            self.lines.append("".join(cell.ljust(24) for cell in cells).rstrip())
        else:
            self.lines.append(",".join(cells))

    def _write_misdeal(self):
        self._number += 1
        if self.form.layout == "sentences":
            self.lines.append(f"{self._number}. misdeal")
        else:
            self._write_row([self._number, "misdeal"])

    def _write_hand(self, hand):
        form, bidder = self.form, hand.contract.bidder
        self._number += 1
        self._total += hand.points
        self.rows.append((self._number, len(self.lines) + 1))
        who, bid, result = self._who(hand, bidder), _bid(hand.contract), self._result(hand)
        score = self._score(hand.points) if hand.made is not None else []
        if form.layout == "sentences":
            verb = "made" if hand.contract.books_needed <= self.bidders_books(hand) else "took"
            said = result[0] if result[0] in ("made", "set") else f"{verb} {result[0]}"
            self.lines.append(", ".join([f"{self._number}. {who} bid {bid}", said, *map(str, score)]))
        elif form.layout == "by team":
            cells = zip(Team, result, score or ["", ""], strict=True)
            halves = [[bid * (side is bidder.team), books, points] for side, books, points in cells]
            self._write_row([self._number, *halves[0], *halves[1]])
        elif form.result == "nothing":
            self._write_row([self._number, *score])
        elif form.no_trump_box:
            box = "TRUE" if hand.contract.no_trump else "FALSE"
            self._write_row([self._number, who, hand.contract.level, box, *result, *score])
        else:
            self._write_row([self._number, who, bid, *result, *score])

    def _books(self, hand):
        return hand.played if self.form.renege == "before the penalty" else hand.books

    def _result(self, hand):
        taken = self.bidders_books(hand)
        cells = {
            "books": [taken],
            "both teams' books": list(self._books(hand).values()),
            "over six": [taken - 6 if taken > 6 else "set"],
            "against the bid": [f"{taken - hand.contract.books_needed:+}"],
            "made or set": ["made" if hand.made else "set"],
        }
        return cells.get(self.form.result, [])

    def _score(self, points):
        columns = {"points": points, "totals": self._total}
        return [
            count for word, tally in columns.items() if word in self.form.score for count in tally.values()
        ]

    def _write_adjustment(self, side, points):
        word = "Bonus" if points[side] > 0 else "Penalty"
        self._total += points
        if self.form.director == "line":
            self.lines.append(f"{word}: {self.teams[side]} {abs(points[side])}")
        else:
            self._write_row(["", word, *[""] * (len(self._bid_headings()) - 1), *self._score(points)])

    def _write_ending(self):
        match = self.match
        if match.ending == "bye":
            self.lines.append(f"Bye: {self.teams[match.winner]}")
        elif match.ending == "forfeit":
            self.lines.append(f"Forfeit: {self.teams[match.winner.other]}")
        elif match.ending == "time" and self.form.time != "Winner":
            self.lines.append(self.form.time)
        elif match.ending == "time":
            self.lines.append(f"Winner: {self.teams[match.winner]}" if match.winner else "Ended: time")

    def _who(self, hand, seat):
        return self.teams[seat.team] if self.form.naming == "teams" else hand.players[seat]


def _bid(contract):
    return f"{contract.level} {'no' if contract.no_trump else contract.declaration.direction}"


def is_a_result(match):
    """Whether two totals, a forfeit or a bye say all that the standings need."""
    return not match.hands or match.winner is match.score.leader


def slip(match, naming):
    totals = (f"{label(pair, naming)} {match.score[side]}" for side, pair in match.pairs.items())
    return f"Round {match.round}\n{', '.join(totals)}\n"


def results_by_game(matches, naming):
    rows = ["Round,Table,Team A,Team B,Score A,Score B"]
    for match in matches:
        teams = [label(pair, naming) for pair in match.pairs.values()]
        rest = ["bye", "", ""] if match.ending == "bye" else [_total(match, side) for side in Team]
        rows.append(",".join(map(str, [match.round, match.table, *teams, *rest])))
    return "\n".join(rows)


def results_by_team(matches, naming):
    rows = ["Round,Table,Team,Score"]
    for match in matches:
        for side, pair in match.pairs.items():
            total = "bye" if match.ending == "bye" else _total(match, side)
            rows.append(f"{match.round},{match.table},{label(pair, naming)},{total}")
    return "\n".join(rows)


def card(pair, matches, naming):
    """One team's own list of its games."""
    rows = [f"Team: {label(pair, naming)}", "Round,Opponent,Us,Them"]
    for match in matches:
        side = next(side for side in Team if match.pairs[side] == pair)
        opponent = label(match.pairs[side.other], naming)
        rows.append(f"{match.round},{opponent},{match.score[side]},{match.score[side.other]}")
    return "\n".join(rows)


def _total(match, side):
    if match.hands:
        return match.score[side]
    return "" if side is match.winner else "forfeit"
