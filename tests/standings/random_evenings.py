"""Evenings that the engine plays at random, with all that happens at real tables."""

from itertools import count
from typing import NamedTuple

from attrs import Factory, define

from referee.engine.check import legal_moves
from referee.engine.contract import Contract
from referee.engine.events import Ending
from referee.engine.outcome import move_event
from referee.engine.rules import Rules
from referee.engine.scoring import game_end, is_settled, settle_hand
from referee.engine.seats import SEATS, Seat, Tally, Team
from referee.log.events import LastHandCalled, PlayerJoined, SeatReplaced
from tests.audit.served import Server

TEAMS = ("Sharks", "Jets", "Night Owls", "Rise & Fly", "Smith/Jones", "Us Two", "Kitty Kats", "Team 8")
PLAYERS = (
    *("Ada", "Bo", "Cy", "Di", "Eve", "Flo", "Gus", "Hal"),
    *("Ivy", "D'Andre", "Aunt Kay", "Lou", "Mae", "Ned", "Zoë", "Will"),
)
SUBSTITUTES = ("Otis", "Pearl", "Quincy", "Ruby", "Theo", "Uma", "Vic", "Yara", "Xavier")


class Pair(NamedTuple):
    name: str
    players: tuple[str, str]


@define
class Hand:
    players: dict[Seat, str]
    contract: Contract
    played: Tally
    """The books before any penalty."""
    books: Tally
    points: Tally
    made: bool | None
    """None if a renege lost the game."""
    boston: Team | None
    misdeals: int
    """The deals that were thrown in before it."""
    reneged: Seat | None = None
    adjustment: Tally = Factory(Tally)
    """A director's points after it."""


@define
class Match:
    rules: Rules
    round: int
    table: int
    pairs: dict[Team, Pair]
    """Only one, for a bye."""
    hands: list[Hand] = Factory(list)
    ending: str = ""
    winner: Team | None = None
    log: str = ""
    """Empty if something happened that no log can say."""

    @property
    def score(self):
        return sum((hand.points + hand.adjustment for hand in self.hands), Tally())

    @property
    def starters(self):
        return {
            seat: self.pairs[seat.team].players[at // 2]
            for at, seat in enumerate(SEATS)
            if seat.team in self.pairs
        }


def random_evening(rules, rng):
    """Two rounds of three to six teams. With an odd number, one has a bye in each."""
    size = rng.randint(3, 6)
    names, players = rng.sample(TEAMS, size), rng.sample(PLAYERS, 2 * size)
    pairs = [Pair(name, (players.pop(), players.pop())) for name in names]
    substitutes = list(SUBSTITUTES)
    matches = []
    for number in (1, 2):
        waiting = rng.sample(pairs, size)
        for table, at in enumerate(range(0, size, 2), 1):
            match = Match(rules, number, table, dict(zip(Team, waiting[at : at + 2], strict=False)))
            if len(match.pairs) == 1:
                match.ending, match.winner = "bye", Team.NS
            else:
                _Table(match, rng, substitutes).play()
            matches.append(match)
    return matches


class _Table:
    """The engine plays each hand. The table keeps the score itself, since no live game has a penalty."""

    def __init__(self, match, rng, substitutes):
        self.match, self.rng, self.substitutes = match, rng, substitutes
        self.players = match.starters
        self.server = self._new_server()
        self.is_logged = True

    def play(self):
        match, rng = self.match, self.rng
        time = rng.randint(1, 8)
        for number in count(1):
            if rng.random() < 0.04:
                self._forfeit(rng.choice(SEATS))
                break
            if number > 1 and self.players == match.starters and rng.random() < 0.1:
                self._substitute(rng.choice(SEATS))
            match.hands.append(self._hand(is_last=number == time))
            if not self._end_by_the_rules() and rng.random() < 0.08:
                self._adjust(match.hands[-1])
            if end := self._end_by_the_rules():
                match.ending, match.winner = end
                break
            if number >= time and is_settled(match.rules, match.score):
                match.ending, match.winner = "time", match.score.leader
                break
        if self.is_logged:
            sheet = self.server.game.sheet
            assert (sheet.score, sheet.end.winner) == (match.score, match.winner)
            match.log = self.server.export()

    def _new_server(self):
        server = Server(self.match.rules, self.rng.getrandbits(64), seated=False)
        for seat, name in self.players.items():
            server.act(PlayerJoined(seat, name, self.rng.randbytes(16)))
        return server

    def _forfeit(self, seat):
        self.match.ending, self.match.winner = "forfeit", seat.team.other
        if self.is_logged:
            self.server.end(Ending.RESIGNED, seat)

    def _substitute(self, seat):
        self.players = self.players | {seat: self.substitutes.pop()}
        if self.is_logged:
            self.server.act(SeatReplaced(seat)).act(PlayerJoined(seat, self.players[seat]))

    def _hand(self, *, is_last):
        if not self.is_logged:  # its score is no longer the table's, and may have ended its game
            self.server = self._new_server()
        server = self.server
        scored, first_deal = len(server.game.sheet.results), server.game.hand.number
        while len(server.game.sheet.results) == scored:
            if is_last and server.game.hand.contract and not server.table.last_hand:
                server.act(LastHandCalled(by_host=True))
            self._move()
        result = server.game.sheet.results[-1]
        hand = Hand(
            players=self.players,
            contract=result.contract,
            played=result.books,
            books=result.books,
            points=result.points,
            made=result.made,
            boston=result.boston,
            misdeals=result.hand - first_deal,
        )
        if self.rng.random() < 0.08:
            self._renege(hand, self.rng.choice(SEATS))
        return hand

    def _move(self):
        """Passes and low bids are favoured, so that hands are thrown in and contracts are made too."""
        game = self.server.game
        if game.phase != "bidding":
            self.server.move()
            return
        legal = legal_moves(game)
        bid = legal[0] if self.rng.random() < 0.6 else self.rng.choice(legal[:5])
        self.server.act(move_event(game.turn, bid))

    def _renege(self, hand, seat):
        rules = self.match.rules
        hand.reneged, self.is_logged = seat, False
        hand.boston = None if hand.boston is seat.team else hand.boston
        if rules.renege == "game":
            hand.points, hand.made = Tally(), None
            return
        moved = min(rules.renege_books, hand.played[seat.team])
        books = hand.played + Tally.of(seat.team, -moved, moved)
        hand.books, hand.points, hand.made, _ = settle_hand(rules, hand.contract, books, penalized=moved > 0)

    def _adjust(self, hand):
        hand.adjustment = Tally.of(self.rng.choice(list(Team)), self.rng.choice((-3, -2, -1, 1, 2)))
        self.is_logged = False

    def _end_by_the_rules(self):
        """The ending and the winner, if the game is over."""
        hands = self.match.hands
        last = hands[-1]
        if last.made is None:
            return "renege", last.reneged.team.other
        failed = [hand.contract.bidder.team for hand in hands if not hand.made]
        sets, bidders = Tally(*map(failed.count, Team)), last.contract.bidder.team
        end = game_end(
            self.match.rules, self.match.score, sets, hands=len(hands), deals=len(hands), bidders=bidders
        )
        return end and (str(end.reason), end.winner)
