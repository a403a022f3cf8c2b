"""An audited hand, event by event: face up, or as one seat saw it. The page and the terminal draw from this."""

from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import Final, Literal, NamedTuple

from referee.audit.finding import Fault, Finding
from referee.audit.gaps import PlayedUnplaced
from referee.audit.hand_report import HandReport
from referee.audit.report import Report
from referee.engine.cards import NO_CARDS, Card, Cards
from referee.engine.check import legal_moves
from referee.engine.claims import trick_winners
from referee.engine.contract import Ranking
from referee.engine.events import (
    BidMade,
    CardPlayed,
    Claimed,
    Conceded,
    Dealt,
    Declared,
    Discarded,
    Event,
    GameEnded,
    HandScored,
    JokerSetAside,
    KittySported,
    KittyTaken,
)
from referee.engine.evolve import evolve
from referee.engine.moves import Discards, Move
from referee.engine.outcome import move_in
from referee.engine.refusals import in_series
from referee.engine.scoring import count_books
from referee.engine.seats import SEATS, Seat, Tally
from referee.engine.state import State
from referee.engine.tricks import led_suit
from referee.engine.visibility import visible
from referee.narration import Names, called, narrate, printable
from referee.records.record import UNKNOWN, Sides

OPEN: Final = "open"
Viewer = Seat | Literal["open"] | None
"""`OPEN` sees every card. None, as in the engine, sees what anyone may."""

_TO_DO = {"bidding": "bid", "declaring": "declare", "discarding": "discard", "playing": "play"}
_MOVE_NAMES: dict[type[Event], str] = {
    BidMade: "the bid",
    Declared: "the contract",
    Discarded: "the discards",
    Claimed: "the claim",
    Conceded: "the concession",
}


class Moment(NamedTuple):
    """An event and the state after it, both as the viewer knows them."""

    event: Event
    state: State


class HandReplay(NamedTuple):
    """A hand in its place in the file."""

    hand: HandReport
    seqs: Sequence[int]
    """A number for each event: a log's own, or else counted from the top of the file."""
    score_before: Tally

    def moments(self, viewer: Viewer) -> list[Moment]:
        state, moments = _as_seen(self.hand.before, viewer), []
        for event, following in zip_longest(self.hand.events, self.hand.events[1:]):
            event = event if viewer == OPEN else visible(event, viewer)
            state = evolve(state, event)
            if isinstance(following, PlayedUnplaced):
                state = state._replace(turn=None)  # the order of that trick is unknown
            moments.append(Moment(event, state))
        return moments

    @property
    def plays(self) -> list[int]:
        """The step of each card."""
        return [at for at, event in enumerate(self.hand.events) if isinstance(event, CardPlayed)]

    def said(self, step: int, moment: Moment) -> str:
        event, state = moment
        if isinstance(event, PlayedUnplaced):
            return f"{called(event.seat, self.hand.names)} plays to a trick whose leader is unknown."
        said = _in_the_tables_words(event, state, self.hand.sides) or narrate(event, state, self.hand.names)
        said += " A bot made this move." * (step in self.hand.by_bot)
        # A ruling may change the result afterwards.
        return "As played: " * isinstance(event, HandScored | GameEnded) + said

    def bots_text(self, step: int) -> str:
        """Which moves up to that step were a bot's, by seat."""
        hand, parts = self.hand, []
        for seat in SEATS if hand.by_bot else ():
            moves = [
                at for at, event in enumerate(hand.events) if (move := move_in(event)) and move[0] is seat
            ]
            cards = [at for at in moves if isinstance(hand.events[at], CardPlayed)]
            covered = [at for at in moves if at in hand.by_bot and at <= step]
            names = [
                f"trick {cards.index(at) + 1}" if at in cards else _MOVE_NAMES[type(hand.events[at])]
                for at in covered
            ]
            if covered:
                which = "every move" if hand.by_bot.issuperset(moves) else in_series(names, "and")
                parts.append(f"{called(seat, hand.names)}: {which}")
        return "; ".join(parts)

    def is_over(self, step: int) -> bool:
        scored = any(isinstance(event, HandScored) for event in self.hand.events[max(step - 1, 0) : step + 1])
        return scored or step == len(self.seqs) - 1

    def score_at(self, step: int) -> Tally:
        """After rulings, which the states know nothing of."""
        return self.hand.score if self.is_over(step) else self.score_before

    def step_of(self, finding: Finding) -> int:
        """The event that shows the finding best."""
        events, last = self.hand.events, len(self.seqs) - 1
        if finding.seq is not None:
            return max(sum(seq <= finding.seq for seq in self.seqs) - 1, 0)
        if finding.reason == Fault.FALSE_CLAIM:
            return next((at for at, event in enumerate(events) if isinstance(event, Claimed)), last)
        if finding.trick is not None:
            return self.step_of_play(finding.trick, finding.seat)
        if finding.reason in (Fault.WRONG_BOOKS, Fault.WRONG_POINTS):
            return last
        kind = _EVENT_UNDER.get(finding.rule.partition("-")[0])
        steps = (
            at
            for at, each in enumerate(events)
            if kind and isinstance(each, kind) and each.seat is finding.seat
        )
        return next(steps, 0)

    def step_of_play(self, number: int, seat: Seat | None) -> int:
        """The seat's card in that trick, or else the trick's last."""
        trick = self.plays[4 * number - 4 : 4 * number] or [len(self.seqs) - 1]
        return next((at for at in trick if getattr(self.hand.events[at], "seat", None) is seat), trick[-1])


def _in_the_tables_words(event: Event, state: State, sides: Sides) -> str:
    """For an event that names a team. No team is a sentence's subject, since it may be called `Us`."""
    contract = state.hand.contract
    if sides == Sides():
        return ""
    if isinstance(event, HandScored) and contract:
        team, outcome = contract.bidder.team, "made" if event.made else "set"
        boston = f" A Boston for {sides[event.boston]}!" if event.boston else ""
        return printable(
            f"{contract} is {outcome}, with {event.books[team]} books for {sides[team]}.{boston}"
        )
    if isinstance(event, GameEnded):
        winner = sides[event.winner] if event.winner else "nobody"
        return printable(f"The game goes to {winner}. Final score: {sides.count(event.score)}.")
    return ""


_EVENT_UNDER: dict[str, type[BidMade | Declared | Discarded]] = {
    "BID": BidMade,
    "TURN": BidMade,
    "CONTRACT": Declared,
    "KITTY": Discarded,
}


def replays(report: Report) -> Iterator[HandReplay]:
    """The hands that have anything to draw."""
    count, score = 0, None
    for hand in report.hands:
        if hand.events:
            seqs = hand.seqs or range(count + 1, count + 1 + len(hand.events))
            yield HandReplay(hand, seqs, hand.before.sheet.score if score is None else score)
        count, score = count + len(hand.events), hand.score


def _as_seen(state: State, viewer: Viewer) -> State:
    """A record may start at its first lead, so what it knows is put to `visible` as the events it came by."""
    hand = state.hand
    if viewer == OPEN:
        return state
    dealt = visible(Dealt(hand.number, hand.dealer or Seat.N, state.holdings, hand.kitty), viewer)
    assert isinstance(dealt, Dealt)
    kitty, discards = dealt.kitty, hand.discards
    if hand.won and state.rules.takes_kitty:
        kitty = _cards_seen(KittyTaken(hand.won.seat, hand.kitty), viewer)
        discards = None if discards is None else _cards_seen(Discarded(hand.won.seat, discards), viewer)
    if hand.sported:
        kitty = _cards_seen(KittySported(hand.kitty), viewer)
    swaps = tuple(seen for swap in hand.set_aside if isinstance(seen := visible(swap, viewer), JokerSetAside))
    hand = hand._replace(kitty=kitty, discards=discards, set_aside=swaps, draw_order=dealt.draw_order)
    return state._replace(holdings=dealt.hands, hand=hand)


def _cards_seen(event: KittyTaken | Discarded | KittySported, viewer: Seat | None) -> Cards:
    seen = visible(event, viewer)
    assert isinstance(seen, KittyTaken | Discarded | KittySported)
    return seen.cards


def stop_text(state: State, names: Names) -> str:
    """The claim or concession that ended the play, if one has."""
    return narrate(state.hand.stop, state, names) if state.hand.stop else ""


def ranking_in(state: State) -> Ranking | None:
    return state.hand.contract.ranking if state.hand.contract else None


def spread(cards: Cards | None, ranking: Ranking | None) -> tuple[Card, ...]:
    """As a player holds them, with `UNKNOWN` for each card that the viewer does not know."""
    cards = NO_CARDS if cards is None else cards
    known = ranking.sort(cards) if ranking else tuple(cards)
    return known + (UNKNOWN,) * cards.unknown


def books_so_far(state: State) -> Tally | None:
    """None once a trick has gone to nobody known."""
    contract = state.hand.contract
    winners = trick_winners(state)
    return count_books(state.rules, contract.bidder, winners) if contract and all(winners) else None


def turn_text(state: State, names: Names) -> str:
    if state.turn is None:
        return ""
    leads = state.phase == "playing" and not state.trick
    return f"{called(state.turn, names)} to {'lead' if leads else _TO_DO[state.phase]}"


def moves_open_to(state: State, viewer: Viewer) -> Sequence[Move] | None:
    """The viewer's legal moves; face up, those of the seat on turn. None where a `?` hides what was led."""
    if state.turn is None or viewer not in (OPEN, state.turn):
        return ()
    if (ranking := ranking_in(state)) and any(play.card is UNKNOWN for play in state.trick):
        known = tuple(takewhile(lambda play: play.card is not UNKNOWN, state.trick))
        if led_suit(ranking, known) is None:
            return None
    return legal_moves(state)


def moves_text(state: State, moves: Sequence[Move] | None) -> str:
    if moves is None:
        return "not known, since nobody recalls the card that was led"
    if state.turn is None:
        return ""
    if isinstance(moves, Discards):
        return f"any {moves.size} of the {state.holdings[state.turn].count} cards"
    if state.phase != "playing":
        return ", ".join(map(str, moves))
    holding = state.holdings[state.turn]
    cards = " ".join(card for card in spread(holding, ranking_in(state)) if card in moves)
    if not holding.unknown:
        return cards
    return f"{cards}, as far as the known cards tell" if cards else "not known, since the cards are not"
