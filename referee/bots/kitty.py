"""The bidder's two choices: what to declare and what to discard."""

from collections.abc import Sequence

from referee.bots.advice import Advice
from referee.bots.prospects import prospect
from referee.bots.strength import expected_books, shapes, suit_worth, weights_for
from referee.engine.bids import Declaration
from referee.engine.cards import Card
from referee.engine.contract import Ranking, ranking_under
from referee.engine.declaring import legal_declarations
from referee.engine.moves import Discard
from referee.engine.rules import Rules
from referee.engine.view import View


def advise_declaration(view: View, legal: Sequence[Declaration]) -> Advice:
    rules = view.rules
    to_come = rules.takes_kitty and not rules.discards_first
    rankings = {each: ranking_under(rules, each) for each in legal}
    best = _best(
        view,
        {each: expected_books(rules, rankings[each], view.hand, kitty_to_come=to_come) for each in legal},
    )
    ranking = rankings[best]
    if ranking.trump is None:
        return Advice(best, f"Your suits run best {best.direction}.")
    trumps = sum(ranking.suit_of[card] is ranking.trump for card in view.hand)
    return Advice(
        best, f"Your hand is strongest {best.direction} in {best.trump}, with {trumps} of the trumps."
    )


def advise_discard(view: View) -> Advice:
    declaration = view.contract.declaration if view.contract else _plan(view)
    ranking = ranking_under(view.rules, declaration)
    kept = "winners and long suits" if ranking.trump is None else "trumps and winners"
    discard = Discard(_spare_cards(view.rules, ranking, view.hand))
    return Advice(discard, f"That keeps your {kept} for {declaration}.")


def _plan(view: View) -> Declaration:
    """The declaration to discard for, where it is still to be made."""
    assert view.winning_bid is not None
    rules = view.rules
    rankings = {each: ranking_under(rules, each) for each in legal_declarations(rules, view.winning_bid.bid)}

    def books(declaration: Declaration, cards: Sequence[Card]) -> float:
        return expected_books(rules, rankings[declaration], cards, kitty_to_come=False)

    after_discarding = {}
    for declaration in sorted(rankings, key=lambda each: -books(each, view.hand))[:3]:
        spare = _spare_cards(rules, rankings[declaration], view.hand)
        after_discarding[declaration] = books(declaration, [card for card in view.hand if card not in spare])
    return _best(view, after_discarding)


def _best(view: View, books: dict[Declaration, float]) -> Declaration:
    """No trump is riskier and may score more, so it is weighed against the best suit by the score."""
    won = view.winning_bid
    assert won is not None
    finalists = {each.trump == "no trump": each for each in sorted(books, key=books.__getitem__)}
    chances = {
        each: prospect(view, won.seat, won.bid.level, no_trump, books[each]).game
        for no_trump, each in finalists.items()
    }
    return max(chances, key=chances.__getitem__)


def _spare_cards(rules: Rules, ranking: Ranking, hand: Sequence[Card]) -> list[Card]:
    """The cards that cost least to lose, taken from the bottom of their suits."""
    spare = [card for card in hand if ranking.suit_of[card] is None]
    shape = shapes(rules, ranking, hand)
    worst_first = sorted(hand, key=ranking.strength.__getitem__)
    suits = {suit: [card for card in worst_first if ranking.suit_of[card] is suit] for suit in shape}
    while len(spare) < rules.kitty_size:
        costs = []
        for suit, held in shape.items():
            if held:
                weights, left = weights_for(ranking, suit), held ^ 1 << held.bit_length() - 1
                # Between equal losses, empty a short suit: then it can be cut.
                cost = suit_worth(weights, held) - suit_worth(weights, left) + 0.05 * held.bit_count()
                costs.append((suit is ranking.trump, cost - 0.006 * held.bit_length(), suit, left))
        _, _, suit, shape[suit] = min(costs)
        spare.append(suits[suit].pop(0))
    return spare
