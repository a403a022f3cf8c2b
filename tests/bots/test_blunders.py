"""The kinds of blunder that players report of bots."""

import json
import random

import pytest

from referee import Deal, Game, Rules
from referee.bots import advise
from referee.engine.cards import deck
from referee.solver import solve_each
from tests.bots.tables import advice, table
from tests.needs import shared
from tests.solver.positions import position_of
from tests.strategies import random_rules


def after(level, declaration, tricks, **more):
    """North bids, and the tricks are played. Each starts with its leader; `more` are other cards that seats hold."""
    hands, cards = {seat: more.get(seat, "").split() for seat in "NESW"}, []
    for trick in tricks:
        leader, *played = trick.split()
        for seat, card in zip(("NESW" * 2)["NESW".index(leader) :], played, strict=False):
            hands[seat].append(card)
        cards += played
    rules = Rules(bidding="level-only", exchange=False)
    moves = [str(level), "pass", "pass", "pass", declaration, *cards]
    return table(
        rules,
        moves=moves,
        kitty=more.get("kitty", ""),
        **{seat: " ".join(each) for seat, each in hands.items()},
    )


HEARTS_RUN = ["N AH 2H 3H 4H", "N KH 5H 6H 7H"]
HEARTS_GONE = [*HEARTS_RUN, "N QH 8H 9H TH"]
NO_TRUMP, SPADES = "uptown no trump", "uptown spades"

POSITIONS = {
    "leaves the contract uncashed": (
        after(1, NO_TRUMP, HEARTS_GONE, N="AS AD KD QC JC TC 9C 8C 7C"),
        "AS AD KD",
    ),
    "leaves the set uncashed": (
        after(6, NO_TRUMP, [*HEARTS_RUN, "N 2D AD 3D 4D"], E="AS KC QC JC TC 9C 8C 3S 2S"),
        "AS",
    ),
    "drops a running suit": (
        after(6, NO_TRUMP, HEARTS_GONE, N="JH KS QS JS TS 9S 8S 2D 2C"),
        "JH",
    ),
    "leads partner's void": (
        after(
            3,
            NO_TRUMP,
            ["N 2H 3H AH 4H", "S AC 2C 2S 3C"],
            N="AS KS QS JS TS KH QH JH AD KD",
            S="QC JC TC 9C 8C 7C 6C 4D 3D 2D",
        ),
        "4D 3D 2D",
    ),
    "never returns partner's suit": (
        after(3, NO_TRUMP, ["N 2H 3H AH 4H"], S="5H KC QC JC TC 9C 8C 4D 3D 3S 2S"),
        "5H",
    ),
    "ducks the setting book": (
        after(7, SPADES, ["N 2D 3D AD 4D", "S 9D"], W="KD 5D", N="QD JD TD"),
        "KD",
    ),
    "ducks with two winners": (
        after(3, SPADES, ["N 2D 3D AD 4D", "S 9D"], W="KD QD 5D", N="JD"),
        "KD QD",
    ),
    "underleads a winner": (
        after(3, SPADES, ["N 2D AD 3D 4D"], E="KD 9D 8D 7D 6D 5D 6S 5S 4S 3S 2S"),
        "KD",
    ),
    "cuts with the top trump": (
        after(3, SPADES, ["N 5D"], E="BJ 2H 3H 4H 5H 6H 2C 3C 4C 5C 6C 7C"),
        "2H 2C",
    ),
}


@pytest.mark.parametrize("kind", POSITIONS)
def test_it_avoids(kind):
    game, accepted = POSITIONS[kind]
    assert advice(game).move in accepted.split()


def test_it_finds_the_accepted_move_in_the_reported_positions():
    positions = json.loads((shared(".") / "bot-positions.json").read_text())
    missed = []
    for each in positions:
        deal = Deal(each["hands"], each["kitty"])
        game = Game(Rules.preset(each["rules"]), dealer=each["dealer"], deals=[deal])
        for move in each["moves"]:
            game.move(*move.split(" ", 1))
        if advice(game).move not in each["accept"]:
            missed.append(each["kind"])
    assert positions
    assert missed == []


def test_what_a_hint_says_of_the_cards_is_true():
    """Checked with all hands open."""
    rng, checked = random.Random(0), set()
    for seed in range(30):
        game = Game(random_rules(rng), seed=seed)
        while not game.results and not game.over:
            view = game.view(game.turn)
            given = advise(view, game.legal_moves())
            for words, holds in CLAIMS.items():
                if words in given.reason:
                    assert holds(game, view, given.move), (seed, given.reason)
                    checked.add(words)
            game.move(game.turn, given.move)
    assert checked == set(CLAIMS)


def beaten(game, view, card):
    """Whether the other team holds a better card of its suit."""
    ranking = view.contract.ranking
    theirs = game.view(view.seat.left).hand + game.view(view.seat.partner.left).hand
    rivals = [other for other in theirs if ranking.suit_of[other] is ranking.suit_of[card]]
    return any(ranking.strength[other] > ranking.strength[card] for other in rivals)


def holds_no_best_card(game, view, card):
    """Of a side suit, as the seat can count for itself."""
    ranking = view.contract.ranking
    seen = {*view.hand, *(play.card for trick in view.tricks for play in trick.plays)}
    left = (other for other in ranking.sort(deck(0)) if other in view.hand or other not in seen)
    best = {other.suit: other for other in reversed(list(left)) if other.suit is not ranking.trump}
    return not set(best.values()) & set(view.hand)


def wins_the_book(game, view, card):
    def wins(position):
        if not position.trick:
            return position.leader.team is view.seat.team
        return all(wins(position.after(each)) for each in position.legal_cards)

    return wins(position_of(game).after(card))


def settles_the_hand(game, view, card):
    needed = view.contract.books_needed
    if view.seat.team is not view.contract.bidder.team:
        needed = view.rules.books_in_hand + 1 - needed
    return view.books[view.seat.team] + solve_each(position_of(game), 2000)[card].most >= needed


CLAIMS = {
    "no sure winner": holds_no_best_card,
    "sure to win": wins_the_book,
    "enough sure winners": settles_the_hand,
    "best of the": lambda *given: not beaten(*given),
    "best one left": lambda *given: not beaten(*given),
    "are good": lambda *given: not beaten(*given),
}
