"""The bot's advice to a player. It is made from the player's own view, so it can give nothing away."""

from collections.abc import Sequence
from typing import cast

from referee.bots import advise
from referee.engine.moves import CLAIM, Move
from referee.engine.refusals import Reason, Refused
from referee.engine.state import OVER
from referee.protocol import CallReason, GameView, Hint


def hint_for(view: GameView) -> Hint:
    if view.no_hints:
        raise Refused(CallReason.NOT_ALLOWED, "This game is played without hints.")
    if view.turn is None:
        rule = "END-6" if view.phase is OVER else "TURN-2"
        raise Refused(Reason.WRONG_PHASE, "There is no hint now: nobody is on turn.", rule)
    if view.turn != view.seat:
        raise Refused(Reason.NOT_YOUR_TURN, f"There is no hint now: it is {view.turn.word}'s turn.", "TURN-1")
    if view.seat in view.away:
        raise Refused(Reason.NOT_YOUR_TURN, "There is no hint while a bot covers for you.", "TURN-1")
    advice = advise(view, cast("Sequence[Move]", view.prompt.legal_moves))
    claim = " You are sure of every book that is left, so you can also claim the rest."
    return Hint(advice.move, advice.reason + claim * (CLAIM in view.prompt.optional_moves), view.prompt.seq)
