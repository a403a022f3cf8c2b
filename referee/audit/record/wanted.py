"""The unplayed cards that would settle a hand, and the line that gives them in this record's own terms."""

from collections.abc import Iterator

from referee.audit.analysis import JudgedClaim
from referee.audit.hand_report import WantedCards
from referee.audit.record.endgame import Endgame
from referee.audit.record.judged import JudgedHand
from referee.engine.seats import Seat
from referee.records.record import HandRecord
from referee.records.tokens import texts


def wanted_cards(judged: JudgedHand, claim: JudgedClaim | None, *, is_last: bool) -> Iterator[WantedCards]:
    """An open claim wants every seat's cards. A play that may be a renege wants those of its own seat."""
    play, hand, contract = judged.play, judged.layout.hand, judged.layout.auction.contract
    is_claim_open = claim is not None and claim.good is None
    if play is None or contract is None or not (is_claim_open or play.open_plays):
        return
    endgame = Endgame(judged.layout, play, contract)
    for seat in endgame.unlisted:
        if is_claim_open or any(each.seat is seat for each in play.open_plays):
            yield WantedCards(
                seat=seat,
                held=endgame.held[seat],
                possible=endgame.may_hold[seat],
                is_listed=seat in hand.left,
                before=f"Left {_as_written(hand, seat)}: ",
                after="" if is_last else f" (hand {hand.number})",
            )


def _as_written(hand: HandRecord, seat: Seat) -> str:
    """Beside names, a seat's letter may be an initial, and its word may be somebody's name."""
    if seat in hand.names:
        return hand.names[seat]
    is_taken = any(seat.word.lower() in texts(name) for name in hand.names.values())
    return seat.word if hand.names and not is_taken else seat
