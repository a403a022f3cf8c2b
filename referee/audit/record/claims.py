"""A player's claim of the rest, judged with all hands open."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from referee.audit.budgeted_solver import BudgetedSolver
from referee.audit.record.endgame import Endgame
from referee.audit.record.judged import JudgedHand
from referee.engine.claims import claim_refusal, taker_of_the_rest
from referee.engine.events import CardPlayed, Claimed
from referee.engine.refusals import in_series
from referee.engine.seats import Seat
from referee.engine.state import State
from referee.engine.tricks import led_suit, trick_winner
from referee.records.record import UNKNOWN
from referee.solver import Position, Solver


class ClaimVerdict(NamedTuple):
    good: bool | None
    """None where the known cards do not settle it."""
    words: str
    winners: Sequence[Seat] | None = None
    """Who takes each trick that was left, if that is settled. A seat stands for its team."""
    advice: str = ""
    """What to type to settle it."""


def judge_claim(
    seat: Seat, judged: JudgedHand, endgame: Endgame, state: State, solver: BudgetedSolver
) -> ClaimVerdict:
    """`state` is the table where play stopped."""
    who, left = judged.layout.who, endgame.tricks_left
    claimed = f"{who(seat)} claimed the last {f'{left} tricks' if left > 1 else 'trick'}"
    good = ClaimVerdict(
        True, f"{claimed}, and no defence stops that.", [taker_of_the_rest(Claimed(seat))] * left
    )
    if _is_sure(seat, judged, endgame, state):
        return good
    takes, position = _tricks_taken(seat, endgame, solver)
    if takes == {(left, left)}:
        return good
    stopper = endgame.stopper(seat)
    if position and all(most < left for _, most in takes):
        most = max(most for _, most in takes)
        words = (
            f"{claimed}, but against the best defence {judged.layout.hand.sides[seat.team]} take only {most}."
        )
        line = None if endgame.unlisted else solver.ask(Solver.line, position)
        if line is not None:
            tricks = _tricks(position, line)
            winners = [trick_winner(position.ranking, trick) for trick in tricks]
            return ClaimVerdict(False, f"{words} {_defence(seat, judged, endgame, tricks)}", winners)
        same = takes == {(most, most)} and endgame.done > 0
        return ClaimVerdict(False, words, [seat] * most + [seat.left] * (left - most) if same else None)
    if stopper:
        return ClaimVerdict(
            False, f"{claimed}, but {who(stopper[0])} keeps the {stopper[1]}, which must take one."
        )
    if endgame.unlisted:
        lines = in_series(
            [f'"Left {judged.layout.hand.names.get(each, each)}:"' for each in endgame.unlisted], "and"
        )
        return ClaimVerdict(
            None,
            f"{claimed}, which the known cards do not settle.",
            advice=f"Enter {lines} with the cards held.",
        )
    cause = "nothing tells whose turn it was" if endgame.leader is None else "the audit's limit was reached"
    return ClaimVerdict(None, f"{claimed}, which is not settled, since {cause}.")


def _is_sure(seat: Seat, judged: JudgedHand, endgame: Endgame, state: State) -> bool:
    """As at a live table, by what the seat itself knows. That takes for granted that nobody reneged."""
    play = judged.play
    if play is None or play.reneges or endgame.leader is not seat or endgame.held[seat].unknown:
        return False
    if (
        not endgame.unlisted
        or not all(trick.plays for trick in judged.layout.tricks)
        or UNKNOWN in judged.layout.hand.cards
    ):
        return False
    table = state._replace(
        rules=attrs.evolve(state.rules, claims=True), holdings={**state.holdings, seat: endgame.held[seat]}
    )
    return claim_refusal(table, seat) is None


def _tricks_taken(
    seat: Seat, endgame: Endgame, solver: BudgetedSolver
) -> tuple[set[tuple[int, int]], Position | None]:
    """The least and most that the seat's team takes, however the unseen cards lie, with one such position."""
    takes: set[tuple[int, int]] = set()
    left, position = endgame.tricks_left, None
    for position in endgame.positions():
        if solver.spent or len({most == left for _, most in takes}) > 1:
            return set(), None
        found = solver.ask(Solver.solve, position)
        ours = position.turn.team is seat.team
        takes.add((found.least, found.most) if ours else (left - found.most, left - found.least))
    return takes, position


def _tricks(position: Position, line: Sequence[CardPlayed]) -> list[Sequence[CardPlayed]]:
    plays = [*position.trick, *line]
    return [plays[at : at + 4] for at in range(0, len(plays), 4)]


def _defence(seat: Seat, judged: JudgedHand, endgame: Endgame, tricks: Sequence[Sequence[CardPlayed]]) -> str:
    """The first trick that the claimers lose when all play their best."""
    who, ranking = judged.layout.who, endgame.ranking
    at, trick = next(
        (at, each) for at, each in enumerate(tricks) if trick_winner(ranking, each).team is not seat.team
    )
    lead, taker = trick[0], next(each for each in trick if each.seat is trick_winner(ranking, trick))
    number = endgame.done + at + 1
    if taker is lead:
        return f"{who(taker.seat)} leads the {taker.card}, and takes trick {number} with it."
    cashed = [str(each[0].card) for each in tricks[:at] if each[0].seat is lead.seat]
    first = f"{in_series(cashed, 'and')}, and then " if at and len(cashed) == at else ""
    verb = "takes" if ranking.suit_of[taker.card] is led_suit(ranking, trick) else "cuts"
    return (
        f"{who(taker.seat)} keeps the {taker.card}: if {who(lead.seat)} leads {first}the {lead.card}, "
        f"{who(taker.seat)} {verb} trick {number} with it."
    )
