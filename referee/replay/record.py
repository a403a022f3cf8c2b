"""Hands from a log, written as a typed record."""

import re
from collections.abc import Iterator, Sequence

from referee.audit.report import Report
from referee.engine.events import Claimed, Dealt, HandScored
from referee.engine.refusals import Malformed
from referee.engine.seats import SEATS
from referee.replay.steps import OPEN, HandReplay, Moment


def typed_record(report: Report, hands: Sequence[HandReplay], last_step: int | None = None) -> str:
    """`hands` follow one another in the log. The last of them stops after `last_step`, if that is given.

    A record's hand starts with a bid, so one that is only dealt is left out. Raises `Malformed` if that is all.
    """
    played = [replayed.moments(OPEN) for replayed in hands]
    played[-1] = played[-1][: None if last_step is None else last_step + 1]
    bid = [
        (hand, moments) for hand, moments in zip(hands, played, strict=True) if moments[-1].state.hand.auction
    ]
    if not bid:
        raise Malformed("Nobody has bid yet, so there is no hand to write as a record.")
    # The id is a stranger's text, which must not become a line of the record.
    game = re.sub("[^A-Za-z0-9_-]", "?", report.title[:64])
    lines = [
        f"# From the log of game {game or '?'}, which audits as {report.verdict}.",
        f"Rules: {report.rules}",
        f"Score: {hands[0].score_before}",
    ]
    for replayed, moments in bid:
        lines += ["", *_hand(moments)]
        if bots := replayed.bots_text(len(moments) - 1):
            lines.append(f"# By a bot. {bots}.")
    return "".join(line + "\n" for line in lines)


def _hand(moments: Sequence[Moment]) -> Iterator[str]:
    dealt, state = moments[0].event, moments[-1].state
    assert isinstance(dealt, Dealt)
    hand = state.hand
    yield f"Hand {dealt.hand}"
    yield f"Dealer: {dealt.dealer}"
    yield from (f"{seat.word}: {dealt.hands[seat]}" for seat in SEATS)
    if dealt.kitty:
        yield f"Kitty: {dealt.kitty}"
    if hand.auction:
        yield "Bids: " + ", ".join(f"{call.seat} {call.bid}" for call in hand.auction)
    if hand.contract:
        yield f"Contract: {hand.contract.bidder} {hand.contract}"
    if hand.discards:
        yield f"Discards: {hand.discards}"
    if hand.set_aside:
        yield "Set aside: " + ", ".join(f"{it.seat} {it.joker} for {it.replacement}" for it in hand.set_aside)
    for number, plays in enumerate([*(trick.plays for trick in state.tricks), state.trick], 1):
        if plays:
            yield f"{number}. {plays[0].seat}: " + " ".join(play.card for play in plays)
    if hand.stop:
        yield f"{'Claim' if isinstance(hand.stop, Claimed) else 'Concede'}: {hand.stop.seat}"
    # What the log claims, not what the audit found, so that a wrong score is still found.
    for event, _ in moments:
        if isinstance(event, HandScored):
            yield f"Books: {event.books}"
            yield f"Points: {event.points}"
