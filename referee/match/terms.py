"""The terms of a match, and the boards that follow from them."""

from functools import cache
from hashlib import sha256
from itertools import product

from attrs import frozen

from referee.dealing import Deal, seeded_deal
from referee.engine.bids import Declaration, Direction, Trump
from referee.engine.contract import Contract
from referee.engine.events import GameCreated
from referee.engine.rules import MAX_DEALS, Rules
from referee.engine.scoring import settle_hand
from referee.engine.seats import SEATS, Seat, Tally
from referee.engine.state import Hand, start
from referee.game import Game


@frozen(kw_only=True)
class Terms:
    """A board is one deal and its dealer. With `games`, it is all the deals of one game."""

    rules: Rules
    seed: str
    boards: int
    """For each pair of sides. They are numbered from 1."""
    games: bool = False
    margin: float | None = None
    """If given, a pair stops once the sequential test has decided."""
    jobs: int = 1
    clock: float = 10
    """The seconds for a move."""
    startup: float = 30
    """The seconds in which a side must load, or join."""
    keeps_logs: bool = False

    @property
    def unit(self) -> str:
        return "game" if self.games else "hand"

    @property
    def largest_lead(self) -> int:
        """The most that a team can win a board by. A forfeit costs as much, so that failing never pays."""
        return 1 if self.games else _largest_lead(self.rules)

    def dealer(self, board: int) -> Seat:
        return SEATS[(board - 1) % len(SEATS)]

    def game(self, board: int) -> Game:
        return Game(self.rules, seed=self._seed_of(board), dealer=self.dealer(board))

    def deals(self, board: int) -> list[Deal]:
        """Those of `game(board)`, for a server to deal."""
        state, seed = start(GameCreated(self.rules, Seat.N, Tally())), self._seed_of(board)
        dealt = (
            seeded_deal(state._replace(hand=Hand(before, Seat.N)), seed)
            for before in range(MAX_DEALS if self.games else 1)
        )
        return [Deal(each.hands, each.kitty, each.draw_order) for each in dealt]

    def _seed_of(self, board: int) -> bytes:
        return self.derived_seed(f"board {board}")

    def derived_seed(self, purpose: str) -> bytes:
        """It tells nothing of the seed for any other purpose."""
        return sha256(f"{purpose}:{self.seed}".encode(errors="surrogatepass")).digest()


@cache
def _largest_lead(rules: Rules) -> int:
    leads = []
    for trump, level, books in product(
        (Trump.SPADES, Trump.NO_TRUMP),
        range(rules.min_bid, rules.top_level + 1),
        range(rules.books_in_hand + 1),
    ):
        contract = Contract.under(rules, Seat.N, level, Declaration(Direction.UPTOWN, trump))
        points = settle_hand(rules, contract, Tally(books, rules.books_in_hand - books)).points
        leads.append(abs(points.ns - points.ew))
    return max(leads)
