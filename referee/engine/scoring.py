"""Books, points and the end of the game, for live play and audits alike."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from referee.engine.contract import Contract
from referee.engine.events import Ending, GameEnded
from referee.engine.rules import MAX_DEALS, Rules
from referee.engine.seats import Seat, Tally, Team


def kitty_taker(rules: Rules, bidder: Seat, trick_winners: Sequence[Seat]) -> Team | None:
    """KITTY-3. The team for which the dead cards count as a book, so far."""
    if rules.kitty and rules.kitty_book == "bidder":
        return bidder.team
    if rules.kitty and rules.kitty_book == "first-trick" and trick_winners:
        return trick_winners[0].team
    return None


def count_books(rules: Rules, bidder: Seat, trick_winners: Sequence[Seat]) -> Tally:
    """Each trick is a book (PLAY-5), and the dead cards may be one."""
    takers = [seat.team for seat in trick_winners]
    if taker := kitty_taker(rules, bidder, trick_winners):
        takers.append(taker)
    ours = takers.count(bidder.team)
    return Tally.of(bidder.team, ours, len(takers) - ours)


def is_made(contract: Contract, books: Tally) -> bool:
    return books[contract.bidder.team] >= contract.books_needed


def scoring_rule(made: bool) -> str:
    """The rule that gives the bidders' points, for a finding to cite."""
    return "SCORE-1" if made else "SCORE-2"


class Settlement(NamedTuple):
    books: Tally
    points: Tally
    made: bool
    boston: Team | None


def settle_hand(rules: Rules, contract: Contract, books: Tally, *, penalized: bool = False) -> Settlement:
    """What a hand's books are worth, however they were reached: played out, claimed, written down or ruled.

    `penalized` says that a penalty moved some of them, and such books make no Boston.
    """
    swept = None if penalized else boston(rules, books)
    return Settlement(books, _points(rules, contract, books, swept), is_made(contract, books), swept)


def boston(rules: Rules, books: Tally) -> Team | None:
    """SCORE-4. The team, if any, that took every book."""
    return books.leader if rules.books_in_hand in (books.ns, books.ew) else None


class Award(NamedTuple):
    """Points that a team gets or loses in a hand, before no trump multiplies them."""

    team: Team
    basis: Literal["over-six", "bid", "boston", "minus-bid", "to-defenders", "every-trick"]
    points: int


def awards(rules: Rules, contract: Contract, books: Tally, boston: Team | None) -> Iterator[Award]:
    """The first is for the contract, made or set. A second is for the defenders' own books."""
    bidders = contract.bidder.team
    defenders = bidders.other
    if not is_made(contract, books):  # SCORE-2
        if rules.set == "minus-bid":
            yield Award(bidders, "minus-bid", -contract.level)
        else:
            yield Award(defenders, "to-defenders", contract.level)
    elif boston is bidders and rules.boston_points:  # SCORE-4
        yield Award(bidders, "boston", rules.boston_points)
    else:  # SCORE-1
        yield Award(bidders, rules.made, books[bidders] - 6 if rules.made == "over-six" else contract.level)
    if rules.defenders == "over-six":  # SCORE-3
        yield Award(defenders, "over-six", max(books[defenders] - 6, 0))
    elif rules.defenders == "every-trick":
        yield Award(defenders, "every-trick", books[defenders])


def multiplier(rules: Rules, contract: Contract) -> int:
    """SCORE-5."""
    return rules.no_trump_multiplier if contract.no_trump else 1


def _points(rules: Rules, contract: Contract, books: Tally, boston: Team | None) -> Tally:
    times, points = multiplier(rules, contract), Tally()
    for award in awards(rules, contract, books, boston):
        points += Tally.of(award.team, award.points * times)
    return points


def game_end(
    rules: Rules, score: Tally, sets: Tally, *, hands: int, deals: int, bidders: Team | None
) -> GameEnded | None:
    """How the game ends after a hand, if it does.

    `hands` counts scored hands and `deals` all. `bidders` is None after a hand that was thrown in.
    """
    if bidders is not None:
        if rules.max_sets and sets[bidders] >= rules.max_sets:  # END-1
            return GameEnded(Ending.MAX_SETS, bidders.other, score)
        up = max(score.ns, score.ew) >= rules.target
        down = rules.minus_loses and min(score.ns, score.ew) <= -rules.target
        if rules.target and (up or down):  # END-2
            return GameEnded(Ending.TARGET, score.leader or bidders, score)
        if rules.max_hands and hands >= rules.max_hands and is_settled(rules, score):  # END-3
            return GameEnded(Ending.MAX_HANDS, score.leader, score)
    if deals >= MAX_DEALS:  # END-4: also after a throw-in, or a table that always passes would never stop
        return GameEnded(Ending.MAX_DEALS, score.leader, score)
    return None


def is_settled(rules: Rules, score: Tally) -> bool:
    """END-3, END-7. Whether a game whose last hand is over ends with these totals."""
    return score.leader is not None or rules.ties == "stand"


def early_end(score: Tally, reason: Ending, seat: Seat | None = None) -> GameEnded:
    """END-5. The team of a seat that resigns or forfeits loses; otherwise nobody wins. The score stands."""
    return GameEnded(reason, seat.team.other if seat else None, score, seat)


def forfeit_by_host(score: Tally, loser: Team) -> GameEnded:
    """END-5."""
    return GameEnded(Ending.FORFEIT, loser.other, score, by_host=True)
