"""Questions about a position, put to the search and answered in cards and tricks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from attrs import frozen

from referee.engine.cards import JOKERS, Card, Cards, Suit
from referee.engine.events import CardPlayed
from referee.engine.refusals import Malformed, quoted
from referee.engine.seats import SEATS, Seat, Team
from referee.engine.tricks import allowed_cards, led_suit, trick_winner
from referee.solver.bits import NO_RUN, RUNS, TRUMPS
from referee.solver.position import Position
from referee.solver.search import CooperativeSearch, OpenTrick, OverBudget, PlayRules, Search
from referee.solver.weights import longer_team

BUDGET = 500_000


@frozen
class Solution:
    """The unfinished tricks that a team takes with best play by all four, as closely as the budget told."""

    least: int
    most: int

    @property
    def exact(self) -> bool:
        return self.least == self.most


class Solver:
    """Keeps what it learns from one call to the next, which makes the positions of one hand cheap.

    Each call may spend `budget` nodes, and `nodes` counts those of all calls. Use it from one thread.
    """

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self.nodes = 0
        self._searches: dict[type[Search], Search] = {}

    def solve(self, position: Position) -> Solution:
        """For the team on turn."""
        with self._spending(Search, position) as search:
            return _Board(search, position).solve(position.turn.team)

    def solve_each(self, position: Position) -> dict[Card, Solution]:
        """For the team on turn, after each legal card. The trick in progress counts."""
        with self._spending(Search, position) as search:
            team, found = position.turn.team, {}
            most = _Board(search, position).solve(team).most
            for card in position.legal_cards:
                after, won = _after(position, card, team)
                rest = _Board(search, after).solve(team, most - won)
                found[card] = Solution(won + rest.least, won + rest.most)
            return found

    def line(self, position: Position) -> tuple[CardPlayed, ...] | None:
        """Every card still held, in an order that is best play by all four. None if the budget ran out."""
        with self._spending(Search, position) as search, suppress(OverBudget):
            solution = _Board(search, position).solve(Team.NS)
            return tuple(_line(search, position, solution.least)) if solution.exact else None
        return None

    def reaches(self, position: Position, tricks: int) -> bool | None:
        """Whether any legal play gives the team on turn exactly so many. None if the budget ran out."""
        if not isinstance(tricks, int):
            raise Malformed(f"Expected a number of tricks, not {quoted(tricks)}.")
        with self._spending(CooperativeSearch, position) as search, suppress(OverBudget):
            ours = position.turn.team is Team.NS
            return _Board(search, position).ask(tricks if ours else position.tricks_left - tricks)
        return None

    @contextmanager
    def _spending(self, kind: type[Search], position: Position) -> Iterator[Search]:
        if not isinstance(position, Position):
            raise Malformed(f"Expected a Position, not {type(position).__name__}.")
        if type(self.budget) is not int or self.budget < 0:
            raise Malformed(f"A budget is a whole number of nodes, 0 or more, not {quoted(self.budget)}.")
        play_rules, search = _play_rules(position), self._searches.get(kind)
        if search is None or search.play_rules != play_rules:
            search = self._searches[kind] = kind(play_rules)
        search.nodes_left = self.budget
        yield search
        self.nodes += self.budget - search.nodes_left


def solve(position: Position, budget: int = BUDGET) -> Solution:
    """The unfinished tricks that the team on turn takes with best play by all four."""
    return Solver(budget).solve(position)


def solve_each(position: Position, budget: int = BUDGET) -> dict[Card, Solution]:
    """The same after each legal card. The budget is for all of them together."""
    return Solver(budget).solve_each(position)


def _play_rules(position: Position) -> PlayRules:
    """Asked of the engine: what may a seat with a joker and a spade lead, and play to a heart?"""
    rules, ranking, holding = position.rules, position.ranking, Cards.of("BJ AS")
    to_lead = allowed_cards(rules, ranking, holding, ())
    to_a_heart = allowed_cards(rules, ranking, holding, [CardPlayed(Seat.N, Card("AH"))])
    return PlayRules(
        ranking.trump is not None, to_a_heart & holding.mask != holding.mask, bool(to_lead & JOKERS)
    )


class _Board:
    """A position as the search sees it."""

    def __init__(self, search: Search, position: Position) -> None:
        ranking, plays = position.ranking, position.trick
        holder = {card: SEATS.index(seat) for seat, cards in position.hands.items() for card in cards}
        holder |= {play.card: SEATS.index(play.seat) for play in plays}
        slots = [ranking.trump, *Suit]
        piles: list[list[Card]] = [[] for _ in slots]
        alone = {}
        for card in ranking.sort(holder):
            slot = slots.index(ranking.suit_of[card])
            alone[card] = RUNS[slot][len(piles[slot])][-1]
            piles[slot].append(card)
        self._search, self._left = search, position.tricks_left
        self._suits = [
            search.layout(slot, bytes(map(holder.__getitem__, pile))) for slot, pile in enumerate(piles)
        ]

        turn, gone = SEATS.index(position.turn), sum(alone[play.card].bit for play in plays)
        self._trick = OpenTrick(turn, 3 - len(plays), None, NO_RUN, turn, gone)
        if led := led_suit(ranking, plays):
            card = next(play.card for play in plays if play.seat is trick_winner(ranking, plays))
            self._trick = self._trick._replace(
                led=self._suits[slots.index(led)], winning=alone[card], winner=holder[card]
            )
        self._stronger = (
            longer_team(self._suits[TRUMPS].holders) if ranking.trump else SEATS.index(position.leader) & 1
        )

    def ask(self, need: int) -> bool:
        return self._search.takes(self._suits, self._trick, need, self._left)

    def takes(self, team: Team, tricks: int) -> bool:
        return self.ask(tricks) if team is Team.NS else not self.ask(self._left - tricks + 1)

    def solve(self, team: Team, at_most: int | None = None) -> Solution:
        """Asks for one count after another, starting from a guess. Those near the answer cost the most."""
        left = self._left
        least, most = 0, left if at_most is None else min(at_most, left)
        guess = left - left // 6 if self._stronger == (team is Team.EW) else left // 6 + 1
        if at_most is not None:
            guess = most
        # Once the budget is spent, the counts that need no search still narrow the answer.
        for count in sorted(range(1, most + 1), key=lambda count: abs(count - guess)):
            if least < count <= most:
                with suppress(OverBudget):
                    least, most = (count, most) if self.takes(team, count) else (least, count - 1)
        return Solution(least, most)


def _after(position: Position, card: Card, team: Team) -> tuple[Position, int]:
    """With the tricks that the team has just won."""
    after = position.after(card)
    return after, int(not after.trick and after.leader.team is team)


def _line(search: Search, position: Position, tricks: int) -> Iterator[CardPlayed]:
    """`tricks` are North's and South's at best play."""
    while position.tricks_left:
        seat = position.turn
        for card in _as_players_would(position):
            after, won = _after(position, card, Team.NS)
            board = _Board(search, after)
            if board.ask(tricks - won) if seat.team is Team.NS else not board.ask(tricks - won + 1):
                break
        yield CardPlayed(seat, card)
        position, tricks = after, tricks - won


def _as_players_would(position: Position) -> list[Card]:
    """So that a line reads well: lead high, take a trick from the other team cheaply, or else play low."""
    ranking, trick, seat = position.ranking, position.trick, position.turn
    if not trick:
        return sorted(ranking.sort(position.legal_cards), key=lambda card: ranking.suit_of[card] is None)
    theirs = trick_winner(ranking, trick).team is not seat.team

    def cost(card: Card) -> tuple[bool, bool, int]:
        takes = theirs and trick_winner(ranking, (*trick, CardPlayed(seat, card))) is seat
        suit = ranking.suit_of[card]
        return not takes, suit is not None and suit is ranking.trump, ranking.strength[card] if suit else 0

    return sorted(position.legal_cards, key=cost)
