"""Positions to solve, and the two judges of the answers: DDS, and plain minimax through the engine."""

from functools import cache

from referee import Game, Seat, Suit
from referee.bots import choose
from referee.engine.cards import deck
from referee.engine.declaring import legal_declarations
from referee.engine.notation import parse_bid
from referee.solver import Position


def position_of(game):
    view = game.view()
    return Position(
        hands={seat: game.view(seat).hand for seat in Seat},
        declaration=view.contract.declaration,
        leader=view.trick[0].seat if view.trick else view.turn,
        trick=view.trick,
        rules=game.rules,
    )


def opening_lead(rules, seed, player=choose):
    """Where the play starts, once bots have bid, declared and discarded."""
    game = Game(rules, seed=seed)
    while game.phase != "playing":
        game.move(game.turn, player(game.view(game.turn), game.legal_moves()))
    return position_of(game)


def random_position(rng, rules, tricks):
    """Often from a few suits, so that ranks matter, with the jokers, and in mid-trick."""
    declaration = rng.choice(legal_declarations(rules, parse_bid(rng.choice(["7", "7", "7 no trump"]))))
    suits = rng.sample(list(Suit), rng.randint(max(2, -(-4 * tricks // 13)), 4))
    suited = [card for card in deck(0) if card.suit in suits]
    jokers = [joker for joker in deck(rules.jokers)[: rules.jokers] if rng.random() < 0.8]
    cards = jokers + rng.sample(suited, 4 * tricks - len(jokers))
    rng.shuffle(cards)
    hands = {seat: cards[place::4] for place, seat in enumerate(Seat)}
    position = Position(hands=hands, declaration=declaration, leader=rng.choice("NESW"), rules=rules)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        position = position.after(rng.choice(position.legal_cards))
    return position


def minimax(position):
    """For each legal card, the tricks of the team on turn: at best play, and all that any play can give."""
    team = position.turn.team

    @cache
    def each(here):
        found = {}
        for card in here.legal_cards:
            after = here.after(card)
            won = not after.trick and after.leader.team is team
            best, counts = zip(*each(after).values(), strict=True) if after.tricks_left else ([0], [{0}])
            pick = max if after.turn.team is team else min
            found[card] = won + pick(best), {won + count for count in set().union(*counts)}
        return found

    return each(position)


class Dds:
    """A jokerless position for DDS, whose ranks are renamed so that the ace is always best."""

    def __init__(self, position):
        from endplay import _dds

        self._dds, self._deal = _dds, _dds.deal()
        ranking, suits, seats = position.ranking, list(Suit), list(Seat)
        self._named = {(suits.index(card.suit), ranking.strength[card] + 1): card for card in deck(0)}
        name = {card: name for name, card in self._named.items()}
        self._deal.trump = suits.index(ranking.trump) if ranking.trump else 4
        self._deal.first = seats.index(position.leader)
        for place, play in enumerate(position.trick):
            self._deal.currentTrickSuit[place], self._deal.currentTrickRank[place] = name[play.card]
        for seat, cards in position.hands.items():
            for suit, rank in map(name.get, cards):
                self._deal.remainCards[seats.index(seat)][suit] |= 1 << rank

    def _solved(self, solutions):
        found = self._dds.futureTricks()
        self._dds.SolveBoard(self._deal, -1, solutions, 1, found, 0)
        return found

    def solve(self):
        return self._solved(1).score[0]

    def solve_each(self):
        found = self._solved(3)
        return {
            self._named[found.suit[at], rank]: found.score[at]
            for at in range(found.cards)
            for rank in range(2, 15)
            if rank == found.rank[at] or found.equals[at] >> rank & 1
        }
