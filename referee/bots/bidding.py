"""The auction: bid when holding the contract does more for the game than passing would."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.bots.advice import Advice
from referee.bots.prospects import prospect, standing
from referee.bots.strength import expected_books
from referee.engine.auction import standing_bid
from referee.engine.bids import PASS, Bid, Declaration
from referee.engine.contract import Ranking, books_needed, ranking_under
from referee.engine.declaring import legal_declarations
from referee.engine.events import BidMade
from referee.engine.rules import Rules
from referee.engine.seats import Seat
from referee.engine.view import View

# The chance of making a bid that is enough to risk it, and to go higher than needed to shut the others out.
_WORTH_A_TRY = 0.5
_SAFE = 0.62
# The least that will do when their contract would probably win the game.
_LAST_HOPE = 0.3
# So that a table of bots never passes for ever, the dealer bids after this many hands thrown in running.
_PATIENCE = 2
# With fewer, the other team can run a suit before the bidder gets back in.
_ACES_FOR_NO_TRUMP = 2


class _Option(NamedTuple):
    bid: Bid
    declaration: Declaration
    books: int
    made: float
    game: float

    @property
    def worth(self) -> str:
        return f"about {self.books} books in {self.declaration}"


def advise_bid(view: View, seat: Seat, legal: Sequence[Bid]) -> Advice:
    held = standing_bid(view.auction)
    options = _options(view, seat, legal)
    if not options:
        if len(legal) > 1:
            return Advice(PASS, "Only no trump would outbid, and your hand has too few sure winners for it.")
        return Advice(PASS, "No bid can beat the one that stands.")
    best = max(options, key=lambda option: option.game)
    last = seat == view.dealer
    if PASS not in legal:
        return Advice(best.bid, f"The dealer must bid, and your best is {best.worth}.")
    thrown_in = view.hand_number - 1 - (view.results[-1].hand if view.results else 0)
    if last and held is None and thrown_in >= _PATIENCE:
        return Advice(best.bid, f"Enough hands have been thrown in. Your best is {best.worth}.")

    passing = _after_passing(view, seat, held)
    sound = [option for option in options if option.made >= _WORTH_A_TRY and option.game > passing]
    if sound:
        best = max(sound, key=lambda option: option.game)
        safe = [each for each in sound if each.declaration == best.declaration and each.made >= _SAFE]
        if safe and not last:
            best = max([best, *safe], key=lambda option: option.bid.level)
        return Advice(best.bid, f"With partner's help your hand is worth {best.worth}.")
    if held is not None and held.seat == seat.partner:
        return Advice(PASS, "Partner has the bid, and your hand is no reason to take it away.")
    if held is not None and passing < 0.15 and best.game > passing + 0.1 and best.made >= _LAST_HOPE:
        return Advice(best.bid, "It is a stretch, but their contract could cost you the game.")
    return Advice(PASS, f"Your hand is worth {best.worth}: not enough to risk {best.bid}.")


def _options(view: View, seat: Seat, legal: Sequence[Bid]) -> list[_Option]:
    """The bids worth weighing: for trumps and for no trump, the best declaration at each level in reach."""
    rules = view.rules
    hinted = next((call.bid.direction for call in view.auction if call.seat == seat.partner), None)
    opposed = any(call.seat.team is not seat.team and not call.bid.is_pass for call in view.auction)
    books: dict[Ranking, float] = {}
    best: dict[tuple[int, bool], tuple[float, Bid, Declaration]] = {}
    for level, bid, declaration, ranking in _contracts(rules, tuple(legal)):
        if ranking.trump is None and _aces(view, ranking) < _ACES_FOR_NO_TRUMP:
            continue
        if ranking not in books:
            books[ranking] = expected_books(rules, ranking, view.hand, kitty_to_come=rules.takes_kitty)
            if opposed:
                books[ranking] -= 0.15 if ranking.trump else 0.5
            if hinted:
                books[ranking] += 0.3 if declaration.direction == hinted else -0.2
        kind = level, ranking.trump is None
        if kind not in best or books[ranking] > best[kind][0]:
            best[kind] = books[ranking], bid, declaration
    lowest = min((level for level, _ in best), default=0)
    return [
        _Option(
            bid,
            declaration,
            min(round(expected), rules.books_in_hand),
            *prospect(view, seat, level, no_trump, expected),
        )
        for (level, no_trump), (expected, bid, declaration) in best.items()
        if level <= lowest + (not no_trump) or books_needed(level) <= expected + 0.5
    ]


def _aces(view: View, ranking: Ranking) -> int:
    """Or the twos, where they are best."""
    return sum(ranking.strength[card] == 13 for card in view.hand)


@lru_cache(maxsize=256)
def _contracts(rules: Rules, legal: tuple[Bid, ...]) -> tuple[tuple[int, Bid, Declaration, Ranking], ...]:
    """Each contract in reach, with the first bid that allows it, which is the one that binds least."""
    bids: dict[tuple[int, Declaration], Bid] = {}
    for bid in legal:
        if not bid.is_pass:
            for declaration in legal_declarations(rules, bid):
                bids.setdefault((bid.level, declaration), bid)
    return tuple((level, bid, each, ranking_under(rules, each)) for (level, each), bid in bids.items())


def _after_passing(view: View, seat: Seat, held: BidMade | None) -> float:
    """The team's chance of winning the game if this seat passes."""
    rules = view.rules
    if held is None:
        return standing(rules, seat.team, view.score, view.sets) - (0.0 if seat == view.dealer else 0.03)
    usual = 7.3 + (rules.books_in_hand - 12) + 1.2 * rules.takes_kitty
    ours = held.seat == seat.partner
    # Partner gets the benefit of the doubt: a low bid may have been all that was needed.
    books = max(6.7 + held.bid.level, usual - 0.5) + 0.6 * ours
    # Jokers and the best cards of the bidder's direction help partner, and hinder anyone else.
    no_trump = held.bid.trump == "no trump"
    rankings = {ranking_under(rules, each) for each in legal_declarations(rules, held.bid)}
    tops = sum(
        ranking.strength[card] >= 12
        for ranking in rankings
        for card in view.hand
        if card.suit or not no_trump
    )
    books += (tops / len(rankings) - 2) * (0.35 if ours else -0.35)
    game = prospect(view, held.seat, held.bid.level, no_trump, books).game
    return game if ours else 1 - game
