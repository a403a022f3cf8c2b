"""Each hand whose cards are known, set beside best play with all four hands open."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import attrs

from referee.audit.analysis import OPEN_HANDS, BestPlay, Books, CardAnalysis
from referee.audit.budgeted_solver import BudgetedSolver
from referee.audit.hand_report import HandReport
from referee.audit.report import Report
from referee.engine.contract import Contract
from referee.engine.events import CardPlayed, PlayStarted
from referee.engine.evolve import evolve
from referee.engine.refusals import Malformed, in_series
from referee.engine.scoring import count_books
from referee.engine.seats import Seat
from referee.engine.tricks import trick_winner
from referee.solver import Position, Solution, Solver

Progress = Callable[[int, int], None]
"""Told how many positions are done, and of how many."""

NODES_A_HAND = 1_000_000


class _Moment(NamedTuple):
    """Before a card, or where play stopped."""

    position: Position
    winners: tuple[Seat, ...]
    play: CardPlayed | None


def with_best_play(report: Report, nodes: int | None, progress: Progress | None) -> Report:
    """`nodes` is the budget for all hands, if they are not to have one each."""
    if report.games:
        share = None if nodes is None else nodes // len(report.games)
        return attrs.evolve(
            report, games=tuple(with_best_play(game, share, progress) for game in report.games)
        )
    played = {hand.number: _moments(hand) for hand in report.hands if hand.bid}
    total, done = sum(map(len, played.values())), 0

    def tick() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, total)

    hands = []
    unknown: list[str] = []
    over: list[str] = []
    for hand in report.hands:
        moments = played.get(hand.number)
        if moments and hand.contract and (nodes is None or nodes > 0):
            solver = BudgetedSolver(share := NODES_A_HAND if nodes is None else min(nodes, NODES_A_HAND))
            hand = attrs.evolve(hand, best_play=_best_play(hand.contract, moments, solver, tick))
            nodes = None if nodes is None else nodes - share + solver.left
        elif moments is not None:
            (over if moments else unknown).append(str(hand.number))
        hands.append(hand)
    causes = {"not all the cards are known": unknown, "the audit's limit was reached": over}
    unsolved = [
        f"Best play in hand{'s' * (len(numbers) > 1)} {in_series(numbers, 'and')}, since {cause}."
        for cause, numbers in causes.items()
        if numbers
    ]
    if any(hand.ruling and hand.play_judged and not hand.best_play for hand in hands):
        report = attrs.evolve(report, renege_unsolved=True)
    notes = [OPEN_HANDS] * (any(hand.best_play for hand in hands) and OPEN_HANDS not in report.notes)
    return attrs.evolve(
        report, hands=tuple(hands), unchecked=(*report.unchecked, *unsolved), notes=(*report.notes, *notes)
    )


def _moments(hand: HandReport) -> list[_Moment]:
    """Empty unless every card of the play is known."""
    try:
        return list(_positions(hand, hand.contract)) if hand.contract else []
    except Malformed:
        return []


def _positions(hand: HandReport, contract: Contract) -> Iterator[_Moment]:
    """The cards stand as played, be they reneges or led out of turn."""
    states = zip(hand.events, accumulate(hand.events, evolve, initial=hand.before), strict=False)
    started = next(((event, state) for event, state in states if isinstance(event, PlayStarted)), None)
    if started is None:
        return
    leader, hands = started[0].leader, dict(started[1].holdings)
    winners: tuple[Seat, ...] = ()
    trick: tuple[CardPlayed, ...] = ()
    for play in [*(event for event in hand.events if isinstance(event, CardPlayed)), None]:
        leader = play.seat if play and not trick else leader
        rules, declared = hand.before.rules, contract.declaration
        position = Position(hands=hands, declaration=declared, leader=leader, trick=trick, rules=rules)
        yield _Moment(position, winners, play)
        if play is None:
            return
        if play.card not in hands[play.seat] or play.seat is not position.turn:
            raise Malformed("The card was not that seat's to play.")
        hands[play.seat], trick = hands[play.seat].without(play.card), (*trick, play)
        if len(trick) == 4:
            leader, trick = trick_winner(contract.ranking, trick), ()
            winners += (leader,)


def _best_play(
    contract: Contract, moments: Sequence[_Moment], solver: BudgetedSolver, tick: Callable[[], None]
) -> BestPlay:
    books = _books(contract, moments[0], solver.ask(Solver.solve, moments[0].position))
    tick()
    choices = []
    for at in reversed(range(len(moments) - 1)):  # what is learnt of the ending serves the start
        choices.append(_choice(contract, moments[at], moments[at + 1], solver))
        tick()
    needed = contract.books_needed
    makeable = True if books.least >= needed else False if books.most < needed else None
    return BestPlay(books, makeable, tuple(reversed(choices)))


def _choice(contract: Contract, moment: _Moment, following: _Moment, solver: BudgetedSolver) -> CardAnalysis:
    assert moment.play is not None
    seat, card = moment.play.seat, moment.play.card
    solved = solver.ask(Solver.solve_each, moment.position)
    legal = {each: _books(contract, moment, solution) for each, solution in solved.items()}
    after = legal.get(card) or _books(contract, following, solver.ask(Solver.solve, following.position))
    bids = seat.team is contract.bidder.team
    pick = max if bids else min
    before = Books(pick(each.least for each in legal.values()), pick(each.most for each in legal.values()))
    # Of equal cards, the lowest is the one that a player would part with.
    best = max(reversed(contract.ranking.sort(solved)), key=lambda each: solved[each].least)
    lost, gained = before.least - after.most, after.least - before.most
    cost = (max(lost, 0) - max(gained, 0)) * (1 if bids else -1)
    better = best if cost > 0 or card not in legal else None
    return CardAnalysis(len(moment.winners) + 1, seat, card, legal, before, after, cost, better)


def _books(contract: Contract, moment: _Moment, solution: Solution) -> Books:
    position, team = moment.position, contract.bidder.team
    least, most, left = solution.least, solution.most, position.tricks_left
    if position.turn.team is not team:
        least, most = left - most, left - least
    # The order matters only where the first trick takes the kitty's book with it.
    ours, theirs = [contract.bidder], [contract.bidder.left]
    fewest = [*moment.winners, *theirs * (left - least), *ours * least]
    fullest = [*moment.winners, *ours * most, *theirs * (left - most)]
    return Books(*(count_books(position.rules, contract.bidder, each)[team] for each in (fewest, fullest)))
