"""The table at one event, as text for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from referee.audit.finding import Finding
from referee.audit.gaps import PlayedUnplaced
from referee.audit.text import finding_text, ruling_lines
from referee.engine.cards import Cards
from referee.engine.events import CardPlayed, TrickWon
from referee.engine.seats import SEATS, Seat
from referee.engine.state import Hand, State
from referee.replay.steps import (
    OPEN,
    HandReplay,
    Moment,
    books_so_far,
    moves_open_to,
    moves_text,
    ranking_in,
    spread,
    stop_text,
    turn_text,
)


def table_lines(
    replayed: HandReplay, step: int, seat: Seat | None, findings: Sequence[Finding]
) -> Iterator[str]:
    """With no seat, every card is face up. A seat is shown no finding, since its proof is a hidden card."""
    hand, moments = replayed.hand, replayed.moments(seat or OPEN)[: step + 1]
    state = moments[-1].state
    view = f"as {seat.word} saw it" if seat else "face up"
    yield f"Hand {hand.number} (events {replayed.seqs[0]} to {replayed.seqs[-1]}), {view}"
    yield f"Event {replayed.seqs[step]}: {replayed.said(step, moments[-1])}"
    yield ""
    if hand.names:
        yield _row("Players", ", ".join(f"{each} {name}" for each, name in hand.names.items()))
    yield from _terms(state.hand, hand.dealer)
    yield ""
    if any(cards.count for cards in state.holdings.values()):
        yield from _holdings(state)
    else:
        first = moments[0].state
        yield "At the first lead:" if first.hand.contract else "As dealt:"
        yield from _holdings(first)
    yield from _dead_cards(state)
    if tricks := list(_tricks(moments, replayed.seqs)):
        yield from ("", "Trick  Events       Cards", *tricks)
    yield ""
    if stopped := stop_text(state, hand.names):
        yield _row("Stopped", stopped)
    if bots := replayed.bots_text(step):
        yield _row("By a bot", bots)
    if books := books_so_far(state):
        yield _row("Books", hand.sides.count(books))
    yield _row("Score", hand.sides.count(replayed.score_at(step)))
    if state.turn:
        yield _row("Turn", turn_text(state, hand.names))
        moves = moves_text(state, moves_open_to(state, seat or OPEN))
        yield _row(
            "Legal",
            moves if seat in (None, state.turn) else f"none: it is not {(seat or state.turn).word}'s turn",
        )
    if seat is None:
        shown = [each for each in findings if each.hand == hand.number and replayed.step_of(each) <= step]
        yield from (_row("Finding", finding_text(each)) for each in shown)
    if step == len(replayed.seqs) - 1:
        yield from (_row("Ruling", line) for line in ruling_lines(hand))


def _row(label: str, value: object) -> str:
    return f"{label:<10}{value}"


def _terms(hand: Hand, dealer: Seat | None) -> Iterator[str]:
    yield _row("Dealer", dealer.word if dealer else "not recorded")
    if hand.auction:
        yield _row("Bids", ", ".join(f"{call.seat} {call.bid}" for call in hand.auction))
    if contract := hand.contract:
        yield _row("Contract", f"{contract.bidder.word}, {contract}; needs {contract.books_needed} books")


def _holdings(state: State) -> Iterator[str]:
    return (_row(seat.word, _pile(state.holdings[seat], state)) for seat in SEATS)


def _dead_cards(state: State) -> Iterator[str]:
    hand = state.hand
    if hand.kitty.count:
        yield _row("Kitty", _pile(hand.kitty, state))
    if hand.discards is not None and hand.discards.count:
        yield _row("Discards", _pile(hand.discards, state))
    if hand.set_aside:
        swaps = (f"{swap.seat} {swap.joker} for {swap.replacement or '?'}" for swap in hand.set_aside)
        yield _row("Set aside", ", ".join(swaps))


def _pile(cards: Cards, state: State) -> str:
    ranking = ranking_in(state)
    suit_of = ranking.suit_of if ranking else {}
    suits = groupby(spread(cards, ranking), lambda card: (suit_of.get(card, card.suit), not card.bit))
    return "  ".join(" ".join(suit) for _, suit in suits) or "-"


def _tricks(moments: Sequence[Moment], seqs: Sequence[int]) -> Iterator[str]:
    for step, (event, state) in enumerate(moments):
        if isinstance(event, TrickWon):
            number, plays = event.trick, state.tricks[-1].plays
            won = f"  won by {event.seat.word}" if event.seat else "  winner unknown"
        elif state.trick and step == len(moments) - 1:
            number, plays, won = len(state.tricks) + 1, state.trick, ""
        else:
            continue
        steps = [at for at in range(step + 1) if isinstance(moments[at].event, CardPlayed)]
        first = steps[-len(plays)]
        span = f"{seqs[first]}-{seqs[step]}" if first < step else str(seqs[step])
        cards = "  ".join(f"{play.seat}={play.card:<2}" for play in plays)
        won += "  (leader unknown)" * isinstance(plays[0], PlayedUnplaced)
        yield f"{number:>5}  {span:<11}  {cards}{won}".rstrip()
